//! OFX and QFX. Version 1 is SGML, whose fields have no end tags. Version 2 is XML, but banks write it as
//! loosely, with bare ampersands and fields left open. One forgiving reader therefore takes both.

use std::borrow::Cow;

use bxp_values::limits;
use encoding_rs::{Encoding, WINDOWS_1252};
use foldhash::HashSet;
use quick_xml::escape::unescape_with;

use super::{Builder, Fault, TreeFormat, xml};
use crate::encoding;

pub const FORMAT: TreeFormat = TreeFormat {
    name: "ofx",
    title: "an OFX statement",
    extensions: &[".ofx", ".qfx", ".qbo"],
    usual_records: &["BANKTRANLIST/*", "INVTRANLIST/*"],
    starts,
    declared_encoding,
    read,
};

/// These only group fields, differently for each kind of record. Without them, `[UNITS]` reads any trade.
fn only_groups(parent: &str, name: &str) -> bool {
    match name {
        "INVBUY" | "INVSELL" | "INVTRAN" | "INVPOS" | "SECINFO" => true,
        // This one is the option's underlying security.
        "SECID" => parent != "OPTINFO",
        "STMTTRN" => parent == "INVBANKTRAN",
        _ => false,
    }
}

/// How the names of the fields that hold numbers end. The standard allows them a decimal comma.
const NUMBERS: [&str; 15] = [
    "AMT",
    "UNITS",
    "PRICE",
    "TOTAL",
    "COMMISSION",
    "FEES",
    "TAXES",
    "LOAD",
    "WITHHOLDING",
    "ACCRDINT",
    "CURRATE",
    "CASH",
    "BALANCE",
    "MKTVAL",
    "BASIS",
];

fn starts(start: &str) -> bool {
    let start = start.trim_ascii_start().to_ascii_uppercase();
    start.starts_with("OFXHEADER")
        || (start.starts_with('<') && (start.contains("<OFX>") || start.contains("<?OFX")))
}

/// `CHARSET` is a Windows code page's number, an ISO name or `NONE`.
fn declared_encoding(start: &str) -> Option<&'static Encoding> {
    let Some((_, rest)) = start.split_once("CHARSET:") else { return xml::declared_encoding(start) };
    let charset = rest.split_whitespace().next()?;
    let named =
        ["", "windows-", "iso-"].iter().find_map(|prefix| encoding::named(&format!("{prefix}{charset}")));
    // Quicken reads any other file so.
    named.or(Some(WINDOWS_1252))
}

struct Tag<'a> {
    name: Cow<'a, str>,
    offset: usize,
    /// All up to the next tag.
    text: String,
    /// For a tag that groups others, the index after the last of them.
    end: Option<usize>,
}

fn read(text: &str, tree: &mut Builder) -> Result<(), Fault> {
    let tags = Tags::read(text)?;
    // For each open group its end, and whether it is in the tree.
    let mut open: Vec<(usize, bool, &str)> = Vec::new();
    for (index, tag) in tags.iter().enumerate() {
        let parent = open.last().map_or("", |(_, _, name)| name);
        match tag.end {
            Some(end) => {
                let is_kept = !only_groups(parent, &tag.name);
                if is_kept {
                    tree.open(&tag.name, tag.offset)?;
                }
                open.push((end, is_kept, &tag.name));
            }
            None => tree.field(&tag.name, &with_decimal_point(tag), tag.offset)?,
        }
        while let Some((_, is_kept, _)) = open.pop_if(|(end, ..)| *end == index + 1) {
            if is_kept {
                tree.close();
            }
        }
    }
    Ok(())
}

fn with_decimal_point<'a>(tag: &'a Tag<'_>) -> Cow<'a, str> {
    match tag.text.trim_ascii().split_once(',') {
        Some((whole, fraction))
            if fraction.bytes().all(|byte| byte.is_ascii_digit())
                && NUMBERS.iter().any(|ending| tag.name.ends_with(ending)) =>
        {
            format!("{}.{fraction}", whole.replace('.', "")).into()
        }
        _ => tag.text.as_str().into(),
    }
}

/// The start tags. Only an end tag tells a group from a field that is empty.
#[derive(Default)]
struct Tags<'a> {
    all: Vec<Tag<'a>>,
    /// Those that may yet prove to be groups.
    open: Vec<usize>,
    /// The names that have held text. Banks put their end tags anywhere, or nowhere.
    fields: HashSet<Cow<'a, str>>,
    /// No other tag has come since the last start tag.
    is_in_last: bool,
}

