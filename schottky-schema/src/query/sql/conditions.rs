//! From a parsed clause to a query.

use super::{
    Scope, invalid,
    terms::{Term, admit_constant, row, unbracketed},
    unsupported,
};
use crate::{
    Column, Schema, Value,
    error::{ErrorKind, Result},
    model::Type,
    printable::excerpt,
};
use schottky::Query;
use sqlparser::ast::{
    BinaryOperator::{self, And, Eq, Gt, GtEq, Lt, LtEq, NotEq, Or},
    Expr, InTarget, UnaryOperator,
};
use std::{
    convert::identity,
    ops::Bound::{Excluded, Included, Unbounded},
};

type Condition = Result<Query<Schema>>;

fn negated_if(negated: bool, condition: Condition) -> Condition {
    condition.map(|query| if negated { !query } else { query })
}

/// The operator that says the same with its operands swapped.
fn mirrored(operator: &BinaryOperator) -> &BinaryOperator {
    match operator {
        Lt => &Gt,
        LtEq => &GtEq,
        Gt => &Lt,
        GtEq => &LtEq,
        symmetric => symmetric,
    }
}

/// Bounds are whole values, since SQL breaks a deterministic collation's ties as the key does.
fn compare_column(column: &Column, operator: &BinaryOperator, value: &Value) -> Condition {
    admit_constant(column, value)?;
    match operator {
        _ if *value == Value::Null => Ok(column.unknown()),
        Lt => column.bounded([Unbounded, Excluded(value)], identity),
        LtEq => column.bounded([Unbounded, Included(value)], identity),
        Gt => column.bounded([Excluded(value), Unbounded], identity),
        GtEq => column.bounded([Included(value), Unbounded], identity),
        _ => negated_if(*operator == NotEq, column.is(value)),
    }
}

/// The stem of a pattern that is plain characters and then `%`.
fn stem_of(pattern: &str) -> Result<String> {
    let (mut stem, mut rest) = (String::new(), pattern.chars());
    loop {
        match rest.next() {
            Some('%') if rest.all(|c| c == '%') => return Ok(stem),
            Some('\\') if !rest.as_str().is_empty() => stem.extend(rest.next()),
            None | Some('%' | '_' | '\\') => {
                return Err(unsupported(format_args!("the LIKE pattern {}", excerpt(pattern))));
            }
            Some(plain) => stem.push(plain),
        }
    }
}

