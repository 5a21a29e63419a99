use super::{check, check_all, row, shown};

/// Each case is a pattern, a space and a text.
#[track_caller]
fn check_extracts(cases: &[(&str, &str)]) {
    check_all(cases, |case| {
        let (pattern, text) = case.split_once(' ').unwrap();
        shown(row(&[("P", pattern), ("T", text)]).evaluate("REGEX_EXTRACT([T], [P])"))
    });
}

#[test]
fn shorthand_classes_are_ascii() {
    check_extracts(&[
        (r"\d+ ٣4", "4"),
        (r"[\w-.]+ ža-b.c", "a-b.c"),
        (r"[^\s]+ a\u{a0}b", r"a\u{a0}b"),
        ("\\S+ a\u{a0}b c", "a\u{a0}b"),
        (r"[\D]+ 1žb2", "žb"),
        (r"\bb žb", "b"),
        (r"\Bb. b1ab2", "b2"),
        (r"\pL+ 1žb2", "žb"),
        (r"\p{^Greek}+ αbβ", "b"),
        (r"(?i)Ž[[:alpha:]] žB", "žB"),
    ]);
}

#[test]
fn re2_spellings() {
    check_extracts(&[
        (r"\Q(a.b)\E+ (a.b))", "(a.b))"),
        (r"\Q1+ 11+", "1+"),
        (r"{\w} a{b}", "{b}"),
        (r"a{,2} aa{,2}", "a{,2}"),
        (r"a{2}?b{1,} aabb", "aabb"),
        (r"[^[\]]+ [ab]", "ab"),
        (r"[]a]+ b]a", "]a"),
        (r"[a&&b~~]+ -a&~b", "a&~b"),
        (r"[+--]+ a+,-", "+,-"),
        (r"\<\w\> <b>", "<b>"),
        (r"\101\x42\x{17e} ABž", "ABž"),
        (r"(?U)a+ aaa", "a"),
        ("a$ a\n", ""),
    ]);
}

#[test]
fn what_re2_refuses() {
    let groups = format!("{} a", "(a)".repeat(64));
    let refused =
        [r"(a)\1 a", "(?=a) a", "a** a", "a{1001} a", "[a a", r"a\ a", "(a{1000}){1000} a", &groups];
    check_extracts(&refused.map(|case| (case, "!BadRegexPattern")));
}

#[test]
fn group_one_is_extracted() {
    check_extracts(&[
        (r"#(\d+); a#12;", "12"),
        (r"(?i)k(\w)ž \u{212a}kxŽ", "x"),
        (r"\w+=(\d+)x* ab=12xx", "12"),
        (r"(\d)+ 123", "3"),
        (r"a(b)|c c", "c"),
        (r"(?P<all>(a)b)(c) abc", "ab"),
        (r"(a){0}(b) b", "b"),
        (r"x(a*) x", ""),
    ]);
}

#[test]
fn replacements_expand_groups() {
    check(&[
        ("REGEX_REPLACE('a1 b2', '(?P<letter>[a-z])(.)', '$2${letter}')", "1a 2b"),
        ("REGEX_REPLACE('ab', '(a)', '$1x|${1}x|$$1|$|${|$9|$0')", "|ax|$1|$|${||ab"),
        ("REGEX_REPLACE('bažc', 'a*', '-')", "-b-ž-c-"),
        ("REGEX_REPLACE('aaa', '^a', '')", "aa"),
        ("REGEX_REPLACE('ab', '(a){0}b', '$1')", "a"),
        ("REGEX_REPLACE('abc', 'x', '-')", "abc"),
    ]);
}
