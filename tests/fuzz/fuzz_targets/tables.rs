//! Writes, queries and migrations that the input chooses, held to a plain map of rows.
#![no_main]

use schottky_table::suite::{Suite, finish};
use std::{collections::BTreeMap, sync::Mutex};

libfuzzer_sys::fuzz_target!(|choices: &[u8]| {
    let map = Mutex::new(BTreeMap::new());
    let suite = Suite::blocking(|work| {
        let mut committed = map.lock().unwrap();
        let mut transaction = committed.clone();
        work.run(&mut transaction).map(|()| *committed = transaction)
    });
    finish(suite.chosen_calls(choices));
});
