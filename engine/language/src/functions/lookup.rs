use std::sync::Arc;

use crate::catalog::ParamKind::{TableField, TableName, Text};
use crate::catalog::{Arguments, Arity, Builtin, Needs};
use crate::table::{Row, Table};
use crate::{ErrorKind, Node, Scope, Value, tidy};

pub const FUNCTIONS: &[Builtin] = &[Builtin {
    name: "LOOKUP",
    signature: "LOOKUP([table,] key, field)",
    summary: "What a pre-pass stored under the key, or ''. The table's name may be left out when there is only one.",
    params: &[("table", TableName), ("key", Text), ("field", TableField)],
    arity: Arity::Between(2, 3),
    needs: Needs::PrePass,
    examples: &[("LOOKUP([Ticker], 'price')", "")],
    bind: lookup,
}];

fn lookup(mut args: Arguments<'_>) -> Node {
    let tables = args.environment.tables.clone();
    let name = match (args.nodes.len(), &args.environment.default_table) {
        (3, _) => args.nodes.remove(0),
        (_, Some(name)) => Node::constant(name.as_str()),
        _ if tables.is_empty() => Node::constant(""),
        _ => {
            let detail = "LOOKUP needs the table's name when there are several pre-passes";
            return Node::failing(ErrorKind::LookupRequiresName, detail.to_owned());
        }
    };
    let [key, field] = args.take();
    match name
        .constant_text()
        .zip(field.constant_text())
        .and_then(|(name, field)| place(&tables, name, field))
    {
        Some(place) => Node::new(
            (tables, key),
            #[inline(always)]
            move |(tables, key), scope| Ok(read(tables, place, key.text(scope)?, scope)),
        ),
        None => Node::new((tables, name, key, field), |(tables, name, key, field), scope| {
            let (name, key, field) = (name.text(scope)?, key.text(scope)?, field.text(scope)?);
            Ok(place(tables, name, field).map_or(Value::EMPTY, |place| read(tables, place, key, scope)))
        }),
    }
}

/// The index of a table, and of a field in it.
fn place(tables: &[Arc<Table>], name: &str, field: &str) -> Option<(usize, usize)> {
    let table = tables.iter().position(|table| table.name == name)?;
    Some((table, tables[table].field(field)?))
}

#[inline(always)]
fn read<'a>(
    tables: &'a [Arc<Table>],
    (index, field): (usize, usize),
    key: &'a str,
    scope: &Scope<'a>,
) -> Value<'a> {
    let row = match scope.looked_up.get() {
        Some((last_table, last_key, row))
            if last_table == index && (std::ptr::eq(last_key, key) || last_key == key) =>
        {
            row
        }
        _ => find(&tables[index], index, key, scope),
    };
    match row {
        Some(row) => row.value(field),
        None => Value::EMPTY,
    }
}

#[inline(never)]
fn find<'a>(table: &'a Table, index: usize, key: &'a str, scope: &Scope<'a>) -> Option<Row<'a>> {
    // Stored keys are tidied, so `1.50` must find what was stored for the same cell.
    let tidied = || Some(tidy(key, scope.arena)).filter(|tidied| *tidied != key);
    let row = table.row(key).or_else(|| table.row(tidied()?));
    scope.looked_up.set(Some((index, key, row)));
    row
}
