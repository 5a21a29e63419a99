//! `symbols.json`: the tickers that the person has given without a book. Keys that a later release adds are kept.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use bxp_engine::map::Map;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::private;
use crate::refusal::Refusal;
use crate::workspace::resolve;

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    /// From an ISIN, a broker's symbol or a name to a ticker.
    symbols: BTreeMap<String, String>,
    /// The books that have been given them, and keep their own from then on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    moved_to: Vec<PathBuf>,
    #[serde(flatten)]
    rest: serde_json::Map<String, Value>,
}

pub struct SymbolFile(PathBuf);

impl SymbolFile {
    pub fn in_folder(private_folder: &Path) -> Self {
        Self(private_folder.join("symbols.json"))
    }

    /// None once they have moved to the book in this folder.
    pub fn not_in(&self, book: &Path) -> Result<Map, Refusal> {
        let stored = self.stored()?;
        let has_moved = stored.moved_to.contains(&resolve(book)) && bxp_engine::book::exists(book);
        Ok(stored.symbols.into_iter().filter(|_| !has_moved).collect())
    }

    /// They stay in the file too, for an earlier release and for a book in another place.
    pub fn note_moved(&self, book: &Path) -> Result<(), Refusal> {
        let mut stored = self.stored()?;
        stored.moved_to.push(resolve(book));
        self.write(&stored)
    }

    /// Starts from the file, which another app may have changed, and never replaces one that it cannot read.
    pub fn set(&self, key: &str, ticker: &str) -> Result<(), Refusal> {
        let mut stored = self.stored()?;
        match ticker {
            "" => stored.symbols.remove(key),
            _ => stored.symbols.insert(key.to_owned(), ticker.to_owned()),
        };
        // Such a book is gone, and one that takes its place needs them again.
        stored.moved_to.retain(|book| bxp_engine::book::exists(book));
        self.write(&stored)
    }

    fn write(&self, stored: &Stored) -> Result<(), Refusal> {
        private::write_durably(&self.0, serde_json::to_vec_pretty(stored).map_err(Refusal::failed)?)?;
        Ok(())
    }

    fn stored(&self) -> Result<Stored, Refusal> {
        match fs::read(&self.0).and_then(|bytes| Ok(serde_json::from_slice(&bytes)?)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                let (symbols, moved_to, rest) = Default::default();
                Ok(Stored { version: 1, symbols, moved_to, rest })
            }
            read => read.map_err(|error| {
                let file = self.0.display();
                Refusal::failed(format!(
                    "cannot read the remembered symbols in '{file}': {error}; mend or remove it"
                ))
            }),
        }
    }
}
