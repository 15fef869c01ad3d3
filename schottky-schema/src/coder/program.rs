//! A schema compiled for coding: a flat list with an op for each field, element and variant.

use crate::{
    Schema,
    error::{Error, Result, join_path},
    json,
    model::{Field, ListKind, Modifier, Type, Variant},
    printable::excerpt,
};
use schottky::{
    __private::{Envelope, Frame, MAX_RECURSION, Scalar, Style},
    KeyFormat,
};
use std::ops::Range;

/// The key's op comes first, and then that of each recursive type. An op's parts lie side by side.
#[derive(Debug)]
pub(crate) struct Program {
    pub ops: Vec<Op>,
    pub format: KeyFormat,
}

#[derive(Debug)]
pub(crate) struct Op {
    pub name: String,
    pub literal: Vec<u8>,
    /// Its style as one of a key's own fields. [`Style::within`] adapts that to a nested value.
    pub style: Style,
    pub nullable: bool,
    pub modifier: Modifier,
    /// Its scalar, if it has no literal, domain or limit. A Rust value of that scalar is then coded with no other check.
    pub plain: Option<Scalar>,
    pub kind: Kind,
    pub parts: Range<usize>,
}

// With a tag of its own, so that telling the kinds apart is one comparison.
#[repr(u8)]
#[derive(Debug, PartialEq)]
pub(crate) enum Kind {
    /// A value that is coded whole: a scalar, collated text or a range.
    Leaf(Type),
    /// It holds the record's literal.
    Record(Vec<u8>),
    /// It holds the enum's literal. Its parts are its variants, by rank.
    Enum(Vec<u8>),
    Variant(u32),
    List(ListKind),
    /// A map's key and value.
    Entry,
    Array,
    /// Its one part is the type that it stands for.
    Recursive,
}

impl Op {
    fn new(name: &str, kind: Kind) -> Self {
        let (literal, nullable, modifier, plain, parts) = Default::default();
        Self { name: name.into(), literal, style: Frame::KEY.part(), nullable, modifier, plain, kind, parts }
    }

    #[inline]
    pub(super) fn envelope(&self) -> Envelope<'_> {
        let literal = if let Kind::Record(literal) | Kind::Enum(literal) = &self.kind { &literal[..] } else { &[] };
        Envelope { literal, is_enum: matches!(self.kind, Kind::Enum(_) | Kind::Variant(_)) }
    }

    /// The rank of a variant.
    #[inline]
    pub(crate) fn rank(&self) -> Option<u32> {
        if let Kind::Variant(rank) = self.kind { Some(rank) } else { None }
    }

    /// Whether its one part stands for any number of elements.
    pub(super) fn has_elements(&self) -> bool {
        matches!(self.kind, Kind::List(_) | Kind::Array)
    }
}

impl Program {
    pub(super) fn new(schema: &Schema, format: KeyFormat) -> Self {
        let mut program = Self { ops: Vec::new(), format };
        // For each op, the fields or the variants that are yet to become its parts.
        let mut unseen: Vec<_> = schema.types().map(|ty| program.push(Op::new("", Kind::Entry), ty)).collect();
        let mut index = 0;
        while let Some(&(fields, variants)) = unseen.get(index) {
            let start = program.ops.len();
            for field in fields {
                let (style, is_entry) = match program.ops[index].kind {
                    Kind::List(ListKind::Sized(_)) => (field.as_element(Frame::KEY.part()), false),
                    ref kind @ (Kind::List(_) | Kind::Array) => {
                        (field.as_element(Frame::KEY.element()), *kind == Kind::List(ListKind::Map))
                    }
                    _ => (Frame::KEY.style(field.options), false),
                };
                let (&Field { modifier, ref literal, .. }, nullable) = (field, field.options.nullable);
                let op =
                    Op { literal: literal.clone(), style, nullable, modifier, ..Op::new(&field.name, Kind::Entry) };
                unseen.push(program.push(op, &field.ty));
                is_entry.then(|| program.ops[start].kind = Kind::Entry);
            }
            for variant in variants {
                program.ops.push(Op::new(&variant.name, Kind::Variant(variant.rank)));
                unseen.push((&variant.fields, &[]));
            }
            if program.ops[index].kind != Kind::Recursive {
                program.ops[index].parts = start..program.ops.len();
            }
            index += 1;
        }
        program
    }

