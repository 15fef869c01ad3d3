//! JSON. It is read here because a number must keep all its digits, which a general parser does only behind a feature
//! that changes it for the whole program.

use super::{ParseText, PrintText, decimal::parse_decimal, scanner::Scanner, text_form};
use crate::{
    format::{Reader, Style},
    types::{
        DecimalRef, Jsonb, ValueError,
        error::Flaw,
        jsonb::{
            Kind, MAX_NESTING,
            draft::Draft,
            read_kind,
            value::{Piece, Scale, plain_text},
        },
    },
};
use alloc::borrow::Cow;
use core::fmt::{self, Write};

const WORDS: [(&str, Kind); 3] = [("null", Kind::Null), ("false", Kind::False), ("true", Kind::True)];
/// Each letter that can follow a backslash, and what the two stand for.
const ESCAPES: [(char, char); 7] =
    [('"', '"'), ('\\', '\\'), ('b', '\x08'), ('f', '\x0c'), ('n', '\n'), ('r', '\r'), ('t', '\t')];

/// Steps over JSON's white space, which is less than PostgreSQL's.
fn blank<'s, 'a>(scanner: &'s mut Scanner<'a>) -> &'s mut Scanner<'a> {
    scanner.take_while(|next| matches!(next, ' ' | '\t' | '\n' | '\r'));
    scanner
}

/// Reads `u` and four hex digits.
fn read_code_unit(scanner: &mut Scanner<'_>) -> Option<u16> {
    let (digits, rest) = scanner.rest.strip_prefix('u')?.split_at_checked(4)?;
    let mut bytes = [0; 2];
    super::identifier::read_hex(digits, &mut bytes)?;
    scanner.rest = rest;
    Some(u16::from_be_bytes(bytes))
}

/// Reads what follows a backslash.
fn read_escape(scanner: &mut Scanner<'_>) -> Result<char, Flaw> {
    match read_code_unit(scanner) {
        Some(0) => Err(Flaw::domain("jsonb cannot hold U+0000")),
        Some(first) => {
            // The second unit is read only after a leading surrogate.
            let second = core::iter::from_fn(|| scanner.need("\\").and_then(|()| read_code_unit(scanner)));
            let character = char::decode_utf16([first].into_iter().chain(second)).next().and_then(Result::ok);
            character.ok_or(Flaw::syntax("a surrogate must be half of a pair"))
        }
        None => {
            let letter = scanner.next_char();
            let escape = ESCAPES.iter().chain(&[('/', '/')]).find(|escape| Some(escape.0) == letter);
            escape.map(|escape| escape.1).ok_or(Flaw::syntax("JSON has no such escape"))
        }
    }
}

fn read_string<'a>(scanner: &mut Scanner<'a>) -> Result<Cow<'a, str>, Flaw> {
    scanner.need("\"").ok_or(Flaw::syntax("expected a string"))?;
    let mut text = Cow::default();
    loop {
        text += scanner.take_while(|next| !matches!(next, '"' | '\\' | ..' '));
        match scanner.next_char() {
            Some('"') => return Ok(text),
            Some('\\') => text.to_mut().push(read_escape(scanner)?),
            Some(_) => return Err(Flaw::syntax("a control character in a string must be escaped")),
            None => return Err(Flaw::syntax("the text ends inside a string")),
        }
    }
}

fn read_number<'a>(scanner: &mut Scanner<'a>) -> Result<DecimalRef<'a>, Flaw> {
    let start = scanner.rest;
    scanner.eat("-");
    let whole = scanner.digits();
    if whole.is_empty() {
        return Err(Flaw::syntax("expected a JSON value"));
    }
    let is_number = (whole == "0" || !whole.starts_with('0'))
        && (!scanner.eat(".") || !scanner.digits().is_empty())
        && (!scanner.eat("e") || (scanner.sign(), scanner.number(1)).1.is_some());
    if !is_number {
        return Err(Flaw::syntax("a number has no leading zero, and has digits after its point and in its exponent"));
    }
    parse_decimal(&start[..start.len() - scanner.rest.len()])
}

