//! The names of months and weekdays.

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};
use unicode_normalization::char::decompose_canonical;

#[rustfmt::skip]
pub const MONTHS: [&str; 12] = [
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
];

pub const WEEKDAYS: [&str; 7] =
    ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

/// Each month in Czech, Danish, Dutch, French, German, Italian, Norwegian, Polish, Portuguese, Spanish
/// and Swedish, without accents. A name's beginning abbreviates it; other abbreviations are listed.
const OTHER_MONTHS: [&str; 12] = [
    "januar januari janner janvier enero gennaio janeiro styczen stycznia leden ledna",
    "februar februari fevrier febrero febbraio fevereiro luty lutego unor unora",
    "marz maerz mrz mars marts maart mrt marzo marco marzec marca brezen brezna",
    "avril abril aprile kwiecien kwietnia duben dubna",
    "mai maj mei mayo maggio maio maja kveten kvetna",
    "juni juin junio giugno junho czerwiec czerwca cerven cervna cvn",
    "juli juillet julio luglio julho lipiec lipca cervenec cervence cvc",
    "augusti augustus aout agosto sierpien sierpnia srpen srpna",
    "septembre septiembre setiembre settembre setembro wrzesien wrzesnia zari",
    "oktober octobre octubre ottobre outubro pazdziernik pazdziernika rijen rijna",
    "novembre noviembre novembro listopad listopada listopadu",
    "dezember desember decembre diciembre dicembre dezembro grudzien grudnia prosinec prosince",
];

const OTHER_WEEKDAYS: &str = "montag dienstag mittwoch donnerstag freitag samstag sonntag \
    lundi mardi mercredi jeudi vendredi samedi dimanche lunes martes miercoles jueves viernes sabado domingo \
    lunedi martedi mercoledi giovedi venerdi sabato domenica segunda terca quarta quinta sexta \
    maandag dinsdag woensdag donderdag vrijdag zaterdag zondag \
    poniedzialek wtorek sroda czwartek piatek sobota niedziela pondeli utery streda ctvrtek patek nedele \
    mandag tisdag tirsdag onsdag torsdag fredag lordag sondag";

/// Each name and each beginning of three letters or more. `None` where that fits two months.
static MONTH_BY_WORD: LazyLock<HashMap<Vec<u8>, Option<i8>>> = LazyLock::new(|| {
    let names = || {
        (MONTHS.into_iter().zip(OTHER_MONTHS).zip(1..)).flat_map(|((english, others), month)| {
            others.split(' ').chain([english]).map(move |name| (name.to_lowercase().into_bytes(), month))
        })
    };
    let mut months = HashMap::default();
    for (name, month) in names() {
        for length in 3..name.len() {
            months.entry(name[..length].to_vec()).or_insert(Some(month)).take_if(|other| *other != month);
        }
    }
    months.extend(names().map(|(name, month)| (name, Some(month))));
    months
});

/// The word in lower case and without accents. `None` if it cannot be a name.
fn folded<'a>(word: &str, buffer: &'a mut [u8; 16]) -> Option<&'a [u8]> {
    let mut length = 0;
    for letter in word.chars() {
        let mut base = None;
        decompose_canonical(letter, |part| _ = base.get_or_insert(part));
        *buffer.get_mut(length)? = match base? {
            'ł' | 'Ł' => b'l',
            'ø' | 'Ø' => b'o',
            base => u8::try_from(base).ok()?.to_ascii_lowercase(),
        };
        length += 1;
    }
    Some(&buffer[..length])
}

/// The month, from 1, that a word names or abbreviates in any language.
pub fn month(word: &str) -> Option<i8> {
    *MONTH_BY_WORD.get(folded(word, &mut [0; 16])?)?
}

/// As [`month`], for a word that is no English name, nor the beginning of one.
pub fn foreign_month(word: &str) -> Option<i8> {
    month(word).filter(|&month| !begins(MONTHS[month as usize - 1], word.as_bytes()))
}

/// Whether a word names or abbreviates a weekday in any language.
pub fn is_weekday(word: &str) -> bool {
    static BEGINNINGS: LazyLock<HashSet<Vec<u8>>> = LazyLock::new(|| {
        let names = WEEKDAYS.into_iter().chain(OTHER_WEEKDAYS.split(' '));
        names
            .flat_map(|name| (2..=name.len()).map(|end| name.as_bytes()[..end].to_ascii_lowercase()))
            .collect()
    });
    folded(word, &mut [0; 16]).is_some_and(|word| BEGINNINGS.contains(word))
}

fn begins(name: &str, word: &[u8]) -> bool {
    name.as_bytes().get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word))
}
