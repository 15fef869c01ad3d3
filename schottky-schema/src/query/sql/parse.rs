//! The grammar of a clause, with a function for each level of PostgreSQL's precedence.

use super::{
    conditions::{Conditions, EQUAL, Operator, Term},
    constants::{Constant, Typing, plain},
    invalid,
    names::{Scope, Written},
    not_sql,
    tokens::Token,
    truth::Truth,
    unsupported,
};
use crate::{
    Schema, Value,
    columns::parse_type,
    error::{Error, Result},
    model::Field,
};
use schottky::{__private::Scalar, Query};
use std::{
    borrow::Cow,
    cmp::Ordering::{Equal, Greater, Less},
    sync::Arc,
};

const MAX_NESTING: usize = 64;

const AT_LEAST: Operator = Operator(Less, true);
const AT_MOST: Operator = Operator(Greater, true);
const OPERATORS: [(&str, Operator); 7] = [
    ("=", EQUAL),
    ("<>", Operator(Equal, true)),
    ("!=", Operator(Equal, true)),
    ("<", Operator(Less, false)),
    (">", Operator(Greater, false)),
    ("<=", AT_MOST),
    (">=", AT_LEAST),
];

/// Any other word can be a column's name, be it `time`, `user` or `position`.
const RESERVED: [&str; 9] = ["and", "or", "not", "between", "in", "is", "like", "select", "case"];

struct Parser<'a> {
    /// It never loses its last, which is [`Token::End`].
    ahead: &'a [Token<'a>],
    parameters: &'a [Value<'a>],
    are_used: Vec<bool>,
    scope: Scope<'a>,
    conditions: Conditions<'a>,
    nesting: usize,
}

pub(super) fn parse<'a>(
    tokens: &'a [Token<'a>],
    parameters: &'a [Value<'a>],
    scope: Scope<'a>,
) -> Result<Query<Schema>> {
    let (are_used, conditions) = (vec![false; parameters.len()], Conditions(scope.coder));
    let mut parser = Parser { ahead: tokens, parameters, are_used, scope, conditions, nesting: 0 };
    parser.eat(&["where"]);
    let term = parser.expression()?;
    parser.eat(&[";"]);
    if parser.ahead[0] != Token::End {
        return Err(unsupported(format_args!("{} here", parser.ahead[0])));
    }
    match parser.are_used.iter().position(|is_used| !is_used) {
        Some(index) => Err(invalid(format_args!("the clause never uses the parameter ${}", index + 1))),
        None => Ok(conditions.truth(term)?.query),
    }
}

fn condition<'a>(truth: Truth) -> Term<'a> {
    Term::Condition(Box::new(truth))
}

impl<'a> Parser<'a> {
    /// Takes these keywords and symbols, if they all come next.
    fn eat(&mut self, texts: &[&str]) -> bool {
        let are_next = texts.iter().zip(self.ahead).all(|(text, token)| token.is(text));
        are_next.then(|| self.ahead = &self.ahead[texts.len()..]).is_some()
    }

    fn expect(&mut self, text: &str) -> Result<()> {
        match &self.ahead[0] {
            _ if self.eat(&[text]) => Ok(()),
            Token::End => Err(not_sql(format_args!("it ends before a `{text}`"))),
            other => Err(unsupported(format_args!("{other} here"))),
        }
    }

    fn next(&mut self) -> &'a Token<'a> {
        let token = &self.ahead[0];
        self.ahead = &self.ahead[usize::from(*token != Token::End)..];
        token
    }

