//! Bodies, colliders, joints and queries, in 2D and in 3D.

use crate::support::rigs::*;
use crate::support::*;
use backlot_document::components::*;
use backlot_document::{Aabb, Id};
use backlot_model::edits::assets::tile_sets;
use backlot_model::edits::components::fields;
use backlot_model::edits::create::presets;
use backlot_sim::{Game, Input, Phase};
use backlot_world::World;
use glam::{Vec3, vec2, vec3};
use serde_json::json;

fn random_input(rng: &mut fastrand::Rng) -> Input {
    let held = ["jump", "crouch", "fire", "camera"]
        .into_iter()
        .filter(|_| rng.u8(..4) == 0)
        .collect::<Vec<_>>();
    ["move_x", "move_y", "look_x"]
        .iter()
        .fold(Input::holding(&held), |input, axis| {
            input.with_axis(axis, rng.f32() * 2.0 - 0.8)
        })
}

#[test]
fn a_restored_snapshot_stays_in_lockstep_for_600_ticks() {
    let heaps = Rig::both().map(|mut rig| {
        rig.floor();
        rig.character([-3.0, 0.0, 0.0]);
        let boxes = Vec::from_iter((0..40).map(|at| {
            rig.body([
                (at % 5) as f32 * 0.9 + at as f32 * 0.02,
                1.0 + at as f32 * 1.1,
                at as f32 * 0.01,
            ])
        }));
        let kinds = [JointKind::Hinge, JointKind::Rope, JointKind::Spring, JointKind::Pulley];
        for (kind, pair) in kinds.into_iter().zip(boxes.chunks(2)) {
            let wheel = Vec3::Y * 20.0 * rig.scale();
            let joint = Joint {
                kind,
                body: Some(pair[0]),
                to: Some(pair[1]),
                end: rig.scale(),
                first_wheel: wheel,
                second_wheel: wheel,
                ..Default::default()
            };
            rig.add([1.0, 3.0, 0.0], |entity| entity.with(joint));
        }
        rig.world()
    });
    let samples =
        [sample(), crate::support::spatial::courtyard()].map(|document| World::named(&document, None).unwrap());
    for (index, world) in heaps.into_iter().chain(samples).enumerate() {
        let mut game = Game::new(world);
        let mut rng = fastrand::Rng::with_seed(index as u64);
        let inputs = Vec::from_iter((0..75).flat_map(|_| vec![random_input(&mut rng); 10]));
        for input in inputs[..150].iter() {
            game.step(input);
        }
        let mut restored = game.clone();
        for (tick, input) in inputs[150..].iter().enumerate() {
            game.step(input);
            restored.step(input);
            assert_eq!(
                game.hash(),
                restored.hash(),
                "world {index}, {tick} ticks after the snapshot"
            );
            // A snapshot of a snapshot, as rewinding makes them.
            restored = if tick % 97 == 0 { restored.clone() } else { restored };
        }
    }
}

/// A box at 2, 10 on a joint at `at`, and its path and turn in degrees for five seconds.
fn hung(rig: &mut Rig, at: [f32; 3], joint: impl FnOnce(Vec3) -> Joint) -> Vec<(Vec3, f32)> {
    let body = rig.body([2.0, 10.0, 0.0]);
    let scale = rig.scale();
    rig.add(at, |entity| {
        entity.with(Joint {
            body: Some(body),
            ..joint(scale)
        })
    });
    let mut game = rig.game();
    let step = |_| {
        let at = rig.after(&mut game, body, &[], 1);
        (
            at,
            game.picture()
                .scene()
                .place(Some(body))
                .x_axis
                .truncate()
                .to_angle()
                .to_degrees(),
        )
    };
    (0..300).map(step).collect()
}

fn span(values: impl Iterator<Item = f32> + Clone) -> [f32; 2] {
    [values.clone().fold(f32::MAX, f32::min), values.fold(f32::MIN, f32::max)]
}

fn away(path: &[(Vec3, f32)], from: [f32; 3]) -> [f32; 2] {
    span(path.iter().map(|(at, _)| at.distance(from.into())))
}

#[track_caller]
fn assert_spans(got: [f32; 2], wanted: [f32; 2], within: f32) {
    assert!(
        (got[0] - wanted[0]).abs() <= within && (got[1] - wanted[1]).abs() <= within,
        "{got:?} is not {wanted:?}"
    );
}

