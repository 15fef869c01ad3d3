//! A derived type as a whole key and as a field. Generated code only lists the fields.

use super::{
    OrderedKey,
    skip::SkipMode,
    walk::{locate, pass_fields, too_short},
};
use crate::{
    Error, ErrorKind, KeyFormat,
    field::{
        prelude::*,
        read::{Owned, last_varying_in},
    },
    format::{Content, Frame, depth::Unreadable, frame::Envelope, scratch::Scratch},
    layout::{Recursion, nesting::MAX_NESTING},
};

/// The reverse of [`OrderedKey::write_fields`].
pub trait ReadFields<'de, M>: Sized {
    /// Reads a struct's fields, or an enum's rank and then its fields.
    fn read_fields<F: Format>(reader: &mut Reader<'de, F>, mode: &mut M, frame: Frame) -> Result<Self, Fault>;
}

/// Gives `T` through `[(); CHECK]`. If the derive's constant `CHECK` fails to compile, the compiler stops at this type, and
/// does not go on to follow a cycle of bounds.
pub trait Checked<T: ?Sized> {
    /// `T`.
    type As: ?Sized;
}

impl<T: ?Sized> Checked<T> for [(); 0] {
    type As = T;
}

/// A key type with `'a` for each of its lifetimes. A table names its key type with `'static`, but a decoded key
/// borrows for less than that.
pub trait Reborrow<'a> {
    /// That type.
    type As;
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

inlined!(
    pub(crate) const fn envelope<K: OrderedKey>() -> Envelope<'static> {
        const { Envelope { literal: K::DESCRIPTION.literal(), is_enum: matches!(K::DESCRIPTION, Layout::Enum { .. }) } }
    }

    /// The description of a whole key: a record or an enum, perhaps inside a `Recursive`.
    #[must_use]
    pub const fn root<K: OrderedKey>() -> &'static Layout {
        const {
            check_key(&K::DESCRIPTION, format_of::<K>());
            &K::__ROOT
        }
    }
);

/// The format of a whole key.
#[must_use]
pub const fn format_of<K: OrderedKey>() -> KeyFormat {
    K::__Format::NAME
}

/// What stands for a recursive type, declared at `place`, wherever it is a field.
#[must_use]
pub const fn recursion<K: OrderedKey>(place: &'static str, declares_literal: bool) -> Recursion {
    Recursion {
        name: K::TYPE_NAME,
        identity: (place, core::any::type_name::<K>),
        layout: || const { &K::DESCRIPTION },
        declares_literal,
    }
}

/// Refuses a key that could be written and not read back. In a constant, each panic is a compile error.
///
/// # Panics
/// If it nests too deeply, or is of format 1 and holds a recursive type.
#[track_caller]
pub const fn check_key(description: &Layout, format: KeyFormat) {
    let unreadable = format.cannot_hold(description);
    assert!(
        !matches!(unreadable, Some(Unreadable::Recursive)),
        "a key of format 1 cannot hold a recursive type; make the key compact, with `#[key(compact)]`"
    );
    assert!(
        unreadable.is_none() && description.nesting().types <= MAX_NESTING,
        "this key nests too deeply; flatten some of its fields"
    );
}

/// The part of [`check_key`] that holds in every format.
///
/// # Panics
/// If it nests too deeply.
#[track_caller]
pub const fn check_field(layout: &Layout) {
    check_key(layout, KeyFormat::Compact);
}

/// Calls `run`. In a debug build that gives one variant of a recursive enum a stack frame of its own, so that each level
/// of a deep value takes less stack.
#[inline(always)]
pub fn apart<T>(run: impl FnOnce() -> T) -> T {
    run()
}

pub(crate) struct WholeKey<'a, K>(pub &'a K);

impl<K: OrderedKey> Content for WholeKey<'_, K> {
    const IN_WORDS: bool = {
        let sizes = K::__Format::SIZES;
        sizes.has_only_small_fields(root::<K>()) && sizes.shortest_key(root::<K>()) >= 8
    };
    const IS_NUMBERS: bool = K::__Format::SIZES.has_only_numbers(root::<K>());
    const TAIL: usize = if let Some((_, tail)) = K::__Format::SIZES.last_varying_field(root::<K>()) { tail } else { 0 };
    const RECURS: bool = root::<K>().nesting().holds_recursion;

    inlined!(
        fn write_to<S: Sink>(&self, sink: &mut S) {
            const { root::<K>() };
            envelope::<K>().write_key(
                sink,
                #[inline(always)]
                |sink, frame| self.0.write_fields(sink, frame),
            );
        }

        fn lend<R>(&self, work: impl FnOnce(&Self) -> R) -> R {
            work(&Self(self.0))
        }
    );
}

