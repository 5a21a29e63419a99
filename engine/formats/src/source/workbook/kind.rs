//! Tells workbooks from the other files that are built as they are: archives, and Office's other documents.

use std::io::Read;

use bxp_values::diagnostic::{Code, Diagnostic, Fallible};
use bxp_values::limits;
use memchr::memmem;

use super::{loaded, package};
use crate::source::{Archive, Container, Content, foreign, unreadable};

pub enum Kind {
    Xlsx(Archive),
    /// With its size, unpacked.
    Loaded(loaded::Kind, u64),
    /// An archive of files, or no container at all.
    None,
}

const DOCUMENT_PARTS: [(&str, &str); 3] = [
    ("word/document.xml", "a Word document"),
    ("ppt/presentation.xml", "a PowerPoint presentation"),
    ("Index/Document.iwa", "a document of Apple's Numbers or Pages"),
];
const DOCUMENT_STREAMS: [(&str, &str); 3] = [
    ("WordDocument", "a Word document"),
    ("PowerPoint Document", "a PowerPoint presentation"),
    ("__substg1.0_", "an Outlook mail"),
];

/// A document that is no workbook is an error that names it.
pub fn of(content: &Content) -> Fallible<Kind> {
    let mut start = [0; Container::SIGNATURE_BYTES];
    match content.cursor(0).read_exact(&mut start).ok().and_then(|()| Container::of(&start)) {
        Some(Container::Zip) => of_archive(Archive::open(content.clone())?),
        Some(Container::CompoundFile) => {
            Ok(Kind::Loaded(loaded::Kind::Xls, content.size().map_err(unreadable)?))
        }
        None => Ok(Kind::None),
    }
}

fn of_archive(archive: Archive) -> Fallible<Kind> {
    if let Some((_, what)) = DOCUMENT_PARTS.iter().find(|(path, _)| archive.find(path).is_some()) {
        return Err(foreign::refusal(what));
    }
    if let Some(member) = archive.find("mimetype").filter(|_| archive.find("content.xml").is_some()) {
        let mut media_type = Vec::new();
        archive.read(&member)?.take(100).read_to_end(&mut media_type).map_err(unreadable)?;
        return match memmem::find(&media_type, b".spreadsheet") {
            Some(_) => Ok(Kind::Loaded(loaded::Kind::Ods, archive.unpacked_size())),
            None => Err(foreign::refusal("an OpenDocument text or presentation")),
        };
    }
    Ok(match archive.find("xl/workbook.bin") {
        Some(_) => Kind::Loaded(loaded::Kind::Xlsb, archive.unpacked_size()),
        None if package::is_spreadsheet(&archive) => Kind::Xlsx(archive),
        None => Kind::None,
    })
}

/// What a compound file is in which no workbook was found, by the names of its streams.
pub fn other_compound_file(content: &Content) -> Option<Box<Diagnostic>> {
    let mut bytes = Vec::new();
    content.cursor(0).take(limits::LOADED_WORKBOOK_BYTES).read_to_end(&mut bytes).ok()?;
    let has = |name: &str| {
        memmem::find(&bytes, &Vec::from_iter(name.encode_utf16().flat_map(u16::to_le_bytes))).is_some()
    };
    if has("EncryptedPackage") {
        let error = Diagnostic::error(
            Code::XlsxOtherFormat,
            "this is an Office file that is encrypted with a password",
        );
        return Some(
            error.with_hint("open it in a spreadsheet program, and save it without a password").into(),
        );
    }
    DOCUMENT_STREAMS.iter().find(|(name, _)| has(name)).map(|(_, what)| foreign::refusal(what))
}
