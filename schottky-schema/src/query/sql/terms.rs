//! What a condition compares: columns, constants, and rows of them.

use super::{Scope, unsupported};
use crate::{
    Coder, Column, Value,
    error::{Error, Result},
    model::Type,
    printable::excerpt,
};
use schottky::__private::Scalar;
use sqlparser::ast::{self, Expr, Ident, UnaryOperator};

pub(super) enum Term<'a> {
    Column(Column<'a>),
    Constant(Value<'a>),
}

pub(super) fn unbracketed(mut expression: &Expr) -> &Expr {
    while let Expr::Nested(inner) = expression {
        expression = inner;
    }
    expression
}

/// The members of a row. Anything else is a row of one.
pub(super) fn row(expression: &Expr) -> &[Expr] {
    match unbracketed(expression) {
        Expr::Tuple(members) => members,
        single => std::slice::from_ref(single),
    }
}

/// How well `written` names `name`; less is better. As in PostgreSQL, a bare name is first taken in lower case.
fn closeness(written: &Ident, name: &str) -> Option<u8> {
    let (text, is_bare) = (&*written.value, written.quote_style.is_none());
    let is_position = text.strip_prefix('_') == Some(name) && name.bytes().all(|byte| byte.is_ascii_digit());
    match name {
        _ if !is_bare => (name == text).then_some(0),
        _ if name == text.to_ascii_lowercase() => Some(0),
        _ if name == text => Some(1),
        _ => (name.eq_ignore_ascii_case(text) || is_position).then_some(2),
    }
}

fn constant(expression: &Expr) -> Result<Value<'_>> {
    match unbracketed(expression) {
        Expr::Value(literal) => match &literal.value {
            ast::Value::Null => Ok(Value::Null),
            ast::Value::Boolean(truth) => Ok(Value::Bool(*truth)),
            ast::Value::Number(digits, _) => Ok(Value::Number(digits.into())),
            ast::Value::SingleQuotedString(text) | ast::Value::EscapedStringLiteral(text) => {
                Ok(Value::Text(text.into()))
            }
            ast::Value::DollarQuotedString(text) => Ok(Value::Text(text.value.as_str().into())),
            other => Err(unsupported(excerpt(&other.to_string()))),
        },
        Expr::UnaryOp { op: sign @ (UnaryOperator::Minus | UnaryOperator::Plus), expr } => match constant(expr) {
            Ok(Value::Number(digits)) if *sign == UnaryOperator::Plus => Ok(Value::Number(digits)),
            Ok(Value::Number(digits)) => {
                Ok(Value::Number(digits.strip_prefix('-').map_or_else(|| format!("-{digits}"), String::from).into()))
            }
            _ => Err(unsupported(format_args!("`{sign}` before anything but a number"))),
        },
        Expr::BinaryOp { op, .. } => Err(unsupported(format_args!("`{op}` inside a value"))),
        Expr::Tuple(_) => Err(unsupported("a row here")),
        _ => Err(unsupported("a condition as a value")),
    }
}

impl Scope<'_> {
    pub(super) fn term<'a>(&'a self, expression: &'a Expr) -> Result<Term<'a>> {
        match unbracketed(expression) {
            Expr::Identifier(name) => self.column_written(std::slice::from_ref(name)).map(Term::Column),
            Expr::CompoundIdentifier(names) => self.column_written(names).map(Term::Column),
            other => constant(other).map(Term::Constant),
        }
    }

    fn column_written(&self, written: &[Ident]) -> Result<Column<'_>> {
        let is_elsewhere = || self.others.iter().any(|other| other.column_written(written).is_ok());
        self.coder.column_written(written).inspect_err(|_| self.lacks_column.set(is_elsewhere()))
    }
}

impl Coder {
    fn column_written(&self, written: &[Ident]) -> Result<Column<'_>> {
        let found = self.columns().filter_map(|column @ (variant, _, field)| match (written, variant) {
            ([name], None) => Some((closeness(name, &field.name)?, column)),
            ([outer, name], Some(variant)) => {
                Some((closeness(outer, &variant.name)? + closeness(name, &field.name)?, column))
            }
            _ => None,
        });
        let mut found: Vec<_> = found.collect();
        found.sort_by_key(|(closeness, _)| *closeness);
        match found[..] {
            [(best, (variant, position, field)), ..] if found.get(1).is_none_or(|(next, _)| best < *next) => {
                Ok(Column::new(self, variant, position, field))
            }
            _ => Err(self.unknown_column(&written.iter().map(|name| &*name.value).collect::<Vec<_>>().join("."))),
        }
    }
}

/// Refuses an unquoted constant that a row could hold, but which PostgreSQL would refuse or would read otherwise.
pub(super) fn admit_constant(column: &Column, constant: &Value) -> Result<()> {
    let cause = match (&column.field.ty, constant) {
        (Type::Scalar(Scalar::F32, _), Value::Number(digits))
            if digits.parse::<f32>().map(f64::from) != digits.parse() =>
        {
            format!("no f32 is exactly {}; put it in quotes to mean the nearest", excerpt(digits))
        }
        (Type::Scalar(Scalar::Jsonb, _), Value::Number(_) | Value::Bool(_)) => {
            format!("put the JSON `{constant}` in quotes")
        }
        _ => return Ok(()),
    };
    Err(column.blame(Error::value(cause)))
}
