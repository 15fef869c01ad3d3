//! The `flights` example.

use super::programs::{assert_refuses, example, output};
use std::{fs, path::Path, process::Command};
use tempfile::NamedTempFile;

const HEADER: &str = "origin,dep_delay,time_hour,carrier,flight\n";

fn flights_in(file: &NamedTempFile, contents: impl AsRef<[u8]>) -> Command {
    fs::write(file, contents).unwrap();
    let mut command = example("flights");
    command.arg(file.path());
    command
}

fn sample_rows() -> impl Iterator<Item = Vec<&'static str>> {
    include_str!("../../../../examples/data/flights-sample.csv").lines().map(|line| line.split(',').collect())
}

#[test]
fn the_sample_agrees_with_a_plain_filter() {
    for (origin, min_delay) in [("JFK", 60), ("LGA", -5), ("EWR", i32::MIN), ("JF", 0)] {
        let delays = sample_rows().filter(|row| row[12] == origin).filter_map(|row| row[5].parse().ok());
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
fn several_airports_and_one_airline_agree_with_a_plain_filter() {
    let count = |origin| {
        let is_late = |row: &Vec<&str>| row[5].parse().is_ok_and(|delay: i32| delay >= 10);
        sample_rows().filter(|row| row[12] == origin && row[9] == "UA" && is_late(row)).count()
    };
    let printed = output(example("flights").args(["--origin", "lga,EWR,LGA", "--min-delay", "10", "--carrier", "ua"]));
    let counts = printed.lines().filter_map(|line| Some(line.split_once(" with a delay")?.0));
    assert!(counts.eq(["EWR", "LGA"].map(|origin| format!("{} flights left {origin}", count(origin)))), "{printed}");
}

#[test]
fn the_full_data_has_the_known_count() {
    let mut text = Vec::new();
    lzma_rs::xz_decompress(&mut &include_bytes!("../../../../examples/data/flights.csv.xz")[..], &mut text).unwrap();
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
fn the_header_is_found_under_a_title_and_with_any_delimiter() {
    let file = NamedTempFile::new().unwrap();
    let table = [HEADER, "JFK,61,2013-01-01T10:00:00Z,AA,1\nJFK,62,2013-01-01T10:00:00Z,AA,2\n"].concat();
    let expected = output(&mut flights_in(&file, &table));
    for delimiter in [",", ";", "\t", "|"] {
        let text = format!("Flights by origin, carrier; 2013\norigin,JFK\n\n{}", table.replace(',', delimiter));
        assert_eq!(output(&mut flights_in(&file, &text)), expected);
        assert_refuses(&mut flights_in(&file, text.replace("62", "soon")), "line 6: dep_delay");
        assert_refuses(&mut flights_in(&file, text.replace("time_hour", "time")), "no column is named `time_hour`");
    }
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

fn with_index(index: &Path) -> Command {
    let mut command = example("flights");
    command.arg("--index").arg(index);
    command
}

#[test]
fn it_says_how_long_a_key_is() {
    let file = NamedTempFile::new().unwrap();
    let rows = "JFK,61,2013-01-01T10:00:00Z,AA,1\nJFK,61,2013-01-01T10:00:00Z,AAL,1\n";
    let said = flights_in(&file, [HEADER, rows].concat()).output().unwrap().stderr;
    assert_eq!(str::from_utf8(&said).unwrap(), "Indexed 2 flights. A key took 18.5 bytes on average.\n");
}

#[test]
fn an_index_in_a_file_is_kept_until_a_sound_file_replaces_it() {
    let (index, file) = (NamedTempFile::new().unwrap(), NamedTempFile::new().unwrap());
    let index = index.path();
    assert_eq!(output(&mut with_index(index)), output(&mut example("flights")));

    let one =
        output(flights_in(&file, [HEADER, "JFK,61,2013-01-01T10:00:00Z,AA,1"].concat()).arg("--index").arg(index));
    assert!(one.contains("\n1 flights left JFK"), "{one}");
    assert_refuses(flights_in(&file, [HEADER, "JFK,5"].concat()).arg("--index").arg(index), "line 2 has 2 fields");
    assert_eq!(output(&mut with_index(index)), one);

    assert_refuses(&mut with_index(file.path()), "cannot open");
    assert_eq!(fs::read_to_string(file).unwrap(), [HEADER, "JFK,5"].concat());
}

#[test]
fn an_index_of_another_key_is_refused() {
    let index = NamedTempFile::new().unwrap();
    output(&mut with_index(index.path()));
    let database = redb::Database::open(&index).unwrap();
    let transaction = database.begin_write().unwrap();
    let mut records = transaction.open_table(redb::TableDefinition::<&str, &str>::new("schottky.schemas")).unwrap();
    let edited = records.remove("flights").unwrap().unwrap().value().replace("\"desc\"", "\"asc\"");
    records.insert("flights", &*edited).unwrap();
    drop(records);
    transaction.commit().unwrap();
    drop(database);
    assert_refuses(&mut with_index(index.path()), "`dep_delay`: was ASC, now DESC");
}
