//! Ranges and multiranges: `[1,5)`, `empty`, `{(,0],[7,9)}`.

use super::{ParseText, PrintText, quoting::Dialect, scanner::Scanner, text_form};
use crate::types::{Range, RangeElement, ValueError, range::make_range, range_element::Subtype};
use core::{
    fmt::{self, Write},
    ops::Bound::{self, Excluded, Included, Unbounded},
};

fn read_range<T>(
    scanner: &mut Scanner<'_>,
    subtype: &Subtype<'_, T>,
    mut parse: impl FnMut(&str) -> Result<T, ValueError>,
) -> Result<Range<T>, ValueError> {
    if scanner.skip_spaces().eat("empty") {
        return Ok(Range::empty());
    }
    let bracket = |scanner: &mut Scanner<'_>, included, excluded, rule| -> Result<fn(T) -> Bound<T>, ValueError> {
        if scanner.eat(included) { Ok(Included) } else { scanner.expect(excluded, rule).map(|()| Excluded as _) }
    };
    let open = bracket(scanner, "[", "(", "expected `[`, `(` or `empty`")?;
    let lower = Dialect::RANGE.read(scanner, &mut parse)?;
    scanner.expect(",", "expected `,` after the lower bound")?;
    let upper = Dialect::RANGE.read(scanner, &mut parse)?;
    let close = bracket(scanner, "]", ")", "expected `]` or `)` after the upper bound")?;
    make_range(lower.map_or(Unbounded, open), upper.map_or(Unbounded, close), subtype)
}

/// Parses a range and makes it canonical; `parse` takes the text of a bound.
pub fn parse_range<T>(
    text: &str,
    subtype: &Subtype<'_, T>,
    parse: impl FnMut(&str) -> Result<T, ValueError>,
) -> Result<Range<T>, ValueError> {
    let mut scanner = Scanner::naming("range", text);
    let range = read_range(&mut scanner, subtype, parse)?;
    scanner.finish().map(|()| range)
}

pub(in crate::types) fn print_bounds<T>(
    lower: &Bound<T>,
    upper: &Bound<T>,
    out: &mut dyn Write,
    print: impl Fn(&T, &mut dyn Write) -> fmt::Result,
) -> fmt::Result {
    let value = |bound: &Bound<T>, out: &mut dyn Write| match bound {
        Included(value) | Excluded(value) => Dialect::RANGE.write(out, |out| print(value, out)),
        Unbounded => Ok(()),
    };
    out.write_char(if matches!(lower, Included(_)) { '[' } else { '(' })?;
    value(lower, out)?;
    out.write_char(',')?;
    value(upper, out)?;
    out.write_char(if matches!(upper, Included(_)) { ']' } else { ')' })
}

/// Prints a range; `print` prints a bound's value.
pub fn print_range<T>(
    range: &Range<T>,
    out: &mut dyn Write,
    print: impl Fn(&T, &mut dyn Write) -> fmt::Result,
) -> fmt::Result {
    match &range.0 {
        Some((lower, upper)) => print_bounds(lower, upper, out, print),
        None => out.write_str("empty"),
    }
}

impl<T: RangeElement + ParseText> ParseText for Range<T> {
    fn parse_text(text: &str) -> Result<Self, ValueError> {
        parse_range(text, &Subtype::of(), T::parse_item)
    }
}

impl<T: PrintText> PrintText for Range<T> {
    fn print_text(&self, out: &mut dyn Write) -> fmt::Result {
        print_range(self, out, T::print_text)
    }
}

text_form!(Range<T> [T: RangeElement + ParseText] [T: RangeElement]);

#[cfg(feature = "alloc")]
pub use multi::{parse_multirange, print_multirange};

#[cfg(feature = "alloc")]
mod multi {
    use super::*;
    use crate::types::{
        Multirange,
        multirange::make_multirange,
        text::quoting::{print_between, read_braced},
    };

    /// Parses a multirange and makes it canonical; `parse` takes the text of a bound.
    pub fn parse_multirange<T>(
        text: &str,
        subtype: &Subtype<'_, T>,
        mut parse: impl FnMut(&str) -> Result<T, ValueError>,
    ) -> Result<Multirange<T>, ValueError> {
        let (mut scanner, mut ranges) = (Scanner::naming("multirange", text), alloc::vec::Vec::new());
        read_braced(&mut scanner, |scanner| read_range(scanner, subtype, &mut parse).map(|range| ranges.push(range)))?;
        scanner.finish().map(|()| make_multirange(ranges, subtype))
    }

    /// Prints a multirange; `print` prints a bound's value.
    pub fn print_multirange<T>(
        multirange: &Multirange<T>,
        out: &mut dyn Write,
        print: impl Fn(&T, &mut dyn Write) -> fmt::Result,
    ) -> fmt::Result {
        print_between(['{', '}'], multirange.ranges(), out, |range, out| print_range(range, out, &print))
    }

    impl<T: RangeElement + ParseText> ParseText for Multirange<T> {
        fn parse_text(text: &str) -> Result<Self, ValueError> {
            parse_multirange(text, &Subtype::of(), T::parse_item)
        }
    }

    impl<T: PrintText> PrintText for Multirange<T> {
        fn print_text(&self, out: &mut dyn Write) -> fmt::Result {
            print_multirange(self, out, T::print_text)
        }
    }

    text_form!(Multirange<T> [T: RangeElement + ParseText] [T: RangeElement]);
}
