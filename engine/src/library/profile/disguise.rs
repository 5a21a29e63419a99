//! Replaces every word and long number that is not known to be harmless, by a made-up one of its shape.
//! The same piece always gets the same stand-in, which is not computed from it and so cannot be turned back.

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};
use regex::{Captures, Regex};

use super::Privacy;
use super::subject::Subject;
use crate::library::draft::{Role, Study, is_free_text, is_kind_word};
use crate::library::table::{Column, Content, is_date, number_in};
use crate::number::{DecimalMark, currency, money};

/// A word, or digits with whatever joins them into one number, date or code.
const PIECE: &str = r"[\p{L}\p{M}]+|\p{Nd}+(?:[.,:/'’ -]\p{Nd}+)*";
/// What gives XML, OFX and MT940 their structure.
const MARKUP: [&str; 6] = [
    r"<(?:\w*Cd|Sts|\w*TYPE)>[A-Z]{1,12}\b",
    r#"<\?[^>]*>|</?[\w:.-]+|xmlns[\w:]*="[^"]*"|[\w:.-]+=["']|&#?\w+;|<!\[CDATA\["#,
    r"(?m:^(?:OFXHEADER|DATA|VERSION|SECURITY|ENCODING|CHARSET|COMPRESSION):\w*)",
    r"(?m:^:6[0-5][A-Z]?:[0-9A-Z]+,[0-9]*(?:[NFS][A-Z0-9]{3})?|^:[0-9]{2}[A-Z]?:)",
    r"\?[0-9]{2}",
    r"\b(?:TRTP|IBAN|BIC|NAME|REMI|[EKM]REF|CNTP|USTD|STRD|MARF|CSID|ORDP|BENM|SVWZ|CRED|NONREF)\b",
];

static PIECES: LazyLock<Regex> = LazyLock::new(|| pattern(PIECE));
static MARKED_UP: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("({})|{PIECE}", MARKUP.join("|"))));
/// A string with the colon that makes it a key, a number, or white space.
static JSON_TOKENS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"("(?:[^"\\]|\\.)*")(\s*:)?|([0-9][0-9.eE+-]*)|\s+"#));

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is a constant")
}

pub struct Disguise {
    is_on: bool,
    /// For each column, the content that its cells may show as they are.
    kept: Vec<Option<Content>>,
    /// In small letters.
    harmless: HashSet<String>,
    stand_ins: HashMap<String, String>,
    taken: HashSet<String>,
    seed: u64,
}

fn is_public(study: &Study, column: &Column) -> bool {
    let role = study.roles[column.index];
    let is_sum = |cell: &&str| money::proven_mark(cell).is_some() || cell.len() <= 3;
    match column.content {
        Content::Date | Content::Currency | Content::Isin => true,
        Content::Number => role.map_or_else(
            || column.counts.keys().filter(|it| is_sum(it)).count() * 2 > column.counts.len(),
            Role::is_number,
        ),
        _ if column.header.starts_with('#') && column.header != "#text" => true,
        _ if matches!(role, Some(Role::Direction | Role::Status | Role::Symbol)) => true,
        _ => study.is_called_type(column) && !is_free_text(column),
    }
}

impl Disguise {
    pub fn new(privacy: Privacy, subject: &Subject, study: &Study) -> Self {
        let (is_on, mut harmless) = (privacy == Privacy::Replaced, HashSet::default());
        let kept: Vec<_> =
            study.columns.iter().map(|it| is_public(study, it).then_some(it.content)).collect();
        if is_on {
            let mut allow = |text: &str, digits_too: bool| {
                let pieces = PIECES.find_iter(text).map(|piece| piece.as_str());
                harmless.extend(
                    pieces
                        .filter(|it| digits_too || !it.starts_with(char::is_numeric))
                        .map(str::to_lowercase),
                );
            };
            study.table.headers.iter().for_each(|header| allow(header, false));
            for (column, content) in
                study.columns.iter().zip(&kept).filter_map(|(it, kept)| Some((it, (*kept)?)))
            {
                let cells = column.counts.keys().filter(|cell| shows(content, cell));
                cells.for_each(|cell| allow(cell, content != Content::Text));
            }
            // The phrases that a built-in source looks for are public, and it needs them to read the sample.
            let lines = subject.layout.iter().flat_map(|layout| layout.source.text().lines());
            lines.for_each(|line| allow(line.split("//").next().unwrap_or_default(), false));
        }
        Self { is_on, kept, harmless, stand_ins: HashMap::default(), taken: HashSet::default(), seed: 1 }
    }

    /// Whether the column's values are shown as they are.
    pub fn keeps(&self, column: usize) -> bool {
        !self.is_on || self.kept[column].is_some()
    }

    pub fn cell(&mut self, column: usize, cell: &str) -> String {
        let is_kept = self.kept.get(column).copied().flatten().is_some_and(|content| shows(content, cell));
        if is_kept { cell.to_owned() } else { self.text(cell) }
    }

