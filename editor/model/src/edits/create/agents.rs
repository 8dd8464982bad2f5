//! New agents.

use super::adding;
use crate::editor::Editor;
use crate::edits::assets::{art_scale, starters};
use crate::edits::components::furnishing;
use crate::edits::placement::{self, empty_at};
use crate::edits::project::navmesh;
use crate::state::play;
use crate::viewport::space;
use backlot_document::components::{
    Agent, Block, BlockShape, Mind, MindKind, Navigation, Path, Poses, Traits, Transform3d,
};
use backlot_document::{Color, Entity, Id, Ray};
use backlot_sim::components::{Fate, Health};
use glam::{Vec3, vec3};

/// The middle of the view, or open ground near that if an agent or a character stands there. A step aside is not enough: a
/// predator would begin on top of its prey, or beyond a wall.
fn room_for_agent(editor: &Editor) -> Vec3 {
    let middle = placement::middle_of_view(editor);
    let (across, up) = art_scale::metre_axes(editor);
    let Some(scene) = editor.scene() else { return middle };
    let others: Vec<_> = scene
        .entities()
        .filter(|entity| entity.has::<Agent>() || play::is_steered(entity))
        .map(|entity| Vec3::from(scene.place(Some(entity.id)).translation))
        .collect();
    let within = |at: Vec3, metres: f32| {
        others
            .iter()
            .copied()
            .find(|other| other.distance(at) < metres * up.length())
    };
    let Some(taken) = within(middle, 2.5) else {
        return middle;
    };
    let is_level = |id: Id| !scene.lineage(id).any(|entity| entity.has_trait(Traits::FIGURE));
    let ground = |way: Vec3| {
        if !editor.is_spatial() {
            return Some(taken + across * way.x + up * way.z);
        }
        let eye = taken + Vec3::Y;
        let wall = space::cast(
            editor,
            Ray {
                origin: eye,
                direction: way.normalize(),
            },
            is_level,
        );
        let floor = space::cast(
            editor,
            Ray {
                origin: eye + way,
                direction: Vec3::NEG_Y,
            },
            is_level,
        )?;
        (floor.distance < 2.0 && wall.is_none_or(|hit| hit.distance > way.length() + 0.5)).then_some(floor.point)
    };
    let ways = [4.0, 2.0]
        .into_iter()
        .flat_map(|far| [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(|way| way * far));
    ways.filter_map(ground)
        .find(|at| within(*at, 1.5).is_none())
        .unwrap_or(taken)
}

pub(super) fn add_agent(editor: &mut Editor, kind: MindKind) {
    let [id, body, visor, route] = [(); 4].map(|()| editor.fresh_id());
    let middle = room_for_agent(editor);
    let navigation = navmesh::missing_navigation(editor);
    let sprite = (!editor.is_spatial()).then(|| starters::starter_sprite(editor, "beetle"));
    let Some(scene) = editor.scene() else {
        return;
    };
    let Navigation { radius, height, .. } = furnishing::navigation_settings(editor);
    let (name, tint) = match kind {
        MindKind::Predator => ("Predator", [0xff, 0x60, 0x50, 0xff]),
        MindKind::Prey => ("Prey", [0x80, 0xe0, 0x90, 0xff]),
        MindKind::Patrol => ("Guard", [0xc0, 0x80, 0xff, 0xff]),
        _ => ("Wanderer", [0xff, 0xd8, 0x70, 0xff]),
    };
    let mind = Mind {
        kind,
        route: (kind == MindKind::Patrol).then_some(route),
        ..Mind::default()
    };
    let is_prey = kind == MindKind::Prey;
    let agent = if is_prey {
        Agent {
            run: 3.8,
            sight_angle: 260.0,
            ..Agent::default()
        }
    } else {
        Agent::default()
    };
    let mut entity = empty_at(scene, id, name, middle).with(agent).with(mind);
    let mut also: Vec<Entity> = navigation.into_iter().collect();
    furnishing::fit_agent(editor, &mut entity);
    if is_prey {
        entity.set(Health {
            full: 1,
            at_zero: Fate::Stay,
            ..Health::default()
        });
    }
    let part = |(part_id, parent): (Id, Id), name: &str, at: Vec3, block: Block| {
        let mut part = Entity::new(part_id, name)
            .with(Transform3d::at(at).rounded())
            .with(Block {
                texture_size: 0.0,
                solid: false,
                ..block
            });
        part.parent = Some(parent);
        part
    };
    match sprite {
        Some(sprite) => {
            entity = entity.with(sprite).with(Poses {
                run: glam::uvec2(0, 1),
                rate: 8.0,
                ..Poses::default()
            })
        }
        None => {
            let trunk = Block {
                shape: BlockShape::Cylinder,
                size: vec3(2.0 * radius, height, 2.0 * radius),
                tint: Color(tint),
                ..Block::default()
            };
            let eyes = Block {
                size: vec3(1.4 * radius, height / 10.0, radius),
                tint: Color([0x30, 0x38, 0x50, 0xff]),
                ..Block::default()
            };
            also.extend([
                part((body, id), "Body", Vec3::ZERO, trunk),
                part((visor, body), "Visor", vec3(0.0, 0.8 * height, -0.65 * radius), eyes),
            ]);
        }
    }
    if kind == MindKind::Patrol {
        let path = Path {
            points: vec![Vec3::ZERO, Vec3::X * art_scale::metre(editor) * 5.0],
            ..Path::default()
        };
        also.push(placement::under_default_parent(
            editor,
            empty_at(scene, route, editor.free_entity_name("Route"), middle).with(path),
        ));
    }
    if kind == MindKind::Predator {
        also.extend(furnishing::characters_given_health(editor));
    }
    editor.submit(adding::add_entity(editor, entity, also));
}
