//! What the benchmarks share.

use crate::support::driver::Driver;
use egui::Event;
use std::time::Instant;

pub fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

pub fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

/// The most memory that this process has held, in MB; 0 where the system does not say.
pub fn peak_memory() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| {
        line.strip_prefix("VmHWM:")?
            .trim()
            .strip_suffix(" kB")?
            .parse::<u64>()
            .ok()
    });
    peak.unwrap_or(0) / 1000
}

/// The CPU time of the UI thread, in milliseconds, for a frame with each of some events.
///
/// A frame runs as in the window, through to egui's triangles, and without the tree that the test harness has built for
/// finding widgets. It begins when the last has been drawn, as it does where that is presented.
pub fn frames(app: &mut Driver, events: impl IntoIterator<Item = Event>) -> Vec<f64> {
    let ctx = app.0.ctx.clone();
    let mut window = eframe::Frame::_new_kittest();
    // These frames upload no glyphs, so the font's texture is first made too large to need growing.
    ctx.fonts_mut(|fonts| {
        fonts.layout_no_wrap(
            ('A'..='z').collect(),
            egui::FontId::proportional(200.0),
            egui::Color32::WHITE,
        )
    });
    app.0.step();
    let frame = |event: Event| {
        let input = egui::RawInput {
            events: vec![event],
            screen_rect: Some(ctx.content_rect()),
            ..Default::default()
        };
        app.1.poll(eframe::wgpu::PollType::wait_indefinitely()).unwrap();
        let clock = cpu_time::ThreadTime::now();
        let mut output = ctx.run_ui(input, |ui| eframe::App::ui(app.0.state_mut(), ui, &mut window));
        std::hint::black_box(ctx.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point));
        output.textures_delta.clear();
        clock.elapsed().as_secs_f64() * 1e3
    };
    ctx.disable_accesskit();
    let times = events.into_iter().map(frame).collect();
    ctx.enable_accesskit();
    times
}

pub fn press(pos: egui::Pos2, button: egui::PointerButton, pressed: bool) -> Event {
    Event::PointerButton {
        pos,
        button,
        pressed,
        modifiers: egui::Modifiers::NONE,
    }
}

/// The same for a drag from the middle of the viewport and back in so many steps, its release and the frame after that.
pub fn drag_frames(app: &mut Driver, button: egui::PointerButton, steps: i32) -> Vec<f64> {
    let start = app.rect("Viewport").center();
    let away =
        |step: i32| Event::PointerMoved(start + egui::vec2(10.0, 4.0) * (steps / 2 - (step - steps / 2).abs()) as f32);
    let drag = [away(0), away(0), press(start, button, true)]
        .into_iter()
        .chain((1..=steps).map(away));
    let times = frames(app, drag.chain([press(start, button, false), away(0)])).split_off(3);
    app.settle();
    times
}

/// The median seconds and megabytes of three runs of a program, after one that fills the caches. `prepare` comes before each.
pub fn time_and_memory(command: &std::process::Command, prepare: impl Fn()) -> (f64, f64) {
    let run = |_| {
        prepare();
        let mut timed = std::process::Command::new("time");
        timed
            .args(["--format", "\n%M"])
            .arg(command.get_program())
            .args(command.get_args());
        timed.envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
        let start = Instant::now();
        let output = timed.output().expect("GNU time is not installed");
        let took = start.elapsed().as_secs_f64();
        let said = String::from_utf8_lossy(&output.stderr);
        // Godot 3 ends with a status of its own after a good run.
        assert!(
            output.status.success() || output.status.code() == Some(255),
            "{command:?} failed: {said}"
        );
        (took, said.lines().last().unwrap().parse::<f64>().unwrap() / 1e3)
    };
    let (times, sizes) = Vec::from_iter((0..4).map(run)).into_iter().skip(1).unzip();
    (median(times), median(sizes))
}

/// Ours, a peer's, and how they compare.
pub fn beside((time, memory): (f64, f64), peer: &str, (slow, large): (f64, f64)) -> String {
    format!(
        "{time:.2} s, {memory:.0} MB; {peer} {slow:.2} s, {large:.0} MB; {:.1}× as fast, in {:.0}% of the memory",
        slow / time,
        memory / large * 100.0
    )
}
