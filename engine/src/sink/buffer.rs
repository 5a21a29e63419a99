/// Growing bytes whose spare room stays initialised, so that short values can be written
/// with a few fixed-size moves and then trimmed.
#[derive(Debug, Default)]
pub struct Buffer {
    bytes: Vec<u8>,
    length: usize,
}

impl Buffer {
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes[..self.length]
    }

    pub fn into_bytes(mut self) -> Vec<u8> {
        self.bytes.truncate(self.length);
        self.bytes
    }

    pub fn len(&self) -> usize {
        self.length
    }

    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    pub fn truncate(&mut self, length: usize) {
        self.length = self.length.min(length);
    }

    /// The next `count` bytes, which [`Self::advance`] then keeps.
    #[inline(always)]
    pub fn room(&mut self, count: usize) -> &mut [u8] {
        if self.bytes.len() - self.length < count {
            self.grow(count);
        }
        &mut self.bytes[self.length..][..count]
    }

    #[cold]
    fn grow(&mut self, count: usize) {
        self.bytes.resize((self.length + count).max(self.bytes.len() * 3 / 2).max(1 << 12), 0);
    }

    #[inline(always)]
    pub fn advance(&mut self, count: usize) {
        self.length += count;
    }

    #[inline(always)]
    pub fn push(&mut self, byte: u8) {
        self.room(1)[0] = byte;
        self.length += 1;
    }

    #[inline]
    pub fn extend(&mut self, bytes: &[u8]) {
        self.room(bytes.len()).copy_from_slice(bytes);
        self.length += bytes.len();
    }

    /// Appends `bytes` unless `is_special` holds for one of them.
    #[inline(always)]
    pub fn extend_if_plain(&mut self, bytes: &[u8], is_special: impl Fn(u8) -> bool + Copy) -> bool {
        /// The pieces overlap where the length is no multiple of `N`.
        #[inline(always)]
        fn ends<const N: usize>(from: &[u8], to: &mut [u8], is_special: impl Fn(u8) -> bool) -> bool {
            let (Some(first), Some(last)) = (from.first_chunk::<N>(), from.last_chunk::<N>()) else {
                return false;
            };
            let end = to.len();
            to[..N].copy_from_slice(first);
            to[end - N..].copy_from_slice(last);
            [*first, *last].as_flattened().iter().fold(false, |found, &byte| found | is_special(byte))
        }
        let room = self.room(bytes.len());
        let special = match bytes.len() {
            0 => false,
            1 => ends::<1>(bytes, room, is_special),
            2..4 => ends::<2>(bytes, room, is_special),
            4..8 => ends::<4>(bytes, room, is_special),
            8..=16 => ends::<8>(bytes, room, is_special),
            17..=32 => ends::<16>(bytes, room, is_special),
            length => (0..length).step_by(32).fold(false, |found, start| {
                let piece = start.min(length - 32)..(start + 32).min(length);
                found | ends::<16>(&bytes[piece.clone()], &mut room[piece], is_special)
            }),
        };
        self.length += if special { 0 } else { bytes.len() };
        !special
    }
}
