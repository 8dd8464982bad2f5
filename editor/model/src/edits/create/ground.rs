//! New ground: what it looks like at first, and the hill that the Add menu gives.

use super::adding;
use crate::editor::command::{Commands, Scope, register_commands};
use crate::editor::refusal::Refusal;
use crate::editor::transaction::EditResult;
use crate::editor::{Editor, menus};
use crate::edits::assets::art_scale;
use crate::edits::placement::{self, Drop};
use crate::state::picking::is_backdrop;
use crate::viewport::framing;
use backlot_document::components::{Collider, ColliderShape, Ground, Path, Transform};
use backlot_document::{Asset, AssetKind, AssetPath, Entity, Id, Image, Patch};
use glam::{Vec2, vec3};

const EARTH: &[u8] = include_bytes!("../../../../../assets/ground/earth.png");
const GRASS: &[u8] = include_bytes!("../../../../../assets/ground/grass.png");
const GRASS_END: &[u8] = include_bytes!("../../../../../assets/ground/grass-end.png");
const ROCK: &[u8] = include_bytes!("../../../../../assets/ground/rock.png");

/// The path of a starter picture. `patches` gets it if the project does not have it yet.
fn starter(editor: &Editor, name: &str, bytes: &[u8], patches: &mut Vec<Patch>) -> Option<AssetPath> {
    let image = Asset::Image(Image::new(bytes, Default::default()));
    if let Some((path, _)) = editor.document().assets().find(|(_, asset)| **asset == image) {
        return Some(path.clone());
    }
    let path = editor.document().free_path(AssetKind::Image.folder(), name, ".png");
    patches.push(Patch::put_asset(&path, image));
    Some(path)
}

/// Like the scene's last ground, or else like any of the project's, or else earth and grass.
fn looks(editor: &Editor, patches: &mut Vec<Patch>) -> Ground {
    let nearby = editor
        .world()
        .and_then(|world| world.component(world.with::<Ground>().last()?));
    let any = || {
        let mut entities = editor.document().scenes().flat_map(|(_, scene)| scene.entities());
        entities.find_map(|entity| entity.get::<Ground>())
    };
    if let Some(ground) = nearby.or_else(any) {
        return ground.clone();
    }
    let rock = starter(editor, "rock", ROCK, patches);
    Ground {
        fill: starter(editor, "earth", EARTH, patches),
        top: starter(editor, "grass", GRASS, patches),
        cap: starter(editor, "grass-end", GRASS_END, patches),
        sides: rock.clone(),
        underside: rock,
        picture_scale: art_scale::art_scale(editor),
        ..Ground::default()
    }
}

/// Adds solid ground along a path that begins at `origin`, in front of the layers and other ground and behind the objects.
pub(crate) fn add_ground(editor: &Editor, id: Id, origin: Vec2, path: Path) -> EditResult {
    editor.refuse_while_playing()?;
    let scene = editor.scene().ok_or(Refusal::NothingToEdit)?;
    let mut pictures = Vec::new();
    let solid = Collider {
        shape: ColliderShape::Path,
        ..Collider::default()
    };
    let entity = Entity::new(id, "Ground")
        .with(Transform::at(origin))
        .with(path)
        .with(looks(editor, &mut pictures))
        .with(solid);
    let mut entity = placement::under_default_parent(editor, entity);
    let is_scenery = |other: &Entity| is_backdrop(other) || other.has::<Ground>();
    if let Some(last) = scene.children(entity.parent).rfind(|other| is_scenery(other)) {
        entity.order = placement::order_at(scene, Drop::After(last.id));
    }
    let mut transaction = adding::add_placed(editor, entity, Vec::new())?;
    transaction.patches.splice(..0, pictures);
    Ok(transaction)
}

fn add_hill(editor: &Editor) -> EditResult {
    let in_metres = [
        [-6.0, 1.0],
        [-2.0, -1.0],
        [2.0, 1.0],
        [6.0, 0.0],
        [6.0, 4.0],
        [-6.0, 4.0],
    ];
    let path = Path {
        points: in_metres
            .map(|[x, y]| vec3(x, y, 0.0) * art_scale::metre(editor))
            .into(),
        corners: vec![true, false, false, true, true, true],
        closed: true,
        ..Path::default()
    };
    let centre = framing::snap_point(editor, framing::eye(editor).centre, false);
    add_ground(editor, editor.fresh_id(), centre, path)
}

register_commands!(declare);

fn declare(commands: &mut Commands) {
    commands
        .add("AddGround", "Add ground without tiles")
        .menu(menus::BASICS, 35)
        .keywords("spline sprite shape terrain hill slope curve")
        .scope(Scope::Flat)
        .unless_playing()
        .when(Editor::has_scene)
        .edit(add_hill);
}