#[test]
fn a_hinge_keeps_its_radius_its_limits_and_its_motors_speed() {
    const PIVOT: [f32; 3] = [0.0, 10.0, 0.0];
    for spatial in [false, true] {
        let free = hung(&mut Rig::new(spatial), PIVOT, |_| Joint::default());
        assert_spans(away(&free, PIVOT), [2.0, 2.0], 0.02);
        assert!(free.iter().any(|(at, _)| at.x < -1.8), "it swings");
        let limited = hung(&mut Rig::new(spatial), PIVOT, |_| Joint {
            limited: true,
            ..Default::default()
        });
        assert_spans(span(limited.iter().map(|(_, turn)| turn.abs())), [0.0, 30.0], 1.5);
        let driven = hung(&mut Rig::new(spatial), PIVOT, |_| Joint {
            motor: true,
            speed: 20.0,
            ..Default::default()
        });
        assert_close(driven[299].1, 100.0, 3.0);
        let weak = hung(&mut Rig::new(spatial), PIVOT, |_| Joint {
            motor: true,
            speed: 0.0,
            force: 100.0,
            ..Default::default()
        });
        assert!(
            weak.iter().any(|(at, _)| at.y < 9.0),
            "100 N m cannot hold 10 kg at 2 m"
        );
    }
}

#[test]
fn a_slider_keeps_to_its_line_and_stops_at_its_limit() {
    for mut rig in Rig::both() {
        let slider = |scale: Vec3| Joint {
            kind: JointKind::Slider,
            limited: true,
            limits: vec2(-1.0, 3.0) * scale.x,
            motor: true,
            speed: scale.x,
            ..Default::default()
        };
        let path = hung(&mut rig, [2.0, 10.0, 0.0], slider);
        assert!(
            path.iter()
                .all(|(at, turn)| (at.y - 10.0).abs() < 0.01 && at.z.abs() < 0.01 && turn.abs() < 0.5)
        );
        assert_spans([path[59].0.x, path[299].0.x], [3.0, 5.0], 0.06);
    }
}

#[test]
fn a_rod_keeps_its_length_a_rope_its_greatest_and_a_spring_settles() {
    const BODY: [f32; 3] = [2.0, 10.0, 0.0];
    for spatial in [false, true] {
        let tied = |kind, end: [f32; 3], length: f32| {
            let joint = |scale: Vec3| Joint {
                kind,
                end: (Vec3::from(end) - Vec3::from(BODY)) * scale,
                length: length * scale.x,
                stiffness: 1.0,
                ..Default::default()
            };
            hung(&mut Rig::new(spatial), BODY, joint)
        };
        // It begins above its anchor, so the rod is pushed on before it is pulled.
        assert_spans(
            away(&tied(JointKind::Distance, [1.0, 8.0, 0.0], 0.0), [1.0, 8.0, 0.0]),
            [5f32.sqrt(); 2],
            0.04,
        );
        let rope = away(&tied(JointKind::Rope, [1.0, 8.0, 0.0], 3.0), [1.0, 8.0, 0.0]);
        assert!(rope[0] < 1.1, "it goes slack: {rope:?}");
        assert_close(rope[1], 3.0, 0.1);
        // A spring of 1 Hz sags by g / (2π)².
        let spring = tied(JointKind::Spring, [2.0, 12.0, 0.0], 0.0);
        assert_close(10.0 - spring[299].0.y, 10.0 / std::f32::consts::TAU.powi(2), 0.02);
        assert!(
            spring.iter().any(|(at, _)| at.y < spring[299].0.y - 0.05),
            "it overshoots first"
        );
    }
}

#[test]
fn a_weld_holds_fast_and_a_wheel_turns_on_its_spring() {
    for spatial in [false, true] {
        let weld = hung(&mut Rig::new(spatial), [0.0, 10.0, 0.0], |_| Joint {
            kind: JointKind::Weld,
            ..Default::default()
        });
        assert!(away(&weld, [2.0, 10.0, 0.0])[1] < 0.02 && weld.iter().all(|(_, turn)| turn.abs() < 0.5));
        let wheel = |_| Joint {
            kind: JointKind::Wheel,
            stiffness: 1.0,
            motor: true,
            speed: 20.0,
            ..Default::default()
        };
        let wheel = hung(&mut Rig::new(spatial), [2.0, 10.0, 0.0], wheel);
        assert!(wheel.iter().all(|(at, _)| (at.x - 2.0).abs() < 0.01));
        assert_close(10.0 - wheel[299].0.y, 10.0 / std::f32::consts::TAU.powi(2), 0.02);
        assert_close(wheel[299].1, 100.0, 3.0);
    }
}

