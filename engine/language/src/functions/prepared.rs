//! Arguments whose text must be turned into something else first: a pattern, a date format, a zone.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;

use crate::{ErrorKind, Evaluated, Node, Scope, catalog};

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

    #[inline(always)]
    pub fn get<'a>(&'a self, scope: &Scope<'a>) -> Evaluated<'a, Rc<T>> {
        match self {
            Self::Constant(prepared) => Ok(prepared.clone()),
            Self::Computed { node, prepare, recent } => Ok(recall(node.text(scope)?, prepare, recent)),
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
pub struct Choice<T>(Prepared<Result<T, (ErrorKind, String)>>);

impl<T: Copy + 'static> Choice<T> {
    /// `empty` is what `''` stands for, if it is allowed.
    pub fn new(node: Node, words: &'static [&str], meanings: &'static [T], empty: Option<T>) -> Self {
        Self(Prepared::new(node, move |word| match empty {
            Some(meaning) if word.is_empty() => Ok(meaning),
            _ => catalog::choose(words, word).map(|index| meanings[index]),
        }))
    }

    #[inline]
    pub fn get<'a>(&'a self, scope: &Scope<'a>) -> Evaluated<'a, T> {
        match &*self.0.get(scope)? {
            Ok(meaning) => Ok(*meaning),
            Err((kind, detail)) => Err(scope.fail(*kind, detail)),
        }
    }
}
