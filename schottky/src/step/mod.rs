//! The steps of a typed prefix, which starts at [`OrderedKey::prefix`].
//!
//! Each step has methods for the next field only. For a field `name` they are:
//!
//! | Method | Keys whose `name`... | Gives |
//! |---|---|---|
//! | `name(value)` | is `value`; a nullable field takes an `Option` | the next step, which is a [`Prefix`] too |
//! | `name_in(bounds)` | is within `bounds`, in value order; never NULL | a [`Span`] |
//! | `name_starts_with(stem)` | starts with this text, these bytes or elements, or a nested key's step | a [`Span`] |
//! | `name_equivalent(text)` | is equal to `text` in the field's collation | a [`Span`] |
//!
//! An enum's first step has a method for each variant, in snake case. A step holds its arguments, borrowed, and writes
//! nothing until its range is asked for. To take any step as an argument, use [`Step`].
//!
//! ```
//! use schottky::OrderedKey;
//!
//! #[derive(OrderedKey)]
//! struct File { tenant: u32, path: Vec<String> }
//!
//! let key = File { tenant: 7, path: vec!["etc".into(), "hosts".into()] }.to_vec();
//! assert!(File::prefix().tenant(7).range().contains(&key));
//! assert!(File::prefix().tenant_in(5..9).range().contains(&key));
//! assert!(File::prefix().tenant(7).path_starts_with(&["etc".to_owned()]).range().contains(&key));
//! ```
//!
//! Bounds have exactly the type that `name(value)` takes. For text write `a.as_str()..b.as_str()`, not `&a..&b`, and for
//! bytes `&b"a"[..]..&b"c"[..]`.

pub(crate) mod chain;
pub(crate) mod condition;
pub(crate) mod generated;
mod siblings;

#[cfg(feature = "alloc")]
use crate::TypedRange;
use crate::{Error, KeyRange, OrderedKey, format::sink};
#[cfg(feature = "alloc")]
use alloc::vec::Vec;
use chain::{Bare, Chain, edges};
use core::{marker::PhantomData, ops::Deref};

/// Any step of a typed prefix, and so one range of keys. It cannot be implemented outside this crate.
///
/// ```
/// use schottky::{OrderedKey, step::Step};
/// use std::collections::BTreeSet;
///
/// #[derive(OrderedKey)]
/// struct Post { thread: u32, time: u64 }
///
/// fn count(index: &BTreeSet<Vec<u8>>, step: impl Step<Key = Post>) -> usize {
///     index.range::<[u8], _>(step.range().bounds()).count()
/// }
///
/// let index = (0..9).map(|time| Post { thread: 1, time }.to_vec()).collect();
/// assert_eq!(count(&index, Post::prefix().thread(1)), 9);
/// assert_eq!(count(&index, Post::prefix().thread(1).time_in(7..)), 2);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a step of a typed prefix",
    note = "start one with `prefix()`"
)]
pub trait Step: Copy + sealed::HasChain {
    /// The type whose keys it selects.
    type Key: OrderedKey;

    /// The keys that it selects. With a value for every field, that is one key.
    ///
    /// ```
    /// # use schottky::OrderedKey;
    /// #[derive(OrderedKey)]
    /// struct Post { thread: u32, time: u64 }
    ///
    /// assert!(Post::prefix().thread(1).time_in(5..).range().contains(&Post { thread: 1, time: 7 }.to_vec()));
    /// ```
    ///
    /// It does not build if the step leaves open a later `prefix` literal, of its own type or of a nested key, since the
    /// range could then hold the keys of sibling types. Scan `Query::from(step)`, which passes over them, or ask for
    /// [`range_with_siblings`](Self::range_with_siblings).
    ///
    /// ```compile_fail,E0080
    /// use schottky::OrderedKey;
    ///
    /// #[derive(OrderedKey)]
    /// struct Record { table: u32, #[key(prefix = b"*")] id: u64 }
    ///
    /// let _ = Record::prefix().table_in(1..=3).range();
    /// ```
    ///
    /// # Panics
    /// If an argument holds more than 128 recursive values inside one another.
    #[cfg(feature = "alloc")]
    #[must_use]
    #[inline(always)]
    fn range(&self) -> KeyRange {
        const { refuse_siblings::<Self>() };
        KeyRange::between::<FormatOf<Self>, _>(edges::<Self::Key, _>(&self.__chain(), false), Self::__Chain::IS_WHOLE)
    }

    /// [`range`](Self::range), for a table of [`Key`](crate::Key).
    ///
    /// ```
    /// # use schottky::OrderedKey;
    /// #[derive(OrderedKey)]
    /// struct Post { thread: u32, time: u64 }
    ///
    /// let index: std::collections::BTreeSet<_> = (0..9).map(|time| schottky::Key::from(&Post { thread: 1, time })).collect();
    /// assert_eq!(index.range(Post::prefix().thread(1).time_in(7..).typed_range()).count(), 2);
    /// ```
    ///
    /// # Panics
    /// If an argument holds more than 128 recursive values inside one another.
    #[cfg(feature = "alloc")]
    #[must_use]
    fn typed_range(&self) -> TypedRange<Self::Key> {
        TypedRange::from_untyped(&self.range())
    }

