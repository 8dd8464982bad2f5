//! Letting the selection fall into place.

use crate::Editor;
use backlot_document::Entity;

impl Editor {
    /// The work of it, which may be done on another thread. [`Editor::take_settled`] takes what it returns.
    pub fn settling(&self) -> impl FnOnce() -> Vec<Entity> + Send + use<> {
        let (world, ids) = (
            self.world().cloned(),
            Vec::from_iter(self.movable().iter().map(|entity| entity.id)),
        );
        move || world.map_or(Vec::new(), |world| world.settled(&ids))
    }

    pub fn take_settled(&mut self, settled: &[Entity]) {
        let (Some(scene), lost) = (self.scene(), self.movable().len().saturating_sub(settled.len())) else {
            return;
        };
        let moved = |rested: &Entity| {
            let entity = Entity::clone(scene.get(rested.id)?);
            Some(if scene.is_spatial() {
                entity.with(rested.transform3d())
            } else {
                entity.with(rested.transform())
            })
        };
        self.apply(self.label("Settle"), self.put(settled.iter().filter_map(moved)));
        self.notice =
            (lost > 0).then(|| format!("{lost} of the selected found nothing to land on, and stayed in place"));
    }
}
