//! The images of the uca1400 collations.
//!
//! One pass over the text gathers all three levels on the stack. Text too long for that takes a pass for each level.

use super::{
    normal::{is_normal_before, is_normal_pair, is_settled_before, normalised},
    tables::{COMMON_SECONDARY, COMMON_TERTIARY, Element, Letter, MOST_ELEMENTS, Tailoring},
};

/// A tailoring and the levels to compare.
#[derive(Clone, Copy)]
pub(super) struct Uca {
    pub tailoring: u8,
    pub accents: bool,
    pub case: bool,
    pub nfc: bool,
}

impl Uca {
    #[inline(always)]
    fn compares(self) -> [bool; 3] {
        [true, self.accents, self.case]
    }

    #[inline(always)]
    pub const fn level_count(self) -> usize {
        1 + self.accents as usize + self.case as usize
    }

    /// A length that the image cannot pass. The generator checks these rates on every entry, and for normalised text.
    #[inline(always)]
    pub fn most(self, text: &str) -> usize {
        let elements_per_byte = if text.is_ascii() { 1 } else { 3 };
        text.len().saturating_mul(2 * elements_per_byte).saturating_add(2).saturating_mul(self.level_count())
    }

    /// Hands the image to `emit`, in pieces.
    #[inline]
    pub fn image(self, text: &str, mut emit: impl FnMut(&[u8])) {
        let mut levels = Levels::EMPTY;
        match self.fill(&mut levels, text) {
            Some("") => emit(levels.join(self)),
            Some(_) => {
                for level in (0..3).filter(|&level| self.compares()[level]) {
                    self.level(level, text, &mut emit);
                    emit(&[0, 0]);
                }
            }
            None => self.image_of_normalised(text, &mut emit),
        }
    }

    #[cold]
    fn image_of_normalised(self, text: &str, emit: &mut dyn FnMut(&[u8])) {
        normalised(text, &mut |text| Self { nfc: false, ..self }.image(text, &mut *emit));
    }

    fn level(self, level: usize, mut text: &str, emit: &mut dyn FnMut(&[u8])) {
        while !text.is_empty() {
            let mut levels = Levels::EMPTY;
            let Some(rest) = self.fill(&mut levels, text) else {
                return normalised(text, &mut |text| Self { nfc: false, ..self }.level(level, text, emit));
            };
            emit(levels.level(level));
            text = rest;
        }
    }

    /// Lets `take` have the image whole, if the text is short enough and needs no normalising.
    #[inline(always)]
    pub fn short_image<T>(self, text: &str, take: impl FnOnce(&[u8]) -> T) -> Option<T> {
        let mut levels = Levels::EMPTY;
        self.fill(&mut levels, text)?.is_empty().then(|| take(levels.join(self)))
    }

    /// Weighs as much of `text` as fits, and returns the rest; or `None` if the text must be normalised first.
    #[inline(always)]
    fn fill<'t>(self, levels: &mut Levels, text: &'t str) -> Option<&'t str> {
        if self.nfc { levels.fill::<true>(self.tailoring, text) } else { levels.fill::<false>(self.tailoring, text) }
    }
}

/// How many weights a level has room for.
const ROOM: usize = 48;
/// A level this long might not hold one more entry and a terminator.
const FULL: usize = ROOM - MOST_ELEMENTS;

/// The weights of some text. The lower levels start full of their common weights, which most letters then leave alone.
struct Levels {
    /// With room to join the other two on.
    primary: [[u8; 2]; 3 * ROOM],
    secondary: [[u8; 2]; ROOM],
    tertiary: [[u8; 2]; ROOM],
    counts: Counts,
}

/// The secondary and tertiary levels are always as long as each other.
#[derive(Clone, Copy)]
struct Counts {
    primary: usize,
    lower: usize,
}

impl Levels {
    const EMPTY: Self = Self {
        primary: [[0, 0]; 3 * ROOM],
        secondary: [[0, COMMON_SECONDARY]; ROOM],
        tertiary: [[0, COMMON_TERTIARY]; ROOM],
        counts: Counts { primary: 0, lower: 0 },
    };

