//! The manual under `docs/`, and its pages as MCP resources.

use rmcp::model::{Resource, ResourceContents};
use rust_embed::Embed;

const PREFIX: &str = "bxp://manual/";
const MARKDOWN: &str = "text/markdown";

#[derive(Embed)]
#[folder = "../docs"]
pub struct Docs;

fn page(name: &str) -> Option<String> {
    let listed = Docs::iter().find(|own| own == name && name.ends_with(".md"))?;
    Some(String::from_utf8_lossy(&Docs::get(&listed)?.data).into_owned())
}

pub(crate) fn resources() -> Vec<Resource> {
    let describe = |name: &str| {
        let text = page(name)?;
        let title = text.lines().find_map(|line| line.strip_prefix("# ")).unwrap_or(name).replace('`', "");
        let resource = Resource::new(format!("{PREFIX}{name}"), name).with_title(title);
        Some(resource.with_mime_type(MARKDOWN).with_size(text.len() as u64))
    };
    Docs::iter().filter_map(|name| describe(&name)).collect()
}

pub(crate) fn read(uri: &str) -> Option<ResourceContents> {
    Some(ResourceContents::text(page(uri.strip_prefix(PREFIX)?)?, uri).with_mime_type(MARKDOWN))
}
