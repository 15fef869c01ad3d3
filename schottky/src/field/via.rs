//! `via = Type`: a foreign type, stored as one of ours.

use super::{Field, layout::Layout, read::ReadField, reader::Reader, sink::Sink, style::Style};
use crate::{ErrorKind, error::Fault};
use core::marker::PhantomData;

/// The codec that stores a field as `Stored`, which has the codec `C`. With `OPTION`, the field is an `Option` and the
/// conversion applies to what it holds.
pub struct Via<Stored, C, const OPTION: bool>(PhantomData<(Stored, C)>);

impl<F, Stored, C> Field<Via<Stored, C, false>> for F
where
    Stored: Field<C> + for<'f> From<&'f F>,
{
    const LAYOUT: Layout = Stored::LAYOUT;
    type Presence = <Stored::Presence as super::Presence>::Wrapped;
    type Operand<'x>
        = &'x F
    where
        F: 'x;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_field<S: Sink>(&self, sink: &mut S, style: Style) {
        Stored::from(self).write_field(sink, style);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_operand<'x, S: Sink>(operand: &'x F, sink: &mut S, style: Style)
    where
        F: 'x,
    {
        Stored::from(operand).write_field(sink, style);
    }

    fn is_null_field(&self) -> bool {
        Stored::ELEMENT.nullable && Stored::from(self).is_null_field()
    }

    fn is_null_operand<'x>(operand: &'x F) -> bool
    where
        F: 'x,
    {
        Field::<Via<Stored, C, false>>::is_null_field(operand)
    }
}

impl<'de, M, F: TryFrom<Stored>, Stored: ReadField<'de, M, C>, C> ReadField<'de, M, Via<Stored, C, false>> for F {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_field(reader: &mut Reader<'de>, mode: &mut M, style: Style) -> Result<Self, Fault> {
        let start = *reader;
        F::try_from(Stored::read_field(reader, mode, style)?).map_err(|_| start.fault(ErrorKind::ConversionFailed))
    }
}

/// `<IsOption<T>>::ANSWER` tells whether `T` is an `Option`, even under an alias: the inherent constant wins over the
/// trait's.
pub struct IsOption<T: ?Sized>(PhantomData<T>);

impl<T> IsOption<Option<T>> {
    /// It is.
    pub const ANSWER: bool = true;
}

/// See [`IsOption`].
pub trait NotOption {
    /// It is not.
    const ANSWER: bool = false;
}

impl<T: ?Sized> NotOption for IsOption<T> {}
