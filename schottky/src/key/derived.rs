//! The layouts of a derived type, as a whole key and as a field. Generated code only lists the fields.

use super::{OrderedKey, skip};
use crate::{
    Error, ErrorKind,
    error::Fault,
    field::{
        fixed::{self, Fixed},
        layout::{Layout, MAX_DEPTH},
        read::{Owned, ReadField, Scratch},
        reader::Reader,
        sink::{Content, Sink},
        style::Style,
    },
};

/// The reverse of [`OrderedKey::write_fields`].
pub trait ReadFields<'de, M>: Sized {
    /// Reads a struct's fields, or an enum's rank and then its fields.
    fn read_fields(reader: &mut Reader<'de>, mode: &mut M, mask: u8) -> Result<Self, Fault>;
}

/// A struct, whose fields can be read one at a time.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no `view`",
    note = "an enum's fields depend on its variant, so decode the whole key"
)]
pub trait Viewable: OrderedKey {
    /// A view of `bytes`.
    fn new_view(bytes: &[u8]) -> Self::View<'_>;
}

#[cfg_attr(not(debug_assertions), inline(always))]
const fn is_enum<K: OrderedKey>() -> bool {
    const { matches!(K::DESCRIPTION, Layout::Enum { .. }) }
}

/// A struct is its literal and its fields. An enum is its literal and then itself as a field, `ASC NULLS LAST`.
pub(crate) struct WholeKey<'a, K>(pub &'a K);

impl<K: OrderedKey> Content for WholeKey<'_, K> {
    const IN_WORDS: bool = K::DESCRIPTION.has_only_small_fields() && K::DESCRIPTION.min_key_len() >= 8;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_to<S: Sink>(&self, sink: &mut S) {
        write_literal(const { K::DESCRIPTION.literal() }, sink, 0);
        if is_enum::<K>() {
            sink.tag(Style::INNER);
        }
        self.0.write_fields(sink, 0);
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn read_unterminated<'de, M, K>(reader: &mut Reader<'de>, mode: &mut M) -> Result<K, Fault>
where
    K: OrderedKey + ReadFields<'de, M>,
{
    reader.literal(const { K::DESCRIPTION.literal() }, 0)?;
    if is_enum::<K>() {
        reader.tag(Style::INNER)?;
    }
    K::read_fields(reader, mode, 0)
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn read_key<'de, M, K: OrderedKey + ReadFields<'de, M>>(bytes: &'de [u8], mode: &mut M) -> Result<K, Error> {
    // This one comparison lets the optimiser drop those of the fields.
    if bytes.len() < const { K::DESCRIPTION.min_key_len() } {
        return Err(skip::too_short(&K::DESCRIPTION, bytes));
    }
    let mut reader = Reader::new(bytes);
    let fault = match read_unterminated(&mut reader, mode) {
        Ok(key) if reader.remaining() == 0 => return Ok(key),
        Ok(_) => reader.fault(ErrorKind::TrailingBytes),
        Err(fault) => fault,
    };
    Err(skip::locate(&K::DESCRIPTION, bytes, fault))
}

/// A struct as a field is its whole key, escaped. An enum is not escaped, since its rank tells where it ends.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn write_derived<K: OrderedKey>(key: &K, sink: &mut impl Sink, style: Style) {
    if is_enum::<K>() {
        sink.tag(style);
        write_literal(const { K::DESCRIPTION.literal() }, sink, style.mask());
        key.write_fields(sink, style.mask());
    } else {
        sink.nested(
            style,
            #[inline(always)]
            |sink| WholeKey(key).write_to(sink),
        );
    }
}

/// The reverse of [`write_derived`].
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn read_derived<'de, M, K>(reader: &mut Reader<'de>, mode: &mut M, style: Style) -> Result<K, Fault>
where
    K: OrderedKey + ReadFields<'de, M>,
{
    if is_enum::<K>() {
        reader.tag(style)?;
        reader.literal(const { K::DESCRIPTION.literal() }, style.mask())?;
        K::read_fields(reader, mode, style.mask())
    } else {
        reader.nested(
            style,
            #[inline(always)]
            |reader| read_unterminated(reader, mode),
        )
    }
}

/// Writes constant bytes.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn write_literal(literal: &[u8], sink: &mut impl Sink, mask: u8) {
    if !literal.is_empty() {
        sink.put_slice(literal, mask);
    }
}

/// Writes an enum's rank.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn write_rank(rank: u32, sink: &mut impl Sink, mask: u8) {
    sink.put(rank.to_payload(), mask);
}

/// Reads an enum's rank, and gives with it the fault to report if no variant has it.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn read_rank(reader: &mut Reader<'_>, mask: u8) -> Result<(u32, Fault), Fault> {
    let unknown = Fault { kind: ErrorKind::UnknownRank, remaining: reader.remaining() };
    Ok((fixed::read_payload(reader, mask)?, unknown))
}

/// The rank of a discriminant.
///
/// # Panics
/// If it does not fit. That is a compile error in a constant.
#[must_use]
#[track_caller]
pub const fn rank(discriminant: i128) -> u32 {
    assert!(
        0 <= discriminant && discriminant <= u32::MAX as i128,
        "a variant's rank is its discriminant, which must fit `u32`; give it one from 0 to 4294967295"
    );
    discriminant as u32
}

/// Forces a description to be worked out, so that its mistakes, recursion among them, show where it is derived.
///
/// # Panics
/// If the type nests too deeply to be read back. That is a compile error in a constant.
#[track_caller]
pub const fn check_description(layout: &Layout) {
    assert!(layout.depth() <= MAX_DEPTH, "this key nests too deeply; flatten some of its fields");
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn read_one<'de, K: OrderedKey, T: ReadField<'de, M, C>, M, C, const N: usize>(
    bytes: &'de [u8],
    mode: &mut M,
) -> Result<T, Fault> {
    let (before, field) = const { (K::DESCRIPTION.fields().split_at(N).0, &K::DESCRIPTION.fields()[N]) };
    let mut reader = Reader::new(bytes);
    reader.literal(const { K::DESCRIPTION.literal() }, 0)?;
    skip::skip_fields(before, &mut reader, 0)?;
    reader.literal(field.literal, 0)?;
    T::read_field(&mut reader, mode, Style::new(field.order, 0))
}

/// Reads field `N` of a key.
#[inline]
pub fn view<'de, K: OrderedKey, T: ReadField<'de, Owned, C>, C, const N: usize>(bytes: &'de [u8]) -> Result<T, Error> {
    read_one::<K, T, Owned, C, N>(bytes, &mut Owned).map_err(|fault| skip::locate(&K::DESCRIPTION, bytes, fault))
}

/// Reads field `N` of a key, which may borrow.
#[inline]
pub fn view_in<'de, K: OrderedKey, T: ReadField<'de, Scratch<'de>, C>, C, const N: usize>(
    bytes: &'de [u8],
    scratch: &'de mut [u8],
) -> Result<T, Error> {
    let mut scratch = Scratch::new(scratch);
    read_one::<K, T, _, C, N>(bytes, &mut scratch).map_err(|fault| {
        let beyond = K::prefix_len(bytes, N + 1).map_or(0, |end| bytes.len() - end);
        scratch.explain(skip::locate(&K::DESCRIPTION, bytes, fault), beyond)
    })
}
