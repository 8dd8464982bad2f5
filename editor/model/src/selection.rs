//! What is selected in the scene in view.

use crate::Editor;
use backlot_document::{Entity, Id};
use std::collections::BTreeSet;
use std::sync::Arc;

impl Editor {
    pub fn selection(&self) -> &BTreeSet<Id> {
        &self.selection
    }

    pub fn selected(&self) -> impl Iterator<Item = &Arc<Entity>> {
        self.selection.iter().filter_map(|id| self.scene()?.get(*id))
    }

    /// The selected entity, if there is just one.
    pub fn sole_selected(&self) -> Option<&Arc<Entity>> {
        self.selected().next().filter(|_| self.selection.len() == 1)
    }

    pub fn select(&mut self, ids: impl IntoIterator<Item = Id>) {
        self.tools.wanted = None;
        self.stage.iter_mut().for_each(|stage| drop(stage.chosen.take()));
        self.selection = ids
            .into_iter()
            .filter(|id| self.scene().is_some_and(|scene| scene.get(*id).is_some()))
            .collect();
        self.looking_through &= self.selected_camera().is_some();
        self.fit_screen_view();
        self.trace_selection();
        self.fit_timeline();
        self.fit_tool_to_selection();
    }

    /// Whether an entity is selected, or under one that is.
    pub(crate) fn is_carried(&self, id: Id) -> bool {
        self.scene()
            .is_some_and(|scene| scene.lineage(id).any(|above| self.selection.contains(&above.id)))
    }

    /// The instance that an entity is a part of, or else itself.
    pub(crate) fn whole(&self, id: Id) -> Id {
        self.scene()
            .and_then(|scene| scene.get(id)?.part)
            .map_or(id, |part| part.instance)
    }

    /// The selected entities that are not under another selected one. They come in the order of their ids, which is much
    /// the quickest to work through.
    pub(crate) fn selected_tops(&self) -> Vec<Arc<Entity>> {
        self.selected()
            .filter(|entity| !entity.parent.is_some_and(|parent| self.is_carried(parent)))
            .cloned()
            .collect()
    }

    /// The same in drawing order.
    pub(crate) fn selected_roots(&self) -> Vec<Arc<Entity>> {
        let (Some(scene), mut roots) = (self.scene(), self.selected_tops()) else {
            return Vec::new();
        };
        match roots.iter().all(|root| root.parent == roots[0].parent) {
            true => roots.sort_by_cached_key(|root| (root.order.clone(), root.id)),
            false => roots.sort_by_cached_key(|root| scene.drawing_key(root.id)),
        }
        roots
    }
}
