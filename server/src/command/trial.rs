//! A shared file of IMPORT: what is in it, and what the book's sources make of it.

use bxp_engine::book::Table;
use bxp_engine::config::{TEMPLATES, encoding_named};
use bxp_engine::diagnostic::{Diagnostic, Severity, quoted};
use bxp_engine::document::Document;
use bxp_engine::library::{self, Import, ImportedFile, Options, Privacy, Profile, Tailoring};
use bxp_engine::run::{Counts, FileReport, Report, TemplateReport};
use bxp_mcp::proof::{self, Sums, Totals, UnmatchedKind, UnmatchedPage};
use bxp_mcp::text::shortened;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::book_access::{SharedFile, declined, told};
use super::run_changes::RunChanges;
use super::{About, Call, Caller, Command, Effect, Refusal};
use crate::workspace::TracedFile;

const HOLDINGS_LISTED: usize = 10;
const FINDINGS_LISTED: usize = 12;
const FINDING_CHARACTERS: usize = 500;

impl SharedFile {
    /// The book's, with the file's own settings.
    pub(super) async fn options(&self, call: &Call) -> Result<Options, Refusal> {
        let book = call.drafted_book().await?;
        let errors = Vec::from_iter(book.loaded().diagnostics.iter().filter(|it| it.is_error()).map(told));
        if !errors.is_empty() {
            return Err(Refusal::declined("the book's config has errors").with("findings", errors));
        }
        Ok(Options { settings: self.file.settings.clone(), ..book.options().map_err(declined)? })
    }

    /// For a file that cannot be read until a source states its encoding.
    pub(super) fn in_encoding(mut self, label: Option<&str>) -> Result<Self, Refusal> {
        if let Some(label) = label {
            let unknown = || Refusal::declined(format!("there is no encoding {}", quoted(label)));
            self.file.settings.encoding = Some(encoding_named(label).ok_or_else(unknown)?);
        }
        Ok(self)
    }

