//! Changes that a designer makes to a running game.

use super::Game;
use crate::World;
use crate::physics::{is_character, moves};
use backlot_document::components::{
    Animator, AutoTiles, Block, Body, BodyKind, Collider, Collider3d, Joint, Mesh, Mover, TileLayer, Transform,
    Transform3d, Walker,
};
use backlot_document::{ComponentType, Document, Entity, Id, Override, Registry, SceneProperties};
use std::sync::Arc;

/// A change to any of these makes the colliders anew.
const PHYSICAL: [&str; 16] = [
    "Agent",
    "Door",
    "Patrol",
    Animator::NAME,
    backlot_document::components::FollowPath::NAME,
    Transform::NAME,
    Transform3d::NAME,
    Collider::NAME,
    Collider3d::NAME,
    Body::NAME,
    Joint::NAME,
    Mover::NAME,
    Walker::NAME,
    Block::NAME,
    Mesh::NAME,
    AutoTiles::NAME,
];

#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Edit {
    /// An entity as it was seen and as it was made; `None` is its absence. Only what differs between the two is changed,
    /// so the edit holds at any other time too.
    Entity {
        id: Id,
        old: Option<Arc<Entity>>,
        new: Option<Arc<Entity>>,
    },
    /// The project's settings and assets, and the scene's properties.
    Project(Arc<Document>, SceneProperties),
    /// A line of script from the Console, and the entity that is its `this`.
    Run(String, Option<Id>),
}

impl Edit {
    /// What becomes of an entity. A mover or an Animator is shifted, since its place in a game is not where it begins.
    pub fn onto(&self, registry: &Registry, target: Option<&Entity>) -> Option<Entity> {
        let (old, new, mut entity) = match self {
            Self::Entity {
                old: Some(old),
                new: Some(new),
                ..
            } => (old, new, target?.clone()),
            Self::Entity { new, .. } => return new.as_deref().cloned(),
            Self::Project(..) | Self::Run(..) => return target.cloned(),
        };
        let (flat, spatial) = (entity.transform().position, entity.transform3d().position);
        Override::between(registry, old, new)
            .iter()
            .for_each(|change| _ = change.apply(&mut entity));
        if (old.has::<Mover>()
            || ["Agent", "Animator", "Door", "Patrol"]
                .iter()
                .any(|name| old.component(name).is_some()))
            && old.parent == new.parent
        {
            if let Some(transform) = entity.get::<Transform>().copied() {
                entity.set(
                    Transform {
                        position: flat + new.transform().position - old.transform().position,
                        ..transform
                    }
                    .rounded(),
                );
            }
            if let Some(transform) = entity.get::<Transform3d>().copied() {
                entity.set(
                    Transform3d {
                        position: spatial + new.transform3d().position - old.transform3d().position,
                        ..transform
                    }
                    .rounded(),
                );
            }
        }
        if (old.parent, &old.order) != (new.parent, &new.order) {
            (entity.parent, entity.order) = (new.parent, new.order.clone());
        }
        if old.tiles != new.tiles {
            entity.tiles = new.tiles.clone();
        }
        Some(entity)
    }

    /// The edit that takes it back.
    #[must_use]
    pub fn reversed(&self) -> Self {
        match self.clone() {
            Self::Entity { id, old, new } => Self::Entity { id, old: new, new: old },
            project => project,
        }
    }

    /// The names of the components that it changes, or `None` if it does more than that.
    fn components(&self) -> Option<Vec<&str>> {
        let Self::Entity {
            old: Some(old),
            new: Some(new),
            ..
        } = self
        else {
            return None;
        };
        let names =
            |entity: &Entity| Vec::from_iter(entity.components().iter().map(|component| component.name().to_owned()));
        let same =
            (old.parent, old.hidden, &old.tiles) == (new.parent, new.hidden, &new.tiles) && names(old) == names(new);
        same.then(|| {
            new.components()
                .iter()
                .zip(old.components())
                .filter(|(a, b)| a != b)
                .map(|(component, _)| component.name())
                .collect()
        })
    }

    /// Whether the colliders must be made anew for it.
    pub(super) fn is_physical(&self) -> bool {
        let is_physical = |name: &&str| PHYSICAL.contains(name) || *name == TileLayer::NAME;
        self.components().is_none_or(|names| names.iter().any(is_physical))
    }

