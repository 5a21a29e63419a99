use std::sync::Arc;

use bxp_engine::expression::Standalone;
use bxp_engine::expression::lexer::literal;
use proptest::prelude::*;

use super::cases::computed;
use super::{check, check_all, check_cells, eval, row, shown};

#[test]
fn positions_count_characters() {
    check(&[
        ("RIGHT('žluťoučký', 3)", "čký"),
        ("RIGHT('až', 9)", "až"),
        ("SUBSTR('ažb', 2, 99999999999999999999)", "žb"),
        ("SUBSTR('abc', 0, 'x')", ""),
        ("SUBSTR('abc', 9, 'x')", "!NotANumber"),
        ("LPAD('žluť', 2, '.')", "žl"),
        ("SPLIT_PART('a→b→c', '→', 2)", "b"),
        ("SPLIT_PART('aaa', 'aa', 2)", "a"),
    ]);
}

#[test]
fn letters_of_any_script() {
    check_cells(
        "PROPER([V])",
        &[("a\u{a0}b«c", "A\u{a0}B«C"), ("E\u{301}LAN", "E\u{301}lan"), ("ΟΔΟΣ", "Οδος")],
    );
    check_cells(
        "UNACCENT([V])",
        &[
            ("Ærø Þór Đà Ǿ ıŋ", "AEro THor Da O in"),
            ("Άλφα ё", "Αλφα е"),
            ("e\u{301} ĳ ﬄ ǆ", "e ij ffl dz"),
            ("שָׁלוֹם", "שלום"),
            ("が 한글 ① Ａ € ≠ हिन्दी", "が 한글 ① Ａ € ≠ हिन्दी"),
        ],
    );
}

#[test]
fn named_maps() {
    let mut row = row(&[("Name", "short")]);
    let pairs = [("", "never"), ("ab", "1"), ("a", "2"), ("abc", "3")];
    let map = pairs.into_iter().map(|(key, value)| (key.to_owned(), value.to_owned())).collect();
    row.environment.maps.insert("short".to_owned(), Arc::new(map));
    let cases = [
        ("REPLACE('abc a', 'short')", "1c 2"),
        ("REPLACE('abc a', [Name])", "1c 2"),
        ("REMAP('abc', 'short') & REMAP('abc', [Name]) & REMAP('b', 'short')", "33b"),
    ];
    check_all(&cases, |source| shown(row.evaluate(source)));
}

proptest! {
    #[test]
    fn case_changes_agree_with_the_standard_library(text in "x[a-cA-CßÉéİıΣσЖжŉǅ😀 ]{0,12}|x\\PC{0,8}") {
        prop_assert_eq!(eval(&format!("UPPER({})", literal(&text))), text.to_uppercase());
        prop_assert_eq!(eval(&format!("LOWER({})", literal(&text))), text.to_lowercase());
    }

    #[test]
    fn replace_applies_the_first_pair_that_fits(
        text in "[abž]{0,12}",
        pairs in prop::collection::vec(("[abž]{0,3}", "[aX]{0,2}"), 1..4),
    ) {
        let (mut expected, mut rest) = (String::new(), text.as_str());
        while let Some(next) = rest.chars().next() {
            let fitting = pairs.iter().find(|(from, _)| !from.is_empty() && rest.starts_with(from.as_str()));
            let (from, to) = fitting.cloned().unwrap_or((next.into(), next.into()));
            expected += &to;
            rest = &rest[from.len()..];
        }
        let arguments: String = pairs.iter().map(|(from, to)| format!(", '{from}', '{to}'")).collect();
        let source = format!("REPLACE('{text}'{arguments})");
        prop_assert_eq!(&eval(&source), &expected);
        prop_assert_eq!(shown(computed(&Standalone::default(), &source)), expected);
    }
}
