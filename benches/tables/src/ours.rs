//! schottky-table, on the same redb table as the baseline.

use crate::{Checksum, Contender, Issue, PAGE_ROWS, Result};
use redb::{Database, ReadOnlyTable, ReadableDatabase, Table, TableDefinition, backends::InMemoryBackend};
use schottky::Query;
use schottky_table::Tables;

pub use crate::workload::{ByCreated, ByStatus, IssueKey};

type Bytes = &'static [u8];
const DATA: TableDefinition<Bytes, Bytes> = TableDefinition::new("data");

pub struct Ours(Database);

impl Ours {
    pub fn write<T>(&self, work: impl FnOnce(&mut Tables<Table<Bytes, Bytes>>) -> Result<T>) -> Result<T> {
        let transaction = self.0.begin_write()?;
        let output = work(&mut Tables::new(transaction.open_table(DATA)?))?;
        transaction.commit()?;
        Ok(output)
    }

    pub fn read(&self) -> Result<Tables<ReadOnlyTable<Bytes, Bytes>>> {
        Ok(Tables::new(self.0.begin_read()?.open_table(DATA)?))
    }
}

impl Contender for Ours {
    const NAME: &'static str = "schottky-table";
    type Row = Issue;

    fn create() -> Result<Self> {
        let this = Self(Database::builder().create_with_backend(InMemoryBackend::new())?);
        this.write(|tables| Ok(tables.migrate::<Issue>()?))?;
        Ok(this)
    }

    fn insert(&mut self, rows: &[Issue]) -> Result {
        self.write(|tables| Ok(rows.iter().try_for_each(|row| tables.insert(row))?))
    }

    fn update(&mut self, rows: &[Issue]) -> Result {
        self.write(|tables| Ok(rows.iter().try_for_each(|row| tables.put(row).map(drop))?))
    }

    fn get(&mut self, keys: &[(u32, u64)], sum: &mut Checksum) -> Result {
        let tables = self.read()?;
        for &(tenant, id) in keys {
            if let Some(row) = tables.get(&IssueKey { tenant, id })? {
                sum.add(row);
            }
        }
        Ok(())
    }

    fn page(&mut self, groups: &[(u32, u8)], sum: &mut Checksum) -> Result {
        let (tables, s) = (self.read()?, Query::<ByStatus>::columns());
        for &(tenant, status) in groups {
            let page = tables.page(&s.tenant.is(tenant).and(s.status.is(status)), None, PAGE_ROWS)?;
            page.rows.into_iter().for_each(|row| sum.add(row));
        }
        Ok(())
    }

    fn delete(&mut self, keys: &[(u32, u64)]) -> Result {
        self.write(|tables| {
            Ok(keys.iter().try_for_each(|&(tenant, id)| tables.delete(&IssueKey { tenant, id }).map(drop))?)
        })
    }
}
