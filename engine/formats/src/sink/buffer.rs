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
        let end = self.length + count;
        if end > self.bytes.len() || end < self.length {
            return &mut self.grow(count)[..count];
        }
        &mut self.bytes[self.length..end]
    }

    #[inline(always)]
    pub fn fixed_room<const N: usize>(&mut self) -> &mut [u8; N] {
        self.room(N).try_into().expect("the room is as long as was asked")
    }

    #[cold]
    fn grow(&mut self, count: usize) -> &mut [u8] {
        // Capacity doubles, but memory costs only once it is touched, so that is done in small steps.
        self.bytes.resize(self.length + count + self.length.clamp(1 << 12, 1 << 16), 0);
        &mut self.bytes[self.length..][..count]
    }

    #[inline(always)]
    pub fn advance(&mut self, count: usize) {
        self.length += count;
    }

    #[inline(always)]
    pub fn push(&mut self, byte: u8) {
        match self.bytes.get_mut(self.length) {
            Some(free) => *free = byte,
            None => self.grow(1)[0] = byte,
        }
        self.length += 1;
    }

    #[inline]
    pub fn extend(&mut self, bytes: &[u8]) {
        self.room(bytes.len()).copy_from_slice(bytes);
        self.length += bytes.len();
    }

    /// All the room that there is for now, which [`Self::advance`] then keeps.
    #[inline(always)]
    pub fn spare(&mut self) -> &mut [u8] {
        &mut self.bytes[self.length..]
    }

    /// Appends `bytes` and then `end`, unless `find_special` flags one of `bytes`.
    #[inline(always)]
    pub fn extend_if_plain(&mut self, bytes: &[u8], end: u8, find_special: impl Fn(u8x16) -> u8x16) -> bool {
        let room = self.room(bytes.len() + OVERRUN);
        let is_plain = copy_if_plain(bytes, room, find_special);
        room[bytes.len()] = end;
        self.length += if is_plain { bytes.len() + 1 } else { 0 };
        is_plain
    }
}

/// How much more room [`copy_if_plain`] needs than it fills.
pub const OVERRUN: usize = 20;

/// Copies `bytes`, and gives whether `find_special` flags none of them. They are moved in pieces that overlap as
/// the length requires. So one path serves many lengths, and there are few branches to mispredict.
#[inline(always)]
pub fn copy_if_plain(bytes: &[u8], room: &mut [u8], find_special: impl Fn(u8x16) -> u8x16) -> bool {
    let length = bytes.len();
    let special = if length > 16 {
        let mut piece = |start: usize| find_special(u8x16::from_array(copy(bytes, room, start)));
        let (mut special, mut start) = (piece(0) | piece(length - 16), 16);
        while start + 16 < length {
            (special, start) = (special | piece(start), start + 16);
        }
        special
    } else if let (Some(&first), Some(&last)) = (bytes.first_chunk::<4>(), bytes.last_chunk::<4>()) {
        let (room, inner) = (&mut room[..OVERRUN], length / 8 * 4);
        let (second, third) = (
            bytes[inner..].first_chunk().unwrap_or(&last),
            bytes[..length - inner].last_chunk().unwrap_or(&first),
        );
        for (start, piece) in [(0, &first), (inner, second), (length - inner - 4, third), (length - 4, &last)]
        {
            room[start % 16..][..4].copy_from_slice(piece);
        }
        find_special(bytemuck::cast([first, *second, *third, last].map(u32::from_le_bytes)))
    } else if let [first, .., last] | [first @ last] = *bytes {
        let piece = [first, bytes[length / 2], last, last];
        room[..4].copy_from_slice(&piece);
        find_special(bytemuck::cast([u32::from_le_bytes(piece); 4]))
    } else {
        return true;
    };
    special.to_bitmask() == 0
}

#[inline(always)]
fn copy<const N: usize>(from: &[u8], to: &mut [u8], start: usize) -> [u8; N] {
    let mut piece = [0; N];
    piece.copy_from_slice(&from[start..start + N]);
    to[start..start + N].copy_from_slice(&piece);
    piece
}
