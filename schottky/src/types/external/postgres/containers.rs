//! Arrays, ranges and multiranges in PostgreSQL's binary protocol.

use super::{MALFORMED, Result, take, whole};
use crate::types::{Array, Multirange, Range, RangeElement};
use alloc::{boxed::Box, format, vec::Vec};
use bytes::{BufMut, BytesMut};
use core::ops::Bound::{self, Excluded, Included, Unbounded};
use postgres_types::{FromSql, IsNull, Kind, ToSql, Type, to_sql_checked};

/// The length that stands for NULL.
const NULL: i32 = -1;

fn read_count(raw: &mut &[u8]) -> Result<usize> {
    Ok(usize::try_from(i32::from_be_bytes(take(raw)?)).or(Err(MALFORMED))?)
}

/// A length, then that many bytes.
fn read_item<'a>(raw: &mut &'a [u8]) -> Result<Option<&'a [u8]>> {
    if let Some(rest) = raw.strip_prefix(&NULL.to_be_bytes()) {
        *raw = rest;
        return Ok(None);
    }
    let len = read_count(raw)?;
    Ok(Some(raw.split_off(..len).ok_or(MALFORMED)?))
}

fn write_item(out: &mut BytesMut, write: impl FnOnce(&mut BytesMut) -> Result<IsNull>) -> Result<()> {
    out.put_i32(NULL);
    let start = out.len();
    if let IsNull::No = write(out)? {
        let len = i32::try_from(out.len() - start).or(Err("the value is too large for PostgreSQL"))?;
        out[start - 4..start].copy_from_slice(&len.to_be_bytes());
    }
    Ok(())
}

/// Our ranges of integers and dates are discrete, and so are PostgreSQL's own. One that a user created is continuous unless
/// it has a canonical function, which a client is not told. There `(1,2)` is not empty, and `[1,2]` is not `[1,3)`.
fn refuse_continuous(sql_type: &Type) -> Result<()> {
    const DISCRETE: [Type; 6] = [Type::CHAR, Type::INT2, Type::INT4, Type::INT8, Type::OID, Type::DATE];
    match sql_type.kind() {
        Kind::Range(element) | Kind::Multirange(element)
            if DISCRETE.contains(element) && Type::from_oid(sql_type.oid()).is_none() =>
        {
            let cause = format!(
                "the range type `{sql_type}` may be continuous, and a `Range` of `{element}` is discrete; \
                 in the query, make a `numrange` or a `tsrange` of its bounds"
            );
            Err(cause.into())
        }
        _ => Ok(()),
    }
}

/// `$read` and `$write` are given the type of the elements, which must be one that `T` takes.
macro_rules! container {
    ($name:ident<T $(: $bound:ident)?>, $read:ident, $write:ident) => {
        impl<'a, T: FromSql<'a> $(+ $bound)?> FromSql<'a> for $name<T> {
            fn from_sql(sql_type: &Type, raw: &'a [u8]) -> Result<Self> {
                let Kind::$name(element) = sql_type.kind() else { return Err(MALFORMED.into()) };
                refuse_continuous(sql_type)?;
                whole(raw, |raw| $read(element, raw))
            }

            fn accepts(sql_type: &Type) -> bool {
                matches!(sql_type.kind(), Kind::$name(element) if T::accepts(element))
            }
        }

        impl<T: ToSql> ToSql for $name<T> {
            fn to_sql(&self, sql_type: &Type, out: &mut BytesMut) -> Result<IsNull> {
                let Kind::$name(element) = sql_type.kind() else { return Err(MALFORMED.into()) };
                refuse_continuous(sql_type)?;
                $write(self, element, out)
            }

            fn accepts(sql_type: &Type) -> bool {
                matches!(sql_type.kind(), Kind::$name(element) if T::accepts(element))
            }

            to_sql_checked!();
        }
    };
}

container!(Array<T>, read_array, write_array);
container!(Range<T: RangeElement>, read_range, write_range);
container!(Multirange<T: RangeElement>, read_multirange, write_multirange);

