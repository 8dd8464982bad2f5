//! Rigging: bones, the sprites and skeletons that are attached to them, and targets for them to reach.

use crate::editor::command::{Commands, register_commands};
use crate::editor::refusal::Refusal;
use crate::editor::transaction::{self, EditResult, Transaction};
use crate::editor::{Editor, menus, posing};
use crate::edits::components::{fields, furnishing};
use crate::edits::entities::tree;
use crate::edits::placement::{self, empty_at, last_order, rehomed, reparented};
use crate::viewport::{figures, framing};
use backlot_document::components::{Bone, HitBox, Ragdoll, Reach, ReachKind, Sprite, Transform};
use backlot_document::{ComponentType, Entity, Id, Scene, unique_name};
use glam::{Affine3A, Mat3, Quat, Vec2, Vec3};
use std::sync::Arc;

/// The name of a bone that has none of its own yet.
pub(crate) const BONE_NAME: &str = "Bone";

/// Without scale or mirroring.
pub(super) fn turn_of(place: &Affine3A, flat: bool) -> Quat {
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
    entity.parent = Some(parent);
    entity.order = last_order(scene, Some(parent));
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
/// it was in the drawing order, and lends its name to a bone without one, unless a prefab names that.
pub(crate) fn attached(scene: &Scene, entity: &Entity, bone: Id) -> Vec<Entity> {
    let mut entity = reparented(scene, entity, Some(bone));
    let mut changed = Vec::new();
    let root = scene.animator_of(bone).map_or(bone, |root| root.id);
    if let Some(picture) = entity.get::<Sprite>().cloned() {
        let others: Vec<_> = scene
            .figure(root)
            .filter(|other| other.id != entity.id)
            .filter_map(|other| Some((other, other.get::<Sprite>()?)))
            .collect();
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
            let stem = bone
                .name
                .trim_end_matches(|letter: char| letter.is_numeric() || letter == ' ');
            stem == BONE_NAME && bone.part.is_none()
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

/// The selected entities that are no bones.
fn selected_non_bones(editor: &Editor) -> Vec<Arc<Entity>> {
    editor
        .selected()
        .filter(|entity| !entity.has::<Bone>())
        .cloned()
        .collect()
}

fn can_attach(editor: &Editor) -> bool {
    !editor.is_playing()
        && editor.selected().take(64).any(|entity| !entity.has::<Bone>())
        && editor.world().is_some_and(|world| world.bones().next().is_some())
}

/// Attaches each selected entity to the nearest of the selected bones, or if there are none of all bones.
fn attach_to_bones(editor: &mut Editor) {
    let loose = selected_non_bones(editor);
    let chosen = editor.selected().any(|entity| entity.has::<Bone>());
    for entity in &loose {
        let Some((world, scene)) = editor.world().zip(editor.scene()) else {
            break;
        };
        let flat = || {
            if !entity.has::<Sprite>() {
                return None;
            }
            framing::branch_bounds(editor, entity.id).map(|all| all.centre().extend(0.0))
        };
        let middle = flat().unwrap_or(scene.place(Some(entity.id)).translation.into());
        let is_free = |id: Id| {
            (!chosen || editor.selection().contains(&id))
                && !world.is_within(id, entity.id)
                && tree::can_go_under(editor, entity, Some(id))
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
        editor.preview(
            editor.put_stored(
                attached(scene, &entity, bone)
                    .into_iter()
                    .map(|attachment| unposed(editor, attachment, entity.id)),
            ),
        );
    }
    let bone = match &loose[..] {
        [only] => editor.scene().and_then(|scene| scene.get(scene.get(only.id)?.parent?)),
        _ => None,
    };
    let label = format!(
        "{}{}",
        transaction::label("Attach", &loose),
        bone.map_or(String::new(), |bone| format!(" to {}", bone.name))
    );
    editor.commit(label);
}

/// An entity with the transform that it has at rest, unless it is the one that has been `moved`.
fn unposed(editor: &Editor, mut entity: Entity, moved: Id) -> Entity {
    let rest = if entity.id == moved {
        None
    } else {
        editor.world().and_then(|world| world.at_rest(entity.id))
    };
    for component in rest
        .into_iter()
        .flat_map(|rest| rest.components())
        .filter(|component| component.name() != Sprite::NAME)
    {
        entity.insert(component.clone());
    }
    entity
}

/// Gives each selected bone a constraint, and a target for that at its tip.
fn add_reach(editor: &Editor) -> EditResult {
    let mut ids = editor.fork_ids();
    let mut made = Vec::new();
    let mut targets = Vec::new();
    let Some((world, scene)) = editor.world().zip(editor.scene()) else {
        return Err(Refusal::NothingToEdit);
    };
    for (bone, [_, tip]) in editor.selected().filter_map(|bone| Some((bone, world.bone(bone.id)?))) {
        let parent = scene
            .animator_of(bone.id)
            .map(|root| root.id)
            .or(placement::default_parent(editor));
        let target = empty_at(
            scene,
            ids.fresh(),
            editor.free_entity_name(&format!("{} target", bone.name.trim_end_matches(" bone"))),
            tip,
        );
        let mut target = rehomed(
            scene,
            &target,
            Affine3A::from_translation(tip),
            parent,
            scene.place(parent),
        );
        target.order = last_order(scene, parent);
        let bones = limb_length(editor, bone.id);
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
    Ok(Transaction::new(editor.label("Add a target for"), editor.put(made)).selecting(targets))
}

/// How many bones bend when one is pulled by its tip: it and those above it, up to where the skeleton forks.
pub(crate) fn limb_length(editor: &Editor, bone: Id) -> u32 {
    let Some(scene) = editor.scene() else { return 1 };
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

/// Gives each bone of the Timeline's figure a hit box, unless it has one on it or just under it.
fn add_hit_boxes(editor: &Editor) -> EditResult {
    let Some((scene, root)) = editor.scene().zip(editor.animator()) else {
        return Err(Refusal::NothingToEdit);
    };
    let is_bare = |entity: &&Arc<Entity>| {
        entity.has::<Bone>()
            && !scene
                .children(Some(entity.id))
                .any(|child| child.has::<HitBox>() && !child.has::<Bone>())
    };
    let ids: Vec<_> = scene.figure(root.id).filter(is_bare).map(|entity| entity.id).collect();
    Ok(Transaction::new(
        "Add hit boxes",
        editor.changed(&ids, |entity| furnishing::furnish(editor, entity, HitBox::NAME)),
    ))
}

fn add_ragdoll(editor: &mut Editor) {
    editor.select(editor.animator().map(|root| root.id));
    editor.submit(fields::add_component(editor, Ragdoll::NAME));
}

register_commands!(declare);

fn declare(commands: &mut Commands) {
    commands
        .add("Attach", "Attach to the nearest bone")
        .menu(menus::RIGGING, 10)
        .when(can_attach)
        .run(attach_to_bones);
    commands
        .add("AddReach", "Add an IK target")
        .menu(menus::RIGGING, 30)
        .keywords("inverse kinematics constraint look at")
        .unless_playing()
        .when(|editor| {
            editor
                .selected()
                .take(64)
                .any(|entity| entity.has::<Bone>() && !entity.has::<Reach>())
        })
        .run(posing::unpose)
        .edit(add_reach);
    commands
        .add("AddRagdoll", "Add a ragdoll")
        .menu(menus::RIGGING, 40)
        .unless_playing()
        .when(figures::has_skeleton)
        .run(posing::unpose)
        .run(add_ragdoll);
    commands
        .add("AddHitBoxes", "Add hit boxes")
        .menu(menus::RIGGING, 50)
        .unless_playing()
        .when(figures::has_skeleton)
        .run(posing::unpose)
        .edit(add_hit_boxes)
        .run(|editor| editor.view_mut().show_colliders = true);
}
