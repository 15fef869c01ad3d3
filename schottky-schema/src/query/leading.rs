//! The columns that `distinct_on` takes, for a schema's keys.

use super::Column;
use crate::{
    Coder, Schema,
    error::{Error, ErrorKind, Result},
    printable::excerpt,
};
use schottky::{
    __private::Target,
    query::{ColumnOf, LeadingColumns},
};

/// The leading fields of a schema's key, from [`Coder::leading`].
#[derive(Clone, Copy, Debug)]
pub struct Leading<'c> {
    last: Column<'c>,
}

impl Coder {
    /// The key's first few fields, or a variant's, for `distinct_on` and `distinct_on_last`. They are named as for
    /// [`column`](Self::column).
    ///
    /// ```
    /// use schottky_schema::{Coder, Value};
    /// use std::collections::BTreeSet;
    ///
    /// let coder = Coder::new(&"tenant int4 not null, label text not null, id int4 not null".parse()?)?;
    /// let key = |row| coder.encode(&Value::from_json(row).unwrap()).unwrap();
    /// let index = BTreeSet::from([r#"[1, "a", 7]"#, r#"[1, "a", 8]"#, r#"[2, "a", 9]"#].map(key));
    /// assert_eq!(coder.all().distinct_on(coder.leading(["tenant", "label"])?).scan(&index).count(), 2);
    /// assert!(coder.leading(["label"]).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// Unless the names are those of the first fields, in order, and there is at least one.
    pub fn leading(&self, names: impl IntoIterator<Item: AsRef<str>>) -> Result<Leading<'_>> {
        let given = Vec::from_iter(names.into_iter().map(|name| name.as_ref().to_owned()));
        let refusal = |cause| Error::new(ErrorKind::InvalidQuery, cause);
        let name = given.last().ok_or_else(|| refusal("name at least one leading column".to_owned()))?;
        let last = self.column(name)?;

        let mut due = Vec::new();
        for (variant, position, field) in self.columns() {
            // Each variant's fields start again.
            due.truncate(position - usize::from(variant.is_some()));
            due.push(super::column::path(variant, field));
            if due.last() == Some(name) {
                break;
            }
        }
        if given != due {
            given.iter().try_for_each(|name| self.column(name).map(drop))?;
            let (given, due) = (excerpt(&given.join(", ")), excerpt(&due.join(", ")));
            return Err(refusal(format!(
                "{given} are not the leading columns; up to the last of them, those are {due}"
            )));
        }
        Ok(Leading { last })
    }
}

impl LeadingColumns<Schema> for Leading<'_> {
    fn __last(&self) -> Target<Schema> {
        self.last.__target()
    }
}
