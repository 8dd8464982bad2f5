//! An asset as an entity: alone in a world for a preview, or ready to be placed.

use crate::editor::Editor;
use crate::editor::refusal::Refusal;
use crate::edits::placement::empty_at;
use crate::state::tools::toolbox::Subject;
use backlot_document::components::{Animator, Billboard, Block, BlockShape, Mesh, Sound, Transform3d};
use backlot_document::{
    Aabb, Asset, AssetKind, AssetPath, Document, Entity, Form, Id, IdSource, Instance, Scene, limits,
};
use backlot_world::World;
use std::sync::Arc;

/// An entity that shows an asset, as the document would hold it, without a place.
fn showing(document: &Document, (path, frame): (&AssetPath, u32), mut entity: Entity) -> Option<Entity> {
    let asset = document.asset(path)?;
    entity.name = if asset.kind() == AssetKind::Scene {
        asset.name(path).into()
    } else {
        Form::label(&path.stem().replace('-', "_"))
    };
    match asset {
        Asset::Scene(_) => {
            entity.prefab = Some(Arc::new(Instance {
                source: path.clone(),
                overrides: Vec::new(),
            }))
        }
        Asset::Model(_) => entity.set(Mesh::of(path)),
        Asset::Image(_) => entity.set(Billboard {
            image: Some(path.clone()),
            frame,
            ..Billboard::default()
        }),
        Asset::Material(_) => {
            entity.set(Block {
                shape: BlockShape::Sphere,
                sides: 48,
                material: Some(path.clone()),
                texture_size: 0.0,
                ..Block::default()
            });
        }
        Asset::Blob(blob) if blob.kind() == AssetKind::Sound => {
            // What is long is most likely music.
            entity.set(Sound {
                sound: Some(path.clone()),
                music: blob.seconds().is_ok_and(|seconds| seconds > 8.0),
                ..Sound::default()
            })
        }
        Asset::TileSet(_)
        | Asset::Clip(_)
        | Asset::Machine(_)
        | Asset::RuleGroup(_)
        | Asset::Theme(_)
        | Asset::Language(_)
        | Asset::Link(_)
        | Asset::Blob(_) => return None,
    }
    Some(entity)
}

/// A world with one asset alone in it: a model, a prefab, a material on a ball, or an image on a billboard.
pub fn showcase(document: &Document, path: &AssetPath, frame: u32) -> Option<World> {
    let mut scene = Scene::spatial("");
    scene.kind = document.scene(path).map_or(scene.kind, |source| source.kind);
    scene.push(
        None,
        showing(document, (path, frame), Entity::new(IdSource::seeded(0).fresh(), ""))?,
    );
    Some(World::of(document, &AssetPath::for_name("", "preview", ""), &scene))
}

pub(crate) fn preview_world(editor: &Editor, path: &AssetPath, frame: u32) -> Option<Arc<World>> {
    let subject = Subject {
        asset: path.clone(),
        frame,
        revision: editor.revision(),
    };
    editor
        .toolbox()
        .previewed
        .get_or_make(subject, || showcase(editor.document(), path, frame))
}

/// What an asset covers about its own origin.
pub(crate) fn extent_of(editor: &Editor, path: &AssetPath, frame: u32) -> Aabb {
    preview_world(editor, path, frame)
        .and_then(|world| world.space().bounds())
        .unwrap_or_default()
}

/// A new entity that shows an asset, ready for [`Editor::put`].
pub(crate) fn new_piece(editor: &Editor, asset: (&AssetPath, u32), id: Id, place: Transform3d) -> Option<Entity> {
    let world = editor.world()?;
    let document = editor.document();
    let mut entity = showing(document, asset, empty_at(world.scene(), id, "", place.position))?;
    if world.scene().is_spatial() {
        entity.set(place.rounded());
    }
    Some(
        world
            .prefabs()
            .expand(document, &entity, false)
            .map_or(entity, |expanded| expanded.root),
    )
}

/// The prefab that was imported with an animated model, and has its bones and clips.
pub(crate) fn figure_of(editor: &Editor, model: &AssetPath) -> Option<AssetPath> {
    editor.document().model(model)?;
    let plays = |scene: &Scene| {
        scene
            .properties
            .root
            .and_then(|root| scene.get(root))
            .is_some_and(|root| root.has::<Animator>())
    };
    let shows = |entity: &Arc<Entity>| {
        entity
            .get::<Mesh>()
            .is_some_and(|mesh| mesh.model.as_ref() == Some(model) && !mesh.part.is_empty())
    };
    let mut found = editor
        .document()
        .scenes()
        .filter(|(path, scene)| plays(scene) && scene.entities().any(shows) && check_nesting(editor, path).is_ok());
    found.next().map(|(path, _)| path.clone())
}

/// Whether a scene can be placed in the one in view.
pub(crate) fn check_nesting(editor: &Editor, path: &AssetPath) -> Result<(), Refusal> {
    let document = editor.document();
    let (Some(world), Some(source)) = (editor.world(), document.scene(path)) else {
        return Ok(());
    };
    let host = world.scene();
    let prefab = source.properties.name.clone();
    let scene = host.properties.name.clone();
    if source.kind != host.kind {
        return Err(Refusal::WrongKindOfScene {
            prefab,
            prefab_kind: source.kind,
            scene_kind: host.kind,
        });
    }
    if path == world.path() {
        return Err(Refusal::PlacedInItself { prefab });
    }
    if document.nests(path, world.path()) {
        return Err(Refusal::WouldContainItself { prefab, scene });
    }
    match world.prefabs().source(document, path) {
        Ok(parts) if host.entities().len() + parts.entities().len() > limits::ENTITIES => {
            Err(Refusal::TooManyEntities { prefab, scene })
        }
        Ok(_) => Ok(()),
        Err(cause) => Err(Refusal::BrokenPrefab { cause }),
    }
}
