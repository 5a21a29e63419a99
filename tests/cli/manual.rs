//! What is generated from the flags.

#[path = "../../engine/tests/engine/manual.rs"]
#[expect(dead_code, reason = "the engine's tests use the rest")]
mod pages;

use crate::support::Folder;

#[test]
fn the_reference_page_is_current() {
    let generated = Folder::empty().run(&["generate", "markdown"]).stdout;
    pages::assert_current("reference/cli.md", &format!("\n{generated}"));
}

#[test]
fn the_man_page_and_completions_know_the_flags() {
    for what in ["man", "bash", "fish", "powershell", "zsh"] {
        Folder::empty().run(&["generate", what]).is_clean().prints("fresh");
    }
}
