//! The ready characters among colliders and bodies.

use crate::support::rigs::*;
use backlot_document::components::*;
use backlot_sim::components::{Fate, Health};
use backlot_sim::{Input, Variable, jump_arc};
use glam::{Vec2, Vec3, vec2};

/// Each room is a ring of paper-thin walls that only just meet, so that it has corners, sharp ones too.
#[test]
fn at_top_speed_a_character_never_passes_a_wall_or_a_corner_at_any_angle() {
    const RADIUS: f32 = 6.0;
    for (kind, sides) in ["top-down", "platformer", "walker"]
        .into_iter()
        .flat_map(|kind| [3, 4, 7].map(|sides| (kind, sides)))
    {
        let mut rig = Rig::new(kind == "walker");
        let normals = Vec::from_iter(
            (0..sides).map(|side| Vec2::from_angle(std::f32::consts::TAU * side as f32 / sides as f32 + 0.3)),
        );
        let length = 2.0 * RADIUS * (std::f32::consts::PI / sides as f32).tan();
        for normal in &normals {
            let at = normal * RADIUS;
            let degrees = normal.to_angle().to_degrees();
            if kind == "walker" {
                let wall = Block {
                    size: Vec3::new(0.02, 30.0, length),
                    ..Default::default()
                };
                rig.add([at.x, -1.0, at.y], |entity| {
                    entity.clone().with(wall).with(Transform3d {
                        rotation: Vec3::Y * -degrees,
                        ..entity.transform3d()
                    })
                });
            } else {
                let wall = rig.solid([at.x, at.y, 0.0], [0.04, length, 1.0]);
                rig.tilt(wall, degrees);
            }
        }
        (kind == "walker").then(|| rig.floor());
        let id = rig.character([0.0; 3]);
        // The most that the Inspector allows.
        rig.change(id, |entity| match kind {
            "walker" => entity.set(Walker {
                speed: 500.0,
                speed_up: 0.0,
                ..Default::default()
            }),
            "platformer" => entity.set(Platformer {
                speed: 5000.0,
                speed_up: 0.0,
                jump_height: 5000.0,
                ..Default::default()
            }),
            _ => {
                entity.remove("Platformer");
                entity.set(TopDown {
                    speed: 5000.0,
                    speed_up: 0.0,
                    ..Default::default()
                });
            }
        });
        let start = rig.game();
        let mut reached = 0.0f32;
        for degrees in 0..360 {
            let mut game = start.clone();
            for tick in 0..16 {
                let way = Vec2::from_angle((degrees as f32 + if tick < 10 { 0.0 } else { 100.0 }).to_radians());
                let input = Input::holding(if tick > degrees % 8 { &["jump"] } else { &[] });
                game.step(&input.with_axis("move_x", way.x).with_axis("move_y", way.y));
                let at = rig.at(&game, id);
                let middle = if kind == "walker" {
                    vec2(at.x, at.z)
                } else {
                    vec2(at.x, at.y + 0.9)
                };
                let out = normals.iter().map(|normal| normal.dot(middle)).fold(0.0, f32::max);
                assert!(
                    out < RADIUS - 0.33,
                    "a {kind} at {degrees}° got to {at} of a room with {sides} sides"
                );
                reached = reached.max(out);
            }
        }
        assert!(reached > RADIUS - 1.0);
    }
}

#[test]
fn coyote_time_and_the_jump_buffer_forgive_a_little() {
    for mut rig in Rig::both() {
        rig.solid([-4.0, -0.5, 0.0], [10.0, 1.0, 4.0]);
        let id = rig.character([0.0, 0.1, 0.0]);
        let rises = |path: Vec<Vec3>| path.iter().any(|at| at.y > 1.0);
        let leaves = rig
            .run(&mut rig.game(), id, &["right"], 60)
            .iter()
            .position(|at| at.x > 1.0 && at.y < -0.4)
            .unwrap();
        let late = |ticks: usize| {
            let mut game = rig.game();
            rig.run(&mut game, id, &["right"], ticks);
            rises(rig.run(&mut game, id, &["right", "jump"], 40))
        };
        assert!(late(24) && !late(leaves), "it is off the edge after 20 ticks");

        rig.change(id, |entity| {
            entity
                .set_field(
                    if entity.has::<Walker>() {
                        "Transform3d"
                    } else {
                        "Transform"
                    },
                    "position",
                    if entity.has::<Walker>() {
                        serde_json::json!([0, 0.8, 0])
                    } else {
                        serde_json::json!([0, -12.8])
                    },
                )
                .unwrap()
        });
        // It lands after 24 ticks.
        let early = |ticks: usize| {
            let mut game = rig.game();
            rig.run(&mut game, id, &[], ticks);
            rises(rig.run(&mut game, id, &["jump"], 60))
        };
        assert!(early(21) && !early(12));
    }
}

