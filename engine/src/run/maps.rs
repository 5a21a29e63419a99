//! A template's maps, with those that are kept in files read in.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::config::{MapSource, Template};
use crate::diagnostic::{Code, Diagnostic, Fallible, quoted};
use crate::frame::csv::Dialect;
use crate::frame::{DELIMITERS, Head};
use crate::limits;
use crate::map::{Map, Maps};
use crate::source::{Bytes, Snapshot, Text, unreadable};

pub fn inline(template: &Template) -> Maps {
    let inline = template.maps.iter().filter_map(|(name, source)| match source {
        MapSource::Inline(map) => Some((name.clone(), Arc::clone(map))),
        MapSource::File(_) => None,
    });
    inline.collect()
}

fn file_names(template: &Template) -> impl Iterator<Item = (&String, &String)> {
    template.maps.iter().filter_map(|(name, source)| match source {
        MapSource::File(file) => Some((name, file)),
        MapSource::Inline(_) => None,
    })
}

pub fn files(template: &Template, folder: &Path) -> impl Iterator<Item = PathBuf> {
    file_names(template).map(move |(_, file)| folder.join(file))
}

pub fn load(template: &Template, folder: &Path, read: impl Fn(&Path) -> Fallible<Bytes>) -> Fallible<Maps> {
    let mut maps = inline(template);
    for (name, file) in file_names(template) {
        let path = folder.join(file);
        let map =
            read(&path).and_then(read_map).map_err(|error| error.in_file(path.display().to_string()))?;
        maps.insert(name.clone(), Arc::new(map));
    }
    Ok(maps)
}

/// A copy that needs no file. `folder` is its config's.
pub fn with_maps_read(template: &Template, folder: &Path) -> Fallible<Template> {
    let maps = load(template, folder, |path| Snapshot::take(path.to_owned()).map(Bytes::File))?;
    let maps = maps.into_iter().map(|(name, map)| (name, MapSource::Inline(map))).collect();
    Ok(Template { maps, ..template.clone() })
}

/// Reads a CSV file whose first two columns are keys and values. A header is just one more pair.
pub fn read_map(bytes: Bytes) -> Fallible<Map> {
    let refuse = |message: String| Diagnostic::error(Code::MapUnreadable, message);
    let text = Text::decode(bytes, encoding_rs::UTF_8)?;
    let mut content = Vec::new();
    text.read_from(0)?
        .take(limits::MAP_FILE_BYTES as u64 + 1)
        .read_to_end(&mut content)
        .map_err(unreadable)?;
    if content.len() > limits::MAP_FILE_BYTES {
        return Err(
            refuse(format!("a map's file may have at most {} MiB", limits::MAP_FILE_BYTES >> 20)).into()
        );
    }
    let content = text
        .validate(&content)
        .map_err(|_| Diagnostic { remedy: None, ..text.undecodable().with_hint("save the file as UTF-8") })?;
    let announced = Head::new(&text)?.announced_delimiter()?;
    let content = &content[announced.map_or(0, |(_, end)| end)..];
    let delimiters = announced.map_or(DELIMITERS.to_vec(), |(delimiter, _)| vec![delimiter]);
    let mut readings =
        delimiters.into_iter().map(|delimiter| Dialect { delimiter, ..Dialect::STANDARD }.read_all(content));
    let is_sound =
        |rows: &Vec<Vec<String>>| rows.iter().all(|row| row.len() > 1 && row.len() == rows[0].len());
    let rows = readings.find(is_sound).ok_or_else(|| {
        refuse("its lines do not all have the same two or more columns".to_owned())
            .with_hint("write one pair to a line: key,value")
    })?;
    let mut map = Map::default();
    for row in rows {
        if let Some(earlier) = map.insert(row[0].clone(), row[1].clone()).filter(|earlier| *earlier != row[1])
        {
            return Err(refuse(format!(
                "{} is mapped to both {} and {}",
                quoted(&row[0]),
                quoted(&earlier),
                quoted(&row[1])
            ))
            .into());
        }
    }
    Ok(map)
}
