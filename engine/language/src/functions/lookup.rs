use std::sync::Arc;

use super::prepared::Choice;
use crate::catalog::ParamKind::{self, TableField, TableName, Text};
use crate::catalog::{Arguments, Arity, Builtin, Needs};
use crate::kinds::Extent;
use crate::table::{Stored, Table};
use crate::{ErrorKind, Node, Scope, Value, tidy};

const EXTENTS: &[&str] = &["whole", "start", "anywhere"];

pub const FUNCTIONS: &[Builtin] = &[
    Builtin {
        name: "KIND",
        signature: "KIND(text[, where])",
        summary: "The kind under which the template's `kinds` lists the text, or ''. Case, accents and the kind \
                  of space do not matter. With 'start', the text only has to begin with a phrase, and with \
                  'anywhere' it only has to contain one. The phrase that starts first wins, and then the longest.",
        params: &[("text", Text), ("where", ParamKind::Choice(EXTENTS))],
        arity: Arity::Between(1, 2),
        needs: Needs::Nothing,
        examples: &[("KIND([Note], 'start')", "")],
        bind: |mut args| {
            let ([text], kinds) = (args.take(), Arc::clone(&args.environment.kinds));
            let extents = &[Extent::Whole, Extent::Start, Extent::Anywhere];
            let extent = Choice::new(args.optional("whole"), EXTENTS, extents, None);
            Node::new((kinds, text, extent), |(kinds, text, extent), scope| {
                Ok(kinds.of(text.text(scope)?, extent.get(scope)?, scope.arena).unwrap_or_default().into())
            })
        },
    },
    Builtin {
        name: "LOOKUP",
        signature: "LOOKUP([table,] key, field)",
        summary: "What a pre-pass or a group stored under the key, or ''. The table's name may be left out \
                  when there is only one pre-pass.",
        params: &[("table", TableName), ("key", Text), ("field", TableField)],
        arity: Arity::Between(2, 3),
        needs: Needs::PrePass,
        examples: &[("LOOKUP([Ticker], 'price')", "")],
        bind: lookup,
    },
    Builtin {
        name: "GROUP",
        signature: "GROUP(group, field)",
        summary: "A field of the records that share this record's key in the group, or '' if the record is not \
                  in it. Every group has 'count', the number of those records, and 'line', that of their lead.",
        params: &[("group", TableName), ("field", TableField)],
        arity: Arity::Exactly(2),
        needs: Needs::PrePass,
        examples: &[("GROUP('order', 'count')", "")],
        bind: |args| {
            let field = |table: &Table, name: &str| table.field(name);
            of_group(args, field, |tables, place, scope| {
                let (key, _) = tables[place.0].members.as_ref()?.event(scope.record.number)?;
                Some(read(tables, place, key, scope))
            })
        },
    },
    Builtin {
        name: "PREVIOUS",
        signature: "PREVIOUS(group, field)",
        summary: "A field under the group's `previous`, as the previous record with the same key computed it. It \
                  is '' for the first record with that key.",
        params: &[("group", TableName), ("field", TableField)],
        arity: Arity::Exactly(2),
        needs: Needs::PrePass,
        examples: &[("PREVIOUS('order', 'volume')", "")],
        bind: |args| {
            let field = |table: &Table, name: &str| {
                table.members.as_ref()?.fields().iter().position(|field| field == name)
            };
            of_group(args, field, |tables, (table, field), scope| {
                tables[table].members.as_ref()?.previous(scope.record.number, field)
            })
        },
    },
    Builtin {
        name: "IS_LEAD",
        signature: "IS_LEAD(group)",
        summary: "Whether this record leads those that share its key in the group.",
        params: &[("group", TableName)],
        arity: Arity::Exactly(1),
        needs: Needs::PrePass,
        examples: &[("IS_LEAD('order')", "false")],
        bind: |mut args| {
            Node::test((args.environment.tables.clone(), args.take()), |(tables, [name]), scope| {
                let (name, number) = (name.text(scope)?, scope.record.number);
                let members = tables.iter().find(|it| it.name == name).and_then(|it| it.members.as_ref());
                let lead = members.and_then(|members| members.event(number)?.1.lead);
                Ok(lead.is_some_and(|lead| lead.number == number))
            })
        },
    },
];

/// The index of a table, and of a field in it.
type Place = (usize, usize);

/// A call that names a group and a field, which `field` finds and `get` reads.
fn of_group(
    mut args: Arguments<'_>,
    field: fn(&Table, &str) -> Option<usize>,
    get: for<'a> fn(&'a [Arc<Table>], Place, &Scope<'a>) -> Option<Value<'a>>,
) -> Node {
    let (tables, names) = (args.environment.tables.clone(), args.take::<2>());
    let place = move |tables: &[Arc<Table>], group: &str, name: &str| {
        let table = tables.iter().position(|table| table.name == group)?;
        Some((table, field(&tables[table], name)?))
    };
    let constant = names[0].constant_text().zip(names[1].constant_text());
    let settled = constant.map(|(group, name)| place(&tables, group, name));
    Node::new((tables, names), move |(tables, [group, name]), scope| {
        let place = match settled {
            Some(place) => place,
            None => place(tables, group.text(scope)?, name.text(scope)?),
        };
        Ok(place.and_then(|place| get(tables, place, scope)).unwrap_or(Value::EMPTY))
    })
}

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

fn place(tables: &[Arc<Table>], name: &str, field: &str) -> Option<Place> {
    let table = tables.iter().position(|table| table.name == name)?;
    Some((table, tables[table].field(field)?))
}

#[inline(always)]
fn read<'a>(tables: &'a [Arc<Table>], (index, field): Place, key: &'a str, scope: &Scope<'a>) -> Value<'a> {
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
fn find<'a>(table: &'a Table, index: usize, key: &'a str, scope: &Scope<'a>) -> Option<Stored<'a>> {
    // Stored keys are tidied, so `1.50` must find what was stored for the same cell.
    let tidied = || Some(tidy(key, scope.arena)).filter(|tidied| *tidied != key);
    let row = table.row(key).or_else(|| table.row(tidied()?));
    scope.looked_up.set(Some((index, key, row)));
    row
}
