//! Teaching the book: rules on top of built-in sources, and sources of the person's own.

use bxp_engine::book::{self, MEANINGS, SAMPLES};
use bxp_engine::config::TEMPLATES;
use bxp_engine::diagnostic::quoted;
use bxp_engine::ledger::Field;
use bxp_engine::library::Mapping;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{About, Call, Command, Done, Effect, OpenConfig, Refusal};
use crate::imports::{copy_sample, declined};
use crate::workspace::resolve;

#[derive(Deserialize, JsonSchema)]
pub struct TeachKind {
    /// The id of the template that does not know it.
    pub template: String,
    /// That of the unknown kind.
    pub condition: String,
    /// What such a record is, such as `interest`, `fee` or `skip`.
    pub meaning: String,
    /// A part of its wording, if the rest is different each time.
    pub wording: Option<String>,
}

impl Command for TeachKind {
    const ABOUT: About = About::new(
        "teach_kind",
        Effect::Destructive,
        "Says what an unknown kind of record is, as a rule in the book's config for all past and future files.",
    );
    type Reply = Done;

    async fn run(self, call: &Call) -> Result<Done, Refusal> {
        let state = call.app.imports.state();
        let reading = state.reading();
        let kind = (reading.unknown_kinds().iter())
            .find(|kind| kind.layout.template.id == self.template && kind.condition == self.condition)
            .ok_or_else(|| Refusal::declined("that kind of record is no longer unknown"))?;
        let meaning = MEANINGS.iter().find(|meaning| meaning.id == self.meaning).ok_or_else(|| {
            let ids = Vec::from_iter(MEANINGS.iter().map(|meaning| meaning.id)).join(", ");
            Refusal::bad_call(format!("There is no meaning {}. There are: {ids}.", quoted(&self.meaning)))
        })?;
        let part = self.wording.as_deref().map(str::trim).filter(|part| *part != kind.wording().trim());
        if part.is_some_and(|part| part.is_empty() || !kind.wording().contains(part)) {
            return Err(Refusal::declined(format!("give a part of {}", quoted(kind.wording()))));
        }
        let rule = kind.rule(meaning, part, &reading.tables()).map_err(declined)?;
        let folder = reading.folder_read_by(&self.template);
        call.app.imports.edit_config(|text| {
            let text = book::add_rule(text, &kind.layout, &rule)?;
            folder.map_or(Ok(text.clone()), |folder| book::point_source_at(&text, &self.template, folder))
        })?;
        Ok(Done {})
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct ForgetRule {
    pub template: String,
    /// The rule's condition.
    pub when: String,
}

impl Command for ForgetRule {
    const ABOUT: About =
        About::new("forget_rule", Effect::Destructive, "Takes a taught rule out of the book's config.");
    type Reply = Done;

    async fn run(self, call: &Call) -> Result<Done, Refusal> {
        call.app
            .imports
            .edit_config(|text| book::remove_rule(text, &self.template, &self.when))
            .map(|()| Done {})
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct OpenBookConfig {
    /// The id of the template to start at.
    pub template: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct InEditor {
    /// The node to start at.
    pub path: Vec<String>,
}

impl Command for OpenBookConfig {
    const ABOUT: About =
        About::new("open_book_config", Effect::Destructive, "Opens the book's config in the editor.");
    type Reply = InEditor;

    async fn run(self, call: &Call) -> Result<InEditor, Refusal> {
        let (path, workspace) = (call.app.imports.book_config(), &call.app.workspace);
        if workspace.snapshot().path.as_deref().map(resolve) != Some(resolve(&path)) {
            OpenConfig { path }.run(call).await?;
        }
        let Some(id) = self.template else { return Ok(InEditor { path: Vec::new() }) };
        let date = [TEMPLATES, &id, "input_schema", Field::Date.name()].map(str::to_owned);
        let has_date = workspace.snapshot().document().is_some_and(|config| config.node(&date).is_some());
        Ok(InEditor { path: date[..if has_date { 4 } else { 2 }].to_vec() })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Customize {
    /// A table or an unknown file, as the page names it.
    pub label: String,
}

impl Command for Customize {
    const ABOUT: About = About::new(
        "customize",
        Effect::Destructive,
        "Opens a file's template in the book's config, or a draft for an unknown file. A dropped file is copied there.",
    );
    type Reply = InEditor;

    async fn run(self, call: &Call) -> Result<InEditor, Refusal> {
        let (imports, state) = (&call.app.imports, call.app.imports.state());
        let reading = state.reading();
        let table = reading.table(&self.label)?;
        let sample = table.own_file().map_err(declined)?;
        let (id, ending) = match &table.file.layout {
            Some(layout) => {
                imports.edit_config(|text| book::extend_source(text, layout))?;
                (layout.template.id.clone(), layout.template.file_pattern_in.clone())
            }
            None => {
                let file =
                    reading.file_with(&self.label).ok_or_else(|| Refusal::declined("that file is gone"))?;
                let mapping = Mapping::of(&sample, &file.own_options(reading)).map_err(declined)?;
                let name = file.likely_source();
                let id = reading.unused_source_id(&name);
                imports.edit_config(|text| {
                    book::add_source(text, &id, &mapping.config(&id, &name, state.target())?)
                })?;
                (id, mapping.form.extension)
            }
        };
        let samples = format!("{SAMPLES}/{}", id.replace(|next: char| !next.is_alphanumeric(), "_"));
        // A run does not look into archives.
        let kept_in = reading.folder_read_by(&id).filter(|_| sample.label == table.input.label);
        if kept_in.is_none() {
            copy_sample(&sample, &ending, &state.folder().join(&samples))?;
        }
        imports.edit_config(|text| book::point_source_at(text, &id, kept_in.unwrap_or(&samples)))?;
        OpenBookConfig { template: Some(id) }.run(call).await
    }
}
