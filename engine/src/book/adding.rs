//! Takes new exports into a book. A file goes to the account that it names, else to the one that shared ids or
//! a continuing balance prove. Otherwise the person is asked.

use std::fs;
use std::io::Read;

use super::exports::{ExportsFolder, path_of};
use super::history::{of_folder, of_lone_file, of_stated, read, stated_accounts};
use super::sources::{point_source_at, source_id};
use super::{Book, BookAccount, History, KeptExport, edits, store};
use crate::diagnostic::{Code, Diagnostic, Fallible, Remedy, quoted};
use crate::ledger::{Account, Evidence, with_suffix};
use crate::library::{self, FileReading, ImportedFile, Options, Settings};
use crate::run::unwritable;
use crate::source::{Input, unreadable};

pub struct NewExport {
    pub input: Input,
    /// What the person says about it. An `account` moves an export that the book has already.
    pub settings: Settings,
    /// Its account is the person's only one at its source.
    pub is_only_account: bool,
}

/// What became of one new export.
#[derive(Clone, Default)]
pub struct Addition {
    /// `None` if it was not kept. The findings then say why.
    pub placement: Option<Placement>,
    /// Its tables.
    pub files: Vec<ImportedFile>,
    pub findings: Vec<Diagnostic>,
    /// If its account is in doubt, the names of those that it may be of.
    pub candidates: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Placement {
    /// Within the book.
    pub path: String,
    /// Their names.
    pub accounts: Vec<String>,
    /// Where the book had it before.
    pub earlier_path: Option<String>,
}

/// A new export on its way in.
struct Arrival<'a> {
    new: &'a NewExport,
    bytes: Vec<u8>,
    /// Its place among the kept exports, if it is there already.
    kept: Option<usize>,
    /// Those with which it was read.
    settings: Settings,
    reading: FileReading,
    /// The places of its accounts, once they are known.
    accounts: Vec<usize>,
}

impl Arrival<'_> {
    fn source(&self) -> Option<String> {
        let mut sources = self.reading.files.iter().filter_map(|file| file.layout.as_ref().map(source_id));
        sources.next().filter(|first| sources.all(|other| other == *first))
    }

    fn doubts(&self, remedy: Remedy) -> bool {
        self.reading
            .diagnostics
            .iter()
            .any(|found| found.remedy == Some(remedy) && found.severity != crate::diagnostic::Severity::Note)
    }

    fn is_usable(&self) -> bool {
        !self.reading.diagnostics.iter().any(Diagnostic::is_error)
            && self.reading.files.iter().any(|file| file.counts.records > 0)
    }

    /// The account as its file has it, and whether the file itself says so rather than its source.
    fn stated(&self) -> (Account, bool) {
        let usual =
            self.reading.files.iter().find_map(|file| Some(file.layout.as_ref()?.template.account.clone()));
        let usual = Account { name: usual.unwrap_or_default(), number: String::new() };
        let stated = stated_accounts(&self.reading).pop().unwrap_or_else(|| usual.clone());
        let is_named = stated != usual;
        (stated, is_named)
    }

    fn evidence(&self) -> Evidence {
        self.reading.exports.iter().collect()
    }
}

struct Sorting<'a> {
    options: &'a Options,
    stored: &'a ExportsFolder,
    accounts: Vec<BookAccount>,
    /// Of each account's exports, once it is needed.
    evidence: foldhash::HashMap<usize, Evidence>,
}

impl Book {
    /// The history as it would be with these files added, and what would become of each. It changes nothing.
    pub fn history_with(&self, files: &[NewExport]) -> Fallible<(History, Vec<Addition>)> {
        let (options, mut stored) = (self.options()?, self.exports_folder()?);
        let (arrivals, mut accounts) = sort(files, &options, &stored, self.accounts()?)?;
        let additions = place_all(&arrivals, &mut accounts, &mut stored);
        let is_still_missing = |path: &String| stored.missing.iter().any(|missing| missing.path == *path);
        stored.findings.retain(|found| {
            found.code != Code::BookExportMissing || found.file.as_ref().is_some_and(is_still_missing)
        });
        Ok((History::of(options, accounts, stored), additions))
    }

