//! Coding from a schema alone. The layouts are the runtime's; this only chooses among them.

mod decode;
mod encode;
mod explain;
mod scalar;
mod trace;

use crate::{
    Schema, Value,
    depth::{Limit, walk_within},
    error::{Error, Result},
    json::{Discard, Printer, Tree, Valid},
    model::{Field, Type},
    query::Shape,
};
use decode::Decoding;
pub(crate) use encode::variant_named;
use encode::{Encoding, Source};
pub use explain::Explanation;
use explain::Reading;
use schottky::{__private::Style, KeyFormat};
use std::{
    ops::Range,
    sync::{Arc, OnceLock},
};
use trace::Trace;

const MAX_KEY_LEN: usize = 4 << 20;
const MAX_ROW_LEN: usize = 16 << 20;

// The keys of the objects that stand for values with no text form.
const IMAGE: &str = "image";
const ELEMENTS: &str = "elements";
const LENGTHS: &str = "lengths";
const LOWER_BOUNDS: &str = "lower_bounds";

/// Encodes and decodes the keys of a [`Schema`], with no Rust type. The bytes are those that the derive writes.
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
    /// It waits for the first query, since it takes a fingerprint.
    pub(crate) shape: OnceLock<Arc<Shape>>,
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

fn admit_len(len: usize) -> Result<()> {
    if len > MAX_KEY_LEN {
        return Err(Error::too_large(format_args!("a key of {len} bytes is longer than the limit of {MAX_KEY_LEN}")));
    }
    Ok(())
}

fn row_too_long() -> Error {
    Error::too_large(format_args!("the row has more than {MAX_ROW_LEN} bytes of text"))
}

impl Coder {
    /// The coder for `schema`.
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
        Ok(Self { schema: Arc::new(schema.clone()), format, shape: OnceLock::new() })
    }

    /// The schema that it was made for.
    #[must_use]
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// The key of a row: an array of its fields, an object of them by name, or a value of the enum that the key is.
    ///
    /// # Errors
    /// If a field is missing, unknown or repeated, a value does not fit its type, or the key would pass 4 MiB.
    pub fn encode(&self, row: &Value<'_>) -> Result<Vec<u8>> {
        let mut key = Vec::new();
        self.append_to(row, &mut key).map(|()| key)
    }

    /// Appends the key of a row to `out`.
    ///
    /// # Errors
    /// As [`encode`](Self::encode). Then nothing is appended.
    pub fn append_to(&self, row: &Value<'_>, out: &mut Vec<u8>) -> Result<()> {
        self.append(Source::Value(row), out)
    }

    /// The same for a row as JSON text. It is quicker than going through a [`Value`], and takes far less memory.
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
        self.append(Source::Json(Valid::row(row)?.index()?.root()), out)
    }

    fn append(&self, row: Source, out: &mut Vec<u8>) -> Result<()> {
        walk_within(&Limit::JSON, |depth| Encoding::new(&self.schema, self.format).key(row, out, depth))
    }

    /// The ascending payload of a value of one of the key's own fields, in the style that `restyle` makes.
    pub(crate) fn payload(&self, field: &Field, value: &Value, restyle: fn(Style) -> Style) -> Result<Vec<u8>> {
        walk_within(&Limit::JSON, |depth| {
            Encoding::new(&self.schema, self.format).alone(field, Source::Value(value), restyle, depth)
        })
    }

    /// The row that [`encode`](Self::encode) turns into this key.
    ///
    /// # Errors
    /// If there is none, with the field and the offset of the fault; or if the key passes 4 MiB, or its text 16 MiB.
    pub fn decode(&self, key: &[u8]) -> Result<Value<'_>> {
        self.tree(key, None)
    }

    fn tree(&self, key: &[u8], mut ends: Option<&mut Vec<usize>>) -> Result<Value<'_>> {
        admit_len(key.len())?;
        walk_within(&Limit::JSON, |depth| {
            let mut tree = Tree::default();
            let mut decoding = Decoding::new(&self.schema, key, &mut tree, depth);
            ends.iter_mut().for_each(|ends| ends.clear());
            decoding.ends = ends.as_deref_mut();
            decoding.key(self.format).map(|()| tree.finish())
        })
    }

    /// Appends that row to `out` as JSON on one line, with no [`Value`] in between.
    ///
    /// # Errors
    /// As [`decode`](Self::decode), or if the JSON would pass 16 MiB. Then nothing is appended.
    pub fn decode_json(&self, key: &[u8], out: &mut String) -> Result<()> {
        admit_len(key.len())?;
        let start = out.len();
        walk_within(&Limit::JSON, |depth| {
            let mut printer = Printer::new(out, MAX_ROW_LEN);
            let decoded = Decoding::new(&self.schema, key, &mut printer, depth).key(self.format);
            decoded
                .and(if printer.is_too_long() { Err(row_too_long()) } else { Ok(()) })
                .inspect_err(|_| out.truncate(start))
        })
    }

    /// Whether this is a key of the schema.
    pub(crate) fn verify(&self, key: &[u8]) -> Result<()> {
        admit_len(key.len())?;
        walk_within(&Limit::JSON, |depth| Decoding::new(&self.schema, key, &mut Discard, depth).key(self.format))
    }

    /// Each of the key's own fields, with its span. Those of an enum are its rank and then its variant's fields.
    ///
    /// # Errors
    /// As [`decode`](Self::decode).
    pub fn decode_fields(&self, key: &[u8]) -> Result<Vec<DecodedField<'_>>> {
        let (mut ends, mut named) = (Vec::new(), Vec::new());
        let (mut row, mut fields) = (self.tree(key, Some(&mut ends))?, self.schema.key().fields());
        if let Type::Enum { variants, .. } = self.schema.key() {
            let name;
            (name, row) = match row {
                Value::Text(name) => (name, Value::Null),
                Value::Object(mut members) => members.remove(0),
                _ => unreachable!("an enum's value is a name or an object"),
            };
            fields = &variant_named(variants, &name)?.fields;
            named.push(("", Value::Text(name)));
        }
        if let Value::Object(members) = row {
            named.extend(fields.iter().zip(members).map(|(field, (_, value))| (&*field.name, value)));
        }
        let field = |((name, value), ends): (_, &[usize])| DecodedField { name, span: ends[0]..ends[1], value };
        Ok(named.into_iter().zip(ends.windows(2)).map(field).collect())
    }

    /// What each byte is, of a key, of a prefix of keys or of a range's bound, as far as it can be read.
    #[must_use]
    pub fn explain<'k>(&self, key: &'k [u8]) -> Explanation<'k> {
        Explanation::new(key, |bytes| self.trace(bytes))
    }

    fn trace(&self, key: &[u8]) -> Reading {
        let (mut trace, mut fault) = (Trace::new(key), None);
        let decoded = walk_within(&Limit::JSON, |depth| {
            admit_len(key.len())?;
            trace = Trace::new(key);
            let out = &mut Discard;
            let mut decoding = Decoding::new(&self.schema, key, out, depth);
            decoding.trace = Some(&mut trace);
            let decoded = decoding.key(self.format);
            fault = decoding.fault;
            decoded
        });
        let ran_out = fault.is_some_and(|fault| {
            use schottky::ErrorKind::{MissingTerminator, Truncated};
            fault.remaining == 0 && matches!(fault.kind, Truncated | MissingTerminator)
        });
        Reading { pieces: trace.pieces, error: decoded.err(), ran_out }
    }
}
