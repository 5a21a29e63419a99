use bxp_values::diagnostic::{Code, Diagnostic, Severity};
use indexmap::IndexMap;

use crate::summary::some_of;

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

/// The first few of each code, and one line for the rest: hundreds of files may have the same fault.
pub(super) fn at_most_a_few(findings: Vec<Diagnostic>) -> impl Iterator<Item = Diagnostic> {
    const SHOWN: usize = 3;
    let mut by_code = IndexMap::<Code, Vec<Diagnostic>>::new();
    findings.into_iter().for_each(|finding| by_code.entry(finding.code).or_default().push(finding));
    by_code.into_values().flat_map(|mut alike| {
        if alike.len() > SHOWN + 1 {
            let rest = alike.split_off(SHOWN);
            let files = some_of(rest.iter().flat_map(|finding| &finding.file)).unwrap_or_default();
            let message = format!("{} more findings are like these, in {files}", rest.len());
            alike.push(Diagnostic::new(rest[0].severity, rest[0].code, message));
        }
        alike
    })
}
