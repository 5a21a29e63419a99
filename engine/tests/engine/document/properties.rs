//! Edits of documents that are laid out at random, compared with the same edits of plain JSON.

use bxp_engine::document::{Direction, Document, Edit, Node, Side, Slot};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

/// With their keys, which are empty in an array.
type Children = Vec<(String, Value)>;

fn trivia() -> impl Strategy<Value = String> {
    let pieces =
        &[" ", "\n", "\n  ", "\r\n\t", "\n\n", " // a, }\n", "/* b, ] */", "/* é\n// */", "//\r"][..];
    prop::collection::vec(select(pieces), 0..3).prop_map(|pieces| pieces.concat())
}

fn container(value: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    let entries = prop::collection::vec((trivia(), trivia(), value, trivia()), 0..4);
    (entries, any::<(bool, bool)>(), trivia()).prop_map(|(entries, (is_object, trailing_comma), end)| {
        let entries: Vec<_> = (entries.iter().zip(["a", "'b c'", "\"d\"", "$e"]))
            .map(|((before, between, value, after), key)| match is_object {
                true => format!("{before}{key}:{between}{value}{after}"),
                false => format!("{before}{value}{after}"),
            })
            .collect();
        let inner = entries.join(",") + if trailing_comma && !entries.is_empty() { "," } else { "" } + &end;
        if is_object { format!("{{{inner}}}") } else { format!("[{inner}]") }
    })
}

fn text() -> impl Strategy<Value = String> {
    let scalar = select(&["1", "2.50", "true", "null", "'x, // y'", "\"é\\\"\""][..]).prop_map(str::to_owned);
    (trivia(), container(scalar.prop_recursive(2, 12, 3, container)), trivia())
        .prop_map(|(a, b, c)| a + &b + &c)
}

fn hostile() -> impl Strategy<Value = String> {
    "n([\"'\\\\/*\n\r\t\\x00\u{2028}é},: ]|\\*/|//){0,6}"
}

fn value() -> impl Strategy<Value = Value> {
    (hostile(), 0..3).prop_map(|(text, kind)| match kind {
        0 => json!(text),
        1 => json!([text, {}]),
        _ => json!({ text.clone(): { "null": [text] } }),
    })
}

/// Every node but the root, with its path.
fn entries<'a>(node: &'a Node, path: &[String]) -> Vec<(Vec<String>, &'a Node)> {
    let children = node.children().iter().enumerate().flat_map(|(index, child)| {
        let path = [path, &[child.segment(index)]].concat();
        entries(child, &path).into_iter().chain([(path, child)])
    });
    children.collect()
}

/// The JSON text of `document`, once `change` has had the children at `path`.
fn expected(document: &Document, path: &[String], change: impl FnOnce(&mut Children)) -> String {
    let mut json = document.to_json();
    let parent = json.pointer_mut(&path.iter().map(|step| format!("/{step}")).collect::<String>()).unwrap();
    let mut children: Vec<_> = document
        .node(path)
        .unwrap()
        .children()
        .iter()
        .map(|child| (child.name().to_owned(), child.to_json()))
        .collect();
    change(&mut children);
    *parent = match parent.is_object() {
        true => children.into_iter().collect(),
        false => children.into_iter().map(|(_, value)| value).collect(),
    };
    json.to_string()
}

fn comments(document: &Document) -> Vec<String> {
    let inner = entries(document.root(), &[]).into_iter().map(|(_, node)| node).chain([document.root()]);
    let mut all: Vec<_> =
        inner.flat_map(|node| document.comments_in(node)).chain(document.outer_comments()).collect();
    all.sort_by_key(|comment| comment.number);
    all.iter().map(|comment| comment.text.to_owned()).collect()
}

fn sorted(mut texts: Vec<String>) -> Vec<String> {
    texts.sort();
    texts
}

/// Whether `long` is `short` with bytes added.
fn only_adds(short: &str, long: &str) -> bool {
    let mut rest = long.bytes();
    short.bytes().all(|byte| rest.any(|other| other == byte))
}

fn keeps_all_outside(old: &str, start: usize, end: usize, new: &str) -> bool {
    new.starts_with(&old[..start]) && new.ends_with(&old[end..])
}

