//! What a file leaves in doubt, with its first rows under each possible answer.

use bxp_engine::date::Order;
use bxp_engine::diagnostic::{Diagnostic, Remedy};
use bxp_engine::ledger::Entry;
use bxp_engine::library::{self, Settings};

use super::{Choices, ReadFile, Reading};

/// Each takes several conversions of its file, so the others wait until these are answered.
const MOST_DOUBTS: usize = 4;
const SHOWN_ROWS: usize = 3;
/// A larger file is not converted on trial.
const TRIAL_BYTES: u64 = 20_000_000;
const ENCODINGS: [(&str, &str); 4] = [
    ("windows-1252", "Western European"),
    ("windows-1250", "Central European"),
    ("windows-1251", "Cyrillic"),
    ("macintosh", "Mac Roman"),
];
/// Stands in for a currency that is not known yet.
const ANY_CURRENCY: &str = "EUR";

pub struct Doubt {
    pub remedy: Remedy,
    /// The file's label and name.
    pub label: String,
    pub name: String,
    /// The labels of the other files of its layout that leave the same doubt.
    pub alike: Vec<String>,
    /// The first rows of the file, where no answer changes them.
    pub rows: Vec<SampleRow>,
    pub answers: Vec<Answer>,
}

pub struct Answer {
    pub value: String,
    pub title: String,
    /// Empty if the file cannot be read so.
    pub rows: Vec<SampleRow>,
}

pub struct SampleRow {
    pub day: String,
    pub text: String,
    pub amount: String,
}

impl Doubt {
    /// The choice that answers it.
    pub fn choice(&self) -> &'static str {
        match self.remedy {
            Remedy::GiveCurrency => "account_currency",
            Remedy::GiveEncoding => "encoding",
            Remedy::GiveDateOrder => "date_order",
            Remedy::GiveSource => "source",
            _ => "account",
        }
    }

    /// Whether the finding is one that it asks about.
    pub fn covers(&self, finding: &Diagnostic, reading: &Reading) -> bool {
        let file = finding.file.as_deref().and_then(|table| reading.file_with(table));
        finding.is_error()
            && finding.remedy == Some(self.remedy)
            && file.is_some_and(|file| file.label == self.label || self.alike.contains(&file.label))
    }
}

pub(super) fn of(reading: &Reading) -> Vec<Doubt> {
    use Remedy::*;
    let layout =
        |file: &ReadFile| file.tables.iter().find_map(|it| Some(it.layout.as_ref()?.template.id.clone()));
    let mut doubts = Vec::<(Doubt, &ReadFile)>::new();
    for finding in reading.file_findings().filter(|finding| finding.is_error()) {
        let Some(remedy @ (GiveCurrency | GiveEncoding | GiveDateOrder | GiveSource | GiveAccount)) =
            finding.remedy
        else {
            continue;
        };
        let Some(file) = finding.file.as_deref().and_then(|table| reading.file_with(table)) else { continue };
        // One question at a time for each file, since an answer may settle the next.
        if doubts.iter().any(|(doubt, _)| doubt.label == file.label || doubt.alike.contains(&file.label)) {
            continue;
        }
        let is_alike = |doubt: &Doubt, first| {
            doubt.remedy == remedy && layout(file).is_some() && layout(first) == layout(file)
        };
        if let Some((doubt, _)) = doubts.iter_mut().find(|(doubt, first)| is_alike(doubt, *first)) {
            doubt.alike.push(file.label.clone());
        } else if doubts.len() < MOST_DOUBTS {
            doubts.push((ask(reading, file, remedy), file));
        }
    }
    doubts.into_iter().map(|(doubt, _)| doubt).collect()
}