    /// Keeps each export that can be read and whose account is known.
    pub fn add(&mut self, files: &[NewExport]) -> Fallible<Vec<Addition>> {
        self.need_lock()?;
        let (options, before, mut stored) = (self.options()?, self.accounts()?, self.exports_folder()?);
        let (arrivals, mut accounts) = sort(files, &options, &stored, before.clone())?;
        let additions = place_all(&arrivals, &mut accounts, &mut stored);
        let moves = additions.iter().zip(&arrivals);
        let moves: Vec<_> =
            moves.filter_map(|(it, arrival)| Some((it.placement.clone()?, arrival))).collect();
        if moves.is_empty() {
            return Ok(additions);
        }
        // The settings come first, so that an export is never there without them.
        self.change_config(|text| {
            let mut text = accounts.iter().try_fold(text.to_owned(), |text, account| {
                edits::store_account(&text, account, before.iter().find(|earlier| earlier.key == account.key))
            })?;
            let mut folders = indexmap::IndexMap::new();
            for (placement, arrival) in &moves {
                let layouts = arrival.reading.files.iter().filter_map(|file| file.layout.as_ref());
                for own in layouts.filter(|layout| layout.source.is_own()) {
                    folders.entry(&own.template.id).or_insert(placement.folder());
                }
            }
            for (id, folder) in folders {
                text = point_source_at(&text, id, folder)?;
            }
            Ok(text)
        })?;
        for (Placement { path, earlier_path, .. }, Arrival { bytes, .. }) in moves {
            let to = self.folder.join(&path);
            match earlier_path {
                None => store::write(&to, [bytes])?,
                Some(earlier) if earlier == path => {}
                Some(earlier) => store::create_private_folder(to.parent().unwrap_or(&to))
                    .and_then(|()| fs::rename(self.folder.join(earlier), &to))
                    .map_err(|error| unwritable(&to, &error))?,
            }
        }
        self.write_index(&stored.index())?;
        Ok(additions)
    }
}

impl Placement {
    /// Within the book.
    pub fn folder(&self) -> &str {
        self.path.rsplit_once('/').map_or("", |(folder, _)| folder)
    }
}

fn place_all(
    arrivals: &[Arrival],
    accounts: &mut [BookAccount],
    stored: &mut ExportsFolder,
) -> Vec<Addition> {
    let place = |arrival: &Arrival| {
        let addition = arrival.addition(accounts);
        Addition { placement: arrival.place(accounts, stored), ..addition }
    };
    let additions = arrivals.iter().map(place).collect();
    stored.missing.retain(|missing| stored.exports.iter().all(|export| export.digest != missing.digest));
    additions
}

/// Reads the files, and finds the account of each as far as that is certain.
fn sort<'a>(
    files: &'a [NewExport],
    options: &Options,
    stored: &ExportsFolder,
    accounts: Vec<BookAccount>,
) -> Fallible<(Vec<Arrival<'a>>, Vec<BookAccount>)> {
    let mut sorting = Sorting { options, stored, accounts, evidence: Default::default() };
    let mut arrivals = files.iter().map(|new| sorting.arrival(new)).collect::<Fallible<Vec<_>>>()?;
    let inputs: Vec<_> = arrivals.iter().map(|it| (it.new.input.clone(), it.settings.clone())).collect();
    for (arrival, reading) in arrivals.iter_mut().zip(library::read_each(&inputs, options)) {
        arrival.reading = reading;
        sorting.recall_settings(arrival);
    }
    let stated: Vec<_> = arrivals.iter().map(|arrival| arrival.stated().0).collect();
    let folders: Vec<_> = arrivals
        .iter()
        .map(|it| (it.kept.map(|place| &stored.exports[place].account), &it.new.settings.account))
        .collect();
    let given = |key: &str, name: &str| {
        folders
            .iter()
            .filter(|(own, given)| own.is_some_and(|own| own == key) && given.as_deref() == Some(name))
            .count()
    };
    // One file may prove the account of the next, in whatever order they are given.
    loop {
        let mut has_placed = false;
        for arrival in arrivals.iter_mut().filter(|it| it.accounts.is_empty() && it.is_usable()) {
            arrival.accounts = sorting.place(arrival, &stated, &given);
            if let [only] = arrival.accounts[..] {
                sorting.evidence_of(only).extend(&arrival.reading.exports);
                sorting.accounts[only].is_only |= arrival.new.is_only_account;
            }
            has_placed |= !arrival.accounts.is_empty();
        }
        if !has_placed {
            return Ok((arrivals, sorting.accounts));
        }
    }
}

