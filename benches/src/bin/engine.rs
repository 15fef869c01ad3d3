//! A database engine's hot path: rows of its own enum of values to keys and back, by a schema that it learns at run time.
//!
//! The peer is memcomparable, used as RisingWave uses it. The derive is the floor: it knows the columns when it compiles.

use schottky::{DecodeOwned, OrderedKey};
use schottky_benches::{medians, timed};
use schottky_schema::{Coder, Error, Schema, TypeKind};
use serde::{Deserialize, Serialize};
use std::hint::black_box;

const ROUNDS: usize = 201;
const ROWS: usize = 4000;

#[derive(Clone, Debug, PartialEq)]
enum Datum {
    Null,
    Int32(i32),
    Int64(i64),
    Float64(f64),
    Text(String),
}

#[derive(Clone, Copy)]
struct Column {
    kind: TypeKind,
    is_nullable: bool,
    is_descending: bool,
}

fn write_ours(coder: &Coder, row: &[Datum], key: &mut Vec<u8>) -> Result<(), Error> {
    let mut writer = coder.writer(key);
    for datum in row {
        match datum {
            Datum::Null => writer.push_null()?,
            Datum::Int32(value) => writer.push(value)?,
            Datum::Int64(value) => writer.push(value)?,
            Datum::Float64(value) => writer.push(value)?,
            Datum::Text(value) => writer.push(value)?,
        }
    }
    writer.finish()
}

fn read_ours(coder: &Coder, columns: &[Column], key: &[u8], row: &mut Vec<Datum>) -> Result<(), Error> {
    let mut reader = coder.reader(key);
    for column in columns {
        row.push(match column.kind {
            TypeKind::I32 => reader.read::<Option<_>>()?.map_or(Datum::Null, Datum::Int32),
            TypeKind::I64 => reader.read::<Option<_>>()?.map_or(Datum::Null, Datum::Int64),
            TypeKind::F64 => reader.read::<Option<_>>()?.map_or(Datum::Null, Datum::Float64),
            _ => reader.read::<Option<_>>()?.map_or(Datum::Null, Datum::Text),
        });
    }
    reader.finish()
}

fn write_peer(columns: &[Column], row: &[Datum], key: &mut Vec<u8>) -> memcomparable::Result<()> {
    let serializer = &mut memcomparable::Serializer::new(key);
    for (column, datum) in columns.iter().zip(row) {
        if column.is_nullable {
            serializer.set_reverse(false);
            u8::from(matches!(datum, Datum::Null)).serialize(&mut *serializer)?;
        }
        serializer.set_reverse(column.is_descending);
        match datum {
            Datum::Null => {}
            Datum::Int32(value) => value.serialize(&mut *serializer)?,
            Datum::Int64(value) => value.serialize(&mut *serializer)?,
            Datum::Float64(value) => value.serialize(&mut *serializer)?,
            Datum::Text(value) => value.serialize(&mut *serializer)?,
        }
    }
    Ok(())
}

fn read_peer(columns: &[Column], key: &[u8], row: &mut Vec<Datum>) -> memcomparable::Result<()> {
    let deserializer = &mut memcomparable::Deserializer::new(key);
    for column in columns {
        deserializer.set_reverse(false);
        let is_null = column.is_nullable && u8::deserialize(&mut *deserializer)? == 1;
        deserializer.set_reverse(column.is_descending);
        row.push(match column.kind {
            _ if is_null => Datum::Null,
            TypeKind::I32 => Datum::Int32(Deserialize::deserialize(&mut *deserializer)?),
            TypeKind::I64 => Datum::Int64(Deserialize::deserialize(&mut *deserializer)?),
            TypeKind::F64 => Datum::Float64(Deserialize::deserialize(&mut *deserializer)?),
            _ => Datum::Text(Deserialize::deserialize(&mut *deserializer)?),
        });
    }
    Ok(())
}

/// The same columns as a struct, which goes from and to a row of the engine's.
trait Derived: OrderedKey + DecodeOwned {
    fn write(row: &[Datum], key: &mut Vec<u8>);
    fn into_row(self, row: &mut Vec<Datum>);
}