#[test]
fn a_moving_platform_carries_and_a_crate_is_pushed() {
    for mut rig in Rig::both() {
        rig.floor();
        let platform = rig.solid([0.0, 2.5, 0.0], [3.0, 1.0, 3.0]);
        let to = Vec3::new(6.0, 3.0, 0.0) * rig.scale();
        rig.change(platform, |entity| {
            entity.set(Mover {
                to,
                ..Default::default()
            })
        });
        let rider = rig.character([0.0, 3.05, 0.0]);
        let mut game = rig.game();
        for _ in 0..300 {
            let gap = rig.after(&mut game, rider, &[], 1) - rig.at(&game, platform);
            assert!(gap.abs_diff_eq(Vec3::Y * 0.52, 0.06), "{gap} at tick {}", game.ticks());
            assert!(game.ticks() != 165 || rig.at(&game, platform).abs_diff_eq(Vec3::new(6.0, 5.5, 0.0), 0.01));
        }
    }
    for (mass, moves) in [(10.0, true), (2000.0, false)] {
        for mut rig in Rig::both() {
            let _ = rig.floor();
            let id = rig.character([0.0; 3]);
            let load = rig.body([2.0, 0.5, 0.0]);
            rig.change(load, |entity| {
                entity.set(Body {
                    mass,
                    ..Default::default()
                })
            });
            let mut game = rig.game();
            let at = rig.after(&mut game, id, &["right"], 180);
            assert!(
                (at.x > 5.0) == moves && (at.x < 1.3) != moves && rig.at(&game, load).x > at.x + 0.7,
                "{at} with {mass} kg"
            );
        }
    }
}

#[test]
fn a_see_saw_tips_under_the_character() {
    for mut rig in Rig::both() {
        let _ = rig.floor();
        let plank = rig.solid([0.0, 2.0, 0.0], [6.0, 0.3, 2.0]);
        rig.change(plank, |entity| {
            entity.set(Body {
                mass: 40.0,
                ..Default::default()
            });
            entity.set(Joint {
                limited: true,
                limits: vec2(-15.0, 15.0),
                ..Default::default()
            });
        });
        let id = rig.character([2.0, 2.2, 0.0]);
        let mut game = rig.game();
        let at = rig.after(&mut game, id, &[], 180);
        assert!((at.x - 2.0).abs() < 0.3 && (1.55..1.8).contains(&at.y), "{at}");
        let at = rig
            .run(&mut game, id, &["left"], 48)
            .pop()
            .map(|_| rig.after(&mut game, id, &[], 180))
            .unwrap();
        assert!(at.x < -1.0 && (1.4..2.0).contains(&at.y), "{at}");
    }
}

#[test]
fn a_ladder_is_climbed_stood_on_and_climbed_down() {
    let mut rig = Rig::new(false);
    let _ = rig.floor();
    let ladder = rig.solid([0.0, 2.5, 0.0], [1.0, 5.0, 1.0]);
    let id = rig.character([0.0; 3]);
    rig.surface(ladder, "ladder", true);
    let mut game = rig.game();
    let halfway = rig.after(&mut game, id, &["up"], 30).y;
    assert!(
        halfway > 1.9 && rig.after(&mut game, id, &[], 30).y == halfway,
        "it hangs on at {halfway}"
    );
    rig.after(&mut game, id, &["up"], 90);
    assert_close(rig.after(&mut game, id, &[], 30).y, 5.0, 0.05);
    assert_close(rig.after(&mut game, id, &["down"], 120).y, 0.0, 0.05);
}

#[test]
fn the_drawn_arc_is_the_jump_that_is_made() {
    let mut rig = Rig::new(false);
    let _ = rig.floor();
    let id = rig.character([0.0; 3]);
    for held in [true, false] {
        let arc = jump_arc(&rig.world(), id, held);
        let mut game = rig.game();
        let start = rig.after(&mut game, id, &["right"], 30);
        let mut path = rig.run(&mut game, id, &["right", "jump"], if held { 70 } else { 1 });
        path.extend(rig.run(&mut game, id, &["right"], 40));
        let in_air = Vec::from_iter(arc[1..].iter().take_while(|at| at.y < 0.0).zip(path));
        assert!(
            in_air.len() > 20
                && in_air
                    .iter()
                    .all(|(drawn, made)| drawn.distance(((made - start) * rig.scale()).truncate()) < 0.1)
        );
    }
}

