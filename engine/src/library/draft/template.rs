//! Writes a mapping as a template, for a config of its own or into one that exists.

use indexmap::IndexMap;

use super::labels::currencies_in;
use super::{Booking, Mapping, Role, Signs};
use crate::config::TEMPLATES;
use crate::diagnostic::{Code, Diagnostic, Fallible, quoted};
use crate::document::{Document, Edit, Refusal, Slot};
use crate::expression::lexer::literal;
use crate::ledger::{Field, Target};
use crate::limits;

const UNDATED: &str = "ISEMPTY(IFERROR([Date], ''))";

fn json(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn invalid(message: impl Into<String>) -> Box<Diagnostic> {
    Diagnostic::error(Code::ConfigInvalidValue, message).into()
}

impl Mapping {
    /// A whole config that holds only its template.
    pub fn config(&self, id: &str, account: &str, target: Target) -> Fallible<String> {
        let is_bare = id.starts_with(|first: char| first.is_ascii_alphabetic())
            && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let key = if is_bare { id.to_owned() } else { json(id) };
        let template = self.template(account, target)?.replace('\n', "\n    ").replace("\n    \n", "\n\n");
        Ok(format!("{{\n  {TEMPLATES}: {{\n    {key}: {template},\n  }},\n}}\n"))
    }

    /// The text of `config` with the template added. No other byte changes, and an id that it has is refused.
    pub fn add_to(&self, config: &str, id: &str, account: &str, target: Target) -> Fallible<String> {
        let insert = |document: Document, path: &[&str], key: &str| {
            let path = path.iter().map(|step| (*step).to_owned()).collect();
            let edit = Edit::Insert {
                path,
                key: Some(key.to_owned()),
                slot: Slot::Last,
                value: serde_json::json!({}),
            };
            let refused = |refusal: Refusal| invalid(format!("{} cannot be added: {refusal}", quoted(id)));
            Document::parse(&document.apply(&edit).map_err(refused)?.text)
        };
        let mut document = Document::parse(config)?;
        if document.node(&[TEMPLATES]).is_none() {
            document = insert(document, &[], TEMPLATES)?;
        }
        let document = insert(document, &[TEMPLATES], id)?;
        let place =
            document.node(&[TEMPLATES, id]).ok_or_else(|| invalid("the id is not valid"))?.span.range();
        let (before, after) = (&document.text()[..place.start], &document.text()[place.end..]);
        let line = before.rsplit('\n').next().unwrap_or_default();
        let (indent, end) = (
            &line[..line.len() - line.trim_start().len()],
            if config.contains("\r\n") { "\r\n" } else { "\n" },
        );
        let template = self.template(account, target)?;
        let mut lines = template.lines();
        let mut text = before.to_owned() + lines.next().unwrap_or_default();
        lines.for_each(|line| text.extend([end, if line.is_empty() { "" } else { indent }, line]));
        Ok(text + after)
    }

    /// The template alone, from `{` to `}`.
    pub fn template(&self, account: &str, target: Target) -> Fallible<String> {
        self.check()?;
        let writer = Writer::new(self);
        let mut sections = vec![writer.settings(account, target)];
        let guesses = self.guesses.iter().map(|guess| format!("{},", json(&self.describe(*guess))));
        let mut guesses = block("guesses: [", guesses, "],");
        if !guesses.is_empty() {
            guesses.insert(
                0,
                "// Each run warns of these. Check one against the file, then delete its line.".into(),
            );
        }
        sections.push(guesses);
        sections.push(block("columns: {", writer.columns(), "},"));
        sections.push(writer.kinds());
        let variables =
            writer.variables().into_iter().map(|(name, source)| format!("{name}: {},", json(&source)));
        sections.push(block("input_schema: {", variables, "},"));
        sections.push(block("row_rules: [", writer.rules(), "],"));
        let indented =
            |lines: &Vec<String>| lines.iter().map(|line| format!("  {line}\n")).collect::<String>();
        let sections: Vec<_> = sections.iter().filter(|lines| !lines.is_empty()).map(indented).collect();
        Ok(format!("{{\n{}}}", sections.join("\n")))
    }

    /// A page may send anything back.
    fn check(&self) -> Fallible<()> {
        let count =
            |is: &dyn Fn(Role) -> bool| self.columns.iter().filter(|it| it.role.is_some_and(is)).count();
        if let Some(role) =
            Role::ALL.iter().find(|&&role| role != Role::Memo && count(&|own| own == role) > 1)
        {
            return Err(invalid(format!("only one column can be {}", quoted(role.title()))));
        }
        let sides = count(&|role| matches!(role, Role::MoneyOut | Role::MoneyIn));
        if count(&Role::is_cash) > sides.max(1) {
            return Err(invalid("the cash is either one amount, or money out and money in"));
        }
        let mut named = self.form.summaries.iter().map(|summary| summary.column).chain(self.form.kind_column);
        if named.any(|column| column >= self.columns.len())
            || self.form.width > Some(limits::COLUMNS)
            || !matches!(self.decimal_mark, '.' | ',')
        {
            return Err(invalid("the mapping is not that of a file"));
        }
        Ok(())
    }
}

/// Nothing, without lines.
fn block(open: &str, lines: impl IntoIterator<Item = String>, close: &str) -> Vec<String> {
    let lines: Vec<_> = lines.into_iter().map(|line| format!("  {line}")).collect();
    if lines.is_empty() { lines } else { [vec![open.to_owned()], lines, vec![close.to_owned()]].concat() }
}

struct Writer<'a> {
    mapping: &'a Mapping,
    /// What the template calls each column.
    aliases: Vec<String>,
    /// A file of commas cannot declare a decimal comma, so `MONEY` is told.
    tells_mark: bool,
    /// The phrases of each booking that needs any.
    phrases: IndexMap<Booking, Vec<&'a str>>,
}