fn ask(reading: &Reading, file: &ReadFile, remedy: Remedy) -> Doubt {
    let answer = |value: &str, title: &str, choose: fn(Option<String>) -> Choices| {
        let rows = trial(reading, file, &choose(Some(value.to_owned())).settings());
        Answer { value: value.to_owned(), title: title.to_owned(), rows }
    };
    let mut answers: Vec<_> = match remedy {
        Remedy::GiveEncoding => (ENCODINGS.iter())
            .map(|(name, title)| answer(name, title, |encoding| Choices { encoding, ..Choices::default() }))
            .collect(),
        Remedy::GiveDateOrder => (Order::ALL.iter())
            .map(|order| {
                answer(order.name(), order_title(*order), |date_order| Choices {
                    date_order,
                    ..Choices::default()
                })
            })
            .collect(),
        Remedy::GiveSource => (library::rank(&file.input, reading.options()).iter().flatten())
            .filter(|fit| fit.is_match())
            .take(ENCODINGS.len())
            .map(|fit| {
                let (id, title) = (&fit.layout.template.id, fit.layout.source.title());
                answer(id, &format!("{title} ({id})"), |source| Choices { source, ..Choices::default() })
            })
            .collect(),
        Remedy::GiveAccount => (file.addition.iter().flat_map(|addition| &addition.candidates))
            .map(|name| Answer { value: name.clone(), title: name.clone(), rows: last_rows(reading, name) })
            .collect(),
        _ => Vec::new(),
    };
    if remedy != Remedy::GiveAccount && answers.iter().any(|answer| !answer.rows.is_empty()) {
        answers.retain(|answer| !answer.rows.is_empty());
    }
    let shows_file = matches!(remedy, Remedy::GiveAccount | Remedy::GiveCurrency);
    Doubt {
        remedy,
        label: file.label.clone(),
        name: file.name().to_owned(),
        alike: Vec::new(),
        rows: if shows_file { trial(reading, file, &Settings::default()) } else { Vec::new() },
        answers,
    }
}

fn order_title(order: Order) -> &'static str {
    match order {
        Order::DayFirst => "Day first",
        Order::MonthFirst => "Month first",
        Order::YearFirst => "Year first",
    }
}

/// The rows that tell most: under an encoding, those with letters beyond ASCII.
fn trial(reading: &Reading, file: &ReadFile, answer: &Settings) -> Vec<SampleRow> {
    if file.input.bytes().ok().and_then(|bytes| bytes.size()).is_none_or(|size| size > TRIAL_BYTES) {
        return Vec::new();
    }
    // The file may leave further doubts, which must not hide its rows.
    let rest = Settings { account_currency: Some(ANY_CURRENCY.to_owned()), ..Settings::default() };
    let read = |rest: &Settings| {
        library::import_each(&[(file.input.clone(), answer.or(&file.settings).or(rest))], reading.options())
    };
    let mut import = read(&rest);
    if import.diagnostics().iter().any(|found| found.remedy == Some(Remedy::GiveDateOrder)) {
        import = read(&Settings { date_order: Some(Order::DayFirst), ..rest });
    }
    let rows = || import.ledger.entries().map(SampleRow::of);
    let telling = rows().filter(|row| answer.encoding.is_some() && !row.text.is_ascii());
    let telling: Vec<_> = telling.take(SHOWN_ROWS).collect();
    if telling.is_empty() { rows().take(SHOWN_ROWS).collect() } else { telling }
}

fn last_rows(reading: &Reading, account: &str) -> Vec<SampleRow> {
    let own = reading.import().ledger.entries().rev().filter(|entry| entry.account() == account);
    let mut rows: Vec<_> = own.take(SHOWN_ROWS).map(SampleRow::of).collect();
    rows.reverse();
    rows
}

impl SampleRow {
    fn of(entry: Entry) -> Self {
        let texts = [&entry.kind.in_words(), &entry.listing().name, entry.note()];
        Self {
            day: entry.moment.day.to_string(),
            text: Vec::from_iter(texts.into_iter().filter(|text| !text.is_empty())).join(" · "),
            amount: entry.amount().as_money(),
        }
    }
}
