//! XML. An attribute is a field like any other. Namespaces are dropped, and no document type is read,
//! so no entity but XML's own five is ever resolved.

use encoding_rs::Encoding;
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::{Builder, Fault, TreeFormat};
use crate::encoding;

pub const FORMAT: TreeFormat = TreeFormat {
    name: "xml",
    title: "an XML document",
    extensions: &[".xml"],
    usual_records: &["/*/*"],
    starts,
    declared_encoding,
    read,
};

/// A header such as `<TICKER>,<DATE>` starts a CSV file.
fn starts(start: &str) -> bool {
    let Some(tag) = start.trim_ascii_start().strip_prefix('<') else { return false };
    tag.starts_with(['?', '!'])
        || (tag.starts_with(char::is_alphabetic)
            && tag.split_once('>').is_none_or(|(_, after)| after.trim_ascii_start().starts_with('<'))
            && tag.contains(['/', '=']))
}

pub(super) fn declared_encoding(start: &str) -> Option<&'static Encoding> {
    let declaration = start.trim_ascii_start().strip_prefix("<?xml")?.split("?>").next()?;
    encoding::named(declaration.split_once("encoding")?.1.split(['"', '\'']).nth(1)?)
}

fn read(text: &str, tree: &mut Builder) -> Result<(), Fault> {
    if !text.trim_ascii_start().starts_with('<') {
        return Err(Fault::at(0, "it does not start with an element"));
    }
    let mut reader = Reader::from_str(text);
    loop {
        let offset = reader.buffer_position() as usize;
        match reader.read_event().map_err(|error| Fault::at(reader.error_position() as usize, error))? {
            Event::Start(tag) => open(&tag, offset, tree)?,
            Event::Empty(tag) => {
                open(&tag, offset, tree)?;
                tree.close();
            }
            Event::End(_) => tree.close(),
            Event::Text(text) => tree.text(&text.xml10_content()),
            Event::CData(text) => tree.text(&text.xml10_content()),
            Event::GeneralRef(entity) => {
                match entity.resolve_char_ref().map_err(|it| Fault::at(offset, it))? {
                    Some(character) => tree.text(character.encode_utf8(&mut [0; 4])),
                    None => tree.text(resolve_xml_entity(&entity).ok_or_else(|| {
                        Fault::at(offset, "it uses an entity of its own, and those are never resolved")
                    })?),
                }
            }
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

fn open(tag: &BytesStart<'_>, offset: usize, tree: &mut Builder) -> Result<(), Fault> {
    match tag.local_name().into_inner() {
        name if name.starts_with(|first: char| first.is_alphabetic() || first == '_') => {
            tree.open(name, offset)?
        }
        _ => return Err(Fault::at(offset, "a `<` starts no element")),
    }
    // The check for repeated attributes takes quadratic time. They are joined, as repeated elements are.
    for attribute in tag.attributes().with_checks(false) {
        let attribute = attribute.map_err(|error| Fault::at(offset, error))?;
        if attribute.key.as_namespace_binding().is_none() {
            let value = attribute.normalized_value(XmlVersion::Explicit1_0).map_err(|_| {
                Fault::at(offset, "an attribute has a bare `&`, or an entity of the file's own")
            })?;
            tree.field(attribute.key.local_name().into_inner(), &value, offset)?;
        }
    }
    Ok(())
}
