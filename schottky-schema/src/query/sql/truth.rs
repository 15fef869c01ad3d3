//! Conditions that are true, false or unknown.

use crate::{
    Coder, Column, Schema, Value,
    error::Result,
    model::{Field, Type},
};
use schottky::{Query, query::ColumnOf};
use std::ops::Not;

/// A condition. A query cannot ask where another is unknown, so this also keeps what `IS TRUE` and its kin need.
#[derive(Clone)]
pub(super) struct Truth {
    pub query: Query<Schema>,
    /// The condition with unknown taken as false, and with unknown taken as true.
    decided: [Query<Schema>; 2],
}

impl Truth {
    /// A query that is unknown only for the keys that lack its column.
    pub(super) fn certain(query: Query<Schema>) -> Self {
        Self { decided: [query.clone(), query.clone()], query }
    }

    /// A query that is unknown where `column` is NULL.
    pub(super) fn unless_null(query: Query<Schema>, column: &Column) -> Result<Self> {
        if !column.field.options.nullable {
            return Ok(Self::certain(query));
        }
        let is_null = column.is(Value::Null)?;
        Ok(Self { decided: [query.clone().and(!is_null.clone()), query.clone().or(is_null)], query })
    }

    /// The same answer for every key, where `None` is unknown.
    pub(super) fn constant(coder: &Coder, answer: Option<bool>) -> Self {
        match answer {
            Some(answer) => Self::certain(coder.all()).negated_if(!answer),
            None => Self { decided: [!coder.all(), coder.all()], ..Self::of_missing_column(coder) },
        }
    }

    /// A test of a column that the key lacks, which stays unknown whatever is asked of it.
    pub(super) fn of_missing_column(coder: &Coder) -> Self {
        Self::certain(Column::new(coder, None, 0, &Field::element(Type::TEXT, true, false)).__target().unknown())
    }

    pub(super) fn join(self, is_and: bool, other: Self) -> Self {
        let join = |a: Query<Schema>, b| if is_and { a.and(b) } else { a.or(b) };
        let ([low, high], [other_low, other_high]) = (self.decided, other.decided);
        Self { query: join(self.query, other.query), decided: [join(low, other_low), join(high, other_high)] }
    }

    pub(super) fn and(self, other: Self) -> Self {
        self.join(true, other)
    }

    pub(super) fn or(self, other: Self) -> Self {
        self.join(false, other)
    }

    pub(super) fn negated_if(self, is_negated: bool) -> Self {
        if is_negated { !self } else { self }
    }

    /// The condition with unknown taken as false, which is `IS TRUE`.
    pub(super) fn or_false(self) -> Self {
        let [if_false, _] = self.decided;
        Self::certain(if_false)
    }
}

impl Not for Truth {
    type Output = Self;

    fn not(self) -> Self {
        let [low, high] = self.decided;
        Self { query: !self.query, decided: [!high, !low] }
    }
}
