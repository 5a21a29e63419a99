use bxp_engine::document::{Direction, Edit, Slot};
use serde_json::{Value, json};

use super::{edited, path, refusal};

const COMMENTED: &str = "{
  // about a
  a: 1, // after a

  // apart

  /* about b */
  b: [1, 2] // after b
}";

fn set(at: &str, value: Value) -> Edit {
    Edit::Set { path: path(at), value }
}

fn insert(at: &str, key: Option<&str>, slot: Slot, value: Value) -> Edit {
    Edit::Insert { path: path(at), key: key.map(str::to_owned), slot, value }
}

fn rename(at: &str, key: &str) -> Edit {
    Edit::Rename { path: path(at), key: key.to_owned() }
}

fn delete(at: &str) -> Edit {
    Edit::Delete { path: path(at) }
}

fn shift(at: &str, direction: Direction) -> Edit {
    Edit::Move { path: path(at), direction }
}

#[test]
fn set_keeps_comments_and_the_kind_of_quote() {
    assert_eq!(edited(COMMENTED, set("a", json!(false))).text, COMMENTED.replace("a: 1", "a: false"));
    assert_eq!(edited(r#"{a: 'x', b: "y"}"#, set("a", json!("\"\\\n"))).text, r#"{a: '"\\\n', b: "y"}"#);
    assert_eq!(edited("{a: 'x'}", set("a", json!("[T] = 'Buy'"))).text, r#"{a: "[T] = 'Buy'"}"#);
}

#[test]
fn set_can_change_only_the_order_of_keys() {
    assert_eq!(edited("[{ a: 1, b: 2 }]", set("0", json!({"b": 2, "a": 1}))).text, "[{ b: 2, a: 1 }]");
}

#[test]
fn insert_follows_the_style_of_the_file() {
    let entry = || insert("", Some("n"), Slot::Last, json!({"k": ["v"], "two words": 1}));
    for (before, after) in [
        (
            "{\r\n\ta: 'x',\r\n}",
            "{\r\n\ta: 'x',\r\n\tn: {\r\n\t\tk: ['v'],\r\n\t\t'two words': 1,\r\n\t},\r\n}",
        ),
        (
            "{\n    \"a\": 1 // c\n}",
            "{\n    \"a\": 1, // c\n    \"n\": {\n        \"k\": [\"v\"],\n        \"two words\": 1\n    }\n}",
        ),
        (r#"{"a":1}"#, r#"{"a":1,"n":{"k":["v"],"two words":1}}"#),
        ("{ a: 1 }", r#"{ a: 1, n: { k: ["v"], "two words": 1 } }"#),
        ("{}", "{\n  n: {\n    k: [\"v\"],\n    \"two words\": 1\n  }\n}"),
    ] {
        assert_eq!(edited(before, entry()).text, after);
    }
}

#[test]
fn insert_at_an_index_leaves_comments_with_their_entries() {
    let first = edited(COMMENTED, insert("", Some("n"), Slot::Index(0), json!(0)));
    assert_eq!(first.text, COMMENTED.replace("  // about a", "  n: 0,\n  // about a"));
    let second = edited(COMMENTED, insert("", Some("n"), Slot::Index(1), json!(0)));
    assert_eq!(second.text, COMMENTED.replace("after a", "after a\n  n: 0,"));
    let clamped = edited(COMMENTED, insert("b", None, Slot::Index(9), json!(3)));
    assert_eq!((clamped.text, clamped.path), (COMMENTED.replace("2]", "2, 3]"), path("b.2")));
}

#[test]
fn insert_fills_empty_containers() {
    assert_eq!(
        edited("{ rows: [{}] }", insert("rows.0", Some("$a"), Slot::Last, json!("1"))).text,
        r#"{ rows: [{ $a: "1" }] }"#
    );
    assert_eq!(
        edited("[ // none yet\n]", insert("", None, Slot::Last, json!(1))).text,
        "[ // none yet\n  1\n]"
    );
}

#[test]
fn insert_can_follow_the_order_of_the_schema() {
    let text = "{ conversion_templates: { t: { data_dir: 'd', input_schema: {} } } }";
    let add = |key| {
        let slot = bxp_engine::config::usual_slot(
            &bxp_engine::document::Document::parse(text).unwrap(),
            &path("conversion_templates.t"),
            key,
        );
        edited(text, insert("conversion_templates.t", Some(key), slot, json!("x"))).text
    };
    assert!(add("description").contains("{ description: 'x', data_dir"));
    assert!(add("file_pattern_in").contains("'d', file_pattern_in: 'x', input_schema"));
    assert!(add("unknown").contains("{}, unknown: 'x' }"));
}

#[test]
fn rename_quotes_a_key_only_where_needed() {
    assert_eq!(edited(COMMENTED, rename("a", "$z")).text, COMMENTED.replace("a: 1", "$z: 1"));
    assert_eq!(edited("{a: 1}", rename("a", "BRK.B")).text, r#"{"BRK.B": 1}"#);
    assert_eq!(edited(r#"{"a": 1}"#, rename("a", "b")).text, r#"{"b": 1}"#);
}

#[test]
fn comments_move_with_their_entry() {
    let moved = edited(COMMENTED, shift("b", Direction::Up)).text;
    assert_eq!(
        moved,
        "{\n  /* about b */\n  b: [1, 2], // after b\n\n  // apart\n\n  // about a\n  a: 1 // after a\n}"
    );
    assert_eq!(edited(&moved, shift("b", Direction::Down)).text, COMMENTED);
    assert_eq!(edited("[1, // one\n 2]", shift("0", Direction::Down)).text, "[2,\n 1 // one\n ]");
    assert_eq!(edited(COMMENTED, shift("b.0", Direction::Down)).path, path("b.1"));
}

#[test]
fn a_duplicate_follows_its_original_with_the_comment_of_its_line() {
    let once = edited(COMMENTED, Edit::Duplicate { path: path("b") });
    assert_eq!(once.text, COMMENTED.replace(" // after b", ", // after b\n  b_copy: [1, 2] // after b"));
    assert_eq!(edited(&once.text, Edit::Duplicate { path: path("b") }).path, path("b_copy2"));
}

#[test]
fn delete_takes_its_own_comments_and_comma() {
    assert_eq!(edited(COMMENTED, delete("b")).text, "{\n  // about a\n  a: 1 // after a\n\n  // apart\n}");
    assert_eq!(
        edited(COMMENTED, delete("a")).text,
        COMMENTED.replace("  // about a\n  a: 1, // after a\n", "")
    );
    for (before, at, after) in [
        ("[1, 2, 3]", "0", "[2, 3]"),
        ("[1, 2, 3]", "1", "[1, 3]"),
        ("[1, 2, 3]", "2", "[1, 2]"),
        ("{ a: 1 }", "a", "{}"),
        ("{ // all\n  a: 1,\n}", "a", "{ // all\n}"),
        ("[\n  1,\n\n  2,\n\n  3,\n]", "1", "[\n  1,\n\n  3,\n]"),
    ] {
        assert_eq!(edited(before, delete(at)).text, after);
    }
}

#[test]
fn a_key_that_the_config_needs_cannot_be_deleted() {
    let text = "{ conversion_templates: { t: { file_pattern_in: 'a', input_schema: { $a: '' },
        row_rules: [{ when: '1', rows: [] }, { when: '1', rows: [], skip: 'x' }] } } }";
    for needed in ["", ".t.file_pattern_in", ".t.row_rules.0.when", ".t.row_rules.0.rows"] {
        assert_eq!(
            refusal(text, delete(&format!("conversion_templates{needed}"))),
            format!("conversion_templates{needed} is required")
        );
    }
    for free in ["t", "t.input_schema.$a", "t.row_rules", "t.row_rules.0", "t.row_rules.1.rows"] {
        assert!(edited(text, delete(&format!("conversion_templates.{free}"))).text.len() < text.len());
    }
}

#[test]
fn a_refusal_gives_the_real_reason() {
    let too_deep = (0..70).fold(json!(1), |inner, _| json!([inner]));
    for (edit, reason) in [
        (set("name", json!("x")), "name already has that value"),
        (set("nam", json!(1)), "the config has no \"nam\"; did you mean 'name'?"),
        (set("list.2", json!(1)), "list has no \"2\""),
        (set("name", too_deep), "the result could not be loaded: values are nested more than 64 levels deep"),
        (insert("", None, Slot::Last, json!(1)), "an entry of an object needs a key"),
        (insert("", Some("list"), Slot::Last, json!(1)), "the config already has \"list\""),
        (insert("", Some("n"), Slot::Index(3), json!(1)), "the index must be from 0 to 2"),
        (insert("name", None, Slot::Last, json!(1)), "name is a string, which has no entries"),
        (rename("name", "name"), "it is already named \"name\""),
        (rename("name", "list"), "the config already has \"list\""),
        (rename("name", ""), "a key cannot be empty"),
        (rename("list.0", "x"), "an array's element has no key"),
        (shift("name", Direction::Up), "it is already first"),
        (shift("list", Direction::Down), "it is already last"),
        (shift("list.0", Direction::Down), "nothing would change"),
        (delete(""), "the root is no entry"),
    ] {
        assert_eq!(refusal("{ name: 'x', list: [7, 7] }", edit), reason);
    }
}
