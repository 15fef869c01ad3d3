//! Which column a name in a clause stands for.

use super::unsupported;
use crate::{Coder, Column, Keyspace, error::Result};

/// One step of a name as it was written.
#[derive(Clone, Copy)]
pub(super) struct Written<'a> {
    pub text: &'a str,
    pub is_quoted: bool,
}

impl Written<'_> {
    /// How well it names `name`; less is better. As in PostgreSQL, a bare name is first taken in lower case.
    fn closeness(self, name: &str) -> Option<u8> {
        match name {
            _ if self.is_quoted => (name == self.text).then_some(0),
            _ if name.eq_ignore_ascii_case(self.text) => Some(if name.bytes().any(|byte| byte.is_ascii_uppercase()) {
                1 + u8::from(name != self.text)
            } else {
                0
            }),
            _ => (self.text.strip_prefix('_') == Some(name) && name.bytes().all(|byte| byte.is_ascii_digit()))
                .then_some(2),
        }
    }
}

/// The key that a clause is read for.
pub(super) struct Scope<'a> {
    pub coder: &'a Coder,
    /// The key's name and its keyspace, where that has other keys.
    among: Option<(&'a str, &'a Keyspace)>,
    /// Otherwise, the name that the clause has given to the table, which may be any.
    table: Option<&'a str>,
}

/// The column that the last steps of `path` name, and the steps before those.
fn find<'c, 'p>(coder: &'c Coder, path: &'p [Written<'c>]) -> Option<(Column<'c>, &'p [Written<'c>])> {
    let found = coder.columns().filter_map(|column @ (variant, _, field)| match (path, variant) {
        ([table @ .., name], None) => Some((name.closeness(&field.name)?, column, table)),
        ([table @ .., outer, name], Some(variant)) => {
            Some((outer.closeness(&variant.name)? + name.closeness(&field.name)?, column, table))
        }
        _ => None,
    });
    let mut found: Vec<_> = found.collect();
    found.sort_by_key(|(closeness, ..)| *closeness);
    let &(best, (variant, position, field), table) = found.first()?;
    found.get(1).is_none_or(|(next, ..)| best < *next).then(|| (Column::new(coder, variant, position, field), table))
}

impl<'a> Scope<'a> {
    pub(super) fn alone(coder: &'a Coder) -> Self {
        Self { coder, among: None, table: None }
    }

    pub(super) fn among(keyspace: &'a Keyspace, name: &'a str, coder: &'a Coder) -> Self {
        Self { coder, among: (keyspace.coders().len() > 1).then_some((name, keyspace)), table: None }
    }

    /// `None` for a column that only other keys of the keyspace have.
    pub(super) fn column(&mut self, path: &[Written<'a>]) -> Result<Option<Column<'a>>> {
        let unknown = || self.coder.unknown_column(&path.iter().map(|step| step.text).collect::<Vec<_>>().join("."));
        if let Some((name, keyspace)) = self.among {
            let find_in = |name: &str, coder: &'a Coder| {
                find(coder, path)
                    .filter(|(_, table)| table.last().is_none_or(|table| table.closeness(name).is_some()))
                    .map(|(column, _)| column)
            };
            let is_known = keyspace.coders().any(|(name, coder)| find_in(name, coder).is_some());
            return if is_known { Ok(find_in(name, self.coder)) } else { Err(unknown()) };
        }
        let (column, table) = find(self.coder, path).ok_or_else(unknown)?;
        match table.last() {
            // `pair.x` is no name for the key's own `x`.
            Some(&table)
                if find(self.coder, &[table])
                    .is_some_and(|(outer, _)| !self.coder.schema().resolve(&outer.field.ty).fields().is_empty()) =>
            {
                Err(unknown())
            }
            Some(table) if !self.table.get_or_insert(table.text).eq_ignore_ascii_case(table.text) => {
                Err(unsupported("naming two tables"))
            }
            _ => Ok(Some(column)),
        }
    }
}
