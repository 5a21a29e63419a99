//! Templates with a `target`, run from a config like any other.

use std::io::read_to_string;
use std::path::Path;
use std::sync::Mutex;

use bxp_engine::config;
use bxp_engine::ledger::{Field, Kind, Target};
use bxp_engine::library::{self, Catalog, Options, Settings, Tailoring};
use bxp_engine::run::{Detail, Event, Report, Run, Storage};

use super::{fixture, fixture_bytes, problems};
use crate::manual;

fn run(text: &str, files: &[(&str, &[u8])]) -> Report {
    let loaded = config::load(text);
    assert_eq!(problems(loaded.for_run(None)), [""; 0], "{text}");
    let files = files.iter().map(|(name, bytes)| (name.to_string(), bytes.to_vec().into())).collect();
    Run::new(&loaded.config, Path::new(""), Storage::Memory(files)).execute()
}

fn outputs(report: &Report) -> Vec<(String, String)> {
    let text = |content: &bxp_engine::source::Content| read_to_string(content.cursor(0)).unwrap();
    report
        .outputs()
        .map(|output| (output.path.display().to_string(), text(output.content.as_ref().unwrap())))
        .collect()
}

fn template(keys: &str) -> String {
    format!("{{ conversion_templates: {{ t: {{ file_pattern_in: '.csv', {keys} }} }} }}")
}

#[test]
fn each_file_gets_its_outputs_and_the_combined_file_is_merged() {
    let text = template(
        "target: 'portfolio-performance', account_currency: 'EUR', combined_output: true,
         maps: { symbols: { A: 'A.DE' } },
         input_schema: { $date: '[Day]', $type: '[Type]', $symbol: '[Symbol]', $quantity: '1', $amount: '[Sum]' }",
    );
    let january = b"Day,Type,Symbol,Sum\n2024-01-01,deposit,,10\n2024-01-31,buy,A,-4\n";
    let february = b"Day,Type,Symbol,Sum\n2024-01-31,buy,A,-4\n2024-02-01,reward,A,5\n";
    let earlier_output = ("feb_portfolio-performance_deliveries.csv", &b"Date\n"[..]);
    let report = run(&text, &[("jan.csv", january), ("feb.csv", february), earlier_output]);
    assert_eq!(report.exit_code(), 0);
    let listed: Vec<_> =
        report.outputs().map(|output| format!("{} {}", output.path.display(), output.rows)).collect();
    assert_eq!(
        listed,
        [
            "feb_portfolio-performance.csv 1",
            "feb_portfolio-performance_deliveries.csv 1",
            "jan_portfolio-performance.csv 2",
            "1-t-combined_portfolio-performance.csv 2",
            "1-t-combined_portfolio-performance_deliveries.csv 1",
        ]
    );
    let summary = report.templates[0].summary.as_ref().unwrap();
    assert_eq!((summary.cash[0].net.to_string(), &*summary.holdings[0].security), ("6".into(), "A.DE"));
}

#[test]
fn mistakes_in_a_target_template_are_found_when_it_loads() {
    let schema = "input_schema: { $date: '[Day]', $type: \"'fee'\" }";
    for (keys, message) in [
        (format!("target: 'activities', {schema}, output_schema: {{ a: '$date' }}"), "the target decides"),
        (format!("target: 'activities', account_currency: 'Euro', {schema}"), "no currency"),
        ("target: 'activities', input_schema: { $date: '[Day]' }".to_owned(), "needs $type"),
        (format!("target: 'activities', {}", schema.replace("fee", "divident")), "dividend"),
        (
            format!("target: 'activities', {schema}, row_rules: [{{ when: '1', rows: [{{ $fees: '1' }}] }}]"),
            "$fee'",
        ),
    ] {
        let found = problems(&config::load(&template(&keys)).diagnostics);
        assert!(matches!(&found[..], [only] if only.contains(message)), "{keys}: {found:?}");
    }
}

