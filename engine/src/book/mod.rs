//! A person's exports, settings and past imports, as a plain folder. The exports and the config are the truth:
//! cash, holdings and what is new are worked out afresh each time.

mod accounts;
mod adding;
mod deliveries;
mod difference;
mod edits;
mod exports;
mod history;
mod remembered;
mod sources;
mod stamp;
mod status;
mod store;
mod sync;
mod tables;
mod teaching;

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

pub use accounts::BookAccount;
pub use adding::{Addition, NewExport, Placement};
pub use deliveries::PastDelivery;
pub use difference::{Change, Figures};
pub use edits::{
    carry_over, rename_account, set as set_key, set_category, set_only_account, set_ticker, with_tickers,
};
pub use exports::KeptExport;
pub use history::History;
pub use remembered::{RememberedTickers, private_folder};
pub use sources::{
    SAMPLES, add_rule, add_source, extend_source, point_source_at, remove_rule, unused_source_id,
};
pub use stamp::Stamp;
pub use status::{AccountStatus, Status, TrackerStatus};
pub use sync::{Holds, Plan, SyncRequest, Synced};
pub use tables::{Table, TableRows};
pub use teaching::{MEANINGS, Meaning, UnknownKind, unknown_kinds};

use crate::config::{self, Loaded};
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::ledger::{Bookkeeping, CATEGORY_MAP, JOURNAL_ACCOUNT_MAP, SYMBOL_MAP};
use crate::library::{Catalog, Options};
use crate::map::Map;
use crate::run::{BOOK_EXPORTS, BOOK_INDEX, read_map, unwritable};
use crate::source::{Input, unreadable};

pub const CONFIG: &str = "bxp-cli.json";
const LOCK: &str = ".lock";

const FIRST_CONFIG: &str = "// The settings of this book. BXP adds to them, and keeps your comments.
{
  maps: {
    // Tickers, by ISIN or by the key that BXP names.
    symbols: {},

    // Categories, by payee or by some words of a payment.
    categories: {},
  },

  // Each key is permanent, and names a folder in exports/. The names may change.
  accounts: {},

  // Your own sources, and your changes to the built-in ones.
  conversion_templates: {},
}
";

/// An open book. Other programs cannot change it until it is dropped.
pub struct Book {
    folder: PathBuf,
    text: String,
    loaded: Loaded,
    access: Access,
    _lock: Option<File>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Access {
    Read,
    Change,
}

/// `BXP/book` in the home folder.
pub fn default_folder() -> Fallible<PathBuf> {
    let error =
        || Diagnostic::error(Code::BookMissing, "there is no home folder to keep the book in; set HOME");
    Ok(std::env::home_dir().ok_or_else(error)?.join("BXP").join("book"))
}

pub fn exists(folder: &Path) -> bool {
    folder.join(CONFIG).exists()
}

/// Whether an export has ever been added. Before that, a book is only its sources and tickers.
pub fn keeps_exports(folder: &Path) -> bool {
    exists(folder) && folder.join(BOOK_EXPORTS).is_dir()
}

impl Book {
    /// For reading. It waits while another program changes the book.
    pub fn open(folder: &Path) -> Fallible<Self> {
        // A book on a medium that cannot be written has no lock, and nobody changes it.
        let lock = File::open(folder.join(LOCK)).ok().filter(|lock| lock.lock_shared().is_ok());
        Self::read(folder, Access::Read, lock)
    }

    /// It waits until no other program has the book open.
    pub fn open_to_change(folder: &Path) -> Fallible<Self> {
        if !exists(folder) {
            return Err(missing(folder));
        }
        Self::open_or_create(folder)
    }

