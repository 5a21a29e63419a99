use bxp_engine::document::{Changes, Document};

use super::path;

const BUY: &str = "{ when: 'buy', rows: [{ t: 'B' }] }";
const SELL: &str = "{ when: 'sell', rows: [{ t: 'S' }] }";
const FEE: &str = "{ when: 'fee', rows: [{ t: 'F' }] }";

/// The path in `new`, with a `*` if the node's text has changed.
fn follow(old: &str, new: &str, at: &str) -> Option<String> {
    let changes = Changes::between(&Document::parse(old).unwrap(), &Document::parse(new).unwrap());
    let followed = changes.follow(&path(at))?;
    Some(followed.path.join(".") + if followed.text_differs { "*" } else { "" })
}

#[test]
fn a_rule_is_followed_wherever_it_goes() {
    let list = |rules: &[&str]| format!("[{}]", rules.join(", "));
    let (reworded, retyped) = (SELL.replace("sell", "sale"), SELL.replace("'S'", "'X'"));
    for (now, expected) in [
        (&[SELL, BUY][..], Some("0.when")),
        (&[FEE, BUY, SELL], Some("2.when")),
        (&[BUY, SELL, SELL], Some("1.when")),
        (&[SELL], Some("0.when")),
        (&[BUY], None),
        (&[BUY, &reworded], Some("1.when*")),
        (&[&reworded, BUY], Some("0.when*")),
        (&[FEE, &retyped, BUY, FEE], Some("1.when")),
        (&[FEE, BUY], None),
    ] {
        assert_eq!(follow(&list(&[BUY, SELL]), &list(now), "1.when").as_deref(), expected, "{now:?}");
    }
}

#[test]
fn an_entry_is_followed_through_a_rename_but_not_into_another() {
    let old = "{ a: { x: 1, y: 2 }, b: 3 }";
    assert_eq!(follow(old, "{ b: 3, c: { x: 1, y: 5 } }", "a.x").as_deref(), Some("c.x"));
    assert_eq!(follow(old, "{ a: { x: 1, z: 2 }, b: 3 }", "a.y").as_deref(), Some("a.z"));
    assert_eq!(follow(old, "{ a: { x: 1, z: 4 }, b: 3 }", "a.y"), None);
    assert_eq!(follow(old, "{ a: [1, 2], b: 3 }", "a.x"), None);
}

#[test]
fn a_comment_is_followed_only_while_all_keep_their_rank() {
    let old = "{ a: 1, /* one */ b: 2 }";
    assert!(follow(old, "{ a: 7, /* one */ b: 2 }", "$comm_1").is_some());
    assert_eq!(follow(old, "{ /* new */ a: 1, /* one */ b: 2 }", "$comm_1"), None);
}
