//! Measures scrubbing, and the posing of a crowd. docs/performance.md has the method and the figures.

#![allow(dead_code, reason = "it shares the tests' helpers, and needs only some")]

mod measure;
#[path = "../suite/support/mod.rs"]
mod support;

use backlot_document::components::{Animator, Bone, Sprite, Transform, Transform3d};
use backlot_document::{
    Animation, Asset, Condition, Document, Ease, Entity, IdSource, Key, Layer, Machine, Patch, Scene, State, Store,
    Test, Track, Transition,
};
use backlot_model::edits::animation::playback;
use backlot_model::{Editor, Template, builtin_commands};
use backlot_sim::{Game, Input};
use backlot_world::World;
use egui::{Event, PointerButton};
use glam::{Quat, Vec3, Vec4, vec2, vec3};
use measure::*;
use std::fmt::Write;
use std::sync::Arc;
use support::driver::Driver;
use support::*;

fn put(document: &mut Document, file: &str, asset: Asset) {
    document.apply(&mut Patch::put_asset(&path(file), asset));
}

/// The editor's frames while the playhead is dragged along the whole ruler, and the posing alone.
fn report_scrubbing(what: &str, document: &Document, root: &str) {
    let mut editor = Editor::new(
        document.clone(),
        Default::default(),
        IdSource::seeded(1),
        builtin_commands(),
    );
    editor.select([editor.id(root)]);
    let length = editor.clip().unwrap().1.length;
    let posing = median(Vec::from_iter((0..500).map(|step| {
        seconds(|| playback::scrub(&mut editor, length * step as f32 / 500.0)) * 1e3
    })));
    let folder = tempfile::tempdir().unwrap();
    Store::create(folder.path(), document).unwrap();
    let mut app = Driver::start(Some(folder.path()));
    app.select(root);
    let whole = ["Keys", "Curves"].map(|view| {
        app.click(view);
        let ruler = app.rect("Ruler");
        let at = |step: u32| ruler.left_center() + egui::vec2(20.0 + ruler.width() * 0.7 * step as f32 / 60.0, 0.0);
        let moves = (0..60).map(|step| Event::PointerMoved(at(step)));
        let events = [Event::PointerMoved(at(0)), press(at(0), PointerButton::Primary, true)]
            .into_iter()
            .chain(moves);
        let times = frames(&mut app, events.chain([press(at(60), PointerButton::Primary, false)]));
        assert!(app.editor().timeline().time() > length * 0.8);
        median(times)
    });
    println!(
        "{what}: posing {posing:.2} ms; the editor's whole frame {:.1} ms with keys, {:.1} ms with curves",
        whole[0], whole[1]
    );
}

/// 100 sprites, each with 50 keys for its position and 50 for its rotation.
fn many_keys() {
    let mut ids = IdSource::seeded(1);
    let mut scene = Scene::new("Keys");
    let mut clip = Animation {
        length: 49.0,
        ..Default::default()
    };
    let animator = Animator {
        clip: Some(path("clips/all.clip.json")),
        ..Default::default()
    };
    let root = scene.push(
        None,
        Entity::new(ids.fresh(), "All")
            .with(Transform::default())
            .with(animator),
    );
    for index in 0..100 {
        let name = format!("Crate {index}");
        let sprite = Sprite {
            image: Some(path("images/crate.png")),
            ..Default::default()
        };
        scene.push(
            Some(root),
            Entity::new(ids.fresh(), &name)
                .with(Transform::at(vec2(index as f32, 0.0)))
                .with(sprite),
        );
        for (field, width, numbers) in [
            ("position", 2, Vec4::new(300.0, 200.0, 0.0, 0.0)),
            ("rotation", 1, Vec4::X * 360.0),
        ] {
            let keys = (0..50).map(|at| Key {
                ease: Ease::Bezier,
                ..Key::new(at as f32, numbers.map(|most| most * fastrand::f32()))
            });
            clip.tracks.push(Arc::new(Track {
                width,
                keys: keys.collect(),
                ..Track::new(&name, "Transform", field)
            }));
        }
    }
    let mut document = sample();
    put(&mut document, "clips/all.clip.json", Asset::Clip(Arc::new(clip)));
    put(&mut document, "scenes/meadow.scene.json", Asset::Scene(Arc::new(scene)));
    report_scrubbing("10,000 keys", &document, "All");
}

