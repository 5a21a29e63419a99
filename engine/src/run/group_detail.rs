//! What a record's groups hold for it.

use bumpalo::Bump;
use schemars::JsonSchema;
use serde::Serialize;

use crate::expression::Value;
use crate::frame::Frame;
use crate::table::Field;

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct GroupDetail {
    pub name: String,
    /// The config path of the group's `key`.
    pub path: Vec<String>,
    pub key: String,
    /// How many records share the key.
    pub records: u64,
    /// The line of the record that leads them, if one does.
    pub lead_line: Option<u64>,
    /// What `GROUP` gives for each of the group's own fields.
    pub fields: Vec<GroupField>,
    /// What `PREVIOUS` gives.
    pub previous: Vec<GroupField>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct GroupField {
    pub name: String,
    pub value: String,
}

/// The groups that the record with this number is in.
pub fn groups_of(frame: &Frame, number: u64, arena: &Bump) -> Vec<GroupDetail> {
    let field = |name: &String, value: Option<Value<'_>>| GroupField {
        name: name.clone(),
        value: value.map(|value| value.to_text(arena).to_owned()).unwrap_or_default(),
    };
    let details = frame.template.groups.iter().filter_map(|group| {
        let table = frame.environment.tables.iter().find(|table| table.name == group.block.name)?;
        let members = table.members.as_ref()?;
        let row = members.row(number)?;
        let (event, stored) = (members.event_of_row(row), |index| Some(table.value(row, Field::Own(index))));
        let previous = group.previous.keys().enumerate();
        Some(GroupDetail {
            name: table.name.clone(),
            path: group.block.key.path.clone(),
            key: table.key(row).to_owned(),
            records: event.records,
            lead_line: event.lead().map(|lead| lead.line),
            fields: group
                .block
                .fields
                .iter()
                .enumerate()
                .map(|(at, it)| field(&it.name, stored(at)))
                .collect(),
            previous: previous.map(|(at, name)| field(name, members.previous(number, at))).collect(),
        })
    });
    details.collect()
}
