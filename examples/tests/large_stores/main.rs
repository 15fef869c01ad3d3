//! The stores that need a server or a long build: etcd, RocksDB and SlateDB. `.ci/stores` runs this.

mod cluster;
mod etcd;
mod rocksdb;
mod slatedb;
mod streams;
mod users;

#[path = "../../../tests/tests/stores/examples/programs.rs"]
mod programs;
#[path = "../../../tests/tests/stores/ranges.rs"]
mod ranges;
#[path = "../../../tests/tests/stores/sample.rs"]
mod sample;
#[path = "../../../tests/tests/stores/suite.rs"]
mod suite;
#[path = "../../../tests/tests/stores/tables.rs"]
mod tables;
#[path = "../../../tests/tests/stores/examples/tracker.rs"]
mod tracker;
