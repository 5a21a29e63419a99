use std::cell::RefCell;
use std::sync::Arc;

use bxp_values::short_text::same;

use super::prepared::Choice;
use crate::argument::{Argument, AsText, Settled};
use crate::catalog::ParamKind::{self, TableField, TableName, Text};
use crate::catalog::{Arguments, Arity, Builtin, Needs};
use crate::kinds::{Extent, Kinds};
use crate::results::{Compute, Results};
use crate::table::{Field, Table};
use crate::{CHUNK, Chunk, Each, ErrorKind, Failures, Node, Selection, Value, tidy};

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
            let (text, kinds) = (args.text(), Arc::clone(&args.environment.kinds));
            let extent = Choice::new(
                args.optional("whole"),
                EXTENTS,
                &[Extent::Whole, Extent::Start, Extent::Anywhere],
                None,
            );
            Node::new(Classified { arguments: (text, extent), kinds }, |kind, _| Ok(kind.into()))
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
        summary: "A field of this record's event in the group, or '' if the record is not in it. Every group has \
                  'count', the number of the event's records, 'line', that of its lead, and 'event', a number \
                  that no other event of the file has.",
        params: &[("group", TableName), ("field", TableField)],
        arity: Arity::Exactly(2),
        needs: Needs::PrePass,
        examples: &[("GROUP('order', 'count')", "")],
        bind: |args| {
            of_group(args, Table::field, |table, field, number| {
                Some(table.value(table.members.as_ref()?.row(number)?, field))
            })
        },
    },
    Builtin {
        name: "PREVIOUS",
        signature: "PREVIOUS(group, field)",
        summary: "A field under the group's `previous`, as the previous record of the same event computed it. It \
                  is '' for the event's first record.",
        params: &[("group", TableName), ("field", TableField)],
        arity: Arity::Exactly(2),
        needs: Needs::PrePass,
        examples: &[("PREVIOUS('order', 'volume')", "")],
        bind: |args| {
            let field = |table: &Table, name: &str| {
                table.members.as_ref()?.fields().iter().position(|field| field == name)
            };
            of_group(args, field, |table, field, number| table.members.as_ref()?.previous(number, field))
        },
    },
    Builtin {
        name: "IS_LEAD",
        signature: "IS_LEAD(group)",
        summary: "Whether this record leads its event in the group.",
        params: &[("group", TableName)],
        arity: Arity::Exactly(1),
        needs: Needs::PrePass,
        examples: &[("IS_LEAD('order')", "false")],
        bind: is_lead,
    },
];

/// The kind of a text.
struct Classified {
    arguments: (AsText, Choice<Extent>),
    kinds: Arc<Kinds>,
}

impl Argument for Classified {
    type Item<'a> = &'a str;
    type Known<'a> = (Each<&'a str>, Each<Extent>);

    fn room(&self) -> Self::Known<'_> {
        self.arguments.room()
    }

    fn evaluate<'a>(
        &'a self,
        chunk: &'a Chunk<'a>,
        wanted: Selection,
        known: &mut Self::Known<'a>,
    ) -> Failures<'a> {
        let failures = self.arguments.evaluate(chunk, wanted, known);
        let mut open = wanted - failures.records;
        while let Some(extent) = open.into_iter().next().map(|place| known.1[place]) {
            let alike = open.filter(|place| known.1[place] == extent);
            self.kinds.classify(&mut known.0, alike, extent, chunk.arena);
            open -= alike;
        }
        failures
    }

    fn get<'a>(&'a self, known: &Self::Known<'a>, place: usize) -> &'a str {
        known.0[place]
    }
}

fn named<'t>(tables: &'t [Arc<Table>], name: &str) -> Option<&'t Arc<Table>> {
    tables.iter().find(|table| table.name == name)
}

fn is_lead(mut args: Arguments<'_>) -> Node {
    fn leads(table: Option<&Arc<Table>>, number: u64) -> bool {
        let event = table.and_then(|table| table.members.as_ref()?.event(number));
        event.and_then(|event| event.lead()).is_some_and(|lead| lead.number == number)
    }
    let (name, tables) = (args.text(), args.environment.tables.clone());
    match name.0.constant_text().map(|name| named(&tables, name).cloned()) {
        Some(table) => Node::test((), move |(), scope| Ok(leads(table.as_ref(), scope.record_number()))),
        None => Node::test(name, move |name, scope| Ok(leads(named(&tables, name), scope.record_number()))),
    }
}

