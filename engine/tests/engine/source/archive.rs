use std::io::{Cursor, Write};

use bxp_engine::config::ZipInput;
use bxp_engine::diagnostic::{Fallible, Severity};
use bxp_engine::source::Archive;
use zip::CompressionMethod::{Deflated, Stored};
use zip::write::SimpleFileOptions;

use super::{drain, zip};

/// Where a field is in a member's entry of the central directory.
const FLAGS: usize = 8;
const METHOD: usize = 10;
const PACKED_SIZE: usize = 20;
const SIZE: usize = 24;

fn settings(separator: Option<&str>) -> ZipInput {
    ZipInput { entry_pattern: ".csv".to_owned(), path_separator: separator.map(str::to_owned) }
}

fn names(paths: &[&str], separator: Option<&str>) -> Fallible<Vec<String>> {
    let members: Vec<_> = paths.iter().map(|path| (*path, "")).collect();
    let members = Archive::open(zip(Stored, &members).into())?.members(&settings(separator))?;
    Ok(members.into_iter().map(|member| member.name).collect())
}

fn read_first(bytes: Vec<u8>) -> Result<String, String> {
    let archive = Archive::open(bytes.into()).unwrap();
    drain(archive.read(&archive.members(&settings(None)).unwrap()[0]))
}

/// Overwrites a field in every entry.
fn patched(mut bytes: Vec<u8>, field: usize, value: &[u8]) -> Vec<u8> {
    let entries: Vec<_> = memchr::memmem::find_iter(&bytes, b"PK\x01\x02").collect();
    for entry in entries {
        bytes[entry + field..][..value.len()].copy_from_slice(value);
    }
    bytes
}

#[test]
fn members_are_named_by_their_last_segment_or_their_path() {
    let paths =
        ["2024/jan.csv", "2024\\q1\\feb.csv", "old.csv/", "readme.txt", "__MACOSX/2024/._jan.csv", "ž.csv"];
    assert_eq!(names(&paths, None).unwrap(), ["jan.csv", "feb.csv", "ž.csv"]);
    assert_eq!(names(&paths, Some("-")).unwrap(), ["2024-jan.csv", "2024-q1-feb.csv", "ž.csv"]);
}

#[test]
fn a_name_never_leads_out_of_the_folder() {
    assert_eq!(names(&["../../up.csv"], None).unwrap(), ["up.csv"]);
    assert_eq!(names(&["../up.csv"], Some("_")).unwrap(), [".._up.csv"]);
    for separator in ["/", "\\"] {
        assert_eq!(
            names(&["../up.csv"], Some(separator)).unwrap_err().code.to_string(),
            "zip.bad_member_name"
        );
    }
}

#[test]
fn two_members_of_one_name_are_refused() {
    let error = names(&["a/data.csv", "b/data.csv"], None).unwrap_err();
    assert_eq!(
        error.message,
        r#"the members "a/data.csv" and "b/data.csv" would both be the input "data.csv""#
    );

    let same_path = patched(zip(Stored, &[("a.csv", "1"), ("b.csv", "2")]), 46, b"a");
    assert_eq!(Archive::open(same_path.into()).unwrap_err().code.to_string(), "zip.duplicate_member");
}

#[test]
fn stored_and_deflated_members_are_read() {
    for text in [String::new(), "a,b\n1,2\n".repeat(40_000)] {
        for method in [Stored, Deflated] {
            assert_eq!(read_first(zip(method, &[("a.csv", &text)])).unwrap(), text);
        }
    }
}

#[test]
fn a_streamed_zip64_archive_is_read() {
    let mut bytes = Vec::new();
    let mut writer = zip::ZipWriter::new_stream(Cursor::new(&mut bytes));
    writer.start_file("a.csv", SimpleFileOptions::default().large_file(true)).unwrap();
    writer.write_all(b"a\n1\n").unwrap();
    writer.finish().unwrap();
    assert_eq!(read_first(bytes).unwrap(), "a\n1\n");
}

#[test]
fn changed_bytes_fail_the_checksum() {
    let mut bytes = zip(Stored, &[("a.csv", "amount\n100\n")]);
    let at = memchr::memmem::find(&bytes, b"100\n").unwrap();
    bytes[at] = b'9';
    assert!(read_first(bytes).unwrap_err().contains("CRC-32"));
}

#[test]
fn another_method_is_a_warning_and_a_password_an_error() {
    let refusal = |field, value: u8| {
        let bytes = patched(zip(Stored, &[("a.csv", "1")]), field, &[value]);
        let refusal = Archive::open(bytes.into()).unwrap().members(&settings(None)).unwrap_err();
        (refusal.severity, refusal.code.to_string())
    };
    assert_eq!(refusal(METHOD, 12), (Severity::Warning, "zip.unsupported_method".to_owned()));
    assert_eq!(refusal(FLAGS, 1), (Severity::Error, "zip.encrypted".to_owned()));
}

#[test]
fn bombs_are_stopped() {
    let names: Vec<_> = (0..20).map(|number| format!("{number}.csv")).collect();
    let many = zip(Deflated, &Vec::from_iter(names.iter().map(|name| (name.as_str(), "0".repeat(1000)))));
    let refusal = |field, size: u32| Archive::open(patched(many.clone(), field, &size.to_le_bytes()).into());
    assert_eq!(refusal(SIZE, 4_000_000_000).unwrap_err().message, "it unpacks to more than 64 GiB");
    assert!(refusal(PACKED_SIZE, 500).unwrap_err().message.contains("overlap"));
    assert!(read_first(patched(many, SIZE, &10_u32.to_le_bytes())).unwrap_err().contains("damaged"));
}

#[test]
fn a_cut_off_archive_is_refused() {
    let mut bytes = zip(Deflated, &[("a.csv", "a\n1\n")]);
    bytes.truncate(bytes.len() - 30);
    assert_eq!(Archive::open(bytes.into()).unwrap_err().code.to_string(), "zip.unreadable");
}
