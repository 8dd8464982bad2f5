//! Finds the sprites of a 2D scene that may be in view, so that a frame costs what is seen.
//!
//! The tree is a cache, made when frames are asked for. Entities that have changed since are looked at one by one, and a
//! scene in which most things keep moving does without a tree.

use super::World;
use crate::drawing::drawn_extent;
use crate::extent::{shader_of, sprite_rect};
use backlot_document::components::{Deform, DepthSort, Parallax, Particles, Sprite, TileLayer, Trail, WorldText};
use backlot_document::{Aabb, Bounds, BoxTree, Entity, Id, Overlap, Scene};
use glam::Affine2;
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

/// A smaller scene is walked whole.
const FEWEST_ENTITIES: usize = 512;
/// So is one in which more than one in so many entities may be in view, or have changed.
const SHARE: usize = 8;
/// The frames that pass before a tree is made anew, once too much has changed.
const PAUSE: u32 = 120;

#[derive(Debug)]
pub(super) struct Tree {
    boxes: BoxTree,
    /// The entity of each box.
    ids: Vec<Id>,
    /// What may show wherever the view is: layers, trails, particles, and sprites that repeat, bend or scroll.
    unbounded: Vec<Id>,
}

fn flat_box(bounds: Bounds) -> Aabb {
    Aabb {
        min: bounds.min.extend(0.0),
        max: bounds.max.extend(0.0),
    }
}

/// Whether only a game can say where what it draws lies.
fn reaches_anywhere(entity: &Entity) -> bool {
    entity.has::<Trail>()
        || entity.get::<Particles>().is_some_and(|particles| !particles.on_top)
        || entity.get::<WorldText>().is_some_and(|text| text.text.contains('{'))
}

/// What an entity may cover in its own space. A shader may move a sprite, and a drawing's extent is not exact.
fn reach_of(entity: &Entity, world: &World) -> Option<Bounds> {
    let assets = world.assets();
    let with_margin = |bounds: Bounds| bounds.grown(bounds.size().max_element());
    let mut sprite = entity.get::<Sprite>().map(|sprite| sprite_rect(sprite, assets));
    if shader_of(entity).is_some() {
        sprite = sprite.map(with_margin);
    }
    let drawn = drawn_extent(entity, assets).map(with_margin);
    sprite
        .into_iter()
        .chain(drawn)
        .chain(world.ground_rect(entity))
        .reduce(Bounds::union)
}

impl Tree {
    pub(super) fn of(bounded: Vec<(Bounds, Id)>, unbounded: Vec<Id>) -> Self {
        let boxes = bounded.iter().map(|(bounds, _)| flat_box(*bounds));
        Self {
            boxes: BoxTree::new(boxes.zip(0..).collect()),
            ids: bounded.iter().map(|(_, id)| *id).collect(),
            unbounded,
        }
    }

    pub(super) fn new(world: &World) -> Self {
        let scene = world.scene();
        let mut boxes = Vec::new();
        let mut unbounded = Vec::new();
        let mut stack: Vec<_> = scene
            .children(None)
            .map(|entity| (entity, Affine2::IDENTITY, false))
            .collect();
        while let Some((entity, above, scrolls)) = stack.pop() {
            let matrix = above * entity.transform().matrix();
            let scrolls = scrolls || entity.has::<Parallax>();
            stack.extend(scene.children(Some(entity.id)).map(|child| (child, matrix, scrolls)));

            if entity.has::<TileLayer>() || entity.has::<DepthSort>() || reaches_anywhere(entity) {
                unbounded.push(entity.id);
            } else if let Some(reach) = reach_of(entity, world) {
                let bounds = reach.transformed(matrix);
                let repeats = entity.get::<Sprite>().is_some_and(|sprite| sprite.repeat.axes().any());
                if scrolls || repeats || entity.has::<Deform>() || !bounds.size().is_finite() {
                    unbounded.push(entity.id);
                } else {
                    boxes.push((bounds, entity.id));
                }
            }
        }
        Self::of(boxes, unbounded)
    }
}

#[derive(Clone, Debug)]
enum State {
    /// There is no tree for so many more frames.
    Waiting(u32),
    Made {
        tree: Arc<Tree>,
        changed: BTreeSet<Id>,
    },
}

#[derive(Debug)]
pub(super) struct SpriteIndex(Mutex<State>);

/// A world that is drawn only once needs no tree.
impl Default for SpriteIndex {
    fn default() -> Self {
        Self(Mutex::new(State::Waiting(1)))
    }
}

impl Clone for SpriteIndex {
    fn clone(&self) -> Self {
        Self(Mutex::new(
            self.0.lock().unwrap_or_else(PoisonError::into_inner).clone(),
        ))
    }
}

impl SpriteIndex {
    /// Takes note that an entity, and so all under it, may have moved.
    pub(super) fn update(&mut self, scene: &Scene, id: Id) {
        let state = self.0.get_mut().unwrap_or_else(PoisonError::into_inner);
        let State::Made { changed, .. } = state else {
            return;
        };
        if scene.get(id).is_some() {
            changed.insert(id);
        } else {
            changed.remove(&id);
        }
        if changed.len() > scene.entities().len() / SHARE {
            *state = State::Waiting(PAUSE);
        }
    }

    /// The entities that may show in an area, and some that do not. `None` if looking at all of them is as quick.
    pub(super) fn within(&self, scene: &Scene, area: Bounds, make: impl FnOnce() -> Tree) -> Option<Vec<Id>> {
        if scene.entities().len() < FEWEST_ENTITIES {
            return None;
        }
        let mut state = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let State::Waiting(0) = *state {
            *state = State::Made {
                tree: Arc::new(make()),
                changed: BTreeSet::new(),
            };
        }
        let (tree, changed) = match &mut *state {
            State::Made { tree, changed } => (tree, changed),
            State::Waiting(frames) => {
                *frames -= 1;
                return None;
            }
        };

        let most = scene.entities().len() / SHARE;
        let moved = changed.iter().flat_map(|id| scene.branch(*id));
        let mut found: Vec<Id> = moved.map(|entity| entity.id).take(most + 1).collect();
        if found.len() > most {
            *state = State::Waiting(PAUSE);
            return None;
        }
        found.extend(&tree.unbounded);
        // A sprite may be moved to a whole pixel as it is drawn.
        let area = flat_box(area.grown(1.0));
        let overlap = |bounds: &Aabb| {
            if !bounds.overlaps(area) {
                Overlap::Outside
            } else if bounds.union(area) == area {
                Overlap::Inside
            } else {
                Overlap::Partly
            }
        };
        tree.boxes.visit(overlap, |_, item| found.push(tree.ids[item as usize]));
        (found.len() <= most).then_some(found)
    }
}
