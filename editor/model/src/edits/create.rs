//! New entities: the Add menu's ready-made ones, and sprites dragged in from Assets.

use super::placement::shifted;
use crate::picking::is_backdrop;
use crate::{Editor, Pointer};
use backlot_document::components::{
    Animator, BlockShape, Camera, Camera3d, CameraMode, Collider, Collider3d, ColliderShape, Flipbook, Health,
    JointKind, LightKind, Pickup, Platformer, Poses, Shape, ShapeKind, Sprite, Switch, TileLayer, TopDown, Transform,
    Transform3d, Widget,
};
use backlot_document::{AssetKind, AssetPath, Entity, FieldKind, Form, Id, unique_name};
use backlot_sim::sprite_rect;
use glam::{Vec2, Vec3, uvec2, vec2};
use std::collections::HashSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Preset {
    Empty,
    Sprite,
    TileLayer,
    Camera,
    Character,
    TopDown,
    /// A 3D character, with a camera of this kind.
    Walker(CameraMode),
    Crate,
    Target,
    Platform,
    Ladder,
    Joint(JointKind),
    Path,
    Pickup,
    Goal,
    Wall,
    Screen(crate::ScreenPart),
    Behaviour(crate::Behaviour),
    Agent(backlot_document::components::MindKind),
    Shape(ShapeKind),
    Block(BlockShape),
    Light(LightKind),
    Billboard,
    Environment,
}

pub(super) fn goal() -> Switch {
    Switch {
        variable: "won".into(),
        ..Switch::default()
    }
}

impl Editor {
    pub(crate) fn free_entity_name(&self, wanted: &str) -> String {
        let names: HashSet<&str> = self
            .scene()
            .into_iter()
            .flat_map(|scene| scene.entities())
            .map(|entity| &*entity.name)
            .collect();
        unique_name(wanted, |name| names.contains(name))
    }

    /// Adds an entity in the middle of the view, and selects it.
    pub fn add(&mut self, preset: Preset) {
        match preset {
            Preset::Crate | Preset::Target | Preset::Platform | Preset::Ladder => self.add_prop(preset),
            Preset::Joint(kind) => self.add_joint(kind),
            Preset::Path => self.add_path(),
            Preset::Screen(part) => self.add_screen_part(part),
            Preset::Behaviour(behaviour) => self.add_behaviour(behaviour),
            Preset::Agent(kind) => self.add_agent(kind),
            Preset::Walker(mode) if self.is_spatial() => self.add_walker(mode),
            _ if self.is_spatial() => self.add_in_space(preset),
            _ => self.add_flat(preset),
        }
    }

