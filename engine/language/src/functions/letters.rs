use std::sync::LazyLock;

use bxp_values::short_text::{Case, in_case};
use unicode_normalization::char::{decompose_canonical, decompose_compatible, is_combining_mark};

use super::builder::Builder;
use crate::catalog::ParamKind::Text;
use crate::catalog::{Arity, Builtin, Needs};
use crate::{Evaluated, Node, Scope};

pub const FUNCTIONS: &[Builtin] = &[
    Builtin {
        name: "UPPER",
        signature: "UPPER(text)",
        summary: "The text in capitals, in any script.",
        params: &[("text", Text)],
        arity: Arity::Exactly(1),
        needs: Needs::Nothing,
        examples: &[("UPPER('Straße')", "STRASSE")],
        bind: |mut args| {
            Node::new(
                args.text(),
                #[inline(always)]
                |text, scope| Ok(upper(text, scope)?.into()),
            )
        },
    },
    Builtin {
        name: "LOWER",
        signature: "LOWER(text)",
        summary: "The text in small letters, in any script.",
        params: &[("text", Text)],
        arity: Arity::Exactly(1),
        needs: Needs::Nothing,
        examples: &[("LOWER([Ticker])", "acme")],
        bind: |mut args| {
            Node::new(
                args.text(),
                #[inline(always)]
                |text, scope| Ok(lower(text, scope)?.into()),
            )
        },
    },
    Builtin {
        name: "PROPER",
        signature: "PROPER(text)",
        summary: "The text in small letters, with a capital wherever a letter does not follow another.",
        params: &[("text", Text)],
        arity: Arity::Exactly(1),
        needs: Needs::Nothing,
        examples: &[("PROPER('NORD-SÜD bank')", "Nord-Süd Bank")],
        bind: |mut args| {
            Node::new(
                args.text(),
                #[inline(always)]
                |text, scope| Ok(proper(text, scope)?.into()),
            )
        },
    },
    Builtin {
        name: "UNACCENT",
        signature: "UNACCENT(text)",
        summary: "The text without accents, and with Latin letters such as ß, ø and ł spelt out. Other \
                  scripts stay.",
        params: &[("text", Text)],
        arity: Arity::Exactly(1),
        needs: Needs::Nothing,
        examples: &[("UNACCENT('Plzeň Łódź Weiß')", "Plzen Lodz Weiss")],
        bind: |mut args| {
            Node::new(
                args.text(),
                #[inline(always)]
                |text, scope| Ok(unaccent(text, scope)?.into()),
            )
        },
    },
];

/// The other case of each Latin, Greek and Cyrillic character, where that is one character.
/// An index is much quicker than the standard library's search.
type CaseTable = [Option<char>; 0x530];

static CAPITALS: LazyLock<CaseTable> = LazyLock::new(|| case_table(char::to_uppercase));
static SMALL_LETTERS: LazyLock<CaseTable> = LazyLock::new(|| case_table(char::to_lowercase));

fn case_table<I: ExactSizeIterator<Item = char>>(change: fn(char) -> I) -> CaseTable {
    std::array::from_fn(|code| char::from_u32(code as u32).map(change).filter(|to| to.len() == 1)?.next())
}

#[inline(never)]
fn upper<'a>(text: &'a str, scope: Scope<'a>) -> Evaluated<'a, &'a str> {
    scope.spend(text.len())?;
    let in_place = in_case(text, Case::Upper, |letter| *CAPITALS.get(letter as usize)?, scope.arena);
    in_place.map_or_else(|| scope.join([text.to_uppercase().as_str()]), Ok)
}

#[inline(never)]
fn lower<'a>(text: &'a str, scope: Scope<'a>) -> Evaluated<'a, &'a str> {
    scope.spend(text.len())?;
    // The small form of Σ depends on its place in the word, which only the mapping of a whole text knows.
    let small = |letter: char| SMALL_LETTERS.get(letter as usize)?.filter(|_| letter != 'Σ');
    in_case(text, Case::Lower, small, scope.arena)
        .map_or_else(|| scope.join([text.to_lowercase().as_str()]), Ok)
}

fn proper<'a>(text: &'a str, scope: Scope<'a>) -> Evaluated<'a, &'a str> {
    let (mut proper, mut in_word) = (Builder::new(scope, text.len())?, false);
    for character in lower(text, scope)?.chars() {
        let capital = CAPITALS.get(character as usize).copied().flatten();
        let is_letter = capital.is_some_and(|capital| capital != character) || character.is_alphabetic();
        match capital {
            _ if in_word || !is_letter => proper.push(character)?,
            Some(capital) => proper.push(capital)?,
            None => character.to_uppercase().try_for_each(|part| proper.push(part))?,
        }
        in_word = is_letter || (in_word && !character.is_ascii() && is_combining_mark(character));
    }
    Ok(proper.finish())
}

