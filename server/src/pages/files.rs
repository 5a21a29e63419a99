//! The file dialog, for opening a config and for naming a new one.

use std::path::{Path, PathBuf};
use std::{env, fs};

use askama::Template;
use askama_web::WebTemplate;
use axum::Json;
use axum::extract::{Query, State};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::off_thread;
use super::parts::{count, icon, json};
use crate::App;
use crate::refusal::Refusal;
use crate::workspace::is_named_json;

const MOST_LISTED: usize = 500;

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    Open,
    New,
    SaveAs,
}

impl Purpose {
    /// The dialog's title, its button, and the command that it ends in.
    fn words(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::Open => ("Open a config", "Open", "open_config"),
            Self::New => ("New config", "Create", "new_config"),
            Self::SaveAs => ("Save as", "Save", "save_as"),
        }
    }
}

#[derive(Deserialize)]
pub struct WantedListing {
    purpose: Purpose,
    folder: Option<PathBuf>,
    /// Part of a name, or a whole path.
    #[serde(default)]
    filter: String,
    /// Also the files that are not JSON.
    #[serde(default)]
    all: bool,
}

struct Item {
    name: String,
    path: PathBuf,
    is_folder: bool,
}

struct Bookmark {
    name: String,
    path: PathBuf,
    icon: &'static str,
}

#[derive(Template, WebTemplate)]
#[template(path = "dialogs/files.html")]
pub struct FileDialog {
    wanted: WantedListing,
    folder: PathBuf,
    items: Vec<Item>,
    unlisted: usize,
    problem: Option<String>,
    places: Vec<Bookmark>,
    pinned: Vec<PathBuf>,
    recent: Vec<PathBuf>,
    suggested_name: String,
    /// The file that a path in the filter ends in.
    pasted_name: Option<String>,
}

pub async fn dialog(
    State(app): State<App>,
    Query(wanted): Query<WantedListing>,
) -> Result<FileDialog, Refusal> {
    off_thread(move || FileDialog::new(&app, wanted)).await
}

#[derive(Deserialize)]
pub struct Naming {
    folder: PathBuf,
    /// As it was typed: a name, or a path.
    name: String,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Named {
    Folder(PathBuf),
    File(PathBuf),
}

/// What a typed name stands for. A new file gets an extension under which OPEN lists it.
pub async fn named(Query(Naming { folder, name }): Query<Naming>) -> Result<Json<Named>, Refusal> {
    off_thread(move || {
        let mut path = folder.join(as_meant(&name));
        if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
            return Json(Named::Folder(path));
        }
        if !is_named_json(&path) && !path.exists() {
            path.add_extension("json");
        }
        Json(Named::File(path))
    })
    .await
}

/// A path as a terminal or a file manager gives it: in quotes, or from `~`.
fn as_meant(typed: &str) -> PathBuf {
    let typed = typed.trim();
    let unquoted = ['"', '\''].into_iter().find_map(|quote| typed.strip_prefix(quote)?.strip_suffix(quote));
    let text = unquoted.unwrap_or(typed);
    let from_home =
        text.strip_prefix('~').filter(|rest| rest.is_empty() || rest.starts_with(std::path::is_separator));
    match from_home.zip(env::home_dir()) {
        Some((rest, home)) => home.join(rest.trim_start_matches(std::path::is_separator)),
        None => text.into(),
    }
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).display().to_string()
}

impl FileDialog {
    fn new(app: &App, wanted: WantedListing) -> Self {
        let (stored, open) = (app.preferences.get(), app.workspace.snapshot().path.clone());
        let (recent, home) = (stored.recent(), env::home_dir().unwrap_or_default());
        let mut familiar = open.iter().chain(&recent).filter_map(|file| file.parent());
        let start = || familiar.find(|folder| folder.is_dir()).unwrap_or(&home).to_owned();
        let mut folder = wanted.folder.clone().unwrap_or_else(start);
        let typed = as_meant(&wanted.filter);
        let (mut filter, mut pasted_name) = (typed.to_string_lossy().into_owned(), None);
        if typed.is_absolute() {
            // OPEN lists a folder among its neighbours, where Enter leads into it.
            let is_folder = filter.ends_with(std::path::is_separator)
                || wanted.purpose != Purpose::Open && typed.is_dir();
            (folder, pasted_name) = match typed.parent().filter(|_| !is_folder) {
                Some(parent) => (parent.to_owned(), Some(name_of(&typed))),
                None => (typed, None),
            };
            filter = pasted_name.clone().unwrap_or_default();
        }
        let (mut items, problem) = match list(&folder, &filter.to_lowercase(), wanted.all) {
            Ok(items) => (items, None),
            Err(error) => (Vec::new(), Some(format!("This folder cannot be read: {error}."))),
        };
        let unlisted = items.drain(MOST_LISTED.min(items.len())..).count();
        let suggested_name = open
            .filter(|_| wanted.purpose == Purpose::SaveAs)
            .map_or("bxp-cli.json".to_owned(), |path| name_of(&path));
        Self {
            wanted,
            folder,
            items,
            unlisted,
            problem,
            places: places(home),
            pinned: stored.places(),
            recent,
            suggested_name,
            pasted_name,
        }
    }

    /// The folder and those around it, outermost first.
    fn trail(&self) -> Vec<&Path> {
        let mut trail: Vec<_> = self.folder.ancestors().collect();
        trail.reverse();
        trail
    }

    fn pin(path: &Path, pinned: bool) -> String {
        json!({ "path": path.to_string_lossy(), "pinned": pinned }).to_string()
    }
}

/// Folders first, then by name. A name that is typed in full comes before all.
fn list(folder: &Path, filter: &str, all: bool) -> std::io::Result<Vec<Item>> {
    let mut items = Vec::new();
    for entry in fs::read_dir(folder)?.flatten() {
        let (name, path) = (entry.file_name().display().to_string(), entry.path());
        let is_hidden = name.starts_with('.') && !filter.starts_with('.');
        if !is_hidden && name.to_lowercase().contains(filter) {
            let is_folder = path.is_dir();
            items.extend((is_folder || all || is_named_json(&path)).then_some(Item {
                name,
                path,
                is_folder,
            }));
        }
    }
    items.sort_by_cached_key(|item| {
        (item.name.to_lowercase() != filter, !item.is_folder, item.name.to_lowercase())
    });
    Ok(items)
}

fn places(home: PathBuf) -> Vec<Bookmark> {
    let within = ["Documents", "Downloads"].map(|name| home.join(name));
    let drives = ('A'..='Z').filter(|_| cfg!(windows)).map(|letter| PathBuf::from(format!("{letter}:\\")));
    let others = within.into_iter().chain(drives).filter(|path| path.is_dir());
    let others = others.map(|path| Bookmark { name: name_of(&path), path, icon: "folder" });
    [Bookmark { name: "Home".to_owned(), path: home, icon: "home" }].into_iter().chain(others).collect()
}
