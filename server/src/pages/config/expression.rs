//! What the expression panel asks while someone types: colours, findings and completions.

use std::sync::Arc;

use askama::Template;
use axum::Json;
use axum::extract::State;
use bxp_engine::assist::{self, Completion, Context, Signature};
use bxp_engine::config::schema::{self, Shape};
use bxp_engine::diagnostic::Diagnostic;
use bxp_engine::expression::catalog::EXAMPLE_ROW;
use serde::{Deserialize, Serialize};

use super::following::Address;
use super::offsets::{Mark, Offsets, Underline, byte_at};
use super::template_at;
use crate::App;
use crate::pages::off_thread;
use crate::pages::parts::{Findings, prose};
use crate::refusal::Refusal;
use crate::workspace::{Snapshot, Unapplied};

#[derive(Deserialize)]
pub struct Typed {
    /// The expression's own; in the playground a template's, or none.
    pub path: Vec<String>,
    #[serde(default)]
    pub source: String,
    /// In UTF-16 units.
    #[serde(default)]
    caret: usize,
}

impl Typed {
    pub fn context<'a>(&'a self, snapshot: &'a Snapshot, headers: &'a [String]) -> Context<'a> {
        Context { document: snapshot.document(), path: &self.path, headers }
    }

    /// The columns of the real inputs, as far as they are known without a wait.
    async fn headers(&self, app: &App, snapshot: &Arc<Snapshot>) -> Result<Vec<String>, Refusal> {
        let Some(id) = template_at(&self.path) else {
            return Ok(EXAMPLE_ROW.map(|(header, _)| header.to_owned()).to_vec());
        };
        if app.previews.last_excerpt(snapshot, id).is_none()
            && let Ok(preview) = super::output::preview_of(app, snapshot, id).await?
        {
            preview.soon().await;
        }
        let excerpt = app.previews.last_excerpt(snapshot, id);
        Ok(excerpt.map(|excerpt| excerpt.input_headers.clone()).unwrap_or_default())
    }
}

#[derive(Serialize)]
pub struct Stored {
    config: String,
    path: Vec<String>,
    revision: u64,
    source: String,
    unapplied: Option<Unapplied>,
}

/// `null` where the draft has no expression.
pub async fn source(State(app): State<App>, Json(address): Json<Address>) -> Json<Option<Stored>> {
    let now = app.workspace.snapshot();
    Json(now.document().zip(address.in_draft(&now)).and_then(|(document, path)| {
        let key = schema::key_at(document.root(), &path)?;
        let node = document.node(&path).filter(|_| matches!(key.shape, Shape::Expression))?;
        let source = node.as_str().unwrap_or(document.text_at(node)).to_owned();
        let unapplied = now.unapplied_at(&path).cloned();
        Some(Stored { config: now.path_text(), path, revision: now.revision, source, unapplied })
    }))
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Checked {
    is_valid: bool,
    marks: Vec<Mark>,
    underlines: Vec<Underline>,
    /// HTML.
    findings: String,
    /// HTML.
    signature: String,
    /// What `Apply` stores.
    one_line: String,
}

#[derive(Template)]
#[template(path = "config/signature.html")]
struct SignatureView(Signature);

impl SignatureView {
    /// The signature before the argument at the caret, that argument, and the rest.
    fn parts(&self) -> (&str, &str, &str) {
        let Signature { signature, name, parameter, .. } = self.0;
        let found =
            parameter.and_then(|own| Some((name.len() + signature.get(name.len()..)?.find(own)?, own)));
        found.map_or((signature, "", ""), |(at, own)| (&signature[..at], own, &signature[at + own.len()..]))
    }
}

pub async fn check(State(app): State<App>, Json(typed): Json<Typed>) -> Result<Json<Checked>, Refusal> {
    let snapshot = app.workspace.snapshot();
    let headers = typed.headers(&app, &snapshot).await?;
    off_thread(move || {
        let source = &typed.source;
        let (findings, offsets) =
            (typed.context(&snapshot, &headers).check(source), Offsets::new(source, false));
        let tokens = assist::highlight(source);
        let signature = assist::signature(source, byte_at(source, typed.caret));
        Json(Checked {
            is_valid: !findings.iter().any(Diagnostic::is_error),
            marks: tokens.iter().map(|token| offsets.mark(token.span, token.class.name())).collect(),
            underlines: findings.iter().filter_map(|own| Some(offsets.underline(own.token?, own))).collect(),
            findings: Findings(&findings).to_string(),
            signature: signature.map(|signature| SignatureView(signature).to_string()).unwrap_or_default(),
            one_line: on_one_line(source),
        })
    })
    .await
}

/// Line breaks between tokens become spaces. Those within a text are part of its value.
fn on_one_line(source: &str) -> String {
    let (mut line, mut end) = (String::new(), None);
    for token in assist::highlight(source) {
        let gap = end.map_or("", |end| &source[end..token.span.start]);
        line += if gap.contains(['\r', '\n']) { " " } else { gap };
        line += &source[token.span.range()];
        end = Some(token.span.end);
    }
    line
}

#[derive(Serialize)]
pub struct Offered {
    from: usize,
    to: usize,
    items: Vec<Completion>,
}

pub async fn complete(State(app): State<App>, Json(typed): Json<Typed>) -> Result<Json<Offered>, Refusal> {
    let snapshot = app.workspace.snapshot();
    let headers = typed.headers(&app, &snapshot).await?;
    let found =
        typed.context(&snapshot, &headers).complete(&typed.source, byte_at(&typed.source, typed.caret));
    let offsets = Offsets::new(&typed.source, false);
    Ok(Json(Offered {
        from: offsets.units(found.replace.start),
        to: offsets.units(found.replace.end),
        items: found.items,
    }))
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_breaks_between_tokens_become_spaces() {
        assert_eq!(super::on_one_line("\nIF([A],\n   'x\ny',  2)\n"), "IF([A], 'x\ny',  2)");
    }
}
