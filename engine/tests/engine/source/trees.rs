//! XML, OFX and MT940, as any template reads them.

use crate::run::{Converted, convert, convert_with};

/// A template that writes `columns` as they are.
fn keys(settings: &str, columns: &[&str]) -> String {
    let each = |entry: fn(usize, &str) -> String| {
        Vec::from_iter(columns.iter().enumerate().map(|(index, column)| entry(index, column))).join(", ")
    };
    let variables = each(|index, column| format!("$v{index}: \"{column}\""));
    let outputs = each(|index, _| format!("c{index}: '$v{index}'"));
    format!(
        "{settings}, csv_delimiter_out: '|', input_schema: {{ {variables} }}, output_schema: {{ {outputs} }}"
    )
}

fn read(settings: &str, columns: &[&str], input: impl AsRef<[u8]>) -> Converted {
    convert(&keys(settings, columns), input)
}

/// The error's code, lines and message, with its hint.
fn refusal(settings: &str, input: impl AsRef<[u8]>) -> String {
    let converted = read(settings, &["[a]"], input);
    assert!(converted.output.is_none());
    let error = converted.file.diagnostics.iter().find(|it| it.is_error()).unwrap();
    format!(
        "{} {:?} {}; {}",
        error.code.as_str(),
        &error.lines.first[..],
        error.message,
        error.hint.as_deref().unwrap_or("")
    )
}

const XML: &str = "file_type_in: 'xml'";
const OFX: &str = "file_type_in: 'ofx'";
const MT940: &str = "file_type_in: 'mt940'";

const REPORT: &str = r#"<?xml version="1.0"?>
<r:Report xmlns:r="urn:made-up">
  <Statement account="A1"><Owner currency="EUR"/>
    <Trades><Trade symbol="X &amp; Y" units="2"/>
      <Trade symbol="Z"><units>3</units></Trade></Trades>
    <Cash><Fee><Amount Ccy="USD">1.50</Amount><Note>one,</Note><Note><![CDATA["two"]]></Note></Fee></Cash>
    <Closing>9</Closing>
  </Statement>
  <Statement account="B2"><Trades><Trade symbol="Q"/></Trades><Cash/></Statement>
</r:Report>"#;

#[test]
fn records_of_several_kinds_have_their_parents_fields_and_their_lines() {
    let columns = [
        "LINE_NUM()",
        "[#kind]",
        "[symbol] & [Amount.Ccy]",
        "[units] & [Amount]",
        "[Statement.account] & [Statement.#number] & [Statement.Owner.currency] & [Statement.Closing]",
        "LEN([Note])",
    ];
    let keys = keys("file_type_in: 'xml', records: ['Statement/*/*']", &columns);
    for (block_bytes, line_end) in [(1 << 18, "\n"), (7, "\r\n"), (30, "\r")] {
        let input = REPORT.replace('\n', line_end);
        let converted = convert_with(&keys, &[("a.in", input.as_bytes())], |run| {
            (run.pace.block_bytes, run.keep_rows) = (block_bytes, true);
        });
        assert_eq!(
            converted.rows(),
            [
                "4|Trade|X & Y|2|A11EUR9|0",
                "5|Trade|Z|3|A11EUR9|0",
                "6|Fee|USD|1.5|A11EUR9|10",
                "9|Trade|Q||B22|0"
            ]
        );
        let detail = converted.file.replay.unwrap().detail(2).unwrap().unwrap();
        assert_eq!((detail.line, detail.offset), (6, input.find("<Fee>").unwrap() as u64));
    }
}

#[test]
fn paths_choose_the_records() {
    let kinds =
        |paths: &str| read(&format!("{XML}, records: [{paths}]"), &["[#path]"], REPORT).rows().join(" ");
    assert_eq!(
        kinds("'Fee', '/Report/Statement/Closing'"),
        "/Report/Statement/Cash/Fee /Report/Statement/Closing"
    );
    assert_eq!(read(XML, &["[account]"], REPORT).rows(), ["A1", "B2"]);
    let wrong = refusal("file_type_in: 'xml', records: ['Entry']", REPORT);
    assert!(wrong.contains("found no records at Entry") && wrong.contains("here: Trades/Trade,"), "{wrong}");
    let none = read("file_type_in: 'xml', records: ['Statement/Dividends/*']", &["[a]"], REPORT);
    assert_eq!(none.findings(), [("input.no_records", &[][..])]);
}

