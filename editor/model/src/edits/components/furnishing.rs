//! Adds a component with all that it needs, fitted to its entity and its scene.

use super::{fitting, meshing};
use crate::editor::{Editor, keyframes};
use crate::edits::assets::art_scale;
use crate::state::play::{self, is_steered};
use crate::viewport::framing;
use backlot_document::components::{
    Agent, Animator, Bar, Body, BodyKind, Bone, Collider, Collider3d, ColliderShape, Deform, DrawnShape, Flipbook,
    FollowPath, GridMover, Ground, HitBox, Joint, Mover, Navigation, Path, Platformer, Poses, Ragdoll, Rules,
    SolidShape, Sprite, TileLayer, TopDown, Traits, Ways,
};
use backlot_document::{ComponentType, Entity, Image};
use backlot_sim::components::{Damage, Door, Fate, Health, Melee, Pickup, Switch};
use backlot_sim::navigation_of;
use backlot_world::sprite_rect;
use glam::{UVec2, Vec2, Vec3, uvec2, vec3};

/// Adds a component and what it needs. Each starts out fitted to what the entity already shows, and with its handles
/// clear of the entity's own.
pub(crate) fn furnish(editor: &Editor, entity: &mut Entity, name: &str) {
    let Some(descriptor) = editor.document().registry().get(name) else {
        return;
    };
    if entity.component(name).is_some() {
        return;
    }
    entity.insert(descriptor.default.clone());
    art_scale::scale_fields(entity, art_scale::art_scale(editor), Some(name));
    for needed in descriptor.needs(editor.scene().map(|scene| scene.kind).unwrap_or_default()) {
        furnish(editor, entity, needed);
    }
    fit_behaviour(editor, entity, name);
    fit_physics(editor, entity, name);
    fit_animation(editor, entity, name);
    super::drawings::fit_drawing(editor, entity, name);
}

/// Whether it shows something in 2D that a collider can be fitted to.
fn has_flat_picture(editor: &Editor, entity: &Entity) -> bool {
    entity.has::<Sprite>() || (entity.has::<DrawnShape>() && !editor.is_spatial())
}

