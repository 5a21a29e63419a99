//! Field 86. The standard leaves it free, and each country's banks have agreed on a structure of their own.

/// A line of this length was wrapped wherever that fell, also within a word.
const LINE_LENGTH: usize = 65;

/// The codes with which Dutch and Belgian banks name its parts, as in `/NAME/…/REMI/…`.
const CODES: [&str; 25] = [
    "TRTP", "IBAN", "BIC", "NAME", "REMI", "EREF", "MARF", "CSID", "CNTP", "BENM", "ORDP", "ADDR", "ID",
    "ISDT", "PREF", "RTRN", "PURP", "ULTC", "ULTD", "ULTB", "ACCW", "OCMT", "EXCH", "CHGS", "TRCD",
];
/// The words with which German banks divide a purpose. `SVWZ+` starts what the payer wrote.
const SEPA_WORDS: [&str; 11] =
    ["EREF+", "KREF+", "MREF+", "CRED+", "DEBT+", "COAM+", "OAMT+", "ABWA+", "ABWE+", "IBAN+", "BIC+"];

#[derive(Default)]
pub struct Details {
    pub whole: String,
    /// The bank's number for the kind of booking, and its words for it.
    pub code: String,
    pub booking_text: String,
    /// Of the other side.
    pub name: String,
    pub account: String,
    pub purpose: String,
}

pub fn read(lines: &[&str]) -> Details {
    // Only a full line's last spaces are part of the text.
    let unpadded =
        lines.iter().map(|line| if line.chars().count() == LINE_LENGTH { line } else { line.trim_end() });
    let unwrapped: String = unpadded.collect();
    let mut details = numbered(&unwrapped).or_else(|| coded(&unwrapped)).unwrap_or_else(|| {
        let ended =
            |line: &&str| format!("{line}{}", if line.chars().count() == LINE_LENGTH { "" } else { " " });
        let whole: String = lines.iter().map(ended).collect();
        Details { purpose: whole.clone(), whole, ..Details::default() }
    });
    for text in [&mut details.whole, &mut details.name, &mut details.purpose] {
        *text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    }
    details
}

/// `166?00GUTSCHRIFT?20…`, as German banks write it. Others use another character than `?`.
fn numbered(text: &str) -> Option<Details> {
    let (code, rest) =
        text.split_at_checked(3).filter(|(code, _)| code.bytes().all(|it| it.is_ascii_digit()))?;
    let separator = rest.chars().next().filter(|it| "?~^<>".contains(*it))?;
    let mut details = Details { whole: text.to_owned(), code: code.to_owned(), ..Details::default() };
    let mut number = 0;
    for part in rest[1..].split(separator) {
        let numbered =
            part.split_at_checked(2).and_then(|(digits, part)| Some((digits.parse::<u8>().ok()?, part)));
        let field = match numbered.map_or(number, |(number, _)| number) {
            0 => &mut details.booking_text,
            20..=29 | 60..=63 => &mut details.purpose,
            31 | 38 => &mut details.account,
            32 | 33 => &mut details.name,
            _ => &mut String::new(),
        };
        let Some((next, part)) = numbered else {
            field.extend([separator].into_iter().chain(part.chars()));
            continue;
        };
        // 38 is the IBAN of the account in 31.
        if next == 38 && !part.trim().is_empty() {
            field.clear();
        }
        // A part that is not full ends at a word's end.
        field.extend([part, if part.chars().count() < 27 { " " } else { "" }]);
        number = next;
    }
    if let Some((_, written)) = details.purpose.split_once("SVWZ+") {
        let end = SEPA_WORDS.iter().filter_map(|word| written.find(word)).min().unwrap_or(written.len());
        details.purpose = written[..end].to_owned();
    }
    Some(details)
}

fn coded(text: &str) -> Option<Details> {
    let pieces: Vec<_> = text.strip_prefix('/')?.split('/').collect();
    if !CODES.contains(&pieces[0]) {
        return None;
    }
    let mut details = Details { whole: text.to_owned(), ..Details::default() };
    for part in pieces.chunk_by(|_, next| !CODES.contains(next)) {
        let value = |pieces: &[&str]| pieces.join("/").trim_matches('/').to_owned();
        match *part {
            ["CNTP", account, _, name, ..] => (details.account, details.name) = (account.into(), name.into()),
            ["IBAN" | "ACCW", account, ..] => details.account = account.into(),
            ["NAME", ref name @ ..] if details.name.is_empty() => details.name = value(name),
            ["TRTP", ref text @ ..] => details.booking_text = value(text),
            ["REMI", "USTD" | "STRD", _, ref text @ ..] | ["REMI", ref text @ ..] => {
                details.purpose = value(text)
            }
            _ => {}
        }
    }
    Some(details)
}