#[test]
fn repeated_groups_are_numbered_and_repeated_texts_joined() {
    let input = "<l><r><b><v>1</v></b><n>4</n><b><v>2</v></b><n>5</n></r><r><b><v>3</v></b></r></l>";
    assert_eq!(read(XML, &["[b.v]", "[b.2.v]", "[n]"], input).rows(), ["1|2|4 5", "3||"]);
}

#[test]
fn the_declared_encoding_is_read_unless_the_bytes_are_utf8() {
    let file =
        |text: &[u8]| [b"<?xml version='1.0' encoding='ISO-8859-2'?><l><r a='", text, b"'/></l>"].concat();
    let utf16 = Vec::from_iter("\u{feff}<l><r a='ž'/></l>".encode_utf16().flat_map(u16::to_le_bytes));
    for input in [file(b"\xBE"), file("ž".as_bytes()), utf16] {
        assert_eq!(read(XML, &["[a]"], input).rows(), ["ž"]);
    }
    assert!(refusal(XML, b"<l>\n<r a='\xBE'/></l>").starts_with("input.encoding [2]"));
}

#[test]
fn no_entity_is_resolved_and_damage_is_an_error() {
    let declared = "<!DOCTYPE l [<!ENTITY own SYSTEM 'made-up.txt'>]>\n";
    for (input, cause) in [
        (
            format!("{declared}<l><r><a>&own;</a></r></l>"),
            "[2] this cannot be read as an XML document: it uses an entity",
        ),
        (format!("{declared}<l><r a='&own;'/></l>"), "entity"),
        (
            "<l>\n<r a='1'/>\n<r><a>2".into(),
            "[3] this cannot be read as an XML document: it is cut off within <a>",
        ),
        ("<l><r></l>".into(), "input.malformed"),
        ("<a>".repeat(65), "more than 64 levels"),
        ("a,b\n1,2\n".into(), "does not start with an element"),
    ] {
        assert!(refusal(XML, &input).contains(cause), "{}", refusal(XML, &input));
    }
}

const SGML: &str = "OFXHEADER:100\nCHARSET:1252\n\n<OFX><INVSTMTRS><CURDEF>USD<INVTRANLIST><DTSTART>20240101
<BUYSTOCK><INVBUY><INVTRAN><FITID>1<MEMO>\n</INVTRAN><SECID><UNIQUEID>X1</SECID><TOTAL>-1.234,5</INVBUY></BUYSTOCK>
<INVBANKTRAN><STMTTRN><FITID>2</FITID><MEMO>AT&T &amp; <5 caf\u{e9}<TRNAMT>7.25</STMTTRN></INVBANKTRAN>
</INVTRANLIST><INVBAL><AVAILCASH>3</INVBAL></INVSTMTRS></OFX>";

#[test]
fn both_versions_of_ofx_give_the_same_records() {
    let xml = "<?xml version='1.0'?><?OFX OFXHEADER='200'?><OFX><INVSTMTRS><CURDEF>USD</CURDEF><INVTRANLIST>
        <BUYSTOCK><INVBUY><INVTRAN><FITID>1</FITID><MEMO/></INVTRAN><SECID><UNIQUEID>X1</UNIQUEID></SECID>
        <TOTAL>-1234.5</TOTAL></INVBUY></BUYSTOCK><!-- <a> --><INVBANKTRAN><STMTTRN><FITID>2</FITID>
        <MEMO><![CDATA[AT&T & <5 café]]></MEMO><TRNAMT>7.25</TRNAMT></STMTTRN></INVBANKTRAN></INVTRANLIST>
        <INVBAL><AVAILCASH>3</AVAILCASH></INVBAL></INVSTMTRS></OFX>";
    let columns =
        ["[#kind]", "[FITID] & [UNIQUEID]", "[MEMO]", "[TOTAL] + [TRNAMT]", "[INVSTMTRS.INVBAL.AVAILCASH]"];
    for input in [SGML.as_bytes(), &encoding_rs::WINDOWS_1252.encode(SGML).0, xml.as_bytes()] {
        let rows = ["BUYSTOCK|1X1||-1234.5|3", "INVBANKTRAN|2|AT&T & <5 café|7.25|3"];
        assert_eq!(read(OFX, &columns, input).rows(), rows);
    }
}

