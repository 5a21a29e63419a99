use bxp_values::diagnostic::{Code, Diagnostic, Severity};
use indexmap::IndexMap;

/// Diagnostics about one file's rows. Those of one topic fold into the first, which lists their lines.
#[derive(Clone, Debug, Default)]
pub(super) struct Findings(IndexMap<Topic, Diagnostic>);

/// A code, and the variable or type that it is about.
pub(super) type Topic = (Code, &'static str);

impl Findings {
    /// `first` is given the topic's code.
    pub fn add(&mut self, topic: Topic, line: u32, first: impl FnOnce(Code) -> Diagnostic) {
        self.0.entry(topic).or_insert_with(|| first(topic.0)).lines.push(line.into());
    }

    pub fn append(&mut self, later: Self) {
        for (topic, diagnostic) in later.0 {
            match self.0.get_mut(&topic) {
                Some(earlier) => earlier.lines.append(&diagnostic.lines),
                None => _ = self.0.insert(topic, diagnostic),
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Repeats and errors included.
    pub fn warnings(&self) -> u64 {
        self.0.values().filter(|found| found.severity != Severity::Note).map(|found| found.lines.count).sum()
    }

    pub fn into_diagnostics(self) -> impl Iterator<Item = Diagnostic> {
        self.0.into_values()
    }
}
