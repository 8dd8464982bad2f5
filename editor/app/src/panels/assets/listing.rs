//! Which assets the panel lists, and in which order. It is worked out when the filter or the assets change, never per frame.

use crate::context::LibraryView;
use backlot_document::AssetPath;
use backlot_model::{Catalog, CatalogEntry, Filter};
use std::collections::BTreeSet;
use std::slice::SliceIndex;
use std::sync::Arc;

#[derive(Default)]
pub struct Listing {
    catalog: Arc<Catalog>,
    filter: Filter,
    only_unused: bool,
    unused: Option<Arc<BTreeSet<AssetPath>>>,
    /// Positions in the catalog.
    order: Vec<usize>,
}

impl Listing {
    pub fn is_of(&self, catalog: &Arc<Catalog>) -> bool {
        Arc::ptr_eq(&self.catalog, catalog)
    }

    /// Returns whether something else is now asked for.
    pub fn follow(&mut self, catalog: &Arc<Catalog>, filter: &Filter, library: &LibraryView) -> bool {
        let unused = if library.only_unused { library.unused() } else { None };
        let is_new_question = self.filter != *filter || self.only_unused != library.only_unused;
        if !is_new_question && self.is_of(catalog) && self.unused.as_ref().map(Arc::as_ptr) == unused.map(Arc::as_ptr) {
            return false;
        }
        let mut order = catalog.matching(filter);
        if library.only_unused {
            order.retain(|index| unused.is_some_and(|unused| unused.contains(&catalog.entries()[*index].path)));
        }
        if !is_new_question {
            order = self.keeping_places(catalog, order);
        }
        *self = Self {
            catalog: catalog.clone(),
            filter: filter.clone(),
            only_unused: library.only_unused,
            unused: unused.cloned(),
            order,
        };
        is_new_question
    }

    /// What has been added goes to the end, so that nothing shifts under the pointer. After a rename or a move, which also
    /// takes something away, all is sorted again.
    fn keeping_places(&self, catalog: &Catalog, sorted: Vec<usize>) -> Vec<usize> {
        let mut is_waiting = vec![false; catalog.entries().len()];
        for index in &sorted {
            is_waiting[*index] = true;
        }
        let still_there = self.entries(..).filter_map(|entry| catalog.position(&entry.path));
        let mut order: Vec<usize> = still_there
            .filter(|index| std::mem::take(&mut is_waiting[*index]))
            .collect();
        if order.len() < self.order.len() && order.len() < sorted.len() {
            return sorted;
        }
        order.extend(sorted.into_iter().filter(|index| is_waiting[*index]));
        order
    }

    pub fn len(&self) -> usize {
        self.order.len()
    }

    /// Whether it lists less than the whole project.
    pub fn is_filtered(&self) -> bool {
        self.filter != Filter::default() || self.only_unused
    }

    pub fn filter(&self) -> &Filter {
        &self.filter
    }

    pub fn entries(&self, places: impl SliceIndex<[usize], Output = [usize]>) -> impl Iterator<Item = &CatalogEntry> {
        let indices = self.order.get(places).unwrap_or_default();
        indices.iter().map(|index| &self.catalog.entries()[*index])
    }

    pub fn place_of(&self, path: &AssetPath) -> Option<usize> {
        let position = self.catalog.position(path)?;
        self.order.iter().position(|index| *index == position)
    }
}
