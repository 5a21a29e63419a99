//! `bxp-cli convert`: from brokers' exports to a tracker's import, by the library.

use std::io;
use std::path::{Path, PathBuf};

use bxp_engine::config::encoding_named;
use bxp_engine::diagnostic::{Code, Diagnostic, Fallible, Severity};
use bxp_engine::ledger::{Output, Target, Written};
use bxp_engine::library::{self, Options};
use bxp_engine::run::{Counts, read_map, unwritable};
use bxp_engine::sink::Destination;
use bxp_engine::source::{Content, Input, unreadable};
use clap::Args;
use clap::builder::{NonEmptyStringValueParser, PossibleValue, PossibleValuesParser, TypedValueParser};

use crate::console::Console;

#[derive(Args)]
pub struct ConvertFlags {
    /// Exports, as CSV, XLSX, JSON or a ZIP of those; - is standard input. Overlapping ones are merged
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The tracker to write for
    #[arg(long, value_name = "TARGET", value_parser = target())]
    to: Target,
    /// Write to this file, or into this folder, and not to standard output
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Read the files as this source of `bxp-cli library`, where their columns do not tell
    #[arg(long, value_name = "ID", alias = "from")]
    source: Option<String>,
    #[command(flatten)]
    export: ExportFlags,
    /// A CSV file that gives the ticker for an ISIN, a broker's symbol or a name: one pair to a line
    #[arg(long, value_name = "PATH", alias = "symbol-map")]
    symbols: Option<PathBuf>,
    /// Print errors only
    #[arg(long)]
    quiet: bool,
}

/// What an export may not say about itself.
#[derive(Args)]
pub struct ExportFlags {
    /// The files' encoding, such as windows-1252, if it is not the source's usual one
    #[arg(long, value_name = "LABEL", value_parser = encoding)]
    pub encoding: Option<String>,
    /// The account's name in the tracker. Without it, the name of the source
    #[arg(long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    pub account: Option<String>,
    /// The account's currency, for files that do not state it
    #[arg(long, value_name = "CODE")]
    pub account_currency: Option<String>,
}

impl ExportFlags {
    pub fn options(&self) -> Options {
        Options {
            encoding: self.encoding.as_deref().and_then(encoding_named),
            account: self.account.clone(),
            account_currency: self.account_currency.clone(),
            ..Options::default()
        }
    }
}

pub fn target() -> impl TypedValueParser<Value = Target> {
    let values =
        Target::ALL.iter().map(|target| PossibleValue::new(target.name()).help(target.description()));
    PossibleValuesParser::new(values)
        .try_map(|name| Target::from_name(&name).ok_or("there is no such target"))
}

fn encoding(label: &str) -> Result<String, &'static str> {
    encoding_named(label)
        .map(|_| label.to_owned())
        .ok_or("give a WHATWG label, such as windows-1252 or utf-16le")
}

/// What can be read only once, such as a pipe, is copied first.
pub fn open(path: &Path) -> Fallible<Input> {
    let label = path.display().to_string();
    let name = path.file_name().map_or_else(|| label.clone(), |name| name.to_string_lossy().into_owned());
    let content = match path.metadata() {
        _ if label == "-" => Content::spill(io::stdin()),
        Ok(metadata) if metadata.is_file() => return Ok(Input::file(name, path.to_owned()).labelled(label)),
        Ok(metadata) if metadata.is_dir() => Err(io::Error::other("it is a folder; name the files in it")),
        _ => std::fs::File::open(path).and_then(Content::spill),
    };
    let content = content.map_err(|error| unreadable(error).in_file(&label))?;
    Ok(Input::in_memory(&name, content).labelled(label))
}

pub fn run(flags: &ConvertFlags, console: &Console) -> u8 {
    let (lines, findings) = convert(flags, console).unwrap_or_else(|error| (Vec::new(), vec![*error]));
    for finding in findings.iter().filter(|finding| finding.is_error() || !flags.quiet) {
        console.report(finding, None);
    }
    for line in lines.iter().filter(|_| !flags.quiet) {
        if flags.output.is_some() { console.say(line) } else { console.say_aside(line) }
    }
    match findings.iter().map(|finding| finding.severity).min() {
        Some(Severity::Error) => 1,
        Some(Severity::Warning) => 2,
        _ => 0,
    }
}

