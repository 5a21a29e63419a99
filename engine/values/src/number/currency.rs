//! What counts as a currency beside a number.

/// ISO 4217, with recently withdrawn codes, the usual ones for pence and cents, and the largest coins.
const CODES: &str = "AED AFN ALL AMD ANG AOA ARS AUD AWG AZN BAM BBD BDT BGN BHD BIF BMD BND BOB BRL BSD BTC \
    BTN BWP BYN BZD CAD CDF CHF CLP CNH CNY COP CRC CUP CVE CZK DJF DKK DOP DZD EGP ERN ETB ETH EUR FJD FKP \
    GBP GBX GEL GHS GIP GMD GNF GTQ GYD HKD HNL HRK HTG HUF IDR ILA ILS INR IQD IRR ISK JMD JOD JPY KES KGS \
    KHR KMF KPW KRW KWD KYD KZT LAK LBP LKR LRD LSL LYD MAD MDL MGA MKD MMK MNT MOP MRU MUR MVR MWK MXN MYR \
    MZN NAD NGN NIO NOK NPR NZD OMR PAB PEN PGK PHP PKR PLN PYG QAR RMB RON RSD RUB RWF SAR SBD SCR SDG SEK \
    SGD SHP SLE SOS SRD SSP STN SVC SYP SZL THB TJS TMT TND TOP TRY TTD TWD TZS UAH UGX USD UYU UZS VES VND \
    VUV WST XAF XAG XAU XCD XCG XOF XPF YER ZAC ZAR ZMW ZWG ";

#[rustfmt::skip]
const ABBREVIATIONS: &[&str] = &[
    "GBp", "USDT", "USDC", "Euro", "euro", "eur", "usd", "Kč", "zł", "kr", "Kr", "Fr", "fr", "SFr", "Ft", "lei",
    "kn", "TL", "RM", "Rp", "Rs", "лв", "руб", "грн", "円", "元",
];

/// Capitals after a number that change its value, and so cannot be dropped like a coin's ticker.
const MODIFIERS: &[&str] =
    &["TSD", "MIO", "MIL", "MLN", "MRD", "MLD", "BLN", "LAKH", "CRORE", "DEBIT", "PCT", "BPS"];

/// Such as `€` or `HK$`.
pub fn is_symbol(unit: &str) -> bool {
    let country = unit.strip_suffix(|last| matches!(last, '$' | '£' | '¥' | '฿' | '₠'..='₿' | '￥'));
    country.is_some_and(|country| country.len() <= 3 && country.bytes().all(|byte| byte.is_ascii_uppercase()))
}

pub fn is_known(unit: &str) -> bool {
    let is_code = || {
        let codes = CODES.as_bytes().as_chunks::<4>().0;
        codes.binary_search_by(|code| code[..3].cmp(unit.as_bytes())).is_ok()
    };
    is_symbol(unit) || is_code() || ABBREVIATIONS.contains(&unit.strip_suffix('.').unwrap_or(unit))
}

/// After a number, a coin's ticker will do too. Before one it could be the start of a code: `INV-2024`.
pub fn may_follow(unit: &str) -> bool {
    let is_ticker = (3..=5).contains(&unit.len()) && unit.bytes().all(|byte| byte.is_ascii_uppercase());
    (is_ticker && !MODIFIERS.contains(&unit)) || is_known(unit)
}

/// The code that a common symbol stands for.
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
