//! `symbols.json`: the tickers that the person has given. Keys that a later release adds are kept.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use bxp_engine::map::Map;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::private;
use crate::refusal::Refusal;

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    /// From an ISIN, a broker's symbol or a name to a ticker.
    symbols: BTreeMap<String, String>,
    #[serde(flatten)]
    rest: serde_json::Map<String, Value>,
}

pub struct SymbolFile(PathBuf);

impl SymbolFile {
    pub fn in_folder(private_folder: &Path) -> Self {
        Self(private_folder.join("symbols.json"))
    }

    pub fn read(&self) -> Result<Map, Refusal> {
        Ok(self.stored()?.symbols.into_iter().collect())
    }

    /// Starts from the file, which another app may have changed, and never replaces one that it cannot read.
    pub fn set(&self, key: &str, ticker: &str) -> Result<(), Refusal> {
        let mut stored = self.stored()?;
        match ticker {
            "" => stored.symbols.remove(key),
            _ => stored.symbols.insert(key.to_owned(), ticker.to_owned()),
        };
        private::write_durably(&self.0, serde_json::to_vec_pretty(&stored).map_err(Refusal::failed)?)?;
        Ok(())
    }

    fn stored(&self) -> Result<Stored, Refusal> {
        match fs::read(&self.0).and_then(|bytes| Ok(serde_json::from_slice(&bytes)?)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                Ok(Stored { version: 1, symbols: BTreeMap::new(), rest: serde_json::Map::new() })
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
