//! Regular expressions in RE2 syntax.

mod dialect;

use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;

use bxp_values::diagnostic::quoted;
use bxp_values::limits::{COMPILED_PATTERN_BYTES, PATTERN_BYTES, PATTERN_GROUPS};
use memchr::memmem::Finder;
use regex_automata::meta::{Cache, Regex};
use regex_automata::util::captures::Captures;
use regex_automata::util::iter::Searcher;
use regex_automata::{Anchored, Input, Match, PatternID};
use regex_syntax::hir::literal::Extractor;
use regex_syntax::hir::{Hir, HirKind};

use super::recent::RecentCache;

/// The compiler recurses for each of the 250 levels that a pattern may nest.
const COMPILER_STACK_BYTES: usize = 8 << 20;

pub struct Pattern {
    source: String,
    regex: Regex,
    bytes: usize,
    /// How far within the whole match the part to extract starts and ends, if that never varies.
    margins: Option<(usize, usize)>,
    /// The text with which every match starts.
    prefix: Option<Finder<'static>>,
    /// Every match starts with one of these, if they are few and long enough to search for. Each comes with
    /// whether it is a match by itself.
    pub beginnings: Option<Vec<(Vec<u8>, bool)>>,
}

impl Pattern {
    /// The error is a whole message.
    pub fn compile(source: &str) -> Result<Arc<Self>, String> {
        static COMPILED: RecentCache<Pattern> = RecentCache::new(|pattern| pattern.bytes);
        (COMPILED.find_or_build(
            |pattern| pattern.source == source,
            || stacker::grow(COMPILER_STACK_BYTES, || Self::build(source)),
        ))
        .map_err(|reason| format!("invalid regex pattern {}: {reason}", quoted(source)))
    }

    fn build(source: &str) -> Result<Self, String> {
        const TOO_LARGE: &str = "it is too large";
        if source.len() > PATTERN_BYTES {
            return Err(TOO_LARGE.into());
        }
        let hir = regex_syntax::parse(&dialect::translate(source)?).map_err(|error| match error {
            regex_syntax::Error::Parse(error) => error.kind().to_string(),
            regex_syntax::Error::Translate(error) => error.kind().to_string(),
            other => other.to_string(),
        })?;
        if hir.properties().explicit_captures_len() > PATTERN_GROUPS {
            return Err(format!("it may have at most {PATTERN_GROUPS} groups"));
        }
        let config = Regex::config().nfa_size_limit(Some(COMPILED_PATTERN_BYTES));
        let regex = Regex::builder().configure(config).build_from_hir(&hir).map_err(|_| TOO_LARGE)?;
        Ok(Self {
            source: source.to_owned(),
            bytes: regex.memory_usage() + source.len(),
            regex,
            margins: margins(&hir),
            prefix: prefix(&hir),
            beginnings: beginnings(&hir),
        })
    }
}

impl Pattern {
    /// The input from the first place on where a match may start.
    #[inline(always)]
    fn at_prefix<'h>(&self, input: &Input<'h>) -> Option<Input<'h>> {
        let Some(prefix) = &self.prefix else { return Some(input.clone()) };
        let skipped = prefix.find(input.haystack().get(input.get_range())?)?;
        Some(input.clone().range(input.start() + skipped..))
    }

    #[inline(always)]
    fn find(&self, input: &Input<'_>, cache: &mut Cache) -> Option<Match> {
        let input = self.at_prefix(input)?;
        // A match is nearly always at the prefix, and then needs no search back for its start.
        if self.prefix.is_some()
            && let Some(end) = self.regex.search_half_with(cache, &input.clone().anchored(Anchored::Yes))
        {
            return Some(Match::must(0, input.start()..end.offset()));
        }
        self.regex.search_with(cache, &input)
    }
}

fn beginnings(hir: &Hir) -> Option<Vec<(Vec<u8>, bool)>> {
    let found = Extractor::new().limit_total(32).extract(hir);
    let literals = found.literals().filter(|all| all.iter().all(|literal| literal.len() > 2))?;
    Some(
        literals
            .iter()
            .map(|literal| {
                (literal.as_bytes().to_vec(), literal.is_exact() && hir.properties().look_set().is_empty())
            })
            .collect(),
    )
}

fn prefix(hir: &Hir) -> Option<Finder<'static>> {
    match hir.kind() {
        HirKind::Literal(literal) if literal.0.len() > 1 => Some(Finder::new(&literal.0).into_owned()),
        HirKind::Concat(parts) => prefix(parts.first()?),
        HirKind::Capture(group) => prefix(&group.sub),
        _ => None,
    }
}