    fn add_flat(&mut self, preset: Preset) {
        let id = self.ids.fresh();
        let (starter, is_alike): (_, fn(&Entity) -> bool) = match preset {
            Preset::Character => (Some("hero"), Entity::has::<Platformer>),
            Preset::TopDown => (Some("hero"), Entity::has::<TopDown>),
            Preset::Pickup => (Some("coin"), Entity::has::<Pickup>),
            Preset::Goal => (Some("flag"), |entity| {
                entity.get::<Switch>().is_some_and(|switch| switch.variable == "won")
            }),
            _ => (None, |_| false),
        };
        let is_first = |_: &&str| {
            !self
                .document()
                .scenes()
                .any(|(_, scene)| scene.entities().any(|entity| is_alike(entity)))
        };
        let sprite = starter
            .filter(is_first)
            .map(|name| self.starter_sprite(name))
            .unwrap_or_default();
        let Some(scene) = self.scene() else { return };
        let centre = self.snapped(self.eye().centre, false);
        let new = Entity::new(id, Form::label(&format!("{preset:?}"))).with(Transform::at(centre));
        let sensor = |height| Collider {
            sensor: true,
            size: vec2(12.0, height),
            ..Collider::default()
        };
        let frames = |last| Flipbook {
            frames: uvec2(0, last),
            ..Flipbook::default()
        };
        let poses = Poses {
            idle: uvec2(0, 1),
            run: uvec2(2, 5),
            jump: 6,
            fall: 7,
            ..Poses::default()
        };
        let scaled = |mut entity: Entity| {
            super::scale::scale_fields(&mut entity, self.art_scale(), None);
            entity
        };
        // The picture of another of its kind, so that a second coin looks like the first.
        let (registry, parts) = (self.document().registry(), std::cell::RefCell::new(Vec::new()));
        let like = || {
            let mut scenes = [scene]
                .into_iter()
                .chain(self.document().scenes().map(|(_, other)| &**other));
            let (home, model) =
                scenes.find_map(|home| Some((home, home.entities().find(|entity| is_alike(entity))?)))?;
            let copied = |old: Id| {
                if old == model.id {
                    Some(id)
                } else {
                    home.lineage(old)
                        .any(|above| above.id == model.id)
                        .then(|| id.part(old))
                }
            };
            let copy = |old: &Entity, mut copy: Entity| {
                old.components()
                    .iter()
                    .for_each(|component| copy.insert(component.clone()));
                copy.redirect(
                    registry,
                    |kind| *kind == FieldKind::Entity,
                    |text| Some(serde_json::json!(copied(text.to_owned().try_into().ok()?))),
                );
                copy
            };
            // A figure is nothing without its bones.
            parts.replace(Vec::from_iter(
                home.descendants(Some(model.id))
                    .filter(|_| model.has::<Animator>())
                    .map(|old| {
                        let mut part = copy(old, Entity::new(id.part(old.id), &old.name));
                        (part.parent, part.order) = (old.parent.and_then(copied), old.order.clone());
                        part
                    }),
            ));
            Some(copy(model, new.clone()).with(Transform {
                scale: model.transform().scale,
                ..Transform::at(centre)
            }))
        };
        let entity = match preset {
            Preset::Sprite => new.with(Sprite::default()),
            Preset::TileLayer => {
                let other = self.tile_layer().or(scene
                    .descendants(None)
                    .filter(|entity| entity.has::<TileLayer>())
                    .last());
                let set = self
                    .document()
                    .paths(AssetKind::TileSet)
                    .next()
                    .and_then(|path| self.document().tile_set(path));
                let fresh = TileLayer {
                    cell_size: set.map_or(TileLayer::default().cell_size, |set| set.grid.size),
                    ..Default::default()
                };
                let origin = other.map_or(Vec2::ZERO, |other| scene.matrix(Some(other.id)).translation);
                new.with(Transform::at(origin))
                    .with(other.and_then(|other| other.get().cloned()).unwrap_or(fresh))
            }
            Preset::Camera => {
                let follow = scene
                    .descendants(None)
                    .find(|entity| entity.has::<Platformer>() || entity.has::<TopDown>())
                    .map(|entity| entity.id);
                scaled(new.with(Camera {
                    follow,
                    ..Camera::default()
                }))
            }
            Preset::Character => like().unwrap_or_else(|| {
                let body = Collider {
                    size: vec2(10.0, 16.0),
                    ..Collider::default()
                };
                scaled(
                    new.clone()
                        .with(sprite)
                        .with(body)
                        .with(poses)
                        .with(Platformer::default()),
                )
            }),
            Preset::Pickup => like().unwrap_or_else(|| {
                new.clone()
                    .with(sprite)
                    .with(frames(5))
                    .with(sensor(12.0))
                    .with(Pickup::default())
            }),
            Preset::Goal => {
                like().unwrap_or_else(|| new.clone().with(sprite).with(frames(3)).with(sensor(32.0)).with(goal()))
            }
            Preset::Shape(kind) => Entity::new(id, format!("{kind:?}"))
                .with(Transform::at(centre))
                .with(Shape {
                    kind,
                    ..Shape::default()
                }),
            Preset::Wall => new.with(Collider {
                size: vec2(1.0, 4.0) * self.metres().0.x,
                ..Collider::default()
            }),
            Preset::TopDown => {
                let feet = Collider {
                    shape: ColliderShape::Circle,
                    size: vec2(12.0, 12.0),
                    ..Collider::default()
                };
                let fresh = || scaled(new.clone().with(sprite).with(feet).with(poses).with(TopDown::default()));
                let mut walker = like().unwrap_or_else(fresh);
                walker.name = "Character".into();
                walker
            }
            _ => new,
        };
        // A camera that follows nothing takes up the first character, and keeps to the level.
        let idle =
            |camera: &&std::sync::Arc<Entity>| camera.get::<Camera>().is_some_and(|camera| camera.follow.is_none());
        let camera = self
            .world()
            .and_then(|world| scene.get(world.camera()?))
            .filter(idle)
            .filter(|_| matches!(preset, Preset::Character | Preset::TopDown));
        let camera = camera.and_then(|entity| {
            let old = entity.get::<Camera>()?.clone();
            let ground = scene
                .descendants(None)
                .find(|entity| entity.has::<TileLayer>() && !entity.tiles.is_empty());
            let stay_within = old.stay_within.or(ground.map(|layer| layer.id));
            Some(Entity::clone(entity).with(Camera {
                follow: Some(id),
                stay_within,
                ..old
            }))
        });
        self.add_entity(
            self.stepped_aside(entity),
            parts.into_inner().into_iter().chain(camera).collect(),
        );
        self.choose(id);
    }

