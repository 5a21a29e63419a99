//! Names the files that hold no records that can be read.

use bxp_values::diagnostic::{Code, Diagnostic, Fallible};
use infer::MatcherType;

pub const SIGNATURE_BYTES: usize = 1 << 10;

/// `what` is such as "a PDF document".
pub fn refusal(what: &str) -> Box<Diagnostic> {
    Diagnostic::error(Code::InputOtherFormat, format!("this is {what}, which BXP cannot read"))
        .with_hint("export the transactions as CSV, Excel, OFX or another format that holds them as data")
        .into()
}

/// Refuses a file that starts as something other than text does.
pub fn refuse_binary(start: &[u8]) -> Fallible<()> {
    // Some signatures are two letters, with which a header may start too.
    let is_binary = start.iter().any(|byte| *byte < b'\t') && encoding_rs::Encoding::for_bom(start).is_none();
    let Some(kind) = infer::get(start) else { return Ok(()) };
    let name = kind.extension().to_uppercase();
    Err(match (kind.extension(), kind.matcher_type()) {
        ("pdf", _) if is_binary || start.trim_ascii_start().starts_with(b"%PDF-") => {
            refusal("a PDF document")
        }
        ("rtf", _) => refusal("a rich text document (RTF)"),
        (_, MatcherType::Text) => return Ok(()),
        _ if !is_binary => return Ok(()),
        ("gz" | "bz2" | "xz" | "zst" | "7z" | "rar" | "tar", _) => refusal(&format!("an archive ({name})"))
            .with_hint("unpack it and give its files, or a zip of them")
            .into(),
        ("sqlite", _) => refusal("a database (SQLite)"),
        (_, MatcherType::Image) => refusal(&format!("an image ({name})")),
        (_, MatcherType::Audio | MatcherType::Video) => refusal(&format!("a recording ({name})")),
        _ => refusal(&format!("a file of the type {name}")),
    })
}

/// What a text is, if it is of a kind that holds no records that can be read.
pub fn text_kind(start: &str) -> Option<&'static str> {
    let start = start.trim_ascii_start().to_ascii_lowercase();
    let is_markup_with =
        |marks: &[&str]| start.starts_with('<') && marks.iter().any(|mark| start.contains(mark));
    if is_markup_with(&["<!doctype html", "<html", "<table>", "<table ", "<body", "<meta "]) {
        Some("a web page (HTML)")
    } else if is_markup_with(&["urn:schemas-microsoft-com:office:spreadsheet"]) {
        Some("a workbook in Excel's XML format of 2003")
    } else if is_markup_with(&["<svg"]) {
        Some("an image (SVG)")
    } else if start.starts_with("mime-version:") {
        Some("a mail or a saved web page (MIME)")
    } else if ["!type:", "!account", "!option:"].iter().any(|mark| start.starts_with(mark)) {
        Some("a Quicken file (QIF)")
    } else {
        None
    }
}
