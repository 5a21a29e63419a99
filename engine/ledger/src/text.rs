//! Comparing the texts of activities.

use std::borrow::Cow;

use unicode_normalization::{UnicodeNormalization, is_nfc};

/// Unicode has two ways to spell `é`, and a file may change from one to the other when it is saved or copied.
/// Ids are made from the composed one, NFC.
#[inline]
pub(crate) fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc(text) { Cow::Borrowed(text) } else { Cow::Owned(text.nfc().collect()) }
}

/// As `==`, but quick for empty texts too. Those point at no memory, over which AVX-512's `memcmp` takes many times as long.
#[inline]
pub(crate) fn is_same_text(one: &str, other: &str) -> bool {
    if other.is_empty() { one.is_empty() } else { one == other }
}
