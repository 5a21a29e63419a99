//! A list of conditions as a whole, against its conditions one by one.

use bumpalo::Bump;
use bxp_engine::expression::{
    Binder, Columns, Conditions, Environment, Expression, Formula, Formulas, Value,
};
use bxp_values::RecordBuf;
use indexmap::IndexMap;
use proptest::prelude::*;
use proptest::sample::select;

/// Few letters, so that phrases overlap and start with one another.
const TEXT: &str = "[ab1 \u{a0}]{0,7}";

fn condition() -> impl Strategy<Value = String> {
    let forms = [
        "S = 'P'",
        "IN(S, 'P', 'Q')",
        "CONTAINS(S, 'P')",
        "CONTAINS(S, 'aP') OR (S = 'Q')",
        "CONTAINS(S, 'aP') OR CONTAINS([Y], 'Q')",
        "CONTAINS(S, 'P') AND [Y] > 0",
        "STARTS_WITH(S, 'P')",
        "ENDS_WITH(S, 'P')",
        "REGEX_MATCH(S, '(?i)abP|baQ$')",
        "REGEX_MATCH(S, '^P.Q')",
        "REGEX_MATCH(S, 'aabP|\\bbbaQ')",
        "REGEX_MATCH(S, 'aabP|bbaQ+1')",
    ];
    let subjects = ["[X]", "TRIM([X])", "([Y] * 1)", "[Z]"];
    (select(forms.to_vec()), select(subjects.to_vec()), "[ab1 ]{0,3}", "[ab]{1,3}").prop_map(
        |(form, subject, first, second)| {
            let form = form.replace("(S", &format!("({subject}")).replace("S =", &format!("{subject} ="));
            form.replace('P', &first).replace('Q', &second)
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_first_that_holds_is_the_same(
        sources in prop::collection::vec(condition(), 1..80),
        records in prop::collection::vec([TEXT, "1{0,2}|[ab]"], 20),
        matches_any_space: bool,
    ) {
        let formula = |source: &String| Formula { path: Vec::new(), expression: Expression::parse(source).unwrap().into() };
        let formulas: Vec<_> = sources.iter().map(formula).collect();
        let environment = Environment { matches_any_space, ..Environment::default() };
        let named = ["X", "Y", "Z"].map(str::to_owned);
        let columns = Columns::find(named[..2].to_vec(), &named.into(), &IndexMap::new());
        let variables = Formulas::new();
        let mut binder = Binder::new(&environment, &columns, &variables);
        let conditions = Conditions::bind(&Vec::from_iter(&formulas), &mut binder);
        let alone: Vec<_> = formulas.iter().map(|formula| binder.formula(formula)).collect();
        let scopes = binder.finish();
        for cells in records {
            let (record, arena) = (RecordBuf::from_iter(&cells), Bump::new());
            let scope = scopes.lone(record.record(), &arena).scope(0);
            let truths: Vec<_> = alone.iter().map(|node| node.value(scope).0.ok().map(Value::is_truthy)).collect();
            for from in 0..formulas.len() {
                let first = (from..formulas.len()).find(|&index| truths[index] == Some(true));
                let any_failed = truths[..first.unwrap_or(truths.len())].contains(&None);
                let mut found = (None, false);
                conditions.sort(scope.chunk, scope.all(), |index, holding, failures| {
                    let taken = holding.filter(|_| index >= from);
                    found = ((!taken.is_empty()).then_some(index), found.1 || !failures.is_empty());
                    taken
                });
                prop_assert_eq!(found, (first, any_failed), "{:?}", cells);
            }
        }
    }
}
