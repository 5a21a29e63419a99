mod changes;
mod comments;
mod edits;
mod properties;
mod reading;

use bxp_engine::document::{Document, Edit, Edited};

/// From dotted text.
pub fn path(dotted: &str) -> Vec<String> {
    dotted.split('.').filter(|step| !step.is_empty()).map(str::to_owned).collect()
}

fn edited(text: &str, edit: Edit) -> Edited {
    Document::parse(text).unwrap().apply(&edit).unwrap()
}

fn refusal(text: &str, edit: Edit) -> String {
    bxp_engine::config::apply(&Document::parse(text).unwrap(), &edit).unwrap_err().reason
}
