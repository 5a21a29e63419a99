//! A template's keys, one line each.

use bxp_engine::config::TEMPLATES;
use bxp_engine::config::schema::{self, Listed};
use rmcp::model::JsonObject;

pub fn of_a_template() -> JsonObject {
    described(|path| !path.contains('.'))
}

/// The key and all that lies below it.
pub fn under(key: &str) -> JsonObject {
    described(|path| path.split('.').next() == Some(key))
}

fn described(is_wanted: impl Fn(&str) -> bool) -> JsonObject {
    let prefix = format!("{TEMPLATES}.*.");
    let entry = |listed: Listed| {
        let path = listed.key.strip_prefix(&prefix).filter(|path| is_wanted(path))?;
        Some((path.to_owned(), line(&listed).into()))
    };
    schema::listing().into_iter().filter_map(entry).collect()
}

fn line(listed: &Listed) -> String {
    let kind = listed.enum_values.filter(|choices| choices.len() < 10);
    let kind = kind.map_or(listed.type_name.clone(), |choices| choices.join(" | "));
    let presence = match &listed.default {
        _ if listed.required => ", required".to_owned(),
        Some(default) if default != "" => format!(", default {}", default.to_string().replace('"', "'")),
        _ => String::new(),
    };
    format!("({kind}{presence}) {}", listed.description)
}