#[test]
fn a_walker_takes_stairs_slides_along_walls_crouches_and_flies() {
    let mut rig = Rig::new(true);
    let stairs = Block {
        shape: BlockShape::Stairs,
        size: Vec3::new(2.0, 2.0, 3.0),
        ..Default::default()
    };
    let _ = rig.floor();
    let _ = rig.add([0.0, 0.0, -3.5], |entity| entity.with(stairs));
    let id = rig.character([0.0; 3]);
    rig.solid([0.0, 1.0, -7.0], [2.0, 2.0, 4.0]);
    rig.solid([-3.0, 2.0, 20.0], [1.0, 4.0, 60.0]);
    rig.solid([8.0, 1.8, 0.0], [8.0, 1.0, 4.0]);
    assert_close(rig.after(&mut rig.game(), id, &["up"], 100).y, 2.0, 0.03);

    let slid = rig.after(&mut rig.game(), id, &["left", "down"], 120);
    assert!((slid.x + 2.15).abs() < 0.03 && slid.z > 6.3, "{slid}");

    let mut game = rig.game();
    assert!(rig.after(&mut game, id, &["right"], 90).x < 3.8, "the beam is 1.3 m up");
    assert!(rig.after(&mut game, id, &["right", "crouch"], 90).x > 6.0);
    let before = rig.at(&game, id);
    let under = rig.after(&mut game, id, &["right"], 30);
    assert!(
        under.y.abs() < 0.03 && (under.x - before.x - 1.25).abs() < 0.1,
        "it stays low and slow under the beam: {under}"
    );

    let mut game = rig.game();
    rig.after(&mut game, id, &["fly"], 1);
    let flown = rig.after(&mut game, id, &["left"], 60);
    assert!(flown.x < -8.0 && rig.after(&mut game, id, &["jump"], 30).y > 3.0);

    let mut game = rig.game();
    for _ in 0..30 {
        game.step(&Input::default().with_axis("look_x", 1.0));
    }
    assert!(
        rig.after(&mut game, id, &["up"], 30)
            .normalize()
            .abs_diff_eq(Vec3::X, 0.02),
        "half a second turns it a quarter right"
    );
}

#[test]
fn fire_reports_what_it_hits_and_the_last_target_wins() {
    for mut rig in Rig::both() {
        let _ = rig.floor();
        let gun = rig.add([0.0, 0.5, 0.0], |entity| {
            entity.with(Fire {
                push: 0.0,
                ..Default::default()
            })
        });
        rig.change(gun, |entity| {
            if entity.has::<Transform3d>() {
                entity.set(Transform3d {
                    rotation: Vec3::Y * -90.0,
                    ..entity.transform3d()
                });
            }
        });
        let target = rig.body([5.0, 0.5, 0.0]);
        rig.change(target, |entity| {
            entity.set(Health {
                full: 1,
                at_zero: Fate::Stay,
                tally: "targets".into(),
                when_all: "won".into(),
                ..Default::default()
            })
        });
        let mut game = rig.game();
        rig.after(&mut game, gun, &[], 5);
        assert_eq!(game.variables()["won"], Variable::Flag(false));
        rig.after(&mut game, gun, &["fire"], 60);
        let hit = game.shots().next().unwrap().hit.unwrap();
        assert_eq!(
            (
                hit.entity,
                game.variables()["targets"].clone(),
                game.variables()["won"].clone()
            ),
            (target, Variable::Count(1), Variable::Flag(true))
        );
        assert_close(hit.distance / rig.scale().x, 4.5, 0.02);
    }
}

#[test]
fn walking_on_a_huge_floor_is_even() {
    for (spatial, side) in [(false, 200.0), (false, 6000.0), (true, 400.0), (true, 4000.0)] {
        let mut rig = Rig::new(spatial);
        let _ = rig.solid([0.0, -0.5, 0.0], [side, 1.0, side]);
        let id = rig.character([3.0, 0.1, 0.0]);
        for step in rig.run(&mut rig.game(), id, &["right"], 900)[30..].windows(2) {
            assert!(
                (step[1] - step[0]).abs_diff_eq(Vec3::X * 5.0 / 60.0, 0.004) && step[1].y.abs() < 0.02,
                "{step:?} on {side} m"
            );
        }
    }
}
