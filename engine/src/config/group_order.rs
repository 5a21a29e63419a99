//! Puts each group after those that it reads, so that a base's group can read one of the template that extends it.

use super::{Group, Template};
use crate::expression::catalog::ParamKind;

impl Template {
    /// The tables that are read while the group is formed.
    pub fn tables_read_by<'t>(&'t self, group: &'t Group) -> impl Iterator<Item = &'t str> {
        let calls = group.forming().flat_map(|formula| self.table_calls(formula));
        calls.filter_map(|(_, call)| call.argument_for(ParamKind::TableName)?.literal())
    }
}

/// Groups that read one another keep their order, and the checks report them.
pub fn apply(template: &mut Template) {
    let groups = &template.groups;
    let index_of = |name| groups.iter().position(|group| group.block.name == name);
    let read = |group| Vec::from_iter(template.tables_read_by(group).filter_map(index_of));
    let needs: Vec<_> = groups.iter().map(read).collect();
    let (mut waiting, mut order) = (Vec::from_iter(0..groups.len()), Vec::new());
    while !waiting.is_empty() {
        let is_ready =
            |&group: &usize| needs[group].iter().all(|other| waiting.binary_search(other).is_err());
        order.push(waiting.remove(waiting.iter().position(is_ready).unwrap_or(0)));
    }
    let mut groups: Vec<_> = template.groups.drain(..).map(Some).collect();
    template.groups.extend(order.into_iter().filter_map(|index| groups[index].take()));
}