proptest! {
    #![proptest_config(ProptestConfig { failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn an_edit_of_an_entry_changes_only_its_own_bytes(text in text(), pick: Index, key in hostile(), value in value()) {
        let document = Document::parse(&text).unwrap();
        let all = entries(document.root(), &[]);
        prop_assume!(!all.is_empty());
        let (path, node) = pick.get(&all).clone();
        let parent_path = &path[..path.len() - 1];
        let parent = document.node(parent_path).unwrap();
        let (siblings, index) = (parent.children(), parent.index_of(&path[path.len() - 1]).unwrap());
        // From the end of the entry before `first` to the start of the one after `last`.
        let between = |first: usize, last: usize| (
            first.checked_sub(1).map_or(parent.span.start + 1, |before| siblings[before].span.end),
            siblings.get(last + 1).map_or(parent.span.end - 1, |after| after.entry_span().start),
        );
        let check = |edit: Edit, (start, end), change: &dyn Fn(&mut Children)| {
            let new = Document::parse(&document.apply(&edit).unwrap().text).unwrap();
            assert_eq!(new.to_json().to_string(), expected(&document, parent_path, change), "{edit:?}");
            assert!(keeps_all_outside(&text, start, end, new.text()), "{edit:?} gave {:?}", new.text());
            new
        };

        check(Edit::Set { path: path.clone(), value: value.clone() }, (node.span.start, node.span.end), &|it| it[index].1 = value.clone());
        if parent.is_object() {
            check(Edit::Rename { path: path.clone(), key: key.clone() }, (node.head().start, node.head().end), &|it| it[index].0 = key.clone());
        }
        let deleted = check(Edit::Delete { path: path.clone() }, between(index, index), &|it| drop(it.remove(index)));
        prop_assert!(only_adds(deleted.text(), &text));
        let doubled = check(Edit::Duplicate { path: path.clone() }, between(index + 1, index), &|it| {
            it.insert(index + 1, (format!("{}_copy", node.name()), node.to_json()));
        });
        prop_assert!(only_adds(&text, doubled.text()));
        let down = Edit::Move { path: path.clone(), direction: Direction::Down };
        if siblings.get(index + 1).is_some_and(|next| parent.is_object() || next.to_json() != node.to_json()) {
            let moved = check(down, between(index, index + 1), &|it| it.swap(index, index + 1));
            prop_assert_eq!(sorted(comments(&moved)), sorted(comments(&document)));
        }
    }

    #[test]
    fn an_insertion_keeps_every_entry_and_comment(text in text(), pick: Index, slot: Index, key in hostile(), value in value()) {
        let document = Document::parse(&text).unwrap();
        let mut containers = entries(document.root(), &[]);
        containers.retain(|(_, node)| node.is_object() || node.is_array());
        containers.push((Vec::new(), document.root()));
        let (path, parent) = pick.get(&containers).clone();
        let index = slot.index(parent.children().len() + 1);
        let edit = Edit::Insert { path: path.clone(), key: Some(key.clone()), slot: Slot::Index(index), value: value.clone() };
        let edited = document.apply(&edit).unwrap();
        let new = Document::parse(&edited.text).unwrap();
        prop_assert_eq!(&new.node(&edited.path).unwrap().to_json(), &value);
        prop_assert_eq!(new.to_json().to_string(), expected(&document, &path, |it| it.insert(index, (key, value))));
        prop_assert_eq!(comments(&new), comments(&document));
        prop_assert!(keeps_all_outside(&text, parent.span.start + 1, parent.span.end - 1, new.text()));
        prop_assert!(parent.children().is_empty() || only_adds(&text, new.text()));
    }

    #[test]
    fn an_edit_of_a_comment_changes_no_value_and_no_other_comment(text in text(), pick: Index, words in hostile()) {
        let document = Document::parse(&text).unwrap();
        let (old, mut edits) = (comments(&document), Vec::new());
        let paths: Vec<_> = entries(document.root(), &[]).into_iter().map(|(path, _)| path).chain([Vec::new()]).collect();
        for side in [Side::Above, Side::LineEnd] {
            edits.push(Edit::AddComment { path: pick.get(&paths).clone(), text: words.clone(), side });
        }
        let index = pick.index(old.len().max(1));
        let path = || vec![format!("$comm_{}", index + 1)];
        edits.extend([Direction::Up, Direction::Down].map(|direction| Edit::Move { path: path(), direction }));
        edits.extend([Edit::Set { path: path(), value: json!(words) }, Edit::Duplicate { path: path() }, Edit::Delete { path: path() }]);
        for edit in edits {
            let edited = match document.apply(&edit) {
                Ok(edited) => edited,
                Err(refusal) => {
                    prop_assert!(!refusal.reason.contains("could not be loaded"), "{edit:?}: {refusal}");
                    continue;
                }
            };
            let new = Document::parse(&edited.text).unwrap();
            prop_assert_eq!(new.to_json().to_string(), document.to_json().to_string());
            let (mut others, mut new_others) = (old.clone(), comments(&new));
            if !matches!(edit, Edit::AddComment { .. } | Edit::Duplicate { .. }) {
                others.remove(index);
            }
            if !matches!(edit, Edit::Delete { .. }) {
                let own = new_others.remove(edited.path.last().unwrap()["$comm_".len()..].parse::<usize>().unwrap() - 1);
                prop_assert!(own.starts_with('n') || own == old[index]);
            }
            prop_assert_eq!(new_others, others, "{:?}", edit);
        }
    }
}
