//! Lists the same names in Swedish and in German order, and looks one up regardless of case.
//!
//! `cargo run --example names [NAME]`

use schottky::{Error, OrderedKey};
use std::collections::BTreeSet;

const NAMES: [&str; 10] =
    ["Zander", "Åberg", "Müller", "Öberg", "Adler", "Muller", "MÜLLER", "Oden", "Ärlig", "Mugler"];

/// Å, Ä and Ö are letters of their own, after Z.
#[derive(OrderedKey)]
struct Swedish {
    #[key(collate = "uca1400_swedish_nfc_as_ci")]
    name: String,
}

/// The phone book's order, in which Ü sorts as UE.
#[derive(OrderedKey)]
struct German {
    #[key(collate = "uca1400_german2_nfc_as_ci")]
    name: String,
}

fn main() -> Result<(), Error> {
    // Any store that sorts bytes would do.
    let swedish = BTreeSet::from(NAMES.map(|name| Swedish { name: name.into() }.to_vec()));
    let german = BTreeSet::from(NAMES.map(|name| German { name: name.into() }.to_vec()));

    println!("{:10}German", "Swedish");
    for (left, right) in swedish.iter().zip(&german) {
        println!("{:10}{}", Swedish::decode(left)?.name, German::decode(right)?.name);
    }

    let wanted = std::env::args().nth(1).unwrap_or_else(|| "müller".into());
    let scan = German::prefix().name_equivalent(&wanted).range();
    let found = german.range::<[u8], _>(scan.bounds()).map(|key| Ok(German::decode(key)?.name));
    println!("\n{wanted:?} in any case: {:?}", found.collect::<Result<Vec<_>, Error>>()?);
    Ok(())
}
