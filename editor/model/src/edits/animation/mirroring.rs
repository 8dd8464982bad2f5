//! Mirroring a pose, or swapping its sides.

use super::bone_map::opposite;
use super::{playback, skeleton};
use crate::editor::command::{Commands, register_commands};
use crate::editor::refusal::Refusal;
use crate::editor::transaction::{EditResult, Transaction};
use crate::editor::{Editor, keyframes, menus, posing};
use crate::viewport::figures;
use backlot_document::components::{Bone, Reach, Transform, Transform3d};
use backlot_document::{Entity, Id};
use glam::{Affine3A, Quat, Vec2, Vec3};
use std::collections::BTreeMap;

/// Gives each bone and target the pose of its opposite, by their names, or else its own. `reflected` mirrors that left to
/// right; a figure that is seen from the side only swaps its limbs.
fn mirror_pose(editor: &Editor, reflected: bool) -> EditResult {
    let (Some(world), Some(rig), Some(scene)) = (editor.world(), editor.timeline().rig(), editor.scene()) else {
        return Err(Refusal::NothingToEdit);
    };
    let flat = !scene.is_spatial();
    let back = scene.place(Some(rig.root())).inverse();
    let figure: Vec<_> = scene
        .figure(rig.root())
        .skip(1)
        .filter(|entity| keyframes::is_poseable(editor, entity))
        .collect();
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
    let names: Vec<_> = figure.iter().map(|member| &*member.name).collect();
    let mut turns = BTreeMap::new();
    let mut changed = Vec::new();
    for entity in &figure {
        let other = opposite(&entity.name, &names).map_or(entity, |at| &figure[at]);
        let by = skeleton::turn_of(&(back * scene.place(Some(other.id))), flat)
            * skeleton::turn_of(&placed(other.id), flat).inverse();
        let turn = if reflected {
            Quat::from_xyzw(by.x, -by.y, -by.z, by.w)
        } else {
            by
        } * skeleton::turn_of(&placed(entity.id), flat);
        let parent = |entity: &Entity| entity.parent.map_or(Affine3A::IDENTITY, placed);
        let above = entity
            .parent
            .and_then(|parent| turns.get(&parent).copied())
            .unwrap_or(skeleton::turn_of(&parent(entity), flat));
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
        let shift = parent(entity)
            .inverse()
            .transform_vector3(if reflected { shift.with_x(-shift.x) } else { shift });
        let position = Vec3::from(rest(entity).translation) + shift;
        let local: Quat = above.inverse() * turn;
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
            let old = Transform3d {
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
    let label = if reflected {
        "Mirror the pose"
    } else {
        "Swap the pose's sides"
    };
    Ok(Transaction::new(label, editor.put(changed)))
}

register_commands!(declare);

fn declare(commands: &mut Commands) {
    commands
        .add("MirrorPose", "Mirror the pose")
        .menu(menus::RIGGING, 60)
        .unless_playing()
        .when(playback::has_clip)
        .when(figures::has_skeleton)
        .run(posing::pose)
        .edit(|editor| mirror_pose(editor, true));
    commands
        .add("SwapSides", "Swap the pose's sides")
        .menu(menus::RIGGING, 70)
        .unless_playing()
        .when(playback::has_clip)
        .when(figures::has_skeleton)
        .run(posing::pose)
        .edit(|editor| mirror_pose(editor, false));
}