impl Scope<'_> {
    pub(super) fn condition(&self, expression: &Expr) -> Condition {
        // A chain of ANDs and ORs leans left, and may be long.
        let (mut first, mut joined) = (unbracketed(expression), Vec::new());
        while let Expr::BinaryOp { left, op: operator @ (And | Or), right } = first {
            joined.push((operator, right));
            first = unbracketed(left);
        }
        joined.into_iter().rev().try_fold(self.or_unknown(self.predicate(first))?, |query, (operator, next)| {
            self.condition(next).map(|next| if *operator == And { query.and(next) } else { query.or(next) })
        })
    }

    /// A test of a column that only other types of key have is unknown.
    fn or_unknown(&self, condition: Condition) -> Condition {
        match condition {
            Err(error) if error.kind() == ErrorKind::UnknownColumn && self.lacks_column.take() => {
                Ok(self.coder.unknown())
            }
            condition => condition,
        }
    }

    fn predicate(&self, expression: &Expr) -> Condition {
        match expression {
            Expr::UnaryOp { op: UnaryOperator::Not, expr } => negated_if(true, self.condition(expr)),
            Expr::BinaryOp { left, op: operator @ (Eq | NotEq | Lt | LtEq | Gt | GtEq), right } => {
                self.compare_rows(row(left), operator, row(right))
            }
            Expr::BinaryOp { op, .. } => Err(unsupported(format_args!("the operator `{op}`"))),
            Expr::Between { expr, negated, low, high } => negated_if(*negated, self.between(expr, low, high)),
            Expr::In { expr, target: InTarget::List(list), negated, .. } => {
                negated_if(*negated, self.among(expr, list))
            }
            Expr::IsNull(operand) => self.column_before("IS NULL", operand)?.is(Value::Null),
            Expr::IsNotNull(operand) => negated_if(true, self.column_before("IS NOT NULL", operand)?.is(Value::Null)),
            Expr::Like { negated, any: false, expr, pattern, escape_char: None } => {
                negated_if(*negated, self.like(expr, pattern))
            }
            Expr::Identifier(_) | Expr::CompoundIdentifier(_) | Expr::Value(_) => {
                Err(unsupported(format_args!("{} alone", excerpt(&expression.to_string()))))
            }
            Expr::IsNotTrue(_) | Expr::IsNotFalse(_) => Err(unsupported("IS NOT TRUE or IS NOT FALSE")),
            _ => Err(unsupported("this kind of expression")),
        }
    }

    fn column_before<'a>(&'a self, what: &str, operand: &'a Expr) -> Result<Column<'a>> {
        match self.term(operand)? {
            Term::Column(column) => Ok(column),
            Term::Constant(_) => Err(unsupported(format_args!("{what} after a constant"))),
        }
    }

    fn compare(&self, left: &Expr, operator: &BinaryOperator, right: &Expr) -> Condition {
        match (self.term(left)?, self.term(right)?) {
            (Term::Column(column), Term::Constant(value)) => compare_column(&column, operator, &value),
            (Term::Constant(value), Term::Column(column)) => compare_column(&column, mirrored(operator), &value),
            (Term::Column(_), _) => Err(unsupported(format_args!(
                "comparing two columns, as in {},",
                excerpt(&format!("{left} {operator} {right}"))
            ))),
            _ => Err(unsupported("comparing two constants")),
        }
    }

    /// The first pair of members that are not equal decides, and a NULL before that leaves an order unknown.
    fn compare_rows(&self, left: &[Expr], operator: &BinaryOperator, right: &[Expr]) -> Condition {
        let mut pairs = left.iter().zip(right).rev();
        let Some((last_left, last_right)) = pairs.next().filter(|_| left.len() == right.len()) else {
            return Err(invalid(format_args!("a row of {} is compared with a row of {}", left.len(), right.len())));
        };
        pairs.try_fold(self.or_unknown(self.compare(last_left, operator, last_right))?, |later, (left, right)| {
            let pair = |operator| self.or_unknown(self.compare(left, operator, right));
            Ok(match operator {
                Lt | LtEq => pair(&Lt)?.or(pair(&Eq)?.and(later)),
                Gt | GtEq => pair(&Gt)?.or(pair(&Eq)?.and(later)),
                NotEq => pair(&NotEq)?.or(later),
                _ => pair(&Eq)?.and(later),
            })
        })
    }

    fn between(&self, operand: &Expr, low: &Expr, high: &Expr) -> Condition {
        Ok(self.compare_rows(row(operand), &GtEq, row(low))?.and(self.compare_rows(row(operand), &LtEq, row(high))?))
    }

    fn among(&self, operand: &Expr, list: &[Expr]) -> Condition {
        let [first, rest @ ..] = list else { return Err(invalid("IN needs at least one value")) };
        let columns = row(operand).iter().map(|member| self.column_before("IN", member)).collect::<Result<Vec<_>>>()?;
        let [column] = &columns[..] else {
            let equal = |item| self.compare_rows(row(operand), &Eq, row(item));
            return rest.iter().try_fold(equal(first)?, |query, item| Ok(query.or(equal(item)?)));
        };
        let constant = |item| match self.term(item)? {
            Term::Constant(value) => admit_constant(column, &value).map(|()| value),
            Term::Column(_) => Err(unsupported("a column in the list of IN")),
        };
        let values = list.iter().map(constant).collect::<Result<Vec<_>>>()?;
        let query = column.any_of(values.iter().filter(|value| **value != Value::Null))?;
        Ok(if values.contains(&Value::Null) { query.or(column.unknown()) } else { query })
    }

    fn like(&self, operand: &Expr, pattern: &Expr) -> Condition {
        let column = self.column_before("LIKE", operand)?;
        match self.term(pattern)? {
            _ if column.field.ty != Type::TEXT => Err(column.not_for("LIKE is for plain text")),
            Term::Constant(Value::Null) => Ok(column.unknown()),
            Term::Constant(Value::Text(pattern)) => column.starts_with(Value::Text(stem_of(&pattern)?.into())),
            _ => Err(unsupported("a LIKE pattern that is not a string")),
        }
    }
}