    /// Adds `op` with the kind of `ty`, and gives what that holds.
    fn push<'s>(&mut self, mut op: Op, ty: &'s Type) -> (&'s [Field], &'s [Variant]) {
        let mut fields = ty.element().map_or(ty.fields(), std::slice::from_ref);
        op.kind = match ty {
            Type::Record { literal, .. } => Kind::Record(literal.clone()),
            Type::Enum { literal, .. } => Kind::Enum(literal.clone()),
            Type::List(_, kind) => Kind::List(*kind),
            Type::Array(_) => Kind::Array,
            Type::Recursive(link) => {
                op.parts = link.index + 1..link.index + 2;
                Kind::Recursive
            }
            leaf => {
                fields = &[];
                Kind::Leaf(leaf.clone())
            }
        };
        if let (&Type::Scalar(scalar, None), None, []) = (ty, op.modifier.limit, &op.literal[..]) {
            op.plain = Some(scalar);
        }
        self.ops.push(op);
        (fields, ty.variants())
    }

    #[inline]
    pub(super) fn parts(&self, op: &Op) -> &[Op] {
        &self.ops[op.parts.clone()]
    }

    /// The op of the field or the element at `index` in a value of `op`.
    #[inline]
    pub(super) fn part(&self, op: &Op, index: usize) -> &Op {
        &self.parts(op)[if op.has_elements() { 0 } else { index }]
    }

    /// `op`, or the recursive type that it stands for.
    #[inline]
    pub(super) fn resolve<'p>(&'p self, op: &'p Op) -> &'p Op {
        if let Kind::Recursive = op.kind { &self.ops[op.parts.start] } else { op }
    }

    /// The record or the enum that the key is.
    #[inline]
    pub(crate) fn key(&self) -> &Op {
        self.resolve(&self.ops[0])
    }

    /// The key's own fields, or those of each of its variants in turn.
    pub(super) fn columns(&self) -> impl Iterator<Item = &Op> {
        self.parts(self.key())
            .iter()
            .flat_map(|op| if op.rank().is_some() { self.parts(op) } else { std::slice::from_ref(op) })
    }

    pub(crate) fn variant_named(&self, ty: &Op, name: &str) -> Result<&Op> {
        let variant = self.parts(ty).iter().find(|variant| variant.rank().is_some() && variant.name == name);
        variant.ok_or_else(|| Error::value(format_args!("no variant is named {}", excerpt(name))))
    }

    pub(super) fn variant_ranked(&self, ty: &Op, rank: u32) -> Option<&Op> {
        self.parts(ty).binary_search_by_key(&Some(rank), Op::rank).ok().map(|index| &self.parts(ty)[index])
    }

    /// The step in a path from a value of `op` to its part at `index`.
    pub(super) fn step(&self, op: &Op, index: usize) -> String {
        let variant = if op.rank().is_some() { &op.name } else { "" };
        if op.has_elements() { format!("[{index}]") } else { join_path(variant, &self.part(op, index).name) }
    }

    /// The depth inside a value of `op`, given the depth around it, or `None` for one of the key's own fields.
    pub(super) fn depth_in(&self, op: &Op, around: Option<Depth>) -> Result<Depth> {
        let add = |Depth { json, recursion }, op: &Op| Depth {
            json: json + if matches!(self.resolve(op).kind, Kind::Enum(_) | Kind::Array) { 2 } else { 1 },
            recursion: recursion + u32::from(op.kind == Kind::Recursive),
        };
        match add(around.unwrap_or_else(|| add(Depth::default(), &self.ops[0])), op) {
            depth if depth.json > json::MAX_DEPTH => Err(json::too_deep()),
            depth if depth.recursion <= MAX_RECURSION => Ok(depth),
            _ => {
                Err(Error::too_large(format_args!("more than {MAX_RECURSION} recursive values lie inside one another")))
            }
        }
    }
}

/// How deep a value lies: in at most so many arrays and objects of its row's JSON, and in so many recursive values.
#[derive(Clone, Copy, Default)]
pub(super) struct Depth {
    json: u32,
    recursion: u32,
}