/// Gives the lines of the summary, and the findings.
fn convert(flags: &ConvertFlags, console: &Console) -> Fallible<(Vec<String>, Vec<Diagnostic>)> {
    let inputs = flags.files.iter().map(|path| open(path)).collect::<Fallible<Vec<_>>>()?;
    let mut options = Options { source: flags.source.clone(), ..flags.export.options() };
    if let Some(path) = &flags.symbols {
        options.symbols = open(path)?
            .bytes()
            .and_then(read_map)
            .map_err(|error| error.in_file(path.display().to_string()))?;
    }
    let (import, written) = console.watch(&options.control, !flags.quiet, || {
        let import = library::import(&inputs, &options);
        let written = import.write(flags.to);
        (import, written)
    });
    let Written { outputs, summary, mut diagnostics } = written;
    if outputs.is_empty() || options.control.is_cancelled() {
        return Ok((Vec::new(), diagnostics));
    }

    let mut lines = Vec::new();
    for (file, layout) in import.files.iter().filter_map(|file| Some((file, file.layout?))) {
        let (title, id) = (layout.source.title(), &layout.template.id);
        let Counts { records, skipped, unmatched, .. } = file.counts;
        let fates =
            format!("records: {records}, skipped on purpose: {skipped}, of an unknown kind: {unmatched}");
        lines.push(format!("read '{}' as {title} ({id}); {fates}", file.label));
    }
    match &flags.output {
        Some(path) => lines.extend(save(&outputs, path, flags, &mut diagnostics)?),
        None => {
            outputs[0].pieces.iter().for_each(|piece| console.write(piece));
            diagnostics.extend(outputs[1..].iter().map(|further| {
                let message = format!(
                    "{} needs a second file for {} more rows, which standard output cannot hold",
                    flags.to.title(),
                    further.rows
                );
                let hint = format!(
                    "run it again with -o import.csv, which also writes {}",
                    further.name("import.csv")
                );
                Diagnostic::warning(Code::OutputSecondFile, message).with_hint(hint)
            }));
        }
    }
    lines.extend(summary.lines());
    Ok((lines, diagnostics))
}

/// All the files are written before any appears. Gives a line about each.
fn save(
    outputs: &[Output],
    out: &Path,
    flags: &ConvertFlags,
    findings: &mut Vec<Diagnostic>,
) -> Fallible<Vec<String>> {
    let first = if out.is_dir() { out.join(format!("{}.csv", flags.to)) } else { out.to_owned() };
    if !first.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("csv")) {
        let note =
            Diagnostic::note(Code::OutputExtension, "trackers offer only files that end in .csv for import");
        findings.push(note.in_file(first.display().to_string()));
    }
    let inputs: Vec<_> =
        flags.files.iter().chain(&flags.symbols).filter_map(|path| path.canonicalize().ok()).collect();
    let mut files = Vec::new();
    for output in outputs {
        let path = match output.suffix {
            "" => first.clone(),
            _ => first.with_file_name(output.name(&first.file_name().unwrap_or_default().to_string_lossy())),
        };
        if path.canonicalize().is_ok_and(|existing| inputs.contains(&existing)) {
            let error = Diagnostic::error(Code::OutputIsInput, "the output would replace this input");
            return Err(error.with_hint("give -o another name").in_file(path.display().to_string()).into());
        }
        let mut file = Destination::file(&path, true).map_err(|error| unwritable(&path, &error))?;
        (output.pieces.iter().try_for_each(|piece| file.write(piece)))
            .map_err(|error| unwritable(&path, &error))?;
        files.push((file, path, output.rows));
    }
    let commit = |(file, path, rows): (Destination, PathBuf, u64)| {
        file.commit().map_err(|error| unwritable(&path, &error))?;
        Ok(format!("wrote '{}' ({rows} row{})", path.display(), if rows == 1 { "" } else { "s" }))
    };
    files.into_iter().map(commit).collect()
}