fn unaccent<'a>(text: &'a str, scope: Scope<'a>) -> Evaluated<'a, &'a str> {
    if text.is_ascii() {
        return Ok(text);
    }
    let mut plain = Builder::new(scope, text.len())?;
    for character in text.chars() {
        if character.is_ascii() {
            plain.push(character)?;
            continue;
        }
        let mut outcome = Ok(());
        let mut push = |part: char| match spelt_out(part) {
            _ if is_accent(part) => {}
            Some(letters) => outcome = outcome.and(plain.push_str(letters)),
            None => outcome = outcome.and(plain.push(part)),
        };
        match character {
            'Ĳ' | 'ĳ' | 'ſ' | 'Ǆ'..='ǌ' | 'Ǳ'..='ǳ' | 'ﬀ'..='ﬆ' => {
                decompose_compatible(character, push)
            }
            _ if is_accented(character) => decompose_canonical(character, push),
            _ => push(character),
        }
        outcome?;
    }
    Ok(plain.finish())
}

/// The marks of Indic scripts, Thai and kana are parts of their letters, and are not among these.
pub fn is_accent(character: char) -> bool {
    let in_range = matches!(
        character,
        '\u{300}'..='\u{6ff}' | '\u{8d3}'..='\u{8ff}' | '\u{1ab0}'..='\u{1aff}' | '\u{1dc0}'..='\u{1dff}' | '\u{fe20}'..='\u{fe2f}'
    );
    in_range && is_combining_mark(character)
}

/// Only letters count: `≠` is `=` with a mark too.
fn is_accented(character: char) -> bool {
    let mut accented = false;
    decompose_canonical(character, |part| accented |= is_accent(part));
    accented && (character.is_lowercase() || character.is_uppercase() || character.is_alphabetic())
}

/// Latin letters that Unicode does not split into a plain letter and an accent.
#[rustfmt::skip]
pub fn spelt_out(letter: char) -> Option<&'static str> {
    Some(match letter {
        'ß' => "ss", 'ẞ' => "SS", 'æ' => "ae", 'Æ' => "AE", 'œ' => "oe", 'Œ' => "OE", 'þ' => "th", 'Þ' => "TH",
        'ø' => "o", 'Ø' => "O", 'ħ' => "h", 'Ħ' => "H", 'ĸ' => "q", 'ŉ' => "'n",
        'ł' | 'ŀ' | 'ƚ' | 'ɫ' => "l", 'Ł' | 'Ŀ' | 'Ƚ' => "L",
        'đ' | 'ð' | 'ɖ' | 'ɗ' | 'ƌ' => "d", 'Đ' | 'Ð' | 'Ɖ' | 'Ɗ' | 'Ƌ' => "D",
        'ŋ' | 'ɲ' | 'ƞ' => "n", 'Ŋ' | 'Ɲ' => "N",
        'ŧ' | 'ƭ' | 'ʈ' | 'ƫ' => "t", 'Ŧ' | 'Ƭ' | 'Ʈ' => "T",
        'ı' | 'ɨ' => "i", 'Ɨ' => "I", 'ȷ' | 'ɉ' => "j", 'Ɉ' => "J",
        'ƀ' | 'ɓ' | 'ƃ' => "b", 'Ƀ' | 'Ɓ' | 'Ƃ' => "B", 'ƈ' | 'ȼ' => "c", 'Ƈ' | 'Ȼ' => "C",
        'ɛ' | 'ɇ' => "e", 'Ɛ' | 'Ɇ' => "E", 'ƒ' => "f", 'Ƒ' => "F", 'ǥ' | 'ɠ' => "g", 'Ǥ' | 'Ɠ' => "G",
        'ƙ' => "k", 'Ƙ' => "K", 'ƥ' => "p", 'Ƥ' => "P", 'ɍ' => "r", 'Ɍ' => "R", 'ʉ' => "u", 'Ʉ' => "U",
        'ʋ' => "v", 'Ʋ' => "V", 'ƴ' | 'ɏ' => "y", 'Ƴ' | 'Ɏ' => "Y", 'ƶ' | 'ȥ' => "z", 'Ƶ' | 'Ȥ' => "Z",
        _ => return None,
    })
}