    fn fill<'t, const NFC: bool>(&mut self, tailoring: u8, text: &'t str) -> Option<&'t str> {
        let tailoring = Tailoring::numbered(tailoring);
        let mut counts = Counts { primary: 0, lower: 0 };
        let (mut chars, mut last) = (text.chars(), ' ');
        while counts.primary < FULL
            && counts.lower < FULL
            && let Some(c) = chars.next()
        {
            let (mut entry, before) = (tailoring.entry(c), core::mem::replace(&mut last, c));
            if tailoring.is_lone_letter::<NFC>(entry, chars.as_str().bytes().next().unwrap_or(0)) {
                self.push_letter(&mut counts, entry.letter());
                continue;
            }
            if NFC && entry.needs_a_look() && !is_normal_pair(before, c) {
                return None;
            }
            if entry.is_starter()
                && let Some((contraction, rest)) = tailoring.contraction(c, chars.as_str())
            {
                if NFC && contraction.needs_a_look() && !is_normal_before(text, rest, 2) {
                    return None;
                }
                if NFC {
                    last = text[..text.len() - rest.len()].chars().next_back().unwrap_or(c);
                }
                (entry, chars) = (contraction, rest.chars());
            }
            if entry.is_letter() {
                self.push_letter(&mut counts, entry.letter());
            } else if let Some(elements) = entry.elements() {
                elements.iter().for_each(|&element| self.push_element(&mut counts, element));
            } else {
                self.push_implicit(&mut counts, c);
            }
        }
        self.counts = counts;
        (!NFC || is_settled_before(text, chars.as_str())).then_some(chars.as_str())
    }

    #[inline(always)]
    fn push_letter(&mut self, counts: &mut Counts, letter: Letter) {
        self.primary[counts.primary] = letter.primary;
        self.tertiary[counts.lower][1] = letter.tertiary;
        self.secondary[counts.lower + 1][1] = letter.accent;
        counts.primary += 1;
        counts.lower += 1 + usize::from(letter.accent != COMMON_SECONDARY);
    }

    #[inline(always)]
    fn push_element(&mut self, counts: &mut Counts, [primary, secondary, tertiary]: Element) {
        self.primary[counts.primary] = primary;
        counts.primary += usize::from(primary != [0, 0]);
        if secondary != [0, 0] {
            (self.secondary[counts.lower], self.tertiary[counts.lower]) = (secondary, tertiary);
            counts.lower += 1;
        }
    }

    #[inline(always)]
    fn push_implicit(&mut self, counts: &mut Counts, c: char) {
        let c = u32::from(c);
        let by_plane = |base: u32| (base + (c >> 15), c & 0x7fff);
        let (lead, trail) = match c {
            0x4e00..=0x9fff => by_plane(0xfb40),
            // Hangul need not wait for the rare scripts.
            0xa000..0x17000 => by_plane(0xfbc0),
            0x17000..=0x18aff | 0x18d00..=0x18d7f => (0xfb00, c - 0x17000),
            0x1b170..=0x1b2ff => (0xfb01, c - 0x1b170),
            0x18b00..=0x18cff => (0xfb02, c - 0x18b00),
            0x3400..=0x4dbf
            | 0x20000..=0x2a6df
            | 0x2a700..=0x2b738
            | 0x2b740..=0x2b81d
            | 0x2b820..=0x2cea1
            | 0x2ceb0..=0x2ebe0
            | 0x30000..=0x3134a => by_plane(0xfb80),
            _ => by_plane(0xfbc0),
        };
        self.primary[counts.primary] = (lead as u16).to_be_bytes();
        self.primary[counts.primary + 1] = (trail as u16 | 0x8000).to_be_bytes();
        counts.primary += 2;
        counts.lower += 1;
    }

    fn level(&self, level: usize) -> &[u8] {
        let Counts { primary, lower } = self.counts;
        [&self.primary[..primary], &self.secondary[..lower], &self.tertiary[..lower]][level].as_flattened()
    }

    /// The image. Each level is copied with all its spare room, since a copy of a fixed size needs no branch.
    #[inline(always)]
    fn join(&mut self, uca: Uca) -> &[u8] {
        let mut len = self.counts.primary;
        for (compared, level) in [(uca.accents, &self.secondary), (uca.case, &self.tertiary)] {
            if compared {
                self.primary[len] = [0, 0];
                self.primary[len + 1..][..ROOM].copy_from_slice(level);
                len += 1 + self.counts.lower;
            }
        }
        self.primary[len] = [0, 0];
        self.primary[..=len].as_flattened()
    }
}
