//! No run writes into what a book keeps.

use std::io;
use std::path::{Path, PathBuf};

/// The file that makes a folder a book.
pub const BOOK_INDEX: &str = "book.json";
pub const BOOK_EXPORTS: &str = "exports";
pub const BOOK_IMPORTS: &str = "imports";

/// The book that `path` lies in, once links are followed. The path need not exist.
pub fn book_around(path: &Path) -> Option<PathBuf> {
    let is_book = |folder: &&Path| folder.join(BOOK_INDEX).is_file() && folder.join("bxp-cli.json").is_file();
    resolved(path).ancestors().find(is_book).map(Path::to_owned)
}

fn resolved(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let mut real = PathBuf::new();
    for part in path.components() {
        match part {
            std::path::Component::ParentDir => _ = real.pop(),
            part => real.push(part),
        }
        real = real.canonicalize().unwrap_or(real);
    }
    real
}

/// An error for a path among a book's exports, imports or records.
pub fn spare_book(path: &Path) -> io::Result<()> {
    let Some(book) = book_around(path) else { return Ok(()) };
    let own = resolved(path)
        .strip_prefix(&book)
        .ok()
        .and_then(|within| Some(within.iter().next()?.to_string_lossy().to_lowercase()));
    match own {
        Some(own) if [BOOK_EXPORTS, BOOK_IMPORTS, BOOK_INDEX, "bxp-cli.json"].contains(&own.as_str()) => {
            Err(io::Error::other(format!("only the book itself writes to its {own}; choose another place")))
        }
        _ => Ok(()),
    }
}
