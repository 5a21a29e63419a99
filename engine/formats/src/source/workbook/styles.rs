//! Tells which cell styles show a number as a date.

use std::io;

use foldhash::HashMap;

use super::xml::{Xml, attribute};

/// For each style that a cell can have, whether its format is a date or a time.
pub fn date_styles(xml: Xml) -> io::Result<Vec<bool>> {
    let (mut custom, mut formats, mut section) = (HashMap::default(), Vec::new(), String::new());
    xml.for_each_tag(|name, tag| {
        let format_id = || attribute(tag, "numFmtId").and_then(|id| id.parse::<u32>().ok()).unwrap_or(0);
        match (name, section.as_str()) {
            // Named styles and conditional formats hold elements of the same names.
            ("numFmts" | "cellXfs" | "cellStyleXfs" | "dxfs", _) => name.clone_into(&mut section),
            ("numFmt", "numFmts") => {
                custom.insert(
                    format_id(),
                    attribute(tag, "formatCode").is_some_and(|code| is_date_code(&code)),
                );
            }
            ("xf", "cellXfs") => formats.push(format_id()),
            _ => {}
        }
    })?;
    let is_built_in_date = |id| matches!(id, 14..=22 | 27..=36 | 45..=47 | 50..=58);
    Ok(formats.into_iter().map(|id| custom.get(&id).copied().unwrap_or(is_built_in_date(id))).collect())
}

fn is_date_code(code: &str) -> bool {
    let (mut characters, mut is_date) = (code.chars().map(|it| it.to_ascii_lowercase()), false);
    let mut after_seconds = false;
    while let Some(character) = characters.next() {
        match character {
            '"' => drop(characters.find(|it| *it == '"')),
            '[' => drop(characters.find(|it| *it == ']')),
            // Each takes the next character literally.
            '\\' | '_' | '*' => drop(characters.next()),
            'd' | 'm' | 'y' | 'h' => is_date = true,
            's' => after_seconds = is_date,
            // Digits make it a number, whatever letters stand unquoted beside them: `0.00 CHF`.
            '#' => return false,
            '0' if !after_seconds => return false,
            ';' => break,
            _ => {}
        }
    }
    is_date
}
