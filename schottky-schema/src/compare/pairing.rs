//! Which old field or variant each new one is.

use std::collections::HashMap;

/// A field or a variant.
pub(super) struct Candidate<'a> {
    pub name: &'a str,
    pub former_names: &'a [String],
    /// Its position or rank.
    pub place: usize,
}

/// Pairs the indices of old and new candidates, the surest pairs first. A place alone decides last, so that a name that has
/// moved is reported as that.
pub(super) fn pair(old: &[Candidate], new: &[Candidate]) -> Vec<[Option<usize>; 2]> {
    let by_name: HashMap<_, _> = old.iter().map(|candidate| candidate.name).zip(0..).collect();
    let by_place: HashMap<_, usize> = old.iter().map(|candidate| candidate.place).zip(0..).collect();
    let mut unpaired: Vec<_> = (0..old.len()).map(Some).collect();
    let mut pairs: Vec<_> = (0..new.len()).map(|index| [None, Some(index)]).collect();
    for (needs_name, needs_place) in [(true, true), (true, false), (false, true)] {
        for (candidate, [partner, _]) in new.iter().zip(&mut pairs).filter(|(_, [partner, _])| partner.is_none()) {
            let in_place = by_place.get(&candidate.place);
            let names = [candidate.name].into_iter().chain(candidate.former_names.iter().map(String::as_str));
            let mut named =
                names.filter_map(|name| by_name.get(name)).filter(|&index| !needs_place || in_place == Some(index));
            let take = |&index: &usize| unpaired[index].take();
            *partner = if needs_name { named.find_map(take) } else { in_place.and_then(take) };
        }
    }
    pairs.extend(unpaired.into_iter().flatten().map(|index| [Some(index), None]));
    pairs
}
