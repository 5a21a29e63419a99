//! All of a book's exports as one ledger, with each row in the account that the book gives it.

use indexmap::IndexSet;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::exports::ExportsFolder;
use super::{Book, BookAccount, KeptExport};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::ledger::{Account, Export};
use crate::library::{self, FileReading, Import, Options, Settings};

pub struct History {
    /// In the order in which they were added. `import.files` refers to them by index.
    pub exports: Vec<KeptExport>,
    /// Those of the config, and any further one that a folder or a file names.
    pub accounts: Vec<BookAccount>,
    pub import: Import,
    pub options: Options,
    /// About the book's folder.
    pub(super) findings: Vec<Diagnostic>,
}

/// The accounts that a file's tables speak of.
pub(super) fn stated_accounts(reading: &FileReading) -> IndexSet<Account> {
    reading.exports.iter().flat_map(Export::accounts).cloned().collect()
}

/// The place of the account with this key. A folder that the config does not know is an account all the same.
pub(super) fn of_folder(accounts: &mut Vec<BookAccount>, key: &str) -> usize {
    accounts.iter().position(|account| account.key == key).unwrap_or_else(|| {
        accounts.push(BookAccount {
            key: key.to_owned(),
            ..BookAccount::new(key, &Account::default(), accounts)
        });
        accounts.len() - 1
    })
}

/// The place of one of the several accounts of a file that lies in the folder of `home`.
pub(super) fn of_stated(accounts: &mut Vec<BookAccount>, stated: &Account, home: Option<usize>) -> usize {
    let mut places = home.into_iter().chain(0..accounts.len());
    places.find(|&place| accounts[place].stated == *stated).unwrap_or_else(|| {
        accounts.push(BookAccount::new(&stated.with_number(), stated, accounts));
        accounts.len() - 1
    })
}

/// A file is of its folder's account. But one whose rows were all unknown when it was added may state a
/// number now that they are taught.
pub(super) fn of_lone_file(accounts: &mut [BookAccount], stated: &Account, home: usize) -> usize {
    if stated.number.is_empty() || !accounts[home].stated.number.is_empty() {
        return home;
    }
    accounts.iter().position(|account| account.stated == *stated).unwrap_or_else(|| {
        accounts[home].stated = stated.clone();
        home
    })
}

pub(super) fn read(exports: &[&KeptExport], accounts: &[BookAccount], options: &Options) -> Vec<FileReading> {
    let with_settings = |export: &&KeptExport| {
        let account = accounts.iter().find(|account| account.key == export.account);
        let settings = account.map(|account| account.settings_of(&export.input.name)).unwrap_or_default();
        // A source of the person's own may have got another id since.
        let source = settings.source.clone().filter(|id| options.catalog.has(id));
        (export.input.clone(), Settings { source, ..settings })
    };
    library::read_each(&Vec::from_iter(exports.iter().map(with_settings)), options)
}

impl Book {
    pub fn history(&self) -> Fallible<History> {
        Ok(History::of(self.options()?, self.accounts()?, self.exports_folder()?))
    }
}

impl History {
    pub(super) fn of(options: Options, mut accounts: Vec<BookAccount>, stored: ExportsFolder) -> Self {
        let ExportsFolder { exports, findings, .. } = stored;
        let mut readings = read(&Vec::from_iter(&exports), &accounts, &options);
        for ((kept, reading), rank) in exports.iter().zip(&mut readings).zip(1..) {
            let (home, has_several) =
                (of_folder(&mut accounts, &kept.account), stated_accounts(reading).len() > 1);
            for (export, table) in reading.exports.iter_mut().zip(0..) {
                export.keep_as(xxh3_64_with_seed(kept.digest.as_bytes(), table), rank);
                export.assign_accounts(|stated| {
                    let place = match has_several {
                        true => of_stated(&mut accounts, stated, Some(home)),
                        false => of_lone_file(&mut accounts, stated, home),
                    };
                    accounts[place].assignment(stated)
                });
            }
        }
        Self { import: Import::of(readings, &options), exports, accounts, options, findings }
    }

    /// How the export was read.
    pub fn settings_of(&self, export: &KeptExport) -> Settings {
        let account = self.accounts.iter().find(|account| account.key == export.account);
        account.map(|account| account.settings_of(&export.input.name)).unwrap_or_default()
    }

    /// All but those of a target.
    pub fn findings(&self) -> impl Iterator<Item = &Diagnostic> {
        self.findings.iter().chain(self.import.diagnostics()).chain(self.import.ledger.diagnostics())
    }

    pub fn account_named(&self, name: &str) -> Option<&BookAccount> {
        self.accounts.iter().find(|account| account.name == name)
    }

    /// The export that has the table with this label.
    pub fn export_of(&self, label: &str) -> Option<&KeptExport> {
        self.import.files.iter().find(|file| file.label == label).map(|file| &self.exports[file.input])
    }
}
