//! Letting agents read a book or a file, and taking that back. Only the person's own answer shares anything.

use std::path::{Path, PathBuf};

use bxp_engine::diagnostic::quoted;
use bxp_mcp::prompts::{NEW_SOURCE, WRONG_VALUE};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{About, Call, Command, Done, Effect, Refusal};
use crate::workspace::resolve;

impl Call {
    /// Asks unless it is shared already. Auto-approve does not answer this.
    pub(super) async fn ask_for_book(&self, book: &Path) -> Result<(), Refusal> {
        if self.is_agent() && !self.app.workspace.snapshot().sharing.covers(&resolve(book)) {
            let text = format!(
                "Agents will be able to read every export, balance and holding in {}, and what they read goes to \
                 their model's provider. This lasts until the app closes, or until you take it back in Settings.",
                book.display()
            );
            self.ask(self.question("read your book", "Allow", text)).await?;
            self.app.workspace.share(book);
        }
        Ok(())
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct AskAssistant {
    /// A file or one of its tables, as the page names it.
    pub label: String,
    /// That of the finding to ask about.
    pub line: Option<u64>,
}

#[derive(Serialize, JsonSchema)]
pub struct Handover {
    pub file: String,
    pub prompt: String,
}

impl Command for AskAssistant {
    const ABOUT: About = About::new(
        "ask_assistant",
        Effect::Edits,
        "Shares one file of IMPORT with agents, and gives a prompt about it. It creates the book if need be.",
    )
    .patient();
    type Reply = Handover;

    async fn run(self, call: &Call) -> Result<Handover, Refusal> {
        let imports = &call.app.imports;
        if !bxp_engine::book::exists(&imports.book_folder()) {
            imports.edit_config(|text| Ok(text.to_owned()))?;
        }
        let state = imports.state();
        let file =
            state.reading().file_with(&self.label).map_or_else(|| state.reading().file(&self.label), Ok)?;
        call.app.workspace.share(&imports.place_of(file, &state));
        // The prompt is read as the person's own words, so it quotes no cell.
        let finding = self.line.map(|line| format!(" Begin with the finding about its line {line}."));
        let details = format!("The file is {}.{}", quoted(file.name()), finding.unwrap_or_default());
        let is_known = file.tables.iter().any(|table| table.layout.is_some());
        let prompt = if is_known { WRONG_VALUE } else { NEW_SOURCE }.text(&details);
        Ok(Handover { file: file.name().to_owned(), prompt })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct StopSharing {
    /// A book or a file, as Settings lists it. Without it, all of them.
    pub path: Option<PathBuf>,
}

impl Command for StopSharing {
    const ABOUT: About =
        About::new("stop_sharing", Effect::Edits, "Takes back what agents were allowed to read.");
    type Reply = Done;

    async fn run(self, call: &Call) -> Result<Done, Refusal> {
        call.app.workspace.stop_sharing(self.path.as_deref());
        Ok(Done {})
    }
}