/// With these, a plain search finds group 1, and the slower engine that tracks groups is not needed.
fn margins(hir: &Hir) -> Option<(usize, usize)> {
    if hir.properties().explicit_captures_len() == 0 {
        return Some((0, 0));
    }
    let parts = match hir.kind() {
        HirKind::Concat(parts) => parts.as_slice(),
        _ => std::slice::from_ref(hir),
    };
    let group =
        parts.iter().position(|part| matches!(part.kind(), HirKind::Capture(group) if group.index == 1))?;
    let width = |parts: &[Hir]| -> Option<usize> {
        (parts.iter().map(Hir::properties))
            .map(|part| part.minimum_len().filter(|least| part.maximum_len() == Some(*least)))
            .sum()
    };
    width(&parts[..group]).zip(width(&parts[group + 1..]))
}

/// A pattern with the working memory of one thread.
pub struct Matcher {
    pattern: Arc<Pattern>,
    memory: RefCell<(Cache, Captures)>,
}

impl Matcher {
    pub fn new(source: &str) -> Result<Self, String> {
        let pattern = Pattern::compile(source)?;
        let memory = RefCell::new((pattern.regex.create_cache(), pattern.regex.create_captures()));
        Ok(Self { pattern, memory })
    }

    #[inline]
    pub fn is_match(&self, text: &str) -> bool {
        let input = Input::new(text).earliest(true);
        self.pattern.regex.search_half_with(&mut self.memory.borrow_mut().0, &input).is_some()
    }

    /// From the first match: group 1 if it took part, else all of it.
    #[inline]
    pub fn extract<'a>(&self, text: &'a str) -> Option<&'a str> {
        let (input, (cache, groups)) = (Input::new(text), &mut *self.memory.borrow_mut());
        if let Some((before, after)) = self.pattern.margins {
            let found = self.pattern.find(&input, cache)?;
            return text.get(found.start() + before..found.end() - after);
        }
        self.pattern.regex.search_captures_with(cache, &self.pattern.at_prefix(&input)?, groups);
        text.get(groups.get_group(1).or(groups.get_group(0))?.range())
    }

    /// Visits the matches that do not overlap, each with its groups if they are wanted.
    pub fn each_match<E>(
        &self,
        text: &str,
        with_groups: bool,
        mut visit: impl FnMut(Range<usize>, Groups<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let (regex, mut searcher) = (&self.pattern.regex, Searcher::new(Input::new(text)));
        let (cache, captures) = &mut *self.memory.borrow_mut();
        while let Some(found) = searcher.advance(|input| {
            if !with_groups {
                return Ok(self.pattern.find(input, cache));
            }
            regex.search_captures_with(cache, input, captures);
            Ok(captures.get_match())
        }) {
            visit(found.range(), Groups { text, captures })?;
        }
        Ok(())
    }
}

pub struct Groups<'a> {
    text: &'a str,
    captures: &'a Captures,
}

impl<'a> Groups<'a> {
    /// The pieces of a replacement, with `$1`, `${1}`, `$name`, `${name}` and `$$` filled in.
    pub fn expand(&self, mut replacement: &'a str) -> impl Iterator<Item = &'a str> {
        std::iter::from_fn(move || {
            let piece;
            (piece, replacement) = match replacement.find('$') {
                Some(0) => self.reference(&replacement[1..]),
                Some(at) => replacement.split_at(at),
                None if replacement.is_empty() => return None,
                None => (replacement, ""),
            };
            Some(piece)
        })
    }

    /// What the text after a `$` stands for, and the text after that.
    fn reference(&self, text: &'a str) -> (&'a str, &'a str) {
        let braced = text.strip_prefix('{');
        let inner = braced.unwrap_or(text);
        let (name, rest) =
            inner.split_at(inner.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(inner.len()));
        let rest = if braced.is_some() { rest.strip_prefix('}') } else { Some(rest) };
        let Some(rest) = rest.filter(|_| !name.is_empty()) else {
            return ("$", text.strip_prefix('$').unwrap_or(text));
        };
        let index = name.parse().ok().or_else(|| self.captures.group_info().to_index(PatternID::ZERO, name));
        let group =
            index.filter(|index| *index <= PATTERN_GROUPS).and_then(|index| self.captures.get_group(index));
        (group.and_then(|group| self.text.get(group.range())).unwrap_or(""), rest)
    }
}
