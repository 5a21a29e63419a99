//! The draft as text, with its colours and findings.

use axum::Json;
use axum::extract::State;
use bxp_engine::assist::highlight;
use bxp_engine::config::schema::{Key, ROOT, Shape};
use bxp_engine::diagnostic::Span;
use bxp_engine::document::{Document, Node, Value};
use serde::Serialize;

use super::offsets::{Mark, Offsets, Underline};
use crate::App;
use crate::pages::off_thread;
use crate::refusal::Refusal;
use crate::workspace::Snapshot;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TextView {
    /// Empty when nothing is open.
    config: String,
    /// 0 with `unapplied`, since what is typed then must not replace the draft.
    revision: u64,
    /// The id of a text that was set aside, and is shown in the draft's place.
    unapplied: Option<String>,
    /// Its lines are to be joined with `line_end`. In a text with mixed ends, the CRs stay in the lines.
    text: String,
    line_end: &'static str,
    /// `None` after a syntax error.
    marks: Option<Vec<Mark>>,
    underlines: Vec<Underline>,
}

pub async fn show(State(app): State<App>) -> Result<Json<TextView>, Refusal> {
    off_thread(move || Json(TextView::of(&app.workspace.snapshot()))).await
}

impl TextView {
    fn of(snapshot: &Snapshot) -> Self {
        let typed = snapshot.unapplied_at(&[]);
        let text = typed.map_or(&*snapshot.draft.text, |typed| &typed.text);
        let own_document = typed.and_then(|typed| Document::parse(&typed.text).ok());
        let (document, findings) = match typed {
            Some(_) => (own_document.as_ref(), &[][..]),
            None => (snapshot.document(), &snapshot.findings[..]),
        };
        let pairs = text.matches("\r\n").count();
        let is_crlf = pairs > 0 && text.matches(['\r', '\n']).count() == 2 * pairs;
        let offsets = Offsets::new(text, is_crlf);
        let colours = |document: &Document| {
            let mut spans: Vec<_> =
                document.outer_comments().iter().map(|own| (own.span, "comment")).collect();
            colour(document, document.root(), Some(&ROOT), &mut spans);
            spans.into_iter().map(|(span, class)| offsets.mark(span, class)).collect()
        };
        let placed = findings.iter().filter_map(|finding| Some((finding.position?.span, finding)));
        Self {
            config: snapshot.path_text(),
            revision: if typed.is_some() { 0 } else { snapshot.revision },
            unapplied: typed.map(|typed| typed.id.clone()),
            text: if is_crlf { text.replace('\r', "") } else { text.to_owned() },
            line_end: if is_crlf { "\r\n" } else { "\n" },
            marks: document.map(colours),
            underlines: placed.map(|(span, finding)| offsets.underline(span, finding)).collect(),
        }
    }
}

fn colour(document: &Document, node: &Node, key: Option<&Key>, spans: &mut Vec<(Span, &'static str)>) {
    let shape = key.and_then(|key| key.shape.form_of(node));
    let inner = Span::new(node.span.start + 1, node.span.end - 1);
    match (&node.value, shape) {
        // With escapes, the expression's offsets are not the text's.
        (Value::Text(source), Some(Shape::Expression | Shape::Variable))
            if document.text()[inner.range()] == *source =>
        {
            let placed = |span: Span| Span::new(inner.start + span.start, inner.start + span.end);
            spans.extend(highlight(source).iter().map(|token| (placed(token.span), token.class.name())));
        }
        (Value::Text(_), _) => spans.push((node.span, "text")),
        (Value::Number(_), _) => spans.push((node.span, "number")),
        (Value::Boolean(_) | Value::Null, _) => spans.push((node.span, "keyword")),
        (Value::Array(children) | Value::Object(children), _) => {
            spans.extend(document.comments_in(node).iter().map(|comment| (comment.span, "comment")));
            for child in children {
                let variable = child.key.as_ref().filter(|key| key.name.starts_with('$'));
                spans.extend(variable.map(|key| (key.span, "variable")));
                colour(document, child, shape.and_then(|shape| shape.child(child.name())), spans);
            }
        }
    }
}
