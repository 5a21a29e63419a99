//! A new template's first keys, from the header of a file that it will read.

use std::fs;
use std::path::Path;

use bxp_engine::config::{InputFormat, schema};
use bxp_engine::library::{self, Options, Outline, Settings};
use bxp_engine::number::DecimalMark;
use bxp_engine::source::Input;
use serde_json::{Map, Value};

pub(super) fn outline_of(file: &Path, format: &InputFormat) -> Option<Outline> {
    let input = Input::file(file.file_name()?.to_string_lossy().into_owned(), file.to_owned());
    let settings = Settings { encoding: Some(format.encoding), ..Settings::default() };
    library::outline(&input, &Options { settings, ..Options::default() }).ok()
}

/// The schema's starter, fitted to the newest of its inputs in the config's folder.
pub fn new_template(folder: &Path) -> Value {
    let mut template = schema::TEMPLATE.skeleton();
    let ends_in =
        |file: &Path, key| template[key].as_str().is_some_and(|end| file.to_string_lossy().ends_with(end));
    let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let inputs = files.filter(|file| {
        ends_in(file, "file_pattern_in") && !ends_in(file, "file_pattern_out") && file.is_file()
    });
    let newest = inputs.max_by_key(|file| file.metadata().and_then(|file| file.modified()).ok());
    let outline = newest.and_then(|file| outline_of(&file, &InputFormat::default()));
    if let Some(keys) = template.as_object_mut() {
        for (key, value) in outline.iter().flat_map(copying_keys) {
            keys.shift_remove(key);
            keys.insert(key.to_owned(), value);
        }
    }
    template
}

/// The keys of a template that writes each column as it is.
pub fn copying_keys(Outline { headers, delimiter, decimal_mark }: &Outline) -> Vec<(&'static str, Value)> {
    let (mut variables, mut columns) = (Map::new(), Map::new());
    for (position, header) in (1_usize..).zip(headers).filter(|(_, header)| !header.is_empty()) {
        let is_nameable =
            !header.contains(']') && headers.iter().filter(|other| *other == header).count() == 1;
        let source = if is_nameable { format!("[{header}]") } else { format!("FIELDS({position})") };
        let words: Vec<_> =
            header.split(|next: char| !next.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let stem = if words.is_empty() { "column".to_owned() } else { words.join("_").to_lowercase() };
        let variable = unused(format!("${stem}"), position, &variables);
        columns.insert(unused(header.clone(), position, &columns), variable.clone().into());
        variables.insert(variable, source.into());
    }
    let mut keys = Vec::new();
    // A file of commas cannot declare a decimal comma.
    if *delimiter != b',' {
        keys.push(("csv_delimiter_in", char::from(*delimiter).to_string().into()));
        keys.extend((*decimal_mark == DecimalMark::COMMA).then(|| ("csv_decimal_separator_in", ",".into())));
    }
    keys.extend([("input_schema", variables.into()), ("output_schema", columns.into())]);
    keys
}

fn unused(mut name: String, position: usize, taken: &Map<String, Value>) -> String {
    while taken.contains_key(&name) {
        name = format!("{name}_{position}");
    }
    name
}