    pub fn open_or_create(folder: &Path) -> Fallible<Self> {
        let take_lock = || {
            store::create_private_folder(folder)?;
            let lock = File::options().create(true).append(true).open(folder.join(LOCK))?;
            lock.lock().map(|()| lock)
        };
        let lock = take_lock().map_err(|error| unwritable(folder, &error))?;
        if !exists(folder) {
            store::write(&folder.join(CONFIG), [FIRST_CONFIG])?;
        }
        let book = Self::read(folder, Access::Change, Some(lock))?;
        if !folder.join(BOOK_INDEX).exists() {
            book.write_index(&[])?;
        }
        store::clear_leftovers(folder);
        Ok(book)
    }

    fn read(folder: &Path, access: Access, lock: Option<File>) -> Fallible<Self> {
        let path = folder.join(CONFIG);
        let text = fs::read_to_string(&path).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => missing(folder),
            _ => unreadable(error).in_file(path.display().to_string()).into(),
        })?;
        Ok(Self { folder: folder.to_owned(), loaded: config::load(&text), text, access, _lock: lock })
    }

    /// The book as it would be with this config. It can then no longer be changed, or deliver anything.
    pub fn with_draft(self, text: &str) -> Self {
        Self { loaded: config::load(text), text: text.to_owned(), access: Access::Read, ..self }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn loaded(&self) -> &Loaded {
        &self.loaded
    }

    /// Its sources, tickers and categories. A config with an error has none, since a rule that it lacks would lose rows.
    pub fn options(&self) -> Fallible<Options> {
        if let Some(error) = self.loaded.diagnostics.iter().find(|finding| finding.is_error()) {
            let line = error.position.map(|position| position.line as u64);
            let error = error.clone().in_file(self.folder.join(CONFIG).display().to_string());
            return Err(line
                .into_iter()
                .fold(Diagnostic { position: None, ..error }, Diagnostic::on_line)
                .into());
        }
        let catalog = Catalog::default().with_own(&self.loaded.config, &self.folder)?;
        let bookkeeping = Bookkeeping {
            categories: self.map(CATEGORY_MAP)?,
            journal_accounts: self.map(JOURNAL_ACCOUNT_MAP)?,
        };
        Ok(Options { catalog, symbols: self.symbols()?, bookkeeping, ..Options::default() })
    }

    pub fn symbols(&self) -> Fallible<Map> {
        self.map(SYMBOL_MAP)
    }

    fn map(&self, name: &str) -> Fallible<Map> {
        let Some(map) = self.loaded.document.as_ref().and_then(|config| config.node(&["maps", name])) else {
            return Ok(Map::default());
        };
        let Some(path) = map.as_str().map(|file| self.folder.join(file)) else {
            return Ok(map
                .entries()
                .iter()
                .filter_map(|entry| Some((entry.name().into(), entry.as_str()?.into())))
                .collect());
        };
        let label = path.display().to_string();
        Input::file(label.clone(), path)
            .bytes()
            .and_then(read_map)
            .map_err(|error| error.in_file(label).into())
    }

    /// Saves what `change` makes of the config's text, unless that has an error.
    pub fn change_config(&mut self, change: impl FnOnce(&str) -> Fallible<String>) -> Fallible<()> {
        self.need_lock()?;
        let text = change(&self.text)?;
        if text != self.text {
            let loaded = config::load(&text);
            if let Some(error) = loaded.diagnostics.iter().find(|finding| finding.is_error()) {
                return Err(Diagnostic { position: None, ..error.clone() }.into());
            }
            store::write(&self.folder.join(CONFIG), [&text])?;
            (self.text, self.loaded) = (text, loaded);
        }
        Ok(())
    }

    fn need_lock(&self) -> Fallible<()> {
        match self.access {
            Access::Change => Ok(()),
            Access::Read => {
                Err(Diagnostic::error(Code::BookReadOnly, "the book was opened only to be read").into())
            }
        }
    }
}

fn missing(folder: &Path) -> Box<Diagnostic> {
    let error = Diagnostic::error(Code::BookMissing, format!("there is no book in '{}'", folder.display()));
    error.with_hint("adding the first export creates it").into()
}
