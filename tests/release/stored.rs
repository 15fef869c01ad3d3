//! Built twice by `.ci/release`, with the first release's list of types: on that release, and on today's crates.

use schottky::{DecodeOwned, OrderedKey};
use schottky_schema::{Coder, Schema};
use schottky_tests::every_type;
use std::{error::Error, fs, path::Path};

#[derive(OrderedKey)]
struct BothWays<T>(#[key(asc, nulls_first)] Option<T>, #[key(desc, nulls_last)] Option<T>);

/// A schema file, and a file of the schema's fingerprint and then the keys.
fn write<K: OrderedKey>(path: &Path, values: &[K]) {
    let schema = Schema::of::<K>();
    let lines: String = values.iter().map(|value| format!("\n{}", hex::encode(value.to_vec()))).collect();
    fs::write(path.with_extension("json"), schema.to_json()).unwrap();
    fs::write(path, format!("{}{lines}", schema.fingerprint())).unwrap();
}

fn read<K: DecodeOwned>(path: &Path, values: &[K]) {
    let [json, text] = [&path.with_extension("json"), path].map(|path| fs::read_to_string(path).unwrap());
    let (schema, lines) = (Schema::from_json(&json).unwrap(), Vec::from_iter(text.lines()));
    assert!(Schema::of::<K>().changes_since(&schema).is_empty(), "{path:?}");
    assert_eq!(Schema::of::<K>().to_json(), json);
    assert_eq!((&*schema.fingerprint().to_string(), values.len()), (lines[0], lines.len() - 1), "{path:?}");
    let coder = Coder::new(&schema).unwrap();
    for (value, line) in values.iter().zip(&lines[1..]) {
        let key = hex::decode(line).unwrap();
        assert_eq!(value.to_vec(), key, "{path:?}");
        assert_eq!(K::decode(&key).unwrap().to_vec(), key, "{path:?}");
        assert_eq!(coder.encode(&coder.decode(&key).unwrap()).unwrap(), key, "{path:?}");
    }
}

macro_rules! each_type {
    ($($name:ident: $type:ty = $values:expr;)*) => {
        fn each_type(directory: &Path, is_writing: bool) {$(
            let values: [$type; _] = $values;
            let values = values.into_iter().map(Some).chain([None]);
            let keys: Vec<_> = values.map(|value| BothWays(Clone::clone(&value), value)).collect();
            (if is_writing { write } else { read })(&directory.join(stringify!($name)), &keys);
        )*}
    };
}
every_type!(each_type);

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    match (&*arguments[0], &*arguments[1]) {
        (verb @ ("write" | "read"), directory) => each_type(Path::new(directory), verb == "write"),
        ("record", columns) => print!("{}", columns.parse::<Schema>()?.to_json()),
        ("open", file) => match Schema::from_json(&fs::read_to_string(file)?) {
            Ok(_) => println!("opened"),
            Err(error) => println!("refused: {error}"),
        },
        _ => return Err("the verbs are write, read, record and open".into()),
    }
    Ok(())
}