    /// A new entity, moved to the right by about a metre at a time until no other stands at its spot. Layers, backdrops
    /// and cameras neither give way nor are in the way.
    pub(super) fn stepped_aside(&self, entity: Entity) -> Entity {
        let stands = |entity: &Entity| {
            (entity.has::<Transform>() || entity.has::<Transform3d>())
                && !(is_backdrop(entity) || entity.has::<Camera>() || entity.has::<Camera3d>())
        };
        let Some(scene) = self.scene().filter(|_| stands(&entity)) else {
            return entity;
        };
        let others = scene.entities().filter(|other| stands(other));
        let taken = Vec::from_iter(others.map(|other| Vec3::from(scene.place(Some(other.id)).translation)));
        let grid = if scene.is_spatial() {
            self.view.snap_metres.max(0.001)
        } else {
            self.view.grid_size.max(1) as f32
        };
        let (metre, start) = (self.metres().0.x, Vec3::from(scene.own_place(&entity).translation));
        let step = Vec3::X * (metre / grid).ceil() * grid;
        // In 3D a goal that is only a metre from the player touches it.
        let room = metre
            * if !scene.is_spatial() {
                0.6
            } else if entity.has::<Collider3d>() {
                1.6
            } else {
                0.1
            };
        let is_free = |by: &Vec3| taken.iter().all(|other| other.distance(start + *by) > room);
        let by = (0..=4 * taken.len()).map(|steps| step * steps as f32).find(is_free);
        shifted(scene, &entity, by.unwrap_or_default())
    }

    /// The first goal or target of a scene brings the screen that tells the player of a win.
    fn win_message(&mut self, entity: &Entity) -> Option<Vec<Entity>> {
        let variable = entity
            .get::<Switch>()
            .map(|switch| &switch.variable)
            .or(entity.get::<Health>().map(|health| &health.when_all))
            .filter(|name| *name == "won")?;
        let announces = |other: &std::sync::Arc<Entity>| {
            other
                .get::<Widget>()
                .is_some_and(|widget| widget.shown_when == *variable)
        };
        self.scene().filter(|scene| !scene.entities().any(announces))?;
        let mut screen = self.screen_part(crate::ScreenPart::WinScreen, variable);
        screen[0].parent = Some(entity.id);
        Some(screen)
    }

    pub(super) fn add_entity(&mut self, entity: Entity, mut also: Vec<Entity>) {
        also.extend(
            self.win_message(&entity)
                .filter(|_| entity.prefab.is_none())
                .into_iter()
                .flatten(),
        );
        let (Some(scene), mut entity) = (self.scene(), self.at_home(entity)) else {
            return;
        };
        self.give_health_if_needed(&mut entity);
        self.fit_starter(&mut entity);
        // A new layer goes in front of the other layers, and so behind the objects.
        let last_layer = entity
            .has::<TileLayer>()
            .then(|| scene.children(self.home()).rfind(|other| other.has::<TileLayer>()));
        if let Some(last) = last_layer.flatten() {
            entity.order = super::tree::place(scene, super::Drop::After(last.id), 1, &Default::default())
                .1
                .pop()
                .unwrap_or_default();
        }
        entity.name = self.free_entity_name(&entity.name);
        self.apply(
            format!("Add {}", entity.name),
            self.put([entity].into_iter().chain(also)),
        );
    }

    /// The sprite that dropping a frame of an image at the pointer would make, and its position.
    pub fn sprite_to_place(&self, image: &AssetPath, frame: u32, pointer: Pointer) -> (Sprite, Vec2) {
        let sprite = Sprite {
            image: Some(image.clone()),
            frame,
            ..Sprite::default()
        };
        let rect = sprite_rect(&sprite, self.document());
        let foot = vec2(rect.min.x, rect.max.y);
        (sprite, self.snapped(pointer.at + foot, pointer.ctrl) - foot)
    }

    pub fn place_sprite(&mut self, image: &AssetPath, frame: u32, pointer: Pointer) {
        let (id, (sprite, position)) = (self.ids.fresh(), self.sprite_to_place(image, frame, pointer));
        self.add_entity(
            Entity::new(id, Form::label(image.stem()))
                .with(Transform::at(position))
                .with(sprite),
            Vec::new(),
        );
        self.select([id]);
    }
}