macro_rules! derived {
    ($name:ident $(, $format:ident)?) => {
        #[derive(OrderedKey)]
        #[key($($format)?)]
        struct $name<T> {
            tenant: i64,
            name: T,
            #[key(desc, nulls_last)]
            score: Option<f64>,
            #[key(nulls_last)]
            city: Option<T>,
            number: i32,
        }

        impl Derived for $name<String> {
            fn write(row: &[Datum], key: &mut Vec<u8>) {
                let &[Datum::Int64(tenant), Datum::Text(ref name), ref score, ref city, Datum::Int32(number)] = row else {
                    panic!("the row has other columns");
                };
                let score = if let Datum::Float64(score) = score { Some(*score) } else { None };
                let city = if let Datum::Text(city) = city { Some(city.as_str()) } else { None };
                $name { tenant, name: name.as_str(), score, city, number }.append_to(key);
            }

            fn into_row(self, row: &mut Vec<Datum>) {
                let (score, city) = (self.score.map_or(Datum::Null, Datum::Float64), self.city.map_or(Datum::Null, Datum::Text));
                row.extend([Datum::Int64(self.tenant), Datum::Text(self.name), score, city, Datum::Int32(self.number)]);
            }
        }
    };
}
derived!(Classic);
derived!(Compact, compact);

/// A xorshift generator. Each round has new rows, so that no branch predictor learns them.
struct Random(u64);

impl Random {
    fn below(&mut self, limit: u64) -> u64 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        self.0 % limit
    }

    fn text(&mut self) -> Datum {
        Datum::Text((0..4 + self.below(17)).map(|_| char::from(b'a' + self.below(26) as u8)).collect())
    }

    /// One in ten is NULL.
    fn or_null(&mut self, datum: impl FnOnce(&mut Self) -> Datum) -> Datum {
        if self.below(10) == 0 { Datum::Null } else { datum(self) }
    }

    fn row(&mut self) -> Vec<Datum> {
        let (tenant, number) = (Datum::Int64(self.below(1 << 40) as i64), Datum::Int32(self.below(100_000) as i32));
        let score = self.or_null(|random| Datum::Float64(random.below(1 << 20) as f64 / 7.0));
        vec![tenant, self.text(), score, self.or_null(Self::text), number]
    }
}

/// The nanoseconds to write a row and to read one. Both reuse their vectors, and reading makes owned text.
#[inline(never)]
fn time(
    rows: &[Vec<Datum>],
    write: impl Fn(&[Datum], &mut Vec<u8>),
    read: impl Fn(&[u8], &mut Vec<Datum>),
) -> [f64; 2] {
    let (mut key, mut row) = (Vec::with_capacity(256), Vec::with_capacity(5));
    let keys: Vec<_> = rows
        .iter()
        .map(|expected| {
            let mut key = Vec::new();
            row.clear();
            write(expected, &mut key);
            read(&key, &mut row);
            assert_eq!(&row, expected);
            key
        })
        .collect();
    let writing = timed(|| {
        rows.iter().for_each(|row| {
            key.clear();
            write(row, black_box(&mut key));
        })
    });
    let reading = timed(|| {
        keys.iter().for_each(|key| {
            row.clear();
            read(key, black_box(&mut row));
        })
    });
    [writing.0, reading.0].map(|ns| ns / rows.len() as f64)
}

fn race<K: Derived>(format: &str) -> Result<(), Error> {
    let coder = black_box(Coder::new(&Schema::of::<K>())?);
    let column = |field: schottky_schema::SchemaField| Column {
        kind: field.ty().kind(),
        is_nullable: field.is_nullable(),
        is_descending: field.order().is_descending(),
    };
    let (columns, mut random) =
        (black_box(coder.schema().fields().map(column).collect::<Vec<_>>()), Random(0x9e37_79b9_7f4a_7c15));
    let times: [f64; 6] = medians(ROUNDS, || {
        let rows: Vec<_> = (0..ROWS).map(|_| random.row()).collect();
        let ours = time(
            &rows,
            |row, key| write_ours(&coder, row, key).unwrap(),
            |key, row| read_ours(&coder, &columns, key, row).unwrap(),
        );
        let peer = time(
            &rows,
            |row, key| write_peer(&columns, row, key).unwrap(),
            |key, row| read_peer(&columns, key, row).unwrap(),
        );
        let derive = time(&rows, K::write, |key, row| K::decode(key).unwrap().into_row(row));
        [ours[0], peer[0], derive[0], ours[1], peer[1], derive[1]]
    });
    for (operation, &[ours, peer, derive]) in ["write", "read"].iter().zip(times.as_chunks().0) {
        println!(
            "| {format} | {operation} | {ours:.1} | {peer:.1} | **{:.2}** | {derive:.1} | {:.2} |",
            peer / ours,
            ours / derive
        );
    }
    Ok(())
}

fn main() -> Result<(), Error> {
    println!("| Format | Operation | `Coder` | memcomparable | Lead | The derive | `Coder` over the derive |");
    println!("|---|---|--:|--:|--:|--:|--:|");
    race::<Classic<String>>("format 1")?;
    race::<Compact<String>>("compact")
}
