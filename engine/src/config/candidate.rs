//! Checks an expression that is not in the config yet, reading no template but its own.

use indexmap::IndexMap;

use super::extends::Resolved;
use super::findings::{Findings, in_expression};
use super::load::read_template;
use super::read::{self, Parsed};
use super::schema::{self, Shape};
use super::{Formula, Names, check, template_node};
use crate::diagnostic::{Code, Diagnostic};
use crate::document::Document;
use crate::expression::Standalone;

/// The findings that `source` would get at `path`. Where no expression is, it only sees that template's names.
pub fn check_candidate(document: Option<&Document>, path: &[String], source: &str) -> Vec<Diagnostic> {
    let Some((document, template)) =
        document.zip(document.and_then(|found| template_node(found.root(), path)))
    else {
        let errors = Standalone::parse(source).map_or_else(|error| vec![error], |_| read::parse(source).1);
        return errors.iter().map(|error| in_expression(error, path)).collect();
    };
    let root = document.root();
    let key = schema::key_at(root, path).filter(|key| matches!(key.shape, Shape::Expression));
    if key.is_some_and(|key| key.filled) && source.is_empty() {
        return vec![
            Diagnostic::error(Code::ConfigEmptyValue, "this expression cannot be empty").at_path(path),
        ];
    }
    if key.is_some() && root.at(path).is_some() {
        let (candidate, template) = (Some((path, source)), Resolved::of(root, template));
        let (_, findings) =
            read_template(document, &template, &IndexMap::new(), &mut Parsed::default(), candidate);
        return findings.into_vec().into_iter().filter(|finding| finding.path == path).collect();
    }
    let (mut findings, (expression, errors)) = (Findings::default(), read::parse(source));
    errors.iter().for_each(|error| findings.push(in_expression(error, path)));
    if let Some(expression) = expression {
        let formula = Formula { path: path.to_vec(), expression };
        check::references::check(&formula, &Names::of(root, template), &mut findings);
    }
    findings.into_vec()
}
