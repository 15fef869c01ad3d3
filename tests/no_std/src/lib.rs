//! A user without `std`, under strict lints.
#![no_std]
#![forbid(unsafe_code)]
#![deny(missing_docs, clippy::pedantic)]

use schottky::{Error, OrderedKey, types::Timestamp};

/// This would clash with the one in `std`, if any dependency brought that in.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {
        core::hint::spin_loop();
    }
}

/// A public key, whose generated methods must be documented.
#[derive(OrderedKey)]
pub struct Reading<'a> {
    /// Borrowed text.
    #[key(desc)]
    pub sensor: &'a str,
    /// A nullable value type.
    #[key(nulls_last)]
    pub time: Option<Timestamp>,
    /// A nested enum.
    pub state: State,
}

/// A public enum.
#[derive(OrderedKey)]
pub enum State {
    /// With no fields.
    Idle,
    /// With a nested tuple.
    Moving((i16, i16)),
}

/// A compact tuple.
#[derive(OrderedKey)]
#[key(compact)]
pub struct Blob<'a>(pub u64, #[key(fixed)] pub u32, #[key(raw)] pub &'a [u8]);

/// What the user has allowed on a type must not be reported in its generated code.
#[derive(OrderedKey)]
#[allow(non_snake_case, clippy::struct_field_names)]
pub struct Legacy {
    key_Id: u8,
    key_day: u8,
    key_hour: u8,
}

/// Encodes, decodes and makes a range, all on the stack.
///
/// # Errors
/// If the key is too long for the buffers.
pub fn is_in_its_own_range(reading: &Reading<'_>) -> Result<bool, Error> {
    let [mut key, mut scratch, mut bounds] = [[0; 64]; 3];
    let key = reading.encode(&mut key)?;
    let sensor = Reading::decode_in(key, &mut scratch)?.sensor;
    Ok(Reading::prefix().sensor(sensor).encode_range(&mut bounds)?.contains(key))
}
