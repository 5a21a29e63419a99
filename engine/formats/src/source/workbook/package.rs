//! Finds a workbook's parts through its relationships.

use std::io;

use bxp_values::diagnostic::{Fallible, quoted};

use super::cell::Context;
use super::strings::{SharedStrings, unescape_characters};
use super::xml::{Xml, attribute};
use super::{Sheets, damaged, styles};
use crate::source::Archive;

const USUAL_WORKBOOK: &str = "xl/workbook.xml";

pub struct Package {
    archive: Archive,
    sheet_paths: Vec<String>,
    /// Those of the workbook part.
    relationships: Vec<Relationship>,
    counts_from_1904: bool,
}

struct Relationship {
    id: String,
    /// The last segment of its type, which the strict and the transitional format share.
    kind: String,
    /// From the archive's root.
    path: String,
}

pub fn is_spreadsheet(archive: &Archive) -> bool {
    let is_office_workbook = |path: String| path.starts_with("xl/") || path.contains("workbook");
    (workbook_path(archive).ok().filter(|path| archive.find(path).is_some())).is_some_and(is_office_workbook)
}

impl Package {
    pub fn open(archive: Archive) -> Fallible<(Sheets, Self)> {
        let path = workbook_path(&archive)?;
        let (mut sheets, mut counts_from_1904) = (Vec::new(), false);
        let listed = part(&archive, &path)?.for_each_tag(|name, tag| match name {
            "sheet" => {
                let is_hidden = matches!(attribute(tag, "state").as_deref(), Some("hidden" | "veryHidden"));
                sheets.push((attribute(tag, "name").unwrap_or_default(), attribute(tag, "id"), is_hidden));
            }
            "workbookPr" => {
                counts_from_1904 |= matches!(attribute(tag, "date1904").as_deref(), Some("1" | "true"))
            }
            _ => {}
        });
        listed.map_err(damaged)?;

        let relationships = relationships(&archive, &path)?;
        let by_id: foldhash::HashMap<_, _> = relationships.iter().map(|it| (it.id.as_str(), it)).collect();
        let (mut worksheets, mut sheet_paths) = (Sheets::default(), Vec::new());
        for (name, id, is_hidden) in sheets {
            let target = id.and_then(|id| by_id.get(id.as_str()));
            if target.is_none_or(|target| target.kind == "worksheet") {
                worksheets.push(unescape_characters(&name).into_owned(), is_hidden);
                sheet_paths.push(target.map(|target| target.path.clone()).unwrap_or_default());
            }
        }
        Ok((worksheets, Self { archive, sheet_paths, relationships, counts_from_1904 }))
    }

    pub fn sheet(&self, index: usize) -> Fallible<Xml> {
        part(&self.archive, self.sheet_paths.get(index).map_or("", String::as_str))
    }

    pub fn context(&self) -> Fallible<Context> {
        let strings = self.optional_part("sharedStrings")?.map(SharedStrings::read);
        let styles = self.optional_part("styles")?.map(styles::read);
        Ok(Context {
            strings: strings.transpose().map_err(damaged)?.unwrap_or_default(),
            styles: styles.transpose().map_err(damaged)?.unwrap_or_default(),
            counts_from_1904: self.counts_from_1904,
        })
    }

    /// Some writers name a part that they had no need to write, and others write one without naming it.
    fn optional_part(&self, kind: &str) -> Fallible<Option<Xml>> {
        let related = self.relationships.iter().find(|it| it.kind == kind);
        let path = related.map_or_else(|| format!("xl/{kind}.xml"), |it| it.path.clone());
        self.archive.find(&path).map(|_| part(&self.archive, &path)).transpose()
    }
}

fn part(archive: &Archive, path: &str) -> Fallible<Xml> {
    let missing = || damaged(io::Error::other(format!("its part {} is missing", quoted(path))));
    let member = archive.find(path).ok_or_else(missing)?;
    Xml::new(archive.read(&member)?, member.size).map_err(damaged)
}

fn workbook_path(archive: &Archive) -> Fallible<String> {
    let main = relationships(archive, "")?.into_iter().find(|it| it.kind == "officeDocument");
    Ok(main.map_or_else(|| USUAL_WORKBOOK.to_owned(), |it| it.path))
}

/// What the part at `owner` refers to. The package itself has the empty path.
fn relationships(archive: &Archive, owner: &str) -> Fallible<Vec<Relationship>> {
    let (folder, file) = owner.rsplit_once('/').unwrap_or(("", owner));
    let path = resolve(folder, &format!("_rels/{file}.rels"));
    let mut found = Vec::new();
    if archive.find(&path).is_some() {
        let listed = part(archive, &path)?.for_each_tag(|_, tag| {
            if let [Some(id), Some(kind), Some(target)] =
                ["Id", "Type", "Target"].map(|name| attribute(tag, name))
            {
                let kind = kind.rsplit('/').next().unwrap_or_default().to_owned();
                found.push(Relationship { id, kind, path: resolve(folder, &target) });
            }
        });
        listed.map_err(damaged)?;
    }
    Ok(found)
}

fn resolve(folder: &str, target: &str) -> String {
    let base = if target.starts_with(['/', '\\']) { "" } else { folder };
    let mut segments = Vec::new();
    for segment in base.split('/').chain(target.split(['/', '\\'])) {
        match segment {
            "" | "." => {}
            ".." => drop(segments.pop()),
            _ => segments.push(segment),
        }
    }
    segments.join("/")
}
