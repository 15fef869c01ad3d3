//! Rows and their values, with no Rust type behind them.

use crate::{
    depth::Limit,
    error::Result,
    json::{Bracket, Emit, Printer, Tree, Valid, unquote},
};
use std::{borrow::Cow, fmt, slice};

/// A row, or a value in one. It is JSON whose numbers keep all their digits, and it prints as JSON on one line, with
/// every control character escaped.
///
/// ```
/// use schottky_schema::Value;
///
/// let row = Value::from_json(r#"["JFK", 0.10000000000000000000001, null]"#)?;
/// let fields = vec![Value::Text("JFK".into()), Value::Number("0.10000000000000000000001".into()), Value::Null];
/// assert_eq!(row, Value::List(fields));
/// # Ok::<(), schottky_schema::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Value<'a> {
    /// NULL.
    Null,
    /// A `bool`.
    Bool(bool),
    /// A number, as JSON writes it.
    Number(Cow<'a, str>),
    /// A value of any type, in that type's text form.
    Text(Cow<'a, str>),
    /// A list's elements, or a record's fields in order.
    List(Vec<Value<'a>>),
    /// A record's fields by name, or the name of a variant with its fields.
    Object(Vec<(Cow<'a, str>, Value<'a>)>),
}

impl<'a> Value<'a> {
    /// Reads one JSON value.
    ///
    /// # Errors
    /// If the text is not JSON, or nests more than 2,048 deep.
    pub fn from_json(text: &'a str) -> Result<Self> {
        let (mut tokens, mut tree) = (Valid::row(text)?.tokens(), Tree::default());
        while let Some(token) = tokens.next() {
            match token.as_bytes()[0] {
                b'[' | b'{' if tree.depth() == Limit::JSON.most as usize => return Err(Limit::JSON.passed()),
                b'[' => _ = tree.open(Bracket::Array),
                b'{' => _ = tree.open(Bracket::Object),
                b']' => tree.close(Bracket::Array),
                b'}' => tree.close(Bracket::Object),
                b'"' if tokens.after_name() => tree.name(unquote(token)?),
                b'"' => tree.leaf(Self::Text(unquote(token)?)),
                b'n' => tree.leaf(Self::Null),
                b't' | b'f' => tree.leaf(Self::Bool(token == "true")),
                _ => tree.leaf(Self::Number(token.into())),
            }
        }
        Ok(tree.finish())
    }

    /// The same value, borrowing nothing.
    ///
    /// ```
    /// use schottky_schema::Value;
    ///
    /// let row: Value<'static> = Value::from_json(&format!("[{}]", 7))?.into_owned();
    /// assert_eq!(row.to_string(), "[7]");
    /// # Ok::<(), schottky_schema::Error>(())
    /// ```
    #[must_use]
    pub fn into_owned(self) -> Value<'static> {
        let mut tree = Tree::default();
        self.walk(|step| match step {
            Step::Open(bracket) => _ = tree.open(bracket),
            Step::Close(bracket) => tree.close(bracket),
            Step::Name(name) => tree.name(name.to_owned().into()),
            Step::Leaf(Value::Text(text)) => tree.leaf(Value::Text(text.to_string().into())),
            Step::Leaf(Value::Number(digits)) => tree.leaf(Value::Number(digits.to_string().into())),
            Step::Leaf(&Value::Bool(truth)) => tree.leaf(Value::Bool(truth)),
            Step::Leaf(_) => tree.leaf(Value::Null),
        });
        tree.finish()
    }

    /// Goes through the value in the order of its text, with no recursion.
    fn walk<'v>(&'v self, mut take: impl FnMut(Step<'v>)) {
        enum Open<'v> {
            Items(slice::Iter<'v, Value<'v>>),
            Members(slice::Iter<'v, (Cow<'v, str>, Value<'v>)>),
        }
        let (mut open, mut next) = (Vec::new(), Some(self));
        loop {
            match next {
                Some(Value::List(items)) => {
                    take(Step::Open(Bracket::Array));
                    open.push(Open::Items(items.iter()));
                }
                Some(Value::Object(members)) => {
                    take(Step::Open(Bracket::Object));
                    open.push(Open::Members(members.iter()));
                }
                Some(leaf) => take(Step::Leaf(leaf)),
                None => take(Step::Close(match open.pop() {
                    Some(Open::Items(_)) => Bracket::Array,
                    _ => Bracket::Object,
                })),
            }
            next = match open.last_mut() {
                Some(Open::Items(items)) => items.next(),
                Some(Open::Members(members)) => members.next().map(|(name, value)| {
                    take(Step::Name(name));
                    value
                }),
                None => return,
            };
        }
    }
}

enum Step<'v> {
    Open(Bracket),
    Name(&'v str),
    Leaf(&'v Value<'v>),
    Close(Bracket),
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // One write, since each call into a formatter costs more than the few bytes that it would carry.
        let mut json = String::with_capacity(256);
        let mut printer = Printer::new(&mut json, usize::MAX);
        self.walk(|step| match step {
            Step::Open(bracket) => _ = printer.open(bracket),
            Step::Close(bracket) => printer.close(bracket),
            Step::Name(name) => printer.name(name.into()),
            Step::Leaf(leaf) => printer.print_leaf(leaf),
        });
        f.write_str(&json)
    }
}
