//! Every kernel at every length and alignment, between pages that fault when touched.

use super::{Cursor, EscapeLow, EscapeZero, Number, check};
use std::{println, vec, vec::Vec};

/// Memory with an inaccessible page on each side. It is never unmapped.
#[cfg(all(unix, not(miri)))]
fn guarded() -> &'static mut [u8] {
    // SAFETY: a fresh private mapping, of which only the middle page is opened and handed out.
    unsafe {
        let page = usize::try_from(libc::sysconf(libc::_SC_PAGESIZE)).unwrap();
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
        let mapping = libc::mmap(core::ptr::null_mut(), 3 * page, libc::PROT_NONE, flags, -1, 0);
        assert_ne!(mapping, libc::MAP_FAILED);
        assert_eq!(libc::mprotect(mapping.add(page), page, libc::PROT_READ | libc::PROT_WRITE), 0);
        core::slice::from_raw_parts_mut(mapping.add(page).cast(), page)
    }
}

#[cfg(not(all(unix, not(miri))))]
fn guarded() -> &'static mut [u8] {
    vec![0; 4096].leak()
}

/// Seeded bytes, of which about one in `rarity` is `00` or `01`.
fn noise(len: usize, rarity: u64) -> Vec<u8> {
    let mut state = len as u64 + rarity;
    let mut next = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        state >> 33
    };
    (0..len)
        .map(|_| if next() % rarity == 0 { (next() % 2) as u8 } else { (next() % 270 + 2).min(255) as u8 })
        .collect()
}

struct Rig {
    input: &'static mut [u8],
    output: &'static mut [u8],
}

impl Rig {
    fn new() -> Self {
        Self { input: guarded(), output: guarded() }
    }

    /// Checks `src` when it starts `offset` bytes after a guard page, and its output ends as far before one.
    fn check_at(&mut self, src: &[u8], offset: usize) {
        let placed = &mut self.input[offset..][..src.len()];
        placed.copy_from_slice(src);
        let end = self.output.len() - offset % 64;
        check::all(placed, &mut self.output[..end]);
    }

    /// Checks `src` when it and its output end at a guard page.
    fn check(&mut self, src: &[u8]) {
        let start = self.input.len() - src.len();
        self.input[start..].copy_from_slice(src);
        check::all(&self.input[start..], self.output);
    }
}

#[test]
fn every_kernel_is_right_at_every_length() {
    println!("kernels run: {}", check::names().join("; "));
    let mut rig = Rig::new();
    for len in 0..=330 {
        for rarity in [1, 2, 40, u64::from(u32::MAX)] {
            let src = noise(len, rarity);
            rig.check(&src);
            // Any prefix of an escaped string is mostly well formed, which takes unescaping past its first block.
            let mask = if (len as u64 + rarity).is_multiple_of(3) { 0xff } else { 0 };
            rig.check(&check::escaped::<EscapeZero>(&src, mask)[..len]);
            rig.check(&check::escaped::<EscapeLow>(&src, mask)[..len]);
        }
        rig.check_at(&vec![b'a'; len], 0);
        [!b'a', 0, 1, 2].into_iter().for_each(|byte| rig.check(&vec![byte; len]));
    }
}

#[test]
fn every_kernel_is_right_at_every_alignment() {
    let mut rig = Rig::new();
    for offset in 0..64 {
        for len in [3, 15, 31, 47, 100, 200] {
            rig.check_at(&noise(len, 9), offset);
            rig.check_at(&check::escaped::<EscapeZero>(&noise(len, 30), 0), offset);
            rig.check_at(&check::escaped::<EscapeLow>(&noise(len, 30), 0), offset);
            rig.check_at(&vec![b'a'; len], offset);
        }
    }
}

#[test]
fn every_kernel_sees_one_special_byte_at_every_place() {
    let mut rig = Rig::new();
    for len in (1..=34).chain([63, 65, 128, 129, 260]) {
        for at in 0..len {
            let (special, mask): (&[u8], u8) = match (len + at) % 7 {
                0 => (&[0, 0xff], 0),
                1 => (&[0, 0], 0xff),
                2 => (&[1, 0], 0),
                3 => (&[1, 1, 1], 0xff),
                4 => (&[1, 1, 0], 0),
                5 => (&[1, 2], 0),
                _ => (&[0x80], 0),
            };
            let mut src = vec![b'a'; len];
            src.splice(at..=at, special.iter().copied());
            rig.check(&src[..len].iter().map(|byte| byte ^ mask).collect::<Vec<_>>());
        }
    }
}