/// Reads the members of a container that is inside `depth` others, and its closing bracket.
fn read_members(scanner: &mut Scanner<'_>, draft: &mut Draft<'_>, kind: Kind, depth: usize) -> Result<(), Flaw> {
    if depth == MAX_NESTING {
        return Err(Flaw::depth("arrays and objects nest at most 128 deep"));
    }
    let (mut container, mut count) = (draft.open(kind), 0_u32);
    while !blank(scanner).eat(if kind == Kind::Array { "]" } else { "}" }) {
        if count > 0 {
            scanner.need(",").ok_or(Flaw::syntax("expected a comma or the closing bracket"))?;
        }
        if kind == Kind::Object {
            draft.push_key(&mut container, &read_string(blank(scanner))?);
            blank(scanner).need(":").ok_or(Flaw::syntax("expected a colon after the key"))?;
        }
        read_value(scanner, draft, depth + 1)?;
        count = count.checked_add(1).ok_or(Flaw::domain("an array or an object has at most 4294967295 members"))?;
    }
    draft.close(container, count);
    Ok(())
}

fn read_value(scanner: &mut Scanner<'_>, draft: &mut Draft<'_>, depth: usize) -> Result<(), Flaw> {
    if blank(scanner).eat("[") {
        read_members(scanner, draft, Kind::Array, depth)?;
    } else if scanner.eat("{") {
        read_members(scanner, draft, Kind::Object, depth)?;
    } else if scanner.rest.starts_with('"') {
        draft.push(Piece::Kind(Kind::String, 0));
        draft.push(Piece::Text(&read_string(scanner)?));
    } else if let Some(&(word, kind)) = WORDS.iter().find(|(word, _)| scanner.rest.starts_with(word)) {
        scanner.eat(word);
        draft.push(Piece::Kind(kind, 0));
    } else {
        draft.push_number(read_number(scanner)?);
    }
    Ok(())
}

impl ParseText for Jsonb {
    fn parse_text(text: &str) -> Result<Self, ValueError> {
        let mut scanner = Scanner::naming("jsonb", text);
        let mut draft = Draft::new(text);
        match read_value(&mut scanner, &mut draft, 0) {
            Ok(()) if blank(&mut scanner).is_done() => Ok(draft.finish()),
            Ok(()) => Err(scanner.error(Flaw::syntax("nothing may follow the value"))),
            Err(flaw) => Err(scanner.error(flaw)),
        }
    }
}

/// Prints a payload. That was checked when it was made, so reading it cannot fail.
struct Printer<'a> {
    reader: Reader<'a>,
    len: usize,
    scales: &'a [Scale],
}

impl Printer<'_> {
    fn print_string(&mut self, out: &mut dyn Write) -> fmt::Result {
        let text = plain_text(&mut self.reader).map_err(|_| fmt::Error)?;
        out.write_char('"')?;
        for character in text.chars() {
            match ESCAPES.iter().find(|escape| escape.1 == character) {
                Some((letter, _)) => write!(out, "\\{letter}")?,
                None if character < ' ' => write!(out, "\\u{:04x}", u32::from(character))?,
                None => out.write_char(character)?,
            }
        }
        out.write_char('"')
    }

    fn print_value(&mut self, depth: usize, out: &mut dyn Write) -> fmt::Result {
        let (kind, count) = read_kind(&mut self.reader, 0, depth).map_err(|_| fmt::Error)?;
        let [open, close] = match kind {
            Kind::Null => return out.write_str("null"),
            Kind::False => return out.write_str("false"),
            Kind::True => return out.write_str("true"),
            Kind::String => return self.print_string(out),
            Kind::Number => {
                let is_here =
                    self.scales.first().is_some_and(|scale| scale.offset() == self.len - self.reader.remaining());
                let scale = if is_here { self.scales.split_off_first().map_or(0, |scale| scale.places()) } else { 0 };
                let number = DecimalRef::read(&mut self.reader, Style::bare(0)).map_err(|_| fmt::Error)?;
                return DecimalRef { scale, ..number }.print_text(out);
            }
            Kind::EmptyDocument | Kind::Array => ['[', ']'],
            Kind::Object => ['{', '}'],
        };
        out.write_char(open)?;
        for index in 0..count {
            if index > 0 {
                out.write_str(", ")?;
            }
            if kind == Kind::Object {
                self.print_string(out)?;
                out.write_str(": ")?;
            }
            self.print_value(depth + 1, out)?;
        }
        out.write_char(close)
    }
}

impl PrintText for Jsonb {
    fn print_text(&self, out: &mut dyn Write) -> fmt::Result {
        Printer { reader: Reader::new(&self.payload), len: self.payload.len(), scales: &self.scales }
            .print_value(0, out)
    }
}

text_form!(Jsonb);
