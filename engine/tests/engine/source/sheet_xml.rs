//! Made-up XML, for what the writers at hand do not produce.

use bxp_engine::number::DecimalMark;
use bxp_engine::source::Workbook;
use proptest::prelude::*;
use zip::CompressionMethod::Stored;

use super::{drain, zip};

const WORKBOOK: &str = r#"<x:workbook xmlns:x="m" xmlns:q="r"><x:sheets>
    <x:sheet name="Chart" q:id="c"/><x:sheet name="Data" q:id="s"/></x:sheets></x:workbook>"#;
const RELATIONSHIPS: &str = r#"<Relationships>
    <Relationship Id="c" Type="http://purl.oclc.org/ooxml/officeDocument/relationships/chartsheet" Target="c.xml"/>
    <Relationship Id="s" Type="http://purl.oclc.org/ooxml/officeDocument/relationships/worksheet"
        Target="/xl/worksheets/Sheet.xml"/></Relationships>"#;
const STRINGS: &str = r#"<sst><si><t>plain</t></si><si/>
    <si><r><t>東</t></r> <r><t xml:space="preserve">京 </t></r><rPh sb="0" eb="2"><t>トウキョウ</t></rPh></si>
    <si><t>a_x000D_b _x005F_x0041_ _xD83D__xDE00_ _x12_</t></si></sst>"#;

/// Style 1 has the format `code`, and style 2 a built-in date format.
fn package(sheet: &[u8], code: &str) -> Vec<u8> {
    let styles = format!(
        r#"<styleSheet><numFmts><numFmt numFmtId="164" formatCode="{code}"/></numFmts>
        <cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>
        <cellXfs><xf/><xf numFmtId="164"/><xf numFmtId="22"/></cellXfs>
        <dxfs><dxf><numFmt numFmtId="164" formatCode="yyyy"/></dxf></dxfs></styleSheet>"#
    );
    let parts = [
        ("xl/workbook.xml", WORKBOOK.as_bytes()),
        ("xl/_rels/workbook.xml.rels", RELATIONSHIPS.as_bytes()),
        ("xl/sharedStrings.xml", STRINGS.as_bytes()),
        ("xl/styles.xml", styles.as_bytes()),
        ("xl/worksheets/sheet.xml", sheet),
    ];
    zip(Stored, &parts)
}

fn read(package: Vec<u8>, header_row: Option<u32>) -> Result<String, String> {
    let workbook = Workbook::open(package.into()).unwrap();
    assert_eq!(workbook.sheet_names(), ["Data"]);
    drain(workbook.read(0, header_row, DecimalMark::POINT))
}

fn sheet(rows: &str) -> String {
    format!("<worksheet><sheetData>{rows}</sheetData><anchor><row>3</row></anchor></worksheet>")
}

fn table(rows: &str, header_row: Option<u32>) -> Result<String, String> {
    read(package(sheet(rows).as_bytes(), "0"), header_row)
}

/// The usual spelling of a cell is read by a shortcut, and any other by the parser. They must agree.
fn cell(attributes: &str, inner: &str, code: &str) -> String {
    let [usual, unusual] = ["", " "].map(|space| {
        let row = format!("<row><c{attributes}{space}>{inner}</c></row>");
        read(package(sheet(&row).as_bytes(), code), None).unwrap()
    });
    assert_eq!(usual, unusual);
    usual.strip_suffix('\n').unwrap_or_default().to_owned()
}

#[test]
fn numbers_have_their_shortest_digits() {
    for (stored, text) in [
        ("518.740000", "518.74"),
        ("100", "100"),
        ("100.0", "100"),
        ("-0.0", "0"),
        ("98.629999999999995", "98.63"),
        ("-7.5819419999999998E4", "-75819.42"),
        ("0.30000000000000004", "0.30000000000000004"),
        ("12345678901234567891.0", "12345678901234567891"),
        ("12345678901234567890", "12345678901234567890"),
        ("1.2345678901234E-5", "0.000012345679"),
        ("1.5E+20", "150000000000000000000"),
        ("1.5E+100", "1.5E+100"),
    ] {
        assert_eq!(cell("", &format!("<v>{stored}</v>"), "0"), text);
    }
}

