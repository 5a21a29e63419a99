//! A target's summary, with its long lists cut.

use bxp_engine::ledger::Summary;
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Serialize, JsonSchema)]
pub struct Totals {
    #[serde(flatten)]
    summary: Summary,
    /// How many holdings, unmapped securities and checks are beyond the limit. Failed checks come first.
    #[serde(skip_serializing_if = "Option::is_none")]
    omitted: Option<Omitted>,
}

#[derive(Serialize, JsonSchema)]
struct Omitted {
    holdings: usize,
    unmapped: usize,
    checks: usize,
}

impl Totals {
    pub fn of(mut summary: Summary, limit: usize) -> Self {
        fn cut<T>(list: &mut Vec<T>, limit: usize) -> usize {
            list.split_off(limit.min(list.len())).len()
        }
        summary.checks.sort_by_key(|check| check.passed);
        let omitted = Omitted {
            holdings: cut(&mut summary.holdings, limit),
            unmapped: cut(&mut summary.unmapped, limit),
            checks: cut(&mut summary.checks, limit.max(1)),
        };
        Self { summary, omitted: Some(omitted).filter(|it| it.holdings + it.unmapped + it.checks > 0) }
    }
}
