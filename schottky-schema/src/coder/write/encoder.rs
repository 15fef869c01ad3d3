//! Writes one column from its NULLs, leaves and containers, in order, with a stack of its own.
//!
//! A container's parts are written as if it ascended and had nothing around it, and are framed when it closes. So memory
//! follows the length of the key, which has a limit, and not the size of the row.

use crate::{
    coder::{
        MAX_KEY_LEN,
        leaf::Leaf,
        program::{Depth, Kind, Op, Program},
        read::{Client, Event, Stop, Walk},
    },
    error::{Error, Result, join_path},
    model::{ListKind, Type},
};
use schottky::{
    __private::{
        Content, Envelope, Format, Frame, Sink, Style, append_if_room, in_format, try_append, write_array, write_list,
    },
    ErrorKind,
    types::Array,
};
use std::ops::Range;

pub(super) fn too_long() -> Error {
    Error::too_large(format_args!("the key would be longer than the limit of {MAX_KEY_LEN} bytes"))
}

/// What the runtime is given to write. A slice of bytes holds a container's parts, which are written and await their framing.
pub(super) enum Piece<'a> {
    Null,
    Leaf(&'a Leaf<'a>, &'a Type),
    Rank(Frame, u32),
    Fields(Envelope<'a>, &'a [u8]),
    List(ListKind, &'a [u8]),
    /// The elements of a set or the entries of a map, in order.
    Sorted(ListKind, &'a [Range<u32>], &'a [u8]),
    Array(&'a Array<Range<u32>>, &'a [u8]),
}

pub(super) struct Styled<'a>(pub Piece<'a>, pub Style);

fn slice<'a>(bytes: &'a [u8], span: &Range<u32>) -> &'a [u8] {
    &bytes[span.start as usize..span.end as usize]
}

impl Content for Styled<'_> {
    fn write_to<S: Sink>(&self, sink: &mut S) {
        let (style, put) = (self.1, |bytes, sink: &mut S, style: Style| sink.put_slice(bytes, style.mask()));
        match self.0 {
            Piece::Null => sink.null(style),
            Piece::Leaf(leaf, ty) => leaf.write(ty, sink, style),
            Piece::Rank(frame, rank) => frame.write_rank(rank, sink),
            Piece::Fields(envelope, bytes) => envelope.write(sink, style, |sink, frame| put(bytes, sink, frame.part())),
            Piece::List(kind, bytes) => write_list([bytes], kind.len().is_some(), sink, style, put),
            Piece::Sorted(ListKind::Map, spans, bytes) => write_list(spans, false, sink, style, |span, sink, style| {
                Envelope::TUPLE.write(sink, style, |sink, frame| put(slice(bytes, span), sink, frame.part()));
            }),
            Piece::Sorted(_, spans, bytes) => {
                write_list(spans.iter().map(|span| slice(bytes, span)), false, sink, style, put)
            }
            Piece::Array(spans, bytes) => {
                write_array(spans, sink, style, |span, sink, style| put(slice(bytes, span), sink, style))
            }
        }
    }
}

/// A container that is open.
struct Level<'p> {
    /// For an enum, `op` is the variant's and `ty` the enum's. Otherwise both are the container's.
    op: &'p Op,
    ty: &'p Op,
    style: Style,
    depth: Depth,
    start: usize,
    /// How many parts have been begun.
    count: usize,
    /// From `start`, where each element of a set or an array starts, or each key and each value of a map.
    starts: Vec<u32>,
    /// What a map's entry is called in a path, if it was a member of an object.
    label: Option<String>,
}

pub(crate) struct Encoder<'p, 'o> {
    pub(super) program: &'p Program,
    column: &'p Op,
    pub(super) out: &'o mut Vec<u8>,
    /// The length that `out` must not pass.
    limit: usize,
    /// The column's style.
    pub style: Style,
    /// Whether values must lie in their fields' domains and limits, as the constants of a query need not.
    pub checks_limits: bool,
    levels: Vec<Level<'p>>,
}

impl<'p, 'o> Encoder<'p, 'o> {
    #[inline]
    pub(crate) fn new(program: &'p Program, column: &'p Op, out: &'o mut Vec<u8>, limit: usize) -> Self {
        Self { program, column, out, limit, style: column.style, checks_limits: true, levels: Vec::new() }
    }

    /// Puts the path to the part that is being written in front of the error's.
    #[cold]
    pub(super) fn blame(&self, error: Error) -> Error {
        let step = |level: &Level| match &level.label {
            Some(label) => label.clone(),
            None => self.program.step(level.op, level.count - 1),
        };
        let is_labelled = |index: usize| self.levels.get(index + 1).is_some_and(|inner| inner.label.is_some());
        let named = self.levels.iter().enumerate().filter(|(index, level)| level.count > 0 && !is_labelled(*index));
        error.within(&named.fold(String::new(), |path, (_, level)| join_path(&path, &step(level))))
    }

    #[inline]
    pub(super) fn append(&mut self, content: &impl Content) -> Result<()> {
        let room = self.limit.checked_sub(self.out.len()).ok_or_else(too_long)?;
        in_format!(self.program.format, F => match append_if_room::<F>(content, self.out) {
            true if self.out.len() <= self.limit => Ok(()),
            true => Err(too_long()),
            false => try_append::<F>(content, self.out, room).map_err(|unfit| match schottky::Error::from(unfit).kind() {
                ErrorKind::BufferTooSmall => too_long(),
                kind @ ErrorKind::TooDeep => Error::too_large(kind),
                kind => Error::value(kind),
            }),
        })
    }

