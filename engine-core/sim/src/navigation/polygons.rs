//! The list of a navmesh's polygons. Copies share it page by page, since a game changes a few and keeps snapshots of all.

use super::Polygon;
use std::sync::Arc;

const PAGE: usize = 32;

type Page = Arc<Vec<Polygon>>;

#[derive(Clone, Debug, Default)]
pub struct Polygons(Vec<Page>);

impl Polygons {
    pub fn len(&self) -> usize {
        self.0.last().map_or(0, |last| (self.0.len() - 1) * PAGE + last.len())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<&Polygon> {
        self.0.get(index / PAGE)?.get(index % PAGE)
    }

    pub(super) fn get_mut(&mut self, index: usize) -> Option<&mut Polygon> {
        Arc::make_mut(self.0.get_mut(index / PAGE)?).get_mut(index % PAGE)
    }

    pub(super) fn push(&mut self, polygon: Polygon) {
        match self.0.last_mut() {
            Some(last) if last.len() < PAGE => Arc::make_mut(last).push(polygon),
            _ => self.0.push(Arc::new(vec![polygon])),
        }
    }

    pub fn iter(&self) -> <&Self as IntoIterator>::IntoIter {
        self.into_iter()
    }
}

impl From<Vec<Polygon>> for Polygons {
    fn from(all: Vec<Polygon>) -> Self {
        let mut polygons = Self::default();
        for polygon in all {
            polygons.push(polygon);
        }
        polygons
    }
}

impl std::ops::Index<usize> for Polygons {
    type Output = Polygon;

    #[inline]
    fn index(&self, index: usize) -> &Polygon {
        &self.0[index / PAGE][index % PAGE]
    }
}

impl<'a> IntoIterator for &'a Polygons {
    type Item = &'a Polygon;
    type IntoIter = std::iter::FlatMap<std::slice::Iter<'a, Page>, &'a [Polygon], fn(&'a Page) -> &'a [Polygon]>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter().flat_map(|page| page.as_slice())
    }
}
