//! `bxp-cli convert`: from brokers' exports to a tracker's import, by the library.

mod json;

use std::io;
use std::path::{Path, PathBuf};

use bxp_engine::book::{self, Book};
use bxp_engine::diagnostic::{Code, Diagnostic, Fallible, exit_code};
use bxp_engine::ledger::{self, Summary, Target, TargetOptions, Written};
use bxp_engine::library::{self, ImportedFile, Options, Originals, Unsaved};
use bxp_engine::run::{self, Counts, read_map};
use bxp_engine::source::{Content, Input, unreadable};
use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use crate::console::Console;
use crate::number_format::NumberFormatFlag;
use crate::settings::{SettingFlags, as_flag};

pub const FOR_ONE_FILE: &str = "--source, --encoding, --date-order, --account and --account-currency hold for all files. \
    Written as in --account isa.csv=ISA, they hold for that one.";

#[derive(Args)]
#[command(after_help = FOR_ONE_FILE)]
pub struct ConvertFlags {
    /// The exports, or zips of them; - is standard input. Activities that several exports share are booked once
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The tracker to write for
    #[arg(long, value_name = "TARGET", value_parser = target())]
    to: Target,
    #[command(flatten)]
    format: NumberFormatFlag,
    /// Write to this file, or into this folder, and not to standard output
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Read the files as this source, if their columns fit several. `bxp-cli library` lists the ids
    #[arg(long, value_name = "ID", alias = "from")]
    source: Vec<String>,
    #[command(flatten)]
    settings: SettingFlags,
    /// A CSV file that gives the ticker for an ISIN, a broker's symbol or a name: one pair to a line
    #[arg(long, value_name = "PATH", alias = "symbol-map")]
    symbols: Option<PathBuf>,
    /// Use the sources and tickers of your book, or of the book in this folder. The book is not changed
    #[arg(long, value_name = "DIR", num_args = 0..=1)]
    book: Option<Option<PathBuf>>,
    /// Print the files, findings and summary as one JSON document. Without -o, it holds the import too
    #[arg(long)]
    json: bool,
    /// Print errors only
    #[arg(long)]
    quiet: bool,
}

