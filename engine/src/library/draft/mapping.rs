//! What a file's columns and kinds of row mean: a value that a page can show, change and send back.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::ledger::Kind;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Mapping {
    pub columns: Vec<MappedColumn>,
    /// The table's first rows, with one cell for each column.
    pub rows: Vec<Vec<String>>,
    /// In the order of the file.
    pub kinds: Vec<RowKind>,
    /// The values of the column that has the role `direction`.
    pub directions: Vec<Direction>,
    /// The values of the column that has the role `status`.
    pub statuses: Vec<Status>,
    /// `DMY`, `MDY` or `YMD`. It is left out if the dates need none, or if nothing speaks for one.
    pub date_order: Option<String>,
    /// `.` or `,`.
    pub decimal_mark: char,
    /// For rows that state none. An account's own currency wins over it.
    pub currency: Option<String>,
    /// What the file does not prove. The template warns of each, so remove those that the person has confirmed.
    pub guesses: Vec<Guess>,
    pub form: Form,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct MappedColumn {
    pub header: String,
    /// A column without one is not read.
    pub role: Option<Role>,
    /// How its numbers show their sign.
    pub signs: Signs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Signs {
    Plain,
    MostlyNegative,
    /// Letters such as `DR` mark money that leaves.
    LettersForOut,
    /// Letters such as `CR` mark money that arrives, and all other money leaves.
    LettersForIn,
}

macro_rules! roles {
    ($($role:ident $title:literal,)*) => {
        /// What a column is. Only `memo` may be that of several.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
        #[serde(rename_all = "snake_case")]
        pub enum Role { $(#[doc = $title] $role,)* }

        impl Role {
            pub const ALL: &[Self] = &[$(Self::$role),*];

            /// What a page calls it.
            pub const fn title(self) -> &'static str {
                match self { $(Self::$role => $title,)* }
            }
        }
    };
}

roles! {
    Date "Date",
    Amount "Amount, negative when money leaves",
    ReversedAmount "Amount, positive when money leaves",
    UnsignedAmount "Amount, with its sign in another column",
    MoneyOut "Money out",
    MoneyIn "Money in",
    Direction "In or out",
    Balance "Balance",
    Debt "Balance owed",
    Currency "Currency",
    Type "Kind of record",
    Status "Booked or pending",
    Payee "Payee",
    Payer "Payer",
    Memo "Memo",
    Category "Category",
    OtherAccount "Other party's account",
    AccountNumber "Own account number",
    Id "Transaction id",
    Symbol "Ticker",
    Isin "ISIN",
    Name "Name of the security",
    Quantity "Quantity",
    Price "Price",
    PriceCurrency "Currency of the price",
    Fee "Fee, included in the amount",
    ExtraFee "Fee, on top of the amount",
    Tax "Tax, included in the amount",
}

impl Role {
    pub fn is_cash(self) -> bool {
        matches!(
            self,
            Self::Amount | Self::ReversedAmount | Self::UnsignedAmount | Self::MoneyOut | Self::MoneyIn
        )
    }

    pub fn is_number(self) -> bool {
        use Role::{Balance, Debt, ExtraFee, Fee, Price, Quantity, Tax};
        self.is_cash() || matches!(self, Balance | Debt | Quantity | Price | Fee | ExtraFee | Tax)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct RowKind {
    pub phrase: String,
    pub count: usize,
    /// Without one, its rows are left out with a warning.
    pub booking: Option<Booking>,
}

/// What a kind of row becomes. In JSON it is one word: `payment`, `trade`, `skip` or an activity type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Booking {
    /// A deposit or a withdrawal, by the sign of its cash.
    Payment,
    /// A purchase or a sale, by the sign of its cash.
    Trade,
    Skip,
    #[serde(untagged)]
    As(Kind),
}

impl Booking {
    pub fn all() -> impl Iterator<Item = Self> {
        // A draft reads no ledger of coins.
        let is_offered = |kind: &Kind| !kind.is_check() && *kind != Kind::AirdropOrSwap;
        let types = Kind::ALL.iter().copied().filter(is_offered).map(Self::As);
        [Self::Payment, Self::Trade].into_iter().chain(types).chain([Self::Skip])
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Payment => "payment",
            Self::Trade => "trade",
            Self::Skip => "skip",
            Self::As(kind) => kind.name(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Direction {
    pub value: String,
    /// Without an answer, its rows are left out with a warning.
    pub is_out: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Status {
    pub value: String,
    pub is_booked: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Guess {
    /// Which of several tables holds the transactions.
    Table,
    /// Which column holds the cash.
    Cash,
    /// Which way its sign goes.
    Sign,
    /// Whether the cash includes the fee.
    Fee,
    Kinds,
    /// Whether a bank's record that mentions interest or a fee is a payment like any other.
    Payments,
    /// Whether records of different lengths have their values in the same columns.
    Cells,
    DateOrder,
    DecimalMark,
    Currency,
}

/// How the file is written. A page sends it back as it came.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Form {
    pub extension: String,
    pub encoding: Option<String>,
    pub delimiter: char,
    pub has_header: bool,
    /// How many cells a record has, where no header shows it.
    pub width: Option<usize>,
    /// Whether some records have fewer, although the last one holds a figure.
    #[serde(default)]
    pub has_short_records: bool,
    /// The column that `kinds` come from, and whether they are only the first words of its cells.
    pub kind_column: Option<usize>,
    pub kinds_are_starts: bool,
    /// The first text that mentions interest or a fee, in a record that is booked as a payment.
    pub doubtful_payment: Option<String>,
    /// A pattern that finds the account's number above the header.
    pub account_pattern: Option<String>,
    /// A currency that is named above the header.
    pub currency_above: Option<String>,
    pub has_currency_in_amounts: bool,
    pub has_rows_without_cash: bool,
    /// Rows that have an amount, but are no transactions.
    pub summaries: Vec<Summary>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Summary {
    pub column: usize,
    /// The cell's text before its first digit.
    pub label: String,
    pub is_dated: bool,
}

impl Mapping {
    pub fn column_of(&self, role: Role) -> Option<usize> {
        self.columns.iter().position(|column| column.role == Some(role))
    }

    /// Whether it is a broker's file. A bank's books an unknown kind of row by its sign.
    pub fn has_securities(&self) -> bool {
        [Role::Quantity, Role::Isin, Role::Symbol].into_iter().any(|role| self.column_of(role).is_some())
    }

    /// What a column is called in a sentence.
    fn title_of(&self, is_meant: impl Fn(Role) -> bool) -> String {
        let meant = self.columns.iter().zip(1..).filter(|(column, _)| column.role.is_some_and(&is_meant));
        let title = |(column, position): (&MappedColumn, usize)| match column.header.as_str() {
            "" => format!("column {position}"),
            header => format!("'{header}'"),
        };
        meant.map(title).collect::<Vec<_>>().join(" and ")
    }

    /// A guess, as a sentence for the person who has the file.
    pub fn describe(&self, guess: Guess) -> String {
        let has = |role| self.column_of(role).is_some();
        match guess {
            Guess::Table => "the file's other tables hold no transactions".to_owned(),
            Guess::Cash => format!("the cash is in {}", self.title_of(Role::is_cash)),
            Guess::Sign if has(Role::MoneyOut) => {
                format!("{} is the money that leaves", self.title_of(|role| role == Role::MoneyOut))
            }
            Guess::Sign if has(Role::UnsignedAmount) => {
                format!("the sign of {} follows from each record's kind", self.title_of(Role::is_cash))
            }
            Guess::Sign => {
                let way = if has(Role::ReversedAmount) { "leaves" } else { "arrives" };
                format!("a positive amount in {} is money that {way}", self.title_of(Role::is_cash))
            }
            Guess::Fee => {
                let way = if has(Role::ExtraFee) { "comes on top of" } else { "is included in" };
                format!(
                    "{} {way} the amount",
                    self.title_of(|role| matches!(role, Role::Fee | Role::ExtraFee))
                )
            }
            Guess::Kinds => "the first words of a record's text say what kind it is".to_owned(),
            Guess::Payments => format!(
                "'{}' is an ordinary payment, as is any other record that only mentions interest or a fee",
                self.form.doubtful_payment.as_deref().unwrap_or("")
            ),
            Guess::Cells => {
                "all records have their values in the same columns, although some have more cells than others, as \
                 when a text contains the delimiter"
                    .to_owned()
            }
            Guess::DateOrder => {
                format!("the dates are in the order {}", self.date_order.as_deref().unwrap_or(""))
            }
            Guess::DecimalMark => format!("'{}' stands before the decimals", self.decimal_mark),
            Guess::Currency => format!("the currency is {}", self.currency.as_deref().unwrap_or("")),
        }
    }
}
