//! However a history is cut into overlapping exports, they give the same rows.

use bxp_engine::ledger::Target::Activities;
use proptest::prelude::*;

use super::{columns, convert, findings};

/// What the rows of an export have, beyond a day and a sum.
#[derive(Clone, Copy, Debug)]
struct Style {
    times: bool,
    balances: bool,
    ids: bool,
}

/// Each row is the days since the one before, and one of a few payments. So most rows have twins.
fn history(rows: &[(u32, u32)], style: Style) -> Vec<(u32, String)> {
    let (mut day, mut balance) = (1, 0);
    let row = |(&(step, payment), number): (&(u32, u32), u32)| {
        let amount = 1 + payment / 2;
        (day, balance) = (day + step, balance + amount);
        let time = if style.times { format!("T{:02}:00", 1 + number / 3) } else { String::new() };
        let balance = if style.balances { format!("balance={balance}") } else { String::new() };
        let id = if style.ids { format!("id=o{}", number / 2) } else { String::new() };
        (day, format!("2024-01-{day:02}{time} deposit amount={amount} note=payer{payment} {balance} {id}"))
    };
    rows.iter().zip(0..).map(row).collect()
}

#[test]
fn one_day_in_another_order_is_a_copy_only_with_ids() {
    let warns = |one: &str, other: &str| {
        let [one, other] = [one, other].map(|cells| format!("2024-01-01 deposit {cells}\n"));
        let merged = convert(&[&(one.clone() + &other), &(other + &one)], Activities);
        assert_eq!(merged.outputs[0].rows, 2);
        findings(&merged).iter().any(|found| found.starts_with("warning"))
    };
    assert!(warns("amount=2 note=A", "amount=1 note=B"));
    assert!(!warns("amount=2 id=1", "amount=1 id=2"));
}

#[test]
fn a_shorter_export_of_one_day_may_end_among_the_twins_that_a_longer_one_begins_with() {
    let twins = "2024-01-01T01:00 deposit amount=1\n".repeat(2);
    let merged = convert(&[&twins, &format!("{twins}2024-01-01T02:00 deposit amount=1")], Activities);
    assert!(findings(&merged).iter().any(|found| found.starts_with("warning")));
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(1500))]

    #[test]
    fn overlapping_exports_give_the_uncut_history_or_a_warning_about_a_cut_in_mid_day(
        rows in prop::collection::vec((prop_oneof![3 => Just(0u32), 2 => Just(1)], 0u32..4), 2..28),
        cuts in prop::collection::vec((0usize..28, 1usize..7), 1..4),
        (times, balances, ids, newest_first) in any::<(bool, bool, bool, bool)>(),
    ) {
        let history = history(&rows, Style { times, balances, ids });
        // Each export begins at least one row before the one before it ends.
        let mut ends: Vec<_> = cuts.iter().map(|&(end, overlap)| (1 + end % history.len(), overlap)).collect();
        ends.sort_unstable();
        let starts = [0].into_iter().chain(ends.iter().map(|&(end, overlap)| end.saturating_sub(overlap)));
        let ranges: Vec<_> = starts.zip(ends.iter().map(|&(end, _)| end).chain([history.len()])).collect();
        let text = |rows: &[(u32, String)]| {
            let mut lines: Vec<_> = rows.iter().map(|(_, line)| line.as_str()).collect();
            if newest_first && rows[0].0 != rows[rows.len() - 1].0 {
                lines.reverse();
            }
            lines.join("\n")
        };
        let files: Vec<_> = ranges.iter().map(|&(start, end)| text(&history[start..end])).collect();
        // Two files that are the same are taken for one file that is given twice.
        let is_copy = |(one, other): (usize, usize)| files[one] == files[other] && ranges[one] != ranges[other];
        prop_assume!(!(0..files.len()).flat_map(|one| (0..one).map(move |other| (one, other))).any(is_copy));
        let merged = convert(&Vec::from_iter(files.iter().map(String::as_str)), Activities);

        let warnings: Vec<_> = findings(&merged).into_iter().filter(|found| found.starts_with("warning")).collect();
        if warnings.is_empty() {
            let rows = |written| {
                let mut rows = columns(written, "date,amount,note");
                rows.sort();
                rows
            };
            let uncut = convert(&[&text(&history)], Activities);
            prop_assert_eq!(rows(&merged), rows(&uncut), "{:#?}", files);
        } else {
            // Two files that both have just the same twins on one day look the same as a cut between those.
            let is_mid_day = |cut: usize| 0 < cut && cut < history.len() && history[cut - 1].0 == history[cut].0;
            let has_twins = |day: u32| history.iter().filter(|row| row.0 == day).count() > 1;
            let is_in_doubt = |&(start, end): &(usize, usize)| is_mid_day(start) || is_mid_day(end) || has_twins(history[start].0);
            prop_assert!(!balances && ranges.iter().any(is_in_doubt), "{:?} for {:#?}", warnings, files);
        }
    }
}