impl Sorting<'_> {
    fn arrival<'a>(&mut self, new: &'a NewExport) -> Fallible<Arrival<'a>> {
        new.settings.check(&self.options.catalog)?;
        let bytes = read_whole(&new.input).map_err(|error| error.in_file(&new.input.label))?;
        let digest = super::exports::digest(&bytes);
        let kept = self.stored.exports.iter().position(|export| export.digest == digest);
        let known = kept.map(|place| &self.stored.exports[place]).map(|export| {
            let place = of_folder(&mut self.accounts, &export.account);
            self.accounts[place].settings_of(&export.input.name)
        });
        let settings = Settings { account: None, ..new.settings.or(&known.unwrap_or_default()) };
        Ok(Arrival { new, bytes, kept, settings, reading: FileReading::default(), accounts: Vec::new() })
    }

    /// Where a file leaves doubt, it gets the answers that were given for its account, or for all at its source.
    fn recall_settings(&self, arrival: &mut Arrival) {
        for _ in 0..3 {
            let may_be_its = |account: &&BookAccount| match &arrival.new.settings.account {
                Some(name) => account.is_called(name),
                None => arrival.source().is_some_and(|id| account.settings.source == Some(id)),
            };
            let mut answers = self.accounts.iter().filter(may_be_its).map(|account| Settings {
                encoding: account.settings.encoding.filter(|_| arrival.doubts(Remedy::GiveEncoding)),
                date_order: account.settings.date_order.filter(|_| arrival.doubts(Remedy::GiveDateOrder)),
                account_currency: account
                    .settings
                    .account_currency
                    .clone()
                    .filter(|_| arrival.doubts(Remedy::GiveCurrency)),
                ..Settings::default()
            });
            let answer = answers.next().filter(|first| answers.all(|other| other == *first));
            let Some(settings) =
                answer.map(|it| arrival.settings.or(&it)).filter(|it| *it != arrival.settings)
            else {
                return;
            };
            arrival.reading =
                library::read_each(&[(arrival.new.input.clone(), settings.clone())], self.options).remove(0);
            arrival.settings = settings;
        }
    }

    fn evidence_of(&mut self, place: usize) -> &mut Evidence {
        self.evidence.entry(place).or_insert_with(|| {
            let own: Vec<_> = self
                .stored
                .exports
                .iter()
                .filter(|export| export.account == self.accounts[place].key)
                .collect();
            let mut readings = read(&own, &self.accounts, self.options);
            readings.retain(|reading| match Vec::from_iter(stated_accounts(reading)).as_slice() {
                [only] => of_lone_file(&mut self.accounts, only, place) == place,
                _ => true,
            });
            readings.iter().flat_map(|reading| &reading.exports).collect()
        })
    }

    /// Gives none if it cannot tell. `others` are the accounts that all the new files state, and `given` counts
    /// the exports of the account with a key that are given a name.
    fn place(
        &mut self,
        arrival: &Arrival,
        others: &[Account],
        given: &impl Fn(&str, &str) -> usize,
    ) -> Vec<usize> {
        let kept =
            arrival.kept.map(|place| of_folder(&mut self.accounts, &self.stored.exports[place].account));
        let named = arrival.new.settings.account.as_deref();
        let several = stated_accounts(&arrival.reading);
        if several.len() > 1 {
            let places = several
                .iter()
                .filter(|_| named.is_none())
                .map(|stated| of_stated(&mut self.accounts, stated, kept));
            return places.collect();
        }
        let (stated, is_named) = arrival.stated();
        let found = match (named, kept) {
            (Some(name), _) => {
                self.accounts.iter().position(|account| account.is_called(name)).or_else(|| {
                    // To give all of an account's exports a new name is to rename it.
                    let count = |place: usize| {
                        self.stored.exports.iter().filter(|it| it.account == self.accounts[place].key).count()
                    };
                    let renamed =
                        kept.filter(|&place| count(place) <= given(&self.accounts[place].key, name))?;
                    self.accounts[renamed].name = name.to_owned();
                    Some(renamed)
                })
            }
            (None, Some(kept)) => Some(of_lone_file(&mut self.accounts, &stated, kept)),
            (None, None) => match self.recognise(arrival, &stated, is_named) {
                Ok(found) => found,
                Err(InDoubt) => return Vec::new(),
            },
        };
        let place = found.unwrap_or_else(|| {
            let has_namesake = others
                .iter()
                .chain(self.accounts.iter().map(|it| &it.stated))
                .any(|it| it.name == stated.name && it.number != stated.number);
            let usual = if has_namesake { stated.with_number() } else { stated.name.clone() };
            self.accounts.push(BookAccount::new(named.unwrap_or(&usual), &stated, &self.accounts));
            self.accounts.len() - 1
        });
        let account = &mut self.accounts[place];
        if account.stated.name.is_empty()
            || account.stated.name == stated.name && account.stated.number.is_empty()
        {
            account.stated = stated;
        }
        account.settings.source = account.settings.source.take().or(arrival.source());
        vec![place]
    }

    /// `None` is a new account.
    fn recognise(
        &mut self,
        arrival: &Arrival,
        stated: &Account,
        is_named: bool,
    ) -> Result<Option<usize>, InDoubt> {
        // An account without a number may be this one, unless it has no rows or its exports show another.
        let is_open = |known: &Account| {
            known.name == stated.name && known.number.is_empty() && !stated.number.is_empty()
        };
        let mut empty =
            Vec::from_iter((0..self.accounts.len()).filter(|&place| is_open(&self.accounts[place].stated)));
        empty.retain(|&place| self.evidence_of(place).is_empty());
        let places = |fits: &dyn Fn(&Account) -> bool| {
            Vec::from_iter((0..self.accounts.len()).filter(|&it| fits(&self.accounts[it].stated)))
        };
        let candidates = match places(&|known| known == stated) {
            same if is_named && same.len() == 1 => return Ok(Some(same[0])),
            same if is_named && !same.is_empty() => same,
            _ => places(&|known| {
                known.name == stated.name && (known.number.is_empty() || stated.number.is_empty())
            }),
        };
        let candidates = Vec::from_iter(candidates.into_iter().filter(|place| !empty.contains(place)));
        match candidates[..] {
            [] => return Ok(None),
            [only] if self.accounts[only].is_only || arrival.new.is_only_account => return Ok(Some(only)),
            _ => {}
        }
        let evidence = arrival.evidence();
        match Vec::from_iter(
            candidates.into_iter().filter(|&place| self.evidence_of(place).continues(&evidence)),
        )[..]
        {
            [proven] => Ok(Some(proven)),
            _ => Err(InDoubt),
        }
    }
}

