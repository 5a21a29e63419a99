mod ghostfolio;
mod portfolio_performance;
mod wealthfolio;

use bxp_engine::ledger::Target::{self, *};
use bxp_engine::ledger::{Ledger, Tally, TargetOptions, Written};

use super::{columns, convert, convert_mapped, export, trackers};

const FOREIGN: &str = "
    2024-01-02T14:30:00Z buy symbol=ORCH isin=US0000000010 quantity=10 price=150 price_currency=USD amount=-1205 fee=4 tax=1
    2024-01-03 buy symbol=KILN quantity=100 price=425 price_currency=GBX amount=-427.5 tax=2.5 currency=GBP";

const REVERSED: &str = "
    2024-01-02 dividend symbol=A amount=85 tax=15
    2024-01-03 dividend symbol=A amount=-85 tax=15
    2024-01-04 tax amount=3
    2024-01-05 interest amount=-2";

fn counted(tallies: &[Tally]) -> Vec<String> {
    tallies.iter().map(|tally| format!("{} {}", tally.count, tally.kind)).collect()
}

fn one(records: &str, target: Target) -> Written {
    convert(&[records], target)
}

/// The codes of the findings that the target adds, with their severities.
fn remarks(written: &Written) -> Vec<String> {
    let own = written.diagnostics.iter().filter(|found| found.code.as_str().starts_with("target."));
    own.map(|found| format!("{} {}", found.severity, found.code)).collect()
}

fn with_options(records: &str, target: Target, options: &TargetOptions) -> Written {
    Ledger::new(vec![export("1.csv", records).0], &Default::default()).write_with(target, options)
}

#[test]
fn ghostfolio_and_brychtapp_get_prices_as_they_are_quoted() {
    assert_eq!(
        columns(&one(FOREIGN, Ghostfolio), "Code,Price,Fee,Currency"),
        ["ORCH|150|6.25|USD", "KILN.L|425|250|GBp"]
    );
    assert_eq!(
        columns(&one(FOREIGN, Brychtapp), "date,ticker,price,fees,currency"),
        ["2024-01-02|ORCH|150|6.25|USD", "2024-01-03|KILN.L|425|250|GBp"]
    );
    assert_eq!(
        columns(&one("2024-01-02 reward symbol=A quantity=1", Brychtapp), "type,price"),
        ["BUY|0.00000001"]
    );
}

#[test]
fn a_symbol_map_settles_tickers_and_the_rest_are_listed() {
    let records = "
        2024-01-02 buy isin=IE0000000010 quantity=1 price=5
        2024-01-03 buy isin=IE0000000020 quantity=1 price=5
        2024-01-04 buy name=Some_Fund quantity=1 price=5
        2024-01-05 buy symbol=BTC quantity=1 price=5 instrument=crypto
        2024-01-06 buy symbol=REN quantity=1 price=5
        2024-01-07 buy symbol=DIV isin=CA0000000030 quantity=1 price=5 currency=CAD
        2024-01-08 buy symbol=ORCH.B quantity=1 price=5 currency=USD
        2024-01-09 buy symbol=123456AB7 quantity=1 price=5 currency=USD";
    let symbols = [("IE0000000010".to_owned(), "MOSS.AS".to_owned())].into_iter().collect();
    let written = convert_mapped(&[records], &symbols, Ghostfolio);
    assert_eq!(
        columns(&written, "Code,DataSource"),
        [
            "MOSS.AS|YAHOO",
            "IE0000000020|YAHOO",
            "Some Fund|MANUAL",
            "BTCUSD|YAHOO",
            "REN|YAHOO",
            "CA0000000030|YAHOO",
            "ORCH-B|YAHOO",
            "123456AB7|MANUAL"
        ]
    );
    let unmapped: Vec<_> = written.summary.unmapped.iter().map(|security| security.key.as_str()).collect();
    assert_eq!(unmapped, ["123456AB7", "CA0000000030", "IE0000000020", "REN@broker:EUR", "Some Fund"]);
}

#[test]
fn text_from_the_file_stays_text_in_a_spreadsheet() {
    let record =
        "2024-01-02 buy symbol=@A(1) name=+B(1),\"C\" quantity=1 price=5 account=-D(1);E note==SUM(1) id==1";
    for &target in Target::ALL {
        assert_eq!(one(record, target).outputs[0].rows, 1);
    }
    assert_eq!(columns(&one(record, Activities), "name,note"), ["'+B(1),\"C\"|'=SUM(1)"]);
}

