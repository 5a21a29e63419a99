//! Letting agents read a book, and taking that back. Only the person's own answer shares anything.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;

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
