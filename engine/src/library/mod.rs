//! The built-in sources, and converting files by whichever of them fits.

mod catalog;
mod draft;
mod import;
mod parts;
mod project;
mod recognise;

pub use catalog::{Layout, Source, Tailoring, layouts, select, sources};
pub use draft::{Outline, draft, outline};
pub use import::{Import, ImportedFile, Options, import};
pub use project::Project;
pub use recognise::{Fit, rank};
