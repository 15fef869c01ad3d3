//! The classes by which a collator sees that text is in normal form C.
//!
//! A class has traits in its upper half. Its lower half has those that, in the character before it, cast doubt on the pair.

use crate::{BLOCK, Pool, input::Table};
use std::iter::once;
use unicode_normalization::{
    IsNormalized, UnicodeNormalization,
    char::{canonical_combining_class, compose},
    is_nfc_quick,
};

/// Every character has this trait.
const ANY: u8 = 1;
/// A later character may compose with this one, with a part of it, or across it.
const MAY_COMPOSE: u8 = 2;
/// Marks are of two kinds, so that a Thai vowel and then its tone, which are in order, raise no doubt.
const LOW_MARK: u8 = 4;
const HIGH_MARK: u8 = 8;
const FIRST_HIGH_CLASS: u8 = 107;

/// Whether the lower half of the class of a character of Unicode 14 has anything.
pub fn needs_a_look(code: u32) -> bool {
    char::from_u32(code)
        .is_some_and(|c| canonical_combining_class(c) != 0 || is_nfc_quick(once(c)) != IsNormalized::Yes)
}

/// The index and the blocks of the table of classes. `root` tells which characters Unicode 14 has.
pub fn classes(root: &Table) -> [Vec<u8>; 2] {
    let is_known = |c: &char| root.contains_key(&[u32::from(*c)][..]) || ('\u{ac00}'..='\u{d7a3}').contains(c);
    let known = || ('\0'..=char::MAX).filter(is_known);
    let seconds: Vec<_> = known().filter(|&c| is_nfc_quick(once(c)) == IsNormalized::Maybe).collect();
    let class = |code| {
        let Some(c) = char::from_u32(code).filter(is_known) else { return ANY << 4 };
        let (mut traits, mut doubts) = match canonical_combining_class(c) {
            0 => (ANY, 0),
            1..FIRST_HIGH_CLASS => (ANY | MAY_COMPOSE | LOW_MARK, LOW_MARK | HIGH_MARK),
            _ => (ANY | MAY_COMPOSE | HIGH_MARK, HIGH_MARK),
        };
        if !once(c).nfd().eq([c]) || seconds.iter().any(|&second| compose(c, second).is_some()) {
            traits |= MAY_COMPOSE;
        }
        doubts |= match is_nfc_quick(once(c)) {
            IsNormalized::Yes => 0,
            IsNormalized::Maybe => MAY_COMPOSE,
            IsNormalized::No => ANY,
        };
        traits << 4 | doubts
    };
    let last = known().map(u32::from).filter(|&code| class(code) != ANY << 4).max().expect("there are marks");
    let mut blocks = Pool::default();
    let block = |start| match blocks.place((start..start + BLOCK).map(class).collect(), BLOCK as usize) {
        [number, 0] => number,
        _ => panic!("a block's number fits a byte"),
    };
    [(0..=last).step_by(BLOCK as usize).map(block).collect(), blocks.bytes]
}

/// Checks that normalising keeps an image within its bound, of three elements for each byte of the text as it was.
///
/// Text and its normal form have the same decomposition. So it is enough to give each part of that a share, such that no
/// entry has more elements than its parts' shares, and no character more shares than three for each of its bytes.
pub fn check_bound(tables: &[&Table]) {
    let share =
        |c: char| tables.iter().filter_map(|table| table.get(&[u32::from(c)][..])).map(Vec::len).fold(2, usize::max);
    let shares = |key: &[u32]| key.iter().filter_map(|&code| char::from_u32(code)).nfd().map(share).sum::<usize>();
    for (key, elements) in tables.iter().copied().flatten() {
        assert!(elements.len() <= shares(key), "{key:x?} has more elements than its parts");
    }
    for c in '\0'..=char::MAX {
        assert!(shares(&[c.into()]) <= 3 * c.len_utf8(), "the parts of {c:?} break the bound on an image");
    }
}
