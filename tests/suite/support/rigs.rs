//! Small scenes for the tests of physics, each made in 2D and in 3D from one description: metres, with y up.

use crate::support::{input, path};
use backlot_document::components::*;
use backlot_document::{Document, Entity, Id, IdSource, Patch, Scene, Settings};
use backlot_sim::Game;
use backlot_world::World;
use glam::{Vec3, vec3};

pub struct Rig {
    pub scene: Scene,
    pub settings: Settings,
    ids: IdSource,
}

impl Rig {
    pub fn new(spatial: bool) -> Self {
        let settings = Settings {
            gravity: 160.0,
            gravity_3d: 10.0,
            ..Settings::default()
        };
        Self {
            scene: if spatial { Scene::spatial("") } else { Scene::new("") },
            settings,
            ids: IdSource::seeded(1),
        }
    }

    pub fn both() -> [Self; 2] {
        [false, true].map(Self::new)
    }

    /// From metres to the scene's units.
    pub fn scale(&self) -> Vec3 {
        if self.scene.is_spatial() {
            Vec3::ONE
        } else {
            vec3(16.0, -16.0, 1.0)
        }
    }

    pub fn add(&mut self, at: [f32; 3], make: impl FnOnce(Entity) -> Entity) -> Id {
        let entity = Entity::new(self.ids.fresh(), "");
        let at = Vec3::from(at) * self.scale();
        let placed = if self.scene.is_spatial() {
            entity.with(Transform3d::at(at))
        } else {
            entity.with(Transform::at(at.truncate()))
        };
        self.scene.push(None, make(placed))
    }

    /// A box about a point.
    pub fn solid(&mut self, at: [f32; 3], size: [f32; 3]) -> Id {
        let size = Vec3::from(size) * self.scale().abs();
        let spatial = self.scene.is_spatial();
        self.add(at, |entity| {
            if spatial {
                entity.with(Collider3d {
                    size,
                    ..Default::default()
                })
            } else {
                entity.with(Collider {
                    size: size.truncate(),
                    ..Default::default()
                })
            }
        })
    }

    /// Its top is at 0.
    pub fn floor(&mut self) -> Id {
        self.solid([0.0, -0.5, 0.0], [200.0, 1.0, 200.0])
    }

    /// A loose box of one metre.
    pub fn body(&mut self, at: [f32; 3]) -> Id {
        let id = self.solid(at, [1.0; 3]);
        self.change(id, |entity| entity.set(Body::default()));
        id
    }

    /// A platformer or a walker, with its feet at a point. Both run at 5 m/s and jump 2 m.
    pub fn character(&mut self, at: [f32; 3]) -> Id {
        let spatial = self.scene.is_spatial();
        self.add(at, |entity| {
            if spatial {
                entity.with(Walker {
                    jump_height: 2.0,
                    ..Default::default()
                })
            } else {
                entity
                    .with(Platformer {
                        speed: 80.0,
                        jump_height: 32.0,
                        ..Default::default()
                    })
                    .with(Collider {
                        size: [11.2, 28.8].into(),
                        offset: [0.0, -14.4].into(),
                        ..Default::default()
                    })
            }
        })
    }

    pub fn change(&mut self, id: Id, change: impl FnOnce(&mut Entity)) {
        let mut entity = Entity::clone(self.scene.get(id).unwrap());
        change(&mut entity);
        self.scene.swap(id, Some(entity.into()));
    }

    /// Sets a field of the entity's collider.
    pub fn surface(&mut self, id: Id, field: &str, value: impl Into<serde_json::Value>) {
        let component = if self.scene.is_spatial() {
            "Collider3d"
        } else {
            "Collider"
        };
        self.change(id, |entity| entity.set_field(component, field, value.into()).unwrap());
    }

    /// Turns an entity about z, anticlockwise.
    pub fn tilt(&mut self, id: Id, degrees: f32) {
        self.change(id, |entity| {
            if entity.has::<Transform3d>() {
                entity.set(Transform3d {
                    rotation: Vec3::Z * degrees,
                    ..entity.transform3d()
                })
            } else {
                entity.set(Transform {
                    rotation: -degrees,
                    ..entity.transform()
                })
            }
        });
    }

    pub fn world(&self) -> World {
        let mut document = Document::new("");
        document.apply(&mut Patch::Settings(self.settings.clone().into()));
        World::of(&document, &path("rig"), &self.scene)
    }

    pub fn game(&self) -> Game {
        Game::new(self.world())
    }

    pub fn at(&self, game: &Game, id: Id) -> Vec3 {
        game.position(id).unwrap() / self.scale()
    }

    /// Where an entity is after each tick, with some actions held.
    pub fn run(&self, game: &mut Game, id: Id, actions: &[&str], ticks: usize) -> Vec<Vec3> {
        let input = input(actions);
        let step = |_| {
            game.step(&input);
            self.at(game, id)
        };
        (0..ticks).map(step).collect()
    }

    /// Where it is at the end.
    pub fn after(&self, game: &mut Game, id: Id, actions: &[&str], ticks: usize) -> Vec3 {
        self.run(game, id, actions, ticks)[ticks - 1]
    }
}

#[track_caller]
pub fn assert_close(got: f32, wanted: f32, within: f32) {
    assert!(
        (got - wanted).abs() <= within,
        "{got} is not within {within} of {wanted}"
    );
}
