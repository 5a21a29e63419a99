//! The input is a sheet, its shared strings and its styles, with a line break between them.

#![no_main]

use std::io::{Cursor, Read, Write};

use bxp_engine::number::DecimalMark;
use bxp_engine::source::Workbook;

const FIXED: [(&str, &[u8]); 2] = [
    ("xl/workbook.xml", br#"<workbook><sheets><sheet name="S" r:id="a"/></sheets></workbook>"#),
    (
        "xl/_rels/workbook.xml.rels",
        br#"<Relationships><Relationship Id="a" Type="/worksheet" Target="sheet.xml"/>
        <Relationship Id="b" Type="/sharedStrings" Target="sharedStrings.xml"/>
        <Relationship Id="c" Type="/styles" Target="styles.xml"/></Relationships>"#,
    ),
];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let names = ["xl/sheet.xml", "xl/sharedStrings.xml", "xl/styles.xml"];
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, bytes) in
        FIXED.into_iter().chain(names.into_iter().zip(input.splitn(3, |byte| *byte == b'\n')))
    {
        archive.start_file(name, stored).unwrap();
        archive.write_all(bytes).unwrap();
    }
    let Ok(workbook) = Workbook::open(archive.finish().unwrap().into_inner().into()) else { return };
    for header_row in [None, Some(1)] {
        if let Ok(sheet) = workbook.read(0, header_row, DecimalMark::COMMA) {
            _ = sheet.take(1 << 16).read_to_end(&mut Vec::new());
        }
    }
});
