//! A list of conditions, compiled as a whole.
//!
//! Most rules of a list ask the same thing of one text, each with its own words. A sieve reads that text once and
//! answers for all of them. Whatever it leaves open is evaluated as usual.

use std::sync::Arc;

use bxp_values::number::DecimalMark;
use foldhash::HashMap;
use indexmap::IndexMap;

use crate::pattern::Pattern;
use crate::phrases::Phrases;
use crate::syntax::Logic;
use crate::{Binder, Comparison, Evaluated, Expr, ExprKind, Formula, Node, Scope, Value};

/// One bit for each condition of a [`Stretch`].
type Set = u64;

/// For fewer conditions than this, a search for each is as quick.
const LEAST_SIEVED: usize = 3;

pub struct Conditions {
    stretches: Vec<Stretch>,
}

struct Stretch {
    nodes: Vec<Node>,
    /// In the order of their first conditions.
    sieves: Vec<Sieve>,
}

struct Sieve {
    subject: Node,
    covered: Set,
    /// The conditions that hold if the text is this word.
    words: HashMap<Box<str>, Set>,
    /// With what follows from finding each phrase.
    phrases: Option<(Arc<Phrases>, Vec<Answer>)>,
}

#[derive(Clone, Copy, Default)]
struct Answer {
    possible: Set,
    certain: Set,
}

/// What a condition looks for in a text. It cannot hold unless one of its clues is there.
enum Clue<'e> {
    Word(&'e str),
    Phrase { bytes: Vec<u8>, is_enough: bool },
}

/// Conditions on one subject, each with its clues.
type Asked<'e> = Vec<(Set, Vec<Clue<'e>>)>;

impl Conditions {
    pub fn bind(formulas: &[&Formula], binder: &mut Binder<'_>) -> Self {
        Self { stretches: formulas.chunks(Set::BITS as usize).map(|it| Stretch::bind(it, binder)).collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.stretches.is_empty()
    }

    /// The condition at `index`, by itself.
    pub fn truth<'a>(&'a self, index: usize, scope: &Scope<'a>) -> Evaluated<'a, bool> {
        self.stretches[index / Set::BITS as usize].nodes[index % Set::BITS as usize].truth(scope)
    }

    /// The first that holds and that `accepts` takes, and whether any before it failed.
    #[inline]
    pub fn first<'a>(&'a self, scope: &Scope<'a>, accepts: impl Fn(usize) -> bool) -> (Option<usize>, bool) {
        let mut any_failed = false;
        for (number, Stretch { nodes, sieves }) in self.stretches.iter().enumerate() {
            let (mut open, mut certain) = (Set::MAX >> (Set::BITS as usize - nodes.len()), 0);
            let mut sieves = sieves.as_slice();
            while open != 0 {
                let place = open.trailing_zeros() as usize;
                // A subject is read no sooner than the conditions would read it.
                if let [sieve, later @ ..] = sieves
                    && sieve.covered >> place & 1 != 0
                {
                    let answer = sieve.answer(scope);
                    open &= answer.possible | !sieve.covered;
                    (certain, sieves) = (certain | answer.certain, later);
                    continue;
                }
                let holds = certain >> place & 1 != 0
                    || nodes[place].truth(scope).unwrap_or_else(|_| {
                        any_failed = true;
                        false
                    });
                let index = number * Set::BITS as usize + place;
                if holds && accepts(index) {
                    return (Some(index), any_failed);
                }
                open &= open - 1;
            }
        }
        (None, any_failed)
    }
}

