//! The IMPORT tab. No agent reaches the files that the person has dropped.

use bxp_engine::config::TEMPLATES;
use bxp_engine::diagnostic::{Diagnostic, quoted};
use bxp_engine::ledger::{Field, NumberFormat, Target};
use bxp_engine::library::Project;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{About, Call, Command, Done, Effect, OpenConfig, Refusal};
use crate::imports::{Choices, create_project};
use crate::workspace::explained;

fn declined(error: Box<Diagnostic>) -> Refusal {
    Refusal::declined(explained(&error))
}

#[derive(Deserialize, JsonSchema)]
pub struct SetImportChoices {
    pub target: Target,
    /// `point`, `comma` or `swiss`, or empty for the usual one of the tracker's language. Without it, it stays.
    pub number_format: Option<String>,
    #[serde(flatten)]
    pub choices: Choices,
}

impl Command for SetImportChoices {
    const ABOUT: About = About::new(
        "set_import_choices",
        Effect::Edits,
        "Chooses the tracker, and how the dropped files are read.",
    );
    type Reply = Done;

    async fn run(self, call: &Call) -> Result<Done, Refusal> {
        let mut choices = self.choices;
        choices.account = choices.account.trim().to_owned();
        choices.account_currency = choices.account_currency.trim().to_uppercase();
        let settings = choices.settings();
        if settings.encoding.is_none() && !choices.encoding.is_empty() {
            return Err(Refusal::bad_call(format!("There is no encoding {}.", quoted(&choices.encoding))));
        }
        if settings.date_order.is_none() && !choices.date_order.is_empty() {
            return Err(Refusal::bad_call(format!(
                "There is no date order {}.",
                quoted(&choices.date_order)
            )));
        }
        settings.check(&call.app.imports.state().options().catalog).map_err(declined)?;
        if let Some(name) = &self.number_format {
            let format = NumberFormat::from_name(name);
            if format.is_none() && !name.is_empty() {
                return Err(Refusal::bad_call(format!("There is no number format {}.", quoted(name))));
            }
            call.app.imports.set_number_format(format)?;
        }
        call.app.imports.choose(choices)?;
        call.app.imports.set_target(self.target)?;
        Ok(Done {})
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct RemoveImportFiles {
    /// One file, as the page names it. Without it, all of them.
    pub label: Option<String>,
}

impl Command for RemoveImportFiles {
    const ABOUT: About =
        About::new("remove_import_files", Effect::Edits, "Drops the app's copies of dropped files.");
    type Reply = Done;

    async fn run(self, call: &Call) -> Result<Done, Refusal> {
        call.app.imports.remove(self.label.as_deref()).map(|()| Done {})
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct MapSymbol {
    /// An ISIN, a broker's symbol or a name.
    pub key: String,
    /// Empty forgets the key.
    pub ticker: String,
}

impl Command for MapSymbol {
    const ABOUT: About =
        About::new("map_symbol", Effect::Edits, "Remembers a security's ticker for all imports.");
    type Reply = Done;

    async fn run(self, call: &Call) -> Result<Done, Refusal> {
        call.app.imports.map_symbol(&self.key, self.ticker.trim()).map(|()| Done {})
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Customize {
    /// A table or an unknown file, as the page names it.
    pub label: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Customizing {
    /// Where the config and the copies of the files are.
    pub folder: String,
    /// The expression to start at.
    pub path: Vec<String>,
}

impl Command for Customize {
    const ABOUT: About = About::new(
        "customize",
        Effect::Destructive,
        "Opens a dropped file's template, or a draft for an unknown file, on copies of the files in a new folder.",
    );
    type Reply = Customizing;

    async fn run(self, call: &Call) -> Result<Customizing, Refusal> {
        let (state, target) = (call.app.imports.state(), call.app.imports.target());
        let (import, inputs, options) = (state.import(), state.inputs(), state.options());
        let file = import.files.iter().find(|file| file.label == self.label);
        let file = file.ok_or_else(|| Refusal::declined("that file is no longer in the import"))?;
        let project = match &file.layout {
            Some(layout) => {
                Project::of_layout(layout, (import, &inputs), &options, (target, state.number_format))
            }
            None => Project::drafted(&inputs[file.input], &options, (target, state.number_format)),
        };
        let project = project.map_err(declined)?;
        let path = create_project(&project)?;
        let folder = path.parent().unwrap_or(&path).to_owned();
        if let Err(refusal) = (OpenConfig { path }).run(call).await {
            std::fs::remove_dir_all(&folder)?;
            return Err(refusal);
        }
        let path =
            [TEMPLATES, &project.template, "input_schema", Field::Date.name()].map(str::to_owned).into();
        Ok(Customizing { folder: folder.display().to_string(), path })
    }
}
