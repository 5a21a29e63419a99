//! Mapping an unknown file in place. The result is an ordinary template in the book's config.

use std::sync::Arc;

use bxp_engine::book;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{About, Call, Command, Customize, Done, Effect, InEditor, Refusal};
use crate::imports::{Choices, ImportState, MappedPart, Mapper};

fn mapper_of(state: &ImportState) -> Result<&Mapper, Refusal> {
    state.mapper().ok_or_else(|| Refusal::declined("no file is being mapped"))
}

#[derive(Deserialize, JsonSchema)]
pub struct MapFile {
    /// A file, as the page names it. Without it, the mapping that is under way is given up.
    pub label: Option<String>,
}

impl Command for MapFile {
    const ABOUT: About =
        About::new("map_file", Effect::Edits, "Starts to map a file's columns, from what its values show.")
            .patient();
    type Reply = Done;

    async fn run(self, call: &Call) -> Result<Done, Refusal> {
        let state = call.app.imports.state();
        let mapper = self.label.map(|label| Mapper::start(state.reading(), &label)).transpose()?;
        call.app.imports.answer(|answers| answers.mapper = mapper.map(Arc::new));
        Ok(Done {})
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct ChangeMapping {
    pub part: MappedPart,
    /// Which column, kind, direction or status, from 0.
    #[serde(default)]
    pub place: usize,
    pub value: String,
}

impl Command for ChangeMapping {
    const ABOUT: About =
        About::new("change_mapping", Effect::Edits, "Changes one part of the mapping that is under way.")
            .patient();
    type Reply = Done;

    async fn run(self, call: &Call) -> Result<Done, Refusal> {
        let state = call.app.imports.state();
        let mapper = mapper_of(&state)?.changed(state.reading(), self.part, self.place, &self.value)?;
        call.app.imports.answer(|answers| answers.mapper = Some(Arc::new(mapper)));
        Ok(Done {})
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct SaveMapping {
    /// Go on with its template in the editor.
    #[serde(default)]
    pub open: bool,
}

impl Command for SaveMapping {
    const ABOUT: About = About::new(
        "save_mapping",
        Effect::Destructive,
        "Makes the mapping a source in the book's config, for this file and all later ones like it.",
    );
    type Reply = InEditor;

    async fn run(self, call: &Call) -> Result<InEditor, Refusal> {
        let (imports, state) = (&call.app.imports, call.app.imports.state());
        let Mapper { label, name, mapping, .. } = mapper_of(&state)?;
        if !self.open && !mapper_of(&state)?.is_usable() {
            return Err(Refusal::declined("the mapping does not read the file yet"));
        }
        let (id, confirmed) = (state.reading().unused_source_id(name), Mapper::confirmed(mapping));
        imports
            .edit_config(|text| book::add_source(text, &id, &confirmed.config(&id, name, state.target())?))?;
        imports.answer(|answers| answers.mapper = None);
        // Without a header, nothing tells its source.
        imports.choose(std::slice::from_ref(label), &Choices { source: Some(id), ..Choices::default() })?;
        let state = imports.state();
        match state.reading().file(label)?.tables.first().filter(|_| self.open) {
            Some(table) => Customize { label: table.label.clone() }.run(call).await,
            None => Ok(InEditor { path: Vec::new() }),
        }
    }
}
