//! Measures the cost of a step, of seeking and of rewinding's memory. docs/performance.md has the method and the figures.
#![allow(dead_code, reason = "it shares the tests' helpers, and needs only some")]

mod measure;
#[path = "../suite/support/mod.rs"]
mod support;

use backlot_document::components::{Body, Joint};
use backlot_model::play::playtest;
use backlot_model::{Editor, Template, builtin_commands};
use backlot_sim::{Input, Runner};
use glam::{Vec3, vec3};
use measure::*;
use support::rigs::Rig;

const BODIES: usize = 2000;
const STEPS: usize = 240;

/// A bin's floor and walls, and the boxes that tumble into it: each as its middle and its size, in metres.
fn bin(spatial: bool) -> [Vec<[Vec3; 2]>; 2] {
    let (side, depth) = if spatial { (15, 15) } else { (100, 1) };
    let half = side as f32 * 0.7 + 1.0;
    let mut walls = vec![[vec3(0.0, -0.5, 0.0), vec3(2.0 * half, 1.0, 2.0 * half)]];
    for way in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z]
        .into_iter()
        .take(if spatial { 4 } else { 2 })
    {
        walls.push([
            way * half + Vec3::Y * 25.0,
            Vec3::splat(2.0 * half).with_y(50.0) * (1.0 - way.abs()) + way.abs(),
        ]);
    }
    let mut rng = fastrand::Rng::with_seed(1);
    let place = |index: usize| {
        let [x, z] = [(index % side, side), (index / side % depth, depth)]
            .map(|(at, all)| (at as f32 - all as f32 / 2.0 + 0.5) * 1.4);
        let x = x + rng.f32() * 0.3;
        let z = if spatial { z + rng.f32() * 0.3 } else { 0.0 };
        [
            vec3(
                x + (index / side / depth % 2) as f32 * 0.4 - 0.4,
                2.5 + (index / side / depth) as f32 * 1.5,
                z,
            ),
            Vec3::ONE,
        ]
    };
    [walls, (0..BODIES).map(place).collect()]
}

fn rig(spatial: bool) -> Rig {
    let mut rig = Rig::new(spatial);
    let [walls, boxes] = bin(spatial);
    for [at, size] in walls.iter() {
        rig.solid(at.to_array(), size.to_array());
    }
    for [at, _] in boxes {
        let id = rig.body(at.to_array());
        rig.surface(id, "bounce", 0.4);
    }
    rig
}

/// The same bodies in rapier alone, as a function that takes a step and returns how many are awake.
macro_rules! bare {
    ($rapier:ident, $spatial:literal, $vector:expr) => {{
        use $rapier::prelude::*;
        let mut world = PhysicsWorld::new();
        let [walls, boxes] = bin($spatial);
        let scale = Rig::new($spatial).scale();
        world.gravity = $vector(glam::Vec3::Y * -10.0 * scale);
        world.integration_parameters.length_unit = scale.x;
        let collider = |size: glam::Vec3| {
            let shape = SharedShape::new(Cuboid::new($vector(size * scale.abs() / 2.0)));
            ColliderBuilder::new(shape)
                .friction(0.64)
                .restitution_combine_rule(CoefficientCombineRule::Max)
        };
        for [at, size] in walls {
            world.insert_collider(collider(size).translation($vector(at * scale)), None);
        }
        for [at, size] in boxes {
            let body = world.insert_body(RigidBodyBuilder::dynamic().translation($vector(at * scale)));
            world.insert_collider(collider(size).mass(10.0).restitution(0.4), Some(body));
        }
        Box::new(move || (seconds(|| world.step()), world.active_bodies().count())) as Box<dyn FnMut() -> (f64, usize)>
    }};
}

