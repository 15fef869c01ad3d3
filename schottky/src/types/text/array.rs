//! Arrays: `{1,NULL}`, `[0:1][1:1]={{a},{"b c"}}`.

use super::{
    ParseText, PrintText,
    quoting::{Dialect, print_between, read_braced},
    scanner::Scanner,
    text_form,
};
use crate::types::{
    Array, ValueError,
    array::{MAX_DIMENSIONS, TOO_MANY_DIMENSIONS, make_array},
    error::Flaw,
};
use alloc::{vec, vec::Vec};
use core::fmt::{self, Write};

const RAGGED: Flaw = Flaw::domain("the sub-arrays of one level must have the same dimensions");

/// What has been read between the braces so far.
struct Contents<T, P> {
    elements: Vec<Option<T>>,
    /// For each level that was opened, its length once that is known.
    lengths: Vec<Option<usize>>,
    parse: P,
}

impl<T, P: FnMut(&str) -> Result<T, ValueError>> Contents<T, P> {
    fn read_level(&mut self, scanner: &mut Scanner<'_>, level: usize) -> Result<(), ValueError> {
        if level == self.lengths.len() {
            match level {
                _ if !self.elements.is_empty() => return Err(scanner.error(RAGGED)),
                MAX_DIMENSIONS => return Err(scanner.error(TOO_MANY_DIMENSIONS)),
                _ => self.lengths.push(None),
            }
        }
        let length = read_braced(scanner, |scanner| {
            if scanner.rest.starts_with('{') {
                self.read_level(scanner, level + 1)
            } else if level + 1 == self.lengths.len() {
                Dialect::ARRAY.read(scanner, &mut self.parse).map(|element| self.elements.push(element))
            } else {
                Err(scanner.error(RAGGED))
            }
        })?;
        if *self.lengths[level].get_or_insert(length) == length { Ok(()) } else { Err(scanner.error(RAGGED)) }
    }
}

fn read_index(scanner: &mut Scanner<'_>) -> Result<i32, ValueError> {
    let index = scanner.sign() * scanner.number(1).ok_or_else(|| scanner.error(Flaw::syntax("expected an index")))?;
    index.try_into().map_err(|_| scanner.error(Flaw::domain("an index runs from -2147483648 to 2147483646")))
}

/// Reads the first and the last index of each dimension, if they are given.
fn read_indices(scanner: &mut Scanner<'_>) -> Result<Vec<(i32, i32)>, ValueError> {
    let mut indices = Vec::new();
    while scanner.skip_spaces().eat("[") {
        let first = read_index(scanner)?;
        let (first, last) = if scanner.eat(":") { (first, read_index(scanner)?) } else { (1, first) };
        if last < first {
            return Err(scanner.error(Flaw::domain("a dimension's upper bound must not be below its lower")));
        }
        indices.push((first, last));
        scanner.expect("]", "expected `]` after a dimension's bounds")?;
    }
    if !indices.is_empty() {
        scanner.expect("=", "expected `=` after the dimensions")?;
    }
    Ok(indices)
}

/// Parses an array; `parse` takes the text of each element that is not NULL.
pub fn parse_array<T>(text: &str, parse: impl FnMut(&str) -> Result<T, ValueError>) -> Result<Array<T>, ValueError> {
    let mut scanner = Scanner::naming("array", text);
    let indices = read_indices(&mut scanner)?;
    let mut contents = Contents { elements: Vec::new(), lengths: Vec::new(), parse };
    contents.read_level(&mut scanner, 0)?;
    scanner.finish()?;

    let lengths: Vec<i32> =
        contents.lengths.iter().flatten().map(|&length| length.try_into().unwrap_or(i32::MAX)).collect();
    let stated = indices.iter().map(|&(first, last)| i64::from(last) - i64::from(first) + 1);
    let lower_bounds = if indices.is_empty() {
        vec![1; lengths.len()]
    } else if stated.eq(lengths.iter().map(|&length| i64::from(length))) {
        indices.iter().map(|&(first, _)| first).collect()
    } else {
        return Err(Flaw::domain("the stated dimensions must match the elements").of("array", text));
    };
    make_array(contents.elements, &lengths, &lower_bounds).map_err(|flaw| flaw.of("array", text))
}

/// Parses a list: an array of one dimension that starts at 1.
pub fn parse_list<T>(
    text: &str,
    parse: impl FnMut(&str) -> Result<T, ValueError>,
) -> Result<Vec<Option<T>>, ValueError> {
    let array = parse_array(text, parse)?;
    match array.lower_bounds() {
        [] | [1] => Ok(array.into_elements()),
        _ => Err(Flaw::domain("a list has one dimension, which starts at 1; put a list inside it in quotes")
            .of("list", text)),
    }
}

/// Prints a list; `print` prints each element that is not NULL.
pub fn print_list<T>(
    elements: impl IntoIterator<Item = Option<T>>,
    out: &mut dyn Write,
    print: impl Fn(&T, &mut dyn Write) -> fmt::Result,
) -> fmt::Result {
    print_between(['{', '}'], elements, out, |element, out| match element {
        Some(value) => Dialect::ARRAY.write(out, |out| print(&value, out)),
        None => out.write_str("NULL"),
    })
}

fn print_level<T>(
    elements: &[Option<T>],
    lengths: &[i32],
    out: &mut dyn Write,
    print: &impl Fn(&T, &mut dyn Write) -> fmt::Result,
) -> fmt::Result {
    match lengths {
        [] | [_] => print_list(elements.iter().map(Option::as_ref), out, |value, out| print(value, out)),
        [length, inner @ ..] => {
            let rows = elements.chunks(elements.len() / *length as usize);
            print_between(['{', '}'], rows, out, |row, out| print_level(row, inner, out, print))
        }
    }
}

/// Prints an array; `print` prints each element that is not NULL.
pub fn print_array<T>(
    array: &Array<T>,
    out: &mut dyn Write,
    print: impl Fn(&T, &mut dyn Write) -> fmt::Result,
) -> fmt::Result {
    if array.lower_bounds().iter().any(|&first| first != 1) {
        for (first, length) in array.lower_bounds().iter().zip(array.lengths()) {
            write!(out, "[{first}:{}]", first + length - 1)?;
        }
        out.write_char('=')?;
    }
    print_level(array.elements(), array.lengths(), out, &print)
}

impl<T: ParseText> ParseText for Array<T> {
    fn parse_text(text: &str) -> Result<Self, ValueError> {
        parse_array(text, T::parse_item)
    }
}

impl<T: PrintText> PrintText for Array<T> {
    fn print_text(&self, out: &mut dyn Write) -> fmt::Result {
        print_array(self, out, T::print_text)
    }
}

text_form!(Array<T> [T: ParseText] [T: PrintText]);