    /// Whether it only puts a character or a dynamic body somewhere, which means nothing at another time.
    pub fn is_a_toss(&self, world: &World) -> bool {
        let Self::Entity { new: Some(new), .. } = self else {
            return false;
        };
        (is_character(world, new) || moves(world, new) == Some(BodyKind::Dynamic))
            && self
                .components()
                .is_some_and(|names| names == [Transform::NAME] || names == [Transform3d::NAME])
    }
}

impl Game {
    /// A designer's edits. They are made again whenever their scene is entered.
    pub(crate) fn take_edits(&mut self, edits: &[Edit]) {
        if let [Edit::Run(code, this)] = edits {
            return self.run_line(code, *this);
        }
        let lasting = edits
            .iter()
            .filter(|edit| matches!(edit, Edit::Entity { .. }) && !edit.is_a_toss(&self.world));
        Arc::make_mut(&mut self.carried.edits).extend(lasting.map(|edit| (self.world.path().clone(), edit.clone())));
        self.edit(edits);
    }

    pub(super) fn edit(&mut self, edits: &[Edit]) {
        if !edits.is_empty() {
            self.edit_with(edits, Vec::new());
        }
    }

    /// The same for a world in which some entities have been given another parent already.
    pub(super) fn edit_with(&mut self, edits: &[Edit], reparented: Vec<Id>) {
        let is_physical = !reparented.is_empty() || edits.iter().any(Edit::is_physical);
        let placed = Vec::from_iter(reparented.iter().filter_map(|id| self.world.scene().get(*id).cloned()));
        self.stand_down();
        // The rest pose that a rig knows is relative to the old parent.
        self.world.replace(placed.into_iter().map(Arc::unwrap_or_clone));
        let mut touched = reparented;
        let mut tossed = Vec::new();
        for edit in edits {
            match edit {
                Edit::Project(assets, properties) => self.world.take_project(assets, properties),
                Edit::Run(..) => {}
                Edit::Entity { id, .. } => {
                    tossed.extend(self.edit_entity(*id, edit, &mut touched).map(|stance| (*id, stance)))
                }
            }
        }
        super::animating::embody(&mut self.world);
        self.world.catch_up(&touched);
        self.world.run_rules(usize::MAX, glam::Vec2::ZERO);
        if is_physical {
            for (id, character) in self.characters.iter_mut().filter(|(id, _)| touched.contains(id)) {
                character.let_go(&self.world, *id);
            }
            self.rebuild();
            tossed.into_iter().for_each(|(id, stance)| self.physics.put(id, stance));
        }
        self.before.clear();
        self.enrol();
        self.lead(true);
    }

    /// Makes the colliders anew.
    pub(super) fn rebuild(&mut self) {
        self.physics.build(&self.world);
        for (id, character) in &self.characters {
            character
                .solid(&self.world, *id)
                .iter()
                .for_each(|solid| self.physics.wear(*id, solid, true));
        }
    }

    /// Returns where the entity's body is to be put. A dynamic one keeps its old place in the world, which its joints go by.
    fn edit_entity(&mut self, id: Id, edit: &Edit, touched: &mut Vec<Id>) -> Option<crate::stance::Stance> {
        let (placed, registry) = (
            self.world.scene().get(id).cloned(),
            self.world.assets().registry().clone(),
        );
        let loose = self.physics.stance(id).filter(|_| {
            placed
                .as_ref()
                .is_some_and(|entity| moves(&self.world, entity) == Some(BodyKind::Dynamic))
        });
        let rest = self.world.stance(id);
        loose.into_iter().for_each(|now| self.world.set_stance(id, now));
        let seen = self.world.stance(id);
        let scene = self.world.scene();
        let new = edit.onto(&registry, scene.get(id).map(|entity| &**entity));
        // At another time than that of the edit, its new parent may be under it.
        if new.as_ref().is_none_or(|new| self.world.can_go_under(id, new.parent)) {
            self.world.put(id, new.map(Arc::new), touched);
        }
        let kind = |entity: &Entity| moves(&self.world, entity);
        let now = self.world.scene().get(id).filter(|_| loose.is_some())?;
        let (stance, same_kind) = (self.world.stance(id), placed.is_some_and(|old| kind(&old) == kind(now)));
        if same_kind {
            self.world.set_stance(id, rest);
        }
        (stance != seen).then_some(stance)
    }
}
