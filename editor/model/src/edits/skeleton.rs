//! Rigging: bones, the sprites and skeletons that are attached to them, targets for them to reach, and mirrored poses.

use super::placement::{empty_at, last_order, rehomed, reparented};
use crate::Editor;
use crate::timeline::opposite;
use backlot_document::components::{
    Bone, Collider, Collider3d, FollowPath, Health, Path, Reach, ReachKind, Sprite, Transform,
};
use backlot_document::{Aabb, ComponentType, Entity, Id, Scene, unique_name};
use glam::{Affine3A, Mat3, Quat, Vec2, Vec3};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The name of a bone that has none of its own yet.
pub(crate) const BONE: &str = "Bone";

/// Without scale or mirroring.
pub(crate) fn turn_of(place: &Affine3A, flat: bool) -> Quat {
    let x = Vec3::from(place.x_axis).normalize_or(Vec3::X);
    let z = if flat {
        Vec3::Z
    } else {
        x.cross(place.y_axis.into()).normalize_or(x.any_orthonormal_vector())
    };
    Quat::from_mat3(&Mat3::from_cols(x, z.cross(x), z)).normalize()
}

/// Makes an entity a 2D bone under a parent, from one point of the scene to another.
pub(crate) fn bone_between(scene: &Scene, mut entity: Entity, parent: Id, ends: [Vec2; 2]) -> Entity {
    let back = Some(scene.matrix(Some(parent)).inverse())
        .filter(|back| back.is_finite())
        .unwrap_or_default();
    let [from, to] = ends.map(|end| back.transform_point2(end));
    (entity.parent, entity.order) = (Some(parent), last_order(scene, Some(parent)));
    let tip = Vec3::X * (from.distance(to) * 1e3).round() / 1e3;
    entity
        .with(
            Transform {
                rotation: (to - from).to_angle().to_degrees(),
                ..Transform::at(from)
            }
            .rounded(),
        )
        .with(Bone { tip, ..Bone::default() })
}

/// Puts an entity under a bone of a figure, and returns all that this changes. A sprite gets the depth that keeps it where
/// it was in the drawing order, and lends its name to a bone without one.
pub(crate) fn attached(scene: &Scene, entity: &Entity, bone: Id) -> Vec<Entity> {
    let (mut entity, mut changed) = (reparented(scene, entity, Some(bone)), Vec::new());
    let root = scene.animator_of(bone).map_or(bone, |root| root.id);
    if let Some(picture) = entity.get::<Sprite>().cloned() {
        let others = Vec::from_iter(
            scene
                .figure(root)
                .filter(|other| other.id != entity.id)
                .filter_map(|other| Some((other, other.get::<Sprite>()?))),
        );
        let depth = others
            .iter()
            .filter(|(other, _)| other.order < entity.order)
            .map(|(_, sprite)| sprite.depth.saturating_add(1))
            .max()
            .unwrap_or(0);
        let raised = others.iter().filter(|(_, sprite)| sprite.depth >= depth);
        changed.extend(raised.map(|(other, sprite)| {
            Entity::clone(other).with(Sprite {
                depth: sprite.depth.saturating_add(1),
                ..Sprite::clone(sprite)
            })
        }));
        entity.set(Sprite { depth, ..picture });
    }
    if let Some(mut bone) = scene
        .get(bone)
        .filter(|bone| {
            bone.name
                .trim_end_matches(|letter: char| letter.is_numeric() || letter == ' ')
                == BONE
        })
        .map(|bone| Entity::clone(bone))
    {
        bone.name = unique_name(&format!("{} bone", entity.name), |name| {
            scene.figure(root).any(|other| other.name == name)
        });
        changed.push(bone);
    }
    changed.push(entity);
    changed
}

impl Editor {
    /// The selected entities that are no bones.
    fn loose(&self) -> Vec<Arc<Entity>> {
        self.selected()
            .filter(|entity| !entity.has::<Bone>() && entity.part.is_none())
            .cloned()
            .collect()
    }

    pub(crate) fn can_attach(&self) -> bool {
        self.play.is_none()
            && self.selected().take(64).any(|entity| !entity.has::<Bone>())
            && self.world().is_some_and(|world| world.bones().next().is_some())
    }

