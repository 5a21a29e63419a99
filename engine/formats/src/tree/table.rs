//! Lays a tree's records out as a table. A column is a path of names with dots between them: from the
//! record for its own fields, and from a parent's name for that parent's.

use std::borrow::Cow;

use bxp_values::diagnostic::{Code, Diagnostic, Fallible};
use bxp_values::limits;
use foldhash::{HashMap, HashSet};
use indexmap::IndexSet;

use super::paths::{self, Role};
use super::{Tree, line_ends, too_large};
use crate::source::{Place, Text, push_field};

/// The column of each record's own name.
pub const KIND: &str = "#kind";
const PATH: &str = "#path";
const TEXT: &str = "#text";
/// Counts the elements of one name, so that the records of one parent can be told from another's.
const NUMBER: &str = "#number";

pub struct Table<'a> {
    walker: Walker<'a>,
    /// The columns as they are written: the records' own fields, then their parents'.
    order: Vec<usize>,
}

impl<'a> Table<'a> {
    /// `named` are the columns that a template reads. Repeated elements become columns only as far as it asks.
    pub fn new<'n>(
        tree: &'a Tree,
        paths: &[String],
        named: impl Iterator<Item = &'n String>,
    ) -> Fallible<Self> {
        let named: Vec<_> = named.collect();
        let steps: Vec<_> = named.iter().flat_map(|name| name.split('.')).collect();
        let mut walker = Walker {
            tree,
            roles: paths::roles(tree, paths)?,
            repeats: steps.iter().filter_map(|step| step.parse().ok()).max().unwrap_or(1).max(1),
            inner_steps: named.iter().flat_map(|name| name.split('.').skip(1)).map(String::from).collect(),
            gives_numbers: steps.contains(&NUMBER),
            columns: [KIND, PATH].into_iter().map(String::from).collect(),
            is_own: vec![true, false],
            is_kept: None,
            routes: vec![Route::default(), Route::default()],
            steps: HashMap::default(),
            visits: 0,
            numbers: HashMap::default(),
            cells: Vec::new(),
            path: String::new(),
        };
        walker.records(0, &mut |_, _, _| Ok(()))?;
        let mut order: Vec<_> = (0..walker.columns.len()).collect();
        order.sort_by_key(|&column| !walker.is_own[column]);
        Ok(Self { walker, order })
    }

    /// There are none without records.
    pub fn headers(&self) -> Vec<String> {
        let has_records = !self.walker.numbers.is_empty();
        self.order.iter().filter(|_| has_records).map(|&column| self.walker.columns[column].clone()).collect()
    }

    /// The records as standard CSV without a header. A column that is not `wanted` is left empty.
    pub fn write(mut self, wanted: impl Fn(usize) -> bool) -> Fallible<Text> {
        let (tree, mut is_kept) = (self.walker.tree, vec![false; self.order.len()]);
        self.order.iter().enumerate().for_each(|(position, &column)| is_kept[column] = wanted(position));
        let keeps_path = is_kept[1];
        self.walker.is_kept = Some(is_kept);
        self.walker.numbers.clear();

        let (mut csv, mut places) = (Vec::new(), Vec::new());
        let (mut row, mut line, mut reached) = (vec![None; self.order.len()], 1, 0);
        self.walker.records(0, &mut |record, path, cells| {
            let offset = tree.elements.get(record).offset as usize;
            line += line_ends(tree.source.as_bytes(), reached..offset) as u32;
            reached = offset;
            places.push(Place { in_text: csv.len() as u64, line, in_file: tree.start + offset as u64 });
            // The nearest element's field comes last, and so wins.
            cells.iter().enumerate().for_each(|(index, cell)| row[cell.column] = Some(index));
            // The kind is always there, since a row of empty fields would be passed over.
            push_field(&mut csv, tree.elements.name(record));
            for &column in &self.order[1..] {
                csv.push(b',');
                match row[column].take() {
                    Some(index) => push_field(&mut csv, &cells[index].text),
                    None if column == 1 && keeps_path => push_field(&mut csv, path),
                    None => {}
                }
            }
            csv.push(b'\n');
            if csv.len() > limits::TREE_TABLE_BYTES {
                let limit = limits::TREE_TABLE_BYTES >> 30;
                return Err(too_large(format!(
                    "its records, with their parents' fields, take more than {limit} GiB"
                )));
            }
            Ok(())
        })?;
        Ok(Text::of_records(csv, places))
    }
}

struct Cell<'a> {
    column: usize,
    text: Cow<'a, str>,
}

/// One way down from a record or a parent, such as `Account.Id`.
#[derive(Default)]
struct Route {
    name: String,
    column: Option<usize>,
    /// The visit to a parent in which it was last taken, how often in that visit, and the cell that it filled.
    visit: u64,
    taken: u32,
    cell: Option<usize>,
}

