//! New scenes, the start scene, and the places of scenes in the world view.

use super::{art_scale, library};
use crate::editor::command::{Commands, register_commands};
use crate::editor::refusal::Refusal;
use crate::editor::transaction::{EditResult, Transaction};
use crate::editor::{Editor, menus};
use crate::project::templates;
use backlot_document::{Asset, AssetPath, Patch, Scene, SceneKind};
use glam::Vec2;
use std::sync::Arc;

fn new_scene(editor: &mut Editor, kind: SceneKind) {
    let scale = art_scale::art_scale(editor);
    let scene = editor.with_ids(|ids| templates::starter_scene("", kind, scale, ids));
    add_scene(editor, "New scene", "Level 1", scene);
}

pub fn duplicate_scene(editor: &mut Editor, path: &AssetPath) {
    if let Some(scene) = editor.document().scene(path).cloned() {
        let name = &scene.properties.name;
        add_scene(editor, &format!("Duplicate {name}"), name, Scene::clone(&scene));
    }
}

fn add_scene(editor: &mut Editor, label: &str, name: &str, mut scene: Scene) {
    scene.properties.id = None;
    let (path, patch) = library::new_asset(editor, name, &Asset::Scene(Arc::new(scene)));
    let start = editor
        .document()
        .settings()
        .start_scene
        .is_none()
        .then(|| library::start_in(editor.document(), Some(path.clone())));
    editor.apply(label, [patch].into_iter().chain(start).collect());
    editor.open_scene(&path);
}

pub fn make_start_scene(editor: &Editor, path: &AssetPath) -> EditResult {
    Ok(Transaction::new(
        "Change the start scene",
        vec![library::start_in(editor.document(), Some(path.clone()))],
    ))
}

/// Shows scenes at new places in the world view. A gesture is then open.
pub fn preview_world_positions(editor: &mut Editor, places: &[(AssetPath, Vec2)]) {
    let patch = |(path, place): &(AssetPath, Vec2)| {
        let mut properties = editor.document().scene(path)?.properties.clone();
        (properties.world_position.replace(*place) != Some(*place)).then(|| Patch::SceneProperties {
            scene: path.clone(),
            properties,
        })
    };
    editor.preview(places.iter().filter_map(patch).collect());
}

fn close_scene(editor: &mut Editor) {
    if let Some(path) = editor.scene_path().cloned() {
        editor.close_tab(&path);
    }
}

register_commands!(declare);

fn declare(commands: &mut Commands) {
    commands
        .add("NewScene", "New 2D scene")
        .menu(menus::NEW, 30)
        .keys(&["Ctrl+N"])
        .project_wide()
        .unless_playing()
        .run(|editor| new_scene(editor, SceneKind::Flat));
    commands
        .add("NewScene3d", "New 3D scene")
        .menu(menus::NEW, 40)
        .project_wide()
        .unless_playing()
        .run(|editor| new_scene(editor, SceneKind::Spatial));
    commands
        .add("CloseScene", "Close scene")
        .menu(menus::CLOSING, 10)
        .keys(&["Ctrl+W"])
        .project_wide()
        .unless_playing()
        .when(Editor::has_scene)
        .run(close_scene);
    commands
        .add("MakeStartScene", "Start the game in this scene")
        .menu(menus::SETTINGS, 10)
        .when(Editor::has_scene)
        .when(|editor| editor.document().settings().start_scene.as_ref() != editor.scene_path())
        .edit(|editor| make_start_scene(editor, editor.scene_path().ok_or(Refusal::NothingToEdit)?));
}
