//! Portfolio Performance imports securities, cash with trades, and deliveries, each from a file of its own.

mod securities;
mod transactions;
mod words;

use super::survey::{named, opening_step};
use super::{Declaration, Output, Tickers, Writing};
use crate::{Currency, NumberFormat};
use words::Words;

const SECURITIES: &str = "_securities";
const DELIVERIES: &str = "_deliveries";

/// Declares the target for one of its languages.
macro_rules! in_language {
    ($language:ident, $name:literal, $title:literal, $description:literal, $format:ident) => {
        pub(super) const $language: Declaration = Declaration {
            name: $name,
            title: $title,
            description: $description,
            extension: "csv",
            further_files: &[SECURITIES, DELIVERIES],
            further_header: words::$language.security_headers,
            other_file_type: None,
            number_format: Some(NumberFormat::$format),
            tickers: Tickers::NotNeeded,
            does_not_track: &[],
            write: |writing| write(writing, &words::$language),
            steps: |writing, outputs| steps(writing, outputs, &words::$language),
        };
    };
}

in_language!(
    ENGLISH,
    "portfolio-performance",
    "Portfolio Performance",
    "Portfolio Performance in English, with decimal points unless another number format is chosen.",
    Point
);
in_language!(
    GERMAN,
    "portfolio-performance-de",
    "Portfolio Performance (German)",
    "Portfolio Performance in German, with decimal commas unless another number format is chosen.",
    Comma
);
in_language!(
    SPANISH,
    "portfolio-performance-es",
    "Portfolio Performance (Spanish)",
    "Portfolio Performance in Spanish, with decimal commas unless another number format is chosen.",
    Comma
);
in_language!(
    FRENCH,
    "portfolio-performance-fr",
    "Portfolio Performance (French)",
    "Portfolio Performance in French, with decimal commas unless another number format is chosen.",
    Comma
);
in_language!(
    ITALIAN,
    "portfolio-performance-it",
    "Portfolio Performance (Italian)",
    "Portfolio Performance in Italian, with decimal commas unless another number format is chosen.",
    Comma
);
in_language!(
    DUTCH,
    "portfolio-performance-nl",
    "Portfolio Performance (Dutch)",
    "Portfolio Performance in Dutch, with decimal commas unless another number format is chosen.",
    Comma
);

fn write(writing: &mut Writing, words: &'static Words) -> Vec<Output> {
    let (survey, format) = (writing.survey(), writing.number_format);
    let securities = securities::of(writing.ledger, &survey);
    let mut outputs = transactions::write(writing, words, &securities);
    outputs.insert(1, securities::file(&securities, words, format));
    outputs.retain(|output| output.suffix.is_empty() || output.rows > 0);
    outputs
}

fn steps(writing: &Writing, outputs: &[Output], words: &Words) -> Vec<String> {
    let survey = writing.survey();
    let portfolios = survey.accounts().map(|account| format!("'{}'", account.name)).collect();
    let cash_accounts = survey.accounts().flat_map(|account| {
        account.cash.iter().map(|cash| {
            let mut name = String::new();
            push_cash_account(account.name, account.cash.len() > 1, cash.currency, &mut name);
            format!("'{name}' in {}", currency_code(&cash.currency))
        })
    });
    let accounts =
        [named("the securities account", portfolios), named("the cash account", cash_accounts.collect())];
    let imports =
        [SECURITIES, "", DELIVERIES].into_iter().zip(words.imports).filter_map(|(suffix, import)| {
            let output = outputs.iter().find(|output| output.suffix == suffix && output.rows > 0)?;
            Some(format!("{} as {import}", writing.file(output)))
        });
    let regions = match writing.number_format {
        NumberFormat::Point => "a country that writes 1234.56, other than Switzerland",
        NumberFormat::Comma => "a country that writes 1234,56, which Switzerland does not",
        NumberFormat::Swiss => "Switzerland",
    };
    let steps = [
        format!(
            "Check that Portfolio Performance is set to {regions}. Otherwise choose another number \
             format, or it misreads the amounts without an error."
        ),
        format!("Create {}, unless you have them.", accounts.join(", and ")),
        format!("Under File > Import > CSV files, import {}.", imports.collect::<Vec<_>>().join(", then ")),
    ];
    steps.into_iter().chain(opening_step(writing.ledger)).collect()
}

/// A cash account there has one currency.
fn push_cash_account(account: &str, has_several: bool, currency: Currency, name: &mut String) {
    name.push_str(account);
    if has_several {
        name.extend([" (", currency_code(&currency), ")"]);
    }
}

/// It takes a code that it does not know for the base currency. The offshore yuan is the only one of ours.
fn currency_code(currency: &Currency) -> &str {
    match currency.code() {
        "CNH" => "CNY",
        code => code,
    }
}

fn unit_code(currency: &Currency, in_pence: bool) -> &str {
    if in_pence { "GBX" } else { currency_code(currency) }
}
