//! What each kind of test means, given its operands.

use super::{
    constants::{Constant, Position, Typing, changes_nothing, is_exact_number, no_cast, plain, scalar_of, text_of},
    invalid,
    truth::Truth,
    unsupported,
};
use crate::{
    Coder, Column, Value,
    error::Result,
    model::{Field, Modifier, Type},
    printable::excerpt,
};
use schottky::{
    __private::{ParseText, Scalar, parse_array},
    types::Decimal,
};
use std::{
    borrow::Cow,
    cmp::Ordering::{self, Equal, Greater, Less},
    convert::identity,
    ops::Bound::{Excluded, Included, Unbounded},
    sync::Arc,
};

/// What an expression stands for.
pub(super) enum Term<'a> {
    /// With the type that it is cast to.
    Column(Column<'a>, Option<Arc<Field>>),
    /// A column that only other keys have.
    Missing,
    Constant(Constant<'a>),
    Row(Vec<Term<'a>>),
    Array(Vec<Constant<'a>>),
    Condition(Box<Truth>),
}

/// A comparison: the left operand is less than, equal to or greater than the right; or with `true`, it is not.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Operator(pub Ordering, pub bool);

pub(super) const EQUAL: Operator = Operator(Equal, false);

impl<'a> Term<'a> {
    /// The members of a row. Anything else is a row of one.
    fn members(&self) -> &[Self] {
        if let Self::Row(members) = self { members } else { std::slice::from_ref(self) }
    }

    pub(super) fn into_constant(self, position: &str) -> Result<Constant<'a>> {
        if let Self::Constant(constant) = self {
            Ok(constant)
        } else {
            Err(unsupported(format_args!("anything but a constant {position}")))
        }
    }

    pub(super) fn cast(self, to: &Arc<Field>) -> Result<Self> {
        Ok(match (self, &to.ty) {
            (Self::Column(column, before), _) if changes_nothing(before.as_deref().unwrap_or(column.field), to) => {
                Self::Column(column, Some(to.clone()))
            }
            (Self::Column(column, _), _) => return Err(column.blame(no_cast(&"the column", to))),
            (Self::Missing, _) => Self::Missing,
            (Self::Constant(constant), _) => Self::Constant(constant.cast(to)?),
            (Self::Array(items), Type::Array(element)) => {
                let element = Arc::new(Field::clone(element));
                Self::Array(items.iter().map(|item| item.cast(&element)).collect::<Result<_>>()?)
            }
            _ => return Err(unsupported("a cast of a row, an array or a condition to this type")),
        })
    }

    /// The elements of an array, or `None` if it is NULL.
    fn into_elements(self) -> Result<Option<Vec<Constant<'a>>>> {
        let Constant { value, ty } = match self {
            Self::Array(items) => return Ok(Some(items)),
            other => other.into_constant("in ANY or ALL")?,
        };
        let no_array = || invalid("ANY and ALL need an array");
        let ty = match &ty {
            Typing::Cast(field) => Typing::Cast(Arc::new(array_element(&field.ty).ok_or_else(no_array)?.clone())),
            _ => Typing::Open,
        };
        let values = match value.into_owned() {
            Value::Null => return Ok(None),
            Value::List(values) => values,
            Value::Text(text) => {
                parse_array(&text, String::parse_text)?.into_elements().into_iter().map(Value::from).collect()
            }
            _ => return Err(no_array()),
        };
        Ok(Some(values.into_iter().map(|value| Constant::new(value, ty.clone())).collect()))
    }
}

fn array_element(ty: &Type) -> Option<&Field> {
    ty.element().filter(|_| matches!(ty, Type::Array(_)))
}

/// A limit is for a column's values, and not for what they are compared with.
fn without_limit(field: &Field) -> Arc<Field> {
    Arc::new(Field { modifier: Modifier { limit: None, ..field.modifier }, ..field.clone() })
}

/// Gives the quoted elements of an `ARRAY[..]` the type of its other elements, as PostgreSQL does before it looks at the
/// operand. That type may read them otherwise than the column's would, as a `timestamp` drops an offset.
fn type_quoted_elements(items: &mut [Constant], operand: &Term) -> Result<()> {
    let is_quoted = |item: &Constant| item.ty == Typing::Open && item.scalar().is_none() && !item.is_null();
    if !items.iter().any(is_quoted) {
        return Ok(());
    }
    let mut types = items.iter().filter_map(|item| match &item.ty {
        Typing::Open => None,
        Typing::Cast(field) if !item.scalar().is_some_and(is_exact_number) => Some(without_limit(field)),
        _ => Some(plain(Scalar::Decimal)),
    });
    let ty = match types.next() {
        Some(first) if types.all(|other| other == first) => first,
        Some(_) => return Err(unsupported("a list that mixes these types")),
        // With no other type they are text, whose trailing spaces count.
        None if matches!(operand, Term::Column(column, _) if column.field.ty.is_padded()) => plain(Scalar::Text),
        None => return Ok(()),
    };
    items.iter_mut().filter(|item| is_quoted(item)).try_for_each(|item| item.cast(&ty).map(|cast| *item = cast))
}

/// Where a constant that is not NULL lies among the values of a column, which may have been cast.
fn position<'a>(column: &Column, cast: &Option<Arc<Field>>, constant: &Constant<'a>) -> Result<Position<'a>> {
    let position = match cast {
        Some(to)
            if constant.ty == Typing::Open && constant.scalar().is_none() || scalar_of(&to.ty) == Some(Scalar::F64) =>
        {
            constant.cast(&without_limit(to)).and_then(|constant| constant.position(&column.field.ty))
        }
        Some(to) => constant.position(&to.ty).and_then(|_| constant.position(&column.field.ty)),
        None => constant.position(&column.field.ty),
    };
    position.map_err(|error| column.blame(error))
}

