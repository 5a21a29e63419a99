//! Fitting a new template to the file that it turns out to read.

use bxp_engine::config::{self, TEMPLATES};
use bxp_engine::document::{Document, Edit, Edited};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::{About, Call, Command, Done, Effect, Refusal};
use crate::preview::copying_keys;

#[derive(Deserialize, JsonSchema)]
pub struct StartFromHeader {
    pub template: String,
}

fn put(document: &Document, path: &[String], key: &str, value: Value) -> Result<Document, Refusal> {
    let own = [path, &[key.to_owned()]].concat();
    let edit = if document.node(&own).is_some() {
        Edit::Set { path: own, value }
    } else {
        let slot = config::usual_slot(document, path, key);
        Edit::Insert { path: path.to_vec(), key: Some(key.to_owned()), slot, value }
    };
    Document::parse(&document.apply(&edit)?.text).map_err(|error| Refusal::failed(error.message))
}

impl Command for StartFromHeader {
    const ABOUT: About = About::new(
        "start_from_header",
        Effect::Edits,
        "Makes a template that finds none of its columns copy those that its input has.",
    );
    type Reply = Done;

    async fn run(self, call: &Call) -> Result<Done, Refusal> {
        let no_need = || Refusal::declined("the template has no input whose header it misses");
        let preview = call.app.previews.of(&call.open_config()?, &self.template).map_err(|_| no_need())?;
        let pass = preview.first().await.ok_or_else(no_need)?;
        let keys = copying_keys(pass.unread.as_ref().ok_or_else(no_need)?);
        let path = [TEMPLATES.to_owned(), self.template];
        call.edit_with(&path, |document, path| {
            let mut fitted = document.clone();
            for (key, value) in keys {
                fitted = put(&fitted, &path, key, value)?;
            }
            Ok(Edited { text: fitted.text().to_owned(), path })
        })?;
        Ok(Done {})
    }
}
