//! Cycles and depth among variables that read one another. Chains can be long, so nothing here recurses.

use crate::config::findings::{Findings, in_expression};
use crate::config::{Formula, Formulas, Template};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::expression::{ErrorKind, ExprError};
use crate::limits::EXPANDED_DEPTH;

/// The variables that a formula reads, by index, and where it does.
type Reads = Vec<(usize, Span)>;

pub fn check(template: &Template, findings: &mut Findings) {
    let variables = &template.variables;
    let reads: Vec<_> = variables.values().map(|formula| reads_of(formula, variables)).collect();
    let depths = depths(variables, &reads);
    report_cycles(variables, &reads, &depths, findings);
    for formula in template.formulas() {
        let deepest = (reads_of(formula, variables).into_iter())
            .filter_map(|(variable, span)| Some((depths[variable]?, span)))
            .max_by_key(|(depth, _)| *depth);
        // Only where the limit is crossed, and not again in all that read this.
        if let Some((depth, span)) = deepest
            && depth <= EXPANDED_DEPTH
            && depth + formula.expression.depth > EXPANDED_DEPTH
        {
            let detail =
                format!("with the variables that it reads, this nests over {EXPANDED_DEPTH} levels deep");
            let error = ExprError::new(ErrorKind::ExpressionTooDeep, span, detail)
                .with_hint("shorten the chain of variables");
            findings.push(in_expression(&error, &formula.path));
        }
    }
}

fn reads_of(formula: &Formula, variables: &Formulas) -> Reads {
    if !formula.expression.source.contains('$') {
        return Reads::new();
    }
    formula
        .expression
        .variables()
        .filter_map(|(name, span)| Some((variables.get_index_of(name)?, span)))
        .collect()
}

/// How deeply each variable nests through those it reads. `None` if that leads into a cycle.
fn depths(variables: &Formulas, reads: &[Reads]) -> Vec<Option<usize>> {
    let mut readers = vec![Vec::new(); reads.len()];
    for (reader, read) in reads.iter().enumerate() {
        read.iter().for_each(|&(variable, _)| readers[variable].push(reader));
    }
    let mut waiting: Vec<_> = reads.iter().map(Vec::len).collect();
    let mut ready: Vec<_> = (0..reads.len()).filter(|&variable| waiting[variable] == 0).collect();
    let mut depths = vec![None; reads.len()];
    while let Some(variable) = ready.pop() {
        let below = reads[variable].iter().filter_map(|&(read, _)| depths[read]).max().unwrap_or(0);
        depths[variable] = Some(below + variables[variable].expression.depth);
        for &reader in &readers[variable] {
            waiting[reader] -= 1;
            if waiting[reader] == 0 {
                ready.push(reader);
            }
        }
    }
    depths
}

fn report_cycles(variables: &Formulas, reads: &[Reads], depths: &[Option<usize>], findings: &mut Findings) {
    let name = |variable| variables.get_index(variable).map_or("", |(name, _)| name.as_str());
    let mut visited = vec![false; reads.len()];
    for start in 0..reads.len() {
        let (mut walk, mut at) = (Vec::new(), start);
        while !std::mem::replace(&mut visited[at], true)
            && let Some(&(next, span)) = reads[at].iter().find(|(read, _)| depths[*read].is_none())
        {
            walk.push((at, next, span));
            at = next;
        }
        for (variable, next, span) in walk.into_iter().skip_while(|(variable, ..)| *variable != at) {
            let message = match variable == next {
                true => format!("{} reads itself", name(variable)),
                false => format!("{} reads itself, by way of {}", name(variable), name(next)),
            };
            let error = Diagnostic::error(Code::ExprVariableCycle, message)
                .with_hint("read the column instead, as [Name]");
            findings.push(error.at_path(&variables[variable].path).at_token(span));
        }
    }
}