struct InDoubt;

impl Arrival<'_> {
    fn addition(&self, accounts: &[BookAccount]) -> Addition {
        let (label, mut findings) = (&self.new.input.label, self.reading.diagnostics.clone());
        let mut candidates = Vec::new();
        if self.is_usable() && self.accounts.is_empty() {
            let stated = stated_accounts(&self.reading);
            let error = if stated.len() > 1 {
                let names: Vec<_> =
                    stated.iter().map(|account| quoted(&account.with_number()).to_string()).collect();
                Diagnostic::error(
                    Code::BookAccountInDoubt,
                    format!("it holds the accounts {}, so it cannot be given one", names.join(", ")),
                )
                .with_hint("add it without naming an account, and rename them in the book")
            } else {
                let source = self.stated().0.name;
                candidates
                    .extend(accounts.iter().filter(|it| it.stated.name == source).map(|it| it.name.clone()));
                let known: Vec<_> = candidates.iter().map(|name| quoted(name).to_string()).collect();
                let message = format!(
                    "nothing in it shows whether it belongs to {} or to another account at {source}",
                    known.join(", ")
                );
                Diagnostic::error(Code::BookAccountInDoubt, message).with_remedy(Remedy::GiveAccount)
            };
            findings.push(error.in_file(label));
        }
        Addition { placement: None, files: self.reading.files.clone(), findings, candidates }
    }

    /// Gives it its place among the kept exports, and its account what was learnt from it.
    fn place(&self, accounts: &mut [BookAccount], stored: &mut ExportsFolder) -> Option<Placement> {
        let names = self.accounts.iter().map(|&place| accounts[place].name.clone()).collect();
        let digest = super::exports::digest(&self.bytes);
        let kept = stored.exports.iter().position(|export| export.digest == digest);
        let earlier = kept.map(|place| stored.exports[place].clone());
        let stays = |&&place: &&usize| earlier.as_ref().is_some_and(|it| it.account == accounts[place].key);
        let home = *self.accounts.iter().find(stays).or(self.accounts.first())?;
        let key = accounts[home].key.clone();

        let wanted = earlier
            .as_ref()
            .map_or_else(|| store::portable(&self.new.input.name), |it| it.input.name.clone());
        let is_free = |name: &String| {
            let path = path_of(&key, name).to_lowercase();
            !stored.exports.iter().any(|other| {
                other.digest != digest && other.account == key && other.input.label.to_lowercase() == path
            })
        };
        let name = (1..)
            .map(
                |count| {
                    if count == 1 { wanted.clone() } else { with_suffix(&wanted, &format!(" ({count})")) }
                },
            )
            .find(is_free)?;
        for account in accounts.iter_mut() {
            earlier
                .iter()
                .filter(|it| it.account == account.key)
                .for_each(|it| _ = account.files.shift_remove(&it.input.name));
        }
        accounts[home].remember(&name, &self.settings, self.source().as_deref());

        let export = KeptExport::new(&key, &name, self.bytes.clone());
        let path = export.input.label.clone();
        match kept {
            Some(place) => stored.exports[place] = export,
            None => stored.exports.push(export),
        }
        Some(Placement { path, accounts: names, earlier_path: earlier.map(|it| it.input.label) })
    }
}

impl BookAccount {
    /// An encoding or a date order holds for this file, and is the answer if a later one leaves doubt.
    fn remember(&mut self, file: &str, settings: &Settings, source: Option<&str>) {
        let usual = &mut self.settings;
        usual.account_currency = usual.account_currency.take().or_else(|| settings.account_currency.clone());
        (usual.encoding, usual.date_order) =
            (settings.encoding.or(usual.encoding), settings.date_order.or(usual.date_order));
        let source = settings.source.as_deref().or(source);
        let own = Settings {
            // An empty source has the file recognised afresh, as an archive of several sources must be.
            source: (usual.source.is_some() && source != usual.source.as_deref())
                .then(|| source.unwrap_or_default().to_owned()),
            account_currency: settings
                .account_currency
                .clone()
                .filter(|code| Some(code) != usual.account_currency.as_ref()),
            encoding: settings.encoding,
            date_order: settings.date_order,
            ..Settings::default()
        };
        if own != Settings::default() {
            self.files.insert(file.to_owned(), own);
        }
    }
}

fn read_whole(input: &Input) -> Fallible<Vec<u8>> {
    let mut bytes = Vec::new();
    input.bytes()?.read_from(0)?.read_to_end(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}