/// The text that a pattern starts with, and whether `%` then follows.
fn stem_of(pattern: &str, escape: Option<char>) -> Result<(String, bool)> {
    let (mut stem, mut rest) = (String::new(), pattern.chars());
    loop {
        match rest.next() {
            None => return Ok((stem, false)),
            next if next == escape && !rest.as_str().is_empty() => stem.extend(rest.next()),
            Some('%') if escape != Some('%') && rest.all(|c| c == '%') => return Ok((stem, true)),
            next @ Some(plain) if next != escape && !matches!(plain, '%' | '_') => stem.push(plain),
            _ => return Err(unsupported(format_args!("the LIKE pattern {}", excerpt(pattern)))),
        }
    }
}

/// Makes the conditions on one key.
#[derive(Clone, Copy)]
pub(super) struct Conditions<'a>(pub &'a Coder);

impl<'a> Conditions<'a> {
    /// A term where a condition must stand.
    pub(super) fn truth(self, term: Term) -> Result<Truth> {
        match term {
            Term::Condition(truth) => Ok(*truth),
            Term::Missing => Ok(Truth::of_missing_column(self.0)),
            Term::Column(column, _) if scalar_of(&column.field.ty) == Some(Scalar::Bool) => {
                Truth::unless_null(column.is(Value::Bool(true))?, &column)
            }
            Term::Column(column, _) => Err(column.not_for("standing alone is for a boolean")),
            Term::Constant(constant) if matches!(*constant.value, Value::Bool(_) | Value::Null) => {
                Ok(Truth::constant(self.0, (!constant.is_null()).then_some(*constant.value == Value::Bool(true))))
            }
            _ => Err(invalid("a condition must be true or false, and not a value of another type")),
        }
    }

    /// The first pair of members that are not equal decides, and a NULL before that leaves an order unknown.
    pub(super) fn compare(
        self,
        left: &Term<'a>,
        Operator(order, is_negated): Operator,
        right: &Term<'a>,
    ) -> Result<Truth> {
        let (left, right) = (left.members(), right.members());
        let mut pairs = left.iter().zip(right).rev();
        let Some((last_left, last_right)) = pairs.next().filter(|_| left.len() == right.len()) else {
            return Err(invalid(format_args!("a row of {} is compared with a row of {}", left.len(), right.len())));
        };
        let truth = pairs.try_fold(self.is(last_left, order, last_right)?, |later, (left, right)| -> Result<_> {
            let if_equal = self.is(left, Equal, right)?.and(later);
            Ok(if order == Equal { if_equal } else { self.is(left, order, right)?.or(if_equal) })
        });
        Ok(truth?.negated_if(is_negated))
    }

