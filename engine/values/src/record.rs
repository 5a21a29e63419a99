use bumpalo::Bump;

/// Stands for "fields are never quoted": no UTF-8 text holds this byte.
pub const NO_QUOTE: u8 = 0xFF;

/// One input row, borrowed from the buffer that it was read into.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub text: &'a str,
    /// The offset of the byte before the first field, then of the byte after each field.
    pub bounds: &'a [u32],
    pub quote: u8,
    /// A field that starts with a quote has just one more, at its end.
    pub quotes_are_simple: bool,
    /// Among the file's data records, from 1.
    pub number: u64,
    /// The line on which it starts, from 1.
    pub line: u64,
}

impl<'a> Record<'a> {
    pub const EMPTY: Self =
        Self { text: "", bounds: &[0], quote: NO_QUOTE, quotes_are_simple: false, number: 0, line: 0 };

    pub fn width(&self) -> usize {
        self.bounds.len() - 1
    }

    /// The field as the file has it, quotes included. Empty past the end.
    #[inline(always)]
    pub fn raw(&self, index: usize) -> &'a str {
        match self.bounds.get(index..index.wrapping_add(2)) {
            Some(&[before, end]) => &self.text[before.wrapping_add(1) as usize..end as usize],
            _ => "",
        }
    }

    /// The bytes between a field's quotes, if it has any. Quotes and spaces within stay as they are.
    #[inline(always)]
    pub fn bare_bytes(&self, index: usize) -> &'a [u8] {
        let Some(&[before, end]) = self.bounds.get(index..index.wrapping_add(2)) else { return &[] };
        match self.text.as_bytes().get(before.wrapping_add(1) as usize..end as usize).unwrap_or_default() {
            [first, inner @ .., last] if *first == self.quote && *last == self.quote => inner,
            raw => raw,
        }
    }

    /// The field without its quotes and surrounding spaces. Empty past the end.
    #[inline(always)]
    pub fn field(&self, index: usize, arena: &'a Bump) -> &'a str {
        let raw = self.raw(index);
        match *raw.as_bytes() {
            [first, .., last] | [first @ last] if first == self.quote || first == b' ' || last == b' ' => {
                self.unwrap(raw, arena)
            }
            _ => raw,
        }
    }

    #[inline(never)]
    fn unwrap(&self, raw: &'a str, arena: &'a Bump) -> &'a str {
        match *raw.as_bytes() {
            [open, first, .., last, _] | [open, first @ last, _]
                if self.quotes_are_simple && open == self.quote && first != b' ' && last != b' ' =>
            {
                &raw[1..raw.len() - 1]
            }
            _ => unwrap_any(raw, self.quote, arena),
        }
    }

    pub fn fields(&self, arena: &'a Bump) -> impl Iterator<Item = &'a str> + use<'a> {
        let record = *self;
        (0..self.width()).map(move |index| record.field(index, arena))
    }

    /// Whether every field is empty.
    pub fn is_blank(&self) -> bool {
        self.is_blank_from(0)
    }

    pub fn is_blank_from(&self, first: usize) -> bool {
        (first..self.width()).map(|index| without_padding(self.raw(index), self.quote).as_bytes()).all(
            |raw| {
                let quoted = raw
                    .strip_prefix(&[self.quote])
                    .map(|rest| rest.strip_suffix(&[self.quote]).unwrap_or(rest));
                quoted.unwrap_or(raw).iter().all(|&byte| byte == b' ')
            },
        )
    }

    pub fn spans_lines(&self) -> bool {
        (0..self.width()).any(|index| self.raw(index).contains(['\n', '\r']))
    }

    pub fn to_strings(&self) -> Vec<String> {
        self.fields(&Bump::new()).map(str::to_owned).collect()
    }
}

#[inline(never)]
fn unwrap_any<'a>(raw: &'a str, quote: u8, arena: &'a Bump) -> &'a str {
    let text = if raw.as_bytes()[0] == quote {
        unquote(without_padding(&raw[1..], quote), quote, arena)
    } else {
        raw
    };
    let start = text.bytes().take_while(|&byte| byte == b' ').count();
    let trailing = text[start..].bytes().rev().take_while(|&byte| byte == b' ').count();
    &text[start..text.len() - trailing]
}

/// Some banks write spaces or a tab after a field's closing quote.
fn without_padding(raw: &str, quote: u8) -> &str {
    Some(raw.trim_end_matches([' ', '\t']))
        .filter(|text| text.as_bytes().last() == Some(&quote))
        .unwrap_or(raw)
}

/// A doubled quote is one, a final one closes the field, and any other is text.
fn unquote<'a>(mut rest: &'a str, quote: u8, arena: &'a Bump) -> &'a str {
    match memchr::memchr(quote, rest.as_bytes()) {
        None => return rest,
        Some(at) if at + 1 == rest.len() => return &rest[..at],
        Some(_) => {}
    }
    let mut text = bumpalo::collections::String::with_capacity_in(rest.len(), arena);
    while let Some(at) = memchr::memchr(quote, rest.as_bytes()) {
        let next = rest.as_bytes().get(at + 1);
        text.push_str(&rest[..at + usize::from(next.is_some())]);
        rest = &rest[at + 1 + usize::from(next == Some(&quote))..];
    }
    text.push_str(rest);
    text.into_bump_str()
}

/// A record that owns its fields.
#[derive(Clone, Debug)]
pub struct RecordBuf {
    text: String,
    bounds: Vec<u32>,
}

impl RecordBuf {
    pub fn record(&self) -> Record<'_> {
        Record { text: &self.text, bounds: &self.bounds, ..Record::EMPTY }
    }
}

impl<S: AsRef<str>> FromIterator<S> for RecordBuf {
    fn from_iter<I: IntoIterator<Item = S>>(fields: I) -> Self {
        let mut record = Self { text: String::new(), bounds: vec![u32::MAX] };
        for field in fields {
            record.text.push_str(field.as_ref());
            record.bounds.push(record.text.len() as u32);
            record.text.push('\n');
        }
        record
    }
}
