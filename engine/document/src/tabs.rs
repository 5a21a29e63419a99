//! JSON5 allows a raw tab within a string, and the parser does not.

use bxp_values::diagnostic::{Diagnostic, Span};

use super::{Node, Value, parse};

/// Parses the text with a space for each tab, which keeps every offset, and puts the strings' tabs back.
pub fn parse(text: &str) -> Result<(Node, Vec<Span>), (Span, Box<Diagnostic>)> {
    let (mut root, comments) = parse::parse(&text.replace('\t', " "))?;
    if text.contains('\t') {
        restore(&mut root, text);
    }
    Ok((root, comments))
}

fn restore(node: &mut Node, text: &str) {
    if let Some(key) = &mut node.key {
        read_again(&mut key.name, &text[key.span.range()]);
    }
    match &mut node.value {
        Value::Text(value) => read_again(value, &text[node.span.range()]),
        Value::Array(children) | Value::Object(children) => {
            children.iter_mut().for_each(|child| restore(child, text));
        }
        _ => {}
    }
}

/// If the string's `source` has tabs, reads it with an escape for each.
fn read_again(value: &mut String, source: &str) {
    if !source.contains('\t') {
        return;
    }
    let (mut escaped, mut follows_backslash) = (String::new(), false);
    for character in source.chars() {
        match character {
            '\t' => escaped.push_str(if follows_backslash { "t" } else { r"\t" }),
            other => escaped.push(other),
        }
        follows_backslash = character == '\\' && !follows_backslash;
    }
    if let Ok((Node { value: Value::Text(text), .. }, _)) = parse::parse(&escaped) {
        *value = text;
    }
}