#[test]
fn a_ledger_is_written_the_same_in_any_number_of_stretches() {
    let records = format!(
        "{FOREIGN}{REVERSED}
        2024-01-06 dividend symbol=ORCH amount=10
        2024-01-06 deposit amount=1
        2024-01-06 tax symbol=ORCH amount=-1.5
        2024-01-07 buy symbol=ORCH quantity=1 price=150 price_currency=USD amount=-140
        2024-01-08 dividend symbol=B amount=-3
        2024-01-09 transfer_in symbol=ORCH quantity=2
        2024-01-10 dividend symbol=ORCH amount=7
        2024-01-11 dividend symbol=B amount=-4
        2024-01-12 sell symbol=C quantity=1 price=5
        2024-01-13 buy symbol=C quantity=1 price=4
        2024-01-14 exchange amount=-10 id=7
        2024-01-15 exchange amount=11 currency=USD id=7"
    );
    let ledger = Ledger::new(vec![export("1.csv", &records).0], &Default::default());
    assert_eq!(ledger.entries().len(), 18);
    for (&target, count) in Target::ALL.iter().flat_map(|target| (2..21).map(move |count| (target, count))) {
        let [whole, cut] = [1, count].map(|count| {
            let Written { outputs, summary, diagnostics } =
                ledger.write_in_stretches(target, &TargetOptions::default(), count);
            let files: Vec<_> =
                outputs.iter().map(|file| (file.suffix.clone(), file.rows, file.bytes())).collect();
            (files, summary.lines(), diagnostics)
        });
        assert_eq!(whole, cut, "{target} in {count}");
    }
}

#[test]
fn a_reverse_split_keeps_the_cost_where_a_tracker_takes_no_ratio() {
    let records =
        "2024-01-02 buy symbol=A quantity=300 price=10\n2024-02-02T23:59:30 split symbol=A ratio=0.25";
    for target in [Ghostfolio, GhostfolioJson, PortfolioPerformance] {
        let written = one(records, target);
        let books = trackers::import(target, &written.outputs);
        assert_eq!((books.holdings["A"], books.costs["A"]), (75.0, 3000.0), "{target}");
        assert!(remarks(&written).is_empty(), "{target}");
    }
    assert_eq!(
        columns(&one(records, Ghostfolio), "Date,Action,Quantity,Price")[1..],
        ["2024-02-02T23:59:30|sell|225|0", "2024-02-02T23:59:58|sell|75|40", "2024-02-02T23:59:59|buy|75|40"]
    );
    let without_purchase = one("2024-02-02 split symbol=A quantity=-225", Ghostfolio);
    assert_eq!(remarks(&without_purchase), ["warning target.by_hand"]);
}

/// The tracker got the purchase under the ticker before anyone knew that its ISIN would be given up.
#[test]
fn shares_that_keep_their_ticker_under_a_new_isin_stay_one_holding_with_its_cost() {
    let purchase = "2024-01-02 buy symbol=TARN.L isin=GB0000000010 quantity=25 amount=-50";
    let records = format!(
        "{purchase}
        2024-06-03 conversion symbol=TARN.L isin=GB0000000010 quantity=-25 \
        + 2024-06-03 conversion symbol=TARN.L isin=GB0000000020 quantity=2.5 \
        + 2024-06-03 sell symbol=TARN.L isin=GB0000000020 quantity=0.5 amount=9"
    );
    for target in [Wealthfolio, Ghostfolio, GhostfolioJson] {
        let [earlier, all] =
            [purchase, &records].map(|it| trackers::import(target, &one(it, target).outputs));
        assert_eq!(earlier.holdings, [("TARN.L".to_owned(), 25.0)].into(), "{target}");
        assert_eq!(all.holdings, [("TARN.L".to_owned(), 2.0)].into(), "{target}");
        assert!(target == Wealthfolio || all.costs["TARN.L"] == 40.0, "{target}: {all:?}");
    }
}