#[test]
fn every_kernel_judges_each_kind_of_sequence_as_the_standard_library_does() {
    const SECONDS: [u8; 12] = [1, 0x7f, 0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbf, 0xc2, 0xdf, 0xe1, 0xf1];
    const ENDS: [[u8; 3]; 5] = [*b"aaa", *b"\x80aa", *b"\xbf\x80a", *b"a\x80a", [0x80; 3]];
    for (first, second) in (0..=255).flat_map(|first| SECONDS.map(|second| (first, second))) {
        for end in ENDS {
            check::text(&[&[first, second][..], &end].concat());
            check::text(&[&[b'a'; 30][..], &[first, second], &end].concat());
        }
    }
}

#[test]
fn every_kernel_sees_a_character_or_a_piece_of_one_at_every_place() {
    let input = guarded();
    let pieces = ["é", "語", "𝄞"].map(str::as_bytes).map(|whole| [whole, &whole[1..], &whole[..whole.len() - 1]]);
    for len in (1..=34).chain([42, 43, 68, 69, 70, 120, 121]) {
        for piece in pieces.as_flattened().iter().copied().chain([&[0][..], &[1]]) {
            for at in 0..len {
                let src = &[&vec![b'a'; at], piece, &vec![b'a'; len]].concat()[..len];
                let start = if at % 2 == 0 { 0 } else { input.len() - len };
                input[start..][..len].copy_from_slice(src);
                check::text(&input[start..][..len]);
            }
        }
    }
}

#[test]
fn escaping_in_place_fills_an_exact_buffer() {
    let space = guarded();
    for len in (0..80).chain([511, 512, 513, 1024, 1500]) {
        for (rarity, mask) in [(1, 0), (3, 0xff), (700, 0)] {
            let src = noise(len, rarity);
            let expected = [&[7][..], &check::escaped::<EscapeZero>(&src, mask)].concat();
            let start = space.len() - expected.len();
            let mut cursor = Cursor::new(&mut space[start..]);
            cursor.push([7]);
            cursor.push_masked(&src, 0);
            cursor.escape_since(1, mask);
            assert_eq!(cursor.into_written(), expected);
        }
    }
}

#[test]
fn a_number_touches_only_its_own_bytes() {
    let ways: [fn(Number, &mut [u8]); 2] = [
        |number, space| match Cursor::with_masked_stores(space) {
            Some(mut cursor) => cursor.push_number(number),
            None => Cursor::new(space).push_number(number),
        },
        // SAFETY: the slice is as long as the number, whose body is at most `most`.
        |number, space| unsafe { number.store_in_pieces(space[..=number.body_len].as_mut_ptr()) },
    ];
    let space = guarded();
    for (body_len, most) in [2, 4, 8].into_iter().flat_map(|most| (0..=most).map(move |len| (len, most))) {
        let body_last = 0x1122_3344_5566_7788_u64;
        let number = Number {
            head: 7,
            body_first: body_last.unbounded_shl(64 - 8 * body_len as u32),
            body_last,
            body_len,
            most,
        };
        let bytes = [&[7], &body_last.to_be_bytes()[8 - body_len..]].concat();
        for (way, start) in ways
            .into_iter()
            .flat_map(|way| [0, 20, space.len() - bytes.len()].map(|start| (way, start)))
            .collect::<Vec<_>>()
        {
            space.fill(0xa5);
            let mut expected = space.to_vec();
            expected[start..][..bytes.len()].copy_from_slice(&bytes);
            way(number, &mut space[start..]);
            assert_eq!(space, expected);
        }
    }
}

#[test]
fn a_key_is_copied_whole_at_every_length() {
    let space = guarded();
    for len in 0..=70 {
        let (src, start) = (noise(len, 300), space.len() - len);
        let mut cursor = Cursor::new(&mut space[start..]);
        cursor.push_key(&src);
        assert_eq!(cursor.into_written(), src);
    }
}

#[test]
#[should_panic(expected = "a key grew")]
fn a_cursor_never_leaves_its_buffer() {
    Cursor::new(&mut [0; 5]).push_escaped::<EscapeLow>(&[0, 1, 0], 0);
}