/// A call that names a group and a field, which `field` finds and `get` reads for the record with a number.
fn of_group<F: Copy + 'static>(
    mut args: Arguments<'_>,
    field: fn(&Table, &str) -> Option<F>,
    get: impl Fn(&Table, F, u64) -> Option<Value<'_>> + 'static,
) -> Node {
    let (group, name, tables) = (args.text(), args.text(), args.environment.tables.clone());
    if let Some((group, name)) = group.0.constant_text().zip(name.0.constant_text()) {
        let found = named(&tables, group).and_then(|table| Some((Arc::clone(table), field(table, name)?)));
        let Some((table, field)) = found else { return Node::constant("") };
        return Node::new(
            Settled(table),
            #[inline(always)]
            move |table, scope| Ok(get(table, field, scope.record_number()).unwrap_or(Value::EMPTY)),
        );
    }
    Node::new((Settled(tables), group, name), move |(tables, group, name), scope| {
        let value =
            named(tables, group).and_then(|table| get(table, field(table, name)?, scope.record_number()));
        Ok(value.unwrap_or(Value::EMPTY))
    })
}

fn lookup(mut args: Arguments<'_>) -> Node {
    let tables = args.environment.tables.clone();
    let name = match (args.nodes.len(), &args.environment.default_table) {
        (3, _) => args.node(),
        (_, Some(name)) => Node::constant(name.as_str()),
        _ if tables.is_empty() => Node::constant(""),
        _ => {
            let detail = "LOOKUP needs the table's name when there are several pre-passes";
            return Node::failing(ErrorKind::LookupRequiresName, detail.to_owned());
        }
    };
    let (key, field) = (args.node(), args.node());
    if let Some(table) = name.constant_text().and_then(|name| named(&tables, name))
        && let Some(field) = field.constant_text().and_then(|field| table.field(field))
    {
        return Node::of(Join { table: Arc::clone(table), key, field });
    }
    Node::new(
        (Settled(tables), AsText(name), AsText(key), AsText(field)),
        |(tables, name, key, field), scope| {
            let read = |table: &'_ Arc<Table>| {
                table.row(key).or_else(|| tidied_row(table, key, &scope)).zip(table.field(field))
            };
            let value =
                named(tables, name).and_then(|table| read(table).map(|(row, field)| table.value(row, field)));
            Ok(value.unwrap_or(Value::EMPTY))
        },
    )
}

/// Stored keys are tidied, so `1.50` must find what was stored for the same cell.
fn tidied_row(table: &Table, key: &str, chunk: &Chunk<'_>) -> Option<u32> {
    table.row(Some(tidy(key, chunk.arena)).filter(|tidied| *tidied != key)?)
}

/// A `LOOKUP` whose table and field are constant.
struct Join {
    table: Arc<Table>,
    key: Node,
    field: Field,
}

/// The rows that were last found for a chunk, since a record usually reads several fields of one.
pub struct LookedUp<'a> {
    table: &'a Table,
    known: Selection,
    keys: Each<&'a str>,
    rows: Each<Option<u32>>,
}

impl Compute for Join {
    fn compute<'a>(
        &'a self,
        chunk: &'a Chunk<'a>,
        wanted: Selection,
        out: &mut impl Results<'a>,
    ) -> Failures<'a> {
        let (rows, failures) = self.rows(chunk, wanted);
        let own = out.put_each(chunk, wanted - failures.records, |scope| {
            Ok(rows[scope.place].map_or(Value::EMPTY, |row| self.table.value(row, self.field)))
        });
        failures.and(own, chunk.arena)
    }
}

impl Join {
    fn rows<'a>(&'a self, chunk: &'a Chunk<'a>, wanted: Selection) -> (Each<Option<u32>>, Failures<'a>) {
        let (table, mut keys) = (&*self.table, [""; CHUNK]);
        let failures = self.key.evaluate(chunk, wanted, &mut keys);
        let nothing = || RefCell::new(LookedUp { table, known: Selection::NONE, keys, rows: [None; CHUNK] });
        let last = chunk.looked_up.get().filter(|last| std::ptr::eq(last.borrow().table, table));
        let last = last.unwrap_or_else(|| chunk.arena.alloc_with(nothing));
        chunk.looked_up.set(Some(last));

        let last = &mut *last.borrow_mut();
        let is_same = |place: usize| same(last.keys[place], keys[place]);
        let new = wanted - failures.records - (wanted & last.known).filter(is_same);
        table.rows(&keys, new, &mut last.rows);
        for place in new {
            last.keys[place] = keys[place];
            last.rows[place] = last.rows[place].or_else(|| tidied_row(table, keys[place], chunk));
        }
        last.known |= new;
        (last.rows, failures)
    }
}