/// The two take turns, so that a busy machine slows both alike.
fn step(spatial: bool) {
    let mut rapier = if spatial {
        bare!(rapier3d, true, std::convert::identity)
    } else {
        bare!(rapier2d, false, Vec3::truncate)
    };
    let mut game = rig(spatial).game();
    let input = Input::default();
    let mut sums = [0.0; 2];
    let mut steps = 0;
    while steps < STEPS {
        let ours = seconds(|| game.step(&input));
        let (bare, awake) = rapier();
        if awake < BODIES {
            break;
        }
        (sums, steps) = ([sums[0] + ours, sums[1] + bare], steps + 1);
    }
    let [ours, bare] = sums.map(|sum| sum * 1e3 / steps as f64);
    let kind = if spatial { "3D" } else { "2D" };
    println!(
        "{kind}, {BODIES} awake bodies, {steps} steps: {ours:.2} ms a step, rapier alone {bare:.2} ms: {:.2}×",
        ours / bare
    );
}

/// Seeks as the time bar does, so the picture and the editor's view of it are brought along.
fn seek(template: Template) {
    let mut ids = backlot_document::IdSource::seeded(1);
    let mut editor = Editor::new(
        template.document(None, &mut ids).unwrap(),
        Default::default(),
        ids,
        builtin_commands(),
    );
    // The platformer's replay is cut off in its first level.
    let mut replay = backlot_sim::Replay::default();
    for input in support::win(template.name()).into_inputs().take(500) {
        replay.push(input);
    }
    editor.attempt(|editor| playtest::play_game(editor, replay));
    let mut rng = fastrand::Rng::with_seed(1);
    let ticks = 90 * 60;
    let runner = &mut editor.playing_mut().unwrap().runner;
    for tick in 0..ticks {
        if tick % 10 == 0 {
            runner.controls.set(
                rng.choice(["KeyA", "KeyD", "KeyW", "KeyS", "Space", "KeyF"]).unwrap(),
                rng.bool(),
            );
        }
        runner.step();
    }
    let memory = runner.rewind_bytes() as f64 / 1e6;
    editor.perform("Pause");
    let times =
        Vec::from_iter((0..500).map(|_| seconds(|| playtest::seek(&mut editor, rng.u64(ticks - 3600..=ticks))) * 1e3));
    let slowest = times.iter().copied().fold(0.0, f64::max);
    println!(
        "{}: seek {:.2} ms, slowest {slowest:.2} ms; 90 s take {memory:.0} MB",
        template.title(),
        median(times)
    );
}

/// Runs in a process of its own, so that the peak of memory is its alone. A paddle keeps the heap awake.
fn memory(spatial: bool) {
    let mut rig = rig(spatial);
    let paddle = rig.solid([0.0, 1.2, 0.0], [2.0, 0.3, 15.0]);
    rig.change(paddle, |entity| {
        entity.set(Body {
            mass: 500.0,
            ..Default::default()
        });
        entity.set(Joint {
            motor: true,
            force: 1e5,
            ..Default::default()
        });
    });
    let mut runner = Runner::new(rig.game(), Default::default());
    for _ in 0..300 {
        runner.step();
    }
    let before = peak_memory();
    runner.allow_rewind(backlot_model::Playtests::USUAL_REWIND_BUDGET);
    for _ in 0..70 * 60 {
        runner.step();
    }
    let grown = peak_memory() - before;
    let reach = runner.reach();
    let slowest = (0..20)
        .map(|step| seconds(|| runner.seek(reach.end() - 173 * step)))
        .fold(0.0, f64::max);
    println!(
        "{}, {BODIES} bodies for 70 s: {:.0} s can be rewound; counted {:.0} MB, the process grew by {grown} MB; slowest seek {:.0} ms",
        if spatial { "3D" } else { "2D" },
        (reach.end() - reach.start()) as f64 / 60.0,
        runner.rewind_bytes() as f64 / 1e6,
        slowest * 1e3
    );
}

fn main() {
    if let Some(kind) = std::env::args().find(|word| word == "2d" || word == "3d") {
        return memory(kind == "3d");
    }
    [false, true].into_iter().for_each(step);
    [Template::Platformer, Template::Courtyard].into_iter().for_each(seek);
    for kind in ["2d", "3d"] {
        assert!(
            std::process::Command::new(std::env::current_exe().unwrap())
                .arg(kind)
                .status()
                .unwrap()
                .success()
        );
    }
}
