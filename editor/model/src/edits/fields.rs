//! What the Inspector and the settings page change: components and their fields.

use crate::Editor;
use backlot_document::components::{
    Body, BodyKind, Bone, Collider, Collider3d, Deform, Flipbook, FollowPath, Joint, Mover, Path, Poses, Ragdoll,
    Rules, Sprite, Transform3d, Widget,
};
use backlot_document::{ComponentType, Entity, Patch, SceneProperties, Settings};
use backlot_sim::sprite_rect;
use serde_json::Value;
use std::sync::Arc;

impl Editor {
    /// Shows a new value for a field of every selected entity, made from its old one. A gesture is then open.
    pub fn preview_field(&mut self, component: &str, field: &str, new: impl Fn(&Value) -> Value) {
        let mut patches = self.field_patches(component, field, &new);
        if (component, field) == (Sprite::NAME, "image")
            && let Some(poses) = self
                .selected()
                .filter(|selected| selected.has::<Poses>() || self.shows_starter(selected))
                .map(|selected| selected.has::<Poses>())
                .max()
            && let Some(sheet) = serde_json::from_value(new(&Value::Null))
                .ok()
                .and_then(|path| self.preview_frames_of(&path, poses))
        {
            patches = self.field_patches(component, field, |_| sheet.as_str().into());
        }
        self.preview(patches);
    }

    pub(crate) fn field_patches(&self, component: &str, field: &str, new: impl Fn(&Value) -> Value) -> Vec<Patch> {
        let default = self
            .document()
            .registry()
            .get(component)
            .and_then(|known| known.form.field(field))
            .map(|field| &field.default);
        self.changed(&self.selection, |entity| {
            if let Some(old) = entity.field(component, field).as_ref().or(default) {
                // A value that does not suit the field leaves it as it was.
                let shown = entity.get::<Sprite>().cloned();
                let placed = entity.get::<Widget>().cloned();
                entity.set_field(component, field, new(old)).ok();
                let moved = placed
                    .zip(entity.get::<Widget>())
                    .filter(|(old, new)| old.anchor != new.anchor);
                moved
                    .map(|(old, new)| crate::screen::reanchored(&old, new))
                    .into_iter()
                    .for_each(|widget| entity.set(widget));
                shown.into_iter().for_each(|old| _ = self.suit_picture(entity, &old));
                if (component, field) == (FollowPath::NAME, "turn") && *old == false {
                    self.face_along_path(entity);
                }
            }
        })
    }

    /// Turns a model that begins to turn with its path so that it goes head first, unless it has been turned already.
    fn face_along_path(&self, entity: &mut Entity) {
        let Some(scene) = self.scene().filter(|scene| scene.is_spatial()) else {
            return;
        };
        let is_unturned = |entity: &Entity| entity.transform3d().rotation == glam::Vec3::ZERO;
        let wrappers = scene
            .children(Some(entity.id))
            .filter(|child| child.part.is_none() && !child.has::<Bone>());
        let turns = entity.get::<FollowPath>().is_some_and(|follower| follower.turn);
        if turns && is_unturned(entity) && wrappers.into_iter().all(|child| child.transform3d().rotation.y == 0.0) {
            let rotation = self.rotation_to_face_forward(scene.branch(entity.id));
            entity.set(Transform3d {
                rotation,
                ..entity.transform3d()
            });
        }
    }

    fn component_label(&self, verb: &str, name: &str) -> String {
        format!(
            "{verb} {}",
            self.document()
                .registry()
                .get(name)
                .map_or(name, |descriptor| &descriptor.label)
        )
    }

    /// Gives the selected entities a component, and whatever it needs.
    pub fn add_component(&mut self, name: &str) {
        let label = self.component_label("Add", name);
        self.apply(
            label,
            self.changed(&self.selection, |entity| self.furnish(entity, name)),
        );
    }

    pub fn remove_component(&mut self, name: &str) {
        let label = self.component_label("Remove", name);
        self.apply(
            label,
            self.changed(&self.selection, |entity| {
                entity.remove(name);
                if name == backlot_document::components::TileLayer::NAME {
                    entity.tiles = Default::default();
                }
            }),
        );
    }

    pub fn reset_component(&mut self, name: &str) {
        let Some(descriptor) = self.document().registry().get(name) else {
            return;
        };
        let label = format!("Reset {}", descriptor.label);
        self.apply(
            label,
            self.changed(&self.selection, |entity| entity.insert(descriptor.default.clone())),
        );
    }

    pub fn preview_settings(&mut self, settings: Settings) {
        self.preview(vec![Patch::Settings(Arc::new(settings))]);
    }

    pub fn preview_scene_properties(&mut self, properties: SceneProperties) {
        self.preview(
            self.scene_path()
                .cloned()
                .map(|scene| Patch::SceneProperties { scene, properties })
                .into_iter()
                .collect(),
        );
    }