    pub fn text(&mut self, text: &str) -> String {
        self.replace(&PIECES, text)
    }

    pub fn markup(&mut self, text: &str) -> String {
        self.replace(&MARKED_UP, text)
    }

    /// One record on one line. Its keys stay, and its numbers keep their spelling.
    pub fn json(&mut self, record: &str) -> String {
        let token = |found: &Captures| match (found.get(1), found.get(2), found.get(3)) {
            (Some(key), Some(_), _) => format!("{}:", key.as_str()),
            (Some(string), ..) => {
                let text: String = serde_json::from_str(string.as_str()).unwrap_or_default();
                serde_json::Value::from(self.text(&text)).to_string()
            }
            (.., Some(number)) if number.as_str().contains(['e', 'E']) => number.as_str().to_owned(),
            (.., Some(number)) => self.text(number.as_str()),
            _ => String::new(),
        };
        JSON_TOKENS.replace_all(record, token).into_owned()
    }

    /// What the pattern's first group matches stays.
    fn replace(&mut self, pattern: &Regex, text: &str) -> String {
        if !self.is_on {
            return text.to_owned();
        }
        let replaced = |found: &Captures| {
            let (piece, rest) = (&found[0], &text[found.get_match().end()..]);
            if found.get(1).is_some() || self.is_harmless(piece, rest) {
                return piece.to_owned();
            }
            let runs =
                piece.split_inclusive(|next: char| next.is_ascii_punctuation() || matches!(next, ' ' | '’'));
            let replace_run = |run: &str| {
                let bare = run
                    .trim_end_matches(|next: char| next.is_ascii_punctuation() || matches!(next, ' ' | '’'));
                self.stand_in(bare) + &run[bare.len()..]
            };
            runs.map(replace_run).collect::<String>()
        };
        pattern.replace_all(text, replaced).into_owned()
    }

    fn is_harmless(&self, piece: &str, rest: &str) -> bool {
        if self.harmless.contains(&piece.to_lowercase()) {
            return true;
        }
        if !piece.starts_with(char::is_numeric) {
            // Such as the country of an IBAN, the T of a time, or the mask of a card's number.
            let starts_code = piece.len() <= 2 && rest.starts_with(|next: char| next.is_ascii_digit());
            let is_mask = piece.bytes().all(|letter| matches!(letter, b'x' | b'X'));
            return starts_code || is_mask || currency::is_known(piece) || is_kind_word(piece);
        }
        let is_time = piece.len() <= 12 && piece.get(1..3).is_some_and(|middle| middle.contains(':'));
        let is_sum = |part: &str| {
            let decimals = part.rsplit(['.', ',']).next().map_or(0, str::len);
            money::proven_mark(part).is_some()
                && decimals < part.len()
                && part.len() - decimals <= 11
                && decimals != 3
        };
        let is_day = is_date(piece) && (piece.len() > 8 || piece.contains(['.', '/', '-']));
        piece.len() <= 3 || is_time || is_day || is_sum(piece)
    }

    fn stand_in(&mut self, run: &str) -> String {
        let key = run.to_lowercase();
        if !self.stand_ins.contains_key(&key) {
            // Short runs may use up their stand-ins, and then share some.
            let mut made = self.invent(&key);
            for _ in 0..40 {
                if made != key && !self.taken.contains(&made) {
                    break;
                }
                made = self.invent(&key);
            }
            self.taken.insert(made.clone());
            self.stand_ins.insert(key.clone(), made);
        }
        let cased =
            |(made, own): (char, char)| if own.is_uppercase() { made.to_ascii_uppercase() } else { made };
        self.stand_ins[&key].chars().zip(run.chars()).map(cased).collect()
    }

    /// Digits for digits, with the same zeros in front, and syllables for letters.
    fn invent(&mut self, like: &str) -> String {
        let zeros = like.bytes().take_while(|digit| *digit == b'0').count();
        let letter = |(at, own): (usize, char)| {
            self.seed =
                self.seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            let choices: &[u8] = match own.is_numeric() {
                true if at < zeros => b"0",
                true => b"123456789",
                false if at % 2 == 0 => b"bdfgklmnprstvz",
                false => b"aeiou",
            };
            char::from(choices[(self.seed >> 33) as usize % choices.len()])
        };
        like.chars().enumerate().map(letter).collect()
    }
}

/// A stray text in a column of dates or numbers may be anything.
fn shows(content: Content, cell: &str) -> bool {
    match content {
        Content::Date => is_date(cell),
        Content::Number => number_in(cell, DecimalMark::POINT).is_some(),
        Content::Currency => cell.len() == 3,
        Content::Isin => cell.len() == 12 && !cell.contains(' '),
        _ => cell.split(' ').count() <= 4 && cell.matches(char::is_numeric).count() < 5,
    }
}
