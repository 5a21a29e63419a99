//! The sources, and converting files by whichever of them fits.

mod catalog;
mod draft;
mod import;
mod profile;
mod recognise;
mod save;
mod settings;
mod signature;
mod source;
mod table;
mod tailoring;

pub use catalog::Catalog;
pub use draft::{
    Booking, Direction, Form, Guess, MappedColumn, Mapping, Outline, Role, RowKind, Signs, Status, Summary,
    draft, outline,
};
pub(crate) use import::side_by_side;
pub use import::{FileReading, Import, ImportedFile, import, import_each, read_each};
pub use profile::{ColumnProfile, KindProfile, Privacy, Profile};
pub use recognise::{Fit, rank};
pub use save::{Originals, Unsaved, save};
pub use settings::{Options, Settings};
pub use source::{Layout, Source};
pub use tailoring::Tailoring;
