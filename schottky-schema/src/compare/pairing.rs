//! Which old field or variant each new one is.

use std::collections::{HashMap, HashSet};

/// A field or a variant: its name, and its position or rank.
type Slot<'a> = (&'a str, usize);

/// Pairs the indices of old and new slots. A name goes with the same name; only two that are left over, in the same
/// place, are a rename. So a swap of two names is never taken for two renames.
pub(super) fn pair(old: &[Slot], new: &[Slot]) -> Vec<[Option<usize>; 2]> {
    let new_names: HashSet<_> = new.iter().map(|(name, _)| *name).collect();
    let old_by_name: HashMap<_, _> = old.iter().enumerate().map(|(index, (name, _))| (*name, index)).collect();
    let gone = old.iter().enumerate().filter(|(_, (name, _))| !new_names.contains(name));
    let mut gone_by_place: HashMap<_, _> = gone.map(|(index, (_, place))| (*place, index)).collect();

    let partner = |(index, (name, place)): (usize, &Slot)| {
        [old_by_name.get(name).copied().or_else(|| gone_by_place.remove(place)), Some(index)]
    };
    let mut pairs: Vec<_> = new.iter().enumerate().map(partner).collect();
    let mut removed: Vec<_> = gone_by_place.into_values().map(|index| [Some(index), None]).collect();
    removed.sort_unstable();
    pairs.append(&mut removed);
    pairs
}
