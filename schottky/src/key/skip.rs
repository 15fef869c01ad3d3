//! Finding where a field ends from a description alone, without making its value.

use crate::{
    Field,
    collation::shape::skip_image,
    error::Fault,
    format::{
        Format, Frame, Reader, Style,
        address::Address,
        decimal,
        frame::{Envelope, read_list},
        range,
    },
    layout::{
        ImageShape, Integer, Scalar,
        outline::{Member, Outline, Structure},
    },
    types::jsonb,
};

/// How closely skipping looks. In either mode, tags and what shows a field's end are checked, and values are not.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SkipMode {
    /// Look no further than it takes to find the end.
    FindEnd,
    /// Check the literals inside nested records and lists too, even where the format marks their end.
    CheckLiterals,
}

inlined!(
    /// Steps over one field.
    pub fn skip_field<'a, O: Outline<'a>, F: Format>(
        outline: O,
        nullable: bool,
        reader: &mut Reader<'_, F>,
        style: Style,
        skip_mode: SkipMode,
    ) -> Result<(), Fault> {
        let style = style.nullable_if(nullable);
        if nullable && reader.null(style) {
            return Ok(());
        }
        match outline.structure() {
            Structure::Scalar(scalar) => skip_scalar(scalar, reader, style),
            Structure::ByteArray(len) => reader.skip_scalar(len, &[], style),
            _ => {
                // On a copy, so that the reader need not live in memory for the cases above.
                let mut ahead = *reader;
                skip_composite(outline, &mut ahead, style, skip_mode).map(|()| reader.rest = ahead.rest)
            }
        }
    }

    /// Steps over a field of a record or of a variant, with its literal.
    pub fn skip_member<'a, O: Outline<'a>, F: Format>(
        member: &Member<'a, O>,
        reader: &mut Reader<'_, F>,
        frame: Frame,
        skip_mode: SkipMode,
    ) -> Result<(), Fault> {
        frame.read_literal(member.literal, reader)?;
        skip_field(member.outline, member.options.nullable, reader, frame.style(member.options), skip_mode)
    }
);

/// Reads an enum's rank, and gives the position of the variant that has it.
#[inline]
pub fn read_variant<'a, F: Format>(
    outline: impl Outline<'a>,
    reader: &mut Reader<'_, F>,
    frame: Frame,
) -> Result<usize, Fault> {
    let (rank, unknown) = frame.read_rank(reader)?;
    outline.variant_of(rank).ok_or(unknown)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn skip_scalar<F: Format>(scalar: Scalar, reader: &mut Reader<'_, F>, style: Style) -> Result<(), Fault> {
    #[inline(never)]
    fn rare<'de, F: Format>(scalar: Scalar, mut reader: Reader<'de, F>, style: Style) -> Result<&'de [u8], Fault> {
        match scalar {
            Scalar::Decimal => decimal::read(&mut reader, style, |_, _| {}).map(drop),
            Scalar::Jsonb => jsonb::skip(&mut reader, style),
            Scalar::BitString => {
                skip_field(const { &<(&[u8], u64) as Field>::LAYOUT }, false, &mut reader, style, SkipMode::FindEnd)
            }
            _ => Address::skip(&mut reader, style),
        }?;
        Ok(reader.rest)
    }
    match (scalar, scalar.width()) {
        (_, Some(width)) => reader.skip_scalar(width, scalar.integers(), style),
        (Scalar::Text | Scalar::Bytes, _) => reader.skip_string(style),
        _ => rare(scalar, *reader, style).map(|rest| reader.rest = rest),
    }
}

