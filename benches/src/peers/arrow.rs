//! arrow-row, amortised per row. Building the input columns is not timed, and decode yields columns.
//! Decode goes through `RowParser`, as bytes from a store must, so UTF-8 is validated.
use crate::{harness::*, workloads::*};
use arrow_array::*;
use arrow_row::{RowConverter, SortField};
use arrow_schema::SortOptions;
use std::{hint::black_box, sync::Arc};

pub trait Columns: Sized + Touch {
    /// Rows per batch: enough to amortise, few enough to stay in cache.
    const BATCH: usize = 1024;
    /// Each column, and whether it descends.
    fn columns(keys: &[Self]) -> Vec<(ArrayRef, bool)>;
}

pub fn run<K: Columns>(r: &mut Round<K>) {
    let field = |(c, descending): (ArrayRef, bool)| {
        SortField::new_with_options(c.data_type().clone(), SortOptions { descending, nulls_first: false })
    };
    let converter = RowConverter::new(K::columns(&r.all[..1]).into_iter().map(field).collect()).unwrap();
    let batches: Vec<Vec<_>> =
        r.timed().chunks(K::BATCH).map(|keys| K::columns(keys).into_iter().map(|c| c.0).collect()).collect();
    let encoded: Vec<_> = batches.iter().map(|b| converter.convert_columns(b).unwrap()).collect();
    let mut rows = converter.empty_rows(0, 0);
    r.batch(Op::Encode, "arrow", encoded.iter().flat_map(|e| e.lengths()).sum(), || {
        for batch in &batches {
            rows.clear();
            converter.append(&mut rows, batch).unwrap();
            black_box(&rows);
        }
    });
    let parser = converter.parser();
    let decode =
        |rows: &arrow_row::Rows| converter.convert_rows(rows.iter().map(|row| parser.parse(row.data()))).unwrap();
    r.batch(Op::NoAlloc, "arrow", 0, || encoded.iter().for_each(|rows| _ = black_box(decode(rows))));
    assert!(decode(&encoded[0]) == batches[0]);
}

fn col(array: impl Array + 'static, desc: bool) -> (ArrayRef, bool) {
    (Arc::new(array), desc)
}

impl Columns for Fixed {
    fn columns(k: &[Self]) -> Vec<(ArrayRef, bool)> {
        vec![
            col(UInt32Array::from_iter_values(k.iter().map(|k| k.0)), false),
            col(Int64Array::from_iter_values(k.iter().map(|k| k.1)), true),
            col(UInt64Array::from_iter_values(k.iter().map(|k| k.2)), false),
        ]
    }
}
impl Columns for Mixed {
    fn columns(k: &[Self]) -> Vec<(ArrayRef, bool)> {
        vec![
            col(Int64Array::from_iter_values(k.iter().map(|k| k.0)), false),
            col(StringArray::from_iter_values(k.iter().map(|k| &k.1)), true),
            col(UInt64Array::from_iter_values(k.iter().map(|k| k.2)), true),
        ]
    }
}
impl Columns for Path {
    fn columns(k: &[Self]) -> Vec<(ArrayRef, bool)> {
        vec![
            col(UInt64Array::from_iter_values(k.iter().map(|k| k.0)), false),
            col(StringArray::from_iter_values(k.iter().map(|k| &k.1)), false),
        ]
    }
}
impl Columns for Nullable {
    fn columns(k: &[Self]) -> Vec<(ArrayRef, bool)> {
        vec![
            col(Int32Array::from_iter(k.iter().map(|k| k.0)), false),
            col(Float64Array::from_iter(k.iter().map(|k| k.1)), true),
            col(StringArray::from_iter(k.iter().map(|k| k.2.as_ref())), false),
            col(Decimal128Array::from_iter_values(k.iter().map(|k| i128::from_be_bytes(k.3))), false),
        ]
    }
}

macro_rules! blob {
    ($blob:ident, $descending:literal) => {
        impl Columns for $blob {
            const BATCH: usize = 16;
            fn columns(k: &[Self]) -> Vec<(ArrayRef, bool)> {
                vec![col(BinaryArray::from_iter_values(k.iter().map(|k| &k.0)), $descending)]
            }
        }
    };
}
blob!(Blob, false);
blob!(BlobDesc, true);