    /// Whether `left` stands in this order to `right`.
    fn is(self, left: &Term<'a>, order: Ordering, right: &Term<'a>) -> Result<Truth> {
        match (left, right) {
            (Term::Column(column, cast), Term::Constant(constant)) => self.column_is(column, cast, order, constant),
            (Term::Column(column, cast), Term::Array(items)) => {
                let element = without_limit(
                    array_element(&column.field.ty).ok_or_else(|| column.not_for("ARRAY is for an array"))?,
                );
                let items = items.iter().map(|item| item.cast(&element).map(|item| item.value.into_owned()));
                self.column_is(column, cast, order, &Constant::new(items.collect::<Result<_>>()?, Typing::Open))
            }
            (Term::Constant(_) | Term::Array(_), Term::Column(..)) => self.is(right, order.reverse(), left),
            (Term::Missing, Term::Constant(_) | Term::Array(_))
            | (Term::Constant(_) | Term::Array(_), Term::Missing) => Ok(Truth::of_missing_column(self.0)),
            (Term::Constant(left), Term::Constant(right)) => {
                let is_text = |constant: &Constant| {
                    constant.scalar().is_none_or(|scalar| scalar == Scalar::Text)
                        && !matches!(&constant.ty, Typing::Cast(to) if to.ty != Type::TEXT)
                };
                let found = match (&*left.value, &*right.value) {
                    (Value::Null, _) | (_, Value::Null) => None,
                    (Value::Bool(left), Value::Bool(right)) => Some(left.cmp(right)),
                    (Value::Text(a), Value::Text(b)) if is_text(left) && is_text(right) => Some(a.cmp(b)),
                    (a, b) if [left, right].iter().all(|side| side.scalar().is_some_and(is_exact_number)) => {
                        let number = |value| Decimal::parse_item(text_of(value).unwrap_or_default());
                        Some(number(a)?.cmp(&number(b)?))
                    }
                    _ => return Err(unsupported("comparing two constants of these types")),
                };
                Ok(Truth::constant(self.0, found.map(|found| found == order)))
            }
            (Term::Column(..) | Term::Missing, Term::Column(..) | Term::Missing) => {
                Err(unsupported("comparing two columns"))
            }
            _ => Err(unsupported("comparing a condition, an array or a row in this way")),
        }
    }

    /// Bounds are whole values, since SQL breaks a deterministic collation's ties as the key does.
    fn column_is(
        self,
        column: &Column,
        cast: &Option<Arc<Field>>,
        order: Ordering,
        constant: &Constant,
    ) -> Result<Truth> {
        if constant.is_null() {
            return Ok(Truth::constant(self.0, None));
        }
        let within = |bounds| column.bounded(bounds, identity);
        let position = position(column, cast, constant)?;
        let query = match (&position, order) {
            (Position::At(value), Equal) => column.is(&**value)?,
            (Position::At(value), Less) => within([Unbounded, Excluded(value)])?,
            (Position::At(value), Greater) => within([Excluded(value), Unbounded])?,
            (Position::After(value), Less) => within([Unbounded, Included(value)])?,
            (Position::After(value), Greater) => within([Excluded(value), Unbounded])?,
            (Position::AboveAll, Less) | (Position::BelowAll, Greater) => within([Unbounded; 2])?,
            _ => !within([Unbounded; 2])?,
        };
        Truth::unless_null(query, column)
    }

    /// `IN`.
    pub(super) fn among(self, operand: &Term<'a>, list: Vec<Term<'a>>) -> Result<Truth> {
        let Term::Column(column, cast) = operand else {
            if !operand.members().iter().all(|member| matches!(member, Term::Column(..) | Term::Missing)) {
                return Err(unsupported("IN after anything but columns"));
            }
            let mut equals = list.iter().map(|item| self.compare(operand, EQUAL, item));
            return equals.try_fold(Truth::constant(self.0, Some(false)), |any, equal| Ok(any.or(equal?)));
        };
        let mut items =
            list.into_iter().map(|item| item.into_constant("in the list of IN")).collect::<Result<Vec<_>>>()?;
        // PostgreSQL gives a list and its column one type.
        let (is_list, scalar) = (items.len() > 1, scalar_of(&cast.as_deref().unwrap_or(column.field).ty));
        if is_list
            && !matches!(scalar, Some(Scalar::F32 | Scalar::F64))
            && items.iter().any(|item| item.scalar() == Some(Scalar::F32))
        {
            return Err(column.blame(no_cast(&"the column", &plain(Scalar::F32))));
        }
        if is_list && scalar == Some(Scalar::F32) {
            for item in items.iter_mut().filter(|item| item.scalar() != Some(Scalar::F64)) {
                *item = item.cast(&plain(Scalar::F32))?;
            }
        }
        self.any_of(operand, EQUAL, items)
    }

    /// `ANY`, and `ALL`, which is that no element fails.
    pub(super) fn quantified(
        self,
        operand: &Term<'a>,
        Operator(order, is_negated): Operator,
        is_all: bool,
        array: Term<'a>,
    ) -> Result<Truth> {
        let is_written_out = matches!(array, Term::Array(_));
        let Some(mut items) = array.into_elements()? else { return Ok(Truth::constant(self.0, None)) };
        if is_written_out {
            type_quoted_elements(&mut items, operand)?;
        }
        Ok(self.any_of(operand, Operator(order, is_negated != is_all), items)?.negated_if(is_all))
    }