pub fn target() -> impl TypedValueParser<Value = Target> {
    let values =
        Target::ALL.iter().map(|target| PossibleValue::new(target.name()).help(target.description()));
    PossibleValuesParser::new(values)
        .try_map(|name| Target::from_name(&name).ok_or("there is no such target"))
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

/// All that came of one call.
#[derive(Default)]
struct Converted {
    files: Vec<ImportedFile>,
    /// With `-o`.
    saved: Vec<run::Output>,
    /// Without it. Standard output has had the first, unless that is to be part of the JSON.
    unsaved: Vec<ledger::Output>,
    /// `None` after an error.
    summary: Option<Summary>,
    findings: Vec<Diagnostic>,
}

pub fn run(flags: &ConvertFlags, console: &Console) -> u8 {
    let mut converted = Converted::default();
    if let Err(error) = convert(flags, console, &mut converted) {
        converted.findings.push(*error);
    }
    if let [_, further @ ..] = &converted.unsaved[..]
        && !flags.json
    {
        converted.findings.extend(further.iter().map(|output| needs_second_file(flags.to, output)));
    }
    converted.findings.iter_mut().for_each(|finding| finding.word_remedy(as_flag));
    if flags.json {
        json::print(&converted, &default_name(flags.to), console);
    } else {
        for finding in converted.findings.iter().filter(|finding| finding.is_error() || !flags.quiet) {
            console.report(finding, None);
        }
        for line in converted.lines().iter().filter(|_| !flags.quiet) {
            if flags.output.is_some() { console.say(line) } else { console.say_aside(line) }
        }
    }
    exit_code(&converted.findings)
}

fn default_name(target: Target) -> String {
    format!("{target}.{}", target.extension())
}

fn convert(flags: &ConvertFlags, console: &Console, converted: &mut Converted) -> Fallible<()> {
    let settings = |file| flags.settings.settings(file, &flags.files, &flags.source);
    let of_book =
        |folder: Option<PathBuf>| Book::open(&folder.map_or_else(book::default_folder, Ok)?)?.options();
    let usual = flags.book.clone().map_or_else(|| Ok(Options::default()), of_book)?;
    let mut options = Options { settings: settings(None)?, ..usual };
    let each = flags.files.iter().map(|path| Ok((open(path)?, settings(Some(path))?)));
    let inputs = each.collect::<Fallible<Vec<_>>>()?;
    if let Some(path) = &flags.symbols {
        let symbols = open(path)?.bytes().and_then(read_map);
        options.symbols.extend(symbols.map_err(|error| error.in_file(path.display().to_string()))?);
    }
    let first = flags
        .output
        .as_ref()
        .map(|out| if out.is_dir() { out.join(default_name(flags.to)) } else { out.clone() });
    let file_name =
        first.as_deref().and_then(Path::file_name).unwrap_or_default().to_string_lossy().into_owned();
    let (target, number_format) = (flags.to.for_file(&file_name), flags.format.for_target(Some(flags.to))?);
    let mut file = first.as_deref().map(Unsaved::at);
    let Written { outputs, summary, diagnostics } = console.watch(&options.control, !flags.quiet, || {
        let import = library::import_each(&inputs, &options);
        let choices = TargetOptions { file_name, number_format, only: None };
        let written = match &mut file {
            _ if options.control.is_cancelled() => import.write_into(target, &choices, &mut |_| {}),
            Some(file) => import.write_into(target, &choices, &mut |bytes| file.write(bytes)),
            None if flags.json => import.write_with(target, &choices),
            None => import.write_into(target, &choices, &mut |bytes| console.write(bytes)),
        };
        converted.files = import.files;
        written
    });
    converted.findings = diagnostics;
    if outputs.is_empty() || options.control.is_cancelled() {
        return Ok(());
    }
    match first.as_deref().zip(file) {
        None => converted.unsaved = outputs,
        Some((first, file)) => {
            let inputs: Vec<_> = inputs.into_iter().map(|(input, _)| input).collect();
            let paths: Vec<_> = flags.files.iter().chain(&flags.symbols).cloned().collect();
            let originals = Originals { inputs: &inputs, paths: &paths, options: &options };
            converted.saved = library::save(&outputs, file, &originals, &mut converted.findings)?;
            converted.findings.extend(odd_extension(first, target));
        }
    }
    converted.summary = Some(summary);
    Ok(())
}

fn odd_extension(path: &Path, target: Target) -> Option<Diagnostic> {
    let usual = target.extension();
    let is_usual = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(usual));
    let note = Diagnostic::note(
        Code::OutputExtension,
        format!("the tracker reads this only from a file that ends in .{usual}"),
    );
    (!is_usual).then(|| note.in_file(path.display().to_string()))
}

fn needs_second_file(target: Target, output: &ledger::Output) -> Diagnostic {
    let (title, rows, what) = (target.title(), output.rows, output.suffix.trim_start_matches('_'));
    let message =
        format!("{title} needs a second file for its {what} ({rows}), which standard output cannot hold");
    let first = format!("import.{}", target.extension());
    let hint = format!("run it again with -o {first}, which also writes {}", output.name(&first));
    Diagnostic::warning(Code::OutputSecondFile, message).with_hint(hint)
}

impl Converted {
    fn lines(&self) -> Vec<String> {
        let Some(summary) = &self.summary else { return Vec::new() };
        let read = self.files.iter().filter_map(|file| {
            let layout = file.layout.as_ref()?;
            let (title, id) = (layout.source.title(), &layout.template.id);
            let Counts { records, skipped, unmatched, .. } = file.counts;
            let counts =
                format!("records: {records}, skipped on purpose: {skipped}, of an unknown kind: {unmatched}");
            Some(format!("read '{}' as {title} ({id}); {counts}", file.label))
        });
        let wrote = self.saved.iter().map(|run::Output { path, rows, .. }| {
            format!("wrote '{}' ({rows} row{})", path.display(), if *rows == 1 { "" } else { "s" })
        });
        read.chain(wrote).chain(summary.lines()).collect()
    }
}
