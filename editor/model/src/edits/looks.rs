//! Putting the project's own pictures and models in the place of starter ones, and making colliders and frames suit them.

use crate::{Editor, Pointer};
use backlot_document::components::{
    Agent, Block, Collider, Collider3d, Flipbook, Mesh, Mover, Platformer, Poses, Sprite, Transform, Walker, Ways,
};
use backlot_document::{AssetPath, ComponentType, Entity, Id, Image};
use backlot_sim::sprite_rect;
use glam::{UVec2, Vec2, uvec2, vec2};

/// By the names of a sheet's clips; or, for what is seen from above, by its having four columns or four rows.
pub(super) fn poses_for(entity: &Entity, sheet: &Image) -> Poses {
    let run_of = |words: &[&str]| {
        let named = |word: &&str| {
            sheet
                .settings()
                .clips
                .iter()
                .find(|clip| clip.name.to_lowercase().starts_with(word))
        };
        let frames = &words.iter().find_map(named)?.frames;
        Some(uvec2(frames.first()?.show, frames.last()?.show))
    };
    let (idle, run) = (run_of(&["idle", "stand"]).unwrap_or_default(), run_of(&["run", "walk"]));
    let (jump, count) = (run_of(&["jump"]).unwrap_or(idle).x, sheet.grid_count());
    let four = |ways, along: u32| Poses {
        ways,
        run: uvec2(0, along.clamp(1, 4) - 1),
        rate: 8.0,
        ..Poses::default()
    };
    match (run, count) {
        (None, UVec2 { x, y: 4 }) if !entity.has::<Platformer>() => Poses {
            left: 1,
            right: 2,
            up: 3,
            ..four(Ways::Rows, x)
        },
        (None, UVec2 { x: 4, y: y @ 2.. }) if !entity.has::<Platformer>() => four(Ways::Columns, y),
        _ => {
            let run = run.unwrap_or(uvec2(0, count.x.saturating_sub(1)));
            Poses {
                idle,
                run,
                jump,
                fall: run_of(&["fall"]).map_or(jump, |frames| frames.x),
                ..Poses::default()
            }
        }
    }
}

impl Editor {
    /// For an entity whose sprite was `old`. A placeholder or a starter picture takes its size and its frames away with it.
    pub(super) fn suit_picture(&self, entity: &mut Entity, old: &Sprite) -> Option<()> {
        let new = entity.get::<Sprite>().filter(|new| new.image != old.image)?.clone();
        let sheet = self.document().image(new.image.as_ref()?)?;
        let [before, after] = [old, &new].map(|sprite| sprite_rect(sprite, self.document()));
        let is_leaving = old.image.as_ref().is_some_and(|image| self.is_starter(image)) && !self.shows_starter(entity);
        let fitted = entity
            .get::<Collider>()
            .filter(|collider| old.image.is_none() && collider.size == before.size())
            .cloned();
        (is_leaving || fitted.is_some()).then_some(())?;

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
            entity.set(Collider {
                size: after.size(),
                offset: after.centre(),
                ..collider
            });
            return Some(());
        }
        // It stays on its feet.
        let sunk = after.max.y - before.max.y * place.scale.y;
        entity.set(Transform {
            position: place.position - Vec2::Y * sunk,
            ..entity.transform()
        });
        entity.set(Sprite {
            frame: if new.frame < sheet.frame_count() { new.frame } else { 0 },
            ..new
        });
        if entity.has::<Poses>() {
            entity.set(poses_for(entity, sheet));
            let idle = entity.get::<Poses>()?.idle.x;
            entity.set_field(Sprite::NAME, "frame", idle.into()).ok();
        }
        if entity.has::<Flipbook>() {
            entity.remove(Flipbook::NAME);
            // One frame of a sheet of many things is no animation.
            (sheet.frame_count() > 1 && sheet.grid_count().min_element() < 2)
                .then(|| self.furnish(entity, Flipbook::NAME));
        }
        entity.has::<Collider>().then(|| self.fit_collider(entity, false))??;
        // Arms and hair should not catch on walls, nor keep it out of a gap of its own size.
        let hull_collider = entity
            .get::<Collider>()
            .filter(|_| crate::play::is_steered(entity))?
            .clone();
        let size = (hull_collider.size * vec2(0.7, if entity.has::<Platformer>() { 0.95 } else { 0.7 }))
            .round()
            .max(Vec2::ONE);
        entity.set(Collider {
            size,
            offset: hull_collider.offset + Vec2::Y * (hull_collider.size.y - size.y) / 2.0,
            ..hull_collider
        });
        Some(())
    }

    /// The entity that would take the picture of an image which is dropped here: one that still shows a starter picture.
    pub fn takes_picture(&self, image: &AssetPath, pointer: Pointer) -> Option<Id> {
        let entity = self.scene()?.get(
            self.pick(pointer.at)
                .filter(|_| !pointer.shift && !self.is_starter(image))?,
        )?;
        (self.shows_starter(entity) && !crate::picking::is_backdrop(entity)).then_some(entity.id)
    }

    /// The entity that would take the look of a model or a figure which is dropped here: a walker or an agent whose body is
    /// still a block, or a sensor that is one.
    pub(super) fn takes_model(&self, path: &AssetPath, pointer: Pointer) -> Option<Id> {
        let scene = self.scene().filter(|_| self.is_spatial() && !pointer.shift)?;
        let block = scene
            .get(self.spot(pointer.at, |_| true).entity?)
            .filter(|entity| entity.has::<Block>() && entity.part.is_none())?;
        let holder = scene
            .lineage(block.id)
            .find(|entity| entity.has::<Walker>() || entity.has::<Agent>());
        let is_sensor =
            self.document().model(path).is_some() && block.get::<Collider3d>().is_some_and(|collider| collider.sensor);
        holder
            .filter(|_| self.bodies().contains(&path))
            .or(is_sensor.then_some(block))
            .map(|entity| entity.id)
    }

    pub(super) fn give_model(&mut self, id: Id, path: &AssetPath) {
        self.select([id]);
        if self
            .selected()
            .any(|entity| entity.has::<Walker>() || entity.has::<Agent>())
        {
            self.set_body(path);
            return;
        }
        self.preview(self.changed([&id], |entity| {
            entity.remove(Block::NAME);
            entity.set(Mesh::of(path));
        }));
        // The collider is fitted to what the world shows.
        self.apply(
            self.label("Change the model of"),
            self.changed([&id], |entity| _ = self.fit_collider(entity, false)),
        );
    }

    pub(super) fn give_picture(&mut self, id: Id, image: &AssetPath, frame: u32) {
        self.select([id]);
        self.preview_field(Sprite::NAME, "frame", |_| frame.into());
        self.preview_field(Sprite::NAME, "image", |_| image.as_str().into());
        self.commit(self.label("Change the picture of"));
    }
}
