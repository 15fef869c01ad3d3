//! Several types of key in one store.

mod apart;

use crate::{
    Coder, Schema,
    error::{Error, ErrorKind, Result},
    printable::{excerpt, printable},
};

/// The schemas of one store, whose literals tell their keys apart.
///
/// ```
/// use schottky::OrderedKey;
/// use schottky_schema::{Keyspace, Schema};
///
/// #[derive(OrderedKey)]
/// struct Record { table: u32, #[key(prefix = b"*")] id: u64 }
///
/// #[derive(OrderedKey)]
/// struct Edge { table: u32, #[key(prefix = b"~")] from: u64, to: u64 }
///
/// let keyspace = Keyspace::new([Schema::of::<Record>(), Schema::of::<Edge>()])?;
/// let key = Edge { table: 1, from: 2, to: 3 }.to_vec();
/// assert_eq!(keyspace.schema_of(&key)?.name(), Some("Edge"));
/// # Ok::<(), schottky_schema::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Keyspace {
    coders: Vec<Coder>,
    names: Vec<String>,
}

impl Keyspace {
    /// The keyspace of these schemas.
    ///
    /// # Errors
    /// Naming the pair, unless each has a literal where the other has a different one, so that a scan passes over its keys; or as [`Coder::new`].
    pub fn new(schemas: impl IntoIterator<Item = Schema>) -> Result<Self> {
        let coders = schemas.into_iter().map(|schema| Coder::new(&schema)).collect::<Result<Vec<_>>>()?;
        let name_of = |(coder, number): (&Coder, usize)| match coder.schema().name() {
            Some(name) if coders.iter().filter(|other| other.schema().name() == Some(name)).count() == 1 => name.into(),
            name => format!("{} {number}", name.unwrap_or("schema")),
        };
        let keyspace = Self { names: coders.iter().zip(1..).map(name_of).collect(), coders };
        for pair in (0..keyspace.coders.len()).flat_map(|second| (0..second).map(move |first| [first, second])) {
            if !apart::are_apart(pair.map(|index| (keyspace.coders[index].schema(), keyspace.coders[index].format))) {
                let [a, b] = pair.map(|index| {
                    format!("`{}` ({})", keyspace.names[index], excerpt(&keyspace.coders[index].schema().to_string()))
                });
                return Err(Error::new(
                    ErrorKind::Overlap,
                    format_args!(
                        "no literal tells the keys of {a} from those of {b}; \
                         give them prefixes of which neither starts with the other, in front or after the fields that they share; \
                         a parent that has no further field can end with an empty one: `#[key(prefix = b\"!\")] end: ()`"
                    ),
                ));
            }
        }
        Ok(keyspace)
    }

    /// Each schema's name and coder, in the order given. One with no name is `schema 1`, `schema 2` and so on.
    pub fn coders(&self) -> impl ExactSizeIterator<Item = (&str, &Coder)> {
        self.names.iter().map(String::as_str).zip(&self.coders)
    }

    /// The position among [`coders`](Self::coders) of the one that reads `key`.
    ///
    /// ```
    /// let lists = ["compact, prefix 'u', user u8 not null", "compact, prefix 'p', post u8 not null"];
    /// let keyspace = schottky_schema::Keyspace::new(lists.map(|list| list.parse().unwrap()))?;
    /// let (_, coder) = keyspace.coders().nth(keyspace.position(b"p\x07")?).unwrap();
    /// assert_eq!(coder.decode(b"p\x07")?.to_string(), r#"{"post":7}"#);
    /// # Ok::<(), schottky_schema::Error>(())
    /// ```
    ///
    /// # Errors
    /// If none does, with the fault that was met by the schema that read furthest.
    pub fn position(&self, key: &[u8]) -> Result<usize> {
        let mut furthest = None::<(usize, Error)>;
        for (index, coder) in self.coders.iter().enumerate() {
            match coder.verify(key) {
                Ok(()) => return Ok(index),
                Err(error) if error.kind() == ErrorKind::TooLarge => return Err(error),
                Err(error) if furthest.as_ref().is_none_or(|(_, other)| other.offset() < error.offset()) => {
                    furthest = Some((index, error));
                }
                Err(_) => {}
            }
        }
        Err(match furthest {
            Some((index, error)) => error.explained(format_args!(
                "; the key fits no schema, and `{}` reads furthest",
                printable(&self.names[index])
            )),
            None => Error::new(ErrorKind::InvalidKey, "the key fits no schema, since there are none"),
        })
    }

    /// The schema of `key`.
    ///
    /// ```
    /// let lists = ["compact, prefix 'u', user u8 not null", "compact, prefix 'p', post u8 not null"];
    /// let keyspace = schottky_schema::Keyspace::new(lists.map(|list| list.parse().unwrap()))?;
    /// assert_eq!(keyspace.schema_of(b"u\x07")?.key_type().prefix(), b"u");
    /// assert!(keyspace.schema_of(b"x\x07").is_err());
    /// # Ok::<(), schottky_schema::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`position`](Self::position).
    pub fn schema_of(&self, key: &[u8]) -> Result<&Schema> {
        self.position(key).map(|index| self.coders[index].schema())
    }
}
