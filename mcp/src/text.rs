//! Text that may be megabytes long, on its way into a message or a page.

/// Its first `characters`, with an ellipsis if there are more.
pub fn shortened(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