impl<'a> Writer<'a> {
    fn new(mapping: &'a Mapping) -> Self {
        let mut aliases = Vec::new();
        for (column, position) in mapping.columns.iter().zip(1..) {
            let alias = match column.role {
                Some(Role::ReversedAmount | Role::UnsignedAmount) => "Amount".to_owned(),
                Some(role) => format!("{role:?}"),
                None => format!("Column{position}"),
            };
            aliases.push(if aliases.contains(&alias) { format!("{alias}{position}") } else { alias });
        }
        let mut phrases = IndexMap::<_, Vec<_>>::new();
        for kind in mapping.kinds.iter().filter(|_| mapping.form.kind_column.is_some()) {
            if let Some(booking) =
                kind.booking.filter(|it| *it != Booking::Payment || !mapping.books_the_rest())
            {
                phrases.entry(booking).or_default().push(kind.phrase.as_str());
            }
        }
        Self {
            mapping,
            aliases,
            tells_mark: mapping.decimal_mark == ',' && mapping.form.delimiter == ',',
            phrases,
        }
    }

    fn has(&self, role: Role) -> bool {
        self.mapping.column_of(role).is_some()
    }

    fn settings(&self, account: &str, target: Target) -> Vec<String> {
        let Mapping { form, date_order, decimal_mark, .. } = self.mapping;
        let text = |key: &str, value: &str| format!("{key}: {},", json(value));
        let mut lines = vec![
            text("file_pattern_in", &form.extension),
            text("target", target.name()),
            text("account", account),
        ];
        if self.mapping.currency.is_none() && !self.has(Role::Currency) {
            lines.push(
                text("account_currency", "") + " // The file does not state it: enter it, as in \"EUR\".",
            );
        }
        lines.extend(form.encoding.as_deref().map(|label| text("csv_input_encoding", label)));
        lines.extend((!form.has_header).then(|| "csv_header_line: 0,".to_owned()));
        lines.push(text("csv_delimiter_in", &form.delimiter.to_string()));
        lines.extend(
            (*decimal_mark == ',' && !self.tells_mark).then(|| text("csv_decimal_separator_in", ",")),
        );
        lines.extend(date_order.as_deref().map(|order| text("date_order", order)));
        lines
    }

    fn is_typed_money(&self, column: usize) -> bool {
        !self.tells_mark && matches!(self.mapping.columns[column].signs, Signs::Plain | Signs::MostlyNegative)
    }