#[test]
fn a_pulley_keeps_its_ropes_length_while_the_heavier_side_sinks() {
    for (mut rig, ratio) in Rig::both()
        .into_iter()
        .flat_map(|rig| [(Rig::new(rig.scene.is_spatial()), 2.0), (rig, 1.0)])
    {
        rig.floor();
        let [heavy, light] = [0.0, 4.0].map(|x| rig.body([x, 3.0, 0.0]));
        let scale = rig.scale();
        rig.change(heavy, |entity| {
            entity.set(Body {
                mass: 20.0,
                ..Default::default()
            })
        });
        let [end, first_wheel, second_wheel] =
            [vec3(4.0, 0.0, 0.0), vec3(0.0, 9.0, 0.0), vec3(4.0, 9.0, 0.0)].map(|at| at * scale);
        let pulley = Joint {
            kind: JointKind::Pulley,
            body: Some(heavy),
            to: Some(light),
            end,
            first_wheel,
            second_wheel,
            ratio,
            ..Default::default()
        };
        rig.add([0.0, 3.0, 0.0], |entity| entity.with(pulley));
        let mut game = rig.game();
        for _ in 0..400 {
            let [a, b] = [rig.after(&mut game, heavy, &[], 1).y, rig.at(&game, light).y];
            assert!(
                (3.0 - a) + ratio * (3.0 - b) < 0.15,
                "the rope has stretched: {a} and {b}"
            );
        }
        assert_spans(
            [rig.at(&game, heavy).y, rig.at(&game, light).y],
            [0.5, 3.0 + 2.5 / ratio],
            0.05,
        );
    }
}

#[test]
fn contacts_and_sensors_begin_stay_and_end() {
    for mut rig in Rig::both() {
        let floor = rig.floor();
        let sensor = rig.solid([0.0, 3.0, 0.0], [4.0, 1.0, 4.0]);
        let body = rig.body([0.0, 5.0, 0.0]);
        let walker = rig.character([5.0, 0.0, 0.0]);
        let gate = rig.solid([8.0, 1.0, 0.0], [1.0; 3]);
        for id in [sensor, gate] {
            rig.surface(id, "sensor", true);
        }
        let mut game = rig.game();
        let mut events = Vec::new();
        for _ in 0..120 {
            rig.after(&mut game, body, &["right"], 1);
            events.extend(game.contacts());
        }
        let phases = |a: Id, b: Id| {
            let between = events
                .iter()
                .filter(|event| event.entities.contains(&a) && event.entities.contains(&b));
            let mut phases = Vec::from_iter(between.map(|event| (event.sensor, event.phase)));
            phases.dedup();
            phases
        };
        let passing = [Phase::Begin, Phase::Stay, Phase::End].map(|phase| (true, phase));
        assert_eq!([phases(body, sensor), phases(walker, gate)], [passing; 2]);
        assert_eq!(
            [phases(body, floor), phases(walker, floor)],
            [[(false, Phase::Begin), (false, Phase::Stay)]; 2]
        );
    }
}

#[test]
fn layers_that_are_apart_pass_through_each_other_and_queries_heed_them() {
    for mut rig in Rig::both() {
        (rig.settings.layers, rig.settings.apart) = (
            vec!["ghost".into(), "glass".into()],
            vec![["glass".into(), "ghost".into()]],
        );
        let floor = rig.floor();
        let shelf = rig.solid([0.0, 2.5, 0.0], [10.0, 1.0, 4.0]);
        let [ghost, plain] = [-2.0, 2.0].map(|x| rig.body([x, 5.0, 0.0]));
        rig.surface(shelf, "layer", "glass");
        rig.surface(ghost, "layer", "ghost");
        let mut game = rig.game();
        let scale = rig.scale();
        assert_spans(
            [rig.after(&mut game, ghost, &[], 120).y, rig.at(&game, plain).y],
            [0.5, 3.5],
            0.03,
        );

        let mut cast = |x: f32, radius: f32, layer| {
            let hit = game
                .cast(
                    [vec3(x, 9.0, 0.0) * scale, vec3(x, -9.0, 0.0) * scale],
                    radius * scale.x,
                    layer,
                )
                .unwrap();
            (hit.entity, (hit.distance / scale.x * 10.0).round() / 10.0)
        };
        assert_eq!(
            [cast(0.0, 0.0, ""), cast(0.0, 0.0, "ghost"), cast(0.0, 0.5, "")],
            [(shelf, 6.0), (floor, 9.0), (shelf, 5.5)]
        );
        assert_eq!(cast(1.2, 1.0, "").0, plain);
        assert_eq!(
            game.overlapping(
                Aabb::spanning(vec3(-3.0, 0.2, -1.0) * scale, vec3(3.0, 1.5, 1.0) * scale),
                ""
            ),
            [ghost]
        );
    }
}

