//! Zip archives. Members are unpacked as they are read, never to disk.

use std::collections::HashMap;
use std::io::{self, BufReader, Read};
use std::sync::Arc;

use bxp_values::diagnostic::{Code, Diagnostic, Fallible, quoted};
use bxp_values::limits;
use flate2::CrcReader;
use flate2::bufread::DeflateDecoder;
use zip::read::{ZipArchiveMetadata, ZipFileEntry};
use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive, ZipReadOptions};

use super::Content;
use crate::ZipInput;

#[derive(Clone, Debug)]
pub struct Archive {
    content: Content,
    directory: Arc<ZipArchiveMetadata>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Member {
    /// The name under which it is an input.
    pub name: String,
    /// Unpacked, in bytes.
    pub size: u64,
    index: usize,
}

impl Archive {
    pub fn open(content: Content) -> Fallible<Self> {
        let directory = ZipArchive::new(BufReader::new(content.cursor(0))).map_err(broken)?.metadata();
        let archive = Self { content, directory };
        archive.refuse_bombs()?;
        if archive.directory.has_duplicate_names() {
            let twice = Diagnostic::error(Code::ZipDuplicateMember, "two members have the very same path");
            return Err(twice.with_hint("unpack the archive, and give each file a name of its own").into());
        }
        Ok(archive)
    }

    /// The members that `settings` take, in the archive's order.
    pub fn members(&self, settings: &ZipInput) -> Fallible<Vec<Member>> {
        let (mut members, mut paths) = (Vec::new(), HashMap::new());
        for (index, entry) in self.entries() {
            let path = path_of(&entry);
            // macOS puts a file's attributes in a look-alike of the same name.
            let is_resource =
                path.split('/').any(|segment| segment == "__MACOSX" || segment.starts_with("._"));
            let is_wanted = path.to_ascii_lowercase().ends_with(&settings.entry_pattern.to_ascii_lowercase());
            if path.ends_with('/') || is_resource || !is_wanted {
                continue;
            }
            check_readable(&entry)?;
            let name = input_name(&path, settings)?;
            if let Some(earlier) = paths.insert(name.clone(), path.clone()) {
                let (earlier, path, name) = (quoted(&earlier), quoted(&path), quoted(&name));
                let message = format!("the members {earlier} and {path} would both be the input {name}");
                let hint = "set zip_input.dir_mode to \"keep_path\", or narrow zip_input.entry_pattern";
                return Err(Diagnostic::error(Code::ZipDuplicateMember, message).with_hint(hint).into());
            }
            members.push(Member { name, size: entry.size(), index });
        }
        Ok(members)
    }

    /// The last read fails if the member's checksum is wrong.
    pub fn read(&self, member: &Member) -> Fallible<Box<dyn Read + Send>> {
        let entry = self.directory.entry(member.index).map_err(broken)?;
        check_readable(&entry)?;
        let (method, length, checksum) = (entry.compression(), entry.compressed_size(), entry.crc32());
        let mut cursor = self.content.cursor(0);
        let start = entry.with_reader(&mut cursor, ZipReadOptions::new()).map_err(broken)?.data_start();
        let packed = self.content.cursor(start.ok_or_else(|| broken(ZipError::FileNotFound))?).take(length);
        let unpacked: Box<dyn Read + Send> = if method == CompressionMethod::STORE {
            Box::new(packed)
        } else {
            Box::new(DeflateDecoder::new(BufReader::with_capacity(length.clamp(1, 1 << 16) as usize, packed)))
        };
        Ok(Box::new(Checked { unpacked: CrcReader::new(unpacked), left: member.size, checksum }))
    }

    /// The member at `path`, ignoring case as Office does.
    pub(super) fn find(&self, path: &str) -> Option<Member> {
        self.entries()
            .find(|(_, entry)| path_of(entry).trim_start_matches('/').eq_ignore_ascii_case(path))
            .map(|(index, entry)| Member { name: path.to_owned(), size: entry.size(), index })
    }

    pub(super) fn unpacked_size(&self) -> u64 {
        self.total(|entry| entry.size())
    }

