//! The words in which a template describes an activity. Checks, completion and the manual read these.

/// Declares a closed set of words, each with its spelling and what it means.
macro_rules! words {
    ($(#[$meta:meta])* $set:ident { $($word:ident $name:literal $description:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        pub enum $set { $(#[doc = $description] #[serde(rename = $name)] $word,)* }

        impl $set {
            pub const ALL: &[Self] = &[$(Self::$word),*];
            pub const NAMES: &[&str] = &[$($name),*];

            pub const fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }

            pub const fn description(self) -> &'static str {
                match self { $(Self::$word => $description,)* }
            }

            /// Ignores case.
            pub fn from_name(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|word| word.name().eq_ignore_ascii_case(name))
            }
        }

        impl std::fmt::Display for $set {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }
    };
}

words! {
    /// The variables that a template with a `target` sets.
    Field {
        Date "$date" "When it happened, in ISO form: `2024-03-15`, perhaps with a time. The clock time is kept as written, and a zone is dropped.",
        Type "$type" "One of the activity types.",
        Symbol "$symbol" "The ticker, in Yahoo's form where the file allows (`VWRL.L`), or a coin's code (`BTC`).",
        Isin "$isin" "The security's ISIN.",
        Name "$name" "The security's name.",
        Instrument "$instrument" "`equity` (also funds), `bond`, `option`, `crypto` or `metal`. Under `crypto`, `$currency` may be a coin.",
        Quantity "$quantity" "Shares or coins. The sign counts only where the type says so.",
        Price "$price" "The price of one unit of `$quantity`, in `$price_currency`. Derived from `$amount` when empty.",
        MarketQuote "$market_quote" "Where `$price` is empty: the price as markets quote it, which for a `bond` is in per cent, and for an `option` is for one of its 100 shares. Without `$instrument`, an option's standard symbol shows which it is. Without `$symbol` too, `$amount` does. Where the instrument is not known, a quote in another currency than `$amount` needs a `$fx_rate`, or else the price is derived from the cash.",
        PriceCurrency "$price_currency" "The currency of `$price`, if it is not `$currency`. `GBX` and `GBp` are pence.",
        FxRate "$fx_rate" "Units of `$currency` for one unit of `$price_currency`. Derived from `$amount` when empty.",
        Fee "$fee" "Fees that `$amount` includes, in `$currency`. The sign is ignored.",
        Tax "$tax" "Taxes that `$amount` includes, in `$currency`. The sign is ignored.",
        Amount "$amount" "The final change of cash, after fee and tax: negative when money leaves. A trade's is derived when empty.",
        Currency "$currency" "The currency of `$amount`, `$fee` and `$tax`. Empty is `account_currency`.",
        LikelyCurrency "$likely_currency" "What the file only suggests, as by its name. It counts when `$currency` and `account_currency` are empty.",
        Ratio "$ratio" "A split's new shares for each old one: 4, or 0.25 for one-for-four.",
        Balance "$balance" "The cash in `$currency` that the file states after this record. It is checked, not written.",
        Account "$account" "The account, where one file holds several. Empty is the template's `account`.",
        AccountNumber "$account_number" "The broker's number of the account, where the file states it. Accounts with different numbers are never merged.",
        Note "$note" "Free text for the tracker's comment.",
        Id "$id" "The broker's id of the record or its order. Activities of two files with the same id and figures are booked once.",
        Event "$event" "Any text that is equal on the legs of one split, conversion or currency exchange. Without it they are paired by their record, security, name and time.",
        Payee "$payee" "Who was paid, or who paid.",
        Memo "$memo" "What a payment was for, without the payee.",
        Category "$category" "The category that the bank gives a payment. A rule in the map `categories` comes before it.",
        OtherAccount "$other_account" "The number or IBAN of the account on the other side of a payment.",
    }
}

impl Field {
    pub const COUNT: usize = Self::ALL.len();
    /// Without these no row can be read.
    pub const REQUIRED: &[Self] = &[Self::Date, Self::Type];
}