/// The routes that start at a record, and at the file, from which a parent's name is the first step.
const OWN: usize = 0;
const INHERITED: usize = 1;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Step {
    Name(u32),
    Repeat(u32),
    Special(&'static str),
}

struct Walker<'a> {
    tree: &'a Tree,
    roles: Vec<Role>,
    /// How many elements of one name within another are read.
    repeats: u32,
    /// The names that stand after a dot in the template's columns.
    inner_steps: HashSet<String>,
    gives_numbers: bool,
    columns: IndexSet<String>,
    is_own: Vec<bool>,
    /// `None` while the columns are still being found.
    is_kept: Option<Vec<bool>>,
    routes: Vec<Route>,
    steps: HashMap<(usize, Step), usize>,
    visits: u64,
    /// How many records and parents of each name there have been.
    numbers: HashMap<u32, u32>,
    /// The fields of the elements around the current one, the outermost's first.
    cells: Vec<Cell<'a>>,
    path: String,
}

impl<'a> Walker<'a> {
    /// Gives each record below `parent` to `emit`, with its path and its cells.
    fn records(
        &mut self,
        parent: usize,
        emit: &mut impl FnMut(usize, &str, &[Cell<'a>]) -> Fallible<()>,
    ) -> Fallible<()> {
        let elements = &self.tree.elements;
        let (inherited, path_length) = (self.cells.len(), self.path.len());
        for child in elements.children(parent) {
            let Role { is_record, holds_records } = self.roles[child];
            if !is_record && !holds_records {
                continue;
            }
            let name = elements.get(child).name;
            let number = *self.numbers.entry(name).and_modify(|number| *number += 1).or_insert(1);
            self.path.extend(["/", elements.name(child)]);
            if is_record {
                self.element(child, OWN, number, true)?;
                emit(child, &self.path, &self.cells)?;
                self.cells.truncate(inherited);
            }
            if holds_records {
                let route = self.step(INHERITED, Step::Name(name), elements.name(child))?;
                self.element(child, route, number, false)?;
                self.records(child, emit)?;
                self.cells.truncate(inherited);
            }
            self.path.truncate(path_length);
        }
        Ok(())
    }

    /// Adds the cells of a record or a parent.
    fn element(&mut self, index: usize, route: usize, number: u32, is_own: bool) -> Fallible<()> {
        self.add_number(route, number, is_own)?;
        let text = self.tree.elements.text(index);
        if !text.is_empty() {
            let route = self.step(route, Step::Special(TEXT), TEXT)?;
            self.add(route, text.into(), is_own);
        }
        self.fields(index, route, is_own)
    }

    fn add_number(&mut self, route: usize, number: u32, is_own: bool) -> Fallible<()> {
        if self.gives_numbers {
            let route = self.step(route, Step::Special(NUMBER), NUMBER)?;
            self.add(route, number.to_string().into(), is_own);
        }
        Ok(())
    }

    /// Adds the cells of all that `parent` holds, but for records.
    fn fields(&mut self, parent: usize, from: usize, is_own: bool) -> Fallible<()> {
        let elements = &self.tree.elements;
        self.visits += 1;
        let visit = self.visits;
        for child in elements.children(parent) {
            let Role { is_record, holds_records } = self.roles[child];
            // What holds records is shown as a parent under its own name, and again here only if that is asked for.
            if is_record || (holds_records && !is_own && !self.inner_steps.contains(elements.name(child))) {
                continue;
            }
            let (text, is_leaf) = (elements.text(child), elements.is_leaf(child));
            let mut route = self.step(from, Step::Name(elements.get(child).name), elements.name(child))?;
            let first = &mut self.routes[route];
            if first.visit != visit {
                (first.visit, first.taken, first.cell) = (visit, 0, None);
            }
            first.taken += 1;
            let (taken, earlier) = (first.taken, first.cell);
            if is_leaf && let Some(earlier) = earlier {
                // Repeated texts are the lines of one. Repeated numbers then fail, and none is dropped.
                self.cells[earlier].text.to_mut().extend([" ", text]);
                continue;
            } else if !is_leaf && taken > self.repeats {
                continue;
            } else if !is_leaf && taken > 1 {
                route = self.step(route, Step::Repeat(taken), &taken.to_string())?;
            }
            if is_leaf || !text.is_empty() {
                self.add(route, text.into(), is_own);
            }
            if !is_leaf {
                if taken > 1 {
                    self.add_number(route, taken, is_own)?;
                }
                self.fields(child, route, is_own)?;
            }
        }
        Ok(())
    }

    fn step(&mut self, from: usize, step: Step, name: &str) -> Fallible<usize> {
        if let Some(&known) = self.steps.get(&(from, step)) {
            return Ok(known);
        }
        if self.routes.len() > limits::COLUMNS {
            let message = format!("its records have more than {} different fields", limits::COLUMNS);
            return Err(Diagnostic::error(Code::InputTooManyColumns, message).into());
        }
        let name =
            if from <= INHERITED { name.to_owned() } else { format!("{}.{name}", self.routes[from].name) };
        self.steps.insert((from, step), self.routes.len());
        self.routes.push(Route { name, ..Route::default() });
        Ok(self.routes.len() - 1)
    }

    fn add(&mut self, route: usize, text: Cow<'a, str>, is_own: bool) {
        let route = &mut self.routes[route];
        let column = *route.column.get_or_insert_with(|| {
            let (column, is_new) = self.columns.insert_full(route.name.clone());
            self.is_own.extend(is_new.then_some(is_own));
            column
        });
        if self.is_kept.as_ref().is_some_and(|is_kept| is_kept[column]) {
            route.cell = Some(self.cells.len());
            self.cells.push(Cell { column, text });
        }
    }
}
