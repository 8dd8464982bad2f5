//! Going from one scene to another, and what comes along.

use super::players::{Party, Request};
use super::{Edit, Game, Note, Saves, sounds};
use crate::{Players, World};
use backlot_document::components::{Deed, DeedKind, Effect, ScreenEffect};
use backlot_document::{AssetPath, Color, Document, Id};
use std::collections::BTreeSet;
use std::sync::Arc;

/// What outlives a scene, besides the variables.
#[derive(Clone, Default)]
pub(super) struct Carried {
    /// Where other scenes and prefabs are found.
    pub project: Option<Arc<Document>>,
    pub steps: u64,
    pub notes: Vec<Note>,
    /// The pickups that stay taken and the doors that stay open, each with its scene.
    pub spent: BTreeSet<(AssetPath, Id)>,
    pub random: u64,
    /// What the game began with, for its recording: the seed of chance, and the place that its first character was given.
    pub seed: u64,
    pub began_at: Option<glam::Vec3>,
    pub sounds: sounds::Sounds,
    pub saves: Saves,
    pub passage: Option<Passage>,
    pub party: Party,
    pub viewer: Option<u8>,
    /// Those of the last step.
    pub requests: Vec<Request>,
    /// A designer's, each with its scene.
    pub edits: Arc<Vec<(AssetPath, Edit)>>,
}

/// A change of scene under way: the effect comes in, the scene changes, and the effect goes out.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub(super) struct Passage {
    /// Until that has happened.
    pub deed: Option<Deed>,
    effect: Effect,
    color: Color,
    /// The ticks that each half takes, and how many of those the effect is in by.
    half: u64,
    depth: u64,
}

impl Passage {
    pub(super) fn effect(&self) -> ScreenEffect {
        let mut effect = ScreenEffect {
            color: self.color,
            ..ScreenEffect::default()
        };
        super::effects::level(&mut effect, self.effect)
            .into_iter()
            .for_each(|level| *level = self.depth as f32 / self.half.max(1) as f32);
        effect
    }
}

/// A scene of a project, with other assets and a designer's edits.
pub(super) fn placed_world(
    project: &Document,
    assets: &Arc<Document>,
    edits: &[(AssetPath, Edit)],
    path: &AssetPath,
) -> Option<World> {
    let mut world = World::new(project, project.locate(path)?.0)?;
    if *world.assets != **assets {
        world.take_project(assets, &world.scene().properties.clone());
    }
    let mut touched = Vec::new();
    for (scene, edit) in edits {
        if let (Edit::Entity { id, .. }, true) = (edit, scene == world.path()) {
            let new = edit.onto(
                world.assets().registry(),
                world.scene().get(*id).map(|entity| &**entity),
            );
            if new.as_ref().is_none_or(|new| world.can_go_under(*id, new.parent)) {
                world.put(*id, new.map(Arc::new), &mut touched);
            }
        }
    }
    world.catch_up(&touched);
    Some(world)
}

impl Game {
    /// Begins a change of scene or a new game, unless one is about to happen.
    pub(super) fn leave(&mut self, deed: &Deed) {
        if self
            .carried
            .passage
            .as_ref()
            .is_none_or(|passage| passage.deed.is_none())
        {
            let half = if deed.effect == Effect::None {
                0
            } else {
                self.ticks_in(deed.seconds / 2.0)
            };
            let depth = self.carried.passage.as_ref().map_or(0, |last| last.depth.min(half));
            self.carried.passage = Some(Passage {
                deed: Some(deed.clone()),
                effect: deed.effect,
                color: deed.color,
                half,
                depth,
            });
        }
    }

    pub(super) fn pass_on(&mut self) {
        match &mut self.carried.passage {
            Some(Passage {
                deed: Some(_),
                depth,
                half,
                ..
            }) if *depth < *half => *depth += 1,
            Some(Passage {
                deed: deed @ Some(_), ..
            }) => deed.take().into_iter().for_each(|deed| self.enter(&deed)),
            Some(Passage { depth: depth @ 2.., .. }) => *depth -= 1,
            done => *done = None,
        }
    }

    /// A scene as it was placed, with what the editor has changed since the game began.
    pub(super) fn fresh_world(&self, path: &AssetPath) -> Option<World> {
        placed_world(
            self.carried.project.as_ref()?,
            &self.world.assets,
            &self.carried.edits,
            path,
        )
    }

    /// Becomes a game of another world. The keys that are held do not count as pressed anew there. What belongs to
    /// those who are `absent` has been taken out of it.
    pub(super) fn move_to(&mut self, world: World, absent: Players) {
        let (variables, mut carried) = (std::mem::take(&mut self.variables), std::mem::take(&mut self.carried));
        carried.sounds.leave_scene();
        let menus = self.menus.held();
        *self = Self {
            menus,
            ..Self::carrying_on((world, absent), self.ticks, variables, carried)
        };
    }

    fn enter(&mut self, deed: &Deed) {
        let anew = deed.kind == DeedKind::NewGame;
        let start = || self.carried.project.as_ref()?.find_scene(None).ok().cloned();
        let path = if anew { start() } else { deed.scene.clone() }.unwrap_or_else(|| self.world.path().clone());
        let Some(mut world) = self.fresh_world(&path) else {
            return self.complain(format!("there is no scene {path} to go to"));
        };
        self.variables.remove("said");
        if anew {
            self.keep_lasting();
            (self.variables, self.carried.spent) = (self.carried.saves.variables(), BTreeSet::new());
        }
        world.go_to_spawn_points();
        let travellers = if deed.arrive_at.is_empty() {
            Vec::new()
        } else {
            world.travellers()
        };
        match world
            .scene()
            .find(&deed.arrive_at)
            .map(|entity| world.position(entity.id))
        {
            _ if deed.arrive_at.is_empty() => {}
            Some(at) if !travellers.is_empty() => travellers.into_iter().for_each(|id| world.set_position(id, at)),
            _ => self.complain(format!(
                "{path} has no \"{}\" to arrive at, or no character",
                deed.arrive_at
            )),
        }
        let is_taken = |(scene, id): &&(AssetPath, Id)| {
            scene == world.path()
                && world
                    .scene()
                    .get(*id)
                    .is_some_and(|entity| entity.component("Pickup").is_some())
        };
        for id in Vec::from_iter(self.carried.spent.iter().filter(is_taken).map(|(_, id)| *id)) {
            world.destroy(id);
        }
        self.move_to(world, Players::default());
        self.revive();
    }
}
