//! A profile as plain text, for a terminal or a chat.

use std::fmt;

use super::{ColumnProfile, Profile};

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let settings: Vec<_> = self.settings.iter().map(|(key, value)| format!("{key}: {value}")).collect();
        writeln!(f, "Records: {}\nRead with: {}", self.rows, settings.join(", "))?;
        self.notes.iter().try_for_each(|note| writeln!(f, "{note}"))?;
        if !self.kinds.is_empty() {
            writeln!(f, "\nKinds of record, by {}:", self.kind_columns.join(" | "))?;
            let width = self.kinds[0].rows.to_string().len();
            self.kinds.iter().try_for_each(|kind| {
                writeln!(
                    f,
                    "  {:width$}  {}",
                    kind.rows,
                    if kind.kind.is_empty() { "(empty)" } else { &kind.kind }
                )
            })?;
        }
        writeln!(f, "\nColumns:")?;
        self.columns.iter().try_for_each(|column| write!(f, "{column}"))?;
        write!(f, "\nSample:\n{}", self.sample)
    }
}

impl fmt::Display for ColumnProfile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "  {}: {}", self.name, format!("{:?}", self.content).to_lowercase())?;
        if self.filled > 0 {
            write!(f, ", {} filled, {} distinct", self.filled, self.distinct)?;
        }
        self.range.iter().chain(&self.signs).try_for_each(|fact| write!(f, "; {fact}"))?;
        let values = self
            .values
            .iter()
            .map(|(value, count)| format!("{} ×{count}", serde_json::Value::from(value.as_str())));
        let more = (self.values.len() < self.distinct).then(|| "…".to_owned());
        match self.values.is_empty() {
            true => writeln!(f),
            false => writeln!(f, "\n    {}", values.chain(more).collect::<Vec<_>>().join(", ")),
        }
    }
}
