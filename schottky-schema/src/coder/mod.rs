//! Coding from a schema alone. The layouts are the runtime's; this only chooses among them.

mod bind;
mod decode;
mod explain;
mod scalar;
mod trace;
mod typed;

use crate::{
    Schema, Value,
    error::{Error, Result},
    model::Type,
};
use decode::Decoding;
pub use explain::Explanation;
use schottky::{
    __private::{KEY_FORMAT, append},
    Builder, Order,
};
use std::ops::Range;
use trace::Trace;
use typed::WholeKey;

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
    root: Type,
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

impl Coder {
    /// The coder for `schema`.
    ///
    /// # Errors
    /// If the schema's key format or collation data is not this build's, so that its keys would come out differently.
    pub fn new(schema: &Schema) -> Result<Self> {
        let differ = |what, recorded, ours| {
            Error::unsupported(format_args!("the schema has {what} `{recorded}`, and this build has `{ours}`"))
        };
        if schema.key_format != KEY_FORMAT {
            return Err(differ("key format", schema.key_format.to_string(), KEY_FORMAT.to_string()));
        }
        schema.root.visit(0, &mut |ty, _| match ty {
            Type::Collated(collation) if !collation.has_data_of_this_build() => {
                Err(differ("collation data", collation.data(), collation.data_of_this_build()))
            }
            _ => Ok(()),
        })?;
        Ok(Self { root: schema.root.clone() })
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
        let row = bind::row(&self.root, row)?;
        let mut short = [0; 512];
        let mut builder = Builder::new(&mut short);
        builder.push(&WholeKey(&row), Order::AscNullsLast);
        match builder.finish() {
            Ok(key) => out.extend_from_slice(key),
            Err(error) => {
                admit_len(error.needed().unwrap_or(usize::MAX))?;
                append(&row, out);
            }
        }
        Ok(())
    }

    /// The row that [`encode`](Self::encode) turns into this key.
    ///
    /// # Errors
    /// If there is none, with the field and the offset of the fault; or if the key passes 4 MiB, or its text 16 MiB.
    pub fn decode(&self, key: &[u8]) -> Result<Value<'_>> {
        admit_len(key.len())?;
        Decoding::new(key).key(&self.root, key)
    }

    /// Each of the key's own fields, with its span. Those of an enum are its rank and then its variant's fields.
    ///
    /// # Errors
    /// As [`decode`](Self::decode).
    pub fn decode_fields(&self, key: &[u8]) -> Result<Vec<DecodedField<'_>>> {
        admit_len(key.len())?;
        let mut decoding = Decoding::new(key);
        decoding.fields = Some(Vec::new());
        decoding.key(&self.root, key)?;
        Ok(decoding.fields.unwrap_or_default())
    }

    /// What each byte of the key is, as far as it can be read.
    #[must_use]
    pub fn explain<'k>(&self, key: &'k [u8]) -> Explanation<'k> {
        let mut decoding = Decoding::new(key);
        decoding.trace = Some(Box::new(Trace::new(key)));
        let error = admit_len(key.len()).and_then(|()| decoding.key(&self.root, key)).err();
        Explanation::new(key, decoding.trace.map(|trace| trace.pieces).unwrap_or_default(), error)
    }
}
