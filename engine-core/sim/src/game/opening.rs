//! How a run began. Its recording holds that, so that it begins in the same way again.

use super::scenes::placed_world;
use super::{Edit, Game, Saves};
use crate::World;
use backlot_document::{AssetPath, Document, SceneProperties};
use glam::Vec3;
use std::sync::Arc;

#[derive(Clone)]
pub(crate) struct Opening {
    pub seed: u64,
    pub scene: AssetPath,
    /// Where the first character was put.
    pub at: Option<Vec3>,
    pub saves: Saves,
    /// The settings and all assets but the scenes.
    pub assets: Arc<Document>,
    pub properties: SceneProperties,
    /// What it has in place of the project's entities, each with its scene.
    pub placed: Arc<Vec<(AssetPath, Edit)>>,
    project: Option<Arc<Document>>,
}

impl Opening {
    pub(crate) fn is_in_start_scene(&self) -> bool {
        self.project
            .as_ref()
            .is_none_or(|project| project.find_scene(None).is_ok_and(|start| *start == self.scene))
    }

    /// A scene as the run first had it.
    pub(crate) fn world(&self, scene: &AssetPath) -> Option<World> {
        placed_world(self.project.as_ref()?, &self.assets, &self.placed, scene)
    }

    /// `None` without a project to find the scene in.
    pub(crate) fn game(&self) -> Option<Game> {
        let mut world = self.world(&self.scene)?;
        world.scene.properties = self.properties.clone();
        let mut game = match self.at {
            Some(position) => Game::starting_at(world, position),
            None => Game::new(world),
        };
        game.carried.project = self.project.clone();
        game.carried.edits = self.placed.clone();
        Some(game.seeded(self.seed).with_saves(self.saves.clone()))
    }
}

impl Game {
    /// Of a game that has not been stepped.
    pub(crate) fn opening(&self) -> Opening {
        Opening {
            seed: self.carried.seed,
            scene: self.world.path().clone(),
            at: self.carried.began_at,
            saves: self.carried.saves.clone(),
            assets: self.world.assets.clone(),
            properties: self.world.scene().properties.clone(),
            placed: self.carried.edits.clone(),
            project: self.carried.project.clone(),
        }
    }
}
