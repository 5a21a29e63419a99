//! Rewrites RE2 syntax as the `regex-syntax` crate reads it.
//!
//! It works on the text, since that crate's parser refuses `\Q…\E`, a lone `{` and a `[` within a class,
//! and gives `&&`, `--` and `\<` other meanings.

const MAX_COUNT: u32 = 1000;

pub fn translate(pattern: &str) -> Result<String, &'static str> {
    let mut translator = Translator { rest: pattern, out: String::with_capacity(pattern.len()) };
    let mut repeated = false;
    while let Some(next) = translator.next() {
        let repeats = matches!(next, '*' | '+' | '?') || (next == '{' && is_count(translator.rest)?);
        if repeats && repeated {
            return Err("a repetition cannot be repeated");
        }
        repeated = repeats;
        match next {
            '\\' if translator.eat('Q') => translator.quoted(),
            '\\' => _ = translator.escape(),
            '[' => translator.class(),
            '{' if !repeats => translator.literal(next),
            _ => {
                translator.out.push(next);
                if next == '{' {
                    translator.copy_through("}");
                }
                if (repeats || next == '(') && translator.eat('?') {
                    translator.out.push('?');
                }
            }
        }
    }
    Ok(translator.out)
}

/// Whether the text after a `{` is `n}`, `n,}` or `n,m}`.
fn is_count(text: &str) -> Result<bool, &'static str> {
    let (bounds, rest) =
        text.split_at(text.bytes().take_while(|byte| matches!(byte, b'0'..=b'9' | b',')).count());
    let (least, most) = bounds.split_once(',').unwrap_or((bounds, ""));
    if !rest.starts_with('}') || least.is_empty() || most.contains(',') {
        return Ok(false);
    }
    let fits = |count: &str| count.is_empty() || count.parse().is_ok_and(|count: u32| count <= MAX_COUNT);
    if fits(least) && fits(most) { Ok(true) } else { Err("a count may be at most 1000") }
}

struct Translator<'a> {
    rest: &'a str,
    out: String,
}

impl Translator<'_> {
    fn next(&mut self) -> Option<char> {
        self.rest.chars().next().inspect(|next| self.rest = &self.rest[next.len_utf8()..])
    }

    fn eat(&mut self, wanted: char) -> bool {
        self.rest.strip_prefix(wanted).inspect(|rest| self.rest = rest).is_some()
    }

    fn literal(&mut self, character: char) {
        regex_syntax::escape_into(character.encode_utf8(&mut [0; 4]), &mut self.out);
    }

    fn copy(&mut self, bytes: usize) {
        let copied;
        (copied, self.rest) = self.rest.split_at(self.rest.ceil_char_boundary(bytes));
        self.out.push_str(copied);
    }

    fn copy_through(&mut self, end: &str) {
        self.copy(self.rest.find(end).map_or(self.rest.len(), |at| at + end.len()));
    }

    fn quoted(&mut self) {
        let text;
        (text, self.rest) = self.rest.split_once(r"\E").unwrap_or((self.rest, ""));
        regex_syntax::escape_into(text, &mut self.out);
    }

    /// What follows a backslash. Tells whether it stands for one character.
    fn escape(&mut self) -> bool {
        let octal = self.rest.bytes().take(3).take_while(|byte| matches!(byte, b'0'..=b'7')).count();
        // A single digit other than 0 would be a backreference.
        if octal > 1 || self.rest.starts_with('0') {
            let code = u32::from_str_radix(&self.rest[..octal], 8).unwrap_or(0);
            self.rest = &self.rest[octal..];
            self.out.push_str(&format!(r"\x{{{code:x}}}"));
            return true;
        }
        let Some(letter) = self.next() else {
            self.out.push('\\');
            return false;
        };
        let set = match letter {
            'd' => "[0-9]",
            'D' => "[^0-9]",
            'w' => "[0-9A-Za-z_]",
            'W' => "[^0-9A-Za-z_]",
            's' => r"[\t\n\f\r ]",
            'S' => r"[^\t\n\f\r ]",
            'b' => r"(?-u:\b)",
            'B' => r"(?-u:\B)",
            'p' | 'P' if self.rest.starts_with("{^") => {
                self.out.push_str(if letter == 'p' { r"\P{" } else { r"\p{" });
                self.rest = &self.rest[2..];
                self.copy_through("}");
                ""
            }
            _ if letter.is_ascii() && !letter.is_ascii_alphanumeric() => {
                self.literal(letter);
                return true;
            }
            _ => {
                self.out.extend(['\\', letter]);
                match letter {
                    'p' | 'P' | 'x' if self.rest.starts_with('{') => self.copy_through("}"),
                    'p' | 'P' => self.copy(1),
                    'x' => self.copy(2),
                    _ => {}
                }
                return !matches!(letter, 'p' | 'P');
            }
        };
        self.out.push_str(set);
        false
    }

    fn class(&mut self) {
        self.out.push('[');
        if self.eat('^') {
            self.out.push('^');
        }
        let mut is_first = true;
        while !self.rest.is_empty() {
            if !std::mem::take(&mut is_first) && self.eat(']') {
                return self.out.push(']');
            }
            if self.member() && !self.rest.starts_with("-]") && self.eat('-') {
                self.out.push('-');
                self.member();
            }
        }
    }

    /// One member of a class. Tells whether it is one character, which may start a range.
    fn member(&mut self) -> bool {
        let name = self.rest.strip_prefix("[:").map(|name| name.trim_start_matches('^'));
        if name.is_some_and(|name| name.trim_start_matches(char::is_lowercase).starts_with(":]")) {
            self.copy_through(":]");
            return false;
        }
        match self.next() {
            Some('\\') => return self.escape(),
            Some(character) => self.literal(character),
            None => {}
        }
        true
    }
}
