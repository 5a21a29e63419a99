//! Which files a config may read and write. An agent cannot point it outside its folder without the person's leave.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use bxp_engine::config::{MapSource, TEMPLATES, Template};
use bxp_engine::diagnostic::{Code, Diagnostic};
use bxp_engine::document::Node;
use bxp_engine::run::book_around;

use super::{Draft, Snapshot, Workspace};

/// A path as the config writes it, alone or with the ending of the files that are read there.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Reach {
    path: String,
    ending: Option<String>,
    /// Files are written there, and not read.
    is_output: bool,
}

impl Reach {
    fn file(path: &str) -> Self {
        Self { path: path.to_owned(), ending: None, is_output: false }
    }

    /// The folder counts by itself, so that the person's change of an ending does not vouch for it.
    fn inputs(data_dir: &str, ending: &str) -> [Self; 2] {
        [Self::file(data_dir), Self { ending: Some(ending.to_owned()), ..Self::file(data_dir) }]
    }

    fn outputs(folder: &str, ending: &str) -> [Self; 2] {
        Self::inputs(folder, ending).map(|reach| Self { is_output: true, ..reach })
    }

    fn outputs_of(template: &Template) -> [Self; 2] {
        Self::outputs(template.output_dir.as_ref().unwrap_or(&template.data_dir), &template.file_pattern_out)
    }

    /// Where it leads, and those of its inputs that are hidden or lead elsewhere.
    fn places(&self, folder: &Path) -> Vec<PathBuf> {
        let place = resolve(&folder.join(&self.path));
        let Some(ending) = self.ending.as_ref().map(|ending| ending.to_lowercase()) else {
            return vec![place];
        };
        let is_input = |file: &PathBuf| file.to_string_lossy().to_lowercase().ends_with(&ending);
        let inputs = unusual_files(&place).filter(is_input).map(|file| resolve(&file));
        [place.clone()].into_iter().chain(inputs).collect()
    }

    fn of_template(template: &Template) -> impl Iterator<Item = Self> {
        let maps = map_files(template).map(Self::file);
        Self::inputs(&template.data_dir, &template.file_pattern_in).into_iter().chain(maps)
    }

    /// Read from the tree too: a template with errors has no model, and whoever mends it did not write its paths.
    fn of_draft(draft: &Draft) -> HashSet<Self> {
        let Some(document) = &draft.loaded.document else { return HashSet::new() };
        let templates = document.root().entries_of(TEMPLATES);
        let written = templates.iter().flat_map(|template| {
            let text = |key| template.text_of(key).unwrap_or_default();
            let output_dir = template.text_of("output_dir").unwrap_or(text("data_dir"));
            let outputs = Self::outputs(output_dir, text("file_pattern_out"));
            Self::inputs(text("data_dir"), text("file_pattern_in")).into_iter().chain(outputs)
        });
        let maps = templates.iter().chain([document.root()]).flat_map(|owner| owner.entries_of("maps"));
        // The model has what a template inherits, and its defaults.
        let models = draft.loaded.config.templates.iter();
        let resolved =
            models.flat_map(|template| Self::of_template(template).chain(Self::outputs_of(template)));
        written.chain(maps.filter_map(Node::as_str).map(Self::file)).chain(resolved).collect()
    }
}

fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

/// The hidden files of a folder, and its links to files.
pub(super) fn unusual_files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    (fs::read_dir(folder).into_iter().flatten().flatten())
        .filter(|entry| {
            is_hidden(&entry.file_name()) || entry.file_type().is_ok_and(|kind| kind.is_symlink())
        })
        .map(|entry| entry.path())
        .filter(|path| path.is_file())
}

pub fn map_files(template: &Template) -> impl Iterator<Item = &str> {
    template.maps.values().filter_map(|source| match source {
        MapSource::File(path) => Some(path.as_str()),
        MapSource::Inline(_) => None,
    })
}

/// Where a path leads, through links and `..`, whether or not all of it exists.
pub fn resolve(path: &Path) -> PathBuf {
    if let Ok(real) = fs::canonicalize(path) {
        return real;
    }
    path.components().fold(PathBuf::new(), |mut so_far, component| {
        if component == Component::ParentDir {
            so_far.pop();
        } else {
            so_far.push(component);
        }
        fs::canonicalize(&so_far).unwrap_or(so_far)
    })
}

