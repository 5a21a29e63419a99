//! Ghostfolio's activities move no cash and have no signs, and one bad row makes it refuse the whole file.

mod assets;
mod json;
mod payments;

use foldhash::HashMap;

use super::losses::{Losses, MOVES_NOTHING, NOT_TRACKED};
use super::restatement::later;
use super::sheet::Sheet;
use super::survey::Survey;
use super::trade::Trade;
use super::{Declaration, Output, Target, Tickers, Writing};
use crate::activity::Role;
use crate::summary::some_of;
use crate::{Entry, Figure, Kind, Moment, NumberFormat};
use assets::{Asset, OWN_PREFIX, currency_code};
use json::Json;
use payments::Withholdings;

pub(super) const CSV: Declaration = Declaration {
    name: "ghostfolio",
    title: "Ghostfolio",
    description: "Ghostfolio's activity import, as CSV, for accounts that it already has.",
    extension: "csv",
    further_files: &[],
    further_header: "",
    other_file_type: Some(Target::GhostfolioJson),
    number_format: None,
    tickers: Tickers::LookedUp,
    does_not_track: &[Kind::Deposit, Kind::Withdrawal, Kind::Exchange],
    write: write::<Sheet>,
    steps: |writing, outputs| {
        let survey = writing.survey();
        let accounts = survey.accounts_in_words();
        vec![
            format!("Ghostfolio needs {accounts}, spelled just so: otherwise the rows get no account."),
            import_step(writing, outputs),
            format!("Its activities move no cash, so set the cash balance yourself. {}", net_cash(&survey)),
        ]
    },
};

pub(super) const JSON: Declaration = Declaration {
    name: "ghostfolio-json",
    title: "Ghostfolio (JSON, with accounts)",
    description: "Ghostfolio's import as JSON, which also creates the accounts with their cash.",
    extension: "json",
    other_file_type: Some(Target::Ghostfolio),
    does_not_track: &[],
    write: write::<Json>,
    steps: |writing, outputs| {
        let survey = writing.survey();
        let (accounts, cash) = (survey.accounts_in_words(), net_cash(&survey));
        vec![
            import_step(writing, outputs),
            format!(
                "If it already had {accounts}, or the files lack the beginning, set the cash balance yourself. {cash}"
            ),
        ]
    },
    ..CSV
};

fn import_step(writing: &Writing, outputs: &[Output]) -> String {
    format!(
        "Under Portfolio > Activities, choose Import Activities and {}. If it calls a symbol not valid, give that \
         security another ticker, or one that starts with {OWN_PREFIX} if Yahoo has none.",
        writing.file(&outputs[0])
    )
}

fn net_cash(survey: &Survey) -> String {
    let sums = survey.accounts().map(|account| {
        let sums = account.cash.iter().map(|cash| format!("{} {}", cash.net.as_money(), cash.currency));
        format!("'{}' by {}", account.name, sums.collect::<Vec<_>>().join(" and "))
    });
    format!("These files change that of {}.", some_of(sums).unwrap_or_default())
}

/// Its readers keep a number in a double, and the one for CSV leaves a larger one as text.
const LARGEST_NUMBER: Figure = Figure::scaled(1 << 53, 0);

#[derive(Clone, Copy)]
struct ImportRow<'a> {
    moment: Moment,
    action: &'static str,
    asset: Asset<'a>,
    currency: &'a str,
    /// The quantity, the price and the fee.
    figures: [Figure; 3],
    /// What tells a further row of an activity from its first.
    part: &'static str,
}

/// One stretch's rows, in one of the two kinds of file.
trait File {
    /// Whether `complete` changes what the stretches gave, none of which may then leave before.
    const IS_COMPLETED: bool = false;

    fn start() -> Self;
    fn push(&mut self, entry: Entry, row: ImportRow);
    fn finish(self) -> Output;
    /// Adds what goes around the rows of all stretches.
    fn complete(_: &mut Output, _: &mut Writing, _: &[Asset]) {}
}