    fn total(&self, size: fn(&ZipFileEntry<'_>) -> u64) -> u64 {
        self.entries().fold(0, |sum, (_, entry)| sum.saturating_add(size(&entry)))
    }

    fn entries(&self) -> impl Iterator<Item = (usize, ZipFileEntry<'_>)> {
        (0..self.directory.len()).filter_map(|index| Some((index, self.directory.entry(index).ok()?)))
    }

    /// The stated sizes can be trusted for this, since no member is read beyond its own.
    fn refuse_bombs(&self) -> Fallible<()> {
        if self.unpacked_size() > limits::UNPACKED_BYTES {
            let message = format!("it unpacks to more than {} GiB", limits::UNPACKED_BYTES >> 30);
            let hint = "if it really holds that much data, unpack it and convert the files";
            return Err(Diagnostic::error(Code::ZipTooLarge, message).with_hint(hint).into());
        }
        if self.total(|entry| entry.compressed_size())
            > self.content.size().map_err(|it| broken(it.into()))?
        {
            return Err(broken(ZipError::InvalidArchive("its members overlap or are cut off".into())));
        }
        Ok(())
    }
}

fn broken(error: ZipError) -> Box<Diagnostic> {
    Diagnostic::error(Code::ZipUnreadable, format!("it cannot be unpacked: {error}"))
        .with_hint("the file may be incomplete: download or export it again")
        .into()
}

fn path_of(entry: &ZipFileEntry<'_>) -> String {
    entry.name().unwrap_or_else(|_| String::from_utf8_lossy(entry.name_raw())).replace('\\', "/")
}

fn input_name(path: &str, settings: &ZipInput) -> Fallible<String> {
    let name = match &settings.path_separator {
        Some(separator) => path.replace('/', separator),
        None => path.rsplit('/').next().unwrap_or(path).to_owned(),
    };
    // Outputs are named after it, so it must not lead out of their folder.
    let is_drive = cfg!(windows) && name.contains(':');
    if matches!(&*name, "" | "." | "..") || name.contains(['/', '\\', '\0']) || is_drive {
        let message =
            format!("the member {} would be named {}, which is no file name", quoted(path), quoted(&name));
        let hint = "use a zip_input.path_separator such as \"_\", or rename the member";
        return Err(Diagnostic::error(Code::ZipBadMemberName, message).with_hint(hint).into());
    }
    Ok(name)
}

fn check_readable(entry: &ZipFileEntry<'_>) -> Fallible<()> {
    let about = |fault: &str| format!("the member {} {fault}", quoted(&path_of(entry)));
    let refusal = if entry.encrypted() {
        Diagnostic::error(Code::ZipEncrypted, about("is protected by a password"))
    } else if ![CompressionMethod::STORE, CompressionMethod::DEFLATE].contains(&entry.compression()) {
        let fault = "is compressed by a method other than deflate, so the archive is skipped";
        Diagnostic::warning(Code::ZipUnsupportedMethod, about(fault))
    } else {
        return Ok(());
    };
    Err(refusal.with_hint("unpack the archive with another program, and convert its files").into())
}

/// Holds a member to the size and checksum that the archive states.
struct Checked {
    unpacked: CrcReader<Box<dyn Read + Send>>,
    left: u64,
    checksum: u32,
}

impl Read for Checked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let damaged = |how: &dyn std::fmt::Display| {
            io::Error::other(format!("the packed data is damaged ({how}); download or export it again"))
        };
        let count = self.unpacked.read(buffer).map_err(|error| match error.kind() {
            io::ErrorKind::InvalidInput | io::ErrorKind::UnexpectedEof => damaged(&error),
            _ => error,
        })?;
        self.left = self.left.checked_sub(count as u64).ok_or_else(|| damaged(&"longer than stated"))?;
        let has_ended = self.left == 0 || (count == 0 && !buffer.is_empty());
        if has_ended && self.unpacked.crc().sum() != self.checksum {
            return Err(damaged(&"its CRC-32 checksum is wrong"));
        }
        Ok(count)
    }
}