#[test]
fn a_source_as_a_config_writes_what_an_import_does() {
    let layouts = Catalog::default().select("xtb").unwrap();
    let tailoring =
        Tailoring { target: Some(Target::Ghostfolio), account: Some("It's mine"), ..Default::default() };
    let text = layouts[0].source.config(&layouts[..1], tailoring);
    let report = run(&text, &[("old.xlsx", &fixture_bytes("xtb/old.xlsx"))]);
    let options = Options::from(Settings { account: Some("It's mine".into()), ..Settings::default() });
    let imported = library::import(&[fixture("xtb/old.xlsx")], &options).write(Target::Ghostfolio);
    let expected = String::from_utf8(imported.outputs[0].bytes()).unwrap();
    assert_eq!(outputs(&report), [("old_ghostfolio.csv".to_owned(), expected)]);
}

#[test]
fn the_manual_lists_the_vocabulary() {
    let mut tables = String::from("\n");
    let row = |name, description: &str| [manual::code(name), description.to_owned()];
    let fields = Field::ALL.iter().map(|field| row(field.name(), field.description()));
    manual::table(&mut tables, ["Variable", "Meaning"], fields);
    tables.push('\n');
    let kinds = Kind::ALL.iter().map(|kind| row(kind.name(), kind.description()));
    manual::table(&mut tables, ["Type", "Meaning"], kinds);
    manual::assert_current("targets.md", &tables);
}

#[test]
fn the_manuals_template_converts() {
    let page = manual::read("targets.md");
    let text = page.split_once("```json5").unwrap().1.split_once("```").unwrap().0;
    let file = b"Date,Action,ISIN,Shares,Fee,Net\n02/01/2024,Purchase,IE0000000010,2,1.00,-21.00\n";
    let written = &outputs(&run(text, &[("a.csv", file)]))[0].1;
    assert!(
        written.contains("2024-01-02,BUY,,IE0000000010,IE0000000010,EQUITY,2,10,1,,21,EUR,,My broker,"),
        "{written}"
    );
}

#[test]
fn a_row_that_is_no_activity_says_so_in_its_detail() {
    let text = template(
        "target: 'activities', account_currency: 'EUR', input_schema: { $date: '[Day]', $type: \"'fee'\", $amount: '-1' }",
    );
    let (config, details) = (config::load(&text).config, Mutex::new(Vec::new()));
    let observer = |event: Event<'_>| {
        if let Event::Record(detail) = event {
            details.lock().unwrap().push((detail.line, detail.diagnostics[0].code.to_string()));
        }
    };
    let files = Storage::Memory(vec![("a.csv".into(), b"Day\n2024-01-02\nsoon\n".to_vec().into())]);
    let run = Run {
        observer: Some(&observer),
        detail: Detail::Problems,
        ..Run::new(&config, Path::new(""), files)
    };
    assert_eq!(run.execute().templates[0].files[0].summary.as_ref().unwrap().unreadable, 1);
    assert_eq!(*details.lock().unwrap(), [(3, "activity.unreadable".to_owned())]);
}

#[test]
fn the_manual_lists_the_sources() {
    let (catalog, mut page) = (Catalog::default(), String::new());
    let mut sources: Vec<_> = catalog.sources().collect();
    sources.sort_by_key(|source| source.title().to_lowercase());
    assert!(sources.is_sorted_by(|one, next| one.title() != next.title()), "two sources share a title");
    for source in sources {
        let comment: Vec<_> =
            source.text().lines().map_while(|line| line.strip_prefix("//")).map(str::trim).collect();
        let paragraphs: Vec<_> =
            comment.split(|line| line.is_empty()).map(|lines| lines.join("\n")).collect();
        let evidence = paragraphs.iter().find(|paragraph| paragraph.starts_with("Checked against"));
        let evidence =
            evidence.unwrap_or_else(|| panic!("{} does not say what it was checked against", source.id));
        page += &format!("\n## {}\n\n{}\n\n", source.title(), paragraphs[0]);
        let layouts = source.layouts().map(|layout| {
            let template = &layout.template;
            let format = match template.input.file_type {
                config::FileType::Tree(format) => format.name.to_uppercase(),
                config::FileType::Json => "JSON".into(),
                config::FileType::Csv if template.input.json_records.is_some() => "Table or JSON".into(),
                config::FileType::Csv => "Table".into(),
            };
            [manual::code(&template.id), template.description.clone(), format]
        });
        manual::table(&mut page, ["Layout", "Export", "Format"], layouts);
        page += &format!("\n{evidence}\n");
    }
    manual::assert_current("sources.md", &page);
}
