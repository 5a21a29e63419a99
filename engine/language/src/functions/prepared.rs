//! Arguments whose text must be turned into something else first: a pattern, a date format, a zone.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;

use crate::argument::Argument;
use crate::{CHUNK, Chunk, Each, ErrorKind, Failures, Node, Selection, catalog};

const REMEMBERED: usize = 64;

/// Prepared once if the argument is constant, and otherwise once for each recent text.
pub enum Prepared<T> {
    Constant(Rc<T>),
    Computed { node: Box<Node>, prepare: Box<dyn Fn(&str) -> T>, recent: RefCell<HashMap<String, Rc<T>>> },
}

impl<T> Prepared<T> {
    pub fn new(node: Node, prepare: impl Fn(&str) -> T + 'static) -> Self {
        match node.constant_text() {
            Some(text) => Self::Constant(Rc::new(prepare(text))),
            None => {
                Self::Computed { node: node.into(), prepare: Box::new(prepare), recent: RefCell::default() }
            }
        }
    }
}

impl<T: 'static> Argument for Prepared<T> {
    type Item<'a> = Rc<T>;
    type Known<'a> = Each<&'a str>;

    #[inline(always)]
    fn room(&self) -> Self::Known<'_> {
        [""; CHUNK]
    }

    fn evaluate<'a>(
        &'a self,
        chunk: &'a Chunk<'a>,
        wanted: Selection,
        known: &mut Self::Known<'a>,
    ) -> Failures<'a> {
        match self {
            Self::Constant(_) => Failures::NONE,
            Self::Computed { node, .. } => node.evaluate(chunk, wanted, known),
        }
    }

    #[inline(always)]
    fn get<'a>(&'a self, known: &Self::Known<'a>, place: usize) -> Rc<T> {
        match self {
            Self::Constant(prepared) => prepared.clone(),
            Self::Computed { prepare, recent, .. } => recall(known[place], prepare, recent),
        }
    }
}

#[inline(never)]
fn recall<T>(text: &str, prepare: &dyn Fn(&str) -> T, recent: &RefCell<HashMap<String, Rc<T>>>) -> Rc<T> {
    let mut recent = recent.borrow_mut();
    if let Some(prepared) = recent.get(text) {
        return prepared.clone();
    }
    // A long text makes a large entry, which is kept alone.
    if recent.len() == REMEMBERED || text.len() > 4096 {
        recent.clear();
    }
    recent.entry(text.to_owned()).or_insert(Rc::new(prepare(text))).clone()
}

/// An argument that is one of a few words, each of which stands for a `T`.
pub struct Choice<T: 'static> {
    word: Node,
    words: &'static [&'static str],
    meanings: &'static [T],
    empty: Option<T>,
    /// The meaning of a constant word that has one.
    settled: Option<T>,
}

impl<T: Copy> Choice<T> {
    /// `empty` is what `''` stands for, if it is allowed.
    pub fn new(word: Node, words: &'static [&str], meanings: &'static [T], empty: Option<T>) -> Self {
        let choice = Self { word, words, meanings, empty, settled: None };
        Self { settled: choice.word.constant_text().and_then(|word| choice.meaning(word).ok()), ..choice }
    }

    pub fn is_settled(&self) -> bool {
        self.settled.is_some()
    }

    fn meaning(&self, word: &str) -> Result<T, (ErrorKind, String)> {
        match self.empty {
            Some(meaning) if word.is_empty() => Ok(meaning),
            _ => catalog::choose(self.words, word).map(|index| self.meanings[index]),
        }
    }
}

impl<T: Copy> Argument for Choice<T> {
    type Item<'a> = T;
    type Known<'a> = Each<T>;

    #[inline(always)]
    fn room(&self) -> Each<T> {
        [self.settled.unwrap_or(self.meanings[0]); CHUNK]
    }

    fn evaluate<'a>(&'a self, chunk: &'a Chunk<'a>, wanted: Selection, known: &mut Each<T>) -> Failures<'a> {
        if self.is_settled() {
            return Failures::NONE;
        }
        let mut words = [""; CHUNK];
        let failures = self.word.evaluate(chunk, wanted, &mut words);
        let unknown = chunk.each(wanted - failures.records, |scope| {
            known[scope.place] =
                self.meaning(words[scope.place]).map_err(|(kind, detail)| scope.fail(kind, detail))?;
            Ok(())
        });
        failures.and(unknown, chunk.arena)
    }

    #[inline(always)]
    fn get(&self, known: &Each<T>, place: usize) -> T {
        known[place]
    }
}