    fn any_of(self, operand: &Term, Operator(order, is_negated): Operator, mut items: Vec<Constant>) -> Result<Truth> {
        let (column, cast) = match operand {
            Term::Column(column, cast) => (column, cast),
            Term::Missing => return Ok(Truth::of_missing_column(self.0)),
            _ => return Err(unsupported("ANY or ALL after anything but a column")),
        };
        let has_null = items.iter().any(Constant::is_null);
        items.retain(|item| !item.is_null() || item.ty != Typing::Open);
        // PostgreSQL gives the items one type, which for these could change the others' values.
        let is_lossy = |item: &Constant| {
            matches!(item.scalar(), Some(Scalar::F32 | Scalar::F64))
                || matches!(&item.ty, Typing::Cast(to) if to.ty.is_padded())
        };
        if items.iter().any(|item| item.ty != items[0].ty)
            && (items.iter().any(is_lossy) || column.field.ty.is_padded())
        {
            return Err(column.blame(unsupported("a list that mixes these types")));
        }
        items.retain(|item| !item.is_null());
        let none = Truth::constant(self.0, (!has_null).then_some(false));
        if Operator(order, is_negated) != EQUAL || items.is_empty() {
            return items.iter().try_fold(none, |any, item| {
                Ok(any.or(self.column_is(column, cast, order, item)?.negated_if(is_negated)))
            });
        }
        let positions = items.iter().map(|item| position(column, cast, item)).collect::<Result<Vec<_>>>()?;
        let values: Vec<Cow<Value>> = positions
            .into_iter()
            .filter_map(|position| if let Position::At(value) = position { Some(value) } else { None })
            .collect();
        let query =
            if values.is_empty() { !column.bounded([Unbounded; 2], identity)? } else { column.any_of(values)? };
        Truth::unless_null(query, column).map(|any| if has_null { any.or(none) } else { any })
    }

    /// `IS NULL` and `IS NOT NULL`, which for a row or a record ask that of every field.
    pub(super) fn null_test(self, operand: &Term, is_negated: bool) -> Result<Truth> {
        let Term::Column(column, _) = operand else {
            let mut tests =
                operand.members().iter().map(|member| self.is_null(member).map(|truth| truth.negated_if(is_negated)));
            let first = tests.next().unwrap_or_else(|| Ok(Truth::constant(self.0, Some(true))))?;
            return tests.try_fold(first, |all, test| Ok(all.and(test?)));
        };
        let truth = self.is_null(operand)?;
        match self.0.schema().resolve(&column.field.ty) {
            Type::Record { fields, .. } if is_negated && fields.iter().any(|field| field.options.nullable) => {
                Err(column.blame(invalid(
                    "IS NOT NULL asks that no field of a record be NULL, which no ranges of keys can tell; \
                 write NOT (.. IS NULL), or IS DISTINCT FROM NULL",
                )))
            }
            Type::Record { fields, .. } if !is_negated && fields.iter().all(|field| field.options.nullable) => {
                Ok(Truth::certain(column.any_of([Value::Null, fields.iter().map(|_| Value::Null).collect()])?))
            }
            _ => Ok(truth.negated_if(is_negated)),
        }
    }

    /// Whether the operand is itself NULL.
    fn is_null(self, operand: &Term) -> Result<Truth> {
        match operand {
            Term::Column(column, _) => Ok(Truth::certain(column.is(Value::Null)?)),
            Term::Missing => Ok(Truth::of_missing_column(self.0)),
            Term::Constant(constant) => Ok(Truth::constant(self.0, Some(constant.is_null()))),
            _ => Err(unsupported("asking whether a condition, an array or a row in a row is NULL")),
        }
    }

    /// `IS NOT DISTINCT FROM`.
    pub(super) fn is_same(self, left: &Term<'a>, right: &Term<'a>) -> Result<Truth> {
        let is_null = |term: &Term| matches!(term, Term::Constant(constant) if constant.is_null());
        match (left, right) {
            (Term::Row(_), _) | (_, Term::Row(_)) => Err(unsupported("IS DISTINCT FROM between rows")),
            _ if is_null(right) => self.is_null(left),
            _ if is_null(left) => self.is_null(right),
            _ => self.is(left, Equal, right).map(Truth::or_false),
        }
    }

    pub(super) fn like(self, operand: &Term, pattern: &Constant, escape: Option<char>) -> Result<Truth> {
        let column = match operand {
            Term::Column(column, _) => column,
            Term::Missing => return Ok(Truth::of_missing_column(self.0)),
            _ => return Err(unsupported("LIKE after anything but a column")),
        };
        let (stem, is_open) = match &*pattern.value {
            Value::Null => return Ok(Truth::constant(self.0, None)),
            Value::Text(text) if pattern.scalar().is_none_or(|scalar| scalar == Scalar::Text) => stem_of(text, escape)?,
            _ => return Err(unsupported("a LIKE pattern that is not a string")),
        };
        let query = match &column.field.ty {
            &Type::TEXT if is_open => column.starts_with(Value::from(stem))?,
            ty if !is_open && (*ty == Type::TEXT || matches!(ty, Type::Collated(it) if it.deterministic)) => {
                column.is(Value::from(stem))?
            }
            _ => return Err(column.not_for("LIKE is for plain text")),
        };
        Truth::unless_null(query, column)
    }
}
