//! Records: `(1,,"a b")`.

use super::{
    quoting::{Dialect, print_between},
    scanner::Scanner,
};
use crate::types::ValueError;
use alloc::vec::Vec;
use core::fmt::{self, Write};

/// Parses a record of `count` fields; `parse` takes the position and the text of each that is not NULL.
pub fn parse_record<T>(
    text: &str,
    count: usize,
    mut parse: impl FnMut(usize, &str) -> Result<T, ValueError>,
) -> Result<Vec<Option<T>>, ValueError> {
    let mut scanner = Scanner::naming("record", text);
    scanner.skip_spaces().expect("(", "expected `(`")?;
    let mut fields = Vec::new();
    for index in 0..count {
        if index > 0 {
            scanner.expect(",", "the record has too few fields")?;
        }
        fields.push(Dialect::RECORD.read(&mut scanner, |text| parse(index, text))?);
    }
    scanner.expect(")", "expected `)` after the record's last field")?;
    scanner.finish().map(|()| fields)
}

/// Prints a record; `print` prints each field that is not NULL.
pub fn print_record<T>(
    fields: impl IntoIterator<Item = Option<T>>,
    out: &mut dyn Write,
    print: impl Fn(&T, &mut dyn Write) -> fmt::Result,
) -> fmt::Result {
    print_between(['(', ')'], fields, out, |field, out| match field {
        Some(value) => Dialect::RECORD.write(out, |out| print(&value, out)),
        None => Ok(()),
    })
}