/// 31 joints, in five chains under the root.
fn long_capture() {
    let joint = "JOINT Joint\n{\nOFFSET 1 1 0\nCHANNELS 3 Zrotation Xrotation Yrotation\n";
    let chain = format!("{}End Site\n{{\nOFFSET 0 1 0\n{}", joint.repeat(6), "}\n".repeat(7));
    let root = "HIERARCHY\nROOT Hips\n{\nOFFSET 0 0 0\nCHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation\n";
    let mut text = format!(
        "{root}{}}}\nMOTION\nFrames: 10000\nFrame Time: 0.0083333\n",
        chain.repeat(5)
    );
    for frame in 0..10_000 {
        for channel in 0..96 {
            write!(text, "{:.3} ", (frame as f32 / 40.0 + channel as f32).sin() * 30.0).unwrap();
        }
        text.push('\n');
    }
    let folder = tempfile::tempdir().unwrap();
    let mut document = Document::new("Capture");
    std::fs::write(folder.path().join("capture.bvh"), text).unwrap();
    let import = || {
        backlot_import::import(
            &folder.path().join("capture.bvh"),
            &document,
            &mut IdSource::seeded(1),
            Default::default(),
        )
        .unwrap()
    };
    let took = seconds(|| drop(import()));
    let mut imported = import();
    for patch in imported.patches.iter_mut() {
        document.apply(patch);
    }
    report_scrubbing(
        &format!("A capture of 10,000 frames, read in {:.0} ms", took * 1e3),
        &document,
        "capture",
    );
}

/// The courtyard's knight with further bones, 24 in all, each keyed in two clips that a long fade blends.
fn crowd() {
    let mut ids = IdSource::seeded(1);
    let mut document = Template::Courtyard.document(None, &mut ids).unwrap();
    let mut knight = Scene::clone(document.scene(&path("prefabs/knight.scene.json")).unwrap());
    let bones = |scene: &Scene| {
        Vec::from_iter(
            scene
                .entities()
                .filter(|entity| entity.has::<Bone>())
                .map(|bone| bone.name.clone()),
        )
    };
    let mut parent = knight.find("Cape hem").unwrap().id;
    for index in bones(&knight).len()..24 {
        parent = knight.push(
            Some(parent),
            Entity::new(ids.fresh(), format!("Bone {index}"))
                .with(Transform3d::at(Vec3::Y * -0.1))
                .with(Bone::default()),
        );
    }
    for (file, phase) in [
        ("clips/knight-idle.clip.json", 0.0),
        ("clips/knight-run.clip.json", 2.0),
    ] {
        let track = |name: &String| {
            let keys = (0..=30).map(|at| {
                Key::new(
                    at as f32 / 30.0,
                    Quat::from_rotation_x((at as f32 / 5.0 + phase).sin() * 0.6).into(),
                )
            });
            Arc::new(Track {
                width: 4,
                keys: keys.collect(),
                ..Track::new(name, "Transform3d", "rotation")
            })
        };
        put(
            &mut document,
            file,
            Asset::Clip(Arc::new(Animation {
                tracks: bones(&knight).iter().map(track).collect(),
                ..Default::default()
            })),
        );
    }
    let states = ["idle", "run"].map(|name| State {
        name: name.into(),
        clip: Some(path(&format!("clips/knight-{name}.clip.json"))),
        ..Default::default()
    });
    let when = vec![Condition::new("hit", Test::Off, 0.0)];
    let layer = Layer {
        states: states.into(),
        transitions: vec![Transition {
            to: "run".into(),
            when,
            fade: 20.0,
            ..Default::default()
        }],
        ..Default::default()
    };
    put(
        &mut document,
        "clips/knight.states.json",
        Asset::Machine(Arc::new(Machine {
            layers: vec![layer],
            ..Default::default()
        })),
    );
    put(
        &mut document,
        "prefabs/knight.scene.json",
        Asset::Scene(Arc::new(knight)),
    );
    let mut scene = Scene::spatial("Crowd");
    for index in 0..500 {
        let mut one = Entity::new(ids.fresh(), "Knight").with(Transform3d::at(vec3(
            (index % 25) as f32,
            0.0,
            (index / 25) as f32,
        )));
        one.prefab = Some(Arc::new(backlot_document::Instance {
            source: path("prefabs/knight.scene.json"),
            overrides: Vec::new(),
        }));
        scene.push(None, one);
    }
    let mut game = Game::new(World::of(&document, &path("crowd.scene.json"), &scene));
    let mut picture = game.picture();
    let frame = |_| {
        seconds(|| {
            game.step(&Input::default());
            game.show(&mut picture, 0.5, true);
        }) * 1e3
    };
    let took = median((0..300).map(frame).collect());
    assert!(scene.entities().all(|one| game.states_of(one.id)[0].len() == 2) && picture.bones().count() == 500 * 24);
    println!("500 skinned characters of 24 bones, each blending two clips: {took:.2} ms for a step and its poses");
}

fn main() {
    many_keys();
    long_capture();
    crowd();
}
