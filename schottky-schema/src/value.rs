//! Rows and their values, with no Rust type behind them.

use crate::{
    error::Result,
    json::{Bracket, Emit, MAX_DEPTH, Printer, Tree, Valid, too_deep, unquote},
};
use std::{borrow::Cow, fmt};

/// A row, or a value in one. It is JSON whose numbers keep all their digits, and it prints as JSON on one line, with
/// every control character escaped.
///
/// ```
/// use schottky_schema::Value;
///
/// let row = Value::from_json(r#"["JFK", 0.10000000000000000000001, null]"#)?;
/// let fields = vec![Value::from("JFK"), Value::Number("0.10000000000000000000001".into()), Value::Null];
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
                b'[' | b'{' if tree.depth() == MAX_DEPTH as usize => return Err(too_deep()),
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
        self.emit(&mut tree);
        tree.finish()
    }

    /// Hands `out` a copy of the value, piece by piece, with no recursion.
    pub(crate) fn emit<'o>(&self, out: &mut impl Emit<'o>) {
        let (mut open, mut next) = (Vec::new(), self);
        loop {
            match next {
                Self::List(items) => open.push((Bracket::Array, items.iter(), [].iter())),
                Self::Object(members) => open.push((Bracket::Object, [].iter(), members.iter())),
                leaf => out.lend(leaf),
            }
            if let (Self::List(_) | Self::Object(_), Some(&(bracket, ..))) = (next, open.last()) {
                out.open(bracket);
            }
            next = loop {
                let Some((bracket, items, members)) = open.last_mut() else { return };
                let member = members.next().inspect(|(name, _)| out.name(name.to_string().into()));
                match items.next().or(member.map(|(_, value)| value)) {
                    Some(value) => break value,
                    None => out.close(*bracket),
                }
                open.pop();
            };
        }
    }
}

macro_rules! value_from {
    ($($($type:ty),* => |$given:ident| $value:expr;)*) => {$($(
        impl<'a> From<$type> for Value<'a> {
            fn from($given: $type) -> Self {
                $value
            }
        }
    )*)*};
}

value_from! {
    bool => |truth| Self::Bool(truth);
    &'a str, &'a String, String => |text| Self::Text(text.into());
    &[u8] => |bytes| format!("\\x{}", hex::encode(bytes)).into();
    i8, i16, i32, i64, i128, u8, u16, u32, u64, u128 => |integer| Self::Number(integer.to_string().into());
    f32, f64 => |float| match float.is_finite() {
        true => Self::Number(format!("{float:?}").into()),
        false => float.to_string().replace("inf", "Infinity").into(),
    };
}

impl<'a, T: Into<Value<'a>>> From<Option<T>> for Value<'a> {
    fn from(option: Option<T>) -> Self {
        option.map_or(Self::Null, Into::into)
    }
}

/// Makes a [`Value::List`].
impl<'a, T: Into<Value<'a>>> FromIterator<T> for Value<'a> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut printer = Printer::default();
        self.emit(&mut printer);
        f.write_str(&printer.text)
    }
}