impl Stretch {
    fn bind(formulas: &[&Formula], binder: &mut Binder<'_>) -> Self {
        let mut by_subject = IndexMap::<&str, (&Formula, &Expr, Asked<'_>)>::new();
        for (place, &formula) in formulas.iter().enumerate() {
            let source = &formula.expression.source;
            if let Some((subject, clues)) = clues(&formula.expression.root, source, binder.decimal_mark()) {
                let entry = by_subject.entry(&source[subject.span.range()]);
                entry.or_insert((formula, subject, Vec::new())).2.push((1 << place, clues));
            }
        }
        let sieves = (by_subject.into_values().filter(|(.., asked)| asked.len() >= LEAST_SIEVED))
            .filter_map(|(formula, subject, asked)| Sieve::new(binder.common_part(formula, subject)?, asked))
            .collect();
        Self { sieves, nodes: formulas.iter().map(|formula| binder.formula(formula)).collect() }
    }
}

impl Sieve {
    fn new(subject: Node, asked: Asked<'_>) -> Option<Self> {
        let mut sieve = Self { subject, covered: 0, words: HashMap::default(), phrases: None };
        let mut phrases = HashMap::<Vec<u8>, Answer>::default();
        let mut list = Vec::new();
        for (condition, clues) in asked {
            sieve.covered |= condition;
            for clue in clues {
                match clue {
                    Clue::Word(word) => *sieve.words.entry(word.into()).or_default() |= condition,
                    Clue::Phrase { bytes, is_enough } => {
                        let answer = phrases.entry(bytes).or_insert_with_key(|bytes| {
                            list.push(bytes.clone());
                            Answer::default()
                        });
                        answer.add(Answer {
                            possible: condition,
                            certain: if is_enough { condition } else { 0 },
                        });
                    }
                }
            }
        }
        if !list.is_empty() {
            // Only the longest phrase at a place is found, so it answers for those that it starts with.
            let answer = |phrase: &Vec<u8>| {
                let mut all = Answer::default();
                (1..=phrase.len()).filter_map(|end| phrases.get(&phrase[..end])).for_each(|it| all.add(*it));
                all
            };
            let answers = list.iter().map(answer).collect();
            sieve.phrases = Some((Phrases::shared(list)?, answers));
        }
        Some(sieve)
    }

    #[inline]
    fn answer<'a>(&'a self, scope: &Scope<'a>) -> Answer {
        let text = scope.isolate(|| self.subject.text(scope)).0.ok();
        let Some(text) = text.filter(|text| !scope.may_respace(text)) else {
            return Answer { possible: Set::MAX, certain: 0 };
        };
        let equal = self.words.get(text).copied().unwrap_or_default();
        let mut answer = Answer { possible: equal, certain: equal };
        if let Some((phrases, answers)) = &self.phrases {
            phrases.find_all(text).for_each(|found| answer.add(answers[found.pattern().as_usize()]));
        }
        answer
    }
}

impl Answer {
    #[inline]
    fn add(&mut self, other: Self) {
        self.possible |= other.possible;
        self.certain |= other.certain;
    }
}

/// The text that a condition examines and what it looks for, if nothing but reading that text can make it fail.
fn clues<'e>(condition: &'e Expr, source: &str, mark: DecimalMark) -> Option<(&'e Expr, Vec<Clue<'e>>)> {
    // A number is equal to other spellings of it too.
    let word =
        |it: &'e Expr| it.literal().filter(|it| Value::Text(it).to_number(mark).is_err()).map(Clue::Word);
    let phrase = |bytes: &[u8], is_enough| {
        (!bytes.is_empty()).then(|| Clue::Phrase { bytes: bytes.to_vec(), is_enough })
    };
    match &condition.kind {
        ExprKind::Parenthesized(inner) => clues(inner, source, mark),
        ExprKind::Compare(Comparison::Equal, sides) => Some((&sides[0], vec![word(&sides[1])?])),
        ExprKind::Logic(Logic::Or, sides) => {
            let (subject, mut all) = clues(sides.first()?, source, mark)?;
            for side in &sides[1..] {
                let (other, more) = clues(side, source, mark)?;
                (source[other.span.range()] == source[subject.span.range()]).then(|| all.extend(more))?;
            }
            Some((subject, all))
        }
        ExprKind::Call(call) => {
            let (subject, rest) = call.args.split_first()?;
            let literal = || rest.first()?.literal();
            let clues = match call.builtin.name {
                "IN" => rest.iter().map(word).collect::<Option<_>>()?,
                "CONTAINS" => vec![phrase(literal()?.as_bytes(), true)?],
                "STARTS_WITH" | "ENDS_WITH" => vec![phrase(literal()?.as_bytes(), false)?],
                "REGEX_MATCH" => {
                    let pattern = Pattern::compile(literal()?).ok()?;
                    pattern.beginnings.as_ref()?.iter().map(|it| phrase(it, false)).collect::<Option<_>>()?
                }
                _ => return None,
            };
            Some((subject, clues))
        }
        _ => None,
    }
}
