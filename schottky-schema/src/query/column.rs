//! Conditions on one field.

use crate::{
    Coder, Schema, Value,
    error::{Error, ErrorKind, Result, join_path},
    model::{Field, ListKind, Type, Variant},
    printable::excerpt,
};
use schottky::{
    __private::{ColumnSpec, Comparand, Condition, Edge, Equal, Equivalent, Scalar, Sink, Style, Target, Within},
    Query,
    query::ColumnOf,
};
use std::{
    borrow::Borrow,
    convert::identity,
    fmt,
    ops::{Bound, RangeBounds},
};

/// A field of a schema's key, from [`Coder::column`]. Its conditions are those of a derived key's
/// [`Column`](schottky::query::Column), on [`Value`]s.
///
/// ```
/// use schottky_schema::{Coder, Value};
///
/// let coder = Coder::new(&"origin text not null, delay int4 desc nulls last".parse()?)?;
/// let from_jfk = coder.column("origin")?.is(Value::from("JFK"))?;
/// let late = from_jfk.and(coder.column("delay")?.within(Value::from(60)..)?);
/// assert!(late.matches(coder.encode(&Value::from_json(r#"["JFK", 75]"#)?)?)?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// Each method fails if it is given a value that is not of the field's type.
#[derive(Clone, Copy)]
pub struct Column<'c> {
    coder: &'c Coder,
    variant: Option<&'c Variant>,
    position: usize,
    /// Among all the key's own fields, counting through an enum's variants.
    index: usize,
    pub(super) field: &'c Field,
}

/// A constant's ascending payload, or the start of it.
#[derive(Clone, Copy)]
struct Payload<'a>(&'a [u8]);

impl Comparand for Payload<'_> {
    fn write<S: Sink>(self, sink: &mut S, style: Style) {
        sink.opaque(self.0, style);
    }

    fn is_null(self) -> bool {
        false
    }
}

/// The field's payload starts with these bytes.
impl Condition for Payload<'_> {
    fn side(&self, is_last: bool, _: bool) -> Option<Edge> {
        Some(Edge::including(is_last))
    }

    fn write_edge<S: Sink>(&self, _: bool, sink: &mut S, style: Style) {
        self.write(sink, style);
    }
}

pub(super) fn path(variant: Option<&Variant>, field: &Field) -> String {
    join_path(variant.map_or("", |variant| &variant.name), &field.name)
}

impl<'c> Column<'c> {
    pub(super) fn new(coder: &'c Coder, variant: Option<&'c Variant>, position: usize, field: &'c Field) -> Self {
        let index = coder.columns().take_while(|(_, _, other)| !std::ptr::eq(*other, field)).count();
        Self { coder, variant, position, index, field }
    }

