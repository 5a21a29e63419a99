use std::path::PathBuf;
use std::sync::Arc;

use bxp_values::diagnostic::Fallible;
use bxp_values::number::DecimalMark;

use super::{Archive, Bytes, Content, Member, Snapshot, Spill, Text, Workbook, foreign};
use crate::{FileType, InputFormat};

/// Something that a template can read: a file, an archive's member, a sheet, or bytes in memory.
#[derive(Clone)]
pub struct Input {
    /// What `file_pattern_in` is matched against.
    pub name: String,
    /// What messages call it.
    pub label: String,
    origin: Origin,
}

#[derive(Clone)]
enum Origin {
    File(PathBuf),
    Bytes(Bytes),
    Sheet { workbook: Workbook, sheet: usize, header_row: Option<u32> },
}

impl Input {
    fn new(name: String, origin: Origin) -> Self {
        Self { label: name.clone(), name, origin }
    }

    pub fn file(name: String, path: PathBuf) -> Self {
        Self::new(name, Origin::File(path))
    }

    pub fn in_memory(name: &str, content: Content) -> Self {
        Self::new(name.to_owned(), Origin::Bytes(Bytes::Content(content)))
    }

    pub fn member(archive: Archive, member: Member) -> Self {
        Self::new(member.name.clone(), Origin::Bytes(Bytes::Stream(Arc::new(move || archive.read(&member)))))
    }

    /// Without a `header_row`, every row and column is given.
    pub fn sheet(name: String, workbook: Workbook, sheet: usize, header_row: Option<u32>) -> Self {
        Self::new(name, Origin::Sheet { workbook, sheet, header_row })
    }

    pub fn labelled(self, label: String) -> Self {
        Self { label, ..self }
    }

    /// Excel and LibreOffice keep such a file beside one that they have open, and macOS one for its attributes.
    pub fn is_lock_file(&self) -> bool {
        ["~$", ".~lock.", "._"].iter().any(|start| self.name.starts_with(start))
    }

    pub fn bytes(&self) -> Fallible<Bytes> {
        Ok(match self.origin.clone() {
            Origin::File(path) => Bytes::File(Snapshot::take(path)?),
            Origin::Bytes(bytes) => bytes,
            Origin::Sheet { workbook, sheet, header_row } => {
                Bytes::Stream(Arc::new(move || workbook.read(sheet, header_row, DecimalMark::POINT)))
            }
        })
    }

    pub fn content(&self, spill: Spill) -> Fallible<Content> {
        self.bytes()?.content(spill)
    }

    /// Whether a workbook here would be read by whichever sheet has the template's columns.
    pub fn has_sheets_to_choose(&self) -> bool {
        !matches!(self.origin, Origin::Sheet { .. })
    }

    /// The texts that it may stand for: one, or for a whole workbook each visible sheet's.
    pub fn texts(&self, format: &InputFormat, spill: Spill) -> Fallible<Vec<Text>> {
        let mark = format.decimal_mark;
        let sheet_text = |workbook: Workbook, sheet, header_row| {
            Text::sheet(move || workbook.read(sheet, header_row, mark))
        };
        if let Origin::Sheet { workbook, sheet, header_row } = &self.origin {
            return Ok(vec![sheet_text(workbook.clone(), *sheet, *header_row)]);
        }
        let bytes = self.bytes()?;
        if bytes.is_container()? {
            let workbook = Workbook::open(bytes.content(spill)?)?;
            return Ok((0..workbook.sheet_names().len())
                .filter(|sheet| !workbook.is_hidden(*sheet))
                .map(|sheet| sheet_text(workbook.clone(), sheet, None))
                .collect());
        }
        foreign::refuse_binary(&bytes.start(foreign::SIGNATURE_BYTES)?)?;
        let encoding = if format.file_type == FileType::Json { encoding_rs::UTF_8 } else { format.encoding };
        Ok(vec![Text::decode(bytes, encoding)?])
    }
}
