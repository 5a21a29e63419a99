//! `symbols.json`: the tickers that a person has given the app without a book. A book gets them once, whichever
//! program makes it. Keys that a later release adds to the file are kept.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{exists, store};
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::map::Map;

/// The app's own folder. It is found from the home folder alone, because agent hosts strip the environment.
pub fn private_folder() -> Option<PathBuf> {
    let data = cfg_select! {
        target_os = "macos" => "Library/Application Support",
        windows => r"AppData\Roaming",
        _ => ".local/share",
    };
    Some(std::env::home_dir()?.join(data).join("bxp-gui"))
}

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

pub struct RememberedTickers(PathBuf);

impl RememberedTickers {
    pub fn in_folder(private_folder: &Path) -> Self {
        Self(private_folder.join("symbols.json"))
    }

    /// There are none once they have moved to the book in this folder.
    pub fn not_in(&self, book: &Path) -> Fallible<Map> {
        let stored = self.stored()?;
        let has_moved = exists(book) && book.canonicalize().is_ok_and(|book| stored.moved_to.contains(&book));
        Ok(stored.symbols.into_iter().filter(|_| !has_moved).collect())
    }

    /// They stay in the file too, for an earlier release and for a book in another place.
    pub fn note_moved(&self, book: &Path) -> Fallible<()> {
        self.change(|stored| stored.moved_to.extend(book.canonicalize()))
    }

    /// An empty ticker forgets the key.
    pub fn set(&self, key: &str, ticker: &str) -> Fallible<()> {
        self.change(|stored| match ticker {
            "" => _ = stored.symbols.remove(key),
            _ => _ = stored.symbols.insert(key.to_owned(), ticker.to_owned()),
        })
    }

    /// Starts from the file, which another program may have changed, and never replaces one that it cannot read.
    fn change(&self, change: impl FnOnce(&mut Stored)) -> Fallible<()> {
        let mut stored = self.stored()?;
        change(&mut stored);
        // A book that takes the place of one that is gone needs the tickers again.
        stored.moved_to.retain(|book| exists(book));
        let json = serde_json::to_vec_pretty(&stored).map_err(|error| self.unusable(&error.into()))?;
        store::write(&self.0, [json])?;
        #[cfg(unix)]
        fs::set_permissions(&self.0, std::os::unix::fs::PermissionsExt::from_mode(0o600))
            .map_err(|error| self.unusable(&error))?;
        Ok(())
    }

    fn stored(&self) -> Fallible<Stored> {
        match fs::read(&self.0).and_then(|bytes| Ok(serde_json::from_slice(&bytes)?)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                let (symbols, moved_to, rest) = Default::default();
                Ok(Stored { version: 1, symbols, moved_to, rest })
            }
            read => read.map_err(|error| self.unusable(&error)),
        }
    }

    /// A warning, since an import can do without them.
    fn unusable(&self, error: &io::Error) -> Box<Diagnostic> {
        let message = format!("cannot use the remembered tickers in '{}': {error}", self.0.display());
        Diagnostic::warning(Code::ImportSymbols, message).with_hint("mend or remove that file").into()
    }
}
