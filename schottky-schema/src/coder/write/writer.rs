//! Writes a key column by column, from Rust values.

use super::{
    Encoder, Source,
    encoder::{Piece, Styled, too_long},
};
use crate::{
    Coder, Value,
    coder::{
        MAX_KEY_LEN,
        fit::{Fit, RustType},
        leaf::Leaf,
        program::{Kind, Op},
    },
    error::{Error, Result},
};
use schottky::{
    __private::{Content, Format, Frame, Reader, Sink, Style, append, append_if_room, in_format, lend_text},
    Field, KeyFormat,
};
use std::mem::ManuallyDrop;

/// Appends a key to a vector, a column at a time, from [`Coder::writer`], which has an example.
///
/// Unless [`finish`](Self::finish) succeeds, dropping it leaves the vector as it was.
///
/// # Errors
/// Each call names the column if the Rust type is not the column's, if the column cannot hold the value, or if no column
/// is left. Then nothing is written. A key has at most 4 MiB.
#[derive(Debug)]
#[must_use = "the key is taken back unless `finish` is called"]
pub struct KeyWriter<'a, 'o> {
    pub(super) coder: &'a Coder,
    format: KeyFormat,
    out: &'o mut Vec<u8>,
    start: usize,
    /// The key's record or variant, once that is known.
    holder: Option<&'a Op>,
    pub(super) unwritten: &'a [Op],
    /// Whether a value was pushed for which there was no column.
    has_surplus: bool,
}

/// A value to be written in a column's style. The column decides whether it has a tag, even if the value is an `Option`.
struct InColumn<'a, T: ?Sized>(&'a T, Style);

impl<T: Field + ?Sized> Content for InColumn<'_, T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_to<S: Sink>(&self, sink: &mut S) {
        if self.0.is_null_field() {
            return sink.null(self.1);
        }
        // Format 1 tags every field. Saying so lets the compiler drop the test of whether this column is nullable.
        sink.tag(self.1.nullable_if(S::Format::SIZES.tags_every_field));
        self.0.write_field(sink, self.1.untagged());
    }
}

impl Coder {
    /// A writer of one key at the end of `out`. The schema supplies each column's direction, NULLs, collation and literal.
    /// It allocates nothing for scalars, text or bytes.
    ///
    /// ```
    /// let coder = schottky_schema::Coder::new(&"compact, id int8 not null, name text not null, rank int4 nulls last".parse()?)?;
    /// let mut key = Vec::new();
    /// let mut writer = coder.writer(&mut key);
    /// writer.push(&7_i64)?;
    /// writer.push("Ada")?;
    /// writer.push_null()?;
    /// writer.finish()?;
    /// assert_eq!(key, b"\x87Ada\0\x04");
    /// # Ok::<(), schottky_schema::Error>(())
    /// ```
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn writer<'o>(&self, out: &'o mut Vec<u8>) -> KeyWriter<'_, 'o> {
        let start = out.len();
        let mut writer = KeyWriter {
            coder: self,
            format: self.format,
            out,
            start,
            holder: None,
            unwritten: &[],
            has_surplus: false,
        };
        match &self.program.ops[0] {
            ty @ Op { kind: Kind::Record(literal), .. } if literal.is_empty() => {
                (writer.holder, writer.unwritten) = (Some(ty), self.program.parts(ty))
            }
            _ => writer.detached(|copy| copy.begin()),
        }
        writer
    }
}

