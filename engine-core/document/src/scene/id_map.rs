//! A map from ids that is sorted, quick to search and cheap to clone.
//!
//! Ids are random, so their top bits spread them evenly over buckets, which are then in the order of the ids too. A clone
//! shares the buckets, and the pages that list them, so an edit after a snapshot copies only those that it touches.

use crate::Id;
use std::sync::Arc;

/// With more than this in a bucket on average, the buckets become eight times as many.
const FULLEST: usize = 64;

/// A page lists up to so many buckets. Cloning and comparing go by pages.
const PAGE: usize = 64;

type Bucket<T> = Arc<Vec<(Id, T)>>;

#[derive(Clone)]
pub(crate) struct IdMap<T> {
    pages: Vec<Arc<[Bucket<T>]>>,
    /// A power of two.
    bucket_count: usize,
    len: usize,
}

impl<T> Default for IdMap<T> {
    fn default() -> Self {
        Self {
            pages: vec![Arc::new([Bucket::default()])],
            bucket_count: 1,
            len: 0,
        }
    }
}

impl<T: Clone> IdMap<T> {
    #[inline]
    fn bucket(&self, index: usize) -> &[(Id, T)] {
        &self.pages[index / PAGE][index % PAGE]
    }

    fn bucket_mut(&mut self, index: usize) -> &mut Vec<(Id, T)> {
        Arc::make_mut(&mut Arc::make_mut(&mut self.pages[index / PAGE])[index % PAGE])
    }

    fn entries(&self) -> impl Iterator<Item = &(Id, T)> {
        let buckets = self.pages.iter().flat_map(|page| page.iter());
        buckets.flat_map(|bucket| bucket.iter())
    }

    /// The index of an id's bucket, and its place in that, or where it would go.
    #[inline]
    fn find(&self, id: Id) -> (usize, Result<usize, usize>) {
        let bucket = id.share_of(self.bucket_count);
        (bucket, self.bucket(bucket).binary_search_by_key(&id, |(id, _)| *id))
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(crate) fn get(&self, id: Id) -> Option<&T> {
        let (bucket, place) = self.find(id);
        Some(&self.bucket(bucket)[place.ok()?].1)
    }

    pub(crate) fn get_mut(&mut self, id: Id) -> Option<&mut T> {
        let (bucket, place) = self.find(id);
        place.ok().map(|at| &mut self.bucket_mut(bucket)[at].1)
    }

    pub(crate) fn values(&self) -> impl ExactSizeIterator<Item = &T> {
        let mut all = self.entries();
        (0..self.len).map(move |_| &all.next().expect("as many as were counted").1)
    }

    /// The entries of the buckets that it does not share with another map.
    fn unshared<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a (Id, T)> {
        let pages = self.pages.iter().enumerate();
        let pages = pages.map(|(index, page)| (page, other.pages.get(index)));
        pages
            .filter(|(page, theirs)| theirs.is_none_or(|theirs| !Arc::ptr_eq(page, theirs)))
            .flat_map(|(page, theirs)| {
                let buckets = page.iter().enumerate();
                buckets.filter(move |(index, bucket)| {
                    let theirs = theirs.and_then(|page| page.get(*index));
                    theirs.is_none_or(|theirs| !Arc::ptr_eq(bucket, theirs))
                })
            })
            .flat_map(|(_, bucket)| bucket.iter())
    }

    /// The ids that have a value in only one of two maps, or values that are not the `same`.
    pub(crate) fn differences(&self, other: &Self, same: impl Fn(&T, &T) -> bool) -> Vec<Id> {
        let differs = |(id, ours): &&(Id, T)| other.get(*id).is_none_or(|theirs| !same(ours, theirs));
        let changed = self.unshared(other).filter(differs);
        let missing = other.unshared(self).filter(|(id, _)| self.get(*id).is_none());
        changed.chain(missing).map(|(id, _)| *id).collect()
    }

    /// Puts a value in, or with `None` takes it out, and returns what was there.
    pub(crate) fn swap(&mut self, id: Id, new: Option<T>) -> Option<T> {
        let (bucket, place) = self.find(id);
        match (place, new) {
            (Ok(at), Some(new)) => return Some(std::mem::replace(&mut self.bucket_mut(bucket)[at].1, new)),
            (Ok(at), None) => {
                self.len -= 1;
                return Some(self.bucket_mut(bucket).remove(at).1);
            }
            (Err(at), Some(new)) => self.bucket_mut(bucket).insert(at, (id, new)),
            (Err(_), None) => return None,
        }
        self.len += 1;
        if self.len > FULLEST * self.bucket_count {
            self.grow();
        }
        None
    }

    fn grow(&mut self) {
        self.bucket_count *= 8;
        let mut buckets = vec![Vec::new(); self.bucket_count];
        for (id, value) in self.entries() {
            buckets[id.share_of(self.bucket_count)].push((*id, value.clone()));
        }
        let as_page = |page: &mut [Vec<(Id, T)>]| page.iter_mut().map(std::mem::take).map(Arc::new).collect();
        self.pages = buckets.chunks_mut(PAGE).map(as_page).collect();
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
    use std::collections::{BTreeMap, BTreeSet};

    #[test]
    fn it_behaves_as_a_sorted_map_and_leaves_its_clones_alone() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut source = crate::IdSource::seeded(1);
        let ids: Vec<Id> = (0..9000).map(|_| source.fresh()).collect();
        let mut map = IdMap::default();
        let mut model = BTreeMap::new();
        let mut snapshots = Vec::new();
        for step in 0..27_000 {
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
        for (old_map, old_model) in &snapshots {
            assert!(old_map.values().eq(old_model.values()));
            let found: BTreeSet<Id> = map.differences(old_map, i32::eq).into_iter().collect();
            let differing = ids.iter().filter(|id| model.get(id) != old_model.get(id));
            assert_eq!(found, differing.copied().collect());
        }
    }
}