    /// Attaches each selected entity to the nearest of the selected bones, or if there are none of all bones.
    pub(crate) fn attach_to_bones(&mut self) {
        let (loose, chosen) = (self.loose(), self.selected().any(|entity| entity.has::<Bone>()));
        for entity in &loose {
            let Some((world, scene)) = self.world().zip(self.scene()) else {
                break;
            };
            let flat = || {
                self.branch_bounds(entity.id)
                    .filter(|_| entity.has::<Sprite>())
                    .map(|all| all.centre().extend(0.0))
            };
            let middle = flat().unwrap_or(scene.place(Some(entity.id)).translation.into());
            let is_free = |id: Id| {
                (!chosen || self.selection.contains(&id)) && scene.lineage(id).all(|above| above.id != entity.id)
            };
            let away = world
                .bones()
                .filter(|(id, _)| is_free(*id))
                .map(|(id, [from, to])| (id, from.midpoint(to).distance(middle)));
            let Some((bone, _)) = away.min_by(|a, b| a.1.total_cmp(&b.1)) else {
                continue;
            };
            let Some(entity) = scene.get(entity.id).cloned() else {
                continue;
            };
            if self.whole(bone) != bone {
                // A part of a prefab can have no children, so its instance is unpacked first.
                self.rest();
                self.scene()
                    .and_then(|scene| scene.get(self.whole(bone)))
                    .cloned()
                    .and_then(|instance| self.unpack_instance(&instance));
                self.notice = Some("The figure was unpacked from its prefab, so that its bones can hold things".into());
            }
            let Some(scene) = self
                .scene()
                .filter(|scene| scene.get(bone).is_some_and(|bone| bone.part.is_none()))
            else {
                continue;
            };
            self.preview(
                self.put_stored(
                    attached(scene, &entity, bone)
                        .into_iter()
                        .map(|attachment| self.unposed(attachment, entity.id)),
                ),
            );
        }
        let bone = loose
            .first()
            .and_then(|first| self.scene()?.get(self.scene()?.get(first.id)?.parent?))
            .filter(|_| loose.len() == 1);
        let label = format!(
            "{}{}",
            super::label("Attach", &loose),
            bone.map_or(String::new(), |bone| format!(" to {}", bone.name))
        );
        self.commit(label);
    }

    /// An entity with the transform that it has at rest, unless it is the one that has been `moved`.
    fn unposed(&self, mut entity: Entity, moved: Id) -> Entity {
        let rest = self
            .world()
            .and_then(|world| world.at_rest(entity.id))
            .filter(|_| entity.id != moved);
        rest.into_iter()
            .flat_map(|rest| rest.components())
            .filter(|component| component.name() != Sprite::NAME)
            .for_each(|component| entity.insert(component.clone()));
        entity
    }

    /// Gives each selected bone a constraint, and a target for that at its tip.
    pub(crate) fn add_reach(&mut self) {
        self.rest();
        let (mut ids, mut made, mut targets) = (self.ids.fork(), Vec::new(), Vec::new());
        let Some((world, scene)) = self.world().zip(self.scene()) else {
            return;
        };
        for (bone, [_, tip]) in self.selected().filter_map(|bone| Some((bone, world.bone(bone.id)?))) {
            let parent = scene
                .animator_of(bone.id)
                .map(|root| self.whole(root.id))
                .or(self.home());
            let target = empty_at(
                scene,
                ids.fresh(),
                self.free_entity_name(&format!("{} target", bone.name.trim_end_matches(" bone"))),
                tip,
            );
            let mut target = rehomed(
                scene,
                &target,
                Affine3A::from_translation(tip),
                (parent, scene.place(parent)),
            );
            target.order = last_order(scene, parent);
            let bones = self.limb(bone.id);
            let kind = [ReachKind::LookAt, ReachKind::TwoBones]
                .get(bones as usize - 1)
                .copied()
                .unwrap_or(ReachKind::Chain);
            targets.push(target.id);
            made.extend([
                Entity::clone(bone).with(Reach {
                    kind,
                    bones,
                    target: Some(target.id),
                    ..Reach::default()
                }),
                target,
            ]);
        }
        self.apply(self.label("Add a target for"), self.put(made));
        self.select(targets);
    }

    /// Makes a figure that is no character a target which counts for nothing, with a box round it for shots to hit.
    pub(super) fn make_hittable(&self, entity: &mut Entity) -> Option<()> {
        let scene = self.scene().filter(|scene| {
            !scene
                .lineage(entity.id)
                .any(|above| crate::play::is_steered(above) || above.has::<Health>())
        })?;
        let flat = || {
            self.branch_bounds(entity.id).map(|all| Aabb {
                min: all.min.extend(0.0),
                max: all.max.extend(0.0),
            })
        };
        let bounds = if scene.is_spatial() {
            self.branch_box(entity.id)
        } else {
            flat()
        }?
        .transformed(&scene.place(Some(entity.id)).inverse());
        let [size, offset] = Some(
            [bounds.size().max(self.metres().0.x * Vec3::splat(0.1)), bounds.centre()]
                .map(|sides| (sides * 1e3).round() / 1e3),
        )
        .filter(|_| bounds.size().is_finite())?;
        entity.set(Health {
            tally: String::new(),
            when_all: String::new(),
            ..super::gameplay::target_health()
        });
        match scene.is_spatial() {
            _ if entity.has::<Collider>() || entity.has::<Collider3d>() => {}
            true => entity.set(Collider3d {
                size,
                offset,
                ..Collider3d::default()
            }),
            false => entity.set(Collider {
                size: size.truncate(),
                offset: offset.truncate(),
                ..Collider::default()
            }),
        }
        Some(())
    }

    /// How many bones bend when one is pulled by its tip: it and those above it, up to where the skeleton forks.
    pub(crate) fn limb(&self, bone: Id) -> u32 {
        let Some(scene) = self.scene() else { return 1 };
        let is_link = |above: &&Arc<Entity>| {
            above.has::<Bone>()
                && scene
                    .children(Some(above.id))
                    .filter(|child| child.has::<Bone>())
                    .count()
                    == 1
        };
        1 + scene.lineage(bone).skip(1).take_while(is_link).count() as u32
    }

