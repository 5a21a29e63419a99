//! The tables in what a user hands over: a file, or each sheet of a workbook, or those of a zip's members.

use crate::config::ZipInput;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::source::{Archive, Input, Spill, Workbook};

const TABLE_EXTENSIONS: [&str; 5] = [".csv", ".tsv", ".txt", ".json", ".xlsx"];

/// Never none.
pub(super) fn parts(input: &Input, spill: Spill) -> Fallible<Vec<Input>> {
    let parts = unpack(input, spill, true).map_err(|mut error| {
        error.file.get_or_insert_with(|| input.label.clone());
        error
    })?;
    if parts.is_empty() {
        let message = format!("it holds no sheet, and no file that ends in {}", TABLE_EXTENSIONS.join(", "));
        return Err(Diagnostic::error("library.no_table", message).in_file(&input.label).into());
    }
    Ok(parts)
}

fn unpack(input: &Input, spill: Spill, may_be_archive: bool) -> Fallible<Vec<Input>> {
    if !input.bytes()?.is_container()? {
        return Ok(vec![input.clone()]);
    }
    let content = input.content(spill)?;
    let within = |part: Input, name: &str| part.labelled(format!("{} > {name}", input.label));
    if Workbook::is_workbook(&content) || !may_be_archive {
        let workbook = Workbook::open(content).map_err(|error| error.in_file(&input.label))?;
        let sheet = |(index, name): (usize, &String)| {
            within(Input::sheet(input.name.clone(), workbook.clone(), index, None), name)
        };
        return Ok(workbook.sheet_names().iter().enumerate().map(sheet).collect());
    }
    let archive = Archive::open(content)?;
    let mut parts = Vec::new();
    for member in
        archive.members(&ZipInput { entry_pattern: String::new(), path_separator: Some("_".into()) })?
    {
        let name = member.name.clone();
        let member = within(Input::member(archive.clone(), member), &name);
        let is_table = TABLE_EXTENSIONS.iter().any(|extension| name.to_lowercase().ends_with(extension));
        if is_table && !member.is_lock_file() {
            parts.extend(unpack(&member, spill, false)?);
        }
    }
    Ok(parts)
}