#[test]
fn dates_are_rounded_to_the_millisecond() {
    for (stored, text) in [
        ("45000.354166666664", "2023-03-15 08:30:00"),
        ("45291.99999999999", "2024-01-01 00:00:00"),
        ("45292.00001", "2024-01-01 00:00:00"),
        ("0.5", "1899-12-30 12:00:00"),
        ("2958465", "9999-12-31 00:00:00"),
        ("2958466", "2958466"),
        ("-1", "-1"),
    ] {
        assert_eq!(cell(r#" s="2""#, &format!("<v>{stored}</v>"), "0"), text);
    }
    for (stored, text) in
        [("2024-01-31T08:29:59.9999Z", "2024-01-31 08:30:00"), ("12:00:00", "1899-12-30 12:00:00")]
    {
        assert_eq!(cell(r#" t="d""#, &format!("<v>{stored}</v>"), "0"), text);
    }
}

#[test]
fn only_date_formats_make_dates() {
    let shown = |code| cell(r#" s="1""#, "<v>1234</v>", code);
    for code in ["0.00 &quot;USD&quot;", r"0\ \d\a\y\s", "[Red]0.0", "#,##0 CHF", "[$-409]General", "@"] {
        assert_eq!(shown(code), "1234", "{code}");
    }
    for code in ["DD.MM.YYYY", r"[$-409]d\-mmm;@", "hh:mm:ss.000", "&quot;No. 0&quot; yy"] {
        assert_eq!(shown(code), "1903-05-18 00:00:00", "{code}");
    }
}

#[test]
fn a_duration_is_no_date() {
    for (code, stored, text) in [
        ("[h]:mm", "1.5", "36:00:00"),
        ("[mm]:ss", "0.0625", "01:30:00"),
        ("[HH]:MM:SS", "-0.25", "-06:00:00"),
        ("h:mm", "2.25", "54:00:00"),
        ("h:mm", "0.25", "1899-12-30 06:00:00"),
    ] {
        assert_eq!(cell(r#" s="1""#, &format!("<v>{stored}</v>"), code), text);
    }
}

#[test]
fn each_kind_of_cell_has_its_text() {
    for (kind, inner, text) in [
        ("s", "<v>0</v>", "plain"),
        ("s", "<v>1</v>", ""),
        ("s", "<v>2</v>", "東京 "),
        ("s", "<v>3</v>", "\"a\rb _x0041_ 😀 _x12_\""),
        ("s", "<v>4</v>", ""),
        ("inlineStr", "<is><t>1.50</t></is>", "1.50"),
        ("inlineStr", "<is><t>a&amp;&#x17E;<![CDATA[<b>]]></t><rPh><t>x</t></rPh></is>", "a&ž<b>"),
        ("inlineStr", "<is><t>a\r\nb</t></is>", "\"a\nb\""),
        ("str", "<f>A1&amp;B1</f><v>x,y</v>", "\"x,y\""),
        ("b", "<v>1</v>", "TRUE"),
        ("e", "<v>#N/A</v>", "#N/A"),
        ("e", "<f>1/0</f><v>#DIV/0!</v>", "#DIV/0!"),
        ("n", "<f>A1*2</f><v/>", "#NO_VALUE!"),
        ("str", "<f>A1</f>", "#NO_VALUE!"),
        ("str", "<f>A1</f><v></v>", ""),
    ] {
        assert_eq!(cell(&format!(r#" t="{kind}""#), inner, "0"), text);
    }
}

#[test]
fn rows_and_cells_without_a_place_follow_the_one_before() {
    let rows = r#"<row><c><v>1</v></c><c/><c><v>3</v></c></row>
        <row r="4"><c r="B4"><v>5</v></c><c><v>6</v></c></row><row/>
        <row><c r="C6"><v>9</v></c><c r="A6"><v>7</v></c></row>"#;
    assert_eq!(table(rows, None).unwrap(), "1,,3\n\n\n,5,6\n\n7,,9\n");
}

#[test]
fn a_blank_header_row_gives_nothing() {
    let rows = r#"<row r="1"><c r="A1" s="1"/></row><row r="2"><c r="A2"><v>1</v></c></row>"#;
    assert_eq!(table(rows, Some(1)).unwrap(), "");
}

#[test]
fn prefixes_and_utf16_are_read() {
    let xml = "\u{feff}<x:worksheet><x:sheetData><x:row r='2'><x:c r='B2' t='s'><x:v>0</x:v></x:c></x:row>\
               </x:sheetData></x:worksheet>";
    let utf16: Vec<_> = xml.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [xml.as_bytes(), &utf16] {
        assert_eq!(read(package(bytes, "0"), None).unwrap(), "\n,plain\n");
    }
}

#[test]
fn a_long_sheet_is_whole_wherever_its_pieces_are_cut() {
    let row = |n| {
        format!(
            r#"<row r="{n}"><c r="A{n}"><v>{n}.50</v></c><c t="inlineStr"><is><t>ž{n}</t></is></c><!-- <row> -->
            <c t="inlineStr"><is><t><![CDATA[<<{n}<<]]></t></is></c></row>"#
        )
    };
    let expected: String = (1..12_000).map(|n| format!("{n}.5,ž{n},<<{n}<<\n")).collect();
    assert!(table(&String::from_iter((1..12_000).map(row)), Some(1)).unwrap() == expected);
}

#[test]
fn damage_is_an_error_that_names_the_row() {
    let cut_off = br#"<worksheet><sheetData><row r="7"><c><v>1</v></c></row>"#;
    let message = read(package(cut_off, "0"), None).unwrap_err();
    assert_eq!(message, "the sheet breaks off near row 7: its XML is malformed (it is cut off)");
    for (rows, cause) in [
        (r#"<row><c r="A1"><v>1</v></c><c r="A1"><v>2</v></c></row>"#, "same place"),
        (r#"<row><c r="XFE1"><v>1</v></c></row>"#, "at most 16384 columns"),
        (r#"<row r="4000000000"/>"#, "rows"),
        ("<row><c><v>&bomb;</v></c></row>", "unknown entity"),
    ] {
        assert!(table(rows, None).unwrap_err().contains(cause), "{rows}");
    }

    let mut changed = package(sheet("<row><c><v>100</v></c></row>").as_bytes(), "0");
    let at = memchr::memmem::find(&changed, b"100</v>").unwrap();
    changed[at] = b'9';
    assert!(read(changed, None).unwrap_err().contains("CRC-32"));
}

proptest! {
    #[test]
    fn any_text_comes_back_as_it_was(text in "[ -^ž\n\t]{1,12}") {
        let inner = format!("<is><t>{}</t></is>", quick_xml::escape::minimal_escape(&text));
        let field = cell(r#" t="inlineStr""#, &inner, "0");
        let record = csv::ReaderBuilder::new().has_headers(false).from_reader(field.as_bytes()).into_records().next();
        prop_assert_eq!(record.unwrap().unwrap(), vec![text]);
    }

    #[test]
    fn jumbled_markup_gives_whole_lines_or_an_error(
        rows in r#"(</?(row|c|v|is|t)( [rst]="(A|ž|s|d|2|99){0,2}"){0,3}/?>|<!--|<!\[CDATA\[|]]>|[1.e&ž_"<])*"#,
    ) {
        prop_assert!(table(&rows, None).ok().is_none_or(|csv| csv.is_empty() || csv.ends_with('\n')));
    }
}
