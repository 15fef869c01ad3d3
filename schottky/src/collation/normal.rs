//! Normal form C as Unicode 14 has it, for the `_nfc` collations.
//!
//! Nearly all text is normal already. So a collator weighs it as it stands, and looks back only at the few characters that
//! can make it otherwise. If one leaves a doubt, it starts again from the normalised text.

use super::tables::normal_class;

/// Whether `c` is a mark, or may compose with what comes before it, or is never in normal text.
#[inline(always)]
pub(super) fn needs_a_look(c: char) -> bool {
    c >= '\u{300}' && normal_class(c) & 0x0f != 0
}

/// Whether none of the last `count` characters before `rest`, which ends `text`, casts doubt on its being normal.
#[inline(never)]
pub(super) fn is_normal_before(text: &str, rest: &str, count: usize) -> bool {
    let mut back = text[..text.len() - rest.len()].chars();
    let mut previous = || back.next_back().unwrap_or(' ');
    let mut second = previous();
    (0..count).all(|_| {
        let first = previous();
        is_normal_pair(first, core::mem::replace(&mut second, first))
    })
}

/// Whether two characters in a row cast no doubt on a text's being normal.
#[inline(always)]
pub(super) fn is_normal_pair(first: char, second: char) -> bool {
    normal_class(first) >> 4 & normal_class(second) == 0 || is_surely_normal([first, second])
}

/// Whether normalising `rest`, which ends `text`, would leave the weights of what comes before it as they are.
#[inline(always)]
pub(super) fn is_settled_before(text: &str, rest: &str) -> bool {
    #[inline(never)]
    fn look_ahead(text: &str, rest: &str) -> bool {
        // A contraction looks two characters ahead, and they are settled once a third starts afresh. The limit keeps
        // each piece of a long run of marks from looking through all the rest of it.
        let (mut ahead, mut fresh_starts) = (rest.chars(), 0);
        for _ in 0..32 {
            match ahead.next() {
                Some(c) if needs_a_look(c) && !is_normal_before(text, ahead.as_str(), 1) => return false,
                Some(c) if needs_a_look(c) => {}
                Some(_) if fresh_starts < 2 => fresh_starts += 1,
                _ => return true,
            }
        }
        false
    }
    rest.as_bytes().first_chunk::<3>().map_or(rest.is_empty(), |next| next.is_ascii()) || look_ahead(text, rest)
}

#[cfg(feature = "alloc")]
pub(super) use with_alloc::*;

#[cfg(feature = "alloc")]
mod with_alloc {
    use crate::collation::tables::has_weights;
    use alloc::string::String;
    use unicode_normalization::{
        IsNormalized, UnicodeNormalization,
        char::{canonical_combining_class, compose},
        is_nfc_quick,
    };

    #[cold]
    pub(super) fn is_surely_normal([first, second]: [char; 2]) -> bool {
        let [first_class, class] = [first, second].map(canonical_combining_class);
        match is_nfc_quick([second].into_iter()) {
            IsNormalized::Yes => first_class <= class,
            // A mark can also compose across other marks, and across those inside `first`.
            IsNormalized::Maybe if class == 0 || first_class == 0 && first.nfd().eq([first]) => {
                compose(first, second).is_none()
            }
            _ => false,
        }
    }

    /// Unicode never changes the normal form of the characters that it has. Later ones are kept from the normaliser, so
    /// that no version of it changes a key. So are Han and the like, which no version touches.
    fn normal_chars(text: &str) -> impl Iterator<Item = char> {
        let is_inert = |c| !has_weights(c) && !matches!(c, '\u{ac00}'..='\u{d7a3}');
        text.split_inclusive(is_inert).flat_map(move |piece| {
            let (known, inert) = piece.split_at(piece.strip_suffix(is_inert).unwrap_or(piece).len());
            known.nfc().chain(inert.chars())
        })
    }

    /// Lends `work` the normal form of `text`, on the stack if it is short.
    #[cold]
    pub fn normalised(text: &str, work: &mut dyn FnMut(&str)) {
        let (mut short, mut len) = ([0; 256], 0);
        for c in normal_chars(text) {
            let Some(room) = short.get_mut(len..len + c.len_utf8()) else {
                return work(&String::from_iter(normal_chars(text)));
            };
            len += c.encode_utf8(room).len();
        }
        work(str::from_utf8(&short[..len]).expect("it is whole characters"));
    }
}

// The normaliser needs a heap, so without one no name gives an `_nfc` collator.
#[cfg(not(feature = "alloc"))]
fn is_surely_normal(_: [char; 2]) -> bool {
    unreachable!()
}

#[cfg(not(feature = "alloc"))]
pub(super) fn normalised(_: &str, _: &mut dyn FnMut(&str)) {
    unreachable!()
}
