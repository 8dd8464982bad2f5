//! The Add menu's ready-made entities for 2D scenes.

use super::adding;
use super::preset::Preset;
use crate::editor::command::{Commands, Scope, register_commands};
use crate::editor::{Editor, menus};
use crate::edits::assets::{art_scale, library, starters, tile_sets};
use crate::viewport::framing;
use backlot_document::components::{
    Animator, AutoTiles, Camera, Collider, ColliderShape, Flipbook, Platformer, Poses, Shape, Sprite, TileLayer,
    TopDown, Traits, Transform,
};
use backlot_document::{Asset, AssetKind, AssetPath, Entity, FieldKind, Form, Id, Scene, TileSet, Tiles};
use backlot_sim::components::{Pickup, Switch};
use glam::{Vec2, uvec2, vec2};
use std::sync::Arc;

pub(super) fn add_flat(editor: &mut Editor, preset: Preset) {
    let id = editor.fresh_id();
    let kin = Kin::of(preset);
    let mut sprite = Sprite::default();
    if let Some(kin) = &kin
        && kin.first(editor).is_none()
    {
        sprite = starters::starter_sprite(editor, kin.starter);
    }
    let centre = framing::snap_point(editor, framing::eye(editor).centre, false);
    let new = Entity::new(id, Form::label(&format!("{preset:?}"))).with(Transform::at(centre));
    let (mut entity, mut also) = match kin.and_then(|kin| kin.first(editor)) {
        Some((scene, model)) => copy_of(editor, scene, model, new),
        None => (ready_made(editor, preset, new, sprite), Vec::new()),
    };
    if matches!(preset, Preset::Character | Preset::TopDown) {
        entity.name = "Character".into();
        also.extend(camera_following(editor, id));
    }
    editor.submit(adding::add_from_menu(editor, entity, also));
    editor.choose(id);
}

/// A kind of entity of which a second looks like the first, as a coin does. The first gets a starter picture.
struct Kin {
    starter: &'static str,
    includes: fn(&Entity) -> bool,
}

impl Kin {
    fn of(preset: Preset) -> Option<Self> {
        let is_goal = |entity: &Entity| entity.get::<Switch>().is_some_and(|switch| switch.variable == "won");
        let (starter, includes): (_, fn(&Entity) -> bool) = match preset {
            Preset::Character => ("hero", Entity::has::<Platformer>),
            Preset::TopDown => ("hero", Entity::has::<TopDown>),
            Preset::Pickup => ("coin", Entity::has::<Pickup>),
            Preset::Goal => ("flag", is_goal),
            _ => return None,
        };
        Some(Self { starter, includes })
    }

    /// One in the scene in view, or else in any, with its scene.
    fn first<'a>(&self, editor: &'a Editor) -> Option<(&'a Scene, &'a Arc<Entity>)> {
        let others = editor.document().scenes().map(|(_, scene)| &**scene);
        let mut scenes = editor.scene().into_iter().chain(others);
        scenes.find_map(|scene| Some((scene, scene.entities().find(|entity| (self.includes)(entity))?)))
    }
}

/// A new entity with the components of a model from a scene, and the parts that go under it.
fn copy_of(editor: &Editor, scene: &Scene, model: &Entity, new: Entity) -> (Entity, Vec<Entity>) {
    let id = new.id;
    let copied_id = |old: Id| {
        if old == model.id {
            Some(id)
        } else if scene.lineage(old).any(|above| above.id == model.id) {
            Some(id.part(old))
        } else {
            None
        }
    };
    let copy = |old: &Entity, mut copy: Entity| {
        for component in old.components() {
            copy.insert(component.clone());
        }
        copy.redirect(
            editor.document().registry(),
            |kind| *kind == FieldKind::Entity,
            |text| Some(serde_json::json!(copied_id(text.to_owned().try_into().ok()?))),
        );
        copy
    };
    let mut parts = Vec::new();
    // A figure is nothing without its bones.
    if model.has::<Animator>() {
        for old in scene.descendants(Some(model.id)) {
            let mut part = copy(old, Entity::new(id.part(old.id), &old.name));
            part.parent = old.parent.and_then(copied_id);
            part.order = old.order.clone();
            parts.push(part);
        }
    }
    let place = Transform {
        scale: model.transform().scale,
        ..new.transform()
    };
    (copy(model, new).with(place), parts)
}

