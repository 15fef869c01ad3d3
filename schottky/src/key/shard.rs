//! Where to cut a sorted table into shards.

use super::{
    OrderedKey,
    derived::root,
    skip::SkipMode,
    walk::{Walk, locate},
};
use crate::{Error, ErrorKind};
use alloc::vec::Vec;
use core::fmt;

/// Picks where to cut sorted keys of type `K`, so that rows which share their first `fields` fields stay together.
///
/// A shard ends at the first change in those fields once it has `min_rows` rows, so only the last can have fewer. Each
/// boundary is the inclusive start of a shard after the first. It is a bare prefix, so rows that are added later are not
/// split either. The keys are read once, and none but the last is kept.
///
/// ```
/// use schottky::{OrderedKey, shard_boundaries};
///
/// #[derive(OrderedKey)]
/// struct File { tenant: u8, id: u32 }
///
/// let keys = (0..12).map(|id| File { tenant: id as u8 / 3, id }.to_vec());
/// let boundaries = shard_boundaries::<File>(keys, 1, 4)?;
/// assert_eq!(boundaries, [File::prefix().tenant(2).to_vec()]);
///
/// let key = File { tenant: 2, id: 0 }.to_vec();
/// assert_eq!(boundaries.partition_point(|start| *start <= key), 1);
/// # Ok::<(), schottky::ShardError>(())
/// ```
///
/// # Errors
/// If a key is below the one before it, has fewer than `fields` fields, or does not consist of whole fields of `K`. As in
/// [`OrderedKey::prefix_len`], the values in those fields are not checked.
pub fn shard_boundaries<K: OrderedKey>(
    keys: impl IntoIterator<Item = impl AsRef<[u8]>>,
    fields: usize,
    min_rows: usize,
) -> Result<Vec<Vec<u8>>, ShardError> {
    let (mut boundaries, mut shard_start, mut previous) = (Vec::new(), 0, None);
    for (index, item) in keys.into_iter().enumerate() {
        let key = item.as_ref();
        let prefix = checked_prefix::<K>(key, fields).map_err(|cause| ShardError::BadKey { index, cause })?;
        if let Some(previous) = previous.as_ref().map(AsRef::<[u8]>::as_ref) {
            if key < previous {
                return Err(ShardError::Unsorted { index });
            }
            if index - shard_start >= min_rows && !previous.starts_with(prefix) {
                boundaries.push(prefix.to_vec());
                shard_start = index;
            }
        }
        previous = Some(item);
    }
    Ok(boundaries)
}

/// The first `fields` fields, once the rest of the key is seen to be whole too.
fn checked_prefix<K: OrderedKey>(key: &[u8], fields: usize) -> Result<&[u8], Error> {
    let prefix = &key[..K::prefix_len(key, fields)?];
    let walk_to_end = || {
        let mut walk = Walk::<_, K::__Format>::start(root::<K>(), key)?;
        while walk.peek().is_some() {
            walk.step(SkipMode::FindEnd)?;
        }
        Ok(walk.offset())
    };
    match walk_to_end().map_err(|fault| locate::<K::__Format>(root::<K>(), key, fault))? {
        end if end < key.len() => Err(Error::new(ErrorKind::TrailingBytes).at(end)),
        _ => Ok(prefix),
    }
}

/// Why [`shard_boundaries`] refused its input.
///
/// ```
/// #[derive(schottky::OrderedKey)]
/// struct Seat(u8);
///
/// let error = schottky::shard_boundaries::<Seat>([[0, 2], [0, 1]], 1, 1).unwrap_err();
/// assert_eq!(error.to_string(), "key 1 is below the key before it; sort the keys");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ShardError {
    /// A key is below the one before it.
    #[non_exhaustive]
    Unsorted {
        /// Its position in the input, from 0.
        index: usize,
    },
    /// A key is damaged, is of another type, or has too few fields.
    #[non_exhaustive]
    BadKey {
        /// Its position in the input, from 0.
        index: usize,
        /// What is wrong with it.
        cause: Error,
    },
}

impl fmt::Display for ShardError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unsorted { index } => write!(f, "key {index} is below the key before it; sort the keys"),
            Self::BadKey { index, cause } => write!(f, "key {index}: {cause}"),
        }
    }
}

impl core::error::Error for ShardError {}
