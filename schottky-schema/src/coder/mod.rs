//! Coding from a schema alone. The layouts are the runtime's; this only chooses among them.

mod fit;
mod leaf;
mod outline;
mod program;
mod read;
mod scalar;
mod write;

pub(crate) use outline::Outlined;
pub(crate) use program::Program;
pub use read::{Explanation, KeyReader};
pub use write::KeyWriter;

use crate::{
    Schema, Value,
    error::{Error, Result},
    json::{Printer, Tree, Valid},
    model::{Field, Type},
    query::SchemaKeyType,
};
use program::Op;
use read::{Check, Rows};
use schottky::{
    __private::{FieldOptions, Frame, Style, in_format},
    KeyFormat, Order,
};
use std::{
    mem,
    ops::Range,
    sync::{Arc, OnceLock},
};
use write::{Encoder, Source};

const MAX_KEY_LEN: usize = 4 << 20;
const MAX_ROW_LEN: usize = 16 << 20;

// The keys of the objects that stand for values with no text form.
const IMAGE: &str = "image";
const ELEMENTS: &str = "elements";
const LENGTHS: &str = "lengths";
const LOWER_BOUNDS: &str = "lower_bounds";

/// Encodes and decodes the keys of a [`Schema`], with no Rust type. The bytes are those that the derive writes.
///
/// [`writer`](Self::writer) and [`reader`](Self::reader) take and give Rust values, and are by far the quickest.
///
/// ```
/// use schottky_schema::{Coder, Value};
///
/// let coder = Coder::new(&"day date not null, price numeric desc nulls last".parse()?)?;
/// let key = coder.encode(&Value::from_json(r#"["2024-02-29", 7.50]"#)?)?;
/// assert_eq!(coder.decode(&key)?.to_string(), r#"{"day":"2024-02-29","price":"7.5"}"#);
/// # Ok::<(), schottky_schema::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Coder {
    pub(crate) schema: Arc<Schema>,
    pub(crate) format: KeyFormat,
    pub(crate) program: Arc<Program>,
    /// It is made for the first query, since its fingerprint takes time.
    pub(crate) key_type: OnceLock<Arc<SchemaKeyType>>,
}

/// One of a key's own fields, from [`Coder::decode_fields`].
///
/// ```
/// let coder = schottky_schema::Coder::new(&"row u8 not null, taken bool not null".parse()?)?;
/// let fields = coder.decode_fields(&[0, 7, 0, 1])?;
/// assert_eq!((fields[1].name, fields[1].span.clone()), ("taken", 2..4));
/// # Ok::<(), schottky_schema::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DecodedField<'s> {
    /// The field's name. It is empty for an enum's rank, whose value is the variant's name.
    pub name: &'s str,
    /// Where it lies in the key, with its tag and any prefix of its own.
    pub span: Range<usize>,
    /// Its value.
    pub value: Value<'s>,
}

fn row_too_long() -> Error {
    Error::too_large(format_args!("the row has more than {MAX_ROW_LEN} bytes of text"))
}

impl Coder {
    /// Compiles `schema`. Keep the coder: a clone of it is cheap.
    ///
    /// # Errors
    /// If the schema's key format or collation data is not one of this build's, so that its keys would come out differently.
    pub fn new(schema: &Schema) -> Result<Self> {
        let differ = |what, recorded, ours| {
            Error::unsupported(format_args!("the schema has {what} `{recorded}`, and this build has `{ours}`"))
        };
        let format =
            schema.format().ok_or_else(|| differ("key format", schema.key_format.to_string(), "1` and `2".into()))?;
        schema.visit(&mut |ty| match ty {
            Type::Collated(collation) if !collation.has_data_of_this_build() => {
                Err(differ("collation data", collation.data(), collation.data_of_this_build()))
            }
            _ => Ok(()),
        })?;
        Ok(Self {
            schema: Arc::new(schema.clone()),
            format,
            program: Arc::new(Program::new(schema, format)),
            key_type: OnceLock::new(),
        })
    }

