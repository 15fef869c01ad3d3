//! Byte shuffles that escape or unescape eight bytes at once, indexed by a bit for each of the eight.

/// The lane that must hold `ff` when a row of [`EXPAND`] is applied.
const FILLER: u8 = 8;

/// Follows each marked byte with the filler.
pub static EXPAND: [[u8; 16]; 256] = table(2);

/// Leaves out each marked byte.
pub static PACK: [[u8; 8]; 256] = table(0);

const fn table<const N: usize>(lanes_per_marked_byte: usize) -> [[u8; N]; 256] {
    let mut rows = [[FILLER; N]; 256];
    let mut marks = 0;
    while marks < 256 {
        let (mut from, mut to) = (0, 0);
        while from < 8 {
            rows[marks][to] = from;
            to += if marks >> from & 1 == 1 { lanes_per_marked_byte } else { 1 };
            from += 1;
        }
        marks += 1;
    }
    rows
}