inlined!(
    pub(crate) fn read_key<'de, M, K: OrderedKey + ReadFields<'de, M>>(
        bytes: &'de [u8],
        mode: &mut M,
    ) -> Result<K, Error> {
        // This one comparison lets the optimiser drop those of the fields.
        if bytes.len() < const { K::__Format::SIZES.shortest_key(&K::DESCRIPTION) } {
            return Err(too_short::<K::__Format>(root::<K>(), bytes));
        }
        // Compact integers are loaded differently from a key of under eight bytes. With a copy of the code for each case,
        // the optimiser tests that once, and not for every field.
        if WholeKey::<K>::IS_NUMBERS && bytes.len() < 8 {
            return read_whole::<M, K, true>(bytes, mode);
        }
        read_whole::<M, K, false>(bytes, mode)
    }

    /// `SHORT` does nothing but keep the optimiser from merging the two copies that `read_key` makes.
    fn read_whole<'de, M, K: OrderedKey + ReadFields<'de, M>, const SHORT: bool>(
        bytes: &'de [u8],
        mode: &mut M,
    ) -> Result<K, Error> {
        let mut reader = Reader::<K::__Format>::start(bytes);
        let fault = match envelope::<K>().read_key(
            &mut reader,
            #[inline(always)]
            |reader, frame| K::read_fields(reader, mode, frame),
        ) {
            Ok(key) if reader.remaining() == 0 => return Ok(key),
            Ok(_) => reader.fault(ErrorKind::TrailingBytes),
            Err(fault) => fault,
        };
        Err(locate::<K::__Format>(root::<K>(), bytes, fault))
    }

    /// Writes a derived type as a field.
    pub fn write_derived<K: OrderedKey, S: Sink>(key: &K, sink: &mut S, style: Style) {
        envelope::<K>().write(
            sink,
            style,
            #[inline(always)]
            |sink, frame| key.write_fields(sink, frame),
        );
    }

    /// The reverse of [`write_derived`].
    pub fn read_derived<'de, M, K, F: Format>(
        reader: &mut Reader<'de, F>,
        mode: &mut M,
        style: Style,
    ) -> Result<K, Fault>
    where
        K: OrderedKey + ReadFields<'de, M>,
    {
        envelope::<K>().read(
            reader,
            style,
            #[inline(always)]
            |reader, frame| K::read_fields(reader, mode, frame),
        )
    }

    /// The index of `K`'s last field of varying length, and how many bytes of the key follow it, if that is known in
    /// `frame`.
    #[must_use]
    pub const fn last_varying<K: OrderedKey, F: Format>(frame: Frame) -> Option<(usize, usize)> {
        last_varying_in(frame, const { F::SIZES.last_varying_field(&K::DESCRIPTION) })
    }
);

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

#[cfg_attr(not(debug_assertions), inline(always))]
fn read_one<'de, K: OrderedKey, T: ReadField<'de, M, C>, M, C, const N: usize>(
    bytes: &'de [u8],
    mode: &mut M,
) -> Result<T, Fault> {
    let field = const { &K::DESCRIPTION.fields()[N] };
    let mut reader = pass_fields::<K>(bytes, N, SkipMode::FindEnd, |_, _, _| {})?;
    Frame::KEY.read_literal(field.literal, &mut reader)?;
    T::read_field(&mut reader, mode, Frame::KEY.style(field.options))
}

/// Reads field `N` of a key.
#[inline]
pub fn view<'de, K: OrderedKey, T: ReadField<'de, Owned, C>, C, const N: usize>(bytes: &'de [u8]) -> Result<T, Error> {
    read_one::<K, T, Owned, C, N>(bytes, &mut Owned).map_err(|fault| locate::<K::__Format>(root::<K>(), bytes, fault))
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
        scratch.explain(locate::<K::__Format>(root::<K>(), bytes, fault), beyond)
    })
}
