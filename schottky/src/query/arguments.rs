//! The columns that `distinct_on` and `order_by` take.

use super::{Column, target::Target};
use crate::OrderedKey;

/// The leading fields of the key `K`: its first [`Column`], or a tuple of its first few, in order. The leading fields of a
/// variant count too. At run time, `schottky-schema`'s `Coder::leading` gives them. It is not for implementing by hand.
#[diagnostic::on_unimplemented(
    message = "these are not the leading fields of `{K}`",
    label = "a field before these is left out, or they are out of order",
    note = "name every field from the first, as in `distinct_on((f.tenant, f.label))`, or at run time use `coder.leading([..])`"
)]
pub trait LeadingColumns<K> {
    #[doc(hidden)]
    fn __last(&self) -> Target<K>;
}

#[diagnostic::do_not_recommend]
impl<K: OrderedKey, T, C, const VARIANT: usize> LeadingColumns<K> for Column<K, T, C, 0, VARIANT> {
    fn __last(&self) -> Target<K> {
        self.target()
    }
}

#[diagnostic::do_not_recommend]
impl<K, L: LeadingColumns<K>> LeadingColumns<K> for &L {
    fn __last(&self) -> Target<K> {
        L::__last(self)
    }
}

/// Implements the trait for the tuple of the columns in brackets and the next, and then for each longer one.
macro_rules! tuples {
    ([$($done:tt)*]) => {};
    ([$(($position:tt $field:ident $codec:ident))*] ($last:tt $last_field:ident $last_codec:ident) $($later:tt)*) => {
        #[diagnostic::do_not_recommend]
        impl<K: OrderedKey, $($field, $codec,)* $last_field, $last_codec, const VARIANT: usize> LeadingColumns<K>
            for ($(Column<K, $field, $codec, $position, VARIANT>,)* Column<K, $last_field, $last_codec, $last, VARIANT>,)
        {
            fn __last(&self) -> Target<K> {
                self.$last.target()
            }
        }

        tuples!([$(($position $field $codec))* ($last $last_field $last_codec)] $($later)*);
    };
}
tuples!([] (0 T0 C0) (1 T1 C1) (2 T2 C2) (3 T3 C3) (4 T4 C4) (5 T5 C5) (6 T6 C6) (7 T7 C7) (8 T8 C8) (9 T9 C9)
    (10 T10 C10) (11 T11 C11) (12 T12 C12) (13 T13 C13) (14 T14 C14) (15 T15 C15));

/// A field of the struct `K`, of any type: a [`Column`], or one from `schottky-schema`. It is not for implementing by hand.
#[diagnostic::on_unimplemented(
    message = "`order_by` takes one field of the struct `{K}`",
    note = "the fields after it break its ties, so name the first alone; a variant's field has no order among all the keys"
)]
pub trait ColumnOf<K> {
    #[doc(hidden)]
    fn __target(&self) -> Target<K>;
}

#[diagnostic::do_not_recommend]
impl<K: OrderedKey, T, C, const POSITION: usize> ColumnOf<K> for Column<K, T, C, POSITION, 0> {
    fn __target(&self) -> Target<K> {
        self.target()
    }
}

#[diagnostic::do_not_recommend]
impl<K, C: ColumnOf<K>> ColumnOf<K> for &C {
    fn __target(&self) -> Target<K> {
        C::__target(self)
    }
}
