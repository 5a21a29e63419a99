//! Unicode has two ways to spell `é`, and a file may change from one to the other when it is saved or copied.

use std::borrow::Cow;

use unicode_normalization::{UnicodeNormalization, is_nfc};

/// In the composed form, NFC, in which ids are made and texts are compared.
#[inline]
pub(crate) fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc(text) { Cow::Borrowed(text) } else { Cow::Owned(text.nfc().collect()) }
}
