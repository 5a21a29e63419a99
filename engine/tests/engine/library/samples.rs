//! Other projects' sample exports, which are not ours to ship. These tests run where the folder is:
//! at `BXP_EXPORTS`, or at `shared/exports` beside the project.

use std::fs;
use std::path::{Path, PathBuf};

use bxp_engine::ledger::Target;
use bxp_engine::library::{self, Import, Options};

use super::{bytes_of, entries, input, name_of, problems, project};
use crate::ledger::trackers;

fn samples() -> Option<PathBuf> {
    let beside = Some(project().join("../shared/exports")).filter(|folder| folder.is_dir());
    let folder = std::env::var_os("BXP_EXPORTS").map(PathBuf::from).or(beside);
    folder.is_none().then(|| eprintln!("not run: there are no sample exports"));
    folder
}

fn import(path: &Path) -> Import {
    library::import(&[input(&name_of(path), bytes_of(path))], &Options::default())
}

#[test]
fn thirty_folders_convert_with_nothing_but_a_target() {
    let Some(samples) = samples() else { return };
    let readme = fs::read_to_string(samples.join("README.md")).unwrap();
    // Those files mix rows of several layouts, or end in rows that are invalid on purpose.
    let is_doctored = |line: &&str| line.contains("**Stitched**") || line.contains("deliberately invalid");
    let doctored: String = readme.lines().filter(is_doctored).collect();
    let (mut converted, mut unknown_kinds) = (Vec::new(), Vec::new());
    for folder in entries(&samples).into_iter().filter(|path| path.is_dir()) {
        let mut converts = true;
        for file in entries(&folder) {
            let import = import(&file);
            converts &= !import.failed();
            for target in trackers::modelled().filter(|_| !import.failed()) {
                eprintln!("{} to {target}", file.display());
                trackers::import(target, &import.write(target).outputs);
            }
            if !doctored.contains(&format!("{}/{}", name_of(&folder), name_of(&file))) {
                let diagnostics = import.write(Target::Activities).diagnostics;
                unknown_kinds.extend(problems(
                    diagnostics.iter().filter(|found| found.code.as_str() == "rows.unmatched"),
                ));
            }
        }
        converted.extend(converts.then(|| name_of(&folder)));
    }
    assert!(unknown_kinds.is_empty(), "{unknown_kinds:#?}");
    assert!(converted.len() >= 30, "only {}: {converted:?}", converted.len());
}

#[test]
fn the_files_that_add_up_reconcile() {
    let Some(samples) = samples() else { return };
    for (file, net) in [
        ("vanguard-uk/cash_investment_report.csv", "23.59"),
        ("finpension/finpension-bvg-export.csv", "3.655006"),
    ] {
        let written = import(&samples.join(file)).write(Target::Activities);
        assert_eq!(problems(&written.diagnostics), [""; 0]);
        let summary = written.summary;
        assert_eq!(summary.cash.iter().map(|cash| cash.net.to_string()).collect::<Vec<_>>(), [net]);
        assert!(!summary.checks.is_empty() && summary.checks.iter().all(|check| check.passed), "{file}");
    }
}