impl<'a> Tags<'a> {
    fn read(text: &'a str) -> Result<Vec<Tag<'a>>, Fault> {
        let (mut tags, mut rest) = (Self::default(), text);
        while !rest.is_empty() {
            let (offset, next) = (text.len() - rest.len(), token(rest));
            match next.0 {
                Token::Text(more) => tags.text(&more),
                Token::Start(name, is_empty) => tags.start(name, is_empty, offset)?,
                Token::End(name) => tags.end(&name, offset)?,
            }
            rest = next.1;
        }
        if !tags.all.iter().any(|tag| tag.name == "OFX") {
            return Err(Fault::at(0, "it has no <OFX>"));
        } else if tags.open.iter().any(|&index| holds_records(&tags.all[index].name, "")) {
            return Err(Fault::at(text.trim_ascii_end().len(), "it is cut off before </OFX>"));
        }
        Ok(tags.all)
    }

    fn innermost(&self) -> &str {
        self.open.last().map_or("", |&index| &self.all[index].name)
    }

    fn text(&mut self, text: &str) {
        let Some(last) = self.all.len().checked_sub(1).filter(|_| self.is_in_last) else { return };
        self.all[last].text.push_str(text);
        if !text.trim().is_empty() && self.open.pop_if(|index| *index == last).is_some() {
            match holds_records(&self.all[last].name, self.innermost()) {
                true => self.open.push(last),
                false => _ = self.fields.insert(self.all[last].name.clone()),
            }
        }
    }

    fn start(&mut self, name: Cow<'a, str>, is_empty: bool, offset: usize) -> Result<(), Fault> {
        if self.all.len() > limits::TREE_ELEMENTS {
            return Err(Fault::at(offset, format!("it has more than {} elements", limits::TREE_ELEMENTS)));
        }
        // Nubank leaves out the list's end.
        if name == "LEDGERBAL" && self.innermost() == "BANKTRANLIST" {
            self.end("BANKTRANLIST", offset)?;
        }
        self.open.extend((!is_empty).then_some(self.all.len()));
        self.all.push(Tag { name, offset, text: String::new(), end: None });
        self.is_in_last = !is_empty;
        Ok(())
    }

    fn end(&mut self, name: &str, offset: usize) -> Result<(), Fault> {
        self.is_in_last = false;
        if self.innermost() != name && self.fields.contains(name) {
            return Ok(());
        }
        let stray = || Fault::at(offset, format!("</{name}> ends nothing"));
        let depth = self.open.iter().rposition(|&index| self.all[index].name == name).ok_or_else(stray)?;
        let mut unended = self.open[depth + 1..].iter().map(|&index| &self.all[index]);
        if let Some(lost) = unended.find(|tag| holds_records(&tag.name, name)) {
            return Err(Fault::at(lost.offset, format!("<{}> has no end", lost.name)));
        }
        let (index, end) = (self.open[depth], self.all.len());
        self.all[index].end = (end > index + 1).then_some(end);
        self.open.truncate(depth);
        Ok(())
    }
}

/// Whether records would be lost if such a tag were taken for a field.
fn holds_records(name: &str, parent: &str) -> bool {
    (parent.ends_with("LIST") && !name.starts_with("DT"))
        || ["OFX", "LIST", "STMTRS", "TRNRS", "STMTTRN"].iter().any(|ending| name.ends_with(ending))
}

enum Token<'a> {
    /// Whether it ends itself, as `<MEMO/>` does.
    Start(Cow<'a, str>, bool),
    End(Cow<'a, str>),
    Text(Cow<'a, str>),
}

/// The first token and the rest. A `<` that starts no tag is text.
fn token(text: &str) -> (Token<'_>, &str) {
    for (opening, closing, is_text) in
        [("<![CDATA[", "]]>", true), ("<!--", "-->", false), ("<?", ">", false)]
    {
        if let Some(inner) = text.strip_prefix(opening) {
            let (inner, rest) = inner.split_once(closing).unwrap_or((inner, ""));
            return (Token::Text(if is_text { inner } else { "" }.into()), rest);
        }
    }
    if let Some(tag) = tag(text) {
        return tag;
    }
    let length = text.bytes().skip(1).position(|byte| byte == b'<').map_or(text.len(), |at| at + 1);
    (Token::Text(unescape(&text[..length])), &text[length..])
}

fn tag(text: &str) -> Option<(Token<'_>, &str)> {
    let inner = text.strip_prefix('<')?;
    let (is_end, inner) = inner.strip_prefix('/').map_or((false, inner), |inner| (true, inner));
    let rest = inner.trim_start_matches(|it: char| it.is_ascii_alphanumeric() || matches!(it, '.' | '_'));
    let name = Some(&inner[..inner.len() - rest.len()]).filter(|it| it.starts_with(char::is_alphabetic))?;
    let name = if name.contains(char::is_lowercase) { name.to_ascii_uppercase().into() } else { name.into() };
    let rest = rest.trim_ascii_start();
    let (is_empty, rest) = rest.strip_prefix('/').map_or((false, rest), |rest| (true, rest));
    Some((if is_end { Token::End(name) } else { Token::Start(name, is_empty) }, rest.strip_prefix('>')?))
}

/// An ampersand that starts no known entity is text.
fn unescape(text: &str) -> Cow<'_, str> {
    let Some((first, rest)) = text.split_once('&') else { return text.into() };
    let resolve =
        |name: &str| quick_xml::escape::resolve_xml_entity(name).or((name == "nbsp").then_some(" "));
    let pieces = rest.split('&').map(|piece| {
        let piece = format!("&{piece}");
        unescape_with(&piece, resolve).map(Cow::into_owned).unwrap_or(piece)
    });
    std::iter::once(first.to_owned()).chain(pieces).collect()
}
