//! New paths for things to follow.

use super::adding;
use crate::editor::Editor;
use crate::editor::refusal::Refusal;
use crate::editor::transaction::EditResult;
use crate::edits::assets::art_scale;
use crate::edits::components::furnishing;
use crate::edits::placement::{self, empty_at};
use crate::state::picking;
use backlot_document::components::{FollowPath, Path};
use backlot_document::{ComponentType, Entity, Id};
use backlot_sim::components::Spawner;
use glam::Vec3;

/// Adds a path. If one entity is selected, the path begins there, and that follows it.
pub(super) fn add_path(editor: &Editor) -> EditResult {
    let id = editor.fresh_id();
    let (right, up) = art_scale::metre_axes(editor);
    let follower = editor
        .sole_selected()
        .filter(|selected| !picking::is_backdrop(selected) && !selected.has::<Path>())
        .cloned();
    let scene = editor.scene().ok_or(Refusal::NothingToEdit)?;
    let start = follower.as_ref().map_or_else(
        || placement::middle_of_view(editor),
        |entity| scene.place(Some(entity.id)).translation.into(),
    );
    let path = Path {
        points: vec![Vec3::ZERO, right * 3.0 + up * 2.0, right * 6.0],
        ..Path::default()
    };
    let follower = follower.map(|selected| {
        let mut entity = Entity::clone(&selected);
        furnishing::furnish(editor, &mut entity, FollowPath::NAME);
        entity.set(FollowPath {
            path: Some(id),
            ..entity.get().cloned().unwrap_or_default()
        });
        entity
    });
    adding::add_entity(
        editor,
        empty_at(scene, id, "Path", start).with(path),
        follower.into_iter().collect(),
    )
}

/// Adds a path that begins at `origin`. A selected spawner or follower that has none takes it.
pub(crate) fn add_drawn_path(editor: &Editor, id: Id, origin: Vec3, path: Path) -> EditResult {
    editor.refuse_while_playing()?;
    let scene = editor.scene().ok_or(Refusal::NothingToEdit)?;
    let mut takers = Vec::new();
    for selected in editor.selected() {
        let mut taker = Entity::clone(selected);
        if let Some(spawner) = selected.get::<Spawner>().filter(|spawner| spawner.path.is_none()) {
            taker.set(Spawner {
                path: Some(id),
                ..spawner.clone()
            });
        }
        if let Some(follower) = selected.get::<FollowPath>().filter(|follower| follower.path.is_none()) {
            taker.set(FollowPath {
                path: Some(id),
                ..follower.clone()
            });
        }
        if taker != **selected {
            takers.push(taker);
        }
    }
    adding::add_entity(editor, empty_at(scene, id, "Path", origin).with(path), takers)
}
