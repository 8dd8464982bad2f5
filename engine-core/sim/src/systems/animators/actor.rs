//! A rig as a game uses it, and the bodies that its clips move.

use crate::physics::{collides, is_character, is_led, moves};
use crate::state::Sim;
use crate::systems::characters::Characters;
use backlot_document::components::{Animator, Body, BodyKind, Bone, Ragdoll, Reach, Sprite, Traits, Transform};
use backlot_document::{Entity, Id};
use backlot_world::{Rig, World};
use std::collections::BTreeSet;

/// A rig, with what each step would otherwise look up.
pub(super) struct Actor {
    pub rig: Rig,
    /// The character that it is on, or under.
    pub holder: Option<Id>,
    /// Whether the game itself needs its pose, and not only the picture.
    pub acts: bool,
    /// The kinematic bodies that its clips move.
    pub bodies: Vec<Id>,
    /// The parameter that makes it limp.
    pub limp_when: Option<String>,
}

/// The root of the rig that an entity asks for: itself if it has an Animator, or the top of a skeleton that has constraints
/// and no Animator.
pub(super) fn rig_root(world: &World, id: Id) -> Option<Id> {
    let scene = world.scene();
    let entity = scene.get(id)?;
    if entity.has::<Animator>() {
        return Some(id);
    }
    if !entity.has::<Reach>() || scene.animator_of(id).is_some() {
        return None;
    }
    scene
        .lineage(id)
        .take_while(|above| above.has::<Bone>())
        .last()
        .map(|top| top.id)
}

impl Actor {
    pub(super) fn new(world: &World, root: Id) -> Option<Self> {
        let scene = world.scene();
        let mut rig = Rig::new(world, root)?;
        let moves_by_itself = |entity: &Entity| {
            moves(world, entity) == Some(BodyKind::Dynamic) || is_character(world, entity) || is_led(entity)
        };
        rig.release(|id| scene.get(id).is_some_and(|entity| moves_by_itself(entity)));

        let moving: BTreeSet<Id> = rig.moving().collect();
        let is_moved = |entity: &Entity| {
            moves(world, entity) == Some(BodyKind::Kinematic)
                && scene.lineage(entity.id).any(|above| moving.contains(&above.id))
        };
        Some(Self {
            acts: rig.acts(),
            rig,
            holder: scene
                .lineage(root)
                .find(|above| is_character(world, above))
                .map(|above| above.id),
            bodies: scene
                .branch(root)
                .filter(|entity| is_moved(entity))
                .map(|entity| entity.id)
                .collect(),
            limp_when: world.component::<Ragdoll>(root).map(|ragdoll| ragdoll.when.clone()),
        })
    }

    pub(super) fn root(&self) -> Id {
        self.rig.root()
    }
}

/// Makes a kinematic body of all that collides and that a clip moves, which would otherwise leave its colliders behind.
pub(super) fn give_bodies(world: &mut World, animators: impl Iterator<Item = Id>) {
    let bare: Vec<Id> = animators.flat_map(|root| moved_without_a_body(world, root)).collect();
    for id in bare {
        world.set(
            id,
            Body {
                kind: BodyKind::Kinematic,
                ..Body::default()
            },
        );
    }
}

fn moved_without_a_body(world: &World, root: Id) -> Vec<Id> {
    let scene = world.scene();
    let Some((root, animator)) = scene.get(root).and_then(|root| Some((root, root.get::<Animator>()?))) else {
        return Vec::new();
    };
    let clips = world.assets().clips_of(animator);
    let tracks = || {
        clips
            .iter()
            .filter_map(|path| world.assets().clip(path))
            .flat_map(|clip| &clip.tracks)
    };
    let is_moved = |entity: &Entity| {
        let name = if entity.id == root.id { "" } else { entity.track_name() };
        entity.has::<Reach>()
            || tracks().any(|track| track.target == name && Traits::of(&track.component).contains(Traits::TRANSFORM))
    };
    let is_carried = |id: Id| {
        scene
            .lineage(id)
            .take_while(|above| Some(above.id) != root.parent)
            .any(|above| is_moved(above))
    };
    let is_free = |id: Id| {
        scene
            .lineage(id)
            .all(|above| moves(world, above).is_none() && !is_character(world, above))
    };
    let solid = scene.branch(root.id).filter(|entity| collides(entity));
    solid
        .map(|entity| entity.id)
        .filter(|id| is_free(*id) && is_carried(*id))
        .collect()
}

/// A 2D figure is drawn facing right, and is mirrored while its character or agent faces left. A sprite has its own flip for that.
pub(super) fn mirrored(sim: &Sim, picture: &World, actor: &Actor) -> Option<Transform> {
    if picture.scene().is_spatial() {
        return None;
    }
    let root = actor.root();
    let lineage = || sim.world.scene().lineage(root);
    let (holder, faces_left) = match actor.holder {
        Some(holder) => (holder, sim.get::<Characters>().get(holder)?.faces_left),
        None => lineage().find_map(|above| {
            let faces_left = sim
                .systems
                .registrations()
                .find_map(|system| (system.faces_left)(sim, above.id))?;
            Some((above.id, faces_left))
        })?,
    };
    let entity = picture.scene().get(root)?;
    let is_left_to_another = if root == holder {
        entity.has::<Sprite>()
    } else {
        lineage()
            .skip(1)
            .take_while(|above| above.id != holder)
            .any(|above| above.has::<Animator>())
    };
    if !faces_left || is_left_to_another {
        return None;
    }
    let transform = entity.transform();
    Some(Transform {
        scale: transform.scale * glam::vec2(-1.0, 1.0),
        ..transform
    })
}
