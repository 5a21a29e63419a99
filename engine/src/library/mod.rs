//! The sources, and converting files by whichever of them fits.

mod catalog;
mod draft;
mod import;
mod project;
mod recognise;
mod save;
mod settings;
mod signature;
mod source;
mod tailoring;

pub use catalog::Catalog;
pub use draft::{Outline, draft, outline};
pub use import::{Import, ImportedFile, import, import_each};
pub use project::Project;
pub use recognise::{Fit, rank};
pub use save::{Originals, save};
pub use settings::{Options, Settings};
pub use source::{Layout, Source};
pub use tailoring::Tailoring;
