//! A change that a designer makes to a running game.

use crate::physics::{is_character, moves};
use backlot_document::components::{BodyKind, Traits, Transform, Transform3d};
use backlot_document::{CellChanges, Component, Document, Entity, Id, Override, Registry, SceneProperties};
use backlot_world::World;
use std::sync::Arc;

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
    /// The project, and the properties of the present scene. That scene's entities change only by edits of their own.
    Project(Arc<Document>, SceneProperties),
    /// A line of script from the Console, and the entity that is its `this`.
    Run(String, Option<Id>),
}

impl Edit {
    /// What becomes of an entity. One that [wanders](Traits::WANDERS) is shifted, since its place in a game is not where it
    /// begins.
    pub fn onto(&self, registry: &Registry, target: Option<&Entity>) -> Option<Entity> {
        let (old, new, target) = match self {
            Self::Entity {
                old: Some(old),
                new: Some(new),
                ..
            } => (old, new, target?),
            Self::Entity { new, .. } => return new.as_deref().cloned(),
            Self::Project(..) | Self::Run(..) => return target.cloned(),
        };
        let mut entity = target.clone();
        for change in Override::between(registry, old, new) {
            change.apply(&mut entity);
        }
        if old.has_trait(Traits::WANDERS) && old.parent == new.parent {
            if let Some(transform) = entity.get::<Transform>().copied() {
                let position = target.transform().position + new.transform().position - old.transform().position;
                entity.set(Transform { position, ..transform }.rounded());
            }
            if let Some(transform) = entity.get::<Transform3d>().copied() {
                let position = target.transform3d().position + new.transform3d().position - old.transform3d().position;
                entity.set(Transform3d { position, ..transform }.rounded());
            }
        }
        if old.parent != new.parent || old.order != new.order {
            entity.parent = new.parent;
            entity.order = new.order.clone();
        }
        if target.tiles == old.tiles {
            entity.tiles = new.tiles.clone();
        } else if old.tiles != new.tiles {
            // The game has changed other cells.
            CellChanges::between(&old.tiles, &new.tiles).apply(&mut entity.tiles, |_| true);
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

    /// The components whose fields it changes, or `None` if it does more than that.
    pub(crate) fn changed_components(&self) -> Option<Vec<&Component>> {
        let Self::Entity {
            old: Some(old),
            new: Some(new),
            ..
        } = self
        else {
            return None;
        };
        let same_names = old
            .components()
            .iter()
            .map(Component::name)
            .eq(new.components().iter().map(Component::name));
        if !same_names || old.parent != new.parent || old.hidden != new.hidden || old.tiles != new.tiles {
            return None;
        }
        let pairs = new.components().iter().zip(old.components());
        Some(pairs.filter(|(new, old)| new != old).map(|(new, _)| new).collect())
    }

    /// Whether colliders must be made anew for it.
    pub(crate) fn is_physical(&self) -> bool {
        self.changed_components().is_none_or(|components| {
            components
                .iter()
                .any(|component| component.traits().contains(Traits::PHYSICAL))
        })
    }

    /// Whether it only puts a character or a dynamic body somewhere, which means nothing at another time.
    pub fn is_a_toss(&self, world: &World) -> bool {
        let Self::Entity { new: Some(new), .. } = self else {
            return false;
        };
        let is_loose = is_character(world, new) || moves(world, new) == Some(BodyKind::Dynamic);
        let changed = self.changed_components().unwrap_or_default();
        is_loose && matches!(changed[..], [only] if only.traits().contains(Traits::TRANSFORM))
    }
}
