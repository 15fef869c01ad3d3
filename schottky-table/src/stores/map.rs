use super::{Pairs, ReadStore, WriteStore, from_end};
use crate::error::Result;
use schottky::{KeyRange, query::Direction};
use std::collections::BTreeMap;

impl ReadStore for BTreeMap<Vec<u8>, Vec<u8>> {
    type Bytes<'s> = &'s Vec<u8>;

    fn max_key_len(&self) -> usize {
        usize::MAX
    }

    #[inline]
    fn get(&self, key: &[u8]) -> Result<Option<&Vec<u8>>> {
        Ok(BTreeMap::get(self, key))
    }

    fn range(&self, range: &KeyRange, direction: Direction) -> Result<Pairs<'_, &Vec<u8>>> {
        Ok(from_end(BTreeMap::range::<[u8], _>(self, range.bounds()).map(Ok), direction))
    }
}

impl WriteStore for BTreeMap<Vec<u8>, Vec<u8>> {
    fn write(&mut self, key: &[u8], value: Option<&[u8]>) -> Result<()> {
        match value {
            Some(value) => self.insert(key.into(), value.into()),
            None => self.remove(key),
        };
        Ok(())
    }
}
