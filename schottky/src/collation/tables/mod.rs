//! Reading the tables that `tools/uca-tables` generates.
//!
//! They are made from the Default Unicode Collation Element Table and the Unicode Character Database, version 14.0.0:
//! copyright © 1991-2021 Unicode, Inc., used under the licence in `LICENSE-UNICODE`.
//!
//! A character's upper bits index a block number, and its lower six an [`Entry`] in that block. Indexes are
//! little-endian; weights are big-endian, as in a key.

const BLOCK: usize = 64;

/// For each tailoring, the root first: the parts of a [`Tailoring`], in order.
static TAILORINGS: &[[u8; 128 * 4 + 256 + 1024 * 2]] = include_bytes!("tailorings.bin").as_chunks().0;
/// The block numbers from U+10000 to the last character that has an entry.
static SUPPLEMENTARY: &[[u8; 2]] = include_bytes!("supplementary.bin").as_chunks().0;
static BLOCKS: &[[[u8; 4]; BLOCK]] = include_bytes!("blocks.bin").as_chunks().0.as_chunks().0;
static ELEMENTS: &[Element] = include_bytes!("elements.bin").as_chunks().0.as_chunks().0;
/// Sorted: three characters of three bytes each (the last may be zero), a tailoring's number, and an entry.
static CONTRACTIONS: &[[u8; 14]] = include_bytes!("contractions.bin").as_chunks().0;
/// A hash table from two characters to the first contraction that starts with them. An empty slot is all ones.
static PAIRS: &[[u8; 2]] = include_bytes!("pairs.bin").as_chunks().0;
static UPPERCASE_INDEX: &[[u8; 2]] = include_bytes!("uppercase-index.bin").as_chunks().0;
/// Each character xor its uppercase.
static UPPERCASE_BLOCKS: &[[[u8; 2]; BLOCK]] = include_bytes!("uppercase-blocks.bin").as_chunks().0.as_chunks().0;
static NORMAL_INDEX: &[u8] = include_bytes!("normal-index.bin");
/// Each character's [`normal_class`].
static NORMAL_BLOCKS: &[[u8; BLOCK]] = include_bytes!("normal-blocks.bin").as_chunks().0;

macro_rules! names {
    ($($tailoring:literal)*) => {
        /// Sixteen names for each tailoring. An index's four low bits say `nfc`, `nopad`, `as` and `cs`.
        pub(super) const UCA_NAMES: &[&str] = &[$(
            concat!("uca1400", $tailoring, "_ai_ci"),
            concat!("uca1400", $tailoring, "_ai_cs"),
            concat!("uca1400", $tailoring, "_as_ci"),
            concat!("uca1400", $tailoring, "_as_cs"),
            concat!("uca1400", $tailoring, "_nopad_ai_ci"),
            concat!("uca1400", $tailoring, "_nopad_ai_cs"),
            concat!("uca1400", $tailoring, "_nopad_as_ci"),
            concat!("uca1400", $tailoring, "_nopad_as_cs"),
            concat!("uca1400", $tailoring, "_nfc_ai_ci"),
            concat!("uca1400", $tailoring, "_nfc_ai_cs"),
            concat!("uca1400", $tailoring, "_nfc_as_ci"),
            concat!("uca1400", $tailoring, "_nfc_as_cs"),
            concat!("uca1400", $tailoring, "_nopad_nfc_ai_ci"),
            concat!("uca1400", $tailoring, "_nopad_nfc_ai_cs"),
            concat!("uca1400", $tailoring, "_nopad_nfc_as_ci"),
            concat!("uca1400", $tailoring, "_nopad_nfc_as_cs"),
        )*];
    };
}
include!("names.rs");

/// A primary, a secondary and a tertiary weight. The last two are both zero or neither.
pub(super) type Element = [[u8; 2]; 3];

/// The most elements that an entry has.
pub(super) const MOST_ELEMENTS: usize = 8;

/// The secondary weight of a letter with no accent.
pub(super) const COMMON_SECONDARY: u8 = 0x20;
/// The tertiary weight of a small letter, and of an accent.
pub(super) const COMMON_TERTIARY: u8 = 0x02;

/// What a character weighs. The last byte has three flags. An indirect entry is an index into the elements and a count;
/// any other is a [`Letter`].
#[derive(Clone, Copy)]
pub(super) struct Entry([u8; 4]);

/// The element `[primary.0020.tertiary]`, and then `[0000.accent.0002]` unless `accent` is the common secondary.
pub(super) struct Letter {
    pub primary: [u8; 2],
    pub accent: u8,
    pub tertiary: u8,
}

impl Entry {
    const INDIRECT: u8 = 0x80;
    /// A contraction starts with this character.
    const STARTER: u8 = 0x40;
    /// It is for a character that `normal::needs_a_look`, or for a contraction that ends with such.
    const NEEDS_A_LOOK: u8 = 0x20;
    /// Its count stands for no elements at all: the weights are computed.
    const IMPLICIT: Self = Self([0, 0, 0xff, Self::INDIRECT]);

    #[inline(always)]
    pub fn is_letter(self) -> bool {
        self.0[3] & Self::INDIRECT == 0
    }