    /// The columns that are not read are there too, since files are recognised by them.
    fn columns(&self) -> Vec<String> {
        let columns = &self.mapping.columns;
        let is_tested = |index| self.mapping.form.summaries.iter().any(|summary| summary.column == index);
        let line = |(index, alias): (usize, &String)| {
            let (header, role) = (&columns[index].header, columns[index].role);
            let is_unique =
                !header.is_empty() && columns.iter().filter(|it| it.header == *header).count() == 1;
            let source = if is_unique { json(header) } else { (index + 1).to_string() };
            Some(match role {
                None if !is_unique && !is_tested(index) => return None,
                Some(Role::Date) => format!("{alias}: {{ from: {source}, type: \"date\" }},"),
                Some(role) if role.is_number() && self.is_typed_money(index) => {
                    format!("{alias}: {{ from: {source}, type: \"money\" }},")
                }
                _ => format!("{alias}: {source},"),
            })
        };
        self.aliases.iter().enumerate().filter_map(line).collect()
    }

    fn kinds(&self) -> Vec<String> {
        let list =
            |phrases: &[&str]| phrases.iter().map(|phrase| json(phrase)).collect::<Vec<_>>().join(", ");
        let entries =
            self.phrases.iter().map(|(booking, phrases)| format!("{}: [{}],", booking.name(), list(phrases)));
        let open = self.mapping.kinds.iter().filter(|kind| kind.booking.is_none());
        let open: Vec<_> = open.map(|kind| kind.phrase.as_str()).collect();
        let mut lines = Vec::new();
        if !open.is_empty() {
            let types: Vec<_> =
                Booking::all().filter(|it| matches!(it, Booking::As(_))).map(Booking::name).collect();
            // These two end a comment too.
            let open = list(&open).replace(['\u{2028}', '\u{2029}'], " ");
            lines.push(format!("// Records of these kinds are left out with a warning: {open}."));
            lines.push(format!("// List each in `kinds`, under one of {}.", types.join(", ")));
        }
        lines.extend(block("kinds: {", entries, "},"));
        lines
    }

    fn text(&self, role: Role) -> Option<String> {
        self.mapping.column_of(role).map(|column| format!("[{}]", self.aliases[column]))
    }

    fn number(&self, role: Role) -> Option<String> {
        let (column, cell) = (self.mapping.column_of(role)?, self.text(role)?);
        let money = |text: &str| format!("MONEY({text}{})", if self.tells_mark { ", ','" } else { "" });
        let lettered = |letters: &str, signs: &str| {
            let size = money(&format!("REGEX_REPLACE({cell}, '[ (]*[A-Za-z]+[.)]*$', '')"));
            format!("({size} * IF(REGEX_MATCH({cell}, '(?i)({letters})[.)]*$'), {signs}))")
        };
        Some(match self.mapping.columns[column].signs {
            Signs::LettersForOut => lettered("DR|DB|D|S", "-1, 1"),
            Signs::LettersForIn => lettered("CR|C|H", "1, -1"),
            _ if self.tells_mark => money(&cell),
            _ => cell.clone(),
        })
    }

    fn is_among(&self, role: Role, values: impl Iterator<Item = &'a String>) -> Option<String> {
        let values: Vec<_> = values.map(|value| literal(&value.to_uppercase())).collect();
        self.text(role)
            .filter(|_| !values.is_empty())
            .map(|cell| format!("IN(UPPER(TRIM({cell})), {})", values.join(", ")))
    }

    fn direction_is(&self, holds: impl Fn(bool) -> bool) -> Option<String> {
        let meant = self.mapping.directions.iter().filter(|it| it.is_out.is_some_and(&holds));
        self.is_among(Role::Direction, meant.map(|it| &it.value))
    }