#[test]
fn end_tags_of_ofx_fields_may_stand_anywhere_and_an_underlying_security_stays_apart() {
    let input = "<OFX><STMTRS><CURDEF>BRL<BANKTRANLIST><DTEND>2024<STMTTRN><TRNAMT>1<DTUSER>2</TRNAMT></DTUSER></STMTTRN>
        <STMTTRN><TRNAMT>3</DTUSER></STMTTRN></DTEND><LEDGERBAL><BALAMT>4</LEDGERBAL></CURDEF></STMTRS></OFX>";
    let columns = ["[TRNAMT]", "[STMTRS.CURDEF]", "[STMTRS.LEDGERBAL.BALAMT]"];
    assert_eq!(read(OFX, &columns, input).rows(), ["1|BRL|4", "3|BRL|4"]);
    let option = "<OFX><OPTINFO><SECINFO><SECID><UNIQUEID>A</SECID></SECINFO><SECID><UNIQUEID>B</SECID></OPTINFO></OFX>";
    let settings = "file_type_in: 'ofx', records: ['OPTINFO']";
    assert_eq!(read(settings, &["[UNIQUEID]", "[SECID.UNIQUEID]"], option).rows(), ["A|B"]);
}

#[test]
fn damaged_ofx_loses_no_record_silently() {
    assert!(refusal(OFX, SGML.replace("</OFX>", "")).contains("cut off"));
    assert!(
        refusal(OFX, SGML.replace("</BUYSTOCK>", ""))
            .contains("[5] this cannot be read as an OFX statement: <BUYSTOCK> has no end")
    );
    assert!(refusal(OFX, SGML.replace("<INVBANKTRAN>", "")).contains("</INVBANKTRAN> ends nothing"));
}

const STATEMENTS: &str = "{1:F01MADEUP}{4:\n:20:ONE\n:25:DE00123\n:28C:1/1\n:60F:C231229EUR100,
:61:2312310102DR0012,5NTRFNONREF//B1\n:86:177?00DAUERAUFTRAG?20EREF+1?21SVWZ+Miete Jan\nuar?31123?32Hausverwaltung?38DE99
:61:240230RD3,//B2\n:86:at 12\n:20:05 in town\n:62F:C240229EUR90,50\n:86:about the statement\n-}
:20:TWO\n:25:NL00\n:60F:D240301USD1,00
:61:240301RC2,N541EREF\n:86:/EREF/7//CNTP/NL11/BANKNL2A/Van Dijk///REMI/USTD//Huur 3/  \n4/ \n:62F:D240301USD3,\n";

#[test]
fn mt940_gives_signed_entries_with_their_details() {
    let columns = [
        "LINE_NUM()",
        "[date] & ' ' & [value_date]",
        "[amount]",
        "[name] & ';' & [other_account] & ';' & [purpose]",
        "[statement.account] & [statement.currency]",
        "[statement.closing.amount] - [statement.opening.amount]",
    ];
    assert_eq!(
        read(MT940, &columns, STATEMENTS.replace('\n', "\r\n")).rows(),
        [
            "6|2024-01-02 2023-12-31|-12.5|Hausverwaltung;DE99;Miete Januar|DE00123EUR|-9.5",
            "9|2024-02-29 2024-02-29|3|;;at 12 :20:05 in town|DE00123EUR|-9.5",
            "18|2024-03-01 2024-03-01|-2|Van Dijk;NL11;Huur 3/4|NL00USD|-2",
        ]
    );
    assert!(
        refusal(MT940, STATEMENTS.replace(":62F:C240229EUR90,50", ""))
            .contains("[5] this cannot be read as an MT940 statement: this statement is cut off")
    );
    assert!(refusal(MT940, STATEMENTS.replace("RD3,", "X3,")).contains("[9]"));
    assert!(refusal(MT940, STATEMENTS.replace("RD3,", "RD1.003,")).contains("[9]"));
}

#[test]
fn a_file_of_another_kind_is_named() {
    let word = super::zip(zip::CompressionMethod::Stored, &[("word/document.xml", "<w/>")]);
    for (input, what) in [
        (&b"%PDF-1.7\n%\xE2\xE3\n"[..], "a PDF document"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "an image (PNG)"),
        (b"\x1f\x8b\x08\0\0\0", "an archive (GZ)"),
        (&word, "a Word document"),
        (b"<!DOCTYPE html><html>caf\xE9</html>", "a web page (HTML)"),
        (REPORT.as_bytes(), "file_type_in: \"xml\""),
        (SGML.as_bytes(), "an OFX statement"),
        (STATEMENTS.as_bytes(), "an MT940 statement"),
    ] {
        let refusal = refusal("file_type_in: 'csv'", input);
        assert!(refusal.starts_with("input.other_format") && refusal.contains(what), "{refusal}");
    }
    for header in ["BMW", "MZ", "<TICKER>"] {
        assert_eq!(read("file_type_in: 'csv'", &["[a]"], format!("{header},a\n1,2\n")).rows(), ["2"]);
    }
}