impl File for Sheet {
    fn start() -> Self {
        Self::new("Date,Action,Code,DataSource,Currency,Quantity,Price,Fee,Account,Note", NumberFormat::Point)
    }

    fn push(&mut self, entry: Entry, row: ImportRow) {
        // Its reader takes these for truth values, but only in one case throughout.
        let code = match row.asset.code {
            "TRUE" | "true" => "True",
            "FALSE" | "false" => "False",
            code => code,
        };
        let [quantity, price, fee] = row.figures;
        self.moment(row.moment).word(row.action).text(code).word(row.asset.data_source()).word(row.currency);
        self.number(quantity).number(price).number(fee).text(entry.account());
        self.comment_on_part(entry, row.part).end();
    }

    fn finish(self) -> Output {
        self.into_output("")
    }
}

struct Writer<'a, F> {
    file: F,
    target: &'static Declaration,
    /// By the index that activities hold.
    assets: &'a [Asset<'a>],
    withheld: Withholdings,
    /// The latest time that was written for each asset that a conversion has touched.
    converted: HashMap<Asset<'a>, Moment>,
    losses: &'a mut Losses,
}

fn write<F: File>(writing: &mut Writing) -> Vec<Output> {
    let codes: Vec<_> = writing.ledger.listings.iter().map(assets::code).collect();
    let assets: &Vec<_> =
        &codes.iter().map(|(code, is_manual)| Asset { code, is_manual: *is_manual }).collect();
    let cancelled = payments::cancelled(&writing.whole(), &mut writing.losses);
    let (target, held_back) = (writing.target, writing.drain.take_if(|_| F::IS_COMPLETED));
    let mut outputs = writing.write(|stretch, losses| {
        let standing = stretch.placed_entries().filter(|(place, _)| !cancelled.contains(place));
        let withheld = Withholdings::of(standing.map(|(_, entry)| entry));
        let converted = HashMap::default();
        let mut writer = Writer { file: F::start(), target, assets, withheld, converted, losses };
        for (place, entry) in stretch.placed_entries() {
            match entry.kind {
                _ if !entry.shares().is_zero() => {
                    Trade::all_of(entry, writer.losses).for_each(|trade| writer.trade(entry, &trade));
                }
                Kind::Split => writer.losses.leave_out_split(entry),
                _ if cancelled.contains(&place) => {
                    writer.losses.leave_out(entry, "it and its reversal cancel out")
                }
                _ if entry.amount().is_zero() => writer.losses.leave_out(entry, MOVES_NOTHING),
                _ => writer.payment(entry),
            }
        }
        [writer.file.finish()]
    });
    F::complete(&mut outputs[0], writing, assets);
    writing.drain = held_back;
    outputs
}

