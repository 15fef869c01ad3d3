//! Integers, floats, `bool` and `char`.

use super::fixed::{Fixed, fixed_field};
use crate::{
    ErrorKind,
    format::scratch::Scratch,
    layout::{Domain, Scalar},
};
use core::{hint::select_unpredictable as select, num::NonZero};

/// Big-endian, with the sign bit flipped so that negative numbers come first. An unsigned type's `MIN` flips nothing.
macro_rules! integer_field {
    ($type:ty, $scalar:ident $(, $write:tt, $read:tt)?) => {
        impl Fixed<{ size_of::<$type>() }> for $type {
            const DUMMY: Option<&'static Self> = Some(&0);

            inlined!(
                fn to_payload(self) -> [u8; size_of::<Self>()] {
                    (self ^ Self::MIN).to_be_bytes()
                }

                fn from_payload(payload: [u8; size_of::<Self>()]) -> Result<Self, ErrorKind> {
                    Ok(Self::from_be_bytes(payload) ^ Self::MIN)
                }
            );
        }
        fixed_field!($type, Layout::Scalar(Scalar::$scalar) $(, $write, $read)?);

        impl Fixed<{ size_of::<$type>() }> for NonZero<$type> {
            inlined!(
                fn to_payload(self) -> [u8; size_of::<Self>()] {
                    self.get().to_payload()
                }

                fn from_payload(payload: [u8; size_of::<Self>()]) -> Result<Self, ErrorKind> {
                    Self::new(<$type>::from_payload(payload)?).ok_or(ErrorKind::OutOfDomain)
                }
            );
        }
        fixed_field!(NonZero<$type>, Layout::Narrowed(Scalar::$scalar, Domain::NonZero));
        super::sorted::ord_field!($type, NonZero<$type>);
    };
}

integer_field!(
    u8,
    U8,
    {
        const IS_BYTE: bool = true;

        #[cfg_attr(not(debug_assertions), inline(always))]
        fn sequence_as_bytes(sequence: &[u8]) -> Option<&[u8]> {
            Some(sequence)
        }
    },
    {
        inlined!(
            #[cfg(feature = "alloc")]
            fn read_vec<F: Format>(
                reader: &mut Reader<'de, F>,
                _: &mut M,
                style: Style,
            ) -> Result<alloc::vec::Vec<u8>, Fault> {
                reader.vec(style)
            }

            fn read_array<F: Format, const N: usize>(
                reader: &mut Reader<'de, F>,
                _: &mut M,
                style: Style,
            ) -> Result<[u8; N], Fault> {
                reader.scalar(&[], style)
            }

            fn borrow_slice<'a, F: Format>(
                reader: &mut Reader<'de, F>,
                scratch: &mut Scratch<'de>,
                style: Style,
            ) -> Option<Result<&'a [u8], Fault>>
            where
                'de: 'a,
            {
                Some(reader.bytes_in(style, scratch))
            }
        );
    }
);
integer_field!(u16, U16);
integer_field!(u32, U32);
integer_field!(u64, U64);
integer_field!(u128, U128);
integer_field!(i8, I8);
integer_field!(i16, I16);
integer_field!(i32, I32);
integer_field!(i64, I64);
integer_field!(i128, I128);

/// A positive float gains the top bit and a negative one is complemented, which puts their bits in numeric order. As in
/// PostgreSQL, the two zeros are one value, and so are all NaNs, above infinity.
macro_rules! float_field {
    ($type:ty, $bits:ty, $scalar:ident) => {
        const _: () = {
            const SIGN: $bits = 1 << (<$bits>::BITS - 1);

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn all_ones_if(condition: bool) -> $bits {
                <$bits>::from(condition).wrapping_neg()
            }

            impl Fixed<{ size_of::<$type>() }> for $type {
                const DUMMY: Option<&'static Self> = Some(&0.0);

                inlined!(
                    /// It uses integers only, since a CPU can be set to take tiny floats for zero.
                    fn to_payload(self) -> [u8; size_of::<Self>()] {
                        let bits = self.to_bits();
                        let ordered = select(bits > SIGN, !bits, bits | SIGN);
                        select(bits << 1 > Self::INFINITY.to_bits() << 1, <$bits>::MAX, ordered).to_be_bytes()
                    }

                    fn from_payload(payload: [u8; size_of::<Self>()]) -> Result<Self, ErrorKind> {
                        let ordered = <$bits>::from_be_bytes(payload);
                        let bits = ordered ^ (SIGN | all_ones_if(ordered < SIGN));
                        if bits != SIGN && bits & !SIGN <= Self::INFINITY.to_bits() {
                            Ok(Self::from_bits(bits))
                        } else if ordered == <$bits>::MAX {
                            Ok(Self::NAN)
                        } else {
                            Err(ErrorKind::NotCanonical)
                        }
                    }
                );
            }
        };
        fixed_field!($type, Layout::Scalar(Scalar::$scalar));
    };
}

float_field!(f32, u32, F32);
float_field!(f64, u64, F64);

impl Fixed<1> for bool {
    const DUMMY: Option<&'static Self> = Some(&false);

    inlined!(
        fn to_payload(self) -> [u8; 1] {
            [self.into()]
        }

        fn from_payload([byte]: [u8; 1]) -> Result<Self, ErrorKind> {
            if byte <= 1 { Ok(byte == 1) } else { Err(ErrorKind::OutOfDomain) }
        }
    );
}
fixed_field!(bool, Layout::Scalar(Scalar::Bool));

impl Fixed<4> for char {
    inlined!(
        fn to_payload(self) -> [u8; 4] {
            u32::from(self).to_payload()
        }

        fn from_payload(payload: [u8; 4]) -> Result<Self, ErrorKind> {
            Self::from_u32(u32::from_payload(payload)?).ok_or(ErrorKind::OutOfDomain)
        }
    );
}
fixed_field!(char, Layout::Scalar(Scalar::Char));
