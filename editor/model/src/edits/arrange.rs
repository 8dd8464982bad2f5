//! Moving entities by menu and key: nudging and aligning.

use crate::Editor;

use crate::editor::Stage;
use backlot_document::components::Joint;
use backlot_document::{Bounds, Entity, Scene};
use glam::Vec2;
use std::sync::Arc;

/// Axis 0 is x and 1 is y.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Alignment {
    /// Lines up the point `share` of the way across each entity.
    Line { axis: usize, share: f32 },
    /// Spaces the centres evenly between the outermost two.
    Spread { axis: usize },
}

/// The entity moved `by` in the scene's space.
pub(crate) fn moved(scene: &Scene, entity: &Entity, by: Vec2) -> Entity {
    super::placement::shifted(scene, entity, by.extend(0.0))
}

impl Editor {
    /// The selected entities that a move applies to.
    pub(crate) fn movable(&self) -> Vec<Arc<Entity>> {
        let mut roots = if self.is_spatial() { self.selected_tops() } else { self.selected_roots() };
        roots.retain(|entity| self.scene().is_some_and(|scene| !scene.locks(entity)));
        roots
    }

    /// The same with the joints that hold them, which a drag takes along.
    pub(crate) fn dragged(&self) -> Vec<Arc<Entity>> {
        let holds = |joint: &&Entity| {
            let body = joint.get::<Joint>().and_then(|own| own.body);
            self.play.is_none()
                && !joint.locked
                && !self.is_carried(joint.id)
                && body.is_some_and(|body| self.is_carried(body))
        };
        self.movable()
            .into_iter()
            .chain(self.marked::<Joint>().into_iter().filter(holds).map(|joint| Arc::new(joint.clone())))
            .collect()
    }

    /// The entities with a component that shows nothing, such as a joint: in 2D, those in or near the view.
    pub(crate) fn marked<T: backlot_document::ComponentType>(&self) -> Vec<&Entity> {
        let Some(Stage { world, index, .. }) = &self.stage else { return Vec::new() };
        let marked = world.space().marks().filter_map(|(id, _)| world.scene().get(id)).map(|entity| &**entity);
        let near = (!self.is_spatial()).then(|| index.near(world, self.seen().grown(256.0)));
        marked.chain(near.into_iter().flatten()).filter(|entity| entity.has::<T>()).collect()
    }

    pub(crate) fn nudge(&mut self, by: Vec2) {
        if self.edits_marked_tiles() {
            return self.nudge_tiles(by.normalize_or_zero().as_ivec2());
        }
        let Some(scene) = self.scene() else { return };
        self.apply(self.label("Nudge"), self.put(self.dragged().iter().map(|entity| moved(scene, entity, by))));
    }

    pub(crate) fn align(&mut self, alignment: Alignment) {
        let Some(scene) = self.scene() else { return };
        let with_bounds = |entity: Arc<Entity>| Some((self.branch_bounds(entity.id)?, entity));
        let mut items: Vec<_> = self.movable().into_iter().filter_map(with_bounds).collect();
        let Some(all) = items.iter().map(|(bounds, _)| *bounds).reduce(Bounds::union) else { return };
        let (axis, share) = match alignment {
            Alignment::Line { axis, share } => (axis, share),
            Alignment::Spread { axis } => (axis, 0.5),
        };
        let point = |bounds: Bounds| bounds.min.lerp(bounds.max, share)[axis];
        items.sort_by(|a, b| point(a.0).total_cmp(&point(b.0)));
        let (first, last) = (point(items[0].0), point(items[items.len() - 1].0));
        let placed = items.iter().enumerate().map(|(index, (bounds, entity))| {
            let target = match alignment {
                Alignment::Line { .. } => point(all),
                Alignment::Spread { .. } => first + (last - first) * index as f32 / (items.len() - 1).max(1) as f32,
            };
            moved(scene, entity, Vec2::AXES[axis] * (target - point(*bounds)))
        });
        self.apply(self.label("Align"), self.put(placed));
    }
}
