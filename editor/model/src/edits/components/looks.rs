//! Makes an entity's collider and frames suit a new picture.

use super::{fitting, furnishing};
use crate::editor::Editor;
use crate::edits::assets::starters;
use crate::state::play;
use backlot_document::components::{Collider, Flipbook, GridMover, Mover, Platformer, Poses, Sprite, Transform};
use backlot_document::{ComponentType, Entity, Image};
use backlot_world::sprite_rect;
use glam::{Vec2, vec2};

/// For an entity whose sprite was `old`. A placeholder or a starter picture takes its size and its frames away with it.
pub(super) fn fit_to_sprite(editor: &Editor, entity: &mut Entity, old: &Sprite) {
    let Some(new) = entity.get::<Sprite>().filter(|new| new.image != old.image).cloned() else {
        return;
    };
    let Some(sheet) = new.image.as_ref().and_then(|image| editor.document().image(image)) else {
        return;
    };
    let [before, after] = [old, &new].map(|sprite| sprite_rect(sprite, editor.document()));
    let was_starter = old
        .image
        .as_ref()
        .is_some_and(|image| starters::is_starter(editor, image));
    let leaves_starter = was_starter && !starters::shows_starter(editor, entity);
    let fitted = entity
        .get::<Collider>()
        .filter(|collider| old.image.is_none() && collider.size == before.size())
        .cloned();
    if !leaves_starter && fitted.is_none() {
        if before.size() != after.size() {
            refit_collider(editor, entity, old);
        }
        return;
    }

    let place = entity.transform();
    if let Some(mover) = entity.get::<Mover>().cloned() {
        entity.set(Mover {
            to: mover.to * place.scale.extend(1.0),
            ..mover
        });
    }
    entity.set(Transform {
        scale: Vec2::ONE,
        ..place
    });
    if let Some(collider) = fitted {
        return entity.set(Collider {
            size: after.size(),
            offset: after.centre(),
            ..collider
        });
    }
    // It stays on its feet, or in the middle of its cell.
    let is_on_the_grid = entity.has::<GridMover>();
    if !is_on_the_grid {
        let sunk = after.max.y - before.max.y * place.scale.y;
        entity.set(Transform {
            position: place.position - Vec2::Y * sunk,
            ..entity.transform()
        });
    }
    entity.set(Sprite {
        frame: if new.frame < sheet.frame_count() { new.frame } else { 0 },
        ..new
    });
    fit_frames(editor, entity, sheet);
    if is_on_the_grid {
        furnishing::fit_into_cell(editor, entity);
    } else if entity.has::<Collider>() && fitting::fit_collider(editor, entity, false) && play::is_steered(entity) {
        slim_collider(entity);
    }
}

/// A collider that is still as it was fitted to the old picture is fitted to the new one. One that was set by hand stays.
fn refit_collider(editor: &Editor, entity: &mut Entity, old: &Sprite) {
    let mut before = entity.clone().with(old.clone());
    if !entity.has::<Collider>() || !fitting::fit_collider(editor, &mut before, false) {
        return;
    }
    let was_whole = before.get::<Collider>() == entity.get();
    slim_collider(&mut before);
    let was_slim = before.get::<Collider>() == entity.get();
    let is_refitted = (was_whole || was_slim) && fitting::fit_collider(editor, entity, false);
    if is_refitted && !was_whole {
        slim_collider(entity);
    }
}

fn fit_frames(editor: &Editor, entity: &mut Entity, sheet: &Image) {
    if entity.has::<Poses>() {
        let poses = furnishing::poses_for(entity, sheet);
        entity.set_field(Sprite::NAME, "frame", poses.idle.x.into()).ok();
        entity.set(poses);
    }
    if entity.has::<Flipbook>() {
        entity.remove(Flipbook::NAME);
        // One frame of a sheet of many things is no animation.
        if sheet.frame_count() > 1 && sheet.grid_count().min_element() < 2 {
            furnishing::furnish(editor, entity, Flipbook::NAME);
        }
    }
}

/// A character's arms and hair should not catch on walls, nor keep it out of a gap of its own size.
fn slim_collider(entity: &mut Entity) {
    let Some(whole) = entity.get::<Collider>().cloned() else {
        return;
    };
    let share = vec2(0.7, if entity.has::<Platformer>() { 0.95 } else { 0.7 });
    let size = (whole.size * share).round().max(Vec2::ONE);
    entity.set(Collider {
        size,
        offset: whole.offset + Vec2::Y * (whole.size.y - size.y) / 2.0,
        ..whole
    });
}
