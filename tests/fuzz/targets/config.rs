//! Loads a config, and edits one of its nodes in every way. An edit that is accepted must leave JSON5.

#![no_main]

use bxp_engine::document::{Direction, Document, Edit, Side, Slot};
use bxp_engine::{assist, config};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Some(document) = config::load(text).document else { return };
    let (mut path, mut node, mut choice) = (Vec::new(), &document.to_json(), text.len());
    while !choice.is_multiple_of(5) {
        let keys: Vec<String> = match (node.as_object(), node.as_array()) {
            (Some(object), _) => object.keys().cloned().collect(),
            (_, array) => (0..array.map_or(0, Vec::len)).map(|index| index.to_string()).collect(),
        };
        let Some(key) = keys.get(choice % keys.len().max(1)) else { break };
        node = node.get(key).unwrap_or_else(|| &node[choice % keys.len()]);
        path.push(key.clone());
        choice = choice / 2 + 1;
    }
    let (at, word) = (|| path.clone(), &text[text.floor_char_boundary(text.len().saturating_sub(6))..]);
    let edits = [
        Edit::Set { path: at(), value: word.into() },
        Edit::Insert { path: at(), key: Some(word.into()), slot: Slot::Index(0), value: node.clone() },
        Edit::Move { path: at(), direction: Direction::Down },
        Edit::Duplicate { path: at() },
        Edit::Delete { path: at() },
        Edit::AddComment { path: at(), text: word.into(), side: Side::LineEnd },
        Edit::Move { path: vec!["$comm_1".into()], direction: Direction::Up },
        Edit::Set { path: vec!["$comm_1".into()], value: word.into() },
    ];
    for edited in edits
        .iter()
        .map(|edit| document.apply(edit))
        .chain([assist::rename(&document, &path, word)])
        .flatten()
    {
        assert!(Document::parse(&edited.text).is_ok(), "{}", edited.text);
    }
});
