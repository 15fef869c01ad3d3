//! The one walk through a key. It reads and checks all that stands around the leaves, with a stack of its own.

use crate::{
    coder::{
        MAX_KEY_LEN, Outlined,
        leaf::Leaf,
        program::{Depth, Kind, Op, Program},
        row_too_long,
    },
    error::{self, Error, join_path},
    model::{ListKind, Type},
};
use schottky::{
    __private::{
        Compact, Fault, Format, Frame, Reader, SkipMode, Style, enter_array, has_element, in_format, leave_array,
        skip_field,
    },
    ErrorKind,
    types::Array,
};

/// The most values with no bytes, such as `()`, in one key. The key's length sets no limit on those.
const MAX_EMPTY_VALUES: usize = 1 << 20;

/// What the walk has come to.
pub(crate) enum Event<'p, 'a> {
    /// The start of a field or an element: the op of what holds it, and its index there.
    Part(&'p Op, usize),
    /// The end of a literal, which may be empty.
    Literal,
    /// The start of a value or a rank, which has a tag if this style says so.
    Present(Style),
    Null,
    /// The start of the parts of a record, a variant, a list or an array.
    Open(&'p Op),
    /// The end of that value, with an array's dimensions.
    Close(&'p Op, Option<&'a Array<()>>),
}

/// Why a walk ended early.
pub(crate) enum Stop {
    Damaged(Fault),
    Refused(Error),
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        Self::Damaged(fault)
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

/// What a walk is for.
pub(crate) trait Client<'p> {
    fn take<F: Format>(&mut self, _: Event<'p, '_>, _: &Walk<'p, '_, F>) -> Result<(), Error> {
        Ok(())
    }

    /// Must move the walk's reader past the leaf.
    fn leaf<F: Format>(&mut self, ty: &'p Type, style: Style, walk: &mut Walk<'p, '_, F>) -> Result<(), Stop>;
}

/// The clients that keep nothing.
pub(crate) enum Check {
    Values,
    /// No more of each leaf than shows where it ends.
    Ends,
}

impl<'p> Client<'p> for Check {
    fn leaf<F: Format>(&mut self, ty: &'p Type, style: Style, walk: &mut Walk<'p, '_, F>) -> Result<(), Stop> {
        Ok(match self {
            Self::Values => Leaf::read(ty, &mut walk.reader, style).map(drop),
            Self::Ends => {
                skip_field(Outlined::new(walk.program, ty), false, &mut walk.reader, style, SkipMode::FindEnd)
            }
        }?)
    }
}

/// A value whose parts are being read.
struct Level<'p, 'k> {
    op: &'p Op,
    frame: Frame,
    depth: Depth,
    /// Whether its bytes are stored in the reverse of its order.
    is_flipped: bool,
    /// How many parts are whole, and where the next one starts, if the walk is inside it.
    count: usize,
    part_start: Option<usize>,
    /// Where the first field of its latest part ends: in a map, the key.
    key_end: usize,
    /// The bytes of a set's last element or a map's last key.
    last: &'k [u8],
}

pub(crate) struct Walk<'p, 'k, F: Format> {
    pub program: &'p Program,
    pub reader: Reader<'k, F>,
    key: &'k [u8],
    levels: Vec<Level<'p, 'k>>,
    empty_values: usize,
}

impl<'p, 'k, F: Format> Walk<'p, 'k, F> {
    pub(super) fn new(program: &'p Program, key: &'k [u8], offset: usize) -> Self {
        Self { program, reader: Reader::start(&key[offset..]), key, levels: Vec::new(), empty_values: 0 }
    }

    pub(super) fn offset(&self) -> usize {
        self.key.len() - self.reader.remaining()
    }

    /// The steps to this place, from the outside in.
    pub(super) fn steps(&self) -> impl Iterator<Item = String> {
        self.levels
            .iter()
            .filter(|level| level.part_start.is_some())
            .map(|level| self.program.step(level.op, level.count))
    }

    pub(super) fn error(&self, stop: Stop) -> Error {
        let error = match stop {
            Stop::Damaged(Fault { kind, remaining }) => {
                Error::new(error::ErrorKind::InvalidKey, kind).at(self.key.len() - remaining)
            }
            Stop::Refused(error) => error,
        };
        error.within(&self.steps().fold(String::new(), |path, step| join_path(&path, &step)))
    }

    /// Goes through one of the key's own fields, with its literal; or for `None`, through the whole key.
    pub(super) fn run(&mut self, column: Option<&'p Op>, client: &mut impl Client<'p>) -> Result<(), Stop> {
        match column {
            _ if self.key.len() > MAX_KEY_LEN => Err(Error::too_large(format_args!(
                "a key of {} bytes is longer than the limit of {MAX_KEY_LEN}",
                self.key.len()
            )))?,
            Some(column) => self.part(column, Frame::KEY, client)?,
            None => self.open(&self.program.ops[0], None, client)?,
        }
        self.run_levels(client)
    }

    fn run_levels(&mut self, client: &mut impl Client<'p>) -> Result<(), Stop> {
        loop {
            self.end_part()?;
            let offset = self.offset();
            let Some(level) = self.levels.last_mut() else { return Ok(()) };
            let &mut Level { op, frame, count, .. } = level;
            let has_part = match op.kind {
                Kind::List(kind) => has_element(kind.len(), count, &mut self.reader, frame)?,
                Kind::Array => has_element(None, count, &mut self.reader, frame)?,
                _ => count < self.program.parts(op).len(),
            };
            if has_part {
                level.part_start = Some(offset);
                client.take(Event::Part(op, count), self)?;
                self.part(self.program.part(op, count), frame, client)?;
                continue;
            }
            let array = match op.kind {
                Kind::Array => Some(leave_array(vec![None; count], &mut self.reader, frame)?),
                _ if frame.is_key() => self.reader.finish().map(|()| None)?,
                _ => op.envelope().leave(&mut self.reader).map(|()| None)?,
            };
            client.take(Event::Close(op, array.as_ref()), self)?;
            self.levels.pop();
        }
    }

    /// Reads a NULL or a leaf, or opens any other value.
    #[inline]
    fn part(&mut self, op: &'p Op, frame: Frame, client: &mut impl Client<'p>) -> Result<(), Stop> {
        let style = op.style.within(frame);
        frame.read_literal(&op.literal, &mut self.reader)?;
        client.take(Event::Literal, self)?;
        if op.nullable && self.reader.null(style) {
            return Ok(client.take(Event::Null, self)?);
        }
        client.take(Event::Present(style), self)?;
        if let Kind::Leaf(ty) = &op.kind { client.leaf(ty, style, self) } else { self.open(op, Some(style), client) }
    }

    /// Enters a record, an enum, a list or an array. `style` is `None` for the whole key.
    fn open(&mut self, op: &'p Op, style: Option<Style>, client: &mut impl Client<'p>) -> Result<(), Stop> {
        let (outer, mut ty) = (self.levels.last(), self.program.resolve(op));
        let depth =
            self.program.depth_in(op, style.map_or(Some(Depth::default()), |_| outer.map(|outer| outer.depth)))?;
        let (outer_mask, is_outer_flipped) = outer.map_or((0, false), |outer| (outer.frame.mask(), outer.is_flipped));
        let is_flipped = is_outer_flipped != style.is_some_and(|style| style.mask() != outer_mask);
        let frame = match style {
            Some(style) if ty.kind == Kind::Array => enter_array(&mut self.reader, style)?,
            Some(style) => ty.envelope().enter(&mut self.reader, style)?,
            None => ty.envelope().read_key(&mut self.reader, |_, frame| Ok(frame))?,
        };
        client.take(Event::Literal, self)?;
        if ty.envelope().is_enum {
            client.take(Event::Present(frame.rank()), self)?;
            let (rank, unknown) = frame.read_rank(&mut self.reader)?;
            ty = self.program.variant_ranked(ty, rank).ok_or(unknown)?;
        }
        self.levels.push(Level { op: ty, frame, depth, is_flipped, count: 0, part_start: None, key_end: 0, last: &[] });
        Ok(client.take(Event::Open(ty), self)?)
    }

    /// Checks the part that has just ended, if one has.
    #[inline]
    fn end_part(&mut self) -> Result<(), Stop> {
        let end = self.offset();
        let [outer @ .., level @ Level { part_start: Some(_), .. }] = &mut self.levels[..] else { return Ok(()) };
        let start = level.part_start.unwrap_or(end);
        if let Kind::List(kind @ (ListKind::Set | ListKind::Map)) = level.op.kind {
            // Escaping keeps order and no value is a prefix of another, so values compare as their stored bytes do.
            let next = &self.key[start..if kind == ListKind::Map { level.key_end } else { end }];
            let last = std::mem::replace(&mut level.last, next);
            if level.count > 0 && if level.is_flipped { last <= next } else { last >= next } {
                return Err(Fault { kind: ErrorKind::NotCanonical, remaining: self.key.len() - start }.into());
            }
        }
        self.empty_values += usize::from(start == end);
        if self.empty_values > MAX_EMPTY_VALUES {
            return Err(row_too_long().into());
        }
        if let (Some(outer), 0) = (outer.last_mut(), level.count) {
            outer.key_end = end;
        }
        (level.count, level.part_start) = (level.count + 1, None);
        Ok(())
    }
}

impl Program {
    /// Takes `client` through `column`, which starts at `offset`, or through the whole key. Gives where that ends.
    pub(in crate::coder) fn walk<'p>(
        &'p self,
        key: &[u8],
        offset: usize,
        column: Option<&'p Op>,
        client: &mut impl Client<'p>,
    ) -> Result<usize, Error> {
        in_format!(self.format, F => {
            let mut walk = Walk::<F>::new(self, key, offset);
            walk.run(column, client).map(|()| walk.offset()).map_err(|stop| walk.error(stop))
        })
    }
}

impl<'p, 'k> Walk<'p, 'k, Compact> {
    /// How many bytes follow the payload of `op` at the start of `rest`.
    pub(in crate::coder) fn skip_payload(
        program: &'p Program,
        op: &'p Op,
        rest: &'k [u8],
        mask: u8,
    ) -> Result<usize, Fault> {
        let (mut walk, client) = (Self::new(program, rest, 0), &mut Check::Ends);
        match walk.open(op, Some(Style::bare(mask)), client).and_then(|()| walk.run_levels(client)) {
            Ok(()) => Ok(walk.reader.remaining()),
            Err(Stop::Damaged(fault)) => Err(fault),
            Err(Stop::Refused(_)) => Err(walk.reader.fault(ErrorKind::TooDeep)),
        }
    }
}