    fn amount(&self) -> Option<String> {
        let single = [Role::Amount, Role::ReversedAmount, Role::UnsignedAmount]
            .into_iter()
            .find_map(|it| self.number(it));
        let out =
            self.mapping.column_of(Role::MoneyOut).zip(self.number(Role::MoneyOut)).map(|(column, out)| {
                let is_negative = self.mapping.columns[column].signs != Signs::Plain;
                format!(" {} {out}", if is_negative { '+' } else { '-' })
            });
        let cash = match single {
            Some(sum) if self.has(Role::Direction) => match self.direction_is(|is_out| is_out) {
                Some(leaves) => format!("IF({leaves}, -ABS({sum}), ABS({sum}))"),
                None => format!("ABS({sum})"),
            },
            Some(sum) if self.has(Role::UnsignedAmount) && !self.phrases.is_empty() => {
                format!("IF(REGEX_MATCH($kind, '^(buy|fee|tax|withdrawal)$'), -ABS({sum}), {sum})")
            }
            Some(sum) if self.has(Role::ReversedAmount) => format!("-{sum}"),
            Some(sum) => sum,
            None if out.is_none() => self.number(Role::MoneyIn)?,
            None => self.number(Role::MoneyIn).unwrap_or_else(|| "0".to_owned()) + &out?,
        };
        Some(match self.number(Role::ExtraFee) {
            // The row of a fee may state it twice.
            Some(fee) if self.phrases.contains_key(&Booking::As(crate::ledger::Kind::Fee)) => {
                format!("{cash} - IF($kind = 'fee' AND ABS({fee}) = ABS({cash}), 0, ABS({fee}))")
            }
            Some(fee) => format!("{cash} - ABS({fee})"),
            None => cash,
        })
    }

    fn cash_cells(&self) -> impl Iterator<Item = usize> {
        (0..self.aliases.len()).filter(|&index| self.mapping.columns[index].role.is_some_and(Role::is_cash))
    }

    fn cash_text(&self) -> String {
        self.cash_cells()
            .map(|index| format!("CELL([{}])", self.aliases[index]))
            .collect::<Vec<_>>()
            .join(" & ")
    }

    /// What the file states, and what it only suggests.
    fn currencies(&self) -> (Option<String>, Option<String>) {
        let Mapping { currency, form, columns, .. } = self.mapping;
        let is_in_header = |code: &&String| {
            self.cash_cells().any(|index| currencies_in(&columns[index].header).any(|own| own == *code))
        };
        let in_header = currency.as_ref().filter(is_in_header).map(|code| literal(code));
        let cells: Vec<_> =
            self.cash_cells().map(|it| format!("PRICE_CURRENCY(CELL([{}]))", self.aliases[it])).collect();
        let in_amounts = match &cells[..] {
            _ if !form.has_currency_in_amounts => None,
            [] => None,
            [only] => Some(only.clone()),
            _ => Some(format!("COALESCE({})", cells.join(", "))),
        };
        if let Some(stated) = self.text(Role::Currency).or(in_header).or(in_amounts) {
            return (Some(stated), None);
        }
        let likely = currency.as_ref().map(|code| match form.currency_above.as_ref() == Some(code) {
            // Another account's file names its own.
            true => {
                let codes = literal(&format!(r"\b({}|EUR|USD|GBP|CHF)\b", regex::escape(code)));
                format!("COALESCE(REGEX_EXTRACT(PREAMBLE(), {codes}), {})", literal(code))
            }
            false => literal(code),
        });
        (None, likely)
    }

