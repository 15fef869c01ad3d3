//! The names of scalars and domains in a schema file. They are frozen, since the fingerprint covers them.

use crate::{
    error::{Error, Result},
    model::{ListKind, Type},
    printable::excerpt,
};
use schottky::__private::{Domain, Scalar};

/// Both directions of a naming. The `match` makes the compiler ask for the name of a new variant.
macro_rules! names {
    ($type:ident, $name_of:ident, $named:ident: $($variant:ident $name:literal,)*) => {
        pub(crate) fn $name_of(value: $type) -> &'static str {
            match value { $($type::$variant => $name,)* }
        }

        pub(crate) fn $named(name: &str) -> Option<$type> {
            match name { $($name => Some($type::$variant),)* _ => None }
        }
    };
}

/// Makes [`TypeKind`], with a variant for each scalar and then one for each other kind of type.
macro_rules! kinds {
    ($($scalar:ident $scalar_name:literal,)*; $($other:ident $name:literal,)*) => {
        names!(Scalar, scalar_name, scalar_named: $($scalar $scalar_name,)*);

        /// What kind of type a [`SchemaType`](crate::SchemaType) is. It prints as its name in a schema file.
        ///
        /// Collated text is `Text`, and bytes or a list of one length are `Bytes` or `List`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum TypeKind {
            $(#[doc = concat!("`", $scalar_name, "`")] $scalar,)*
            $(#[doc = concat!("`", $name, "`")] $other,)*
        }

        impl TypeKind {
            fn of_scalar(scalar: Scalar) -> Self {
                match scalar { $(Scalar::$scalar => Self::$scalar,)* }
            }

            fn name(self) -> &'static str {
                match self { $(Self::$scalar => $scalar_name,)* $(Self::$other => $name,)* }
            }
        }
    };
}

kinds!(
    Bool "bool", Char "codepoint",
    U8 "u8", U16 "u16", U32 "u32", U64 "u64", U128 "u128",
    I8 "i8", I16 "i16", I32 "i32", I64 "i64", I128 "i128",
    F32 "f32", F64 "f64", Decimal "decimal",
    Text "text", Bytes "bytes", BitString "bit_string", Jsonb "jsonb",
    Date "date", Time "time", ZonedTime "zoned_time", Timestamp "timestamp", Duration "duration", Interval "interval",
    Uuid "uuid", Mac48 "mac48", Mac64 "mac64", Lsn "lsn",
    IpAddress "ip_address", IpPrefix "ip_prefix", Network "network",
    Instant "instant", Elapsed "elapsed", SignedElapsed "signed_elapsed",
    CivilDate "civil_date", CivilTime "civil_time", CivilDateTime "civil_date_time",;
    Token "token", List "list", Set "set", Map "map", Array "array", Range "range", Multirange "multirange",
    Record "record", Enum "enum",
);

names!(Domain, domain_name, domain_named:
    NonZero "nonzero", Ipv4 "ipv4", Ipv6 "ipv6", RustDecimal "rust_decimal", Jiff "jiff", Time "time",
);

impl TypeKind {
    /// A link to a recursive type has none.
    pub(crate) fn of(ty: &Type) -> Option<Self> {
        Some(match ty {
            Type::Scalar(scalar, _) => Self::of_scalar(*scalar),
            Type::ByteArray(_) => Self::Bytes,
            Type::Token { .. } => Self::Token,
            Type::Collated(_) => Self::Text,
            Type::List(_, ListKind::Plain | ListKind::Sized(_)) => Self::List,
            Type::List(_, ListKind::Set) => Self::Set,
            Type::List(_, ListKind::Map) => Self::Map,
            Type::Array(_) => Self::Array,
            Type::Range(_) => Self::Range,
            Type::Multirange(_) => Self::Multirange,
            Type::Record { .. } => Self::Record,
            Type::Enum { .. } => Self::Enum,
            Type::Recursive(_) => return None,
        })
    }
}

impl std::fmt::Display for TypeKind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(self.name())
    }
}

/// The `type` of a schema file.
pub(crate) fn type_name(ty: &Type) -> &'static str {
    TypeKind::of(ty).map_or("recursive", TypeKind::name)
}

pub(crate) fn is_integer(scalar: Scalar) -> bool {
    use Scalar::*;
    matches!(scalar, U8 | U16 | U32 | U64 | U128 | I8 | I16 | I32 | I64 | I128)
}

/// `scalar`, narrowed to the domain of this name.
pub(crate) fn narrowed(scalar: Scalar, name: &str) -> Result<Type> {
    use Scalar::*;
    let applies = |domain: &Domain| match domain {
        Domain::NonZero => is_integer(scalar),
        Domain::Ipv4 | Domain::Ipv6 => matches!(scalar, IpAddress | IpPrefix | Network),
        Domain::RustDecimal => scalar == Decimal,
        Domain::Jiff | Domain::Time => scalar == Instant,
    };
    match domain_named(name).filter(applies) {
        Some(domain) => Ok(Type::Scalar(scalar, Some(domain))),
        None => Err(Error::unsupported(format_args!("`{}` has no domain {}", scalar_name(scalar), excerpt(name)))),
    }
}

pub(crate) fn unknown_type(name: &str) -> Error {
    Error::unsupported(format_args!("unknown type {}", excerpt(name)))
}
