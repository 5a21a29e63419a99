//! The currencies, and what else counts as one beside a number.

/// ISO 4217 in order, with the withdrawn codes that old statements still show.
const CODES: &[u8] = b"\
    AED AFN ALL AMD ANG AOA ARS AUD AWG AZN BAM BBD BDT BGN BHD BIF BMD BND BOB BRL BSD BTN BWP BYN BZD CAD \
    CDF CHF CLP CNH CNY COP CRC CUP CVE CZK DJF DKK DOP DZD EGP ERN ETB EUR FJD FKP GBP GEL GHS GIP GMD GNF \
    GTQ GYD HKD HNL HRK HTG HUF IDR ILS INR IQD IRR ISK JMD JOD JPY KES KGS KHR KMF KPW KRW KWD KYD KZT LAK \
    LBP LKR LRD LSL LTL LVL LYD MAD MDL MGA MKD MMK MNT MOP MRU MUR MVR MWK MXN MYR MZN NAD NGN NIO NOK NPR \
    NZD OMR PAB PEN PGK PHP PKR PLN PYG QAR RON RSD RUB RWF SAR SBD SCR SDG SEK SGD SHP SLE SOS SRD SSP STN \
    SVC SYP SZL THB TJS TMT TND TOP TRY TTD TWD TZS UAH UGX USD UYU UZS VES VND VUV WST XAF XCD XCG XOF XPF \
    YER ZAR ZMW ZWG ";

/// Units that amounts are written in, and that are not among the [`CODES`]: pence and cents, metals, the largest
/// coins, and local abbreviations.
#[rustfmt::skip]
const OTHER_UNITS: &[&str] = &[
    "GBX", "GBp", "ILA", "ZAC", "XAG", "XAU", "BTC", "ETH", "USDT", "USDC", "RMB", "Euro", "euro", "eur", "usd", "Kč",
    "zł", "kr", "Kr", "Fr", "fr", "SFr", "Ft", "lei", "kn", "TL", "RM", "Rp", "Rs", "лв", "руб", "грн", "円", "元",
];

/// Capitals after a number that change its value, and so cannot be dropped like a coin's ticker.
const MODIFIERS: &[&str] =
    &["TSD", "MIO", "MIL", "MLN", "MRD", "MLD", "BLN", "LAKH", "CRORE", "DEBIT", "PCT", "BPS"];

/// On a crypto exchange these [`CODES`] are coins.
pub const ALSO_COINS: [&str; 9] = ["ALL", "BOB", "CVE", "ERN", "MNT", "MOP", "SCR", "SOS", "TOP"];

/// Whether an asset that a crypto exchange trades under this code is money. There `RON` is more often the coin
/// than the leu.
pub fn is_money_asset(code: &str) -> bool {
    <[u8; 3]>::try_from(code.as_bytes()).is_ok_and(|code| is_iso_code(code.map(|it| it.to_ascii_uppercase())))
        && code != "RON"
        && !ALSO_COINS.contains(&code)
}

/// Such as `€` or `HK$`.
pub fn is_symbol(unit: &str) -> bool {
    let country = unit.strip_suffix(|last| matches!(last, '$' | '£' | '¥' | '฿' | '₠'..='₿' | '￥'));
    country.is_some_and(|country| country.len() <= 3 && country.bytes().all(|byte| byte.is_ascii_uppercase()))
}

/// In capitals.
#[inline]
pub fn is_iso_code([first, second, third]: [u8; 3]) -> bool {
    let sought = u32::from_be_bytes([first, second, third, b' ']);
    CODES.as_chunks().0.binary_search_by_key(&sought, |code| u32::from_be_bytes(*code)).is_ok()
}

pub fn is_known(unit: &str) -> bool {
    is_symbol(unit)
        || unit.as_bytes().try_into().is_ok_and(is_iso_code)
        || OTHER_UNITS.contains(&unit.strip_suffix('.').unwrap_or(unit))
}

/// After a number, a coin's ticker will do too. Before one it could be the start of a code: `INV-2024`.
pub(crate) fn may_follow(unit: &str) -> bool {
    let is_ticker = (3..=5).contains(&unit.len()) && unit.bytes().all(|byte| byte.is_ascii_uppercase());
    (is_ticker && !MODIFIERS.contains(&unit)) || is_known(unit)
}

/// The code that a common symbol stands for.
#[inline]
pub fn code_of(symbol: &str) -> Option<&'static str> {
    Some(match symbol {
        "$" | "US$" => "USD",
        "€" => "EUR",
        "£" => "GBP",
        "¥" => "JPY",
        "₽" => "RUB",
        "A$" | "AU$" => "AUD",
        "CA$" | "C$" => "CAD",
        "HK$" => "HKD",
        "NZ$" => "NZD",
        "R$" => "BRL",
        "S$" => "SGD",
        _ => return None,
    })
}