words! {
    /// The values of `$type`.
    Kind {
        Buy "buy" "A purchase: a security, `$quantity`, and a negative `$amount` or a `$price`. A positive `$amount` with a negative `$quantity` cancels one.",
        Sell "sell" "A sale: a security, `$quantity`, and a positive `$amount` or a `$price`. A negative `$amount` with a positive `$quantity` cancels one.",
        Dividend "dividend" "A security's payout, net of `$tax` and `$fee`. A negative one is a reversal.",
        Interest "interest" "Interest received, or paid when negative.",
        Fee "fee" "A fee of its own. A positive one is a refund.",
        Tax "tax" "A tax of its own, such as a withholding. A positive one is a refund.",
        Deposit "deposit" "Money from outside. A negative one is a withdrawal.",
        Withdrawal "withdrawal" "Money that leaves, card payments included. A positive one is a reversal.",
        Exchange "exchange" "One leg of a currency exchange, in or out by its sign.",
        Adjustment "adjustment" "Any other gain or loss of cash, by its sign: cashback, goodwill, a settled bet or CFD.",
        TransferIn "transfer_in" "Shares or coins that arrive without cash, or leave when `$quantity` is negative. `$price` or `$amount` is their value.",
        TransferOut "transfer_out" "Shares or coins that leave without cash. `$price` or `$amount` is their value.",
        Reward "reward" "Shares or coins received as income: staking, a free share. `$price` or `$amount` is their value.",
        Split "split" "A split: `$ratio`, or in `$quantity` the shares added (negative: removed). A row that removes the old shares and one that adds the new are one split, even in two files.",
        Conversion "conversion" "One leg of a merger, a rename, a change of ISIN or a token swap: old shares leave with a negative `$quantity`, and new ones arrive. The cost goes along. `$price` or `$amount` is their value, for when the files do not show the cost. Under `crypto`, a row with no security and no `$quantity` changes `$currency` by `$amount`.",
        AirdropOrSwap "airdrop_or_swap" "`$amount` of the coin `$currency`, from an exchange that has one word for airdrops and token swaps. A negative one is a `conversion`. A positive one is too if as many coins, or a power of ten as many, left within ten days, and is otherwise an `adjustment`.",
        SpinOff "spin_off" "New shares that come from a holding. `$price` or `$amount` is their cost, which is otherwise zero.",
        Close "close" "The end of a position whose direction the file does not give: an expiry, an assignment or a maturity. It is a sale or a purchase for `$amount`, of `$quantity` or else of all that is held.",
        Total "total" "A check: `$amount` is the sum of the file's cash in `$currency`. It needs no date.",
        OpeningBalance "opening_balance" "A check: `$amount` is the cash before the file's first record. It needs no date.",
        ClosingBalance "closing_balance" "A check: `$amount` is the cash after the file's last record. It needs no date.",
        Balance "balance" "As `closing_balance`, for a file that does not say what it began with. It is checked against the next file.",
        Hold "hold" "For the check of `$balance`: the balance counts `$amount`, but no cash has moved, as with a payment that is reserved. A later one with the other sign ends it. It needs no date.",
        Revaluation "revaluation" "For the check of `$balance`: the balance becomes `$balance`, whatever the rows come to, as when cash is kept in a fund. The change is reported, and not booked. It needs no date.",
        OpeningPosition "opening_position" "A check: `$quantity` of a security is held before the file's first record. The file must list all holdings. It needs no date.",
        ClosingPosition "closing_position" "A check: `$quantity` of a security is held after the file's last record. The file must list all holdings. It needs no date.",
    }
}

words! {
    /// The values of `$instrument`.
    Instrument {
        Equity "equity" "A share, an ETF or a fund.",
        Bond "bond" "A bond.",
        Option "option" "An option.",
        Crypto "crypto" "A coin or token.",
        Metal "metal" "A precious metal.",
    }
}

words! {
    /// The values of `number_format`: how the region that the tracker is set to writes numbers and lists.
    NumberFormat {
        Point "point" "1234.56, with commas between cells: the United States, Britain and Ireland.",
        Comma "comma" "1234,56, with semicolons between cells: most of Europe.",
        Swiss "swiss" "1234.56, with semicolons between cells: Switzerland.",
    }
}

impl Kind {
    /// As a person reads it, such as "transfer in".
    pub fn in_words(self) -> String {
        self.name().replace('_', " ")
    }
}
