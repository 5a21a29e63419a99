//! Searching many texts for many phrases at once.

use std::sync::Arc;

use aho_corasick::Anchored;
use aho_corasick::automaton::{Automaton, StateID};
use aho_corasick::dfa::DFA;
use aho_corasick::nfa::contiguous::NFA;

use crate::recent::RecentCache;
use crate::{Each, Selection};

/// How many texts are read in step. Each byte of one must wait for the state that the byte before it leads to.
const ABREAST: usize = 4;

#[derive(Debug)]
pub struct Phrases {
    list: Vec<Vec<u8>>,
    machine: Machine,
}

#[derive(Debug)]
enum Machine {
    /// It takes up to a kilobyte for each byte of the phrases.
    Quick(DFA),
    Small(NFA),
}

/// A phrase in a text.
pub struct Found {
    pub place: usize,
    /// Its index in the list.
    pub phrase: usize,
    pub end: usize,
}

impl Phrases {
    /// No phrase may be empty. `None` if there are too many.
    pub fn shared(list: Vec<Vec<u8>>) -> Option<Arc<Self>> {
        static BUILT: RecentCache<Phrases> = RecentCache::new(|built| match &built.machine {
            Machine::Quick(automaton) => automaton.memory_usage(),
            Machine::Small(automaton) => automaton.memory_usage(),
        });
        let build = || {
            let machine = if list.iter().map(Vec::len).sum::<usize>() <= 4096 {
                DFA::builder().prefilter(false).build(&list).map(Machine::Quick)
            } else {
                NFA::builder().prefilter(false).build(&list).map(Machine::Small)
            };
            machine.map(|machine| Self { list: list.clone(), machine })
        };
        BUILT.find_or_build(|built| built.list == list, build).ok()
    }

    /// Reports every phrase wherever it stands in the wanted texts, also within another.
    pub fn find(&self, texts: &Each<&str>, wanted: Selection, report: &mut dyn FnMut(Found)) {
        match &self.machine {
            Machine::Quick(automaton) => find(automaton, texts, wanted, report),
            Machine::Small(automaton) => find(automaton, texts, wanted, report),
        }
    }
}

fn find(automaton: &impl Automaton, texts: &Each<&str>, wanted: Selection, report: &mut dyn FnMut(Found)) {
    let start = automaton.start_state(Anchored::No).expect("it is built for searches that are not anchored");
    let mut report_all = |state: StateID, place: usize, at: usize| {
        for index in 0..if automaton.is_match(state) { automaton.match_len(state) } else { 0 } {
            report(Found { place, phrase: automaton.match_pattern(state, index).as_usize(), end: at + 1 });
        }
    };
    let report_all: &mut dyn FnMut(StateID, usize, usize) = &mut report_all;
    let mut rest = wanted.into_iter().peekable();
    while rest.peek().is_some() {
        let lanes: [_; ABREAST] =
            std::array::from_fn(|_| rest.next().map_or((0, ""), |place| (place, texts[place])));
        let shortest = lanes.iter().map(|(_, text)| text.len()).min().unwrap_or(0);
        let (starts, mut states) = (lanes.map(|(_, text)| &text.as_bytes()[..shortest]), [start; ABREAST]);
        let mut step = |lane: usize, at: usize, byte: u8| {
            states[lane] = automaton.next_state(Anchored::No, states[lane], byte);
            if automaton.is_special(states[lane]) {
                std::hint::cold_path();
                report_all(states[lane], lanes[lane].0, at);
            }
        };
        for at in 0..shortest {
            starts.iter().enumerate().for_each(|(lane, text)| step(lane, at, text[at]));
        }
        for (lane, (_, text)) in lanes.iter().enumerate() {
            (shortest..text.len()).for_each(|at| step(lane, at, text.as_bytes()[at]));
        }
    }
}