fn fit_physics(editor: &Editor, entity: &mut Entity, name: &str) {
    let sensor = entity.has_trait(Traits::WANTS_SENSOR);
    let (right, up) = art_scale::metre_axes(editor);
    match name {
        Collider::NAME => {
            let mut collider = Collider {
                sensor,
                ..Collider::default()
            };
            if let Some(sprite) = entity.get::<Sprite>() {
                let rect = sprite_rect(sprite, editor.document());
                collider.size = rect.size();
                collider.offset = rect.centre();
            } else if entity.has::<Ground>() {
                collider.shape = ColliderShape::Path;
            } else if let Some(shape) = entity.get::<DrawnShape>() {
                super::drawings::fit_collider(shape, &mut collider);
            }
            entity.set(collider);
            // It leaves out the clear margin of a picture.
            fitting::fit_collider(editor, entity, false);
        }
        Collider3d::NAME => {
            entity.set(Collider3d {
                sensor,
                ..Collider3d::default()
            });
            fitting::fit_collider(editor, entity, false);
        }
        // In 3D, what shows is solid by itself.
        Body::NAME | Mover::NAME if has_flat_picture(editor, entity) => furnish(editor, entity, Collider::NAME),
        // Its first rule waits for a touch, which a bare sprite would never feel.
        Rules::NAME if entity.has::<Sprite>() && !entity.has::<Collider>() => {
            furnish(editor, entity, Collider::NAME);
            entity.set_field(Collider::NAME, "sensor", true.into()).ok();
        }
        Ground::NAME => furnish(editor, entity, Collider::NAME),
        Agent::NAME => fit_agent(editor, entity),

        GridMover::NAME => fit_into_cell(editor, entity),
        HitBox::NAME => {
            let tip = entity.get::<Bone>().map_or(right, |bone| bone.tip);
            let size = (tip.abs().max(Vec3::splat(tip.length() * 0.4)) * 1e3).round() / 1e3;
            entity.set(HitBox {
                part: entity.name.to_lowercase(),
                size,
                offset: tip / 2.0,
                damage: 1.0,
            });
        }
        Ragdoll::NAME => make_hittable(editor, entity),
        Joint::NAME => entity.set(Joint {
            end: right * 4.0,
            first_wheel: up * 4.0,
            second_wheel: (up + right) * 4.0,
            ..Joint::default()
        }),
        _ => {}
    }
    if name == Body::NAME && keyframes::is_moved_by_keys(editor, entity) {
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

/// A grid mover that filled its cell would touch what lies in the next.
pub(super) fn fit_into_cell(editor: &Editor, entity: &mut Entity) {
    let mut layers = editor.world().into_iter().flat_map(|world| world.all::<TileLayer>());
    let cell = layers
        .next()
        .map_or(TileLayer::default().cell_size, |(_, layer)| layer.cell_size);
    let most = cell.as_vec2() * 0.75 / entity.transform().scale.abs().max(Vec2::splat(0.01));
    if let Some(collider) = entity.get::<Collider>() {
        entity.set(Collider {
            size: collider.size.min(most),
            offset: Vec2::ZERO,
            ..collider.clone()
        });
    }
}

fn fit_animation(editor: &Editor, entity: &mut Entity, name: &str) {
    let (right, _) = art_scale::metre_axes(editor);
    let sheet = entity
        .get::<Sprite>()
        .and_then(|sprite| editor.document().image(sprite.image.as_ref()?));
    match (name, sheet) {
        (Poses::NAME, Some(sheet)) => entity.set(poses_for(entity, sheet)),
        (TopDown::NAME | Platformer::NAME, Some(sheet)) if sheet.frame_count() > 1 && !is_animated(entity) => {
            furnish(editor, entity, Poses::NAME);
        }
        (Flipbook::NAME, Some(sheet)) => entity.set(Flipbook {
            clip: sheet
                .settings()
                .clips
                .first()
                .map(|clip| clip.name.clone())
                .unwrap_or_default(),
            frames: uvec2(0, sheet.frame_count() - 1),
            ..Flipbook::default()
        }),
        (Bone::NAME, _) => entity.set(Bone {
            tip: right,
            ..Bone::default()
        }),
        (Path::NAME, _) => entity.set(Path {
            points: vec![Vec3::ZERO, right * 4.0],
            ..Path::default()
        }),
        (FollowPath::NAME, _) => entity.set(FollowPath {
            speed: 2.0 * right.x,
            ..FollowPath::default()
        }),
        (Deform::NAME, _) => {
            if let Some(mesh) = meshing::mesh_for(editor, entity) {
                entity.set(mesh);
            }
        }
        _ => {}
    }
}

fn is_animated(entity: &Entity) -> bool {
    entity.has::<Flipbook>() || entity.has::<Animator>()
}

pub(crate) fn navigation_settings(editor: &Editor) -> Navigation {
    editor
        .world()
        .and_then(|world| navigation_of(world))
        .map(|(_, navigation)| navigation.clone())
        .unwrap_or_default()
}

/// The collider of an agent, which is as large as the navmesh allows.
pub(crate) fn fit_agent(editor: &Editor, entity: &mut Entity) {
    let Navigation { radius, height, .. } = navigation_settings(editor);
    if editor.is_spatial() {
        let size = vec3(2.0 * radius, height, 2.0 * radius);
        let offset = Vec3::Y * height / 2.0;
        entity.set(Collider3d {
            shape: SolidShape::Capsule,
            size,
            offset,
            ..Collider3d::default()
        });
    } else {
        let scale = if entity.has::<Sprite>() {
            entity.transform().scale.x.abs()
        } else {
            art_scale::art_scale(editor)
        };
        let size = Vec2::splat((2.0 * radius * art_scale::metre(editor) / scale.max(0.01)).round());
        entity.set(Collider {
            size,
            ..Collider::default()
        })
    }
}

/// The Health of what Fire is to knock down.
pub(crate) fn target_health() -> Health {
    Health {
        full: 1,
        grace: 0.0,
        at_zero: Fate::Stay,
        tally: "targets".into(),
        when_all: "won".into(),
        ..Health::default()
    }
}

/// Hazards and health bars would do nothing for a character that cannot be hurt.
pub(crate) fn characters_given_health(editor: &Editor) -> Vec<Entity> {
    let all = editor.scene().into_iter().flat_map(|scene| scene.entities());
    let unhurt = all.filter(|entity| is_steered(entity) && !entity.has::<Health>());
    unhurt
        .map(|entity| {
            let mut entity = Entity::clone(entity);
            furnish(editor, &mut entity, Health::NAME);
            entity
        })
        .collect()
}

/// The same for a character that comes after them.
pub(crate) fn give_health_if_needed(editor: &Editor, entity: &mut Entity) {
    let needs = |entity: &Entity| entity.has::<Damage>() || entity.has::<Bar>();
    if is_steered(entity)
        && editor
            .scene()
            .is_some_and(|scene| scene.entities().any(|other| needs(other)))
    {
        furnish(editor, entity, Health::NAME);
    }
}

fn is_under_a_character(editor: &Editor, entity: &Entity) -> bool {
    let parent = editor.scene().zip(entity.parent);
    parent.is_some_and(|(scene, parent)| scene.lineage(parent).any(|above| is_steered(above)))
}

/// Fits a behaviour that has just been added to the entity and the scene.
fn fit_behaviour(editor: &Editor, entity: &mut Entity, name: &str) {
    let last = |wanted: fn(&Entity) -> Option<&String>| {
        editor
            .scene()?
            .descendants(None)
            .filter_map(|other| wanted(other))
            .filter(|name| *name != "won")
            .last()
            .cloned()
    };
    match name {
        Health::NAME if is_steered(entity) => entity.set(Health {
            variable: "health".into(),
            at_zero: Fate::Respawn,
            ..Health::default()
        }),
        // What no player steers is an enemy, whose rules say when it swings.
        Melee::NAME if !is_steered(entity) && !is_under_a_character(editor, entity) => entity.set(Melee {
            action: String::new(),
            only_characters: true,
            wind_up: 0.3,
            ..Melee::default()
        }),
        Melee::NAME => entity.set(Melee {
            stands_still: entity.has::<TopDown>(),
            ..Melee::default()
        }),
        Door::NAME => {
            let key = || {
                last(|other| Some(&other.get::<Pickup>()?.variable).filter(|name| name.contains("key"))).map(
                    |variable| Door {
                        variable,
                        needs_a_key: true,
                        ..Door::default()
                    },
                )
            };
            let switched = last(|other| Some(&other.get::<Switch>()?.variable)).map(|variable| Door {
                variable,
                ..Door::default()
            });
            entity.set(switched.or_else(key).unwrap_or_default());
        }
        _ => {}
    }
    if Traits::of(name).contains(Traits::WANTS_COLLIDER) && has_flat_picture(editor, entity) {
        furnish(editor, entity, Collider::NAME);
    }
}

/// Makes a figure that is no character a target which counts for nothing, with a box round it for shots to hit.
fn make_hittable(editor: &Editor, entity: &mut Entity) {
    let Some(scene) = editor.scene() else { return };
    if scene
        .lineage(entity.id)
        .any(|above| play::is_steered(above) || above.has::<Health>())
    {
        return;
    }
    let bounds = framing::branch_extent(editor, entity.id);
    let local = bounds.map(|bounds| bounds.transformed(&scene.place(Some(entity.id)).inverse()));
    let Some(bounds) = local.filter(|bounds| bounds.size().is_finite()) else {
        return;
    };
    let least = art_scale::metre(editor) * Vec3::splat(0.1);
    let [size, offset] = [bounds.size().max(least), bounds.centre()].map(|sides| (sides * 1e3).round() / 1e3);
    entity.set(Health {
        tally: String::new(),
        when_all: String::new(),
        ..target_health()
    });
    if entity.has_trait(Traits::COLLIDER) {
        return;
    }
    if scene.is_spatial() {
        entity.set(Collider3d {
            size,
            offset,
            ..Collider3d::default()
        });
    } else {
        entity.set(Collider {
            size: size.truncate(),
            offset: offset.truncate(),
            ..Collider::default()
        });
    }
}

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
    let idle = run_of(&["idle", "stand"]).unwrap_or_default();
    let run = run_of(&["run", "walk"]);
    let jump = run_of(&["jump"]).unwrap_or(idle).x;
    let count = sheet.grid_count();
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
            let attack = run_of(&["attack", "swing", "slash", "punch"]);
            let hurt = run_of(&["hurt", "hit", "damage"]);
            Poses {
                has_attack: attack.is_some(),
                attack: attack.unwrap_or_default(),
                has_hurt: hurt.is_some(),
                hurt: hurt.unwrap_or_default(),
                idle,
                run,
                jump,
                fall: run_of(&["fall"]).map_or(jump, |frames| frames.x),
                ..Poses::default()
            }
        }
    }
}