#[test]
fn friction_holds_on_a_slope_ice_does_not_and_a_ball_bounces() {
    for spatial in [false, true] {
        let slid = |friction: f32| {
            let mut rig = Rig::new(spatial);
            let floor = rig.floor();
            let body = rig.body([-0.34, 0.44, 0.0]);
            for id in [floor, body] {
                rig.tilt(id, 20.0);
            }
            rig.surface(floor, "friction", friction);
            -0.34 - rig.after(&mut rig.game(), body, &[], 120).x
        };
        assert!(slid(1.0).abs() < 0.1 && slid(0.1) > 4.0, "{} {}", slid(1.0), slid(0.1));

        let mut rig = Rig::new(spatial);
        let _ = rig.floor();
        let ball = rig.body([0.0, 5.5, 0.0]);
        rig.surface(ball, "shape", if spatial { "sphere" } else { "circle" });
        rig.surface(ball, "bounce", 0.8);
        assert_close(
            span(rig.run(&mut rig.game(), ball, &[], 140)[70..].iter().map(|at| at.y))[1],
            0.5 + 5.0 * 0.64,
            0.3,
        );
    }
}

#[test]
fn a_concave_polygon_and_a_chain_are_cups_and_a_hull_has_a_lid() {
    for (shape, rests_at) in [("polygon", 1.5), ("chain", 1.5), ("hull", 4.5)] {
        let mut rig = Rig::new(false);
        let cup = rig.solid([0.0; 3], [1.0; 3]);
        let body = rig.body([0.0, 6.0, 0.0]);
        rig.surface(cup, "shape", shape);
        rig.surface(
            cup,
            "points",
            json!([
                [-48, 0],
                [-48, -64],
                [-32, -64],
                [-32, -16],
                [32, -16],
                [32, -64],
                [48, -64],
                [48, 0]
            ]),
        );
        assert_close(rig.after(&mut rig.game(), body, &[], 120).y, rests_at, 0.03);
    }
}

#[test]
fn a_models_mesh_is_its_triangles_and_its_hull_wraps_them() {
    for (shape, rests_at) in [(SolidShape::Mesh, 1.0), (SolidShape::Hull, 2.0)] {
        let mut rig = Rig::new(true);
        let steps = Block {
            shape: BlockShape::Stairs,
            steps: 2,
            size: vec3(4.0, 2.0, 4.0),
            ..Default::default()
        };
        rig.add([0.0; 3], |entity| {
            entity.with(steps).with(Collider3d {
                shape,
                ..Default::default()
            })
        });
        let hit = rig
            .game()
            .cast([vec3(0.0, 9.0, 0.01), vec3(0.0, -1.0, 0.01)], 0.0, "")
            .unwrap();
        assert_close(hit.point.y, rests_at, 0.02);
    }
}

#[test]
fn a_box_slides_over_tile_seams_and_a_tile_layer_can_be_a_body() {
    let mut editor = crate::gameplay::stepping::level(&[[0, 10, 200, 10]]);
    tile_sets::preview_tile_set(&mut editor, &tile_set(), |set| {
        set.edit_tile(tile(4, 2), |tile| tile.friction = 0.0)
    });
    editor.commit("Ice");
    editor.submit(fields::add_component(&editor, "Fire"));
    presets::add(&mut editor, backlot_model::Preset::Crate);
    fields::preview_field(&mut editor, "Transform", "position", |_| json!(cell(4, 9)));
    editor.commit("Place");
    editor.choose(editor.id("Ground"));
    presets::add(&mut editor, backlot_model::Preset::TileLayer);
    editor.drag(cell(-1, 2), cell(1, 2));
    editor.submit(fields::add_component(&editor, "Body"));

    let mut game = crate::gameplay::stepping::start(&editor);
    let id = editor.id("Crate");
    crate::gameplay::stepping::hold(&mut game, &["fire"], 1);
    let path = Vec::from_iter((0..1500).map(|_| (game.step(&Input::default()), game.position(id).unwrap()).1));
    // 40 N s on 10 kg is 4 m/s.
    assert!(
        path.windows(2)
            .all(|step| (step[1].x - step[0].x - 64.0 / 60.0).abs() < 0.02 && (step[1].y - 152.0).abs() < 0.3),
        "{:?}",
        path[1499]
    );
    assert_close(game.position(editor.id("Tile layer")).unwrap().y, 7.0 * 16.0, 0.3);
}
