//! An agent's edits of the book's config. Each is one undo step of the draft, and none is saved by itself.

use bxp_engine::book::{self, set_key};
use bxp_engine::config::{ACCOUNTS, TEMPLATES};
use bxp_engine::diagnostic::{Fallible, quoted};
use bxp_engine::document::{Document, Edit, Slot};
use bxp_engine::library::Catalog;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::book_access::declined;
use super::{About, Call, Caller, Command, Effect, OpenBookConfig, Refusal, Trial, TryFile, editable};
use crate::events::Place;
use crate::workspace::resolve;

/// Opens the book's config if another is open, and shows the person the node at `path`.
async fn edit_book(
    call: &Call,
    path: &[&str],
    rewrite: impl FnOnce(&Document) -> Result<String, Refusal>,
) -> Result<(), Refusal> {
    let config = call.app.imports.book_config();
    if !config.exists() {
        return Err(Refusal::declined("there is no book yet; `Ask my assistant` in IMPORT starts one"));
    }
    OpenBookConfig { template: None }.run(call).await?;
    call.app.workspace.edit(call.caller, |snapshot| {
        if snapshot.path.as_deref().map(resolve) != Some(resolve(&config)) {
            return Err(Refusal::declined("another config has just been opened; try again"));
        }
        rewrite(editable(snapshot, call.caller)?)
    })?;
    call.reveal(Place::Node(path.iter().map(ToString::to_string).collect()));
    Ok(())
}

/// Objects are merged key by key, so the comments beside other keys stay. `null` removes a key.
fn merge(text: String, path: &[&str], changes: &Map<String, Value>) -> Fallible<String> {
    changes.iter().try_fold(text, |text, (key, value)| {
        let path = [path, &[key.as_str()]].concat();
        match value {
            Value::Null => set_key(&text, &path, None),
            Value::Object(inner) if Document::parse(&text)?.node(&path).is_some_and(|it| it.is_object()) => {
                merge(text, &path, inner)
            }
            value => set_key(&text, &path, Some(value.clone())),
        }
    })
}

#[derive(Deserialize, JsonSchema)]
pub struct SetSource {
    /// That of a source of the person's, of a built-in one, which is then extended, or a new one such as `acme_bank`.
    pub id: String,
    /// Keys to lay over the template, such as {"input_schema": {"$fee": "[Fee]"}}. Objects are merged, and `null`
    /// removes a key. A new source starts as the `draft` of `inspect`.
    #[serde(default)]
    pub changes: Map<String, Value>,
    /// Rules to put before those of `row_rules`.
    #[serde(default)]
    pub rules: Vec<Map<String, Value>>,
    /// A whole template as JSON5 text, to start from in place of that. It needs `columns`, by which files are known.
    pub template: Option<String>,
    /// The file to try it on. Needed only if several are shared.
    pub file: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct SourceSet {
    pub edited: bool,
    /// Why the file was not converted by this source.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<Value>,
    #[serde(flatten)]
    pub trial: Option<Trial>,
}

impl SetSource {
    /// The config with the template that the changes are laid over.
    fn with_base(
        &self,
        call: &Call,
        config: &Document,
        draft: Result<String, Refusal>,
    ) -> Result<String, Refusal> {
        let (text, path) = (config.text(), [TEMPLATES, self.id.as_str()]);
        if let Some(template) = &self.template {
            let given = Document::parse(template).map_err(declined)?;
            let node = given.root().entries_of(TEMPLATES).first().unwrap_or(given.root());
            if !node.is_object() {
                return Err(Refusal::declined("`template` is the text of an object"));
            }
            let whole = format!("{{ {TEMPLATES}: {{ it: {} }} }}", given.text_at(node));
            let mut text =
                set_key(text, &path, None).and_then(|text| book::add_source(&text, &self.id, &whole));
            let usual = [("target", call.app.imports.state().target().name()), ("file_pattern_in", ".csv")];
            for (key, value) in
                usual.into_iter().filter(|(key, _)| node.get(key).or(node.get("extends")).is_none())
            {
                text = text.and_then(|text| set_key(&text, &[TEMPLATES, &self.id, key], Some(value.into())));
            }
            return text.map_err(declined);
        }
        match Catalog::default().layout(&self.id) {
            _ if config.node(&path).is_some() => Ok(text.to_owned()),
            Some(layout) if layout.template.id == self.id => {
                book::extend_source(text, &layout).map_err(declined)
            }
            _ if Catalog::default().has(&self.id) => Err(Refusal::declined(
                "that is a built-in source; give the id of its template, as `inspect` does",
            )),
            _ => book::add_source(text, &self.id, &draft?).map_err(declined),
        }
    }