    /// The schema that it was made for.
    #[must_use]
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// The key of a row: an array of its fields, an object of them by name, or a value of the enum that the key is.
    ///
    /// ```
    /// # use schottky_schema::{Coder, Value};
    /// let coder = Coder::new(&"compact, row u8 not null, taken bool not null".parse()?)?;
    /// assert_eq!(coder.encode(&Value::List(vec![7.into(), true.into()]))?, [7, 1]);
    /// assert_eq!(coder.encode(&Value::from_json(r#"{"taken": true, "row": 7}"#)?)?, [7, 1]);
    /// # Ok::<(), schottky_schema::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a field is missing, unknown or repeated, a value does not fit its type, or the key would pass 4 MiB.
    pub fn encode(&self, row: &Value<'_>) -> Result<Vec<u8>> {
        let mut key = Vec::new();
        self.append_to(row, &mut key).map(|()| key)
    }

    /// Appends the key of a row to `out`.
    ///
    /// ```
    /// # use schottky_schema::{Coder, Value};
    /// let coder = Coder::new(&"compact, row u8 not null, taken bool not null".parse()?)?;
    /// let mut out = vec![b's'];
    /// coder.append_to(&Value::from_json("[7, true]")?, &mut out)?;
    /// assert_eq!(out, [b's', 7, 1]);
    /// # Ok::<(), schottky_schema::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`encode`](Self::encode). Then nothing is appended.
    pub fn append_to(&self, row: &Value<'_>, out: &mut Vec<u8>) -> Result<()> {
        self.writer(out).write_row(Source::Value(row))
    }

    /// Appends the key of a row that is JSON text. It is quicker than going through a [`Value`], and takes far less memory.
    ///
    /// ```
    /// let coder = schottky_schema::Coder::new(&"compact, row u8 not null, taken bool not null".parse()?)?;
    /// let (mut key, mut row) = (Vec::new(), String::new());
    /// coder.encode_json("[7, true]", &mut key)?;
    /// coder.decode_json(&key, &mut row)?;
    /// assert_eq!((&*key, &*row), (&[7, 1][..], r#"{"row":7,"taken":true}"#));
    /// # Ok::<(), schottky_schema::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Value::from_json`] and [`encode`](Self::encode). Then nothing is appended.
    pub fn encode_json(&self, row: &str, out: &mut Vec<u8>) -> Result<()> {
        let row = Valid::row(row)?;
        if self.writer(out).write_flat_row(row.tokens()).is_some() {
            return Ok(());
        }
        self.writer(out).write_row(Source::Json(row.index()?.root()))
    }

    /// The ascending payload of a value of `field`, which is the key's own field `index`, counting through an enum's variants.
    pub(crate) fn payload(
        &self,
        index: usize,
        field: &Field,
        value: &Value,
        restyle: fn(Style) -> Style,
    ) -> Result<Vec<u8>> {
        let (mut payload, column) = (Vec::new(), self.program.columns().nth(index).expect("the key has this field"));
        let ascending = FieldOptions { order: Order::AscNullsLast, nullable: false, ..field.options };
        let mut encoder = Encoder::new(&self.program, column, &mut payload, MAX_KEY_LEN);
        (encoder.style, encoder.checks_limits) = (restyle(Frame::KEY.style(ascending).untagged()), false);
        encoder.put_source(Source::Value(value)).map(|()| payload)
    }

