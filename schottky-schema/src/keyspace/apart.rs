//! Whether a scan for either of two schemas passes over the other's keys.
//!
//! A scan takes a key for another type's only where a literal differs, and reports anything else that it cannot step
//! over as damage. So both keys must have fields that end alike, up to a byte where their literals differ.

use crate::{
    Schema,
    model::{Field, Type},
};
use schottky::{
    __private::{Format, Frame, Scalar, in_format},
    KeyFormat,
};

#[derive(PartialEq)]
enum Step {
    Literal(u8),
    /// The tags of a value and of NULL where the field has them, and what shows where its payload ends.
    Field([Option<u8>; 2], Extent),
    /// An enum's variants, a `raw` field or a recursive one, after which no literal is sure to be seen.
    Open,
}

#[derive(PartialEq)]
enum Extent {
    Bytes(usize),
    /// Its type, with `None` for any string; its format; whether it is `fixed`; and its mask.
    Like(Option<Type>, KeyFormat, bool, u8),
}

fn push_steps<F: Format>(ty: &Type, mask: u8, steps: &mut Vec<Step>) {
    steps.extend(ty.literal().iter().map(|byte| Step::Literal(byte ^ mask)));
    steps.extend(matches!(ty, Type::Enum { .. }).then_some(Step::Open));
    for field in ty.fields() {
        steps.extend(field.literal.iter().map(|byte| Step::Literal(byte ^ mask)));
        // A compact record has nothing around its fields, so its literals are the key's.
        if !F::SIZES.escapes_nested && !field.options.nullable && matches!(field.ty, Type::Record { .. }) {
            push_steps::<F>(&field.ty, mask ^ Frame::KEY.style(field.options).mask(), steps);
        } else {
            steps.push(if field.options.raw || field.ty.holds_recursion() {
                Step::Open
            } else {
                step::<F>(field, mask)
            });
        }
    }
}

fn step<F: Format>(field: &Field, mask: u8) -> Step {
    let (style, nulls_first) = (Frame::KEY.style(field.options), field.options.order.nulls_come_first());
    let present = style.has_tag::<F>().then(|| F::present_tag(nulls_first) ^ mask);
    let width = match field.ty {
        Type::Scalar(scalar, _) if F::SIZES.keeps_width(scalar.integers(), field.options.fixed) => scalar.width(),
        Type::ByteArray(len) => Some(len),
        _ => None,
    };
    let is_string = matches!(field.ty.as_scalar(), Some((Scalar::Text | Scalar::Bytes, _)));
    let like =
        Extent::Like((!is_string).then(|| field.ty.unmodified()), F::NAME, field.options.fixed, mask ^ style.mask());
    Step::Field(
        [present, field.options.nullable.then(|| F::null_tag(nulls_first) ^ mask)],
        width.map_or(like, Extent::Bytes),
    )
}

pub(super) fn are_apart(schemas: [(&Schema, KeyFormat); 2]) -> bool {
    let [a, b] = schemas.map(|(schema, format)| {
        let mut steps = Vec::new();
        in_format!(format, F => push_steps::<F>(schema.key(), 0, &mut steps));
        steps
    });
    matches!(a.iter().zip(&b).find(|(a, b)| a != b || **a == Step::Open), Some((Step::Literal(_), Step::Literal(_))))
}
