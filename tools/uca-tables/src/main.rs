//! Generates the tables of the built-in collations. `schottky/src/collation/tables/mod.rs` describes them.

mod input;
mod normal;

use input::{Element, Table};
use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    fs,
    path::Path,
    process::ExitCode,
};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const BLOCK: u32 = 64;
const INDIRECT: u8 = 0x80;
const STARTER: u8 = 0x40;
const NEEDS_A_LOOK: u8 = 0x20;
const IMPLICIT: u8 = 0xff;

/// Runs of bytes, each stored once.
#[derive(Default)]
struct Pool {
    bytes: Vec<u8>,
    offsets: HashMap<Vec<u8>, usize>,
}

impl Pool {
    /// Where `run` is, in steps of `unit` bytes.
    fn place(&mut self, run: Vec<u8>, unit: usize) -> [u8; 2] {
        let offset = self.offsets.entry(run).or_insert_with_key(|run| {
            self.bytes.extend(run);
            self.bytes.len() - run.len()
        });
        u16::try_from(*offset / unit).expect("an index fits 16 bits").to_le_bytes()
    }
}

#[derive(Default)]
struct Weights {
    elements: Pool,
    blocks: Pool,
    tailorings: Vec<u8>,
    supplementary: Vec<u8>,
    contractions: BTreeSet<Vec<u8>>,
}

impl Weights {
    fn indirect(&mut self, elements: &[Element]) -> [u8; 4] {
        let kept: Vec<_> = elements.iter().filter(|&&element| element != [0; 3]).collect();
        let [low, high] = self.elements.place(kept.iter().flat_map(|e| e.map(u16::to_be_bytes)).flatten().collect(), 6);
        [low, high, kept.len() as u8, INDIRECT]
    }

    fn entry(&mut self, elements: Option<&[Element]>) -> [u8; 4] {
        let (primary, tertiary, accent) = match elements {
            None => return [0, 0, IMPLICIT, INDIRECT],
            Some(&[[primary @ 1..=0xffff, 0x20, tertiary]]) => (primary, tertiary, 0x20),
            Some(&[[primary @ 1..=0xffff, 0x20, tertiary], [0, accent @ 0x21..=0xff, 2]]) => {
                (primary, tertiary, accent)
            }
            Some(elements) => return self.indirect(elements),
        };
        let [high, low] = primary.to_be_bytes();
        [high, low, accent as u8, tertiary as u8]
    }

    /// Adds the tailoring `number`, which is `root` with `changes`.
    fn add(&mut self, number: u8, root: &Table, changes: &Table) {
        let contractions = || root.keys().chain(changes.keys()).filter(|key| key.len() > 1);
        let starters: BTreeSet<u32> = contractions().map(|key| key[0]).collect();
        let entries = |weights: &mut Self, from: u32, count: u32| -> Vec<u8> {
            let entry = |c| {
                let mut entry = weights.entry(changes.get(&[c][..]).or(root.get(&[c][..])).map(Vec::as_slice));
                entry[3] |= if starters.contains(&c) { STARTER } else { 0 };
                entry[3] |= if normal::needs_a_look(c) && root.contains_key(&[c][..]) { NEEDS_A_LOOK } else { 0 };
                entry
            };
            (from..from + count).flat_map(entry).collect()
        };
        let index = |weights: &mut Self, from: u32, to: u32| -> Vec<u8> {
            let block = |start| {
                let block = entries(weights, start, BLOCK);
                weights.blocks.place(block, 4 * BLOCK as usize)
            };
            (from..to).step_by(BLOCK as usize).flat_map(block).collect()
        };

        let mut detours = [INDIRECT; 256];
        for key in contractions() {
            detours[usize::from(utf8(&key[1..])[0])] |= STARTER;
        }
        let record = [entries(self, 0, 128), detours.to_vec(), index(self, 0, 0x1_0000)];
        self.tailorings.extend(record.concat());
        if number == 0 {
            let last = root.keys().last().expect("the root has entries")[0];
            self.supplementary = index(self, 0x1_0000, last + 1);
        }

        for (key, elements) in if number == 0 { root } else { changes } {
            check(key, elements);
            assert!(number == 0 || key[0] < 0x1_0000, "tailorings share the supplementary planes");
            if key.len() > 1 {
                let chars = [key[0], key[1], key.get(2).copied().unwrap_or(0)];
                let chars = chars.into_iter().flat_map(|c| c.to_be_bytes().into_iter().skip(1));
                let mut entry = self.indirect(elements);
                entry[3] |= if key[1..].iter().copied().any(normal::needs_a_look) { NEEDS_A_LOOK } else { 0 };
                let record = chars.chain([number]).chain(entry).collect();
                self.contractions.insert(record);
            }
        }
    }
}