    fn variables(&self) -> Vec<(&'static str, String)> {
        let Mapping { form, columns, .. } = self.mapping;
        let (amount, (currency, likely_currency)) = (self.amount(), self.currencies());
        let payee = match (self.text(Role::Payee), self.text(Role::Payer)) {
            (Some(payee), Some(payer)) if amount.is_some() => {
                Some(format!("IF($amount > 0, {payer}, {payee})"))
            }
            (payee, payer) => payee.or(payer),
        };
        let memos = columns.iter().zip(&self.aliases).filter(|(column, _)| column.role == Some(Role::Memo));
        let memo = match &memos.map(|(_, alias)| format!("[{alias}]")).collect::<Vec<_>>()[..] {
            [] => None,
            [only] => Some(only.clone()),
            all => Some(format!("TRIM(REGEX_REPLACE({}, ' +', ' '))", all.join(" & ' ' & "))),
        };
        let note = match (&payee, &memo) {
            (Some(_), Some(_)) => Some("TRIM($payee & ' ' & $memo)"),
            (Some(_), None) => Some("$payee"),
            (None, memo) => memo.as_ref().map(|_| "$memo"),
        };
        let above =
            form.account_pattern.as_ref().map(|it| format!("REGEX_EXTRACT(PREAMBLE(), {})", literal(it)));
        let unspaced = |number: String| format!("REPLACE({number}, ' ', '')");
        let fields = [
            (Field::Date, self.text(Role::Date).or(Some("''".to_owned()))),
            (Field::Amount, amount),
            (Field::Balance, self.number(Role::Balance).or_else(|| self.debt())),
            (Field::Currency, currency),
            (Field::LikelyCurrency, likely_currency),
            (Field::Symbol, self.text(Role::Symbol)),
            (Field::Isin, self.text(Role::Isin)),
            (Field::Name, self.text(Role::Name)),
            (Field::Quantity, self.number(Role::Quantity)),
            (Field::Price, self.number(Role::Price)),
            (Field::PriceCurrency, self.text(Role::PriceCurrency)),
            (Field::Fee, self.number(Role::Fee).or_else(|| self.number(Role::ExtraFee))),
            (Field::Tax, self.number(Role::Tax)),
            (Field::Payee, payee),
            (Field::Memo, memo),
            (Field::Note, note.map(str::to_owned)),
            (Field::Category, self.text(Role::Category)),
            (Field::OtherAccount, self.text(Role::OtherAccount).map(unspaced)),
            (Field::AccountNumber, self.text(Role::AccountNumber).or(above).map(unspaced)),
            (Field::Id, self.text(Role::Id)),
        ];
        let extent = if form.kinds_are_starts { ", 'start'" } else { "" };
        let kind = form.kind_column.filter(|_| !self.phrases.is_empty());
        let kind = kind.map(|column| ("$kind", format!("KIND([{}]{extent})", self.aliases[column])));
        let exclusions = self.exclusions().into_iter().map(|(name, test, _)| (name, test));
        fields
            .into_iter()
            .filter_map(|(field, source)| Some((field.name(), source?)))
            .chain(kind)
            .chain(exclusions)
            .collect()
    }

    fn debt(&self) -> Option<String> {
        self.number(Role::Debt).map(|debt| format!("IF(ISEMPTY({debt}), '', -{debt})"))
    }

    fn rules(&self) -> Vec<String> {
        let mut rules = self.skipping_rules();
        let mut book = |when: &str, kind: &str| {
            rules.push(format!("{{ when: {}, rows: [{{ $type: {} }}] }},", json(when), json(kind)));
        };
        let has_cash = self.amount().is_some();
        let leaves = if has_cash {
            "$amount < 0"
        } else if self.has(Role::Quantity) {
            "$quantity > 0"
        } else {
            "1 = 0"
        };
        let (payment, trade) =
            (format!("IF({leaves}, 'withdrawal', 'deposit')"), format!("IF({leaves}, 'buy', 'sell')"));
        for (booking, kind) in [(Booking::Payment, &payment), (Booking::Trade, &trade)] {
            if self.phrases.contains_key(&booking) {
                book(&format!("$kind = '{}'", booking.name()), kind);
            }
        }
        let is_typed = self.mapping.form.kind_column.filter(|_| !self.mapping.books_the_rest());
        match is_typed {
            // The warning about the other rows then names their kinds.
            Some(column) if self.phrases.is_empty() => {
                book(&format!("[{}] = 'buy'", self.aliases[column]), "'buy'")
            }
            Some(_) => {}
            None if self.has(Role::Quantity) && !self.has(Role::UnsignedAmount) => {
                book("$quantity != 0", &trade);
                let securities =
                    [Role::Symbol, Role::Isin, Role::Name].into_iter().filter_map(|it| self.text(it));
                book(
                    &securities
                        .fold("$quantity = 0".to_owned(), |all, cell| format!("{all} AND {cell} = ''")),
                    &payment,
                );
            }
            None if self.mapping.has_securities() => book("$date = ''", &payment),
            None => book(if self.phrases.is_empty() { "1 = 1" } else { "$kind = ''" }, &payment),
        }
        rules
    }

