//! Tells the separators from the delimiters and line ends within quotes, 64 bytes at a time.

use super::kernel::{Kernel, Masks};

/// What the bytes so far leave behind.
pub struct Quoting {
    /// No quote has been out of place.
    pub is_regular: bool,
    /// Some bits are set once a quote has been doubled.
    pub doubled: u64,
    /// All ones inside quotes.
    in_quotes: u64,
    /// A bit each, for the last byte.
    after_separator: u64,
    after_closing: u64,
}

impl Quoting {
    pub const AT_ROW_START: Self =
        Self { is_regular: true, doubled: 0, in_quotes: 0, after_separator: 1, after_closing: 0 };

    /// The separators and all the line ends of the next block, up to any quote that is out of place.
    #[inline(always)]
    pub fn separate(&mut self, masks: Masks, kernel: impl Kernel) -> (u64, u64) {
        let Masks { delimiters, mut line_ends, quotes } = masks;
        let mut separators = delimiters | line_ends;
        if quotes | self.in_quotes | self.after_closing != 0 {
            let inside = kernel.prefix_xor(quotes) ^ self.in_quotes;
            let closing = quotes & !inside;
            let follows_closing = closing << 1 | self.after_closing;
            separators &= !inside;
            let misplaced = quotes & inside & !(separators << 1 | self.after_separator | follows_closing)
                | follows_closing & !(separators | quotes);
            let regular = misplaced.wrapping_sub(1) & !misplaced;
            separators &= regular;
            line_ends &= regular;
            (self.in_quotes, self.after_closing) = (((inside as i64) >> 63) as u64, closing >> 63);
            self.doubled |= follows_closing & quotes;
            self.is_regular = misplaced == 0;
        }
        self.after_separator = separators >> 63;
        (separators, line_ends)
    }
}