// An array is its number of dimensions, whether it has a NULL, its elements' type, a length and a lower bound for each
// dimension, and its elements.
fn read_array<'a, T: FromSql<'a>>(element: &Type, raw: &mut &'a [u8]) -> Result<Array<T>> {
    let dimensions = read_count(raw)?;
    take::<8>(raw)?;
    let mut number = || take(raw).map(i32::from_be_bytes);
    let (lengths, lower_bounds): (Vec<_>, Vec<_>) =
        (0..dimensions).map(|_| Ok((number()?, number()?))).collect::<Result<_>>()?;
    let mut elements = Vec::new();
    while !raw.is_empty() {
        elements.push(Option::from_sql_nullable(element, read_item(raw)?)?);
    }
    Ok(Array::new(elements, &lengths, &lower_bounds)?)
}

fn write_array<T: ToSql>(array: &Array<T>, element: &Type, out: &mut BytesMut) -> Result<IsNull> {
    out.put_i32(array.lengths().len() as i32);
    out.put_i32(array.elements().iter().any(Option::is_none).into());
    out.put_u32(element.oid());
    for (&length, &lower_bound) in array.lengths().iter().zip(array.lower_bounds()) {
        out.put_i32(length);
        out.put_i32(lower_bound);
    }
    array.elements().iter().try_for_each(|value| write_item(out, |out| value.to_sql(element, out)))?;
    Ok(IsNull::No)
}

// A range is a byte of flags, then each bound that it has.
const EMPTY: u8 = 0x01;

/// The flags of one end.
struct End {
    included: u8,
    unbounded: u8,
}
const LOWER: End = End { included: 0x02, unbounded: 0x08 };
const UPPER: End = End { included: 0x04, unbounded: 0x10 };

fn read_range<'a, T: FromSql<'a> + RangeElement>(element: &Type, raw: &mut &'a [u8]) -> Result<Range<T>> {
    let [flags] = take(raw)?;
    if flags & EMPTY != 0 {
        return Ok(Range::empty());
    }
    let mut bound = |end: End| -> Result<Bound<T>> {
        if flags & end.unbounded != 0 {
            return Ok(Unbounded);
        }
        let value = T::from_sql(element, read_item(raw)?.ok_or(MALFORMED)?)?;
        Ok(if flags & end.included != 0 { Included(value) } else { Excluded(value) })
    };
    Ok(Range::new(bound(LOWER)?, bound(UPPER)?)?)
}

fn write_range<T: ToSql>(range: &Range<T>, element: &Type, out: &mut BytesMut) -> Result<IsNull> {
    let Some((lower, upper)) = range.bounds() else {
        out.put_u8(EMPTY);
        return Ok(IsNull::No);
    };
    let flag = |bound, end: End| match bound {
        Included(_) => end.included,
        Excluded(_) => 0,
        Unbounded => end.unbounded,
    };
    out.put_u8(flag(lower, LOWER) | flag(upper, UPPER));
    for bound in [lower, upper] {
        if let Included(value) | Excluded(value) = bound {
            write_item(out, |out| value.to_sql(element, out))?;
        }
    }
    Ok(IsNull::No)
}

// A multirange is a count, then its ranges.
fn read_multirange<'a, T: FromSql<'a> + RangeElement>(element: &Type, raw: &mut &'a [u8]) -> Result<Multirange<T>> {
    let count = read_count(raw)?;
    let read = |_| whole(read_item(raw)?.ok_or(MALFORMED)?, |raw| read_range(element, raw));
    let ranges: Vec<Range<T>> = (0..count).map(read).collect::<Result<_>>()?;
    // The server's are sorted and apart. If they are not so here, as under a collation, joining them would lose some.
    let is_sorted = ranges.is_sorted();
    let multirange = Multirange::new(ranges);
    if !is_sorted || multirange.ranges().len() != count {
        return Err("the server orders this multirange's bounds otherwise than their keys sort".into());
    }
    Ok(multirange)
}

fn write_multirange<T: ToSql>(multirange: &Multirange<T>, element: &Type, out: &mut BytesMut) -> Result<IsNull> {
    out.put_i32(multirange.ranges().len().try_into().or(Err("PostgreSQL holds at most 2147483647 ranges"))?);
    multirange.ranges().iter().try_for_each(|range| write_item(out, |out| write_range(range, element, out)))?;
    Ok(IsNull::No)
}