    /// Variables for the rows that are no transactions, each with its expression and the reason to skip them.
    fn exclusions(&self) -> Vec<(&'static str, String, &'static str)> {
        let (form, cash) = (&self.mapping.form, self.cash_text());
        if !self.has(Role::Date) || cash.is_empty() {
            return Vec::new();
        }
        let figures = cash + if self.has(Role::Quantity) { " & CELL([Quantity])" } else { "" };
        // Any digit but 0, in any script.
        let is_blank = format!("NOT REGEX_MATCH({figures}, {})", literal(r"[^0\PN]"));
        let remark = if form.has_rows_without_cash {
            // In a dated record, a word such as `n/a` stands for an amount that is not known.
            let is_word = format!("REGEX_MATCH({figures}, {})", literal(r"^[^0]*\pL[^0]*$"));
            format!("{is_blank} AND ({UNDATED} OR NOT {is_word})")
        } else {
            format!("{UNDATED} AND {is_blank}")
        };
        let summaries = form.summaries.iter().map(|summary| {
            let label = format!("TRIM(REGEX_EXTRACT(CELL([{}]), '^[^0-9]*'))", self.aliases[summary.column]);
            let undated = if summary.is_dated { String::new() } else { format!(" AND {UNDATED}") };
            format!("{label} = {}{undated}", literal(&summary.label))
        });
        let summaries = summaries.reduce(|all, next| format!("{all} OR {next}"));
        let summaries =
            summaries.map(|test| ("$is_unbooked", test, "a total, a balance or a pending payment"));
        [("$is_remark", remark, "it moves nothing")].into_iter().chain(summaries).collect()
    }

    /// Without a header, nothing else tells a run how many cells a record has.
    fn shifted_rule(&self) -> Option<String> {
        let width = self.mapping.form.width?;
        let mut when = format!("TRIM(FIELDS({0}) & FIELDS({1})) != ''", width + 1, width + 2);
        if self.mapping.form.has_short_records {
            when += &format!(" OR FIELDS({width}) = ''");
        }
        let warn = format!(
            "'left out: the record does not have {width} cells, so its values may be in the wrong columns. \
             Look for a delimiter inside a value that is not quoted'"
        );
        Some(format!(
            "{{ when: {}, skip: \"its columns are shifted\", warn: {} }},",
            json(&when),
            json(&warn)
        ))
    }

    fn skipping_rules(&self) -> Vec<String> {
        let statuses = &self.mapping.statuses;
        let skip = |when: &str, reason: &str| format!("{{ when: {}, skip: {} }},", json(when), json(reason));
        let refuse = |known: String, role: Role, what: &str| {
            let (when, warn) =
                (format!("NOT {known}"), format!("'left out: {what} is not known: ' & [{role:?}]"));
            format!("{{ when: {}, skip: \"{what} is not known\", warn: {} }},", json(&when), json(&warn))
        };
        let mut rules = Vec::from_iter(self.shifted_rule());
        rules.extend(self.exclusions().into_iter().map(|(name, _, reason)| skip(name, reason)));
        let status_is = |booked| {
            self.is_among(
                Role::Status,
                statuses.iter().filter(|it| it.is_booked == booked).map(|it| &it.value),
            )
        };
        rules.extend(status_is(false).map(|when| skip(&when, "not booked")));
        rules.extend(status_is(true).map(|known| refuse(known, Role::Status, "its status")));
        if self.has(Role::Direction) {
            let known = self.direction_is(|_| true).unwrap_or_else(|| "(1 = 0)".to_owned());
            rules.push(refuse(known, Role::Direction, "its direction"));
        }
        rules.extend(
            self.phrases.contains_key(&Booking::Skip).then(|| skip("$kind = 'skip'", "its kind is skipped")),
        );
        rules
    }
}

impl Mapping {
    /// Whether a kind of row that is not listed goes by its sign, as at a bank whose amounts have signs.
    fn books_the_rest(&self) -> bool {
        let has_signs =
            self.column_of(Role::UnsignedAmount).is_none() || self.column_of(Role::Direction).is_some();
        !self.has_securities() && has_signs && self.kinds.iter().all(|kind| kind.booking.is_some())
    }
}