impl<'a> KeyWriter<'a, '_> {
    /// Writes the next column. A value needs no `Some` for a nullable column, and may have one for any.
    ///
    /// ```
    /// let coder = schottky_schema::Coder::new(&"rank int4 nulls last".parse()?)?;
    /// let mut key = Vec::new();
    /// let mut writer = coder.writer(&mut key);
    /// assert!(writer.push(&7_i64).is_err());
    /// writer.push(&7_i32)?;
    /// writer.finish()?;
    /// assert_eq!(coder.decode(&key)?.to_string(), r#"{"rank":7}"#);
    /// # Ok::<(), schottky_schema::Error>(())
    /// ```
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn push<T: Field + ?Sized>(&mut self, value: &T) -> Result<()> {
        if let [column, rest @ ..] = self.unwritten
            && RustType::is_plain::<T>(column)
            && (column.nullable || !value.is_null_field())
            && in_format!(self.format, F => append_if_room::<F>(&InColumn(value, column.style), self.out))
        {
            self.unwritten = rest;
            return Ok(());
        }
        self.detached(|copy| copy.push_checked(value))
    }

    /// Writes NULL in the next column, whatever its type.
    ///
    /// ```
    /// let coder = schottky_schema::Coder::new(&"rank int4 nulls last".parse()?)?;
    /// let mut key = Vec::new();
    /// let mut writer = coder.writer(&mut key);
    /// writer.push_null()?;
    /// writer.finish()?;
    /// assert_eq!(coder.decode(&key)?.to_string(), r#"{"rank":null}"#);
    /// # Ok::<(), schottky_schema::Error>(())
    /// ```
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn push_null(&mut self) -> Result<()> {
        if let [column @ Op { nullable: true, plain: Some(_), .. }, rest @ ..] = self.unwritten
            && in_format!(self.format, F => append_if_room::<F>(&InColumn(&None::<u8>, column.style), self.out))
        {
            self.unwritten = rest;
            return Ok(());
        }
        self.detached(|copy| copy.push_value(&Value::Null))
    }

    /// Writes the next column, of any type, from a value as [`Coder::encode`] takes it.
    ///
    /// ```
    /// let coder = schottky_schema::Coder::new(&"day date not null".parse()?)?;
    /// let mut key = Vec::new();
    /// let mut writer = coder.writer(&mut key);
    /// writer.push_value(&"2024-02-29".into())?;
    /// writer.finish()?;
    /// assert_eq!(coder.decode(&key)?.to_string(), r#"{"day":"2024-02-29"}"#);
    /// # Ok::<(), schottky_schema::Error>(())
    /// ```
    pub fn push_value(&mut self, value: &Value<'_>) -> Result<()> {
        self.push_with(|encoder| encoder.put_source(Source::Value(value)))
    }

    /// Chooses the variant, where the key is an enum. The variant's fields are then the columns.
    ///
    /// ```
    /// let coder = schottky_schema::Coder::new(&"enum(Logout, Login(user u8 not null))".parse()?)?;
    /// let mut key = Vec::new();
    /// let mut writer = coder.writer(&mut key);
    /// writer.push_variant("Login")?;
    /// writer.push(&7_u8)?;
    /// writer.finish()?;
    /// assert_eq!(coder.decode(&key)?.to_string(), r#"{"Login":{"user":7}}"#);
    /// # Ok::<(), schottky_schema::Error>(())
    /// ```
    pub fn push_variant(&mut self, name: &str) -> Result<()> {
        if self.holder.is_some() {
            return Err(Error::value("only a key that is an enum has a variant, and only at its start"));
        }
        let program = &*self.coder.program;
        let variant = program.variant_named(program.key(), name)?;
        let rank = Styled(Piece::Rank(Frame::KEY, variant.rank().unwrap_or_default()), variant.style);
        in_format!(program.format, F => append::<F>(&rank, self.out));
        (self.holder, self.unwritten) = (Some(variant), program.parts(variant));
        Ok(())
    }

    /// Keeps the key, if each column has had one value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn finish(mut self) -> Result<()> {
        match self.unwritten.first() {
            Some(column) => return Err(self.coder.blame(Error::value("it is missing"), column)),
            None if self.holder.is_none() || self.has_surplus => return Err(self.coder.no_column(self.holder)),
            None if self.out.len() - self.start > MAX_KEY_LEN => return Err(too_long()),
            None => self.start = self.out.len(),
        }
        Ok(())
    }

    /// Runs `work`, which is out of line, on a copy. The writer itself can then stay in registers on the quick path.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn detached<T>(&mut self, work: impl FnOnce(&mut KeyWriter<'a, '_>) -> T) -> T {
        let mut copy = ManuallyDrop::new(KeyWriter { out: &mut *self.out, ..*self });
        let outcome = work(&mut copy);
        (self.holder, self.unwritten, self.has_surplus) = (copy.holder, copy.unwritten, copy.has_surplus);
        outcome
    }

    /// Writes the key's own literal, and finds its columns unless it is an enum.
    fn begin(&mut self) {
        let (program, ty) = (&*self.coder.program, self.coder.program.key());
        self.out.extend_from_slice(ty.envelope().literal);
        if !ty.envelope().is_enum {
            (self.holder, self.unwritten) = (Some(ty), program.parts(ty));
        }
    }

    fn column(&mut self) -> Result<&'a Op> {
        self.has_surplus |= self.unwritten.is_empty() && self.holder.is_some();
        self.unwritten.first().ok_or_else(|| self.coder.no_column(self.holder))
    }

    /// Lets `write` write the next column after its literal, or takes it all back.
    #[inline]
    pub(super) fn push_with(&mut self, write: impl FnOnce(&mut Encoder<'a, '_>) -> Result<()>) -> Result<()> {
        let (column, before) = (self.column()?, self.out.len());
        if !column.literal.is_empty() {
            self.out.extend_from_slice(&column.literal);
        }
        let written = write(&mut Encoder::new(&self.coder.program, column, self.out, self.start + MAX_KEY_LEN));
        written.map(|()| self.unwritten = &self.unwritten[1..]).map_err(|error| {
            self.out.truncate(before);
            self.coder.blame(error, column)
        })
    }

    #[inline(never)]
    fn push_checked<T: Field + ?Sized>(&mut self, value: &T) -> Result<()> {
        let (column, rust, format) = (self.column()?, RustType::of::<T>(), self.coder.format);
        let (fit, part) = (rust.fit(self.coder, column, true)?, (column, column.style));
        self.push_with(|encoder| match &column.kind {
            _ if value.is_null_field() => encoder.null(part),
            Kind::Leaf(_) if const { RustType::of::<T>().is_text() } => {
                let mut written = Ok(());
                lend_text(value, |text| written = encoder.put_leaf(part, &Leaf::Text(text.into())));
                written
            }
            _ if fit == Fit::Same => encoder.append(&InColumn(value, rust.turned(column.style))),
            // The bytes are the column's, and only its limits are left to check.
            Kind::Leaf(ty) => {
                let start = encoder.out.len();
                encoder.append(&InColumn(value, rust.turned(column.style)))?;
                let leaf = in_format!(format, F => Leaf::read(ty, &mut Reader::<F>::start(&encoder.out[start..]), column.style));
                let leaf = leaf.map_err(|fault| Error::value(fault.kind))?;
                leaf.check_limits(ty, column.modifier)
            }
            _ => {
                let (own, mut bytes) = (rust.compile(format), Vec::new());
                let field = own.part(own.key(), 0);
                Encoder::new(&own, field, &mut bytes, MAX_KEY_LEN).append(&InColumn(value, rust.turned(field.style)))?;
                own.walk(&bytes, 0, Some(field), encoder).map(drop)
            }
        })
    }
}

impl Drop for KeyWriter<'_, '_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.out.truncate(self.start);
    }
}
