//! Stepping through a whole key's own fields, by its description.

use super::{
    OrderedKey,
    derived::root,
    skip::{SkipMode, read_variant, skip_field, skip_member},
};
use crate::{
    Error, ErrorKind,
    error::Fault,
    format::{Format, Frame, Reader},
    layout::{
        FieldDescription,
        outline::{Member, Outline, Structure},
    },
};

/// What a [`Walk`] comes to next.
pub enum Next<'a, O> {
    /// An enum's rank, which is its field 0.
    Rank,
    /// A field.
    Member(Member<'a, O>),
}

/// A place between two of a key's own fields.
pub struct Walk<'k, O, F: Format> {
    key: &'k [u8],
    pub(crate) reader: Reader<'k, F>,
    /// The record or the enum.
    outline: O,
    /// `None` until an enum's rank is passed.
    variant: Option<usize>,
    member: usize,
}

impl<'k, 'a, O: Outline<'a>, F: Format> Walk<'k, O, F> {
    inlined!(
        /// A walk at the start of `key`, and the type's literal, which comes first.
        pub fn before(mut outline: O, key: &'k [u8]) -> (Self, &'a [u8]) {
            let mut reader = Reader::start(key);
            if let Structure::Recursive(inner) = outline.structure() {
                // The key itself is one of the values that the limit counts.
                (outline, reader) = (inner, reader.recursive(|inside| Ok(*inside)).unwrap_or(reader));
            }
            let (literal, variant) = match outline.structure() {
                Structure::Enum { literal } => (literal, None),
                Structure::Record { literal } => (literal, Some(0)),
                _ => (&[][..], Some(0)),
            };
            (Self { key, reader, outline, variant, member: 0 }, literal)
        }

        /// A walk that has passed the type's literal.
        pub fn start(outline: O, key: &'k [u8]) -> Result<Self, Fault> {
            let (mut walk, literal) = Self::before(outline, key);
            Frame::KEY.read_literal(literal, &mut walk.reader).map(|()| walk)
        }

        /// How many bytes are passed.
        pub fn offset(&self) -> usize {
            self.key.len() - self.reader.remaining()
        }

        /// `None` after the last field.
        pub fn peek(&self) -> Option<Next<'a, O>> {
            match self.variant {
                Some(variant) => self.outline.member(variant, self.member).map(Next::Member),
                None => Some(Next::Rank),
            }
        }

        /// Steps over a field and its literal.
        pub fn step(&mut self, skip_mode: SkipMode) -> Result<(), Fault> {
            match self.peek().ok_or_else(|| self.reader.fault(ErrorKind::NoSuchField))? {
                Next::Rank => self.variant = Some(read_variant(self.outline, &mut self.reader, Frame::KEY)?),
                Next::Member(member) => {
                    skip_member(&member, &mut self.reader, Frame::KEY, skip_mode)?;
                    self.member += 1;
                }
            }
            Ok(())
        }
    );
}

/// Steps over the first `count` fields of a key that is a derived struct, and tells `note` of each: its number, where it
/// starts after its literal, and where it ends.
///
/// The first eight steps are unrolled, so that each one's description is a constant, and folds into a few checks.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn pass_fields<K: OrderedKey>(
    key: &[u8],
    count: usize,
    skip_mode: SkipMode,
    mut note: impl FnMut(usize, usize, usize),
) -> Result<Reader<'_, K::__Format>, Fault> {
    let mut reader = Walk::<_, K::__Format>::start(root::<K>(), key)?.reader;
    macro_rules! pass {
        ($index:expr, $field:expr) => {
            let (field, start): (&FieldDescription, _) = ($field, key.len() - reader.remaining());
            Frame::KEY.read_literal(field.literal, &mut reader)?;
            let style = Frame::KEY.style(field.options);
            skip_field(&field.layout, field.options.nullable, &mut reader, style, skip_mode)?;
            note($index, start + field.literal.len(), key.len() - reader.remaining());
        };
    }
    macro_rules! written_out {
        ($($index:literal)*; $later:literal) => {
            $(if const { $index < K::DESCRIPTION.fields().len() } && $index < count {
                pass!($index, &const { K::DESCRIPTION.fields() }[$index]);
            })*
            if const { $later < K::DESCRIPTION.fields().len() } {
                for index in $later..count {
                    pass!(index, &const { K::DESCRIPTION.fields() }[index]);
                }
            }
        };
    }
    written_out!(0 1 2 3 4 5 6 7; 8);
    Ok(reader)
}

/// Where the first `fields` fields of a key end.
#[inline]
pub fn prefix_len<'a, F: Format>(outline: impl Outline<'a>, key: &[u8], fields: usize) -> Result<usize, Error> {
    let walk = || {
        let mut walk = Walk::<_, F>::start(outline, key)?;
        (0..fields).try_for_each(|_| walk.step(SkipMode::FindEnd))?;
        Ok(walk.offset())
    };
    walk().map_err(|fault: Fault| match fault.kind {
        ErrorKind::NoSuchField => fault.into_error(key),
        _ => locate::<F>(outline, key, fault),
    })
}

/// The error for a key that is too short to hold its fields, so that stepping over them must fail.
#[cold]
#[inline(never)]
pub(super) fn too_short<'a, F: Format>(outline: impl Outline<'a>, key: &[u8]) -> Error {
    let error = prefix_len::<F>(outline, key, usize::MAX).err().filter(|error| error.kind() != ErrorKind::NoSuchField);
    error.unwrap_or(Error::new(ErrorKind::Truncated).at(key.len()))
}

/// Names the field in which a fault lies. Doing that afterwards keeps it off the path of a key that is sound.
#[cold]
#[inline(never)]
pub fn locate<'a, F: Format>(outline: impl Outline<'a>, key: &[u8], fault: Fault) -> Error {
    let error = fault.into_error(key);
    let Ok(mut walk) = Walk::<_, F>::start(outline, key) else { return error };
    for index in 0.. {
        let name = match walk.peek() {
            Some(Next::Rank) => Some(&"(rank)"),
            Some(Next::Member(member)) => member.name,
            None => break,
        };
        if walk.step(SkipMode::FindEnd).is_err() || walk.offset() > fault.offset(key) {
            return error.in_field(index, name);
        }
    }
    error
}