#[test]
fn a_split_that_cannot_be_written_is_a_warning_with_its_figures() {
    for target in [Ghostfolio, PortfolioPerformance, Brychtapp] {
        let written = one("2024-02-02 split symbol=A ratio=4", target);
        assert_eq!(remarks(&written), ["warning target.left_out"]);
        let mut messages = written.diagnostics.iter().map(|found| &found.message);
        assert!(messages.any(|message| message.starts_with("the split of A by 4 on 2024-02-02 is left out")));
    }
}

#[test]
fn only_what_a_target_does_not_track_is_left_out_without_a_warning() {
    let records = "
        2024-01-02 buy symbol=A quantity=2 price=5
        2024-01-03 sell symbol=A quantity=1 price=6
        2024-01-04 dividend symbol=A amount=1
        2024-01-05 dividend symbol=A amount=-2
        2024-01-06 interest amount=3
        2024-01-07 fee amount=4
        2024-01-08 tax amount=-5
        2024-01-09 tax amount=6
        2024-01-10 deposit amount=7
        2024-01-11 withdrawal amount=-8
        2024-01-12 exchange amount=-9
        2024-01-13 adjustment amount=10
        2024-01-14 reward symbol=A quantity=1";
    for &target in Target::ALL {
        let written = one(records, target);
        let left_out: Vec<_> = written.summary.left_out.iter().map(|tally| tally.kind).collect();
        let kinds = written.summary.kinds.iter().map(|kinds| kinds.kind);
        assert_eq!(left_out, kinds.filter(|kind| !target.tracks(*kind)).collect::<Vec<_>>(), "{target}");
    }
}

#[test]
fn the_steps_name_the_files_and_the_accounts() {
    let records = format!("{FOREIGN}\n2024-02-01 transfer_in symbol=A quantity=1 price=5");
    let options = TargetOptions { file_name: "mine.txt".into(), ..TargetOptions::default() };
    for &target in Target::ALL.iter().filter(|target| **target != Activities) {
        let written = with_options(&records, target, &options);
        let steps = written.summary.steps.join(" ");
        assert!(written.outputs.iter().all(|output| steps.contains(&output.name("mine.txt"))), "{steps}");
        assert!(steps.contains("'Main'") || target == Brychtapp, "{steps}");
        let mut further = written.outputs[1..].iter();
        assert!(
            further.all(|output| target.further_files().contains(&output.suffix.as_str()))
                || target.extension() == "ofx",
            "{target}"
        );
        assert!(one("", target).summary.steps.is_empty(), "{target}");
    }
}

#[test]
fn the_steps_give_the_balance_that_the_files_begin_with() {
    for target in [Wealthfolio, PortfolioPerformance] {
        let last_step = |balance: i32| {
            one(&format!("2024-01-02 deposit amount=10 balance={balance}"), target)
                .summary
                .steps
                .pop()
                .unwrap()
        };
        assert!(
            last_step(110).ends_with("a deposit of 100.00 EUR in 'Main', dated before 2024-01-02."),
            "{target}"
        );
        assert!(last_step(4).contains("a withdrawal of 6.00 EUR"), "{target}");
        assert!(!last_step(10).contains("balance"), "{target}");
    }
}

#[test]
fn a_first_file_that_is_handed_over_in_pieces_is_the_same_and_is_not_kept() {
    let trade = |number: usize| {
        format!("2024-01-{:02} buy symbol=A quantity=1 price=5 id={number}\n", number % 28 + 1)
    };
    let records = (0..8000).map(trade).collect::<String>() + "2024-02-01 transfer_in symbol=A quantity=1";
    let ledger = Ledger::new(vec![export("1.csv", &records).0], &Default::default());
    for target in [Wealthfolio, Ghostfolio, GhostfolioJson, PortfolioPerformance, Ynab] {
        let (mut handed, whole) = (Vec::new(), ledger.write(target));
        let rest = ledger
            .write_into(target, &TargetOptions::default(), &mut |piece| handed.extend_from_slice(piece));
        assert!(handed == whole.outputs[0].bytes(), "{target}");
        assert_eq!((rest.outputs[0].rows, &rest.outputs[1..]), (whole.outputs[0].rows, &whole.outputs[1..]));
        assert!(target.extension() != "csv" || rest.outputs[0].pieces.len() == 1, "{target}");
    }
}