    /// The row that [`encode`](Self::encode) turns into this key.
    ///
    /// ```
    /// # use schottky_schema::{Coder, Value};
    /// let coder = Coder::new(&"compact, row u8 not null, taken bool not null".parse()?)?;
    /// assert_eq!(coder.decode(&[7, 1])?, Value::from_json(r#"{"row": 7, "taken": true}"#)?);
    /// assert_eq!(coder.decode(&[7, 2]).unwrap_err().path(), Some("taken"));
    /// # Ok::<(), schottky_schema::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is none, with the field and the offset of the fault; or if the key passes 4 MiB, or its text 16 MiB.
    pub fn decode(&self, key: &[u8]) -> Result<Value<'_>> {
        let mut rows = Rows::<Tree>::default();
        self.program.walk(key, 0, None, &mut rows).map(|_| rows.out.finish())
    }

    /// Appends that row to `out` as JSON on one line, with no [`Value`] in between.
    ///
    /// ```
    /// # use schottky_schema::Coder;
    /// let coder = Coder::new(&"compact, row u8 not null, taken bool not null".parse()?)?;
    /// let mut row = String::new();
    /// coder.decode_json(&[7, 1], &mut row)?;
    /// assert_eq!(row, r#"{"row":7,"taken":true}"#);
    /// # Ok::<(), schottky_schema::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`decode`](Self::decode), or if the JSON would pass 16 MiB. Then nothing is appended.
    pub fn decode_json(&self, key: &[u8], out: &mut String) -> Result<()> {
        let (start, mut rows) = (out.len(), Rows::<Printer>::default());
        mem::swap(out, &mut rows.out.text);
        let walked = self.program.walk(key, 0, None, &mut rows);
        *out = rows.out.text;
        walked
            .and_then(|_| if out.len() - start > MAX_ROW_LEN { Err(row_too_long()) } else { Ok(()) })
            .inspect_err(|_| out.truncate(start))
    }

    /// Whether this is a key of the schema.
    pub(crate) fn verify(&self, key: &[u8]) -> Result<()> {
        self.program.walk(key, 0, None, &mut Check::Values).map(drop)
    }

    /// Each of the key's own fields, with its span. Those of an enum are its rank and then its variant's fields.
    ///
    /// ```
    /// # use schottky_schema::Coder;
    /// let coder = Coder::new(&"compact, row u8 not null, taken bool not null".parse()?)?;
    /// let fields = coder.decode_fields(&[7, 1])?;
    /// assert_eq!((fields[1].name, &fields[1].value, &fields[1].span), ("taken", &true.into(), &(1..2)));
    /// # Ok::<(), schottky_schema::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`decode`](Self::decode).
    pub fn decode_fields(&self, key: &[u8]) -> Result<Vec<DecodedField<'_>>> {
        // The limits are for the row as a whole.
        self.decode(key)?;
        let (mut reader, mut fields, mut start) =
            (self.reader(key), Vec::new(), self.program.key().envelope().literal.len());
        let mut holder = self.program.key();
        if holder.envelope().is_enum {
            holder = self.program.variant_named(holder, reader.read_variant()?)?;
            fields.push(DecodedField {
                name: "",
                span: mem::replace(&mut start, reader.position())..start,
                value: (&holder.name).into(),
            });
        }
        for Op { name, .. } in self.program.parts(holder) {
            let value = reader.read_value()?;
            fields.push(DecodedField { name, span: mem::replace(&mut start, reader.position())..start, value });
        }
        Ok(fields)
    }

    /// What each byte is, of a key, of a prefix of keys or of a range's bound, as far as it can be read.
    ///
    /// ```
    /// # use schottky_schema::Coder;
    /// let coder = Coder::new(&"compact, row u8 not null, taken bool not null".parse()?)?;
    /// assert!(coder.explain(&[7, 1]).to_string().contains("taken"));
    /// # Ok::<(), schottky_schema::Error>(())
    /// ```
    #[must_use]
    pub fn explain<'k>(&self, key: &'k [u8]) -> Explanation<'k> {
        Explanation::new(key, |bytes| in_format!(self.format, F => read::trace::<F>(&self.program, bytes)))
    }

    /// Names `column`, with its variant, in `error`.
    #[cold]
    fn blame(&self, error: Error, column: &Op) -> Error {
        let holds = |op: &&Op| {
            op.rank().is_some() && self.program.parts(op).as_ptr_range().contains(&std::ptr::from_ref(column))
        };
        error
            .within(&column.name)
            .within(self.program.parts(self.program.key()).iter().find(holds).map_or("", |op| &op.name))
    }

    /// The error for a value that has no column: it follows the last one of `holder`, or for `None`, no variant is chosen yet.
    #[cold]
    fn no_column(&self, holder: Option<&Op>) -> Error {
        match holder.map(|holder| self.program.parts(holder).last()) {
            Some(Some(last)) => self.blame(Error::value("it is the last column, and no value can follow it"), last),
            Some(None) => Error::value("the key has no columns"),
            None => Error::value("the key is an enum, so its variant comes first"),
        }
    }
}