    /// The field has this value. [`Value::Null`] finds its NULLs.
    ///
    /// ```
    /// # use schottky_schema::{Coder, Value};
    /// let coder = Coder::new(&"delay int4 desc nulls last".parse()?)?;
    /// let key = coder.encode(&Value::from_json("[null]")?)?;
    /// assert!(coder.column("delay")?.is(Value::Null)?.matches(&key)?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn is<'v>(&self, value: impl Borrow<Value<'v>>) -> Result<Query<Schema>> {
        self.any_of([value])
    }

    /// The field has one of these values, which may come in any order and may repeat.
    ///
    /// ```
    /// # use schottky_schema::{Coder, Value};
    /// let coder = Coder::new(&"origin text not null".parse()?)?;
    /// let key = coder.encode(&Value::from_json(r#"["JFK"]"#)?)?;
    /// assert!(coder.column("origin")?.any_of(["JFK", "LGA"].map(Value::from))?.matches(&key)?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn any_of<'v>(&self, values: impl IntoIterator<Item: Borrow<Value<'v>>>) -> Result<Query<Schema>> {
        let payloads = values.into_iter().map(|value| self.payload(value.borrow(), identity));
        let payloads = payloads.collect::<Result<Vec<_>>>()?;
        let possible = payloads.iter().filter(|payload| payload.is_some() || self.field.options.nullable);
        Ok(self.__target().any_of(possible.map(|payload| Equal(payload.as_deref().map(Payload)))))
    }

    /// The field is within these bounds, which are in the order of the values, whatever the field's direction. For
    /// collated text, a bound stands for all that is equivalent to it.
    ///
    /// ```
    /// # use schottky_schema::{Coder, Value};
    /// let coder = Coder::new(&"delay int4 desc nulls last".parse()?)?;
    /// let key = coder.encode(&Value::from_json("[75]")?)?;
    /// assert!(coder.column("delay")?.within(Value::from(60)..Value::from(120))?.matches(&key)?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn within<'v>(&self, bounds: impl RangeBounds<Value<'v>>) -> Result<Query<Schema>> {
        self.bounded([bounds.start_bound(), bounds.end_bound()], Style::for_bound)
    }

    /// The field, which is plain text, bytes or a list of any length, starts with `stem`.
    ///
    /// ```
    /// # use schottky_schema::{Coder, Value};
    /// let coder = Coder::new(&"origin text not null".parse()?)?;
    /// let key = coder.encode(&Value::from_json(r#"["JFK"]"#)?)?;
    /// assert!(coder.column("origin")?.starts_with(Value::from("JF"))?.matches(&key)?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn starts_with<'v>(&self, stem: impl Borrow<Value<'v>>) -> Result<Query<Schema>> {
        let is_string = matches!(self.field.ty.as_scalar(), Some((Scalar::Text | Scalar::Bytes, _)));
        if !is_string && !matches!(self.field.ty, Type::List(_, ListKind::Plain)) {
            return Err(self.not_for("a stem is for plain text, bytes and lists"));
        }
        let stem = self.payload(stem.borrow(), Style::left_open)?;
        Ok(stem.map_or_else(|| self.unknown(), |stem| self.__target().meeting(Payload(&stem))))
    }

    /// The field is equal to this text by its collation.
    ///
    /// ```
    /// # use schottky_schema::{Coder, Value};
    /// let coder = Coder::new(&"name text collate uca1400_nfc_ai_ci not null".parse()?)?;
    /// let key = coder.encode(&Value::from_json(r#"["Åsa"]"#)?)?;
    /// assert!(coder.column("name")?.equivalent(Value::from("asa"))?.matches(&key)?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn equivalent<'v>(&self, text: impl Borrow<Value<'v>>) -> Result<Query<Schema>> {
        if !matches!(self.field.ty, Type::Collated(_)) {
            return Err(self.not_for("`equivalent` is for collated text"));
        }
        match self.payload(text.borrow(), Style::for_bound)? {
            Some(image) => Ok(self.__target().meeting(Equivalent(Some(Payload(&image))))),
            None => self.is(Value::Null),
        }
    }

    /// `restyle` decides whether collated text compares by its image alone.
    pub(super) fn bounded(&self, bounds: [Bound<&Value>; 2], restyle: fn(Style) -> Style) -> Result<Query<Schema>> {
        let mut payloads = [None, None];
        for (bound, payload) in bounds.iter().zip(&mut payloads) {
            if let Bound::Included(value) | Bound::Excluded(value) = bound {
                let Some(bytes) = self.payload(value, restyle)? else { return Ok(self.unknown()) };
                *payload = Some(bytes);
            }
        }
        let [low, high] = [0, 1].map(|end| bounds[end].map(|_| Payload(payloads[end].as_deref().unwrap_or_default())));
        Ok(self.__target().meeting(Within::new(low, high, self.field.options.order.is_descending())))
    }

    /// A comparison with NULL.
    pub(super) fn unknown(&self) -> Query<Schema> {
        self.__target().unknown()
    }

    fn payload(&self, value: &Value, restyle: fn(Style) -> Style) -> Result<Option<Vec<u8>>> {
        let payload =
            (!matches!(value, Value::Null)).then(|| self.coder.payload(self.index, self.field, value, restyle));
        payload.transpose().map_err(|error| self.blame(error))
    }

    pub(super) fn blame(&self, error: Error) -> Error {
        error.within(&path(self.variant, self.field))
    }

    pub(super) fn not_for(&self, rule: &str) -> Error {
        let found = excerpt(&self.field.ty.to_string());
        self.blame(Error::new(ErrorKind::InvalidQuery, format_args!("{rule}, and not for {found}")))
    }
}

impl ColumnOf<Schema> for Column<'_> {
    fn __target(&self) -> Target<Schema> {
        let (format, literal) = (self.coder.format, self.coder.schema().key().literal());
        let (rank, column) = (self.variant.map(|variant| variant.rank), self.position);
        Target::new(self.coder.key_type(), ColumnSpec { format, literal, rank, column, options: self.field.options })
    }
}

impl fmt::Debug for Column<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Column").field(&path(self.variant, self.field)).finish()
    }
}
