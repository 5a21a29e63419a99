//! The manual under `docs/`, as pages of the DOCS tab and as one file for an assistant.

use askama::Template;
use askama_web::WebTemplate;
use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use bxp_mcp::manual::Docs;
use pulldown_cmark::{Alignment, Event, Options, Parser, Tag, TagEnd, html};

use super::parts::icon;

/// These lead, in the order in which people come to need them. The others follow by name.
const FIRST_PAGES: [&str; 16] = [
    "first-import.md",
    "book.md",
    "sources.md",
    "targets.md",
    "ledgers.md",
    "history.md",
    "drafts.md",
    "templates.md",
    "editor.md",
    "ai-workflow.md",
    "conversion.md",
    "formats.md",
    "upstream.md",
    "glossary.md",
    "limits.md",
    "security.md",
];

struct Chapter {
    name: String,
    text: String,
}

impl Chapter {
    fn all() -> Vec<Self> {
        let read = |name: &str| {
            let text = String::from_utf8_lossy(&Docs::get(name)?.data).into_owned();
            Some(Self { name: name.to_owned(), text })
        };
        let mut chapters: Vec<_> =
            Docs::iter().filter(|name| name.ends_with(".md")).filter_map(|name| read(&name)).collect();
        chapters.sort_by_cached_key(|own| {
            let rank = FIRST_PAGES.iter().position(|name| *name == own.name).unwrap_or(FIRST_PAGES.len());
            (own.is_reference(), rank, own.name.clone())
        });
        chapters
    }

    fn is_reference(&self) -> bool {
        self.name.starts_with("reference/")
    }

    fn title(&self) -> String {
        self.text.lines().find_map(|line| line.strip_prefix("# ")).unwrap_or(&self.name).replace('`', "")
    }

    /// Where a link leads, as an address within the page: `#docs/<chapter>#<heading>`.
    fn address_of(&self, link: &str) -> String {
        let mut segments: Vec<_> = self.name.split('/').collect();
        if link.starts_with('#') {
            return format!("#docs/{}{link}", self.name);
        }
        segments.pop();
        for segment in link.split('/') {
            match segment {
                ".." => segments.truncate(segments.len().saturating_sub(1)),
                _ => segments.push(segment),
            }
        }
        format!("#docs/{}", segments.join("/"))
    }

    fn html(&self) -> String {
        let mut events: Vec<_> = Parser::new_ext(&self.text, Options::ENABLE_TABLES).collect();
        for index in 0..events.len() {
            let (event, rest) = events[index..].split_at_mut(1);
            match &mut event[0] {
                Event::Start(Tag::Heading { id, .. }) => *id = Some(anchor(rest).into()),
                Event::Start(Tag::Link { dest_url, .. }) if !dest_url.contains("://") => {
                    *dest_url = self.address_of(dest_url).into();
                }
                Event::Start(Tag::Image { dest_url, .. }) => *dest_url = format!("/docs/{dest_url}").into(),
                // An alignment would be a style attribute, which the pages do not allow.
                Event::Start(Tag::Table(alignments)) => alignments.fill(Alignment::None),
                Event::InlineHtml(text) if !text.starts_with("<br") => event[0] = Event::Text(text.clone()),
                _ => {}
            }
        }
        let mut rendered = String::new();
        html::push_html(&mut rendered, events.into_iter());
        rendered
    }
}

/// The id of the heading that `events` start in: as code hosts make it, behind a prefix of our own.
fn anchor(events: &[Event<'_>]) -> String {
    let within = events.iter().take_while(|event| !matches!(event, Event::End(TagEnd::Heading(_))));
    let words = within.filter_map(|event| match event {
        Event::Text(text) | Event::Code(text) => Some(text.to_lowercase().replace(' ', "-")),
        _ => None,
    });
    let is_dropped = |character: char| !character.is_alphanumeric() && !"-_".contains(character);
    format!("manual-{}", words.collect::<String>().replace(is_dropped, ""))
}

#[derive(Template, WebTemplate)]
#[template(path = "shell/manual.html")]
struct ManualPage {
    chapters: Vec<Chapter>,
    shown: usize,
}

pub async fn first_page() -> Response {
    ManualPage { chapters: Chapter::all(), shown: 0 }.into_response()
}

/// A chapter, or a picture in one.
pub async fn page(Path(name): Path<String>) -> Result<Response, (StatusCode, String)> {
    let chapters = Chapter::all();
    if let Some(shown) = chapters.iter().position(|chapter| chapter.name == name) {
        return Ok(ManualPage { chapters, shown }.into_response());
    }
    let file = Docs::get(&name).ok_or((StatusCode::NOT_FOUND, format!("The manual has no page {name}.")))?;
    Ok(([(header::CONTENT_TYPE, file.metadata.mimetype().to_owned())], file.data).into_response())
}

pub async fn as_one_file() -> impl IntoResponse {
    let chapters =
        Chapter::all().into_iter().map(|own| format!("<!-- docs/{} -->\n\n{}\n", own.name, own.text));
    let headers = [
        (header::CONTENT_TYPE, "text/markdown; charset=utf-8"),
        (header::CONTENT_DISPOSITION, "attachment; filename=\"bxp-manual.md\""),
    ];
    (headers, chapters.collect::<String>())
}
