//! What pre-passes remember for `LOOKUP`.

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::HashTable;

/// One pre-pass block's values, by key and field. All text lives in one buffer.
#[derive(Debug, Default)]
pub struct Table {
    pub name: String,
    pub fields: Vec<String>,
    text: String,
    /// For each key: its own range of `text`, then one for each field.
    ranges: Vec<Range<usize>>,
    rows: HashTable<usize>,
    hasher: foldhash::fast::RandomState,
}

impl Table {
    pub fn new(name: String, fields: Vec<String>) -> Self {
        Self { name, fields, ..Self::default() }
    }

    /// Stores one value, adding the field if it is new to the table.
    pub fn from_entries<'a>(name: &str, entries: &[(&'a str, &'a str, &'a str)]) -> Self {
        let mut fields: Vec<String> = entries.iter().map(|(_, field, _)| (*field).to_owned()).collect();
        fields.sort();
        fields.dedup();
        let mut table = Self::new(name.to_owned(), fields);
        for (key, field, value) in entries {
            let row = table.row(key).unwrap_or_else(|| table.add(key));
            let field = table.field(field).expect("listed above");
            table.ranges[row + 1 + field] = table.store(value);
        }
        table
    }

    fn store(&mut self, text: &str) -> Range<usize> {
        self.text.push_str(text);
        self.text.len() - text.len()..self.text.len()
    }

    fn add(&mut self, key: &str) -> usize {
        let row = self.ranges.len();
        let range = self.store(key);
        self.ranges.push(range);
        self.ranges.extend(self.fields.iter().map(|_| 0..0));
        let hash = |row: &usize| self.hasher.hash_one(&self.text[self.ranges[*row].clone()]);
        self.rows.insert_unique(hash(&row), row, hash);
        row
    }

    pub fn field(&self, name: &str) -> Option<usize> {
        self.fields.iter().position(|field| field == name)
    }

    pub fn row(&self, key: &str) -> Option<usize> {
        self.rows.find(self.hasher.hash_one(key), |row| &self.text[self.ranges[*row].clone()] == key).copied()
    }

    pub fn value(&self, row: usize, field: usize) -> &str {
        &self.text[self.ranges[row + 1 + field].clone()]
    }
}