    /// [`range`](Self::range), held in `buf`, with no allocation.
    ///
    /// ```
    /// # use schottky::OrderedKey;
    /// #[derive(OrderedKey)]
    /// struct Post { thread: u32, time: u64 }
    ///
    /// let mut buf = [0; 32];
    /// let range = Post::prefix().thread(1).encode_range(&mut buf)?;
    /// assert!(range.contains(&Post { thread: 1, time: 7 }.to_vec()));
    /// # Ok::<(), schottky::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `buf` is too short for both bounds, or an argument is too deep. Then nothing is written.
    #[inline(always)]
    fn encode_range<'b>(&self, buf: &'b mut [u8]) -> Result<KeyRange<&'b [u8]>, Error> {
        const { refuse_siblings::<Self>() };
        KeyRange::encode::<FormatOf<Self>, _>(edges::<Self::Key, _>(&self.__chain(), false), buf)
    }

    /// The keys that it selects, and those of any other type that lie among them or start with one of them.
    ///
    /// ```
    /// use schottky::OrderedKey;
    ///
    /// #[derive(OrderedKey)]
    /// struct User { id: u32 }
    /// #[derive(OrderedKey)]
    /// struct Post { user: u32, #[key(prefix = b"p")] id: u64 }
    ///
    /// let (user, post) = (User::prefix().id(1), Post { user: 1, id: 7 }.to_vec());
    /// assert!(user.range_with_siblings().contains(&post) && !user.range().contains(&post));
    /// ```
    ///
    /// # Panics
    /// As [`range`](Self::range).
    #[cfg(feature = "alloc")]
    #[must_use]
    #[inline(always)]
    fn range_with_siblings(&self) -> KeyRange {
        KeyRange::between::<FormatOf<Self>, _>(edges::<Self::Key, _>(&self.__chain(), true), Self::__Chain::IS_WHOLE)
    }

    /// [`range_with_siblings`](Self::range_with_siblings), held in `buf`, with no allocation.
    ///
    /// # Errors
    /// As [`encode_range`](Self::encode_range).
    #[inline(always)]
    fn encode_range_with_siblings<'b>(&self, buf: &'b mut [u8]) -> Result<KeyRange<&'b [u8]>, Error> {
        KeyRange::encode::<FormatOf<Self>, _>(edges::<Self::Key, _>(&self.__chain(), true), buf)
    }
}

type FormatOf<S> = <<S as Step>::Key as OrderedKey>::__Format;

/// Fails the build, when it is called in a constant, for a step whose range can hold the keys of sibling types.
const fn refuse_siblings<S: Step>() {
    assert!(
        generated::step_fixes_literals::<S>(),
        "this step leaves open a later `prefix` literal, so its range can hold the keys of sibling types; scan \
         `Query::from(step)`, which passes over them, or take them in with `range_with_siblings()`"
    );
}

pub(crate) mod sealed {
    pub trait HasChain {
        type __Chain: super::Chain;

        fn __chain(&self) -> Self::__Chain;
    }
}

macro_rules! step_type {
    ($(#[$attribute:meta])* $name:ident) => {
        $(#[$attribute])*
        pub struct $name<K, P> {
            chain: P,
            key: PhantomData<fn() -> K>,
        }

        impl<K, P: Copy> Clone for $name<K, P> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<K, P: Copy> Copy for $name<K, P> {}

        impl<K, P: Chain> sealed::HasChain for $name<K, P> {
            type __Chain = P;

            #[inline(always)]
            fn __chain(&self) -> P {
                self.chain
            }
        }

        impl<K: OrderedKey, P: Chain> Step for $name<K, P> {
            type Key = K;
        }

        // The trait's methods again, so that calling them needs no import. Each has its own assertion, since the compiler
        // blames the line that calls the function in which one fails.
        impl<K: OrderedKey, P: Chain> $name<K, P> {
            /// The keys that it selects, as [`Step::range`].
            #[cfg(feature = "alloc")]
            #[must_use]
            #[inline(always)]
            pub fn range(&self) -> KeyRange {
                const { refuse_siblings::<Self>() };
                KeyRange::between::<K::__Format, _>(edges::<K, _>(&self.chain, false), P::IS_WHOLE)
            }

            /// Its range, for a table of [`Key<K>`](crate::Key), as [`Step::typed_range`].
            ///
            /// # Panics
            /// If an argument holds more than 128 recursive values inside one another.
            #[cfg(feature = "alloc")]
            #[must_use]
            pub fn typed_range(&self) -> TypedRange<K> {
                const { refuse_siblings::<Self>() };
                TypedRange::from_untyped(&KeyRange::between::<K::__Format, _>(edges::<K, _>(&self.chain, false), P::IS_WHOLE))
            }

            /// Its range, held in `buf`, as [`Step::encode_range`].
            ///
            /// # Errors
            /// As [`Step::encode_range`].
            #[inline(always)]
            pub fn encode_range<'b>(&self, buf: &'b mut [u8]) -> Result<KeyRange<&'b [u8]>, Error> {
                const { refuse_siblings::<Self>() };
                KeyRange::encode::<K::__Format, _>(edges::<K, _>(&self.chain, false), buf)
            }

            /// The keys that it selects and those of its siblings, as [`Step::range_with_siblings`].
            #[cfg(feature = "alloc")]
            #[must_use]
            #[inline(always)]
            pub fn range_with_siblings(&self) -> KeyRange {
                Step::range_with_siblings(self)
            }

            /// The range with its siblings, held in `buf`, as [`Step::encode_range_with_siblings`].
            ///
            /// # Errors
            /// As [`Step::encode_range`].
            #[inline(always)]
            pub fn encode_range_with_siblings<'b>(&self, buf: &'b mut [u8]) -> Result<KeyRange<&'b [u8]>, Error> {
                Step::encode_range_with_siblings(self, buf)
            }
        }
    };
}

