//! Settles which rows are about one security. One ISIN is one security, and two ISINs are never one. Without
//! an ISIN, a security is its source, symbol and currency together.

mod tickers;

use bxp_values::map::Map;
use foldhash::HashMap;
use indexmap::IndexMap;

use crate::activity::Security;
use crate::listing::is_cusip;
use crate::{Activity, Currency, Day, Figure, Instrument, Kind, Ledger};
pub(crate) use tickers::main_exchange;

type Ordered<K, V> = IndexMap<K, V, foldhash::fast::RandomState>;

/// One way in which one source names and prices a security.
struct Mention<'a> {
    security: Security<&'a str>,
    source: &'a str,
    pricing: Pricing,
    first: Day,
    shares: Figure,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Pricing {
    currency: Currency,
    is_trade: bool,
    /// The file states the price. One that is derived from the cash says nothing about the exchange.
    is_quote: bool,
    in_pence: bool,
}

impl Pricing {
    fn of(activity: &Activity) -> Self {
        let is_trade = matches!(activity.kind, Kind::Buy | Kind::Sell);
        let (is_quote, in_pence) = (is_trade && activity.is_quoted, activity.in_pence);
        Self { currency: activity.price_currency, is_trade, is_quote, in_pence }
    }
}

impl Mention<'_> {
    fn is_coin(&self) -> bool {
        self.security.instrument == Some(Instrument::Crypto)
    }
}

/// Without what brokers add to a symbol: the yield of a bill, or the mark of a ticker that is given up.
fn plain_symbol(symbol: &str) -> &str {
    match symbol.rsplit_once(' ') {
        Some((code, rate)) if rate.ends_with('%') && is_cusip(code) => code,
        _ => symbol.strip_suffix(".OLD").unwrap_or(symbol),
    }
}

/// The mentions, joined into securities.
struct Groups<'a> {
    mentions: Vec<Mention<'a>>,
    parents: Vec<usize>,
    /// Of each group, at its root.
    isins: Vec<&'a str>,
}

impl<'a> Groups<'a> {
    fn new(mentions: Vec<Mention<'a>>) -> Self {
        let isins = mentions.iter().map(|mention| mention.security.isin).collect();
        let mut groups = Self { parents: (0..mentions.len()).collect(), isins, mentions };
        groups.join_by(|it| {
            let Security { symbol, isin, .. } = it.security;
            // An American or Canadian ISIN holds the CUSIP.
            let cusip =
                isin.strip_prefix("US").or_else(|| isin.strip_prefix("CA")).and_then(|rest| rest.get(..9));
            cusip.or(Some(isin).filter(|isin| !isin.is_empty())).or(Some(symbol).filter(|it| is_cusip(it)))
        });
        groups.join_by(|it| Some(it.security.isin).filter(|isin| !isin.is_empty()));
        groups.join_by(|it| it.security.is_unnamed().then_some(()));
        let by_symbol = |it: &Mention<'a>| {
            (!it.security.symbol.is_empty()).then(|| (it.source, it.security.symbol, it.is_coin()))
        };
        groups.sharing(by_symbol).iter().for_each(|namesakes| groups.join_namesakes(namesakes));
        let by_name =
            |it: &Mention<'a>| (!it.security.name.is_empty()).then_some((it.source, it.security.name));
        groups.sharing(by_name).iter().for_each(|namesakes| groups.join_by_name(namesakes));
        groups
    }

    fn root(&self, mut mention: usize) -> usize {
        while self.parents[mention] != mention {
            mention = self.parents[mention];
        }
        mention
    }

    /// Unless they have two ISINs.
    fn join(&mut self, one: usize, other: usize) {
        let (one, other) = (self.root(one), self.root(other));
        let (root, child) = (one.min(other), one.max(other));
        match (self.isins[root], self.isins[child]) {
            ("", isin) => self.isins[root] = isin,
            (isin, other) if other.is_empty() || isin == other => {}
            _ => return,
        }
        self.parents[child] = root;
    }

    fn sharing<K: Eq + std::hash::Hash>(&self, key: impl Fn(&Mention<'a>) -> Option<K>) -> Vec<Vec<usize>> {
        let mut sharing = Ordered::<K, Vec<usize>>::default();
        for (index, mention) in self.mentions.iter().enumerate() {
            key(mention).into_iter().for_each(|key| sharing.entry(key).or_default().push(index));
        }
        sharing.into_values().collect()
    }

    fn join_by<K: Eq + std::hash::Hash>(&mut self, key: impl Fn(&Mention<'a>) -> Option<K>) {
        for members in self.sharing(key) {
            members.iter().for_each(|&member| self.join(members[0], member));
        }
    }

    /// Those of one source with one symbol.
    fn join_namesakes(&mut self, members: &[usize]) {
        let mention = |index: usize| &self.mentions[index];
        let currency = |index: usize| mention(index).pricing.currency;
        let (with_isin, without): (Vec<_>, Vec<_>) =
            members.iter().partition(|&&it| !self.isins[self.root(it)].is_empty());
        let quoted: Vec<_> = without
            .iter()
            .copied()
            .filter(|&it| mention(it).pricing.is_quote && !mention(it).is_coin())
            .collect();
        // What is bought in one currency and sold in another is one security.
        let stands_alone = |&one: &usize| {
            let alike = without.iter().filter(|&&it| currency(it) == currency(one));
            !alike.map(|&it| mention(it).shares).sum::<Figure>().is_negative()
        };
        let anchors = match with_isin.is_empty() {
            false => with_isin,
            true if !quoted.is_empty() && quoted.iter().all(stands_alone) => quoted,
            true => members[..1].to_vec(),
        };
        let nearest = |member: usize| {
            let has_begun =
                |it: usize| (mention(it).first <= mention(member).first).then_some(mention(it).first);
            let likeness = |&&it: &&usize| {
                (
                    currency(it) == currency(member),
                    has_begun(it).filter(|_| !mention(it).security.isin.is_empty()),
                )
            };
            anchors.iter().rev().max_by_key(likeness).map(|&anchor| (anchor, member))
        };
        let pairs: Vec<_> = without.iter().copied().filter_map(nearest).collect();
        pairs.into_iter().for_each(|(anchor, member)| self.join(anchor, member));
    }

    /// A row that has only a name is about the one security of its source that has that name.
    fn join_by_name(&mut self, members: &[usize]) {
        let has_only_name = |&it: &usize| {
            self.mentions[it].security.symbol.is_empty() && self.mentions[it].security.isin.is_empty()
        };
        let (bare, known): (Vec<_>, Vec<_>) = members.iter().copied().partition(has_only_name);
        let only = known.first().filter(|&&first| known.iter().all(|&it| self.root(it) == self.root(first)));
        bare.iter().for_each(|&member| self.join(*only.unwrap_or(&bare[0]), member));
    }

    /// The mentions of each security, by its root.
    fn members(&self) -> Ordered<usize, Vec<&Mention<'a>>> {
        let mut members = Ordered::<usize, Vec<_>>::default();
        for (index, mention) in self.mentions.iter().enumerate() {
            members.entry(self.root(index)).or_default().push(mention);
        }
        members
    }
}

