use bxp_engine::document::{Direction, Document, Edit, Side};
use serde_json::json;

use super::{edited, path, refusal};

const TEXT: &str = "// head
{
  // above a
  a: 1, // after a
  b: [/* inside */ 2],
  // last
}
";

fn add(at: &str, text: &str, side: Side) -> Edit {
    Edit::AddComment { path: path(at), text: text.to_owned(), side }
}

fn set(at: &str, text: &str) -> Edit {
    Edit::Set { path: path(at), value: json!(text) }
}

#[test]
fn each_comment_knows_its_entry() {
    let document = Document::parse(TEXT).unwrap();
    let all = [
        document.outer_comments(),
        document.comments_in(document.root()),
        document.comments_in(document.node(&["b"]).unwrap()),
    ];
    let seen: Vec<_> = all.concat().iter().map(|it| (it.number, it.text, it.child, it.side)).collect();
    assert_eq!(
        seen,
        [
            (1, "head", 0, Side::Above),
            (2, "above a", 0, Side::Above),
            (3, "after a", 0, Side::LineEnd),
            (5, "last", 2, Side::Above),
            (4, "inside", 0, Side::Above)
        ]
    );
}

#[test]
fn comments_are_added_above_an_entry_or_after_it() {
    let above = edited(TEXT, add("b", "new", Side::Above));
    assert_eq!((above.text, above.path), (TEXT.replace("  b:", "  // new\n  b:"), path("$comm_4")));
    assert_eq!(edited(TEXT, add("b", "new", Side::LineEnd)).text, TEXT.replace("2],", "2], // new"));
    assert_eq!(edited("[1, 2]", add("0", "new", Side::LineEnd)).text, "[1, // new\n 2]");
    assert_eq!(refusal(TEXT, add("a", "new", Side::LineEnd)), "its line already ends in a comment");
    assert_eq!(refusal(TEXT, add("a", " \n", Side::Above)), "a comment needs some text");
}

#[test]
fn text_cannot_break_out_of_a_comment() {
    assert_eq!(
        edited(TEXT, set("$comm_3", "x\r\nc: 3,\u{2028}d")).text,
        TEXT.replace("after a", "x c: 3, d")
    );
    assert_eq!(edited(TEXT, set("b.$comm_4", "**/ 1, /*/")).text, TEXT.replace("inside", "** / 1, /* /"));
}

#[test]
fn a_comment_moves_past_one_entry_at_a_time() {
    let shift = |at, direction| Edit::Move { path: path(at), direction };
    let down = edited(TEXT, shift("$comm_2", Direction::Down));
    assert_eq!(down.text, TEXT.replace("  // above a\n", "").replace("after a", "after a\n  // above a"));
    assert_eq!(down.path, path("$comm_3"));
    assert_eq!(edited(&down.text, shift("$comm_3", Direction::Up)).text, TEXT);
    assert_eq!(
        edited(TEXT, shift("$comm_3", Direction::Up)).text,
        TEXT.replace("a: 1, // after a", "// after a\n  a: 1,")
    );
    assert_eq!(refusal(TEXT, shift("$comm_2", Direction::Up)), "it is already first");
    assert_eq!(refusal(TEXT, shift("$comm_5", Direction::Down)), "it is already last");
}

#[test]
fn comments_are_duplicated_and_deleted() {
    assert_eq!(
        edited(TEXT, Edit::Duplicate { path: path("$comm_5") }).text,
        TEXT.replace("last", "last\n  // last")
    );
    for (number, gone) in [(1, "// head\n"), (2, "  // above a\n"), (3, " // after a"), (4, "/* inside */ ")]
    {
        assert_eq!(
            edited(TEXT, Edit::Delete { path: path(&format!("$comm_{number}")) }).text,
            TEXT.replace(gone, "")
        );
    }
    assert_eq!(refusal(TEXT, set("$comm_6", "x")), "there is no comment 6: the config has 5");
}

#[test]
fn a_real_key_wins_over_the_address_of_a_comment() {
    assert_eq!(edited("{ $comm_1: 'a' } // b", set("$comm_1", "c")).text, "{ $comm_1: 'c' } // b");
}
