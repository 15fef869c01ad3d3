//! The types that hold no other, and what each is made of.

/// One integer of a payload.
#[derive(Clone, Copy, Debug)]
pub struct Integer {
    /// In bytes.
    pub width: usize,
    pub signed: bool,
}

impl Integer {
    pub const U32: Self = unsigned(4);
    pub const I32: Self = signed(4);
}

const fn unsigned(width: usize) -> Integer {
    Integer { width, signed: false }
}

const fn signed(width: usize) -> Integer {
    Integer { width, signed: true }
}

enum Makeup {
    /// Bytes that every format leaves as they are.
    Opaque(usize),
    /// One or two.
    Integers(&'static [Integer]),
    Varying,
}

macro_rules! scalars {
    ($($($name:ident)|+ => $makeup:expr,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Scalar {
            $($($name,)+)*
        }

        impl Scalar {
            #[cfg_attr(not(debug_assertions), inline(always))]
            const fn makeup(self) -> Makeup {
                use Makeup::*;
                match self { $($(Self::$name)|+ => const { $makeup },)* }
            }
        }
    };
}

scalars! {
    Bool | U8 | I8 => Opaque(1),
    F32 => Opaque(4),
    Mac48 => Opaque(6),
    F64 | Mac64 => Opaque(8),
    Uuid => Opaque(16),
    U16 => Integers(&const { [unsigned(2)] }),
    U32 | Char => Integers(&const { [unsigned(4)] }),
    U64 | Lsn | CivilTime => Integers(&const { [unsigned(8)] }),
    U128 => Integers(&const { [unsigned(16)] }),
    I16 => Integers(&const { [signed(2)] }),
    I32 | Date | CivilDate => Integers(&const { [signed(4)] }),
    I64 | Time | Timestamp | Duration => Integers(&const { [signed(8)] }),
    I128 | Interval => Integers(&const { [signed(16)] }),
    ZonedTime | SignedElapsed => Integers(&const { [signed(8), signed(4)] }),
    Instant | CivilDateTime => Integers(&const { [signed(8), unsigned(4)] }),
    Elapsed => Integers(&const { [unsigned(8), unsigned(4)] }),
    Text | Bytes | Decimal | BitString | Jsonb | IpAddress | IpPrefix | Network => Varying,
}

impl Scalar {
    inlined!(
        /// The integers that the payload is made of.
        #[must_use]
        pub const fn integers(self) -> &'static [Integer] {
            if let Makeup::Integers(integers) = self.makeup() { integers } else { &[] }
        }

        /// The payload's length with every integer at its full width, if that never varies.
        #[must_use]
        pub const fn width(self) -> Option<usize> {
            match self.makeup() {
                Makeup::Opaque(width) => Some(width),
                Makeup::Integers([only]) => Some(only.width),
                Makeup::Integers([first, second]) => Some(first.width + second.width),
                _ => None,
            }
        }
    );
}

/// The part of a scalar's values that some Rust type can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Domain {
    NonZero,
    Ipv4,
    Ipv6,
    /// The decimals of the `rust_decimal` crate.
    RustDecimal,
    /// The instants of the `jiff` crate.
    Jiff,
    /// The instants of the `time` crate, which include those of `jiff`.
    Time,
}