/// Each arm is a call, which keeps this frame small in a debug build, where it is on the stack at every level.
fn skip_composite<'a, O: Outline<'a>, F: Format>(
    outline: O,
    reader: &mut Reader<'_, F>,
    style: Style,
    skip_mode: SkipMode,
) -> Result<(), Fault> {
    match outline.structure() {
        Structure::Scalar(_) | Structure::ByteArray(_) => skip_field(outline, false, reader, style, skip_mode),
        Structure::Reversed(inner) => skip_composite(inner, reader, style.reversed(), skip_mode),
        Structure::Recursive(inner) => reader.recursive(|reader| skip_composite(inner, reader, style, skip_mode)),
        Structure::Delegated(delegate, number) => {
            reader.tag(style)?;
            delegate.skip(number, reader.rest, style.mask()).and_then(|left| reader.skip(reader.remaining() - left))
        }
        Structure::Record { literal } => {
            skip_members(outline, Envelope { literal, is_enum: false }, reader, style, skip_mode)
        }
        Structure::Enum { literal } => {
            skip_members(outline, Envelope { literal, is_enum: true }, reader, style, skip_mode)
        }
        other
            if F::SIZES.escapes_nested
                && !matches!((&other, skip_mode), (Structure::List { .. }, SkipMode::CheckLiterals)) =>
        {
            reader.skip_string(style)
        }
        Structure::List { element, nullable, len } => skip_list(element, nullable, len, reader, style, skip_mode),
        Structure::Collated { image, deterministic } => skip_collated(image, deterministic, reader, style),

        Structure::Array(element) => skip_array(element, reader, style),
        Structure::Range(element) => skip_range(element, reader, style),
        Structure::Multirange(element) => {
            read_list(None, reader, style, |reader, style| skip_range(element, reader, style))
        }
    }
}

fn skip_members<'a, 'de, O: Outline<'a>, F: Format>(
    outline: O,
    envelope: Envelope<'_>,
    reader: &mut Reader<'de, F>,
    style: Style,
    skip_mode: SkipMode,
) -> Result<(), Fault> {
    let body = |reader: &mut Reader<'de, F>, frame| {
        let variant = if envelope.is_enum { read_variant(outline, reader, frame)? } else { 0 };
        let mut index = 0;
        while let Some(member) = outline.member(variant, index) {
            skip_member(&member, reader, frame, skip_mode)?;
            index += 1;
        }
        Ok(())
    };
    if skip_mode == SkipMode::CheckLiterals {
        envelope.read(reader, style, body)
    } else {
        envelope.skip(reader, style, body)
    }
}

pub(super) fn skip_collated<F: Format>(
    image: ImageShape,
    deterministic: bool,
    reader: &mut Reader<'_, F>,
    style: Style,
) -> Result<(), Fault> {
    Envelope::TUPLE.skip(reader, style, |reader, frame| {
        skip_image(image, reader, frame.mask())?;
        if deterministic { reader.skip_escaped(frame.mask()) } else { Ok(()) }
    })
}

fn skip_list<'a, O: Outline<'a>, F: Format>(
    element: O,
    nullable: bool,
    len: Option<usize>,
    reader: &mut Reader<'_, F>,
    style: Style,
    skip_mode: SkipMode,
) -> Result<(), Fault> {
    let Some(len) = len else {
        return read_list(None, reader, style, |reader, style| skip_field(element, nullable, reader, style, skip_mode));
    };
    Envelope::TUPLE.read(reader, style, |reader, frame| {
        for _ in 0..len {
            let before = reader.remaining();
            skip_field(element, nullable, reader, frame.part(), skip_mode)?;
            // If one element has no bytes then none has, and there may be any number of them.
            if reader.remaining() == before {
                break;
            }
        }
        Ok(())
    })
}

fn skip_array<'a, F: Format>(element: impl Outline<'a>, reader: &mut Reader<'_, F>, style: Style) -> Result<(), Fault> {
    Envelope::TUPLE.read(reader, style, |reader, frame| {
        skip_list(element, true, None, reader, frame.part(), SkipMode::FindEnd)?;
        let mut number = || crate::field::fixed::read::<i32, F, { Integer::I32.width }>(reader, frame.part());
        let (_count, dimensions) = (number()?, number()?);
        (0..dimensions).try_for_each(|_| number().and(number()).map(drop))
    })
}

fn skip_range<'a, F: Format>(element: impl Outline<'a>, reader: &mut Reader<'_, F>, style: Style) -> Result<(), Fault> {
    range::read(reader, style, |reader, style| skip_field(element, false, reader, style, SkipMode::FindEnd)).map(drop)
}