    /// A whole config, whose one template is a first guess at the file.
    pub(super) fn draft(&self, call: &Call) -> Result<String, Refusal> {
        let options = self.file.settings.clone().into();
        let encoding = self.file.settings.encoding.map(|encoding| encoding.name().to_lowercase());
        let target = Some(call.app.imports.state().target());
        let tailoring = Tailoring { target, encoding: encoding.as_deref(), ..Tailoring::default() };
        library::draft(&self.file.input, &options, tailoring).map_err(declined)
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Inspect {
    /// Its name. Needed only if several are shared.
    pub file: Option<String>,
    /// Its encoding, if it is not UTF-8, such as `windows-1252`. Give the same in the `changes` of `set_source`.
    pub csv_input_encoding: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Inspected {
    pub inspected: bool,
    pub file: String,
    /// The sources that read it, by id, each with the expressions of its variables.
    #[serde(skip_serializing_if = "Map::is_empty")]
    #[schemars(default)]
    pub sources: Map<String, Value>,
    /// If none does: the template that `set_source` starts from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub draft: Option<String>,
    pub profile: Profile,
}

impl Command for Inspect {
    const ABOUT: About = About::new(
        "inspect",
        Effect::Reads,
        "Profiles a file that the person has shared. It gives the columns, every kind of record and a sample, with the \
         source that reads the file or else a draft of one.",
    )
    .offered_to(Caller::TokenHolder, "Profile a shared file")
    .verb("inspected")
    .patient();
    type Reply = Inspected;

    async fn run(self, call: &Call) -> Result<Inspected, Refusal> {
        let shared =
            call.shared_file(self.file.as_deref())?.in_encoding(self.csv_input_encoding.as_deref())?;
        let file = &shared.file;
        let profile =
            Profile::of(&file.input, &file.settings.clone().into(), Privacy::AsItIs).map_err(declined)?;
        let sources =
            Map::from_iter(file.tables.iter().filter_map(|table| table.layout.as_ref()).map(|layout| {
                let variables = layout.template.variables.iter();
                (
                    layout.template.id.clone(),
                    variables.map(|(name, it)| (name.clone(), it.expression.source.clone())).collect(),
                )
            }));
        let template_of = |config: String| {
            let config = Document::parse(&config).ok()?;
            let text = config.text_at(config.root().entries_of(TEMPLATES).first()?);
            Some(Vec::from_iter(text.lines().map(str::trim)).join("\n"))
        };
        let draft = sources.is_empty().then(|| shared.draft(call).ok().and_then(template_of)).flatten();
        Ok(Inspected { inspected: true, file: file.label.clone(), sources, draft, profile })
    }
}

#[derive(Default, Deserialize, JsonSchema)]
pub struct TryFile {
    /// Its name. Needed only if several are shared.
    pub file: Option<String>,
    /// How many kinds of unmatched record to pass over.
    pub offset: Option<usize>,
    /// How many holdings, unmapped securities and checks to list. 10 unless given.
    pub limit: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
pub struct Trial {
    pub tried: bool,
    /// `ok`, `warnings` or `error`.
    pub status: &'static str,
    /// The gravest first.
    pub findings: Vec<String>,
    /// One for the file, or for each of its sheets or members.
    pub tables: Vec<TriedTable>,
    /// Activities by kind, net cash, holdings, and the checks against the file's own balances.
    pub totals: Totals,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TriedTable {
    pub table: String,
    pub source: String,
    pub records: Counts,
    /// The kinds of record that no rule took.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(default)]
    pub unmatched: Vec<UnmatchedKind>,
    /// Pass it as `offset` for more of them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_offset: Option<usize>,
    /// By type and currency: the rows, and the sums of `$amount`, `$fee` and `$tax`.
    pub sums: Sums,
    /// How the rows differ from those of the try before.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changes: Option<RunChanges>,
}

/// As the report of a run, so that RUNNER and the commands about rows can show it.
fn report_of(import: &Import, shared: &SharedFile, options: &Options) -> Report {
    let of_table = |file: &ImportedFile| {
        let rows =
            Table { file, input: &shared.file.input, settings: &options.settings, options }.rows().ok()?;
        let own = import.diagnostics().iter().filter(|found| found.file.as_ref() == Some(&file.label));
        let report = FileReport {
            input: file.label.clone(),
            counts: file.counts,
            unmatched: rows.unmatched,
            diagnostics: own.cloned().collect(),
            summary: (import.files.len() == 1).then(|| import.ledger.summary().clone()),
            replay: Some(rows.replay),
            ..FileReport::default()
        };
        Some(TemplateReport {
            id: rows.layout.template.id.clone(),
            files: vec![report],
            ..TemplateReport::default()
        })
    };
    let templates = Vec::from_iter(import.files.iter().filter_map(of_table));
    let is_placed =
        |found: &Diagnostic| templates.iter().any(|it| found.file.as_ref() == Some(&it.files[0].input));
    let others = import.diagnostics().iter().filter(|found| !is_placed(found));
    let diagnostics = others.chain(import.ledger.diagnostics()).cloned().collect();
    Report { diagnostics, templates, ..Report::default() }
}

impl TryFile {
    fn table(&self, file: &TracedFile, changes: Option<RunChanges>) -> Result<TriedTable, Refusal> {
        let (report, mut page, mut sums) = (&file.report, UnmatchedPage::default(), Sums::new());
        if let Some(replay) = &report.replay {
            page =
                UnmatchedPage::of(replay, &report.unmatched, self.offset.unwrap_or(0)).map_err(declined)?;
            sums = proof::sums(replay).map_err(declined)?;
        }
        Ok(TriedTable {
            table: report.input.clone(),
            source: file.template.clone(),
            records: report.counts,
            unmatched: page.kinds,
            next_offset: page.next_offset,
            sums,
            changes,
        })
    }
}

impl Command for TryFile {
    const ABOUT: About = About::new(
        "try_file",
        Effect::Reads,
        "Converts a shared file by the book's sources, unsaved edits too, and writes nothing. It gives the findings, \
         unmatched kinds, sums and checks, and is then the last run for `find_rows` and `get_row_detail`.",
    )
    .offered_to(Caller::TokenHolder, "Try a shared file")
    .verb("tried")
    .patient();
    type Reply = Trial;

    async fn run(self, call: &Call) -> Result<Trial, Refusal> {
        let (shared, shown) = (call.shared_file(self.file.as_deref())?, call.app.workspace.snapshot());
        let options = shared.options(call).await?;
        let import = library::import(std::slice::from_ref(&shared.file.input), &options);
        let report = report_of(&import, &shared, &options);
        let mut findings = Vec::from_iter(report.all_diagnostics());
        findings.sort_by_key(|finding| finding.severity);
        let status = match findings.first().map(|gravest| gravest.severity) {
            Some(Severity::Error) => "error",
            Some(Severity::Warning) => "warnings",
            _ => "ok",
        };
        let more = findings
            .len()
            .checked_sub(FINDINGS_LISTED + 1)
            .map(|more| format!("and {} more, in `get_state`", more + 1));
        let listed = findings
            .iter()
            .take(FINDINGS_LISTED)
            .map(|finding| shortened(&told(finding), FINDING_CHARACTERS));
        let findings = listed.chain(more).collect();

        let files = call.app.workspace.note_trial(&shown, report, shared.place)?.files();
        let snapshot = call.app.workspace.snapshot();
        let tables = files.iter().map(|file| self.table(file, RunChanges::of(file, &snapshot, call.caller)));
        let summary = import.ledger.summary().clone();
        let totals = Totals::of(summary, self.limit.unwrap_or(HOLDINGS_LISTED));
        Ok(Trial { tried: true, status, findings, tables: tables.collect::<Result<_, _>>()?, totals })
    }
}
