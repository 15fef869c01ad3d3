//! polars-row, amortised per row like arrow-row. Its decode is `unsafe` and validates nothing.
use crate::{harness::*, workloads::*};
use polars_arrow::array::*;
use polars_row::{
    ArrayRef, RowEncodingOptions, RowsEncoded, convert_columns, convert_columns_amortized, decode::decode_rows,
};
use std::hint::black_box;

pub trait Columns: Sized + Touch {
    const BATCH: usize = 1024;
    fn columns(keys: &[Self]) -> Vec<(ArrayRef, bool)>;
}

pub fn run<K: Columns>(r: &mut Round<K>) {
    let (types, options): (Vec<_>, Vec<_>) = K::columns(&r.all[..1])
        .iter()
        .map(|(c, desc)| (c.dtype().clone(), RowEncodingOptions::new_sorted(*desc, true)))
        .unzip();
    let contexts = vec![None; types.len()];
    let batches: Vec<Vec<_>> =
        r.timed().chunks(K::BATCH).map(|keys| K::columns(keys).into_iter().map(|c| c.0).collect()).collect();
    let encoded: Vec<_> = batches.iter().map(|b| convert_columns(b[0].len(), b, &options, &contexts)).collect();
    let mut rows = RowsEncoded::default();
    r.batch(Op::Encode, "polars", encoded.iter().flat_map(|e| e.iter()).map(<[u8]>::len).sum(), || {
        for batch in &batches {
            convert_columns_amortized(batch[0].len(), batch, options.iter().map(|&o| (o, None)), &mut rows);
            black_box(&rows);
        }
    });
    let mut slices = vec![];
    let mut decode = |i: usize| {
        slices.clear();
        slices.extend(encoded[i].iter());
        // SAFETY: these rows were encoded above with the same options.
        unsafe { decode_rows(&mut slices, &options, &contexts, &types) }
    };
    r.batch(Op::NoAlloc, "polars", 0, || (0..batches.len()).for_each(|i| _ = black_box(decode(i))));
    assert!(decode(0) == batches[0]);
}

impl Columns for Fixed {
    fn columns(k: &[Self]) -> Vec<(ArrayRef, bool)> {
        vec![
            (UInt32Array::from_values(k.iter().map(|k| k.0)).boxed(), false),
            (Int64Array::from_values(k.iter().map(|k| k.1)).boxed(), true),
            (UInt64Array::from_values(k.iter().map(|k| k.2)).boxed(), false),
        ]
    }
}
impl Columns for Mixed {
    fn columns(k: &[Self]) -> Vec<(ArrayRef, bool)> {
        vec![
            (Int64Array::from_values(k.iter().map(|k| k.0)).boxed(), false),
            (Utf8ViewArray::from_slice_values(k.iter().map(|k| &*k.1).collect::<Vec<_>>()).boxed(), true),
            (UInt64Array::from_values(k.iter().map(|k| k.2)).boxed(), true),
        ]
    }
}
impl Columns for Path {
    fn columns(k: &[Self]) -> Vec<(ArrayRef, bool)> {
        vec![
            (UInt64Array::from_values(k.iter().map(|k| k.0)).boxed(), false),
            (Utf8ViewArray::from_slice_values(k.iter().map(|k| &*k.1).collect::<Vec<_>>()).boxed(), false),
        ]
    }
}
impl Columns for Nullable {
    fn columns(k: &[Self]) -> Vec<(ArrayRef, bool)> {
        vec![
            (Int32Array::from_iter(k.iter().map(|k| k.0)).boxed(), false),
            (Float64Array::from_iter(k.iter().map(|k| k.1)).boxed(), true),
            (Utf8ViewArray::from_slice(k.iter().map(|k| k.2.as_deref()).collect::<Vec<_>>()).boxed(), false),
            (Int128Array::from_values(k.iter().map(|k| i128::from_be_bytes(k.3))).boxed(), false),
        ]
    }
}

macro_rules! blob {
    ($blob:ident, $descending:literal) => {
        impl Columns for $blob {
            const BATCH: usize = 16;
            fn columns(k: &[Self]) -> Vec<(ArrayRef, bool)> {
                vec![(
                    BinaryViewArray::from_slice_values(k.iter().map(|k| &*k.0).collect::<Vec<_>>()).boxed(),
                    $descending,
                )]
            }
        }
    };
}
blob!(Blob, false);
blob!(BlobDesc, true);