impl Snapshot {
    pub(super) fn trust_as_loaded(&mut self) {
        self.is_config = self.draft.looks_like_config();
        self.owns_folder = self.is_config && self.draft.text.contains(TEMPLATES);
        self.note_author(true);
    }

    /// Notes who wrote the paths that an edit has brought in.
    pub(super) fn note_author(&mut self, is_person: bool) {
        let new = Reach::of_draft(&self.draft).into_iter().filter(|reach| !self.suspect.contains(reach));
        let new: Vec<_> = new.filter(|reach| !self.vetted.contains(reach)).collect();
        Arc::make_mut(if is_person { &mut self.vetted } else { &mut self.suspect }).extend(new);
    }

    /// Where `template` would read outside the config's folder by a path that an agent set. While there
    /// is any, a run asks first, and nothing else may read its files.
    pub fn unapproved_reads(&self, template: &Template) -> Vec<PathBuf> {
        let mut places: Vec<_> = Reach::of_template(template)
            .filter(|reach| !self.vetted.contains(reach))
            .flat_map(|reach| reach.places(self.folder()))
            .filter(|place| !self.is_within_folder(place))
            .collect();
        places.dedup();
        places
    }

    /// Whether an agent has chosen where `template` writes, or under which names.
    pub fn has_unapproved_outputs(&self, template: &Template) -> bool {
        Reach::outputs_of(template).iter().any(|reach| !self.vetted.contains(reach))
    }

    pub(super) fn awaits_approval(&self, template: &Template) -> Option<Diagnostic> {
        let message = "an agent has set this template to read outside the config's folder";
        let note =
            Diagnostic::note(Code::FsNeedsApproval, message).with_hint("a run will ask the person first");
        (!self.unapproved_reads(template).is_empty()).then(|| note.at_path(template.path("data_dir")))
    }

    /// Hidden files and folders do not count: a config in the home folder is no key to `.ssh`, nor to a book.
    pub fn is_within_folder(&self, place: &Path) -> bool {
        let inner = place.strip_prefix(resolve(self.folder()));
        self.owns_folder
            && inner.is_ok_and(|inner| !inner.iter().any(is_hidden))
            && book_around(place) == book_around(self.folder())
    }
}

impl Workspace {
    /// The person has allowed what these templates read.
    pub fn approve_reads(&self, shown: &Snapshot, templates: &[&Arc<Template>]) {
        self.approve(shown, templates.iter().flat_map(|template| Reach::of_template(template)));
    }

    /// The person has allowed where these templates write.
    pub fn approve_writes(&self, shown: &Snapshot, templates: &[&Arc<Template>]) {
        self.approve(shown, templates.iter().flat_map(|template| Reach::outputs_of(template)));
    }

    fn approve(&self, shown: &Snapshot, allowed: impl Iterator<Item = Reach>) {
        self.amend(|next| {
            if next.path == shown.path {
                for reach in allowed {
                    Arc::make_mut(&mut next.suspect).remove(&reach);
                    Arc::make_mut(&mut next.vetted).insert(reach);
                }
                next.check();
            }
        });
    }

    /// An error if `template` would read or write in the private folder, which nobody can allow.
    pub fn trespass(&self, folder: &Path, template: &Template) -> Option<Diagnostic> {
        let is_private = |path: &Path| resolve(path).starts_with(&self.private_folder);
        let named = Reach::of_template(template).map(|reach| reach.path).chain(template.output_dir.clone());
        let inputs = folder.join(&template.data_dir);
        let links = unusual_files(&inputs);
        let path = named.map(|path| folder.join(path)).chain(links).find(|path| is_private(path))?;
        let message = format!("'{}' is in the app's private folder", path.display());
        let error =
            Diagnostic::error(Code::FsPrivateFolder, message).with_hint("keep exports and maps elsewhere");
        Some(error.at_path(template.path("data_dir")))
    }

    /// Whether a preview may read `template`'s files, and if not, why. Once the `allow_reading` command
    /// has been through, the only reason left is the private folder.
    pub fn may_read(&self, snapshot: &Snapshot, template: &Template) -> Result<(), Box<Diagnostic>> {
        let obstacle =
            snapshot.awaits_approval(template).or_else(|| self.trespass(snapshot.folder(), template));
        obstacle.map_or(Ok(()), |finding| Err(finding.into()))
    }
}
