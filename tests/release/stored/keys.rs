//! Keys of every type of the release, in each of its formats, and their schema files.

use schottky::OrderedKey;
use schottky_schema::Schema;
use schottky_tests::every_type;
use std::{fs, path::Path};

#[derive(OrderedKey)]
struct BothWays<T>(#[key(asc, nulls_first)] Option<T>, #[key(desc, nulls_last)] Option<T>);

#[cfg(not(feature = "rd35b45d"))]
#[derive(OrderedKey)]
#[key(compact)]
struct Compact<T>(#[key(asc, nulls_first)] Option<T>, #[key(desc, nulls_last)] Option<T>);

#[cfg(not(feature = "rd35b45d"))]
#[derive(OrderedKey)]
#[key(compact, recursive)]
struct Tree(Vec<Tree>, #[key(fixed)] u32, #[key(desc)] String);

/// A column list that means more today than it did.
const LIST: &str = "a timestamp not null, b tsrange nulls last";

/// Writes a schema file, and a file of the schema's fingerprint and then the keys. Gives how many such pairs it wrote.
#[cfg(not(feature = "upgraded"))]
fn store<K: OrderedKey>(path: &Path, values: &[K]) -> usize {
    let schema = Schema::of::<K>();
    let lines: String = values.iter().map(|value| format!("\n{}", hex::encode(value.to_vec()))).collect();
    fs::write(path.with_extension("json"), schema.to_json()).unwrap();
    fs::write(path, format!("{}{lines}", schema.fingerprint())).unwrap();
    1
}

/// Checks the two files, unless the release lacked the type. Gives how many such pairs it checked.
#[cfg(feature = "upgraded")]
fn store<K: schottky::DecodeOwned>(path: &Path, values: &[K]) -> usize {
    let Ok(text) = fs::read_to_string(path) else { return 0 };
    let json = fs::read_to_string(path.with_extension("json")).unwrap();
    let (schema, lines) = (Schema::from_json(&json).unwrap(), Vec::from_iter(text.lines()));
    assert!(Schema::of::<K>().changes_since(&schema).is_empty(), "{path:?}");
    assert_eq!(Schema::of::<K>().to_json(), json);
    assert_eq!((&*schema.fingerprint().to_string(), values.len()), (lines[0], lines.len() - 1), "{path:?}");
    let coder = schottky_schema::Coder::new(&schema).unwrap();
    for (value, line) in values.iter().zip(&lines[1..]) {
        let key = hex::decode(line).unwrap();
        assert_eq!(value.to_vec(), key, "{path:?}");
        assert_eq!(K::decode(&key).unwrap().to_vec(), key, "{path:?}");
        assert_eq!(coder.encode(&coder.decode(&key).unwrap()).unwrap(), key, "{path:?}");
    }
    1
}

macro_rules! each_type {
    ($($name:ident: $type:ty = $values:expr;)*) => {
        fn each_type(directory: &Path) -> usize {
            let mut count = 0;
            $(
                let values: [$type; _] = $values;
                let pairs = || values.iter().cloned().map(Some).chain([None]).map(|value| (Clone::clone(&value), value));
                let path = |format| directory.join(format!("{}-{format}", stringify!($name)));
                count += store(&path(1), &Vec::from_iter(pairs().map(|(a, b)| BothWays(a, b))));
                #[cfg(not(feature = "rd35b45d"))]
                (count += store(&path(2), &Vec::from_iter(pairs().map(|(a, b)| Compact(a, b)))));
            )*
            count
        }
    };
}
every_type!(each_type);

pub fn run(directory: &Path) -> crate::Result {
    let counts = [
        each_type(directory),
        #[cfg(not(feature = "rd35b45d"))]
        store(&directory.join("tree"), &[Tree(vec![Tree(vec![], 1, "a".into())], 2, "b\0".into())]),
    ];
    let (count, list) = (counts.iter().sum::<usize>().to_string(), LIST.parse::<Schema>()?);
    if cfg!(feature = "upgraded") {
        assert_eq!(fs::read_to_string(directory.join("count"))?, count, "some keys were not read");
        list.check(&Schema::from_json(&fs::read_to_string(directory.join("list.json"))?)?)?;
    } else {
        fs::write(directory.join("count"), count)?;
        fs::write(directory.join("list.json"), list.to_json())?;
    }
    Ok(())
}