    fn deeper<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.nesting == MAX_NESTING {
            return Err(Error::too_large(format_args!(
                "the clause has more than {MAX_NESTING} brackets, casts and NOTs inside one another"
            )));
        }
        self.nesting += 1;
        let value = read(self);
        self.nesting -= 1;
        value
    }

    /// Expressions with commas between them, up to `close`.
    fn list(&mut self, close: &str) -> Result<Vec<Term<'a>>> {
        let mut items = vec![self.deeper(Self::expression)?];
        while self.eat(&[","]) {
            items.push(self.deeper(Self::expression)?);
        }
        self.expect(close).map(|()| items)
    }

    fn expression(&mut self) -> Result<Term<'a>> {
        self.joined("or", |parser| parser.joined("and", Self::negation))
    }

    fn joined(&mut self, word: &str, operand: fn(&mut Self) -> Result<Term<'a>>) -> Result<Term<'a>> {
        let mut term = operand(self)?;
        while self.eat(&[word]) {
            let next = operand(self)?;
            term = condition(self.conditions.truth(term)?.join(word == "and", self.conditions.truth(next)?));
        }
        Ok(term)
    }

    fn negation(&mut self) -> Result<Term<'a>> {
        if self.eat(&["not"]) {
            let term = self.deeper(Self::negation)?;
            return Ok(condition(!self.conditions.truth(term)?));
        }
        let operand = self.comparison()?;
        self.is_test(operand)
    }

    fn is_test(&mut self, operand: Term<'a>) -> Result<Term<'a>> {
        let (conditions, is_postfix) = (self.conditions, self.ahead[0].is("isnull") || self.ahead[0].is("notnull"));
        if is_postfix {
            return conditions.null_test(&operand, self.next().is("notnull")).map(condition);
        }
        if !self.eat(&["is"]) {
            return Ok(operand);
        }
        let is_negated = self.eat(&["not"]);
        let truth = match self.next() {
            word if word.is("null") || word.is("unknown") => {
                return conditions.null_test(&operand, is_negated).map(condition);
            }
            word if word.is("true") || word.is("false") => {
                conditions.truth(operand)?.negated_if(word.is("false")).or_false()
            }
            word if word.is("distinct") && self.eat(&["from"]) => !conditions.is_same(&operand, &self.operand()?)?,
            other => return Err(unsupported(format_args!("IS before {other}"))),
        };
        Ok(condition(truth.negated_if(is_negated)))
    }

    fn comparison(&mut self) -> Result<Term<'a>> {
        let left = self.operand()?;
        self.compared(left)
    }

    /// Whatever compares `left` with something, if that comes next.
    fn compared(&mut self, left: Term<'a>) -> Result<Term<'a>> {
        let conditions = self.conditions;
        if let Some(&(_, operator)) = OPERATORS.iter().find(|(symbol, _)| self.eat(&[symbol])) {
            let Some(word) = ["any", "some", "all"].into_iter().find(|word| self.eat(&[word, "("])) else {
                return conditions.compare(&left, operator, &self.operand()?).map(condition);
            };
            let array = self.deeper(Self::operand)?;
            self.expect(")")?;
            return conditions.quantified(&left, operator, word == "all", array).map(condition);
        }
        let is_negated = self.eat(&["not"]) || self.ahead[0].is("!~~");
        let truth = if self.eat(&["between"]) {
            let low = conditions.compare(&left, AT_LEAST, &self.operand()?)?;
            self.expect("and")?;
            low.and(conditions.compare(&left, AT_MOST, &self.operand()?)?)
        } else if self.eat(&["in", "("]) {
            conditions.among(&left, self.list(")")?)?
        } else if ["like", "~~", "!~~"].iter().any(|word| self.eat(&[word])) {
            self.like(&left)?
        } else {
            return if is_negated { Err(unsupported(format_args!("{} here", self.ahead[0]))) } else { Ok(left) };
        };
        Ok(condition(truth.negated_if(is_negated)))
    }

    fn like(&mut self, operand: &Term) -> Result<Truth> {
        // This is how PostgreSQL prints `ESCAPE` in a view or an index.
        let is_call = self.eat(&["like_escape", "("]);
        let (pattern, mut escape) = (self.operand()?.into_constant("as a pattern")?, Some('\\'));
        if self.eat(&[if is_call { "," } else { "escape" }]) {
            escape = match &*self.operand()?.into_constant("after ESCAPE")?.value {
                Value::Text(text) if text.chars().nth(1).is_none() => text.chars().next(),
                _ => return Err(invalid("ESCAPE takes a string of one character, or of none")),
            };
        }
        is_call.then(|| self.expect(")")).transpose()?;
        self.conditions.like(operand, &pattern, escape)
    }

    /// A term with its signs and its casts.
    fn operand(&mut self) -> Result<Term<'a>> {
        if self.ahead[0].is("-") || self.ahead[0].is("+") {
            let is_minus = self.next().is("-");
            let constant = self.deeper(Self::operand)?.into_constant("after a sign")?;
            return constant.negated().map(|negated| Term::Constant(if is_minus { negated } else { constant }));
        }
        let term = self.primary()?;
        self.casts(term)
    }

    fn casts(&mut self, term: Term<'a>) -> Result<Term<'a>> {
        if !self.eat(&["::"]) {
            return Ok(term);
        }
        let term = term.cast(&self.ty()?)?;
        self.deeper(|parser| parser.casts(term))
    }

    fn primary(&mut self) -> Result<Term<'a>> {
        let is_row = self.eat(&["row", "("]);
        if is_row || self.eat(&["("]) {
            let mut members = self.list(")")?;
            return Ok(if is_row || members.len() > 1 { Term::Row(members) } else { members.remove(0) });
        }
        if self.eat(&["array", "["]) {
            let items = if self.eat(&["]"]) { Vec::new() } else { self.list("]")? };
            return items
                .into_iter()
                .map(|item| item.into_constant("in an ARRAY"))
                .collect::<Result<_>>()
                .map(Term::Array);
        }
        if self.eat(&["cast", "("]) {
            let term = self.deeper(Self::expression)?;
            self.expect("as")?;
            let term = term.cast(&self.ty()?)?;
            return self.expect(")").map(|()| term);
        }
        self.atom()
    }

    /// A constant or a column.
    fn atom(&mut self) -> Result<Term<'a>> {
        let constant = |value, ty| Ok(Term::Constant(Constant::new(value, ty)));
        let start = self.ahead;
        match self.next() {
            Token::String(text) => constant(text.into(), Typing::Open),
            Token::Number(digits) => constant(Value::Number(Cow::Borrowed(digits)), Typing::Number),
            token @ Token::Parameter(number) => {
                let given = self.parameters.len();
                let missing =
                    || invalid(format_args!("{token} has no value, since the number of parameters is {given}"));
                let value = self.parameters.get(number.wrapping_sub(1)).ok_or_else(missing)?;
                self.are_used[number - 1] = true;
                Ok(Term::Constant(Constant { value: Cow::Borrowed(value), ty: Typing::Open }))
            }
            word if word.is("null") => constant(Value::Null, Typing::Open),
            word if word.is("true") || word.is("false") => {
                constant(word.is("true").into(), Typing::Cast(plain(Scalar::Bool)))
            }
            Token::End => Err(not_sql("it ends too soon")),
            token if matches!(token, Token::Symbol(_)) || RESERVED.iter().any(|word| token.is(word)) => {
                Err(unsupported(format_args!("{token} here")))
            }
            _ => {
                self.ahead = start;
                if let (name, Token::String(text)) = (self.type_name(), self.next()) {
                    return Constant::new(text.into(), Typing::Open).cast(&named_type(name)?).map(Term::Constant);
                }
                self.ahead = start;
                self.column()
            }
        }
    }

    fn column(&mut self) -> Result<Term<'a>> {
        let mut path = Vec::new();
        while path.is_empty() || self.eat(&["."]) {
            path.push(match self.next() {
                token if self.ahead[0].is("(") => return Err(unsupported(format_args!("the function {token}"))),
                Token::Word(text) => Written { text, is_quoted: false },
                Token::Name(text) => Written { text, is_quoted: true },
                other => return Err(unsupported(format_args!("{other} here"))),
            });
        }
        Ok(self.scope.column(&path)?.map_or(Term::Missing, |column| Term::Column(column, None)))
    }

    /// Takes what can be the name of a type, with its modifier, and gives its text.
    fn type_name(&mut self) -> String {
        self.eat(&["pg_catalog", "."]);
        let start = self.ahead;
        self.next();
        _ = self.eat(&["varying"]) || self.eat(&["precision"]);
        if matches!(self.ahead, [_, Token::Number(_), ..]) && self.eat(&["("]) {
            while matches!(self.ahead[0], Token::Number(_) | Token::Symbol("," | "-")) {
                self.next();
            }
            self.eat(&[")"]);
        }
        _ = self.eat(&["with", "time", "zone"]) || self.eat(&["without", "time", "zone"]);
        let text = |token: &Token| match token {
            Token::Word(text) | Token::Number(text) | Token::Symbol(text) => text.to_ascii_lowercase(),
            other => other.to_string(),
        };
        start[..start.len() - self.ahead.len()].iter().map(text).collect::<Vec<_>>().join(" ")
    }

    /// The type of a cast.
    fn ty(&mut self) -> Result<Arc<Field>> {
        let mut name = self.type_name();
        // Here, though not before a string, these have a length of one.
        if matches!(&*name, "char" | "character" | "bit") {
            name += "(1)";
        }
        while self.eat(&["[", "]"]) {
            name += "[]";
        }
        named_type(name)
    }
}

fn named_type(name: String) -> Result<Arc<Field>> {
    parse_type(&name).map(Arc::new).map_err(|error| invalid(format_args!("in a cast: {error}")))
}
