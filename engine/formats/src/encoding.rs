use encoding_rs::Encoding;

/// Spellings that are no WHATWG labels, each with the label that it stands for.
const ALIASES: [(&str, &str); 8] = [
    ("windows1250", "windows-1250"),
    ("win1250", "windows-1250"),
    ("windows1252", "windows-1252"),
    ("win1252", "windows-1252"),
    ("latin-1", "iso-8859-1"),
    ("latin-2", "iso-8859-2"),
    ("latin-9", "iso-8859-15"),
    ("latin9", "iso-8859-15"),
];

/// The labels that the editor and `bxp_docs` offer.
pub const COMMON: &[&str] = &[
    "utf-8",
    "windows-1250",
    "windows-1251",
    "windows-1252",
    "iso-8859-1",
    "iso-8859-2",
    "iso-8859-15",
    "shift_jis",
    "gbk",
    "big5",
    "euc-kr",
];

pub fn named(label: &str) -> Option<&'static Encoding> {
    let alias = ALIASES.iter().find(|(alias, _)| alias.eq_ignore_ascii_case(label));
    Encoding::for_label_no_replacement(alias.map_or(label, |(_, label)| label).as_bytes())
}