step_type! {
    /// The leading fields of a key `K`, whole. Every step that can go on to another field dereferences to this. `P` holds
    /// its arguments, and has no name that you can write.
    ///
    /// Its range ends with the next field's `prefix` literal, and so leaves out sibling types that differ there. For a
    /// range that takes them in, give the bare prefix to `KeyRange::with_prefix`.
    ///
    /// ```
    /// use schottky::{KeyRange, OrderedKey};
    ///
    /// #[derive(OrderedKey)]
    /// struct Record { table: u32, #[key(prefix = b"*")] id: u64 }
    /// #[derive(OrderedKey)]
    /// struct Edge { table: u32, #[key(prefix = b"~")] id: u64 }
    ///
    /// let (records, edge) = (Record::prefix().table(1), Edge { table: 1, id: 9 }.to_vec());
    /// assert!(!records.range().contains(&edge));
    /// assert!(KeyRange::with_prefix(&records.to_vec()).contains(&edge));
    /// ```
    Prefix
}

step_type! {
    /// Whole fields of a key `K`, and then a condition on the next one. No step can follow it.
    ///
    /// ```
    /// use schottky::OrderedKey;
    ///
    /// #[derive(OrderedKey)]
    /// struct Word(String);
    ///
    /// let mut buf = [0; 32];
    /// let range = Word::prefix()._0_starts_with("ke").encode_range(&mut buf)?;
    /// assert!(range.contains(&Word("key".into()).to_vec()));
    /// # Ok::<(), schottky::Error>(())
    /// ```
    #[must_use = "this describes a range; call `range` or `encode_range` for it"]
    Span
}

impl<K: OrderedKey, P: Chain> Prefix<K, P> {
    /// The bare prefix: the bytes of these fields, and nothing of the next.
    ///
    /// ```
    /// # use schottky::OrderedKey;
    /// #[derive(OrderedKey)]
    /// struct Post { thread: u32, time: u64 }
    ///
    /// assert!(Post { thread: 1, time: 7 }.to_vec().starts_with(&Post::prefix().thread(1).to_vec()));
    /// ```
    ///
    /// # Panics
    /// As [`Step::range`].
    #[cfg(feature = "alloc")]
    #[must_use]
    #[inline]
    pub fn to_vec(&self) -> Vec<u8> {
        sink::to_vec::<K::__Format>(&Bare::of::<K>(&self.chain))
    }

    /// Writes the bare prefix at the front of `buf`, with no allocation.
    ///
    /// ```
    /// # use schottky::OrderedKey;
    /// #[derive(OrderedKey)]
    /// struct Post { thread: u32, time: u64 }
    ///
    /// assert_eq!(Post::prefix().thread(1).encode(&mut [0; 16])?, [0, 0, 0, 0, 1]);
    /// # Ok::<(), schottky::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `buf` is too short, or an argument is too deep. Then nothing is written.
    #[inline]
    pub fn encode<'b>(&self, buf: &'b mut [u8]) -> Result<&'b [u8], Error> {
        sink::encode::<K::__Format, _>(&Bare::of::<K>(&self.chain), buf)
    }
}

impl<K, P: Chain, S: Deref<Target = Prefix<K, P>>> sealed::HasChain for S {
    type __Chain = P;

    #[inline(always)]
    fn __chain(&self) -> P {
        self.chain
    }
}

/// The steps that the derive makes.
#[diagnostic::do_not_recommend]
impl<K: OrderedKey, P: Chain, S: Deref<Target = Prefix<K, P>> + Copy> Step for S {
    type Key = K;
}

#[cfg(feature = "alloc")]
impl<K: OrderedKey, P: Chain, Step: Deref<Target = Prefix<K, P>>> From<Step> for KeyRange {
    fn from(step: Step) -> Self {
        Prefix::range(&step)
    }
}

#[cfg(feature = "alloc")]
impl<K: OrderedKey, P: Chain> From<Span<K, P>> for KeyRange {
    fn from(span: Span<K, P>) -> Self {
        span.range()
    }
}
