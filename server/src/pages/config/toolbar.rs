//! The buttons above the tree, and the notices under them.

use std::sync::Arc;

use askama::Template;
use askama_web::WebTemplate;
use axum::extract::State;
use bxp_engine::diagnostic::{Diagnostic, Severity};

use crate::App;
use crate::pages::parts::{counted, icon, json, time};
use crate::workspace::Snapshot;

#[derive(Template, WebTemplate)]
#[template(path = "config/toolbar.html")]
pub struct Toolbar {
    snapshot: Arc<Snapshot>,
    is_open: bool,
}

impl Toolbar {
    /// For errors and for warnings: how many there are, and the first.
    fn tallies(&self) -> impl Iterator<Item = (usize, &Diagnostic)> {
        [Severity::Error, Severity::Warning].into_iter().filter_map(|severity| {
            let mut found = self.snapshot.findings.iter().filter(|finding| finding.severity == severity);
            let first = found.next()?;
            Some((found.count() + 1, first))
        })
    }
}

pub async fn show(State(app): State<App>) -> Toolbar {
    let snapshot = app.workspace.snapshot();
    Toolbar { is_open: snapshot.path.is_some(), snapshot }
}
