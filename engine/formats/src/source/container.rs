/// A kind of file that holds others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Container {
    /// Also an `.xlsx` workbook.
    Zip,
    /// An `.xls` workbook, or an encrypted `.xlsx` one.
    CompoundFile,
}

impl Container {
    pub const SIGNATURE_BYTES: usize = 4;

    /// By the bytes that a file starts with.
    pub fn of(start: &[u8]) -> Option<Self> {
        match start.first_chunk::<{ Self::SIGNATURE_BYTES }>()? {
            b"PK\x03\x04" => Some(Self::Zip),
            b"\xD0\xCF\x11\xE0" => Some(Self::CompoundFile),
            _ => None,
        }
    }
}
