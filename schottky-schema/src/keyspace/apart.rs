//! Whether literals show that two schemas have no key in common.
//!
//! Both keys are walked from the start. A field can be stepped over only where both have one that ends alike, and the
//! two are apart once a byte of one's literal cannot be the other's next byte.

use crate::{
    Schema,
    model::{Field, Type},
};
use schottky::{
    __private::{Format, Frame, Scalar, in_format},
    KeyFormat,
};

#[derive(Clone, Copy)]
enum Step<'s> {
    Byte(u8),
    /// A field after its literal, with the mask of the records around it.
    Field(&'s Field, u8),
    /// An enum's rank and fields, which hold no literal that all its keys share.
    Variants,
}

/// What shows where a field ends.
#[derive(PartialEq)]
enum Extent<'s> {
    Bytes(usize),
    /// Its type, with `None` for any string, and all else that decides its bytes.
    Like(Option<&'s Type>, KeyFormat, Option<bool>, bool, bool, u8),
}

fn push_steps<'s>(ty: &'s Type, format: KeyFormat, mask: u8, steps: &mut Vec<Step<'s>>) {
    steps.extend(ty.literal().iter().map(|byte| Step::Byte(byte ^ mask)));
    steps.extend(matches!(ty, Type::Enum { .. }).then_some(Step::Variants));
    for field in ty.fields() {
        steps.extend(field.literal.iter().map(|byte| Step::Byte(byte ^ mask)));
        // A compact record has nothing around its fields, so its literals are the key's.
        if format == KeyFormat::Compact && !field.nullable && matches!(field.ty, Type::Record { .. }) {
            push_steps(&field.ty, format, mask ^ field.style_in(Frame::KEY).mask(), steps);
        } else {
            steps.push(Step::Field(field, mask));
        }
    }
}

fn extent(field: &Field, mask: u8, format: KeyFormat) -> Option<Extent<'_>> {
    if field.raw || field.ty.holds_recursion() {
        return None;
    }
    let sizes = in_format!(format, F => F::SIZES);
    let width = match field.ty {
        Type::Scalar(scalar, _) if sizes.keeps_width(scalar.integers(), field.fixed) => scalar.width(),
        Type::ByteArray(len) => Some(len),
        _ => None,
    };
    let nulls = field.nullable.then_some(field.order.nulls_come_first());
    let is_string = matches!(field.ty.as_scalar(), Some((Scalar::Text | Scalar::Bytes, _)));
    Some(match width {
        Some(width) if !field.nullable => Extent::Bytes(width + usize::from(sizes.tags_every_field)),
        _ => Extent::Like(
            (!is_string).then_some(&field.ty),
            format,
            nulls,
            field.order.is_descending(),
            field.fixed,
            mask,
        ),
    })
}

/// Whether `step` is sure not to start with `byte`.
fn excludes(step: Step, format: KeyFormat, byte: u8) -> bool {
    let is_no_tag = |nulls_first, nullable: bool, mask: u8| {
        in_format!(format, F => {
            let is_tag = byte ^ mask == F::present_tag(nulls_first) || nullable && byte ^ mask == F::null_tag(nulls_first);
            (nullable || F::SIZES.tags_every_field) && !is_tag
        })
    };
    match step {
        Step::Byte(other) => other != byte,
        Step::Field(field, mask) => is_no_tag(field.order.nulls_come_first(), field.nullable, mask),
        Step::Variants => is_no_tag(false, false, 0),
    }
}

pub(super) fn are_apart(schemas: [(&Schema, KeyFormat); 2]) -> bool {
    let [a, b] = schemas.map(|(schema, format)| {
        let mut steps = Vec::new();
        push_steps(schema.key(), format, 0, &mut steps);
        steps
    });
    let [a_format, b_format] = schemas.map(|(_, format)| format);
    for pair in a.iter().zip(&b) {
        match pair {
            (Step::Byte(a), Step::Byte(b)) if a == b => {}
            (&Step::Byte(byte), &other) => return excludes(other, b_format, byte),
            (&other, &Step::Byte(byte)) => return excludes(other, a_format, byte),
            (&Step::Field(a, a_mask), &Step::Field(b, b_mask))
                if extent(a, a_mask, a_format).is_some_and(|a| Some(a) == extent(b, b_mask, b_format)) => {}
            _ => return false,
        }
    }
    // One key has ended, where the other may still have a literal to come.
    let shared = a.len().min(b.len());
    a[shared..].iter().chain(&b[shared..]).any(|step| matches!(step, Step::Byte(_)))
}
