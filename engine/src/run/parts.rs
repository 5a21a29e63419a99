//! The tables in what a user hands over: a file, or each sheet of a workbook, or those of a zip's members.

use crate::config::ZipInput;
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::source::{Archive, Input, Member, Spill, Workbook, extensions};

/// These hold rows too, which must not be passed over as a PDF is.
const REFUSED_EXTENSIONS: [&str; 1] = [".zip"];

/// Never none.
pub fn parts(input: &Input, spill: Spill) -> Fallible<Vec<Input>> {
    let unpack = || files(input, spill)?.iter().map(|file| tables(file, spill)).collect::<Fallible<Vec<_>>>();
    let parts = unpack().map_err(|mut error| {
        error.file.get_or_insert_with(|| input.label.clone());
        error
    })?;
    let parts = parts.concat();
    if parts.is_empty() {
        let message = format!(
            "it holds no sheet, and no file that ends in {}",
            Vec::from_iter(extensions()).join(", ")
        );
        return Err(Diagnostic::error(Code::LibraryNoTable, message).in_file(&input.label).into());
    }
    Ok(parts)
}

/// The members of an archive that may hold tables, or else the input itself.
pub fn files(input: &Input, spill: Spill) -> Fallible<Vec<Input>> {
    let container = input.bytes()?.is_container()?.then(|| input.content(spill)).transpose()?;
    let Some(content) = container.filter(|content| !Workbook::is_workbook(content)) else {
        return Ok(vec![input.clone()]);
    };
    let archive = Archive::open(content)?;
    let members =
        archive.members(&ZipInput { entry_pattern: String::new(), path_separator: Some("_".into()) })?;
    let file = |member: Member| {
        let label = within(input, &member.name);
        Input::member(archive.clone(), member).labelled(label)
    };
    let files: Vec<_> = members.into_iter().map(file).filter(|file| !file.is_lock_file()).collect();
    if let Some(refused) = files.iter().find(|file| has_extension(file, &REFUSED_EXTENSIONS)) {
        let error =
            Diagnostic::error(Code::LibraryUnreadableMember, "this kind of file is not read in an archive")
                .with_hint("unpack the archive and give its files");
        return Err(error.in_file(&refused.label).into());
    }
    Ok(files.into_iter().filter(|file| has_extension(file, &Vec::from_iter(extensions()))).collect())
}

/// Going by its name.
pub fn may_hold_tables(file: &Input) -> bool {
    has_extension(file, &Vec::from_iter(extensions())) || has_extension(file, &[".zip"])
}

fn has_extension(file: &Input, extensions: &[&str]) -> bool {
    let name = file.name.to_lowercase();
    extensions.iter().any(|extension| name.ends_with(extension))
}

/// The visible sheets of a workbook, or else the file itself.
pub fn tables(file: &Input, spill: Spill) -> Fallible<Vec<Input>> {
    if !file.bytes()?.is_container()? {
        return Ok(vec![file.clone()]);
    }
    let workbook = Workbook::open(file.content(spill)?).map_err(|error| error.in_file(&file.label))?;
    let sheet = |(index, name): (usize, &String)| {
        Input::sheet(file.name.clone(), workbook.clone(), index, None).labelled(within(file, name))
    };
    Ok(workbook
        .sheet_names()
        .iter()
        .enumerate()
        .filter(|(index, _)| !workbook.is_hidden(*index))
        .map(sheet)
        .collect())
}

fn within(container: &Input, name: &str) -> String {
    format!("{} > {name}", container.label)
}
