//! Collation.

mod derive;
mod fields;
mod icu;
mod names;
mod normal;
mod vectors;

use schottky::{Builder, Collator, Error, KeyFormat, Order};

fn collator(name: &str) -> Collator {
    name.parse().unwrap_or_else(|error| panic!("{name}: {error}"))
}

/// What `write` makes. It checks on the way that the size it asks for is exact, that a short buffer is left alone, and
/// that so is the rest of a roomy one.
fn written(write: impl Fn(&mut [u8]) -> Result<usize, Error>) -> Vec<u8> {
    let len = write(&mut []).unwrap_err().needed().unwrap();
    let attempt = |room: usize| {
        let mut buffer = vec![0x5a; room];
        (write(&mut buffer).map_err(|error| error.needed()), buffer)
    };
    assert_eq!(attempt(len - 1), (Err(Some(len)), vec![0x5a; len - 1]));
    let (result, exact) = attempt(len);
    assert_eq!(result, Ok(len));
    assert_eq!(attempt(9 * len), (Ok(len), [exact.clone(), vec![0x5a; 8 * len]].concat()));
    exact
}

fn key(collator: Collator, text: &str) -> Vec<u8> {
    let key = written(|buffer| collator.key(text, buffer).map(<[u8]>::len));
    assert_eq!(collator.key_len(text), key.len());
    key
}

fn total_key(collator: Collator, text: &str) -> Vec<u8> {
    let key = written(|buffer| collator.total_key(text, buffer).map(<[u8]>::len));
    assert_eq!(collator.total_key_len(text), key.len());
    key
}

fn built(push: impl Fn(&mut Builder<'_>)) -> Vec<u8> {
    written(|buffer| {
        let mut builder = Builder::new(buffer);
        push(&mut builder);
        builder.finish().map(<[u8]>::len)
    })
}

fn field(collator: Collator, deterministic: bool, text: Option<&str>, order: Order) -> Vec<u8> {
    nullable_field(KeyFormat::Classic, collator, deterministic, text, order)
}

fn nullable_field(
    format: KeyFormat,
    collator: Collator,
    deterministic: bool,
    text: Option<&str>,
    order: Order,
) -> Vec<u8> {
    schottky_tests::built(format, &|builder| {
        match text {
            None => builder.push_null(order),
            Some(text) if deterministic => builder.nullable().push_collated(text, collator, order),
            Some(text) => builder.nullable().push_nondeterministic(text, collator, order),
        };
    })
}