    /// Patches for the entities, in every scene, that `change` changes.
    pub(crate) fn changed_everywhere(&self, change: impl Fn(&mut Entity)) -> Vec<Patch> {
        let entities = self
            .document()
            .scenes()
            .flat_map(|(path, scene)| scene.entities().map(move |entity| (path, entity)));
        let patch = |(path, old): (_, &Arc<Entity>)| {
            let mut new = Entity::clone(old);
            change(&mut new);
            (new != **old).then(|| Patch::put(path, new))
        };
        entities.filter_map(patch).collect()
    }

    /// Adds a component and what it needs. Each starts out fitted to what the entity already shows, and with its handles
    /// clear of the entity's own.
    pub(super) fn furnish(&self, entity: &mut Entity, name: &str) {
        let (document, kind) = (
            self.document(),
            self.scene().map(|scene| scene.kind).unwrap_or_default(),
        );
        let Some(descriptor) = document
            .registry()
            .get(name)
            .filter(|_| entity.component(name).is_none())
        else {
            return;
        };
        entity.insert(descriptor.default.clone());
        super::scale::scale_fields(entity, self.art_scale(), Some(name));
        descriptor.needs(kind).for_each(|needed| self.furnish(entity, needed));
        let (sensor, (right, up)) = (
            ["Pickup", "Switch", "Checkpoint", "SceneExit", "Damage"]
                .iter()
                .any(|name| entity.component(name).is_some()),
            self.metres(),
        );
        self.fit_behaviour(entity, name);
        let sprite = entity.get::<Sprite>().cloned();
        match name {
            Collider::NAME => {
                let mut collider = Collider {
                    sensor,
                    ..Collider::default()
                };
                if let Some(rect) = sprite.map(|sprite| sprite_rect(&sprite, document)) {
                    (collider.size, collider.offset) = (rect.size(), rect.centre());
                }
                entity.set(collider);
            }
            Collider3d::NAME => {
                entity.set(Collider3d {
                    sensor,
                    ..Collider3d::default()
                });
                self.fit_collider(entity, false);
            }
            // In 3D, what shows is solid by itself.
            Body::NAME | Mover::NAME if sprite.is_some() => self.furnish(entity, Collider::NAME),
            // Its first rule waits for a touch, which a bare sprite would never feel.
            Rules::NAME if sprite.is_some() && !entity.has::<Collider>() => {
                self.furnish(entity, Collider::NAME);
                entity.set_field(Collider::NAME, "sensor", true.into()).ok();
            }
            Poses::NAME => {
                let sheet = sprite.and_then(|sprite| document.image(&sprite.image?));
                sheet
                    .map(|sheet| super::looks::poses_for(entity, sheet))
                    .into_iter()
                    .for_each(|poses| entity.set(poses));
            }
            "Agent" => self.fit_agent(entity),
            "HitBox" => {
                let tip = entity.get::<Bone>().map_or(right, |bone| bone.tip);
                let size = (tip.abs().max(glam::Vec3::splat(tip.length() * 0.4)) * 1e3).round() / 1e3;
                let hit_box = backlot_document::components::HitBox {
                    part: entity.name.to_lowercase(),
                    size,
                    offset: tip / 2.0,
                    damage: 1.0,
                };
                entity.set(hit_box);
            }
            Ragdoll::NAME => _ = self.make_hittable(entity),
            Bone::NAME => entity.set(Bone {
                tip: right,
                ..Bone::default()
            }),
            Path::NAME => entity.set(Path {
                points: vec![glam::Vec3::ZERO, right * 4.0],
                ..Path::default()
            }),
            FollowPath::NAME => entity.set(FollowPath {
                speed: 2.0 * right.x,
                ..FollowPath::default()
            }),
            Deform::NAME => self.mesh_for(entity).into_iter().for_each(|mesh| entity.set(mesh)),
            Joint::NAME => entity.set(Joint {
                end: right * 4.0,
                first_wheel: up * 4.0,
                second_wheel: (up + right) * 4.0,
                ..Joint::default()
            }),
            Flipbook::NAME => {
                if let Some(image) = sprite.and_then(|sprite| document.image(&sprite.image?)) {
                    let clip = image
                        .settings()
                        .clips
                        .first()
                        .map(|clip| clip.name.clone())
                        .unwrap_or_default();
                    entity.set(Flipbook {
                        clip,
                        frames: glam::uvec2(0, image.frame_count() - 1),
                        ..Flipbook::default()
                    });
                }
            }
            _ => {}
        }
        if name == Body::NAME && self.is_moved_by_keys(entity) {
            entity.set(Body {
                kind: BodyKind::Kinematic,
                ..Body::default()
            });
        }
        if name == Mover::NAME {
            entity.set(Mover {
                to: right * 4.0 / entity.transform().scale.x.abs().max(0.01),
                ..Mover::default()
            });
        }
    }
}
