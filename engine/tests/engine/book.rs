//! However a history reaches a book, the tracker ends up with all of it, once.

use std::collections::BTreeMap;
use std::fs;

use bxp_engine::book::{self, Book, Figures, Holds, NewExport, SyncRequest};
use bxp_engine::ledger::Target;
use bxp_engine::library::Settings;
use bxp_engine::source::Input;
use proptest::prelude::*;

const CONFIG: &str = r#"{ accounts: {}, conversion_templates: { till: {
    target: "activities", account: "Till", account_currency: "EUR", file_pattern_in: ".csv",
    columns: { Day: "Day", Kind: "Kind", Sum: "Sum", Ref: "Ref", Konto: "Konto" },
    input_schema: { $date: "[Day]", $amount: "[Sum]", $id: "[Ref]", $account_number: "[Konto]" },
    row_rules: [
        { when: "[Kind] = 'Bonus' AND 0", rows: [{ $type: "'interest'" }] },
        { when: "[Kind] != 'Bonus'", rows: [{ $type: "[Kind]", $symbol: "'KILN'" }] },
    ],
} } }"#;

/// What the rule for `Bonus` is made into, step by step: it is taught wrongly, and then mended.
const LESSONS: [(&str, &str); 2] = [(" AND 0", ""), ("'interest'", "'adjustment'")];
const KINDS: [&str; 4] = ["deposit", "dividend", "Bonus", "tax"];

#[derive(Clone, Debug)]
enum Step {
    Add(usize),
    Sync { accepts: bool },
    Undo,
    Rename(usize),
    Mend,
}

/// The account's number, the day, the type and the amount, with how often the tracker has them.
type Tracker = BTreeMap<(String, String, String, String), i64>;

struct Row {
    account: usize,
    /// The day of the exports that have it. A late tax is dated earlier.
    appears: u32,
    day: u32,
    kind: &'static str,
    amount: i32,
}

fn export(rows: &[Row], (account, first, last): (usize, u32, u32), has_ids: bool) -> NewExport {
    let mut text = "Day,Kind,Sum,Ref,Konto\n".to_owned();
    for (row, number) in rows
        .iter()
        .zip(1..)
        .filter(|(row, _)| row.account == account && (first..=last).contains(&row.appears))
    {
        let id = if has_ids { format!("r{number}") } else { String::new() };
        text += &format!("2024-01-{:02},{},{},{id},{account}\n", row.day, row.kind, row.amount);
    }
    let input = Input::in_memory("export.csv", text.into_bytes().into());
    NewExport { input, settings: Settings::default(), is_only_account: false }
}

/// Does what the person would: imports the file, and makes the changes if they are accepted.
fn sync(book: &mut Book, tracker: &mut Tracker, accepts: bool) -> bool {
    let history = book.history().unwrap();
    let request = SyncRequest {
        holds: Some(Holds::Nothing),
        accepts_changes: accepts,
        ..SyncRequest::to(Target::Activities)
    };
    let synced = book.sync(&history, &request).unwrap();
    let mut book_in = |account: &str, [day, kind, amount]: [&str; 3], count: i64| {
        let number = history.account_named(account).unwrap().stated.number.clone();
        *tracker.entry((number, day.into(), kind.into(), amount.into())).or_default() += count;
    };
    for (path, _) in &synced.files {
        for row in csv::Reader::from_path(path).unwrap().deserialize::<BTreeMap<String, String>>().flatten() {
            book_in(&row["account"], [&row["date"], &row["type"], &row["amount"]], 1);
        }
    }
    for change in synced.plan.changes.iter().filter(|_| accepts) {
        for (side, count) in [(&change.before, -1), (&change.after, 1)] {
            side.iter().for_each(|Figures { account, day, kind, amount, .. }| {
                book_in(account, [day, kind, amount], count)
            });
        }
    }
    tracker.retain(|_, count| *count != 0);
    synced.delivery.is_some()
}

fn step() -> impl Strategy<Value = Step> {
    prop_oneof![
        4 => (0usize..12).prop_map(Step::Add),
        4 => any::<bool>().prop_map(|accepts| Step::Sync { accepts }),
        1 => Just(Step::Undo),
        1 => (0usize..2).prop_map(Step::Rename),
        1 => Just(Step::Mend),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(60))]

    #[test]
    fn no_activity_is_delivered_twice_and_none_is_skipped(
        rows in prop::collection::vec((0usize..2, 5u32..20, 0usize..4, 1i32..3, 0u32..4), 1..40),
        periods in prop::collection::vec((0usize..2, 5u32..20, 0u32..9), 0..6),
        steps in prop::collection::vec(step(), 0..16),
        has_ids in any::<bool>(),
    ) {
        let mut rows: Vec<_> = (rows.into_iter())
            .map(|(account, appears, kind, size, delay)| match KINDS[kind] {
                "tax" => Row { account, appears, day: appears - if has_ids { delay } else { 0 }, kind: "tax", amount: -size },
                kind => Row { account, appears, day: appears, kind, amount: size },
            })
            .collect();
        rows.sort_by_key(|row| row.appears);
        let months = [(0, 5, 12), (0, 13, 19), (1, 5, 14), (1, 11, 19)];
        let periods: Vec<_> = periods.into_iter().map(|(account, first, days)| (account, first, first + days)).chain(months).collect();

        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(book::CONFIG), CONFIG).unwrap();
        let (mut tracker, mut before_syncs, mut lessons) = (Tracker::new(), Vec::new(), LESSONS.iter());
        let rest = [Step::Mend].into_iter().chain((0..periods.len()).map(Step::Add)).chain([Step::Sync { accepts: false }, Step::Mend, Step::Sync { accepts: true }]);
        for (step, count) in steps.into_iter().chain(rest).zip(0..) {
            let mut book = Book::open_to_change(folder.path()).unwrap();
            match step {
                Step::Add(period) => _ = book.add(&[export(&rows, periods[period % periods.len()], has_ids)]).unwrap(),
                Step::Sync { accepts } => {
                    let before = tracker.clone();
                    before_syncs.extend(sync(&mut book, &mut tracker, accepts).then_some(before));
                }
                Step::Undo if book.undo(Target::Activities).unwrap().is_some() => tracker = before_syncs.pop().unwrap(),
                Step::Undo => {}
                Step::Rename(place) => for account in book.accounts().unwrap().iter().skip(place).take(1) {
                    book.change_config(|text| book::rename_account(text, &account.key, &format!("Name {count}"))).unwrap();
                },
                Step::Mend => for (from, to) in lessons.by_ref().take(1) {
                    book.change_config(|text| Ok(text.replace(from, to))).unwrap();
                },
            }
        }

        let mut whole = Tracker::new();
        for Row { account, day, kind, amount, .. } in rows {
            let kind = kind.replace("Bonus", "adjustment");
            *whole.entry((account.to_string(), format!("2024-01-{day:02}"), kind, amount.to_string())).or_default() += 1;
        }
        prop_assert_eq!(&tracker, &whole);
        prop_assert!(!sync(&mut Book::open_to_change(folder.path()).unwrap(), &mut tracker, true), "a further sync had something to record");
    }
}
