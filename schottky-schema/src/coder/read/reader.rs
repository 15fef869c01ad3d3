//! Reads a key column by column, as Rust values.

use super::{Check, Rows};
use crate::{
    Coder, Value,
    coder::{
        MAX_KEY_LEN,
        fit::{Fit, RustType},
        program::{Kind, Op},
        write::Encoder,
    },
    error::{Error, Result},
    json::Tree,
    model::Type,
};
use schottky::{
    __private::{Fault, Frame, Owned, ReadField, Reader, Scratch, Style, in_format, read_any_text},
    BorrowedField, ErrorKind, Field, OwnedField,
};

/// Reads the columns of a key in turn, from [`Coder::reader`], which has an example.
///
/// # Errors
/// Each call names the column if the key is damaged there, if the Rust type is not the column's or cannot hold the
/// value, or if no column is left. The reader then stays where it was.
#[derive(Clone, Debug)]
pub struct KeyReader<'c, 'k> {
    coder: &'c Coder,
    key: &'k [u8],
    rest: &'k [u8],
    /// The key's record or variant, once all that comes before its columns is read.
    holder: Option<&'c Op>,
    unread: &'c [Op],
}

impl Coder {
    /// A reader of the columns of `key`. It allocates nothing for scalars, text or bytes, but the values that it returns.
    ///
    /// ```
    /// let coder = schottky_schema::Coder::new(&"compact, id int8 not null, name text not null, rank int4 nulls last".parse()?)?;
    /// let mut reader = coder.reader(b"\x87Ada\0\x04");
    /// reader.skip()?;
    /// let (name, rank): (&str, Option<i32>) = (reader.read_in(&mut [])?, reader.read()?);
    /// reader.finish()?;
    /// assert_eq!((name, rank), ("Ada", None));
    /// # Ok::<(), schottky_schema::Error>(())
    /// ```
    #[inline]
    #[must_use]
    pub fn reader<'k>(&self, key: &'k [u8]) -> KeyReader<'_, 'k> {
        let (ty, mut reader) =
            (self.program.key(), KeyReader { coder: self, key, rest: key, holder: None, unread: &[] });
        if let Kind::Record(literal) = &ty.kind
            && key.len() <= MAX_KEY_LEN
            && (literal.is_empty() || key.starts_with(literal))
        {
            (reader.rest, reader.holder, reader.unread) = (&key[literal.len()..], Some(ty), self.program.parts(ty));
        }
        reader
    }
}

impl<'c, 'k> KeyReader<'c, 'k> {
    /// Reads the next column. An `Option<T>` reads any column of `T`, and a `T` any but a NULL.
    ///
    /// ```
    /// let coder = schottky_schema::Coder::new(&"compact, row u8 not null, name text not null".parse()?)?;
    /// let mut reader = coder.reader(b"\x07Ada\0");
    /// assert_eq!(reader.read::<Option<u8>>()?, Some(7));
    /// assert_eq!(reader.read::<String>()?, "Ada");
    /// # Ok::<(), schottky_schema::Error>(())
    /// ```
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn read<T: OwnedField>(&mut self) -> Result<T> {
        match self.plain_column::<T>() {
            Some(column) => self.read_here(column, &mut Owned),
            None => self.detached(Self::read_checked),
        }
    }

    /// Like [`read`](Self::read), for types that borrow. Text and bytes are borrowed from the key where they stand as they
    /// are, and otherwise from `scratch`, for which the key's length is enough unless the column is a nested value.
    ///
    /// ```
    /// let coder = schottky_schema::Coder::new(&"compact, name text desc not null".parse()?)?;
    /// let mut reader = coder.reader(b"\xbe\x9b\x9e\xff");
    /// assert_eq!(reader.read_in::<&str>(&mut [0; 4])?, "Ada");
    /// # Ok::<(), schottky_schema::Error>(())
    /// ```
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn read_in<'s, T: BorrowedField<'s>>(&mut self, scratch: &'s mut [u8]) -> Result<T>
    where
        'k: 's,
    {
        match self.plain_column::<T>() {
            Some(column) => self.read_here(column, &mut Scratch::new(scratch)),
            None => self.detached(|copy| copy.read_checked_in(scratch)),
        }
    }

    /// Reads the next column, of any type, as [`Coder::decode`] gives it.
    ///
    /// ```
    /// let coder = schottky_schema::Coder::new(&"compact, tags list(u8 not null) not null".parse()?)?;
    /// let mut reader = coder.reader(&[3, 7, 3, 9, 0]);
    /// assert_eq!(reader.read_value()?.to_string(), "[7,9]");
    /// # Ok::<(), schottky_schema::Error>(())
    /// ```
    pub fn read_value(&mut self) -> Result<Value<'c>> {
        let mut rows = Rows::<Tree>::default();
        self.walk(&mut rows).map(|end| self.advance(end)).map(|()| rows.out.finish())
    }