    #[inline(always)]
    pub fn is_starter(self) -> bool {
        self.0[3] & Self::STARTER != 0
    }

    #[inline(always)]
    pub fn needs_a_look(self) -> bool {
        self.0[3] & Self::NEEDS_A_LOOK != 0
    }

    #[inline(always)]
    pub fn letter(self) -> Letter {
        let [high, low, accent, last] = self.0;
        Letter { primary: [high, low], accent, tertiary: last & !(Self::INDIRECT | Self::STARTER | Self::NEEDS_A_LOOK) }
    }

    /// An indirect entry's elements, unless they are implicit.
    #[inline(always)]
    pub fn elements(self) -> Option<&'static [Element]> {
        let [low, high, count, _] = self.0;
        (count != Self::IMPLICIT.0[2]).then(|| &ELEMENTS[number([low, high])..][..usize::from(count)])
    }
}

#[inline(always)]
fn number(bytes: [u8; 2]) -> usize {
    u16::from_le_bytes(bytes).into()
}

/// The root table as one language changes it.
#[derive(Clone, Copy)]
pub(super) struct Tailoring {
    number: u8,
    ascii: &'static [[u8; 4]],
    /// For each byte that can follow a character, the flags that matter. Few bytes can continue a contraction, so
    /// `l`, which starts `l·`, is as quick as any other letter.
    detours: &'static [u8],
    basic_plane: &'static [[u8; 2]],
}

impl Tailoring {
    #[inline(always)]
    pub fn numbered(number: u8) -> Self {
        let (ascii, rest) = TAILORINGS[usize::from(number)].split_at(128 * 4);
        let (detours, basic_plane) = rest.split_at(256);
        Self { number, ascii: ascii.as_chunks().0, detours, basic_plane: basic_plane.as_chunks().0 }
    }

    #[inline(always)]
    pub fn entry(self, c: char) -> Entry {
        let c = c as usize;
        if let Some(&entry) = self.ascii.get(c) {
            return Entry(entry);
        }
        let block = self.basic_plane.get(c / BLOCK).or_else(|| SUPPLEMENTARY.get(c / BLOCK - self.basic_plane.len()));
        block.map_or(Entry::IMPLICIT, |&block| Entry(BLOCKS[number(block)][c % BLOCK]))
    }

    /// Whether `entry` is a letter that stands alone, given the byte after it.
    #[inline(always)]
    pub fn is_lone_letter<const NFC: bool>(self, entry: Entry, next: u8) -> bool {
        entry.0[3] & (self.detours[usize::from(next)] | if NFC { Entry::NEEDS_A_LOOK } else { 0 }) == 0
    }

    /// The longest contraction of `first` with the start of `rest`, and the text after it.
    pub fn contraction(self, first: char, rest: &str) -> Option<(Entry, &str)> {
        let mut chars = rest.chars();
        let pair = u64::from(first) << 24 | u64::from(chars.next()?);
        let after_pair = chars.as_str();
        let third = chars.next().map(u32::from);
        let pair_of = |&[a, b, c, d, e, f, g, h, ..]: &[u8; 14]| u64::from_be_bytes([a, b, c, d, e, f, g, h]) >> 16;
        let mut slot = (pair.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 52) as usize;
        let start = loop {
            let index = number(PAIRS[slot % PAIRS.len()]);
            if pair_of(CONTRACTIONS.get(index)?) == pair {
                break index;
            }
            slot += 1;
        };
        // They are sorted so that the longer come later, and a tailoring's after the root's.
        let mut longest = None;
        for record in CONTRACTIONS[start..].iter().take_while(|record| pair_of(record) == pair) {
            let [_, _, _, _, _, _, a, b, c, tailoring, entry @ ..] = *record;
            match u32::from_be_bytes([0, a, b, c]) {
                _ if tailoring != 0 && tailoring != self.number => {}
                0 => longest = Some((Entry(entry), after_pair)),
                last if Some(last) == third => longest = Some((Entry(entry), chars.as_str())),
                _ => {}
            }
        }
        longest
    }
}

/// The simple uppercase of `c`.
#[inline]
pub(super) fn uppercase(c: char) -> u32 {
    let block = UPPERCASE_INDEX.get(c as usize / BLOCK);
    u32::from(c) ^ block.map_or(0, |&block| number(UPPERCASE_BLOCKS[number(block)][c as usize % BLOCK]) as u32)
}

/// Four traits of `c` in the upper half. The lower half has those that, in the character before it, mean that the two may
/// not be in normal form C. `tools/uca-tables/src/normal.rs` lists them.
#[inline(always)]
pub(super) fn normal_class(c: char) -> u8 {
    const INERT: u8 = 0x10;
    NORMAL_INDEX.get(c as usize / BLOCK).map_or(INERT, |&block| NORMAL_BLOCKS[usize::from(block)][c as usize % BLOCK])
}

/// Whether the root table lists `c`, as it does each character of Unicode 14 but Han, Hangul syllables and the like.
#[cfg(feature = "alloc")]
pub(super) fn has_weights(c: char) -> bool {
    let entry = Tailoring::numbered(0).entry(c);
    entry.is_letter() || entry.elements().is_some()
}
