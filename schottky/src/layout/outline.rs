//! A description seen one level at a time, so that the same code steps over keys by a constant and by a schema that was
//! read at run time.

use super::{FieldOptions, ImageShape, Layout, Scalar};
use crate::error::Fault;

/// A type, in a description that lives for `'a`.
pub trait Outline<'a>: Copy {
    fn structure(self) -> Structure<'a, Self>;

    /// A field of a record, or of the variant that an enum has at the position `variant`.
    fn member(self, variant: usize, index: usize) -> Option<Member<'a, Self>>;

    /// How many variants an enum has.
    fn variant_count(self) -> usize;

    /// The position of the variant with this rank.
    fn variant_of(self, rank: u32) -> Option<usize>;
}

pub enum Structure<'a, O> {
    /// Tokens are bytes.
    Scalar(Scalar),
    ByteArray(usize),
    Collated {
        image: ImageShape,
        deterministic: bool,
    },
    /// Sets and maps too.
    List {
        element: O,
        nullable: bool,
        len: Option<usize>,
    },
    Array(O),
    Range(O),
    Multirange(O),
    Record {
        literal: &'a [u8],
    },
    Enum {
        literal: &'a [u8],
    },
    Reversed(O),
    /// It holds the record or the enum, and counts toward the limit on recursion.
    Recursive(O),
    /// A type of a compact key that may nest too deeply for the call stack. The delegate steps over it, by this number.
    Delegated(&'a dyn Delegate, usize),
}

/// Goes through the types of a compact key with a stack of its own.
pub trait Delegate {
    /// How many bytes follow the payload at the start of `rest`, which is of the type `number` and xored with `mask`.
    fn skip(&self, number: usize, rest: &[u8], mask: u8) -> Result<usize, Fault>;

    /// Whether the type `number` has a literal inside. Each type that is looked at costs one of `budget`, and without
    /// any left the answer is yes.
    fn holds_literal(&self, number: usize, budget: &mut usize) -> bool;
}

pub struct Member<'a, O> {
    /// For errors, which hold only constant names.
    pub name: Option<&'static &'static str>,
    pub literal: &'a [u8],
    pub options: FieldOptions,
    pub outline: O,
}

impl Outline<'static> for &'static Layout {
    inlined!(
        fn structure(self) -> Structure<'static, Self> {
            match *self {
                Layout::Scalar(scalar) | Layout::Narrowed(scalar, _) => Structure::Scalar(scalar),
                Layout::ByteArray(len) => Structure::ByteArray(len),
                Layout::Token { .. } => Structure::Scalar(Scalar::Bytes),
                Layout::Collated { image, deterministic, .. } => Structure::Collated { image, deterministic },
                Layout::List { element, len } => {
                    Structure::List { element: &element.layout, nullable: element.nullable, len }
                }
                Layout::Set(element) | Layout::Map(element) => {
                    Structure::List { element: &element.layout, nullable: element.nullable, len: None }
                }
                Layout::Array(element) => Structure::Array(element),
                Layout::Range(element) => Structure::Range(element),
                Layout::Multirange(element) => Structure::Multirange(element),
                Layout::Record { literal, .. } => Structure::Record { literal },
                Layout::Enum { literal, .. } => Structure::Enum { literal },
                Layout::Reversed(inner) => Structure::Reversed(inner),
                Layout::Recursive(recursion) => Structure::Recursive((recursion.layout)()),
            }
        }

        fn member(self, variant: usize, index: usize) -> Option<Member<'static, Self>> {
            let field = self.variants().get(variant).map_or(self.fields(), |variant| variant.fields).get(index)?;
            Some(Member {
                name: Some(&field.name),
                literal: field.literal,
                options: field.options,
                outline: &field.layout,
            })
        }
    );

    fn variant_count(self) -> usize {
        self.variants().len()
    }

    #[inline]
    fn variant_of(self, rank: u32) -> Option<usize> {
        self.variants().iter().position(|variant| variant.rank == rank)
    }
}
