mod archive;
mod sheet_xml;
mod trees;
mod workbook;

use std::io::{Cursor, Read, Write};

use bxp_engine::diagnostic::Fallible;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

fn zip(method: CompressionMethod, members: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in members {
        writer.start_file(*name, SimpleFileOptions::default().compression_method(method)).unwrap();
        writer.write_all(content.as_ref()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// All that a reader gives, or the message that it ends with.
fn drain(reader: Fallible<Box<dyn Read + Send>>) -> Result<String, String> {
    let mut text = String::new();
    reader.map_err(|error| error.message)?.read_to_string(&mut text).map_err(|error| error.to_string())?;
    Ok(text)
}
