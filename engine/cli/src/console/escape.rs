//! Keeps text from users' files from steering a terminal.

use std::borrow::Cow;

/// Control characters, and the marks that reorder the text around them.
pub fn steers(character: char) -> bool {
    (character.is_control() && character != '\t')
        || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

pub fn harmless(text: &str) -> Cow<'_, str> {
    replace(text, steers, |character| character.escape_default().to_string())
}

/// JSON writers leave DEL and the controls above it raw. They can occur only within strings.
pub fn harmless_json(json: &str) -> Cow<'_, str> {
    replace(json, |it| it > '~' && steers(it), |character| format!("\\u{:04x}", u32::from(character)))
}

fn replace(text: &str, is_replaced: impl Fn(char) -> bool, escape: impl Fn(char) -> String) -> Cow<'_, str> {
    if !text.contains(&is_replaced) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if is_replaced(character) {
            shown.push_str(&escape(character));
        } else {
            shown.push(character);
        }
    }
    shown.into()
}
