use wide::{bytemuck, u8x16};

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

    /// Appends `bytes`, unless `find_special` flags one of them.
    /// They are moved in pieces that overlap as the length requires. So one path serves many lengths,
    /// and there are few branches to mispredict.
    #[inline(always)]
    pub fn extend_if_plain(&mut self, bytes: &[u8], find_special: impl Fn(u8x16) -> u8x16) -> bool {
        let length = bytes.len();
        let room = self.room(length);
        let special = if length > 16 {
            let mut special = u8x16::splat(0);
            for start in (0..length).step_by(32) {
                special |= find_special(u8x16::from_array(copy(bytes, room, start.min(length - 16))));
                special |= find_special(u8x16::from_array(copy(bytes, room, (start + 16).min(length - 16))));
            }
            special
        } else if length >= 4 {
            let mut word = |start| u64::from(u32::from_le_bytes(copy(bytes, room, start)));
            let inner = length / 8 * 4;
            let (low, high) =
                (word(0) | word(inner) << 32, word(length - 4 - inner) | word(length - 4) << 32);
            find_special(bytemuck::cast([low, high]))
        } else if length > 0 {
            let ([first], [middle], [last]) =
                (copy(bytes, room, 0), copy(bytes, room, length / 2), copy(bytes, room, length - 1));
            find_special(bytemuck::cast([u32::from_le_bytes([first, middle, last, last]); 4]))
        } else {
            return true;
        };
        let is_plain = special.to_bitmask() == 0;
        self.length += if is_plain { length } else { 0 };
        is_plain
    }
}

#[inline(always)]
fn copy<const N: usize>(from: &[u8], to: &mut [u8], start: usize) -> [u8; N] {
    let mut piece = [0; N];
    piece.copy_from_slice(&from[start..start + N]);
    to[start..start + N].copy_from_slice(&piece);
    piece
}
