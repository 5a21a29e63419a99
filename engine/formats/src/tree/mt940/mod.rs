//! MT940 bank statements. Each becomes a `statement` that holds an `opening`, each `entry` and a `closing`.
//! Banks go beyond SWIFT's characters and lengths, so only what a figure depends on is held to the standard.

mod details;
mod figures;

use self::figures::{Balance, Line};
use super::{Builder, Fault, TreeFormat};

pub const FORMAT: TreeFormat = TreeFormat {
    name: "mt940",
    title: "an MT940 statement",
    extensions: &[".sta", ".mt940", ".940", ".swi"],
    usual_records: &["statement/entry"],
    starts,
    declared_encoding: |_| None,
    read,
};

/// The tags that describe a statement, each with the name of its field.
const HEADINGS: [(&str, &str); 6] = [
    ("20", "reference"),
    ("21", "related_reference"),
    ("25", "account"),
    ("25P", "account"),
    ("28", "number"),
    ("28C", "number"),
];
const OTHER_TAGS: [&str; 14] =
    ["60F", "60M", "60", "61", "62F", "62M", "62", "64", "65", "86", "34F", "90C", "90D", "NS"];

fn starts(start: &str) -> bool {
    let fields = fields(start);
    let has = |tag| fields.iter().any(|field| field.tag.starts_with(tag));
    has("25") && (has("60") || has("61"))
}

struct Field<'a> {
    tag: &'a str,
    offset: usize,
    lines: Vec<&'a str>,
}

fn heading(tag: &str) -> Option<&'static str> {
    HEADINGS.iter().find(|(known, _)| *known == tag).map(|(_, name)| *name)
}

/// What stands between the statements, such as SWIFT's envelope, is passed over.
fn fields(text: &str) -> Vec<Field<'_>> {
    let (mut fields, mut offset) = (Vec::<Field<'_>>::new(), 0);
    let (mut is_in_field, mut awaits_closing) = (false, false);
    for raw in text.split_inclusive(['\n', '\r']) {
        let line = raw.trim_matches(char::is_control);
        let line = line.split_once("{4:").filter(|_| !awaits_closing).map_or(line, |(_, first)| first);
        let tagged = line.strip_prefix(':').and_then(|line| line.split_once(':'));
        // Among the entries, `:20:` is the rest of a time of day that was wrapped.
        match tagged
            .filter(|(tag, _)| OTHER_TAGS.contains(tag) || (heading(tag).is_some() && !awaits_closing))
        {
            Some((tag, first)) => {
                awaits_closing = tag.starts_with("60") || (awaits_closing && !tag.starts_with("62"));
                fields.push(Field { tag, offset, lines: vec![first] });
                is_in_field = true;
            }
            None if !awaits_closing && line.starts_with(['-', '{']) => is_in_field = false,
            None if is_in_field && !line.is_empty() => {
                fields.last_mut().into_iter().for_each(|it| it.lines.push(line))
            }
            None => {}
        }
        offset += raw.len();
    }
    fields
}

fn read(text: &str, tree: &mut Builder) -> Result<(), Fault> {
    let fields = fields(text);
    if fields.is_empty() {
        return Err(Fault::at(0, "no line starts with a tag such as :20:"));
    }
    let starts_statement = |before: &Field<'_>, field: &Field<'_>| {
        heading(field.tag).is_some() && (heading(before.tag).is_none() || field.tag == "20")
    };
    fields.chunk_by(|before, field| !starts_statement(before, field)).try_for_each(|it| statement(it, tree))
}

fn statement(fields: &[Field<'_>], tree: &mut Builder) -> Result<(), Fault> {
    tree.open("statement", fields[0].offset)?;
    let (mut unclosed, mut has_currency) = (None, false);
    // Each with the details that follow it.
    for group in fields.chunk_by(|_, next| matches!(next.tag, "86" | "NS")) {
        let Field { tag, offset, ref lines } = group[0];
        let unreadable = |what| Fault::at(offset, format!(":{tag}: does not give {what}"));
        let mut currency = "";
        match &tag[..2] {
            kind @ ("60" | "62") => {
                let balance =
                    Balance::read(lines[0]).ok_or_else(|| unreadable("a sign, a date and an amount"))?;
                if kind == "60" && unclosed.is_some() {
                    break;
                }
                (unclosed, currency) = ((kind == "60").then_some(offset), balance.currency);
                tree.open(if kind == "60" { "opening" } else { "closing" }, offset)?;
                tree.field("date", &balance.date.to_string(), offset)?;
                tree.field("amount", &balance.amount, offset)?;
                tree.close();
            }
            "61" => {
                let line = Line::read(lines[0]).ok_or_else(|| unreadable("a date, a sign and an amount"))?;
                entry(&line, group, tree)?;
            }
            "34" => currency = lines[0].get(..3).unwrap_or(""),
            _ => heading(tag).map_or(Ok(()), |name| tree.field(name, lines[0], offset))?,
        }
        if !has_currency && !currency.is_empty() {
            tree.field("currency", currency, offset)?;
            has_currency = true;
        }
    }
    tree.close();
    unclosed.map_or(Ok(()), |offset| {
        Err(Fault::at(offset, "this statement is cut off before its closing balance"))
    })
}

fn entry(line: &Line<'_>, fields: &[Field<'_>], tree: &mut Builder) -> Result<(), Fault> {
    let Field { offset, lines, .. } = &fields[0];
    let tagged =
        |tag| Vec::from_iter(fields.iter().filter(|it| it.tag == tag).flat_map(|it| it.lines.clone()));
    let details = details::read(&tagged("86"));
    tree.open("entry", *offset)?;
    for (name, text) in [
        ("date", &*line.date.to_string()),
        ("value_date", &line.value_date.to_string()),
        ("amount", &line.amount),
        ("name", &details.name),
        ("other_account", &details.account),
        ("purpose", &details.purpose),
        ("booking_text", &details.booking_text),
        ("code", &details.code),
        ("type", line.kind),
        ("mark", line.mark),
        ("reference", line.reference),
        ("bank_reference", line.bank_reference),
        ("supplement", &lines[1..].join(" ")),
        ("details", &details.whole),
        ("non_swift", &tagged("NS").join(" ")),
    ] {
        tree.field(name, text, *offset)?;
    }
    tree.close();
    Ok(())
}
