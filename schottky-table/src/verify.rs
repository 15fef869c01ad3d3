//! Holds every index to every row.

use crate::{
    Error, ErrorKind, Row,
    catalog::{self, Stage, Work},
    error::Result,
    find::row_of_entry,
    keys::{Keys, Prefix},
    space::{BATCH_ROWS, Space, Walk, values},
    table::{OpenTables, Table, decode_row},
};
use std::fmt;

const MOST_PROBLEMS: usize = 100;

/// What [`Tables::verify`](crate::Tables::verify) found. It prints a line for each problem.
#[derive(Debug, Default)]
#[must_use = "a table that is not sound is no error: ask `is_sound`"]
pub struct Verification {
    rows: u64,
    problem_count: u64,
    problems: Vec<Error>,
}

impl Verification {
    /// Whether every row decodes, and the indexes hold just the entries that the rows give.
    #[must_use]
    pub fn is_sound(&self) -> bool {
        self.problem_count == 0
    }

    /// How many rows the table has.
    #[must_use]
    pub fn rows(&self) -> u64 {
        self.rows
    }

    /// The first 100 problems, each of which names its index and its row.
    #[must_use]
    pub fn problems(&self) -> &[Error] {
        &self.problems
    }

    fn add(&mut self, problem: Error) {
        self.problem_count += 1;
        if self.problems.len() < MOST_PROBLEMS {
            self.problems.push(problem);
        }
    }
}

impl fmt::Display for Verification {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "rows: {}, problems: {}", self.rows, self.problem_count)?;
        self.problems.iter().try_for_each(|problem| write!(f, "\n{problem}"))
    }
}

pub(crate) async fn verify<S: Space, R: Row>(space: &S, tables: &OpenTables) -> Result<Verification> {
    let table = tables.open(space, R::__declaration()).await?;
    table.check_up_to_date()?;
    let work = values(space, &[catalog::work_key(table.declaration.name)]).await?.pop().flatten();
    let work: Work = work.map(|work| catalog::decode(&work)).transpose()?.unwrap_or_default();
    let built_up_to = work.after.filter(|_| work.stage == Stage::Apply).unwrap_or_default();

    let mut report = Verification::default();
    let found = check_rows::<S, R>(space, table, &built_up_to, &mut report).await?;
    for (number, &found) in found.iter().enumerate().skip(1) {
        let (mut walk, mut stored) = (Walk::new(table.prefix(number).range()), 0);
        while !walk.is_done() {
            stored += walk.next(space, BATCH_ROWS).await?.len();
        }
        if stored != found {
            check_entries::<S, R>(space, table, number, &mut report).await?;
        }
    }
    Ok(report)
}

/// Looks for each row's entries, and counts those that it finds in each index.
async fn check_rows<S: Space, R: Row>(
    space: &S,
    table: &Table,
    built_up_to: &[u8],
    report: &mut Verification,
) -> Result<Vec<usize>> {
    let (declaration, rows) = (table.declaration, table.prefix(0));
    let (mut found, mut walk) = (vec![0; declaration.keys.len()], Walk::new(rows.range()));
    while !walk.is_done() {
        let batch = walk.next(space, BATCH_ROWS).await?;
        let (mut entries, mut owners, mut scratch) = (Keys::default(), Vec::new(), Keys::default());
        for (key, stored) in &batch {
            report.rows += 1;
            let written = decode_row::<R>(rows.strip(key), stored, &mut scratch)
                .and_then(|row| (1..found.len()).try_for_each(|number| table.push_keys(&row, number, &mut entries)));
            written.unwrap_or_else(|problem| report.add(problem));
            owners.resize(entries.len(), &key[..]);
        }
        let visit = |at: usize, value: Option<&[u8]>| {
            let (number, row_key) = (entries.get(at).map_or(0, |(number, _)| number), rows.strip(owners[at]));
            match value {
                Some(value) if value == declaration.entry_value(number, row_key) => found[number] += 1,
                _ if !table.is_built(number) && owners[at] > built_up_to => {}
                Some(other) if declaration.keys[number].is_unique => {
                    report.add(declaration.duplicate(number, other, row_key))
                }
                _ => report.add(declaration.row_error(number, ErrorKind::Damaged, row_key, "lacks an entry")),
            }
            Ok(())
        };
        space.get(&entries, visit).await?;
    }
    Ok(found)
}

/// Names the entries of an index that no row gives.
async fn check_entries<S: Space, R: Row>(
    space: &S,
    table: &Table,
    number: usize,
    report: &mut Verification,
) -> Result<()> {
    let (prefix, rows) = (table.prefix(number), table.prefix(0));
    let mut walk = Walk::new(prefix.range());
    while !walk.is_done() {
        let [mut entries, mut row_keys, mut scratch]: [Keys; 3] = Default::default();
        for (entry, value) in walk.next(space, BATCH_ROWS).await? {
            match table.declaration.push_row_key(number, (prefix.strip(&entry), &value), rows, &mut row_keys) {
                Ok(()) => entries.push(number, Prefix::NONE, prefix.strip(&entry)),
                Err(problem) => report.add(problem),
            }
        }
        let visit = |at, stored: Option<&[u8]>| {
            let row =
                row_of_entry::<R>((number, entries.key(at)), (rows.strip(row_keys.key(at)), stored), &mut scratch);
            // A row that does not decode has been named already.
            let is_new = |problem: &Error| problem.index() == Some(table.declaration.keys[number].name);
            row.err().filter(is_new).into_iter().for_each(|problem| report.add(problem));
            Ok(())
        };
        space.get(&row_keys, visit).await?;
    }
    Ok(())
}
