//! Measures 3D scenes with very many placed meshes. docs/performance.md has the method and the figures.
//!
//! Arguments are the numbers of meshes.

#![allow(dead_code, reason = "it shares the tests' helpers, and needs only some")]

mod measure;
#[path = "../suite/support/mod.rs"]
mod support;

use backlot_document::components::{Mesh, Transform3d};
use backlot_document::{Asset, Entity, IdSource, Patch, Scene, Store, noise};
use backlot_model::viewport::{hits, space};
use backlot_model::{Template, ViewState, overlays};
use egui::{Event, Key, Modifiers, PointerButton};
use glam::{IVec2, Vec3, vec2, vec3};
use measure::*;
use std::path::Path;
use std::sync::Arc;
use support::driver::Driver;
use support::*;

const MODELS: [&str; 6] = ["rock", "bush", "crate", "pine", "bench", "battlement"];
const AT_ONCE: usize = 10_000;

/// A new 3D scene with meshes about 3 m apart, turned and scaled by chance, each a row at the top of the Outliner.
fn write_project(count: usize, folder: &Path) {
    let mut ids = IdSource::seeded(1);
    let mut document = Template::Courtyard.document(None, &mut ids).unwrap();
    let mut scene = Scene::clone(
        Template::Empty3d
            .document(None, &mut ids)
            .unwrap()
            .scenes()
            .next()
            .unwrap()
            .1,
    );
    let side = count.isqrt() + 1;
    for index in 0..count {
        let model = MODELS[index % MODELS.len()];
        let roll = |seed| noise(seed, IVec2::new(index as i32, 0));
        let position = (vec3((index % side) as f32 + roll(1), 0.0, (index / side) as f32 + roll(2))
            - side as f32 / 2.0)
            .with_y(0.0)
            * 3.0;
        let place = Transform3d {
            position,
            rotation: Vec3::Y * (roll(3) * 360.0).round(),
            scale: Vec3::splat(1.0 + roll(4)),
        };
        let mesh = Mesh::of(&path(&format!("models/{model}.glb")));
        scene.push(
            None,
            Entity::new(ids.fresh(), format!("{model} {index}"))
                .with(place.rounded())
                .with(mesh),
        );
    }
    document.apply(&mut Patch::put_asset(
        &path("scenes/courtyard.scene.json"),
        Asset::Scene(Arc::new(scene)),
    ));
    Store::create(folder, &document).unwrap();
    let mut view = ViewState::default();
    view.show_statistics = true;
    view.save(folder).unwrap();
}

fn key(key: Key, modifiers: Modifiers) -> [Event; 2] {
    [true, false].map(|pressed| Event::Key {
        key,
        physical_key: None,
        pressed,
        repeat: false,
        modifiers,
    })
}

fn report_frames(app: &mut Driver, what: &str) {
    let times = drag_frames(app, PointerButton::Middle, 6);
    let world = app.editor().world().unwrap();
    let frustum = backlot_world::Frustum::of(&space::viewpoint(app.editor()).matrix());
    let mut seen = 0;
    world
        .space()
        .visit(|bounds| frustum.overlap(bounds), |_, _, _| seen += 1);
    println!(
        "… a frame of orbiting, {what}, which shows {seen}: {:.1} ms",
        median(times[1..6].to_vec())
    );
}

/// The slowest frame of some events and of the one after them, which shows the result.
fn slowest(app: &mut Driver, events: impl IntoIterator<Item = Event>) -> f64 {
    let times = frames(app, events.into_iter().chain([Event::WindowFocused(true)]));
    app.settle();
    times.into_iter().fold(0.0, f64::max)
}

/// Runs in a process of its own, so that the peak of memory is the editor's alone.
fn in_editor(count: usize, project: &Path) {
    let start = std::time::Instant::now();
    let mut app = Driver::begin(Some(project));
    while app.0.state().editor().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(16));
        app.0.step();
    }
    let opening = start.elapsed().as_secs_f64();
    app.settle();
    println!(
        "{count} meshes, to start the editor, open, and send the first frame: {opening:.2} s; {} MB once drawn",
        peak_memory()
    );
    report_frames(&mut app, "from the ground");
    app.0.key_press_modifiers(Modifiers::SHIFT, Key::F);
    app.settle();
    report_frames(&mut app, "all in view");

    let size = app.editor().viewport().size;
    let points = (0..1000)
        .map(|index| vec2(noise(1, IVec2::splat(index)), noise(2, IVec2::splat(index))) * size * 0.5 + size * 0.25);
    let picks: Vec<f64> = points
        .map(|at| seconds(|| _ = std::hint::black_box(hits::pick(app.editor(), at))) * 1e3)
        .collect();
    println!(
        "… a pick: {:.3} ms, slowest {:.2} ms",
        median(picks.clone()),
        picks.into_iter().fold(0.0, f64::max)
    );

    // From above, a box from outside the field's corner to as far in as holds enough.
    app.key(Key::Num7);
    app.0.key_press_modifiers(Modifiers::SHIFT, Key::F);
    app.settle();
    let half = (count.isqrt() + 1) as f32 * 1.5;
    let reach = (AT_ONCE.isqrt() + 2) as f32 * 3.0 - half;
    let [from, to] = [-half - 6.0, reach].map(|side| app.at3(vec3(side, 0.0, side)));
    let drag = |from, to| {
        [
            Event::PointerMoved(from),
            Event::PointerMoved(from),
            press(from, PointerButton::Primary, true),
            Event::PointerMoved(to),
            press(to, PointerButton::Primary, false),
        ]
    };
    let selecting = slowest(&mut app, drag(from, to));
    let selected = app.editor().selection().len();
    assert!(selected >= AT_ONCE, "only {selected} are selected");
    report_frames(&mut app, &format!("{selected} selected"));

    let overlay = overlays::overlay(app.editor()).shapes.into_iter();
    let tip = overlay
        .filter_map(|shape| {
            if let backlot_model::Shape::Line([_, tip], backlot_model::Ink::AxisX) = shape {
                Some(tip)
            } else {
                None
            }
        })
        .next_back()
        .unwrap();
    let grip = app.rect("Viewport").min + egui::vec2(tip.x, tip.y);
    let moving = slowest(&mut app, drag(grip, grip + egui::vec2(40.0, 0.0)));
    let deleting = slowest(&mut app, key(Key::Delete, Modifiers::NONE));
    assert_eq!(app.editor().steps().0, 2);
    let [undeleting, unmoving] = [0, 1].map(|_| slowest(&mut app, key(Key::Z, Modifiers::COMMAND)));
    assert_eq!(app.editor().steps().0, 0);
    println!(
        "… {selected} at once: select {selecting:.0} ms, move {moving:.0} ms, delete {deleting:.0} ms, undo the delete {undeleting:.0} ms, undo the move {unmoving:.0} ms"
    );
}

fn main() {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let number = |word: &String| word.parse::<usize>().expect("arguments are numbers of meshes");
    if let [mode, count, project] = &words[..]
        && mode == "editor"
    {
        return in_editor(number(count), project.as_ref());
    }
    for count in if words.is_empty() {
        vec![10_000, 100_000]
    } else {
        words.iter().map(number).collect()
    } {
        let folder = tempfile::tempdir().unwrap();
        write_project(count, folder.path());
        let mut editor = std::process::Command::new(std::env::current_exe().unwrap());
        assert!(
            editor
                .arg("editor")
                .arg(count.to_string())
                .arg(folder.path())
                .status()
                .unwrap()
                .success()
        );
    }
}
