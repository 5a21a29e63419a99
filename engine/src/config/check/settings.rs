//! Settings that contradict one another.

use std::path::{Component, Path};

use crate::config::findings::Findings;
use crate::config::{FileType, Quoting, Template};
use crate::diagnostic::{Code, Diagnostic};
use crate::sink::name_identity;

pub fn check(template: &Template, findings: &mut Findings) {
    let (input, output) = (&template.input, &template.output);
    let reads_csv = input.file_type == FileType::Csv;
    let output_quote = if output.quoting == Quoting::Single { b'\'' } else { b'"' };
    let is_part_of_number = |mark: u8| mark.is_ascii_digit() || mark == b'-';
    let conflicts = [
        (
            overwrites_its_input(template),
            "file_pattern_out",
            "each output would overwrite its own input",
            "make it differ from file_pattern_in, or set output_dir",
        ),
        (
            template.date_filter_from_filename && !template.variables.contains_key("$date"),
            "date_filter_from_filename",
            "the date filter needs $date in input_schema",
            "add $date, or turn the filter off",
        ),
        (
            template.row_rules_debug_missing && template.rules.is_empty(),
            "row_rules_debug_missing",
            "there are no rules that a record could miss",
            "add row_rules, or remove this key",
        ),
        (
            reads_csv && input.delimiter == input.decimal_mark.0,
            "csv_delimiter_in",
            "the input's delimiter is also its decimal separator",
            "files with a decimal comma mostly have csv_delimiter_in: \";\"",
        ),
        (
            reads_csv && Some(input.delimiter) == input.quote,
            "csv_delimiter_in",
            "the input's delimiter is also its quote",
            "change it, or csv_text_quote_in",
        ),
        (
            output.file_type == FileType::Csv && output.delimiter == output_quote,
            "csv_delimiter_out",
            "the output's delimiter is also its quote",
            "choose another delimiter",
        ),
        (
            is_part_of_number(input.decimal_mark.0),
            "csv_decimal_separator_in",
            "a digit or a minus cannot come before the decimals",
            "write \".\" or \",\"",
        ),
        (
            is_part_of_number(output.decimal_mark.0),
            "csv_decimal_separator_out",
            "a digit or a minus cannot come before the decimals",
            "write \".\" or \",\"",
        ),
        (
            output.encoding.output_encoding() != output.encoding,
            "csv_output_encoding",
            "UTF-16 can be read, but not written",
            "write utf-8",
        ),
    ];
    for (_, key, message, hint) in conflicts.into_iter().filter(|(holds, ..)| *holds) {
        findings.push(
            Diagnostic::error(Code::ConfigConflict, message).with_hint(hint).at_path(template.path(key)),
        );
    }
}

fn overwrites_its_input(template: &Template) -> bool {
    fn steps(folder: &str) -> impl Iterator<Item = Component<'_>> {
        Path::new(folder).components().filter(|step| *step != Component::CurDir)
    }
    let (input, output) = (&template.file_pattern_in, &template.file_pattern_out);
    !input.is_empty()
        && name_identity(input) == name_identity(output)
        && template.output_dir.as_ref().is_none_or(|folder| steps(folder).eq(steps(&template.data_dir)))
}
