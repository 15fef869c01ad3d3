//! A table of orders that keeps every version, and two indexes on the orders as they are now.

use anyhow::{Context, Result, ensure};
use clap::{Args, Subcommand};
use redb::{ReadableTable, TableDefinition, WriteTransaction};
use schottky::{DecodeOwned, Key, OrderedKey, Query};
use schottky_schema::redb::{Table, open_table};
use std::{
    io::{Write, stdout},
    num::NonZero,
};

/// The table's key. An order's newest version comes first.
#[derive(OrderedKey)]
#[key(compact, prefix = b"o")]
struct Version {
    id: u64,
    #[key(desc)]
    version: u64,
}

/// An index's key ends with the ID, so that orders which tie stay apart.
#[derive(OrderedKey)]
#[key(compact, prefix = b"s")]
struct ByStatus {
    status: String,
    #[key(desc)]
    total: u32,
    id: u64,
}

#[derive(OrderedKey)]
#[key(compact, prefix = b"c")]
struct ByCustomer {
    #[key(collate = "uca1400_ai_ci")]
    customer: String,
    id: u64,
}

/// A customer, a status and a total.
type Order = (String, String, u32);

const LAST_VERSION: TableDefinition<(), u64> = TableDefinition::new("orders.version");

/// The tables, in one transaction: so they change together or not at all.
struct Orders<'t> {
    /// `None` is the version that deleted an order.
    versions: Table<'t, Version, Option<Order>>,
    by_status: Table<'t, ByStatus, ()>,
    by_customer: Table<'t, ByCustomer, ()>,
    last_version: redb::Table<'t, (), u64>,
}

impl<'t> Orders<'t> {
    fn open(transaction: &'t WriteTransaction) -> Result<Self> {
        Ok(Self {
            versions: open_table::<Version, Option<Order>, _>(transaction, "orders")?,
            by_status: open_table::<ByStatus, (), _>(transaction, "orders.status")?,
            by_customer: open_table::<ByCustomer, (), _>(transaction, "orders.customer")?,
            last_version: transaction.open_table(LAST_VERSION)?,
        })
    }

    fn get(&self, id: u64) -> Result<Option<Order>> {
        let newest = Query::<Version>::columns().id.is(id).scan(&self.versions).next().transpose()?;
        Ok(newest.and_then(|(_, order)| order.value()))
    }

    /// Adds, changes or deletes an order, and gives the new version.
    fn write(&mut self, id: u64, order: Option<Order>) -> Result<u64> {
        let index_keys = |(customer, status, total): Order| {
            (Key::from(&ByStatus { status, total, id }), Key::from(&ByCustomer { customer, id }))
        };
        let old = self.get(id)?;
        ensure!(old.is_some() || order.is_some(), "there is no order {id}");
        // The old keys go first, since the new ones may be the same.
        if let Some((status, customer)) = old.map(index_keys) {
            self.by_status.remove(status)?;
            self.by_customer.remove(customer)?;
        }
        if let Some((status, customer)) = order.clone().map(index_keys) {
            self.by_status.insert(status, ())?;
            self.by_customer.insert(customer, ())?;
        }
        let version = self.last_version.get(())?.map_or(0, |last| last.value()) + 1;
        self.last_version.insert((), version)?;
        self.versions.insert(Key::from(&Version { id, version }), order)?;
        Ok(version)
    }

    /// Each order as it was at a version. The scan seeks past an order's other versions.
    fn list(&self, as_of: u64, page: &Page) -> Result<()> {
        let columns = Query::<Version>::columns();
        let query = page.rest_of(columns.version.within(..=as_of))?.distinct_on(columns.id);
        page.print(query.scan(&self.versions).map(|entry| {
            let (key, order) = entry?;
            Ok((key.value(), key.value().decode()?.id, order.value()))
        }))
    }

    fn find<K: DecodeOwned + 'static>(
        &self,
        index: &Table<K, ()>,
        query: Query<K>,
        id_of: fn(K) -> u64,
        page: &Page,
    ) -> Result<()> {
        page.print(page.rest_of(query)?.scan(index).map(|entry| {
            let key = entry?.0.value();
            let id = id_of(key.decode()?);
            Ok((key, id, Some(self.get(id)?.with_context(|| format!("the index names the missing order {id}"))?)))
        }))
    }
}

#[derive(Args)]
pub struct Page {
    /// The most orders to print
    #[arg(long, default_value = "20")]
    limit: NonZero<usize>,
    /// The cursor that the last page ended with
    #[arg(long, value_name = "CURSOR")]
    after: Option<String>,
}

impl Page {
    /// A cursor is a key as text. Whatever a client sends, `after` never widens the query.
    fn rest_of<K: DecodeOwned>(&self, query: Query<K>) -> Result<Query<K>> {
        let Some(cursor) = &self.after else { return Ok(query) };
        let key: Key<K> = cursor.parse().context("that is not a cursor")?;
        key.decode().context("that is not a cursor of this listing")?;
        Ok(query.after(&key))
    }

    /// Prints a page of the rows that have an order, and a cursor if there are more.
    fn print<K>(&self, rows: impl Iterator<Item = Result<(Key<K>, u64, Option<Order>)>>) -> Result<()> {
        let (mut count, mut last) = (0, None);
        for row in rows {
            let (key, id, Some((customer, status, total))) = row? else { continue };
            if let Some(last) = last.filter(|_| count == self.limit.get()) {
                return Ok(writeln!(stdout(), "more: --after {last}")?);
            }
            writeln!(stdout(), "{id} {customer} {status} {total}")?;
            (count, last) = (count + 1, Some(key));
        }
        Ok(())
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// Add an order, or change it
    Put { id: u64, customer: String, status: String, total: u32 },
    /// Delete an order. Its earlier versions stay
    Delete { id: u64 },
    /// List the orders by ID
    List {
        /// As they were at this version [default: now]
        #[arg(long, value_name = "VERSION")]
        as_of: Option<u64>,
        #[command(flatten)]
        page: Page,
    },
    /// List the orders that have one of these statuses, the largest first within each
    Status {
        #[arg(required = true, value_delimiter = ',')]
        statuses: Vec<String>,
        /// Leave out the smaller orders
        #[arg(long, default_value_t = 0)]
        min_total: u32,
        #[command(flatten)]
        page: Page,
    },
    /// List the orders of a customer, whatever the case and the accents of the name
    Customer {
        name: String,
        #[command(flatten)]
        page: Page,
    },
}

/// Runs a command, and gives the version that it made, if any.
pub fn serve(transaction: &WriteTransaction, command: Command) -> Result<Option<u64>> {
    let mut orders = Orders::open(transaction)?;
    match command {
        Command::Put { id, customer, status, total } => {
            return orders.write(id, Some((customer, status, total))).map(Some);
        }
        Command::Delete { id } => return orders.write(id, None).map(Some),
        Command::List { as_of, page } => orders.list(as_of.unwrap_or(u64::MAX), &page)?,
        Command::Status { statuses, min_total, page } => {
            let columns = Query::<ByStatus>::columns();
            let query =
                columns.status.any_of(statuses.iter().map(String::as_str)).and(columns.total.within(min_total..));
            orders.find(&orders.by_status, query, |key| key.id, &page)?;
        }
        Command::Customer { name, page } => {
            let query = Query::<ByCustomer>::columns().customer.equivalent(&name);
            orders.find(&orders.by_customer, query, |key| key.id, &page)?;
        }
    }
    Ok(None)
}
