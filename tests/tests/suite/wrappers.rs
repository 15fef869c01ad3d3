//! Pointers, `Reverse`, `PhantomData`, sets, maps and socket addresses, against their own `Ord`.

use crate::order::check_field;
use proptest::{
    collection::{btree_map, btree_set, vec},
    prelude::*,
};
use schottky::{Field, Order, OrderedKey};
use schottky_schema::Schema;
use schottky_tests::{field_in, formats_and_orders, in_each_format};
use std::{
    borrow::Cow,
    cmp::Reverse,
    marker::PhantomData,
    net::{SocketAddr, SocketAddrV6},
    rc::Rc,
    sync::Arc,
};

const TEXT: &str = "[a\\x00\\x01]{0,2}";

#[test]
fn each_sorts_as_its_own_ord() {
    check_field(TEXT.prop_map(Reverse), Ord::cmp);
    check_field(vec((0..3_u8).prop_map(Reverse), 0..3).prop_map(Reverse), Ord::cmp);
    check_field(
        (TEXT.prop_map(Arc::<str>::from), vec(0..2_u16, 0..3).prop_map(Rc::<[u16]>::from)).prop_map(Box::new),
        Ord::cmp,
    );
    check_field(btree_set(0..4_u8, 0..3), Ord::cmp);
    check_field(btree_set((TEXT.prop_map(Reverse), -1..1_i64), 0..3), Ord::cmp);
    check_field(btree_map(TEXT, btree_set(TEXT, 0..2), 0..3), Ord::cmp);
    check_field(any::<SocketAddr>(), Ord::cmp);
    check_field(
        [0..2_u8, 0..2, 0..2, 0..2]
            .prop_map(|[a, b, c, d]| SocketAddrV6::new(u128::from(a).into(), b.into(), c.into(), d.into())),
        Ord::cmp,
    );
}

#[test]
fn a_pointer_is_stored_and_recorded_as_what_it_holds() {
    #[derive(OrderedKey)]
    struct Holder<T>(#[key(nulls_last)] T);
    fn same<A: Field, B: Field>(a: A, b: B) {
        assert!(formats_and_orders().all(|(format, order)| field_in(format, &a, order) == field_in(format, &b, order)));
        assert_eq!(Schema::of::<Holder<A>>().fingerprint(), Schema::of::<Holder<B>>().fingerprint());
    }
    same(Box::new(Some(7_u16)), Some(7_u16));
    same(Some(Rc::new((1_u8, "a"))), Some((1_u8, "a")));
    same(Arc::<str>::from("a"), "a");
    same(Arc::<[u8]>::from([0]), vec![0_u8]);
    same(Cow::<Vec<i32>>::Owned(vec![1]), vec![1]);
    same(Reverse(Reverse(7_u16)), 7_u16);
    same((PhantomData::<String>,), ((),));
}

macro_rules! suite {
    ($($format:ident)?) => {
        #[test]
        fn reverse_turns_the_direction_and_leaves_nulls_and_bounds() {
            #[derive(OrderedKey, Debug, PartialEq)]
            #[key($($format)?)]
            struct Turned {
                #[key(nulls_first, fixed)] a: Reverse<Option<u16>>,
                #[key(desc, nulls_last)] b: Option<Reverse<String>>,
                #[key(collate = "uca1400_ai_ci")] c: Reverse<String>,
            }
            #[derive(OrderedKey)]
            #[key($($format)?)]
            struct Plain {
                #[key(desc, nulls_first, fixed)] a: Option<u16>,
                #[key(nulls_last)] b: Option<String>,
                #[key(desc, collate = "uca1400_ai_ci")] c: String,
            }
            for (a, b) in [(Some(1), None), (None, Some(String::from("b")))] {
                let turned = Turned { a: Reverse(a), b: b.clone().map(Reverse), c: Reverse("c".into()) };
                assert_eq!(turned.to_vec(), Plain { a, b, c: "c".into() }.to_vec());
                assert_eq!(Turned::decode(&turned.to_vec()), Ok(turned));
            }
            let (turned, plain) = (Turned::prefix(), Plain::prefix());
            assert_eq!(turned.a_in(1..5).range(), plain.a_in(1..5).range());
            assert_eq!(turned.a(None).b_in("a"..="b").range(), plain.a(None).b_in("a"..="b").range());
            assert_eq!(turned.a(None).b_starts_with("a").range(), plain.a(None).b_starts_with("a").range());
            assert_eq!(turned.a(None).b(None).c_in(.."C").range(), plain.a(None).b(None).c_in(.."C").range());
            assert_eq!(turned.a(None).b(None).c_equivalent("C").range(), plain.a(None).b(None).c_equivalent("C").range());
            assert_eq!(Schema::of::<Turned>().fingerprint(), Schema::of::<Plain>().fingerprint());
        }

        #[test]
        fn a_phantom_field_is_no_part_of_a_key() {
            /// It is no field, and has no traits.
            struct User;
            #[derive(OrderedKey)]
            #[key(transparent)]
            struct Id<T>(PhantomData<T>, u64);
            #[derive(OrderedKey)]
            #[key($($format)?)]
            struct Marked<'a, T> {
                before: PhantomData<&'a T>,
                id: Id<Self>,
                after: std::marker::PhantomData<fn(T)>,
            }
            #[derive(OrderedKey)]
            #[key($($format)?)]
            enum Either<T> {
                Left(PhantomData<T>),
                Right(PhantomData<T>, u8),
            }
            #[derive(OrderedKey)]
            #[key($($format)?)]
            struct Plain {
                id: u64,
            }

            let (id, key) = (Id(PhantomData, 7), Plain { id: 7 }.to_vec());
            assert_eq!(Marked::<User>::prefix().id(&id).to_vec(), key);
            assert_eq!(schottky::Query::<Marked<User>>::columns().id.is(&id).matches(&key), Ok(true));
            assert_eq!((Marked::<User>::decode(&key).unwrap().to_vec(), Marked::<User>::view(&key).id().unwrap().1), (key, 7));
            assert_eq!(Schema::of::<Marked<User>>().fingerprint(), Schema::of::<Plain>().fingerprint());
            let right = Either::<User>::Right(PhantomData, 9).to_vec();
            assert_eq!(Either::<User>::prefix().right()._1(9).to_vec(), right);
            assert!(right.ends_with(&field_in(FORMAT, &9_u8, Order::AscNullsLast)));
            assert!(matches!(Either::<User>::decode(&Either::<User>::prefix().left().to_vec()), Ok(Either::Left(_))));
        }
    };
}
in_each_format!(suite);
