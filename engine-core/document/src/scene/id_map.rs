//! A map from ids that is sorted, quick to search and cheap to clone.
//!
//! Ids are random, so their top bits spread them evenly over buckets, which are then in the order of the ids too. A clone
//! shares the buckets, so an edit after a snapshot copies only those that it touches.

use crate::Id;
use std::sync::Arc;

/// With more than this in a bucket on average, the buckets become eight times as many.
const FULLEST: usize = 64;

#[derive(Clone)]
pub(crate) struct IdMap<T> {
    /// Their number is a power of two.
    buckets: Vec<Arc<Vec<(Id, T)>>>,
    len: usize,
}

impl<T> Default for IdMap<T> {
    fn default() -> Self {
        Self {
            buckets: vec![Arc::default()],
            len: 0,
        }
    }
}

impl<T: Clone> IdMap<T> {
    /// The index of an id's bucket, and its place in that, or where it would go.
    #[inline]
    fn find(&self, id: Id) -> (usize, Result<usize, usize>) {
        let bucket = id.share_of(self.buckets.len());
        (bucket, self.buckets[bucket].binary_search_by_key(&id, |(id, _)| *id))
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(crate) fn get(&self, id: Id) -> Option<&T> {
        let (bucket, place) = self.find(id);
        Some(&self.buckets[bucket][place.ok()?].1)
    }

    pub(crate) fn get_mut(&mut self, id: Id) -> Option<&mut T> {
        let (bucket, place) = self.find(id);
        place.ok().map(|at| &mut Arc::make_mut(&mut self.buckets[bucket])[at].1)
    }

    pub(crate) fn values(&self) -> impl ExactSizeIterator<Item = &T> {
        let mut all = self.buckets.iter().flat_map(|bucket| bucket.iter());
        (0..self.len).map(move |_| &all.next().expect("as many as were counted").1)
    }

    /// The ids that have a value in only one of two maps, or values that are not the `same`. Shared buckets are skipped.
    pub(crate) fn differences(&self, other: &Self, same: impl Fn(&T, &T) -> bool) -> Vec<Id> {
        let mut ids = Vec::new();
        for (first, (these, those)) in [(true, (self, other)), (false, (other, self))] {
            for (index, bucket) in these.buckets.iter().enumerate() {
                if those
                    .buckets
                    .get(index)
                    .is_none_or(|theirs| !Arc::ptr_eq(bucket, theirs))
                {
                    let differs =
                        |(id, ours): &&(Id, T)| those.get(*id).is_none_or(|theirs| first && !same(ours, theirs));
                    ids.extend(bucket.iter().filter(differs).map(|(id, _)| *id));
                }
            }
        }
        ids
    }

    /// Puts a value in, or with `None` takes it out, and returns what was there.
    pub(crate) fn swap(&mut self, id: Id, new: Option<T>) -> Option<T> {
        let (bucket, place) = self.find(id);
        let bucket = &mut self.buckets[bucket];
        match (place, new) {
            (Ok(at), Some(new)) => return Some(std::mem::replace(&mut Arc::make_mut(bucket)[at].1, new)),
            (Ok(at), None) => {
                self.len -= 1;
                return Some(Arc::make_mut(bucket).remove(at).1);
            }
            (Err(at), Some(new)) => Arc::make_mut(bucket).insert(at, (id, new)),
            (Err(_), None) => return None,
        }
        self.len += 1;
        if self.len > FULLEST * self.buckets.len() {
            let mut buckets = vec![Vec::new(); self.buckets.len() * 8];
            for (id, value) in self.buckets.drain(..).flat_map(Arc::unwrap_or_clone) {
                let bucket = id.share_of(buckets.len());
                buckets[bucket].push((id, value));
            }
            self.buckets = buckets.into_iter().map(Arc::new).collect();
        }
        None
    }
}

impl<T: Clone + PartialEq> PartialEq for IdMap<T> {
    fn eq(&self, other: &Self) -> bool {
        self.len == other.len && self.values().eq(other.values())
    }
}

impl<T: Clone + std::fmt::Debug> std::fmt::Debug for IdMap<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.values()).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeMap;

    #[test]
    fn it_behaves_as_a_sorted_map_and_leaves_its_clones_alone() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut source = crate::IdSource::seeded(1);
        let ids: Vec<Id> = (0..3000).map(|_| source.fresh()).collect();
        let mut map = IdMap::default();
        let mut model = BTreeMap::new();
        let mut snapshots = Vec::new();
        for step in 0..9000 {
            let id = ids[rng.usize(..ids.len())];
            let new = (rng.u8(..4) > 0).then_some(step);
            let old = if let Some(new) = new {
                model.insert(id, new)
            } else {
                model.remove(&id)
            };
            assert_eq!((map.swap(id, new), map.get(id).copied()), (old, new));
            snapshots.extend((step % 1000 == 0).then(|| (map.clone(), model.clone())));
        }
        assert!(snapshots.iter().all(|(map, model)| map.values().eq(model.values())));
    }
}
