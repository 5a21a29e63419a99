use bxp_engine::expression::{ExprError, Expression, lint};

use super::check_all;

fn errors(source: &str) -> Vec<ExprError> {
    Expression::parse(source).map_or_else(|error| vec![error], |expression| lint::findings(&expression))
}

#[test]
fn findings_point_at_the_literal_in_any_branch() {
    check_all(
        &[
            ("IF(1, 1, SPLIT_PART(FIELDS(0.9), ';', -1))", "SplitPartBadIndex 0.9, SplitPartBadIndex -1"),
            ("SUBSTR([A], 18446744073709551616, 0)", "SplitPartBadIndex 18446744073709551616"),
            ("SUBSTR([A], 1 - 1, 0)", ""),
            (
                "DATE_CONVERT(TO_UTC([A], 'HH'), 'YYYY-MM-DDThh[Z]', 'dd')",
                "DateFormatBadToken 'HH', DateFormatBadToken 'dd'",
            ),
            ("REGEX_MATCH([A], '(') OR REGEX_MATCH('(', [P])", "BadRegexPattern '('"),
            ("DATE_TRUNC('weak', DATE_TRUNC('WEEK', [A]))", "BadDateUnit 'weak'"),
            ("PARSE_DATE([A], 'DYM') & MONEY([A], '')", "BadChoice 'DYM'"),
            ("LEN('n=' & 1 + 2)", "ConcatPrecedence 'n=' & 1 + 2"),
            ("'n=' & (1 + 2) & 3 * 4", ""),
            ("TZ_OFFSET([A], '+02:00')", "UnknownZone '+02:00'"),
            ("TZ_CONVERT([A], '+02:00', 'Zurich')", "UnknownZone 'Zurich'"),
            ("YEAR([Y] & '-01-01')", ""),
        ],
        |source| {
            let show = |error: &ExprError| format!("{} {}", error.kind, &source[error.span.range()]);
            errors(source).iter().map(show).collect::<Vec<_>>().join(", ")
        },
    );
    assert_eq!(errors(&format!("IS_DATE([A], '{}')", "D.".repeat(40)))[0].kind.to_string(), "TooManyTokens");
}

#[test]
fn hints_name_the_way_out() {
    check_all(
        &[
            ("IS_DST([A], 'New York')", "did you mean 'America/New_York'?"),
            ("IS_DST([A], 'Europe/Prage')", "did you mean 'Europe/Prague'?"),
            ("DATE_TRUNC('months', [A])", "did you mean 'month'?"),
            ("IS_DATE([A], 'yyyy')", "the year is YYYY or YY; put literal letters in brackets, as in [y]"),
            ("UPER([A])", "did you mean 'UPPER'?"),
        ],
        |source| errors(source).remove(0).hint.unwrap(),
    );
}