fn utf8(key: &[u32]) -> Vec<u8> {
    key.iter().map(|&c| char::from_u32(c).expect("a scalar value")).collect::<String>().into_bytes()
}

/// What the collator takes for granted.
fn check(key: &[u32], elements: &[Element]) {
    let bytes = utf8(key);
    let per_byte = if bytes.is_ascii() { 1 } else { 3 };
    assert!(key.len() <= 3 && elements.len() <= per_byte * bytes.len(), "{key:x?} breaks the bound on an image");
    for &[_, secondary, tertiary] in elements {
        assert!((secondary == 0) == (tertiary == 0) && tertiary < 0x20, "{key:x?} has unusual weights");
    }
}

/// The hash table, with linear probing, from two characters to the first contraction that starts with them.
fn pairs(contractions: &BTreeSet<Vec<u8>>) -> Vec<u8> {
    let mut firsts = BTreeMap::new();
    for (index, record) in (0_u16..).zip(contractions) {
        firsts.entry(record[..6].iter().fold(0, |pair, &byte| pair << 8 | u64::from(byte))).or_insert(index);
    }
    let mut slots = [u16::MAX; 1 << 12];
    for (pair, index) in firsts {
        let home = (pair.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 52) as usize;
        let free = (home..).map(|slot| slot % slots.len()).find(|&slot| slots[slot] == u16::MAX);
        slots[free.expect("most slots are empty")] = index;
    }
    slots.into_iter().flat_map(u16::to_le_bytes).collect()
}

/// The index and the blocks of the uppercase table.
fn uppercase(mappings: &BTreeMap<u32, u32>) -> [Vec<u8>; 2] {
    let mut blocks = Pool::default();
    let difference = |c| u16::try_from(mappings.get(&c).unwrap_or(&c) ^ c).expect("case stays within a plane");
    let last = *mappings.keys().last().expect("there are mappings");
    let block = |start| {
        let block = (start..start + BLOCK).flat_map(|c| difference(c).to_le_bytes()).collect();
        blocks.place(block, 2 * BLOCK as usize)
    };
    [(0..=last).step_by(BLOCK as usize).flat_map(block).collect(), blocks.bytes]
}

fn generate(allkeys: &str) -> Result<()> {
    let root = input::root(&fs::read_to_string(allkeys).map_err(|error| format!("{allkeys}: {error}"))?)?;
    let mut weights = Weights::default();
    let mut names = String::from("// Generated by tools/uca-tables.\nnames! {\n    \"\"\n");
    weights.add(0, &root, &Table::new());
    let tailorings = Vec::from_iter(input::tailorings()?);
    for (number, (name, changes)) in (1..).zip(&tailorings) {
        weights.add(number, &root, changes);
        names += &format!("    \"_{name}\"\n");
    }
    let [uppercase_index, uppercase_blocks] = uppercase(&input::uppercase()?);
    let [normal_index, normal_blocks] = normal::classes(&root);
    normal::check_bound(&Vec::from_iter(tailorings.iter().map(|(_, changes)| changes).chain([&root])));

    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../schottky/src/collation/tables");
    for (file, bytes) in [
        ("names.rs", (names + "}\n").into_bytes()),
        ("tailorings.bin", weights.tailorings),
        ("supplementary.bin", weights.supplementary),
        ("blocks.bin", weights.blocks.bytes),
        ("elements.bin", weights.elements.bytes),
        ("pairs.bin", pairs(&weights.contractions)),
        ("contractions.bin", weights.contractions.into_iter().flatten().collect()),
        ("uppercase-index.bin", uppercase_index),
        ("uppercase-blocks.bin", uppercase_blocks),
        ("normal-index.bin", normal_index),
        ("normal-blocks.bin", normal_blocks),
    ] {
        println!("{file}: {} bytes", bytes.len());
        fs::write(directory.join(file), bytes)?;
    }
    Ok(())
}

fn main() -> ExitCode {
    let result = match &std::env::args().collect::<Vec<_>>()[..] {
        [_, allkeys] => generate(allkeys),
        _ => Err("usage: uca-tables PATH/TO/allkeys.txt".into()),
    };
    result.inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
