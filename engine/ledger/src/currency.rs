use std::fmt;

use bxp_values::number::currency::{ALSO_COINS, is_iso_code};

use crate::Figure;

const DOLLAR_COINS: [&str; 8] = ["USDT", "USDC", "BUSD", "FDUSD", "TUSD", "USDP", "PYUSD", "DAI"];
const EURO_COINS: [&str; 3] = ["EURC", "EURI", "EURT"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Currency([u8; 3]);

impl Currency {
    /// That of a row which moves no cash and names no currency.
    pub const NONE: Self = Self([0; 3]);
    pub const EUR: Self = Self(*b"EUR");
    pub const GBP: Self = Self(*b"GBP");
    pub const USD: Self = Self(*b"USD");

    /// Ignores case.
    pub fn from_code(code: &str) -> Option<Self> {
        let code = <[u8; 3]>::try_from(code.as_bytes()).ok()?.map(|letter| letter.to_ascii_uppercase());
        is_iso_code(code).then_some(Self(code))
    }

    /// The currency that a stablecoin stands for.
    pub(super) fn of_stablecoin(coin: &str) -> Option<Self> {
        let among = |coins: &[&str]| coins.iter().any(|known| known.eq_ignore_ascii_case(coin));
        among(&DOLLAR_COINS).then_some(Self::USD).or_else(|| among(&EURO_COINS).then_some(Self::EUR))
    }

    pub fn code(&self) -> &str {
        if *self == Self::NONE { "" } else { str::from_utf8(&self.0).unwrap_or_default() }
    }
}

impl fmt::Display for Currency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.code())
    }
}

/// What a cell says that sums are counted in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Unit<'a> {
    Unstated,
    Money(Currency),
    Pence,
    Coin(&'a str),
}

impl<'a> Unit<'a> {
    /// `None` when it is no currency, and coins are not expected.
    pub fn read(code: &'a str, coins_expected: bool) -> Option<Self> {
        match code {
            "" => Some(Self::Unstated),
            "GBX" | "GBx" | "gbx" | "GBp" => Some(Self::Pence),
            _ if coins_expected && ALSO_COINS.contains(&code) => Some(Self::Coin(code)),
            _ => Currency::from_code(code).map(Self::Money).or(coins_expected.then_some(Self::Coin(code))),
        }
    }

    /// How many of it make one of its currency.
    pub fn scale(self) -> Figure {
        if self == Self::Pence { Figure::HUNDRED } else { Figure::ONE }
    }

    pub fn currency(self) -> Currency {
        match self {
            Self::Money(currency) => currency,
            Self::Pence => Currency::GBP,
            Self::Unstated | Self::Coin(_) => Currency::NONE,
        }
    }
}
