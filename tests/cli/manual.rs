//! What is generated from the flags.

use std::fs;

use crate::support::{Folder, repository};

#[test]
fn the_reference_page_is_current() {
    const MARK: &str =
        "<!-- The rest is generated. Run the tests with BXP_UPDATE_DOCS=1 to renew it. -->\n\n";
    let path = repository().join("docs/reference/cli.md");
    let page = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let (written, generated) = page.split_once(MARK).unwrap();
    let current = Folder::empty().run(&["generate", "markdown"]).stdout;
    if std::env::var("BXP_UPDATE_DOCS").is_ok_and(|update| update == "1") {
        fs::write(path, [written, MARK, &current].concat()).unwrap();
    } else {
        assert_eq!(generated, current, "run the tests with BXP_UPDATE_DOCS=1");
    }
}

#[test]
fn the_man_page_and_completions_know_the_flags() {
    for what in ["man", "bash", "fish", "powershell", "zsh"] {
        Folder::empty().run(&["generate", what]).is_clean().prints("fresh");
    }
}