fn ready_made(editor: &Editor, preset: Preset, new: Entity, sprite: Sprite) -> Entity {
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
        art_scale::scale_fields(&mut entity, art_scale::art_scale(editor), None);
        entity
    };
    match preset {
        Preset::Sprite => new.with(Sprite::default()),
        Preset::TileLayer => tile_layer(editor, new),
        Preset::Camera => {
            let mut entities = editor.scene().into_iter().flat_map(|scene| scene.descendants(None));
            let character = entities.find(|entity| entity.has_trait(Traits::CHARACTER));
            scaled(new.with(Camera {
                follow: character.map(|entity| entity.id),
                ..Camera::default()
            }))
        }
        Preset::Character => {
            let body = Collider {
                size: vec2(10.0, 16.0),
                ..Collider::default()
            };
            scaled(new.with(sprite).with(body).with(poses).with(Platformer::default()))
        }
        Preset::TopDown => {
            let feet = Collider {
                shape: ColliderShape::Circle,
                size: vec2(12.0, 12.0),
                ..Collider::default()
            };
            scaled(new.with(sprite).with(feet).with(poses).with(TopDown::default()))
        }
        Preset::Pickup => new
            .with(sprite)
            .with(frames(5))
            .with(sensor(12.0))
            .with(Pickup::default()),
        Preset::Goal => new.with(sprite).with(frames(3)).with(sensor(32.0)).with(adding::goal()),
        Preset::Shape(kind) => Entity::new(new.id, format!("{kind:?}"))
            .with(new.transform())
            .with(Shape {
                kind,
                ..Shape::default()
            }),
        Preset::Wall => new.with(Collider {
            size: vec2(1.0, 4.0) * art_scale::metre(editor),
            ..Collider::default()
        }),
        _ => new,
    }
}

/// It lies on the selected layer, or else on the last; the first takes the size of the first tile set.
fn tile_layer(editor: &Editor, new: Entity) -> Entity {
    if let Some(scene) = editor.scene()
        && let Some(other) = editor.tile_layer().or(scene
            .descendants(None)
            .filter(|entity| entity.has::<TileLayer>())
            .last())
        && let Some(layer) = other.get::<TileLayer>()
    {
        return new
            .with(Transform::at(scene.matrix(Some(other.id)).translation))
            .with(layer.clone());
    }
    let document = editor.document();
    let mut layer = TileLayer::default();
    if let Some(set) = document
        .paths(AssetKind::TileSet)
        .next()
        .and_then(|path| document.tile_set(path))
    {
        layer.cell_size = set.grid.size;
    }
    new.with(Transform::at(Vec2::ZERO)).with(layer)
}

/// A camera that follows nothing takes up the first character, and keeps to the level.
pub(super) fn camera_following(editor: &Editor, character: Id) -> Option<Entity> {
    let scene = editor.scene()?;
    let entity = scene.get(editor.world()?.camera()?)?;
    let camera = entity.get::<Camera>().filter(|camera| camera.follow.is_none())?.clone();
    let ground = scene
        .descendants(None)
        .find(|entity| entity.has::<TileLayer>() && !entity.tiles.is_empty());
    let stay_within = camera.stay_within.or(ground.map(|layer| layer.id));
    Some(Entity::clone(entity).with(Camera {
        follow: Some(character),
        stay_within,
        ..camera
    }))
}

/// Adds a layer to paint values on, with a new set of values whose rules make its tiles.
fn add_value_layer(editor: &mut Editor) {
    let id = editor.fresh_id();
    let document = editor.document();
    let pictures = |path: &&AssetPath| document.tile_set(path).is_some_and(|set| !set.holds_values());
    let tiles = editor
        .brush()
        .set()
        .filter(pictures)
        .or(document.paths(AssetKind::TileSet).find(pictures));
    let grid = tiles
        .and_then(|path| document.tile_set(path))
        .map(|set| set.grid)
        .unwrap_or_default();
    let mut set = TileSet {
        rule_tiles: tiles.cloned(),
        grid,
        ..TileSet::default()
    };
    tile_sets::add_value(&mut set);
    let (path, patch) = library::new_asset(editor, "Values", &Asset::TileSet(Arc::new(set)));
    let mut layer = Entity::new(id, "Value layer")
        .with(Transform::default())
        .with(TileLayer {
            cell_size: grid.size,
            ..TileLayer::default()
        });
    layer.set(AutoTiles {
        rules: Some(path.clone()),
        ..AutoTiles::default()
    });
    layer.tiles = Tiles::with_sets(vec![path.clone()]);
    editor.preview(vec![patch]);
    editor.submit(adding::add_entity(editor, layer, Vec::new()));
    editor.choose(id);
    editor.show_tile_set(&path);
}

register_commands!(declare);

fn declare(commands: &mut Commands) {
    commands
        .add("AddValueLayer", "Add value layer with rules")
        .menu(menus::BASICS, 30)
        .keywords("intgrid auto")
        .scope(Scope::Flat)
        .unless_playing()
        .when(Editor::has_scene)
        .run(add_value_layer);
}
