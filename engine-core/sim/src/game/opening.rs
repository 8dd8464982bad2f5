//! How a run began. Its recording holds that, so that it begins in the same way again.

use super::progress::Game;
use crate::entities::placed_world;
use crate::session::storage::Saves;
use crate::state::Edit;
use backlot_document::{AssetPath, Document, SceneProperties};
use backlot_world::World;
use glam::Vec3;
use std::sync::Arc;

#[derive(Clone)]
pub(crate) struct Opening {
    pub seed: u64,
    pub scene: AssetPath,
    /// Where the first character was put.
    pub at: Option<Vec3>,
    pub saves: Saves,
    /// For a game that was given none, only its world's settings and assets.
    pub project: Arc<Document>,
    pub properties: SceneProperties,
    /// What it has in place of the project's entities, each with its scene.
    pub placed: Arc<Vec<(AssetPath, Edit)>>,
}

impl Opening {
    pub(crate) fn is_in_start_scene(&self) -> bool {
        let has_scenes = self.project.scenes().next().is_some();
        !has_scenes || self.project.find_scene(None).is_ok_and(|start| *start == self.scene)
    }

    /// A scene as the run first had it.
    pub(crate) fn world(&self, scene: &AssetPath) -> Option<World> {
        placed_world(&self.project, &self.placed, scene)
    }

    /// `None` without a project to find the scene in.
    pub(crate) fn game(&self) -> Option<Game> {
        let mut world = self.world(&self.scene)?;
        world.set_properties(&self.properties);
        let mut game = Game::begin(world, self.at);
        game.sim.setup.project = Some(self.project.clone());
        game.sim.setup.edits = self.placed.clone();
        Some(game.seeded(self.seed).with_saves(self.saves.clone()))
    }
}

impl Game {
    /// Of a game that has not been stepped.
    pub(crate) fn opening(&self) -> Opening {
        let setup = &self.sim.setup;
        Opening {
            seed: setup.seed,
            scene: self.world().path().clone(),
            at: setup.began_at,
            saves: self.saves().clone(),
            project: setup.project.as_ref().unwrap_or(self.world().shared_assets()).clone(),
            properties: self.world().scene().properties.clone(),
            placed: setup.edits.clone(),
        }
    }
}
