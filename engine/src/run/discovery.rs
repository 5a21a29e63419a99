//! Which files of a folder a template reads, and what their outputs are called.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use super::folders::Folders;
use super::parts::parts;
use super::{Job, Run, maps};
use crate::config::Template;
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::ledger::with_suffix;
use crate::sink::name_identity;
use crate::source::Input;

pub fn output_name(template: &Template, input: &Input) -> String {
    let stem = input.name.strip_suffix(&template.file_pattern_in).unwrap_or(split_extension(&input.name).0);
    [stem, &template.file_pattern_out].concat()
}

pub fn combined_name(template: &Template) -> String {
    // An id is free text, and must not lead out of the folder.
    format!("1-{}-combined{}", template.id.replace(['/', '\\'], "_"), template.file_pattern_out)
}

fn split_extension(name: &str) -> (&str, &str) {
    name.split_at(name.rfind('.').unwrap_or(name.len()))
}

pub fn ends_in_any_case(name: &str, ending: &str) -> bool {
    let start = name.len().checked_sub(ending.len());
    start.is_some_and(|start| name.as_bytes()[start..].eq_ignore_ascii_case(ending.as_bytes()))
}

/// The name without the number that a browser gives a second download, as in `Account (1).csv`.
fn unnumbered(name: &str) -> Option<String> {
    let (stem, extension) = split_extension(name);
    let (stem, number) = stem.strip_suffix(')')?.rsplit_once('(')?;
    number.parse::<u32>().ok().map(|_| [stem.trim_end(), extension].concat())
}

pub fn discover(
    run: &Run<'_>,
    template: &Arc<Template>,
    folders: &Folders,
    findings: &mut Vec<Diagnostic>,
) -> Fallible<Vec<Input>> {
    let (folder, pattern) = (run.input_folder(template), &template.file_pattern_in);
    let here = folders.identity(&folder);
    let is_source = template.target.is_some() && template.columns.values().any(|column| !column.optional);
    let ending = if is_source || !pattern.contains('.') { "" } else { split_extension(pattern).1 };
    let mut listed =
        folders.list(&folder, ending).map_err(|error| error.at_path(template.path("data_dir")))?;
    listed.retain(|input| !input.is_lock_file());
    for path in maps::files(template, run.folder).chain(run.config_file.map(Path::to_owned)) {
        if folders.identity(&Path::new(".").join(&path).with_file_name("")) == here {
            listed.retain(|input| path.file_name().is_none_or(|name| *name != *input.name));
        }
    }

    let neighbours = run.config.templates.iter();
    let neighbours: Vec<_> =
        neighbours.filter(|it| folders.identity(&run.input_folder(it)) == here).collect();
    let is_claimed = |name: &str| neighbours.iter().any(|other| name.ends_with(&other.file_pattern_in));
    let is_alike = |name: &str| {
        ends_in_any_case(name, pattern)
            || unnumbered(name).is_some_and(|name| ends_in_any_case(&name, pattern))
    };
    // Upstream's templates, which have no target, keep to the very name.
    let takes = |name: &str| {
        name.ends_with(pattern) || (template.target.is_some() && is_alike(name) && !is_claimed(name))
    };
    let (mut inputs, others): (Vec<_>, Vec<_>) = listed.into_iter().partition(|input| takes(&input.name));

    let job = Job { spill: folders.spill(), ..Job::new(Arc::clone(template)) };
    let is_unpacked = |name: &str| {
        let unpacks = |other: &&Arc<Template>| {
            (other.zip_input.is_some() && ends_in_any_case(name, ".zip"))
                || (other.xlsx_sheet.is_some() && ends_in_any_case(name, ".xlsx"))
        };
        neighbours.iter().any(unpacks)
    };
    for other in others {
        let (code, why) = if ends_in_any_case(&other.name, pattern) {
            (Code::InputOtherCase, format!("its name ends in \"{pattern}\" only in another letter case"))
        } else if is_claimed(&other.name) || is_unpacked(&other.name) {
            continue;
        } else if is_alike(&other.name) || (is_source && has_columns(&other, &job)) {
            (Code::InputOtherName, format!("its name does not end in \"{pattern}\""))
        } else {
            continue;
        };
        let hint =
            if ends_in_any_case(&other.name, ".zip") { "unpack it, or set zip_input" } else { "rename it" };
        findings.push(
            Diagnostic::note(code, format!("not read, because {why}")).with_hint(hint).in_file(other.label),
        );
    }
    if here == folders.identity(&run.output_folder(template)) {
        leave_out_own_outputs(template, &mut inputs)?;
    }
    Ok(inputs)
}

fn has_columns(file: &Input, job: &Job<'_>) -> bool {
    let fits =
        |table: &Input| job.frame(table, &mut Vec::new()).is_ok_and(|it| !it.columns().headers.is_empty());
    super::parts::may_hold_tables(file) && parts(file, job.spill).is_ok_and(|tables| tables.iter().any(fits))
}

fn leave_out_own_outputs(template: &Template, inputs: &mut Vec<Input>) -> Fallible<()> {
    if let Some(input) = inputs.iter().find(|input| output_name(template, input) == input.name) {
        let error =
            Diagnostic::error(Code::OutputIsInput, "its output would replace it").in_file(&input.label);
        return Err(error
            .with_hint("change file_pattern_out")
            .at_path(template.path("file_pattern_out"))
            .into());
    }
    let mut own: HashSet<_> = inputs.iter().map(|input| output_name(template, input)).collect();
    own.insert(combined_name(template));
    let further = template.target.iter().flat_map(|target| target.further_files());
    own.extend(
        further.flat_map(|suffix| own.iter().map(|name| with_suffix(name, suffix))).collect::<Vec<_>>(),
    );
    let own: HashSet<_> = own.iter().map(|name| name_identity(name)).collect();
    inputs.retain(|input| !own.contains(&name_identity(&input.name)));
    Ok(())
}
