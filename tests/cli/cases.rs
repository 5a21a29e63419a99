//! Each folder under `cases/` is a config, its inputs, and under `expected/` what they give.

use std::fs;
use std::path::Path;

use crate::support::{Folder, repository};

fn files(folder: &Path) -> Vec<(String, Vec<u8>)> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap).filter(|entry| entry.path().is_file());
    entries.map(|entry| (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap())).collect()
}

#[test]
fn every_case_gives_its_expected_files() {
    let mut compared = 0;
    for case in fs::read_dir(repository().join("tests/cli/cases")).unwrap().map(|entry| entry.unwrap().path())
    {
        if case.is_dir() {
            let folder =
                files(&case).iter().fold(Folder::empty(), |folder, (name, bytes)| folder.file(name, bytes));
            let ran = folder.run(&[]);
            assert!(matches!(ran.code, Some(0 | 2)), "{case:?}: {}", ran.stderr);
            for (name, expected) in files(&case.join("expected")) {
                assert_eq!(folder.read(&name), String::from_utf8(expected).unwrap(), "{case:?}");
                compared += 1;
            }
        }
    }
    assert_ne!(compared, 0);
}
