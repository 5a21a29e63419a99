//! Exports with no-break spaces where the sources' phrases have plain ones.

use bxp_engine::ledger::Target;
use bxp_engine::library::{self, Options, Settings};

use super::{entries, input, name_of, project};
use crate::ledger::columns;
use crate::run::convert;

#[test]
fn every_source_books_the_same_with_no_break_spaces() {
    let options = Options::from(Settings { account_currency: Some("EUR".into()), ..Settings::default() });
    let booked = |name: &str, text: &str| {
        let written = library::import(&[input(name, text)], &options).write(Target::Activities);
        let rows = columns(&written, "date,type,symbol,isin,quantity,price,fee,tax,amount,currency");
        rows.iter().map(|row| row.replace('\u{a0}', " ")).collect::<Vec<_>>()
    };
    let folders = entries(&project().join("tests/library")).into_iter().filter(|path| path.is_dir());
    let (mut tried, mut differing) = (0, Vec::new());
    for path in folders.flat_map(|folder| entries(&folder)) {
        let name = name_of(&path);
        let Some(text) = std::fs::read_to_string(&path).ok().filter(|_| name.ends_with(".csv")) else {
            continue;
        };
        let mut typeset = String::new();
        for (at, character) in text.char_indices() {
            let parts_words = character == ' '
                && text[..at].ends_with(char::is_alphabetic)
                && text[at + 1..].starts_with(char::is_alphabetic);
            typeset.push(if parts_words { '\u{a0}' } else { character });
        }
        let (plain, typeset) = (booked(&name, &text), booked(&name, &typeset));
        tried += usize::from(!plain.is_empty());
        if plain != typeset {
            differing.push((path, plain.into_iter().zip(typeset).find(|(plain, typeset)| plain != typeset)));
        }
    }
    assert!(tried > 40 && differing.is_empty(), "{tried}: {differing:#?}");
}

#[test]
fn a_template_without_a_target_tells_the_spaces_apart() {
    let keys = r#"input_schema: { $a: "CONTAINS([A], 'a b')" }, output_schema: { a: '$a' }"#;
    assert_eq!(convert(keys, "A\na\u{a0}b\na b\n").rows(), ["false", "true"]);
}