impl<F: File> Writer<'_, F> {
    fn trade(&mut self, entry: Entry, trade: &Trade) {
        let Some(currency) = currency_code(&trade.currency) else { return self.refuse_currency(entry) };
        let row = ImportRow {
            moment: self.in_turn(entry, trade.moment),
            action: if trade.buys { "buy" } else { "sell" },
            asset: self.assets[entry.security as usize],
            currency: if trade.in_pence { "GBp" } else { currency },
            figures: [trade.quantity, trade.price, trade.fee],
            part: trade.part,
        };
        self.push(entry, row);
    }

    /// Ghostfolio shuffles trades that have one time. If new shares keep the ticker, their cost depends on the old
    /// ones leaving first, and a fraction must arrive before it is sold. So each of those is a minute later.
    fn in_turn(&mut self, entry: Entry, moment: Moment) -> Moment {
        let asset = self.assets[entry.security as usize];
        match self.converted.get_mut(&asset).filter(|last| **last >= moment) {
            Some(last) => {
                *last = later(*last, 1);
                *last
            }
            None => {
                self.converted.extend((entry.role == Role::Conversion).then_some((asset, moment)));
                moment
            }
        }
    }

    fn payment(&mut self, entry: Entry) {
        let comes = entry.amount().is_positive();
        match entry.kind {
            _ if currency_code(&entry.currency).is_none() => self.refuse_currency(entry),
            Kind::Dividend if !comes => {
                self.losses.adapt(entry, "a fee, which takes back a reversed dividend");
                self.gain_or_loss(entry, Asset::REVERSAL, entry.amount(), "");
            }
            Kind::Dividend if entry.has_security() => {
                let fee = entry.charges() + self.withheld.take(entry);
                let asset = self.assets[entry.security as usize];
                self.cash(entry, "dividend", asset, [Figure::ONE, entry.gross(), fee], "");
            }
            Kind::Dividend | Kind::Interest if comes => {
                if entry.kind == Kind::Dividend {
                    self.losses.adapt(entry, "interest, since it names no security");
                }
                self.cash(
                    entry,
                    "interest",
                    Asset::INTEREST,
                    [Figure::ONE, entry.gross(), entry.charges()],
                    "",
                );
            }
            Kind::Tax if self.withheld.include(entry) => self.losses.adapt(entry, "the fee of its dividend"),
            Kind::Fee | Kind::Tax if comes => {
                self.losses.adapt(entry, "interest, since the tracker has no refunds");
                self.gain_or_loss(entry, Asset::REFUND, entry.amount(), "");
            }
            Kind::Tax => {
                self.losses.adapt(entry, "a fee, since the tracker has no taxes");
                self.gain_or_loss(entry, Asset::TAX, entry.amount(), "");
            }
            Kind::Interest | Kind::Fee => self.gain_or_loss(entry, Asset::FEE, entry.amount(), ""),
            _ => self.other_payment(entry),
        }
    }

    /// An adjustment, or money that only comes and goes.
    fn other_payment(&mut self, entry: Entry) {
        self.gain_or_loss(entry, Asset::FEE, -entry.fee(), "");
        self.gain_or_loss(entry, Asset::TAX, -entry.tax(), "tax");
        if entry.kind == Kind::Adjustment {
            self.losses.adapt(entry, "interest or a fee, by its sign");
            self.gain_or_loss(entry, Asset::ADJUSTMENT, entry.gross(), "gross");
        } else if !self.target.does_not_track.contains(&entry.kind) {
            self.losses.adapt(entry, "a change of the account's cash balance");
        } else if entry.charges().is_zero() {
            self.losses.leave_out(entry, NOT_TRACKED);
        } else {
            self.losses.leave_out(entry, "the tracker has no such activity, and gets only its fee");
        }
    }

    fn gain_or_loss(&mut self, entry: Entry, label: Asset, change: Figure, part: &'static str) {
        if change.is_positive() {
            self.cash(entry, "interest", label, [Figure::ONE, change, Figure::ZERO], part);
        } else if change.is_negative() {
            self.cash(entry, "fee", label, [Figure::ZERO, Figure::ZERO, -change], part);
        }
    }

    fn cash(
        &mut self,
        entry: Entry,
        action: &'static str,
        asset: Asset,
        figures: [Figure; 3],
        part: &'static str,
    ) {
        let currency = currency_code(&entry.currency).unwrap_or_default();
        self.push(entry, ImportRow { moment: entry.moment, action, asset, currency, figures, part });
    }

    fn push(&mut self, entry: Entry, row: ImportRow) {
        if row.figures.iter().all(|figure| (Figure::ZERO..LARGEST_NUMBER).contains(figure)) {
            self.file.push(entry, row);
        } else {
            let reason = "the tracker would refuse the file over one of its figures";
            self.losses.refuse(entry, reason, "enter it in Ghostfolio, in larger units if need be");
        }
    }

    fn refuse_currency(&mut self, entry: Entry) {
        let by_hand = "enter it in Ghostfolio, converted to another currency";
        self.losses.refuse(entry, "the tracker does not know its currency", by_hand);
    }
}
