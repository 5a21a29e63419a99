use bxp_engine::diagnostic::Span;
use bxp_engine::document::Document;

#[test]
fn json5_becomes_plain_json_with_its_order_and_digits() {
    let text = "\u{FEFF}// c\n{ z: 'it\\'s', $a: [1.50, +1, .5, 5., -0xFF, 1e3, NaN, 1e999, null,], /* c */ 'é': true, }";
    let document = Document::parse(text).unwrap();
    assert_eq!(
        serde_json::to_string(document.root()).unwrap(),
        r#"{"z":"it's","$a":[1.50,1,0.5,5.0,-255,1e3,null,null,null],"é":true}"#
    );
    assert_eq!(document.to_json()["$a"][4], -255);
}

#[test]
fn a_syntax_error_has_a_line_a_column_and_a_way_out() {
    for (text, line, column, hint) in [
        ("{\n  BRK.B: 'x' }", 2, 3, "quotes"),
        ("{\r\n  unit price: 'x' }", 2, 8, "quotes"),
        ("{\r  é: 1 b: 2 }", 2, 7, "comma"),
        ("\u{FEFF}{ a: b }", 1, 6, "quotes"),
        ("{ a: 'x\n}", 1, 8, "closing quote"),
        ("{ a: 1 } /* open", 1, 10, "*/"),
        ("{\n  a: {\n    b: {\n      c: 1,\n    d: 2,\n  },\n}", 3, 8, "} before line 5"),
        ("{\n  a: {\n    b: { c: '}' // }\n  },\n  d: 2,\n}", 3, 8, "} before line 4"),
        ("{\n\ta: [\n\t\t{ b: 1,\n\t\t{ b: 2 },\n\t],\n}", 3, 3, "} before line 4"),
        ("{\r\n  a: [\r\n    1,\r\n  b: 2,\r\n}", 2, 6, "] before line 4"),
        ("{\n  a: {\n    b: 1,\n  },\n", 1, 1, "closing }"),
        ("[,]", 1, 2, "commas"),
        ("// nothing", 1, 1, "conversion_templates"),
    ] {
        let error = Document::parse(text).unwrap_err();
        let position = error.position.unwrap();
        assert_eq!(
            (error.code.as_str(), position.line, position.column),
            ("json5.parse_error", line, column),
            "{text}"
        );
        assert!(error.hint.as_ref().unwrap().contains(hint), "{text}: {error}");
    }
}

#[test]
fn deep_nesting_is_refused() {
    for depth in [70, 100_000] {
        let error = Document::parse(&("[".repeat(depth) + &"]".repeat(depth))).unwrap_err();
        assert!(error.message.contains("nested more than 64"), "{error}");
    }
}

#[test]
fn every_repeated_key_is_found_and_the_last_counts() {
    let document = Document::parse("{ a: 1,\n b: [{ c: 1, 'c': 2 }],\n \"a\": 3 }").unwrap();
    let found: Vec<_> = (document.duplicate_keys().into_iter())
        .map(|error| (error.path.join("."), error.position.unwrap().line))
        .collect();
    assert_eq!(found, [("b.0.c".to_owned(), 2), ("a".to_owned(), 3)]);
    assert_eq!(serde_json::to_string(document.root()).unwrap(), r#"{"a":3,"b":[{"c":2}]}"#);
}

#[test]
fn each_of_the_repeated_keys_can_be_named() {
    let document = Document::parse("{ a: 1, b: 2, a: 3 }").unwrap();
    let (root, segments) = (document.root(), document.root().segments());
    assert_eq!(segments, ["a#0", "b", "a"]);
    assert!(segments.iter().map(|segment| root.index_of(segment)).eq([0, 1, 2].map(Some)));
    assert_eq!(root.index_of("b#1"), None);
}

#[test]
fn a_string_may_hold_a_raw_tab() {
    let document = Document::parse("{\n\t'a\tb':\t\"\t \\\t\\\\\t\\t\", // \t\n}").unwrap();
    assert_eq!(document.root().text_of("a\tb"), Some("\t \t\\\t\t"));
}

#[test]
fn a_token_is_found_behind_any_escapes() {
    for before in ["", "\t", r"\\\'", r"\u00e9é", r"\ud83d\ude00", r"\xe9\n", "a\\\r\nb", "\\\n", r"\é"] {
        let text = format!("{{ e: '{before}TOKEN\\t' }}");
        let document = Document::parse(&text).unwrap();
        let start = document.root().text_of("e").unwrap().find("TOKEN").unwrap();
        assert_eq!(&text[document.locate(&["e"], Some(Span::new(start, start + 5))).span.range()], "TOKEN");
    }
}

#[test]
fn a_missing_key_is_placed_at_its_parent() {
    let text = "{ a: {\n  b: { c: 1 } } }";
    let position = Document::parse(text).unwrap().locate(&["a", "b", "absent"], None);
    assert_eq!((&text[position.span.range()], position.line, position.column), ("b", 2, 3));
}
