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
use crate::{Binder, CHUNK, Chunk, Comparison, Expr, ExprKind, Failures, Formula, Node, Selection, Value};

/// One bit for each condition of a [`Stretch`].
type Set = u64;

const STRETCH: usize = Set::BITS as usize;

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

/// The answers of a stretch's sieves, by condition.
struct Sifted {
    covered: Set,
    possible: [Selection; STRETCH],
    certain: [Selection; STRETCH],
}

impl Sifted {
    const NOTHING: Self =
        Self { covered: 0, possible: [Selection::NONE; STRETCH], certain: [Selection::NONE; STRETCH] };

    #[inline]
    fn add(&mut self, Answer { mut possible, certain }: Answer, records: Selection) {
        while possible != 0 {
            let position = possible.trailing_zeros() as usize;
            self.possible[position] |= records;
            self.certain[position] |= if certain >> position & 1 != 0 { records } else { Selection::NONE };
            possible &= possible - 1;
        }
    }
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
        Self { stretches: formulas.chunks(STRETCH).map(|it| Stretch::bind(it, binder)).collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.stretches.is_empty()
    }

    /// Offers each condition's index to `take`, in order, with the records for which it holds and those on which it
    /// fails. The records that `take` gives back are taken, and meet no later condition. Gives those that are left.
    pub fn sort<'a>(
        &'a self,
        chunk: &'a Chunk<'a>,
        mut open: Selection,
        mut take: impl FnMut(usize, Selection, Failures<'a>) -> Selection,
    ) -> Selection {
        for (Stretch { nodes, sieves }, first) in self.stretches.iter().zip((0..).step_by(STRETCH)) {
            let (mut sieves, mut sifted) = (sieves.iter().peekable(), Sifted::NOTHING);
            for (position, node) in nodes.iter().enumerate() {
                if open.is_empty() {
                    return open;
                }
                // A subject is read no sooner than the conditions would read it.
                if let Some(sieve) = sieves.next_if(|sieve| sieve.covered >> position & 1 != 0) {
                    sieve.sift(chunk, open, &mut sifted);
                }
                let possible =
                    if sifted.covered >> position & 1 != 0 { open & sifted.possible[position] } else { open };
                let certain = open & sifted.certain[position];
                let (holding, failures) = node.holds(chunk, possible - certain);
                if !(holding | certain | failures.records).is_empty() {
                    open -= take(first + position, holding | certain, failures);
                }
            }
        }
        open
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
            let answers = list.iter().map(|phrase| phrases[phrase]).collect();
            sieve.phrases = Some((Phrases::shared(list)?, answers));
        }
        Some(sieve)
    }

    fn sift<'a>(&'a self, chunk: &'a Chunk<'a>, wanted: Selection, sifted: &mut Sifted) {
        let mut texts = [""; CHUNK];
        let failed = chunk.isolate(|| self.subject.evaluate(chunk, wanted, &mut texts)).0.records;
        let unsure = failed
            | if chunk.matches_any_space {
                wanted.filter(|place| chunk.may_respace(texts[place]))
            } else {
                Selection::NONE
            };
        sifted.covered |= self.covered;
        sifted.add(Answer { possible: self.covered, certain: 0 }, unsure);
        for place in if self.words.is_empty() { Selection::NONE } else { wanted - unsure } {
            let equal = self.words.get(texts[place]).copied().unwrap_or_default();
            sifted.add(Answer { possible: equal, certain: equal }, Selection::only(place));
        }
        if let Some((phrases, answers)) = &self.phrases {
            phrases.find(&texts, wanted - unsure, &mut |found| {
                sifted.add(answers[found.phrase], Selection::only(found.place))
            });
        }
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
                    pattern
                        .beginnings
                        .as_ref()?
                        .iter()
                        .map(|(it, is_whole)| phrase(it, *is_whole))
                        .collect::<Option<_>>()?
                }
                _ => return None,
            };
            Some((subject, clues))
        }
        _ => None,
    }
}
