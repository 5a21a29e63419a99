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
        /// Copies `PIECES` runs of `N` bytes that cover `from`, overlapping as its length requires.
        /// So one path serves many lengths, and there are few branches to mispredict.
        #[inline(always)]
        fn copy<const N: usize, const PIECES: usize>(
            from: &[u8],
            to: &mut [u8],
            is_special: impl Fn(u8) -> bool,
        ) -> bool {
            let pieces: [[u8; N]; PIECES] = std::array::from_fn(|piece| {
                let start = (piece * N).min(from.len() - N);
                let bytes = from[start..].first_chunk().copied().unwrap_or([0; N]);
                to[start..start + N].copy_from_slice(&bytes);
                bytes
            });
            pieces.as_flattened().iter().fold(false, |found, &byte| found | is_special(byte))
        }
        let room = self.room(bytes.len());
        let special = match bytes.len() {
            4..=16 => copy::<4, 4>(bytes, room, is_special),
            0 => false,
            1..4 => copy::<1, 3>(bytes, room, is_special),
            17..=48 => copy::<16, 3>(bytes, room, is_special),
            length => (0..length).step_by(48).fold(false, |found, start| {
                let part = start.min(length - 48)..(start + 48).min(length);
                found | copy::<16, 3>(&bytes[part.clone()], &mut room[part], is_special)
            }),
        };
        self.length += if special { 0 } else { bytes.len() };
        !special
    }
}