    /// Begins the next part, and gives its op and style.
    #[inline]
    pub(super) fn begin(&mut self) -> (&'p Op, Style) {
        let [outer @ .., level] = &mut self.levels[..] else { return (self.column, self.style) };
        let op = self.program.part(level.op, level.count);
        level.count += 1;
        match (&level.op.kind, outer.last_mut()) {
            (Kind::Entry, Some(map)) => map.starts.push((self.out.len() - map.start) as u32),
            (Kind::List(ListKind::Set) | Kind::Array, _) => level.starts.push((self.out.len() - level.start) as u32),
            _ => {}
        }
        self.out.extend_from_slice(&op.literal);
        (op, op.style.within(Frame::NESTED))
    }

    pub(super) fn null(&mut self, (op, style): (&Op, Style)) -> Result<()> {
        if op.nullable { self.append(&Styled(Piece::Null, style)) } else { Err(Error::value("it cannot be null")) }
    }

    #[inline]
    pub(super) fn put_leaf(&mut self, (op, style): (&Op, Style), leaf: &Leaf) -> Result<()> {
        let Kind::Leaf(ty) = &op.kind else { unreachable!("the value was made for this op") };
        if op.plain.is_none() {
            leaf.check(ty)?;
            self.checks_limits.then(|| leaf.check_limits(ty, op.modifier)).transpose()?;
        }
        self.append(&Styled(Piece::Leaf(leaf, ty), style))
    }

    /// `variant` is for an enum, and `label` for an entry of a map.
    pub(super) fn open(
        &mut self,
        (op, style): (&'p Op, Style),
        variant: Option<&'p Op>,
        label: Option<String>,
    ) -> Result<()> {
        let (ty, depth) =
            (self.program.resolve(op), self.program.depth_in(op, self.levels.last().map(|level| level.depth))?);
        self.levels.push(Level {
            op: variant.unwrap_or(ty),
            ty,
            style,
            depth,
            start: self.out.len(),
            count: 0,
            starts: Vec::new(),
            label,
        });
        variant.and_then(Op::rank).map_or(Ok(()), |rank| self.append(&Styled(Piece::Rank(Frame::NESTED, rank), style)))
    }

    /// Frames the innermost container. Only an array looks at the lengths and lower bounds.
    pub(super) fn close(&mut self, [lengths, lower_bounds]: [&[i32]; 2]) -> Result<()> {
        // An entry is framed with its map, once the keys are sorted.
        let Some(Level { ty, style, start, mut starts, .. }) =
            self.levels.pop().filter(|level| level.op.kind != Kind::Entry)
        else {
            return Ok(());
        };
        let bytes = self.out.split_off(start);
        starts.push(bytes.len() as u32);
        let (array, spans);
        let piece = match ty.kind {
            Kind::Array => {
                array =
                    Array::new(starts.windows(2).map(|ends| Some(ends[0]..ends[1])).collect(), lengths, lower_bounds)?;
                Piece::Array(&array, &bytes)
            }
            Kind::List(kind @ (ListKind::Set | ListKind::Map)) => {
                let (stride, if_repeated) = if kind == ListKind::Set {
                    (1, "the set has an element twice")
                } else {
                    (2, "the map has a key twice")
                };
                let key = |&index: &usize| slice(&bytes, &(starts[index]..starts[index + 1]));
                let mut order: Vec<_> = (0..starts.len() - 1).step_by(stride).collect();
                order.sort_unstable_by_key(key);
                if order.windows(2).any(|pair| key(&pair[0]) == key(&pair[1])) {
                    return Err(Error::value(if_repeated));
                }
                spans = order.into_iter().map(|index| starts[index]..starts[index + stride]).collect::<Vec<_>>();
                Piece::Sorted(kind, &spans, &bytes)
            }
            Kind::List(kind) => Piece::List(kind, &bytes),
            _ => Piece::Fields(ty.envelope(), &bytes),
        };
        self.append(&Styled(piece, style))
    }
}

/// Converts a value: writes what a walk reads by another program, whose types differ from this one's only in their options.
impl<'from> Client<'from> for Encoder<'_, '_> {
    fn take<F: Format>(&mut self, event: Event<'from, '_>, _: &Walk<'from, '_, F>) -> Result<()> {
        match event {
            Event::Null => {
                let part = self.begin();
                self.null(part)
            }
            Event::Open(theirs) => {
                let (program, part) = (self.program, self.begin());
                self.open(
                    part,
                    theirs.rank().and_then(|rank| program.variant_ranked(program.resolve(part.0), rank)),
                    None,
                )
            }
            Event::Close(_, array) => {
                self.close(array.map_or([&[]; 2], |array| [array.lengths(), array.lower_bounds()]))
            }
            Event::Part(..) | Event::Literal | Event::Present(_) => Ok(()),
        }
    }

    fn leaf<F: Format>(&mut self, ty: &'from Type, style: Style, walk: &mut Walk<'from, '_, F>) -> Result<(), Stop> {
        let part = self.begin();
        Ok(self.put_leaf(part, &Leaf::read(ty, &mut walk.reader, style)?)?)
    }
}