    fn with_rules(&self, mut text: String) -> Result<String, Refusal> {
        let path = [TEMPLATES, self.id.as_str(), "row_rules"];
        for (index, rule) in self.rules.iter().enumerate() {
            let document = Document::parse(&text).map_err(declined)?;
            let insert = Edit::Insert {
                path: path.map(str::to_owned).into(),
                key: None,
                slot: Slot::Index(index),
                value: json!(rule),
            };
            text = match document.node(&path) {
                Some(_) => document.apply(&insert)?.text,
                None => set_key(&text, &path, Some(json!([rule]))).map_err(declined)?,
            };
        }
        Ok(text)
    }
}

impl Command for SetSource {
    const ABOUT: About = About::new(
        "set_source",
        Effect::Edits,
        "Adds or changes a source in the draft of the book's config. It then answers as `try_file` does, so one call \
         is an edit and its proof.",
    )
    .offered_to(Caller::TokenHolder, "Add or extend a source")
    .verb("edited")
    .patient();
    type Reply = SourceSet;

    async fn run(self, call: &Call) -> Result<SourceSet, Refusal> {
        let path = [TEMPLATES, self.id.as_str()];
        let encoding = self.changes.get("csv_input_encoding").and_then(Value::as_str);
        let shared = call.shared_file(self.file.as_deref());
        let draft = shared.and_then(|shared| shared.in_encoding(encoding)?.draft(call));
        edit_book(call, &path, |config| {
            self.with_rules(
                merge(self.with_base(call, config, draft)?, &path, &self.changes).map_err(declined)?,
            )
        })
        .await?;
        let tried = TryFile { file: self.file.clone(), ..TryFile::default() }.run(call).await;
        let problem = match &tried {
            Ok(trial) if trial.tables.iter().any(|table| table.source == self.id) => None,
            Ok(_) => Some(json!(
                "this source does not read the file: it needs a `target`, and `columns` that the file has"
            )),
            Err(refusal) => {
                Some(refusal.clone().into_answer(Some("tried")).unwrap_or_else(|it| json!(it.to_string())))
            }
        };
        Ok(SourceSet { edited: true, problem, trial: tried.ok() })
    }
}

#[derive(Serialize, JsonSchema)]
pub struct BookEdited {
    pub edited: bool,
}

#[derive(Deserialize, JsonSchema)]
pub struct SetTickers {
    /// By the `key` under `unmapped`, each ticker in Yahoo's form, such as `VWRL.AS`. An empty one forgets the key.
    pub tickers: std::collections::BTreeMap<String, String>,
}

impl Command for SetTickers {
    const ABOUT: About = About::new(
        "set_tickers",
        Effect::Edits,
        "Gives securities their tickers, in the draft of the book's config.",
    )
    .offered_to(Caller::TokenHolder, "Fill in tickers")
    .verb("edited")
    .patient();
    type Reply = BookEdited;

    async fn run(self, call: &Call) -> Result<BookEdited, Refusal> {
        let rewrite = |config: &Document| {
            let set =
                |text: String, (key, ticker): (&String, &String)| book::set_ticker(&text, key, ticker.trim());
            self.tickers.iter().try_fold(config.text().to_owned(), set).map_err(declined)
        };
        edit_book(call, &["maps"], rewrite).await.map(|()| BookEdited { edited: true })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct NameAccount {
    /// Its `key` in `get_book`.
    pub key: String,
    pub name: String,
}

impl Command for NameAccount {
    const ABOUT: About = About::new(
        "name_account",
        Effect::Edits,
        "Renames an account, in the draft of the book's config. For a file that the book does not keep yet, set \
         `account` in its source.",
    )
    .offered_to(Caller::TokenHolder, "Name an account")
    .verb("edited")
    .patient();
    type Reply = BookEdited;

    async fn run(self, call: &Call) -> Result<BookEdited, Refusal> {
        let path = [ACCOUNTS, self.key.as_str()];
        let rewrite = |config: &Document| match self.name.trim() {
            _ if config.node(&path).is_none() => {
                Err(Refusal::declined(format!("the book has no account {}", quoted(&self.key))))
            }
            "" => Err(Refusal::declined("an account needs a name")),
            name => book::rename_account(config.text(), &self.key, name).map_err(declined),
        };
        edit_book(call, &path, rewrite).await.map(|()| BookEdited { edited: true })
    }
}
