//! Makes archives' members and workbooks' sheets into inputs. Nothing is unpacked to the user's folders.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use indexmap::IndexMap;

use super::discovery::ends_in_any_case;
use super::folders::Folders;
use super::{Event, Run, Stage};
use crate::config::{Template, XlsxSheet, ZipInput};
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::source::{Archive, Input, Workbook};

pub fn prepare(
    run: &Run<'_>,
    templates: &[&Arc<Template>],
    folders: &mut Folders,
    findings: &mut Vec<Diagnostic>,
) {
    let mut stage = Preparation { run, templates, folders, findings };
    stage.each_folder(Stage::Archives, |template| template.zip_input.as_ref(), Preparation::open_archives);
    stage.each_folder(Stage::Workbooks, |template| template.xlsx_sheet.as_ref(), Preparation::open_workbooks);
}

struct Preparation<'a> {
    run: &'a Run<'a>,
    templates: &'a [&'a Arc<Template>],
    folders: &'a mut Folders,
    findings: &'a mut Vec<Diagnostic>,
}

impl Preparation<'_> {
    fn each_folder<S: PartialEq>(
        &mut self,
        stage: Stage,
        settings: fn(&Template) -> Option<&S>,
        open: fn(&mut Self, &Path, &[&S]),
    ) {
        let mut by_folder = IndexMap::<PathBuf, (PathBuf, Vec<&S>)>::new();
        for (template, settings) in
            self.templates.iter().filter_map(|template| Some((template, settings(template)?)))
        {
            let folder = self.run.input_folder(template);
            let (_, all) = by_folder.entry(self.folders.identity(&folder)).or_insert((folder, Vec::new()));
            all.extend((!all.contains(&settings)).then_some(settings));
        }
        if by_folder.is_empty() {
            return;
        }
        let (started, earlier) = (Instant::now(), self.findings.len());
        self.run.tell(Event::StageStarted(stage));
        by_folder.values().for_each(|(folder, settings)| open(self, folder, settings));
        self.run.tell(Event::StageFinished {
            diagnostics: &self.findings[earlier..],
            elapsed: started.elapsed(),
        });
    }

    /// A folder that cannot be listed is reported when its template's turn comes.
    fn containers(&self, folder: &Path, suffix: &str) -> Vec<Input> {
        let mut containers = self.folders.list(folder, suffix).unwrap_or_default();
        containers.retain(|container| !container.is_lock_file());
        containers
    }

    fn reported<T>(&mut self, outcome: Fallible<T>, folder: &Path, container: &Input) -> Option<T> {
        let report = |error: Box<Diagnostic>| {
            self.folders.mark_incomplete(folder);
            self.findings.push(error.in_file(&container.label));
        };
        outcome.map_err(report).ok()
    }

    /// `A.csv` for the member `A.CSV`, which nobody can rename within its archive.
    fn as_patterns_spell(&self, name: &str) -> Option<String> {
        let patterns = || self.templates.iter().map(|template| &template.file_pattern_in);
        let pattern = patterns().find(|pattern| ends_in_any_case(name, pattern));
        let pattern = pattern.filter(|_| !patterns().any(|pattern| name.ends_with(pattern)))?;
        Some([stem(name, pattern), pattern].concat())
    }

    fn open_archives(&mut self, folder: &Path, settings: &[&ZipInput]) {
        let mut by_name = IndexMap::<String, Vec<(String, Input)>>::new();
        for container in self.containers(folder, ".zip") {
            let members =
                container.content(self.folders.spill()).and_then(Archive::open).and_then(|archive| {
                    let mut members = IndexMap::new();
                    for settings in settings {
                        members.extend(
                            archive
                                .members(settings)?
                                .into_iter()
                                .map(|member| (member.name.clone(), Input::member(archive.clone(), member))),
                        );
                    }
                    Ok(members)
                });
            let Some(members) = self.reported(members, folder, &container) else { continue };
            self.run.tell(Event::Unpacked { archive: &container.label, members: members.len() });
            let names: HashSet<_> = members.keys().cloned().collect();
            for (name, mut member) in members {
                let name = self.as_patterns_spell(&name).filter(|it| !names.contains(it)).unwrap_or(name);
                member.name.clone_from(&name);
                by_name.entry(name).or_default().push((stem(&container.name, ".zip").to_owned(), member));
            }
        }
        let mut taken: HashSet<_> = by_name.keys().cloned().collect();
        for (name, members) in by_name {
            let is_shared = members.len() > 1;
            self.folders.hide(folder, &name);
            for (archive, mut member) in members {
                while is_shared && !taken.insert(member.name.clone()) {
                    member.name = format!("{archive}_{}", member.name);
                }
                self.folders.add(folder, member);
            }
        }
    }

    fn open_workbooks(&mut self, folder: &Path, sheets: &[&XlsxSheet]) {
        for container in self.containers(folder, ".xlsx") {
            self.run.tell(Event::WorkbookOpened { workbook: &container.label });
            let workbook = container.content(self.folders.spill()).and_then(Workbook::open);
            let Some(workbook) = self.reported(workbook, folder, &container) else { continue };
            for wanted in sheets {
                let Some(sheet) = workbook.find_sheet(&wanted.name) else {
                    let names: Vec<_> =
                        workbook.sheet_names().iter().map(|name| format!("\"{name}\"")).collect();
                    let note = Diagnostic::note(
                        Code::InputNoSheet,
                        format!("no sheet's name starts with \"{}\"", wanted.name),
                    );
                    self.findings.push(
                        note.with_hint(format!("its sheets are {}", names.join(", ")))
                            .in_file(&container.label),
                    );
                    continue;
                };
                let name = [stem(&container.name, ".xlsx"), &wanted.output_suffix].concat();
                let with_extension = (!name.ends_with(".csv")).then(|| format!("{name}.csv"));
                let names: Vec<_> = [name].into_iter().chain(with_extension).collect();
                if !self
                    .templates
                    .iter()
                    .any(|template| names.iter().any(|name| name.ends_with(&template.file_pattern_in)))
                {
                    let message = format!(
                        "no template reads its sheet \"{}\", which goes by the name \"{}\"",
                        wanted.name, names[0]
                    );
                    let note = Diagnostic::note(Code::InputSheetNotRead, message)
                        .with_hint("make file_pattern_in match output_suffix");
                    self.findings.push(note.in_file(&container.label));
                }
                for name in names {
                    self.folders
                        .add(folder, Input::sheet(name, workbook.clone(), sheet, Some(wanted.header_row)));
                }
            }
        }
    }
}

fn stem<'a>(name: &'a str, extension: &str) -> &'a str {
    &name[..name.len() - extension.len()]
}