    /// Steps over the next column, and checks only what shows where it ends.
    ///
    /// ```
    /// let coder = schottky_schema::Coder::new(&"compact, name text not null, row u8 not null".parse()?)?;
    /// let mut reader = coder.reader(b"Ada\0\x07");
    /// reader.skip()?;
    /// assert_eq!((reader.position(), reader.read::<u8>()?), (4, 7));
    /// # Ok::<(), schottky_schema::Error>(())
    /// ```
    #[inline]
    pub fn skip(&mut self) -> Result<()> {
        self.detached(|copy| copy.walk(&mut Check::Ends).map(|end| copy.advance(end)))
    }

    /// Reads the variant's name, where the key is an enum. The variant's fields are then the columns.
    ///
    /// ```
    /// let coder = schottky_schema::Coder::new(&"compact, enum(Logout, Login(user u8 not null))".parse()?)?;
    /// let mut reader = coder.reader(&[1, 7]);
    /// assert_eq!((reader.read_variant()?, reader.read::<u8>()?), ("Login", 7));
    /// # Ok::<(), schottky_schema::Error>(())
    /// ```
    pub fn read_variant(&mut self) -> Result<&'c str> {
        let (program, ty) = (&*self.coder.program, self.coder.program.key());
        if self.holder.is_some() {
            return Err(Error::value("only a key that is an enum has a variant, and only at its start"));
        }
        let read = in_format!(program.format, F => {
            ty.envelope().read_key(&mut Reader::<F>::start(self.key), |reader, frame| Ok((frame.read_rank(reader)?.0, reader.remaining())))
        });
        let (rank, remaining) = read.ok().filter(|_| self.key.len() <= MAX_KEY_LEN).ok_or_else(|| self.no_column())?;
        let variant = program.variant_ranked(ty, rank).ok_or_else(|| self.no_column())?;
        (self.rest, self.holder, self.unread) =
            (&self.key[self.key.len() - remaining..], Some(variant), program.parts(variant));
        Ok(&variant.name)
    }

    /// How many bytes are read, so that the key up to there is a prefix of whole columns.
    #[inline]
    #[must_use]
    pub fn position(&self) -> usize {
        self.key.len() - self.rest.len()
    }

    /// Checks that no column is unread, and that no bytes follow the last.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn finish(self) -> Result<()> {
        match self.unread.first() {
            Some(column) => Err(self.coder.blame(Error::value("it has not been read"), column)),
            None if self.holder.is_some() && self.rest.is_empty() => Ok(()),
            None => Err(self.clone().no_column()),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn plain_column<T: Field>(&self) -> Option<&'c Op> {
        self.unread.first().filter(|column| RustType::is_plain::<T>(column))
    }

    /// Runs `work`, which is out of line, on a copy. The reader itself can then stay in registers on the quick path.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn detached<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let mut copy = self.clone();
        let outcome = work(&mut copy);
        (self.rest, self.unread) = (copy.rest, copy.unread);
        outcome
    }

    #[inline]
    fn advance(&mut self, end: usize) {
        (self.rest, self.unread) = (&self.key[end..], &self.unread[1..]);
    }

    fn walk(&self, client: &mut impl super::Client<'c>) -> Result<usize> {
        let column = self.unread.first().ok_or_else(|| self.no_column())?;
        self.coder
            .program
            .walk(self.key, self.position(), Some(column), client)
            .map_err(|error| self.coder.blame(error, column))
    }

    #[cold]
    fn no_column(&self) -> Error {
        self.coder.verify(self.key).err().unwrap_or_else(|| self.coder.no_column(self.holder))
    }

    /// The key's own damage if it has any there, and otherwise why a `T` cannot hold the column's value.
    #[cold]
    fn failure(&self, fault: Fault, rust: &str) -> Error {
        let advice = if fault.kind == ErrorKind::UnexpectedNull {
            &"a NULL needs an `Option`" as &dyn std::fmt::Display
        } else {
            &fault.kind
        };
        let unfit =
            || self.coder.blame(Error::value(format_args!("it cannot be read as `{rust}`: {advice}")), &self.unread[0]);
        self.walk(&mut Check::Values).err().unwrap_or_else(unfit)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_here<'s, M, T: Field + ReadField<'s, M>>(&mut self, column: &Op, mode: &mut M) -> Result<T>
    where
        'k: 's,
    {
        let read = in_format!(self.coder.format, F => {
            let mut reader = Reader::<F>::start(self.rest);
            // An `Option` would look for a tag that the column may not have.
            let read = match T::ELEMENT.nullable && !column.nullable {
                true => reader.tag(column.style).and_then(|()| T::read_field(&mut reader, mode, column.style.untagged())),
                false => T::read_field(&mut reader, mode, column.style.nullable_if(T::ELEMENT.nullable)),
            };
            read.map(|value| (value, reader.remaining()))
        });
        let (value, remaining) = read.map_err(|fault| self.clone().failure(fault, std::any::type_name::<T>()))?;
        (self.rest, self.unread) = (&self.rest[self.rest.len() - remaining..], &self.unread[1..]);
        Ok(value)
    }

    /// The column as a `T` would write it, with where it ends; or `None` if a `T` can be read from it as it is.
    fn converted(&self, rust: RustType) -> Result<Option<(Vec<u8>, usize)>> {
        let column = self.unread.first().ok_or_else(|| self.no_column())?;
        match (rust.fit(self.coder, column, false)?, &column.kind) {
            (Fit::Converted, kind) if !matches!(kind, Kind::Leaf(_)) => {
                let (own, mut bytes) = (rust.compile(self.coder.format), Vec::new());
                let end = self.walk(&mut Encoder::new(&own, own.part(own.key(), 0), &mut bytes, usize::MAX))?;
                Ok(Some((bytes, end)))
            }
            _ => Ok(None),
        }
    }

    #[inline(never)]
    fn read_checked<T: OwnedField>(&mut self) -> Result<T> {
        let converted = self.converted(RustType::of::<T>())?;
        self.read_any(converted.as_ref().map(|(bytes, end)| (&bytes[..], *end)), &mut Owned)
    }

    #[inline(never)]
    fn read_checked_in<'s, T: BorrowedField<'s>>(&mut self, scratch: &'s mut [u8]) -> Result<T>
    where
        'k: 's,
    {
        let Some((bytes, end)) = self.converted(RustType::of::<T>())? else {
            return self.read_any(None, &mut Scratch::new(scratch));
        };
        let short =
            || self.failure(Fault { kind: ErrorKind::ScratchTooSmall, remaining: 0 }, std::any::type_name::<T>());
        let (front, free) = scratch.split_at_mut_checked(bytes.len()).ok_or_else(short)?;
        front.copy_from_slice(&bytes);
        self.read_any(Some((front, end)), &mut Scratch::new(free))
    }

    fn read_any<'s, M, T: Field + ReadField<'s, M>>(
        &mut self,
        converted: Option<(&'s [u8], usize)>,
        mode: &mut M,
    ) -> Result<T>
    where
        'k: 's,
    {
        let (column, rust) = (&self.unread[0], RustType::of::<T>());
        let mut read = || {
            in_format!(self.coder.format, F => {
                if let Some((bytes, end)) = converted {
                    return Ok((T::read_field(&mut Reader::<F>::start(bytes), mode, Frame::KEY.part())?, end));
                }
                let (mut reader, style) = (Reader::<F>::start(self.rest), rust.turned(column.style));
                Frame::KEY.read_literal(&column.literal, &mut reader)?;
                let is_null = column.nullable && { reader }.null(style);
                let style: Style = if is_null { style } else { reader.tag(style).map(|()| style.untagged())? };
                let value = match &column.kind {
                    Kind::Leaf(Type::Collated(it)) if const { RustType::of::<T>().is_text() } && !is_null => {
                        read_any_text(it.collator, it.deterministic, &mut reader, mode, style)?
                    }
                    _ => T::read_field(&mut reader, mode, style)?,
                };
                Ok((value, self.key.len() - reader.remaining()))
            })
        };
        let (value, end) = read().map_err(|fault| self.failure(fault, rust.name()))?;
        self.advance(end);
        Ok(value)
    }
}
