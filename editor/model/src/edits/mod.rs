//! The edits that menus and panels ask for. Each works out patches, and applies them as one undo step.

mod actors;
mod agents;
mod arrange;
mod assets;
mod bindings;
mod clipboard;
mod code;
mod create;
mod custom;
mod fields;
mod fitting;
mod gameplay;
mod layers;
mod looks;
mod meshing;
mod outline;
mod overrides;
pub(crate) mod placement;
mod placing;
mod players;
mod prefabs;
mod renaming;
mod scale;
mod screen_parts;
mod settling;
mod sheets;
pub(crate) mod skeleton;
mod spatial;
mod starters;
mod track_names;
mod tree;
mod versions;

pub(crate) use agents::agent_of;
pub(crate) use arrange::{Alignment, moved};
pub(crate) use clipboard::Clipboard;
pub use create::Preset;
pub use gameplay::Behaviour;
pub use layers::{add_value, marker_color};
pub(crate) use meshing::distance_to_line;
pub use overrides::Overrides;
pub(crate) use placing::Previewed;
pub use placing::{Landing, showcase};
pub use screen_parts::ScreenPart;
pub use sheets::{frames_like, likely_grid};
pub use tree::Drop;

use crate::Editor;
use backlot_document::{Entity, Id, NewIds, Patch};
use std::sync::Arc;

impl Editor {
    /// Patches that put entities into the scene in view: into a game that plays, or as keys into the clip that is posed.
    pub(crate) fn put(&self, entities: impl IntoIterator<Item = Entity>) -> Vec<Patch> {
        if self.timeline.is_posing() {
            self.put_posed(entities)
        } else {
            self.put_stored(entities)
        }
    }

    /// The same for entities that are not posed. Changes to what a prefab brought become overrides.
    pub(crate) fn put_stored(&self, entities: impl IntoIterator<Item = Entity>) -> Vec<Patch> {
        let entities = entities.into_iter().map(|mut entity| {
            entity.identify(&mut NewIds::Random(&mut self.item_ids.borrow_mut()));
            self.follow_action_renames(&mut entity);
            entity
        });
        if self.play.is_some() {
            return self.put_live(entities);
        }
        self.world().map_or(Vec::new(), |world| {
            world.prefabs().fold(self.document(), world.path(), entities, [])
        })
    }

    /// Patches that take entities, and all under them, out of it.
    pub(crate) fn removing(&self, roots: &[Arc<Entity>]) -> Vec<Patch> {
        let Some(world) = self.world() else { return Vec::new() };
        if self.play.is_some() {
            let all = roots.iter().flat_map(|root| world.scene().branch(root.id));
            return all
                .map(|entity| Patch::Entity {
                    scene: world.path().clone(),
                    id: entity.id,
                    entity: None,
                })
                .collect();
        }
        let below = roots
            .iter()
            .flat_map(|root| world.scene().descendants(Some(root.id)))
            .filter(|below| below.part.is_none());
        world.prefabs().fold(
            self.document(),
            world.path(),
            [],
            roots.iter().chain(below).map(|entity| &**entity),
        )
    }

    /// The parent for new entities: the root of a prefab, and otherwise none.
    pub(crate) fn home(&self) -> Option<Id> {
        self.scene()
            .and_then(|scene| scene.properties.root.filter(|root| scene.get(*root).is_some()))
    }

    /// A new entity as the last child of that.
    pub(crate) fn at_home(&self, entity: Entity) -> Entity {
        let (Some(scene), home) = (self.scene(), self.home()) else {
            return entity;
        };
        let mut entity = placement::rehomed(scene, &entity, scene.own_place(&entity), (home, scene.place(home)));
        entity.order = placement::last_order(scene, home);
        entity
    }

    /// Patches that make the same kind of change to several entities.
    pub(crate) fn changed<'a>(
        &self,
        ids: impl IntoIterator<Item = &'a Id>,
        mut change: impl FnMut(&mut Entity),
    ) -> Vec<Patch> {
        self.put(ids.into_iter().filter_map(|id| self.scene()?.get(*id)).map(|entity| {
            let mut entity = Entity::clone(entity);
            change(&mut entity);
            entity
        }))
    }

    /// The name of an undo step for the selection, such as "Move Hero".
    pub fn label(&self, verb: &str) -> String {
        match self.sole_selected() {
            Some(one) => label(verb, std::slice::from_ref(one)),
            None => format!("{verb} {} entities", self.selection.len()),
        }
    }
}

pub(crate) fn label(verb: &str, entities: &[Arc<Entity>]) -> String {
    match entities {
        [one] => format!("{verb} {}", one.name),
        many => format!("{verb} {} entities", many.len()),
    }
}
