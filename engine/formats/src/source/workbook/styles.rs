//! Tells which cell styles show a number as a date, a time or a duration.

use std::io;

use foldhash::HashMap;

use super::cell::Style;
use super::xml::{Xml, attribute};

/// Each style that a cell can have.
pub fn read(xml: Xml) -> io::Result<Vec<Style>> {
    let (mut custom, mut formats, mut section) = (HashMap::default(), Vec::new(), String::new());
    xml.for_each_tag(|name, tag| {
        let format_id = || attribute(tag, "numFmtId").and_then(|id| id.parse::<u32>().ok()).unwrap_or(0);
        match (name, section.as_str()) {
            // Named styles and conditional formats hold elements of the same names.
            ("numFmts" | "cellXfs" | "cellStyleXfs" | "dxfs", _) => name.clone_into(&mut section),
            ("numFmt", "numFmts") => {
                custom.insert(
                    format_id(),
                    attribute(tag, "formatCode").map_or(Style::Number, |code| of_code(&code)),
                );
            }
            ("xf", "cellXfs") => formats.push(format_id()),
            _ => {}
        }
    })?;
    let built_in = |id| match id {
        46 => Style::Duration,
        18..=21 | 45 | 47 => Style::Time,
        14..=22 | 27..=36 | 50..=58 => Style::Date,
        _ => Style::Number,
    };
    Ok(formats.into_iter().map(|id| custom.get(&id).copied().unwrap_or(built_in(id))).collect())
}

fn of_code(code: &str) -> Style {
    let (mut characters, mut letters) = (code.chars().map(|it| it.to_ascii_lowercase()), String::new());
    while let Some(character) = characters.next() {
        match character {
            '"' => drop(characters.find(|it| *it == '"')),
            '[' => {
                // `[h]` counts hours beyond a day. Other brackets hold a colour, a locale or a condition.
                let inner: String = characters.by_ref().take_while(|it| *it != ']').collect();
                if !inner.is_empty() && ['h', 'm', 's'].iter().any(|unit| inner.chars().all(|it| it == *unit))
                {
                    return Style::Duration;
                }
            }
            // Each takes the next character literally.
            '\\' | '_' | '*' => drop(characters.next()),
            'd' | 'm' | 'y' | 'h' => letters.push(character),
            's' if !letters.is_empty() => letters.push(character),
            // Digits make it a number, whatever letters stand unquoted beside them: `0.00 CHF`.
            '#' => return Style::Number,
            '0' if !letters.contains('s') => return Style::Number,
            ';' => break,
            _ => {}
        }
    }
    match letters {
        _ if letters.is_empty() => Style::Number,
        _ if letters.contains(['h', 's']) && !letters.contains(['d', 'y']) => Style::Time,
        _ => Style::Date,
    }
}