    /// Gives each bone and target the pose of its opposite, by their names, or else its own. `reflected` mirrors that left to
    /// right; a figure that is seen from the side only swaps its limbs.
    pub(crate) fn mirror_pose(&mut self, reflected: bool) {
        self.pose();
        let (Some(world), Some(rig), Some(scene)) = (self.world(), self.timeline.rig(), self.scene()) else {
            return;
        };
        let (flat, back) = (!scene.is_spatial(), scene.place(Some(rig.root())).inverse());
        let figure = Vec::from_iter(
            scene
                .figure(rig.root())
                .skip(1)
                .filter(|entity| self.is_poseable(entity)),
        );
        let rest = |entity: &Entity| {
            world
                .at_rest(entity.id)
                .map_or(Affine3A::IDENTITY, |rest| scene.own_place(rest))
        };
        let placed = |id: Id| {
            scene
                .lineage(id)
                .take_while(|above| above.id != rig.root())
                .fold(Affine3A::IDENTITY, |below, above| rest(above) * below)
        };
        let (names, mut turns, mut changed) = (
            Vec::from_iter(figure.iter().map(|member| &*member.name)),
            BTreeMap::new(),
            Vec::new(),
        );
        for entity in &figure {
            let other = opposite(&entity.name, &names).map_or(entity, |at| &figure[at]);
            let by = turn_of(&(back * scene.place(Some(other.id))), flat) * turn_of(&placed(other.id), flat).inverse();
            let turn = if reflected {
                Quat::from_xyzw(by.x, -by.y, -by.z, by.w)
            } else {
                by
            } * turn_of(&placed(entity.id), flat);
            let parent = |entity: &Entity| entity.parent.map_or(Affine3A::IDENTITY, placed);
            let above = entity
                .parent
                .and_then(|parent| turns.get(&parent).copied())
                .unwrap_or(turn_of(&parent(entity), flat));
            let shift =
                parent(other).transform_vector3((scene.own_place(other).translation - rest(other).translation).into());
            // A target without an opposite goes as the tip of its bone's opposite has.
            let alone = figure.iter().find(|bone| {
                other.id == entity.id && bone.get::<Reach>().is_some_and(|reach| reach.target == Some(entity.id))
            });
            let gone = |bone: &Entity| {
                let tip = bone.get::<Bone>()?.tip;
                Some((back * scene.place(Some(bone.id))).transform_point3(tip) - placed(bone.id).transform_point3(tip))
            };
            let shift = alone
                .and_then(|bone| gone(figure[opposite(&bone.name, &names)?]))
                .unwrap_or(shift);
            let shift =
                parent(entity)
                    .inverse()
                    .transform_vector3(if reflected { shift.with_x(-shift.x) } else { shift });
            let (position, local): (Vec3, Quat) =
                (Vec3::from(rest(entity).translation) + shift, above.inverse() * turn);
            turns.insert(entity.id, turn);
            let new = Entity::clone(entity);
            changed.push(if flat {
                let old = entity.transform();
                let rotation = old.rotation
                    + Vec2::from_angle(old.rotation.to_radians())
                        .angle_to((local * Vec3::X).truncate())
                        .to_degrees();
                new.with(
                    Transform {
                        position: position.truncate(),
                        rotation: if (rotation - old.rotation).abs() < 0.01 {
                            old.rotation
                        } else {
                            rotation
                        },
                        ..old
                    }
                    .rounded(),
                )
            } else {
                let old = backlot_document::components::Transform3d {
                    position,
                    ..entity.transform3d()
                };
                new.with(
                    if old.turn().dot(local).abs() > 0.999_999 {
                        old
                    } else {
                        old.turned(local)
                    }
                    .rounded(),
                )
            });
        }
        self.apply(
            if reflected {
                "Mirror the pose"
            } else {
                "Swap the pose's sides"
            },
            self.put(changed),
        );
    }

    /// Adds a path. If one entity is selected, the path begins there, and that follows it.
    pub(super) fn add_path(&mut self) {
        let (id, (right, up), follower) = (
            self.ids.fresh(),
            self.metres(),
            self.sole_selected()
                .filter(|selected| !crate::picking::is_backdrop(selected) && !selected.has::<Path>())
                .cloned(),
        );
        let Some(scene) = self.scene() else { return };
        let start = follower.as_ref().map_or_else(
            || self.middle(),
            |entity| scene.place(Some(entity.id)).translation.into(),
        );
        let path = Path {
            points: vec![Vec3::ZERO, right * 3.0 + up * 2.0, right * 6.0],
            ..Path::default()
        };
        let follower = follower.map(|selected| {
            let mut entity = Entity::clone(&selected);
            self.furnish(&mut entity, FollowPath::NAME);
            entity.set(FollowPath {
                path: Some(id),
                ..entity.get().cloned().unwrap_or_default()
            });
            entity
        });
        self.add_entity(empty_at(scene, id, "Path", start).with(path), Vec::from_iter(follower));
        self.select([id]);
    }
}
