//! How PostgreSQL quotes the members of arrays, ranges and records.

use super::{
    ShortText,
    scanner::{Scanner, is_space},
};
use crate::types::{ValueError, error::Flaw};
use core::fmt::{self, Write};

/// The rules of one kind of container.
#[derive(Clone, Copy)]
pub(super) struct Dialect {
    /// What ends a member, outside quotes.
    ends: &'static [char],
    /// What else makes a member need quotes, besides spaces, quotes and backslashes.
    opens: &'static [char],
    /// An array writes NULL as a word, ignores the spaces around a member, and does not double a quote to escape it.
    is_array: bool,
}

/// A member with its quoting undone. With no heap it can only be borrowed, which is enough for the types there are then.
#[cfg(feature = "alloc")]
type Unquoted<'a> = alloc::borrow::Cow<'a, str>;
#[cfg(not(feature = "alloc"))]
type Unquoted<'a> = &'a str;

fn push<'a>(member: &mut Unquoted<'a>, piece: &'a str) -> Result<(), Flaw> {
    #[cfg(feature = "alloc")]
    {
        *member += piece;
    }
    #[cfg(not(feature = "alloc"))]
    match (*member, piece) {
        (_, "") => {}
        ("", _) => *member = piece,
        _ => return Err(Flaw::syntax("undoing escapes needs the `alloc` feature")),
    }
    Ok(())
}

impl Dialect {
    pub const RANGE: Self = Self { ends: &[',', ')', ']'], opens: &['(', '['], is_array: false };
    #[cfg(feature = "alloc")]
    pub const RECORD: Self = Self { ends: &[',', ')'], opens: &['('], is_array: false };
    #[cfg(feature = "alloc")]
    pub const ARRAY: Self = Self { ends: &[',', '}', '{'], opens: &[], is_array: true };

    /// Reads a member up to what ends it, and gives `None` for NULL.
    pub fn read<T>(
        self,
        scanner: &mut Scanner<'_>,
        parse: impl FnOnce(&str) -> Result<T, ValueError>,
    ) -> Result<Option<T>, ValueError> {
        let text = self.unquote(scanner).map_err(|flaw| scanner.error(flaw))?;
        text.as_ref().map(|text| parse(text)).transpose()
    }

    fn unquote<'a>(self, scanner: &mut Scanner<'a>) -> Result<Option<Unquoted<'a>>, Flaw> {
        let unclosed = Flaw::syntax("the text ends before its closing quote or bracket");
        let (mut member, mut quoted, mut bare, mut closed) = (Unquoted::default(), false, true, false);
        loop {
            let run = scanner.take_while(|next| !matches!(next, '"' | '\\') && (quoted || !self.ends.contains(&next)));
            let at_end = !quoted && scanner.rest.starts_with(self.ends);
            let run = if at_end && self.is_array { run.trim_end_matches(is_space) } else { run };
            let opens_late = !quoted && scanner.rest.starts_with('"') && !(bare && run.is_empty());
            if self.is_array && !scanner.is_done() && (opens_late || (closed && !(at_end && run.is_empty()))) {
                return Err(Flaw::syntax("quotes must be around a whole element"));
            }
            push(&mut member, run)?;
            if at_end {
                break;
            }
            bare = false;
            if scanner.next_char().ok_or(unclosed)? == '\\'
                || (quoted && !self.is_array && scanner.rest.starts_with('"'))
            {
                let rest = scanner.rest;
                push(&mut member, &rest[..scanner.next_char().ok_or(unclosed)?.len_utf8()])?;
            } else {
                (closed, quoted) = (quoted, !quoted);
            }
        }
        match (bare, self.is_array) {
            (true, true) if member.is_empty() => Err(Flaw::syntax("expected an element")),
            (true, true) if member.eq_ignore_ascii_case("NULL") => Ok(None),
            (true, false) if member.is_empty() => Ok(None),
            _ => Ok(Some(member)),
        }
    }

    /// Writes what `print` prints, in quotes if it needs them. It calls `print` twice, and so needs no buffer.
    pub fn write(self, out: &mut dyn Write, print: impl Fn(&mut dyn Write) -> fmt::Result) -> fmt::Result {
        let mut probe = Probe { dialect: self, start: ShortText::new() };
        let plain = print(&mut probe).is_ok();
        let start = probe.start.as_str();
        if plain && !start.is_empty() && !(self.is_array && start.eq_ignore_ascii_case("NULL")) {
            return print(out);
        }
        out.write_char('"')?;
        print(&mut Escaping { dialect: self, out })?;
        out.write_char('"')
    }
}

/// Fails at the first character that needs quotes.
struct Probe {
    dialect: Dialect,
    /// Enough of the text to tell it from `NULL`, with room for one more character of any size.
    start: ShortText<8>,
}

impl Write for Probe {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let Dialect { ends, opens, .. } = self.dialect;
        // Running out of room is expected.
        let _ = self.start.write_str(text);
        let special =
            |next| is_space(next) || matches!(next, '"' | '\\') || ends.contains(&next) || opens.contains(&next);
        if text.contains(special) { Err(fmt::Error) } else { Ok(()) }
    }
}

struct Escaping<'a> {
    dialect: Dialect,
    out: &'a mut dyn Write,
}

impl Write for Escaping<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for character in text.chars() {
            if matches!(character, '"' | '\\') {
                self.out.write_char(if self.dialect.is_array { '\\' } else { character })?;
            }
            self.out.write_char(character)?;
        }
        Ok(())
    }
}

/// Prints `items` with commas between them.
#[cfg(feature = "alloc")]
pub(super) fn print_between<T>(
    [open, close]: [char; 2],
    items: impl IntoIterator<Item = T>,
    out: &mut dyn Write,
    mut print: impl FnMut(T, &mut dyn Write) -> fmt::Result,
) -> fmt::Result {
    out.write_char(open)?;
    for (index, item) in items.into_iter().enumerate() {
        if index > 0 {
            out.write_char(',')?;
        }
        print(item, out)?;
    }
    out.write_char(close)
}

/// Reads `{}`, or items with commas between them in braces, and gives their count.
#[cfg(feature = "alloc")]
pub(super) fn read_braced<'a>(
    scanner: &mut Scanner<'a>,
    mut read: impl FnMut(&mut Scanner<'a>) -> Result<(), ValueError>,
) -> Result<usize, ValueError> {
    scanner.skip_spaces().expect("{", "expected `{`")?;
    let mut count = 0;
    while !scanner.skip_spaces().eat("}") {
        if count > 0 {
            scanner.expect(",", "expected `,` or `}`")?;
        }
        read(scanner.skip_spaces())?;
        count += 1;
    }
    Ok(count)
}
