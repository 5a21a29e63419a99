//! Findings in the terms of the page: its controls, and the rows and cells of a file.

use bxp_engine::diagnostic::{Diagnostic, Remedy};
use bxp_engine::ledger::Field;

pub fn worded(mut finding: Diagnostic) -> Diagnostic {
    finding.word_remedy(as_control);
    finding.message = without_variables(&finding.message);
    finding.hint = finding.hint.as_deref().map(without_variables);
    finding
}

fn as_control(remedy: Remedy) -> Option<&'static str> {
    Some(match remedy {
        Remedy::GiveCurrency => "enter it in the file's Settings",
        Remedy::GiveEncoding => {
            "choose its encoding in the file's Settings; windows-1252 is the likeliest in western Europe"
        }
        Remedy::GiveDateOrder => {
            "if all its dates have one order, choose it in the file's Settings; or use the file as it was exported"
        }
        Remedy::GiveSource => "choose the right one in the file's Settings",
        Remedy::GiveAccount => "name its account in the file's Settings",
        Remedy::GiveTicker => "enter them under Tickers",
        Remedy::TeachKind => "say what they are, or enter them in the tracker",
        Remedy::DraftTemplate => "unpack it and drop it by itself to map its columns",
        Remedy::ChangeTemplate => "look at that record, or open the template from the file's Settings",
        Remedy::ExportAgain | Remedy::SayWhatTrackerHas | Remedy::AcceptChanges => remedy.as_key(),
    })
}

/// `$fx_rate` becomes "fx rate". What is in quotes comes from a file, and stays as it is.
fn without_variables(text: &str) -> String {
    let mut names: Vec<_> = Field::NAMES.iter().copied().chain(["$kind"]).collect();
    names.sort_by_key(|name| std::cmp::Reverse(name.len()));
    let plain = |(place, part): (usize, &str)| {
        let names = names.iter().filter(|_| place % 2 == 0);
        names.fold(part.to_owned(), |part, name| part.replace(name, &name[1..].replace('_', " ")))
    };
    Vec::from_iter(text.split('"').enumerate().map(plain)).join("\"")
}

#[cfg(test)]
mod tests {
    #[test]
    fn variables_become_words_and_cells_stay() {
        let message = r#"$amount is "$amount", and needs $price_currency"#;
        assert_eq!(super::without_variables(message), r#"amount is "$amount", and needs price currency"#);
    }
}