impl Ledger {
    /// Gives each security one listing, and from here on `security` of an activity is the index of that.
    pub(crate) fn identify(&mut self, symbols: &Map) {
        let mut sources = HashMap::<&str, usize>::default();
        let source_of: Vec<_> = (self.origins.iter().enumerate())
            .map(|(file, origin)| *sources.entry(&origin.template).or_insert(file))
            .collect();
        let mut mentions = Ordered::<(u32, usize, Pricing), Mention>::default();
        let mut mention = |security: &mut u32, file: u32, pricing: Pricing, day: Day, shares: Figure| {
            let source = source_of[file as usize];
            let entry = mentions.entry((*security, source, pricing));
            let (named, index) = (&self.batch.securities[*security as usize], entry.index());
            let mention = entry.or_insert_with(|| Mention {
                security: Security { symbol: plain_symbol(&named.symbol), ..named.borrowed() },
                source: &self.origins[source].template,
                pricing,
                first: day,
                shares: Figure::ZERO,
            });
            mention.first = mention.first.min(day);
            mention.shares += shares;
            *security = index as u32;
        };
        for activity in &mut self.batch.activities {
            let restored = self.batch.large.restore(activity);
            let (pricing, shares) = (Pricing::of(&restored), restored.shares());
            mention(&mut activity.security, activity.file, pricing, activity.moment.day, shares);
        }
        for position in &mut self.batch.positions {
            let day = self.origins[position.file as usize].days.unwrap_or_default().last;
            mention(&mut position.security, position.file, Pricing::default(), day, Figure::ZERO);
        }

        let mut groups = Groups::new(mentions.into_values().collect());
        let listings = tickers::name(&mut groups, symbols, &mut self.diagnostics);
        let listing_of: Vec<_> = (0..groups.mentions.len())
            .map(|mention| listings.get_index_of(&groups.root(mention)).unwrap_or_default() as u32)
            .collect();
        self.listings = listings.into_values().collect();
        let activities = self.batch.activities.iter_mut().map(|activity| &mut activity.security);
        for security in
            activities.chain(self.batch.positions.iter_mut().map(|position| &mut position.security))
        {
            *security = listing_of[*security as usize];
        }
    }
}
