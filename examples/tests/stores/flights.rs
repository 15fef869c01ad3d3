//! The `flights` example.

use crate::programs::{assert_refuses, example, output};
use std::{fs, process::Command};
use tempfile::NamedTempFile;

const HEADER: &str = "origin,dep_delay,time_hour,carrier,flight\n";

fn flights_in(file: &NamedTempFile, contents: impl AsRef<[u8]>) -> Command {
    fs::write(file, contents).unwrap();
    let mut command = example("flights");
    command.arg(file.path());
    command
}

#[test]
fn the_sample_agrees_with_a_plain_filter() {
    let rows = include_str!("../../data/flights-sample.csv").lines().map(|line| line.split(',').collect::<Vec<_>>());
    for (origin, min_delay) in [("JFK", 60), ("LGA", -5), ("EWR", i32::MIN), ("JF", 0)] {
        let delays = rows.clone().filter(|row| row[12] == origin).filter_map(|row| row[5].parse().ok());
        let mut delays: Vec<i32> = delays.filter(|&delay| delay >= min_delay).collect();
        delays.sort_by(|a, b| b.cmp(a));

        let printed = output(example("flights").args(["--origin", origin, "--min-delay", &min_delay.to_string()]));
        let mut lines = printed.lines();
        assert!(lines.next_back().unwrap().starts_with(&format!("{} flights left {origin} ", delays.len())));
        let worst: Vec<i32> = lines.map(|line| line.split_whitespace().nth(1).unwrap().parse().unwrap()).collect();
        assert_eq!(worst, delays[..delays.len().min(10)]);
    }
}

#[test]
fn the_full_data_has_the_known_count() {
    let mut text = Vec::new();
    lzma_rs::xz_decompress(&mut &include_bytes!("../../data/flights.csv.xz")[..], &mut text).unwrap();
    let file = NamedTempFile::new().unwrap();
    let printed = output(flights_in(&file, text).args(["--origin", "JFK", "--min-delay", "60"]));
    assert!(printed.lines().last().unwrap().starts_with("8541 "), "{printed}");
}

#[test]
fn untidy_rows_are_counted() {
    let file = NamedTempFile::new().unwrap();
    let rows = "jfk, 61 ,2013-01-01T10:00:00Z,AA,1\r\n  \n,,,,\nJFK,62.0,2013-01-01T10:00:00Z,AA,2";
    let printed = output(flights_in(&file, [HEADER, rows].concat()).args(["--origin", "Jfk"]));
    assert!(printed.lines().last().unwrap().starts_with("2 flights left JFK"), "{printed}");
}

#[test]
fn a_bad_row_names_its_line() {
    let file = NamedTempFile::new().unwrap();
    let good = "JFK,61,2013-01-01T10:00:00Z,AA,1\n";
    for (bad, complaint) in [
        ("JFK,soon,2013-01-01T10:00:00Z,AA,2\n", "line 3: dep_delay is \"soon\""),
        ("JFK,5,2013-02-30T10:00:00Z,AA,2\n", "line 3: time_hour is"),
        ("JFK,5\n", "line 3 has 2 fields, not 5"),
        ("JFK.,5,2013-01-01T10:00:00Z,AA,2\n", "line 3: origin is"),
        ("JFK,5.5,2013-01-01T10:00:00Z,AA,2\n", "line 3: dep_delay is"),
        (good, "line 3 repeats the flight on line 2"),
    ] {
        assert_refuses(&mut flights_in(&file, [HEADER, good, bad].concat()), complaint);
    }
    assert_refuses(&mut flights_in(&file, good), "no column is named `origin`");
}
