//! Derives in surroundings that would trip careless generated code.
#![forbid(unsafe_code, rust_2018_idioms)]
#![deny(missing_docs, unused, unreachable_pub, clippy::all, clippy::pedantic, clippy::nursery)]

macro_rules! keys {
    ($($runtime:tt)*) => {
        /// A struct.
        #[derive($($runtime)*::OrderedKey)]
        #[key(crate = $($runtime)*, prefix = b"s")]
        pub(crate) struct Struct<'a, T> {
            #[key(desc, collate = "bin")]
            pub(crate) new: &'a ::core::primitive::str,
            #[key(nulls_first)]
            pub(crate) is_value: ::core::option::Option<T>,
            #[key(via = ::core::primitive::u16)]
            pub(crate) to_string: Foreign,
        }

        /// An enum.
        #[derive($($runtime)*::OrderedKey)]
        #[key(crate = $($runtime)*)]
        pub(crate) enum Enum {
            Ok(Newtype),
            None,
        }

        /// A newtype.
        #[derive($($runtime)*::OrderedKey)]
        #[key(crate = $($runtime)*, transparent)]
        pub(crate) struct Newtype(pub(crate) ::core::primitive::i8);

        pub(crate) struct Foreign;

        impl ::core::convert::From<&Foreign> for ::core::primitive::u16 {
            fn from(_: &Foreign) -> Self {
                7
            }
        }

        #[::core::prelude::v1::test]
        fn derives_work() {
            let key = Struct { new: "", is_value: ::core::option::Option::Some(Enum::Ok(Newtype(0))), to_string: Foreign };
            ::core::assert_eq!($($runtime)*::OrderedKey::encoded_len(&key), 22);
            ::core::assert_eq!($($runtime)*::OrderedKey::to_vec(&Enum::None), [0, 0, 0, 0, 1]);
        }
    };
}

#[allow(clippy::redundant_pub_crate)]
mod without_a_prelude {
    #![no_implicit_prelude]
    keys!(::schottky);
}

#[allow(clippy::redundant_pub_crate)]
mod renamed_and_shadowed {
    use ::schottky as renamed;

    macro_rules! shadow {
        ($($name:ident)*) => {$(
            #[allow(dead_code, non_camel_case_types)]
            struct $name;
        )*};
    }
    shadow!(Result Option Some None Ok Err Vec String Clone Copy Sized From Deref u8 u32 usize isize i128 bool str);
    shadow!(value bounds stem text scratch sink reader schottky core);

    keys!(renamed);
}

#[forbid(dead_code, unused_qualifications)]
mod awkward_shapes {
    use schottky::{NotNullField, OrderedKey};

    #[derive(OrderedKey)]
    enum Wizard {
        FirstStep,
        View,
    }

    #[derive(OrderedKey)]
    struct TwoLives<'a, 'b, T>(&'a [T], &'b [T]);

    #[derive(OrderedKey)]
    struct Private<'a>(&'a str);

    #[derive(OrderedKey)]
    #[key(transparent)]
    pub(super) struct Public<'a>(Private<'a>);

    trait Table {}

    #[derive(OrderedKey)]
    struct Bound<'a>(&'a str)
    where
        Self: Table;

    impl Table for Bound<'static> {}

    fn is_in_its_table<K: OrderedKey>(key: &K) -> bool {
        K::prefix().range().contains(&key.to_vec())
    }

    fn two_lives<T: NotNullField>(both: &[T]) -> Vec<u8> {
        TwoLives(both, both).to_vec()
    }

    #[test]
    fn derives_work() {
        assert!(Wizard::FirstStep.to_vec() < Wizard::View.to_vec());
        assert_eq!(two_lives(&[7_u8]), [0, 7, 0, 0, 0, 7, 0, 0]);
        assert!(is_in_its_table(&Public(Private("a"))) && is_in_its_table(&Bound("a")));
    }
}
