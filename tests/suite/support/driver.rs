//! Drives the real interface with mouse and keys, through egui_kittest.

use crate::support::program;
use backlot::{App, Startup};
use backlot_model::Editor;
use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, Role};
use egui_kittest::kittest::{NodeT, Queryable, by};
use egui_kittest::wgpu::{WgpuTestRenderer, create_render_state, default_wgpu_setup};
use egui_kittest::{Harness, Node};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How long any wait may last before its test fails. Nothing that works comes near it, even on a busy machine.
const TIMEOUT: Duration = Duration::from_secs(300);

/// Paces a loop that waits for another thread, and fails the test if that never comes.
pub struct Waiting<'a> {
    what: &'a str,
    deadline: Instant,
}

impl<'a> Waiting<'a> {
    pub fn new(what: &'a str) -> Self {
        Self {
            what,
            deadline: Instant::now() + TIMEOUT,
        }
    }

    /// Leaves the processor to the other threads for a moment.
    pub fn pause(&self) {
        assert!(Instant::now() < self.deadline, "waited in vain for {}", self.what);
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// With the device that it draws on, and the folder of a project that it has made.
pub struct Driver(
    pub Harness<'static, App>,
    #[allow(dead_code, reason = "the benchmarks use it")] pub eframe::wgpu::Device,
    Option<tempfile::TempDir>,
);

impl Driver {
    pub fn start(project: Option<&Path>) -> Self {
        let mut driver = Self::begin(project);
        driver.settle();
        driver
    }

    /// The same, without waiting for the project to open.
    pub fn begin(project: Option<&Path>) -> Self {
        Self::of(Startup {
            project: project.map(Path::to_owned),
            ..Default::default()
        })
    }

    /// One that keeps its journals and backups in `data`.
    pub fn keeping(project: Option<&Path>, data: &Path) -> Self {
        let mut driver = Self::of(Startup {
            project: project.map(Path::to_owned),
            data: Some(data.into()),
            ..Default::default()
        });
        driver.settle();
        driver
    }

    pub fn of(startup: Startup) -> Self {
        let startup = Startup {
            player: Some(program("backlot-player")),
            ..startup
        };
        let state = create_render_state(default_wgpu_setup(), eframe::egui_wgpu::RendererOptions::PREDICTABLE);
        let device = state.device.clone();
        let renderer = WgpuTestRenderer::from_render_state(state);
        let builder = Harness::builder()
            .with_size([1440.0, 900.0])
            .with_step_dt(1.0 / 60.0)
            // It has none of the system's fonts.
            .allow_missing_glyphs()
            .renderer(renderer);
        Self(
            builder.build_eframe(|context| App::new(context, startup).unwrap()),
            device,
            None,
        )
    }

    /// A copy of the tests' level.
    pub fn platformer() -> Self {
        let folder = tempfile::tempdir().unwrap();
        backlot_document::Store::create(folder.path(), &crate::support::sample()).unwrap();
        let mut driver = Self::start(Some(folder.path()));
        driver.2 = Some(folder);
        driver
    }

    pub fn editor(&self) -> &Editor {
        self.0.state().editor().expect("no project is open")
    }

    pub fn settle(&mut self) {
        self.0.run_steps(2);
        self.wait();
        self.0.run_steps(2);
    }

    /// For the work on other threads.
    pub fn wait(&mut self) {
        let waiting = Waiting::new("the editor's jobs");
        while !self.0.state().is_settled() {
            waiting.pause();
            self.0.step();
        }
    }

    /// Draws frames until something has happened on another thread.
    pub fn wait_for(&mut self, what: &str, has_happened: impl Fn(&Self) -> bool) {
        let waiting = Waiting::new(what);
        while !has_happened(self) {
            waiting.pause();
            self.0.step();
        }
        self.settle();
    }

    /// Draws frames until the game has got somewhere, for at most a minute of its own time.
    pub fn play_until(&mut self, what: &str, has_happened: impl Fn(&Self) -> bool) {
        for _ in 0..3600 {
            if has_happened(self) {
                return;
            }
            self.0.step();
        }
        panic!("played in vain for {what}");
    }

    /// The topmost widget with this label.
    fn find<'a>(&'a self, label: &'a str) -> Option<Node<'a>> {
        let acts = |node: &Node| !matches!(node.accesskit_node().role(), Role::Label | Role::TextRun);
        self.0.query_all_by_label(label).rfind(acts)
    }

    pub fn has(&self, label: &str) -> bool {
        self.find(label).is_some()
    }

    pub fn says(&self, text: &str) -> bool {
        self.0.query_all(by().label_contains(text)).next().is_some()
    }

    pub fn rect(&self, label: &str) -> Rect {
        self.find(label)
            .unwrap_or_else(|| panic!("nothing is labelled {label:?}"))
            .rect()
    }

    pub fn row(&self, name: &str) -> Rect {
        self.0.get_by_role_and_label(Role::TreeItem, name).rect()
    }

    /// Where a point of the scene is on the screen.
    pub fn at(&self, point: glam::Vec2) -> Pos2 {
        self.at3(point.extend(0.0))
    }

    pub fn at3(&self, point: glam::Vec3) -> Pos2 {
        self.0.state().screen_position(point).unwrap()
    }

    pub fn button(&mut self, pos: Pos2, button: PointerButton, pressed: bool) {
        self.0.hover_at(pos);
        self.0.event(Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers: Modifiers::NONE,
        });
        self.0.step();
    }

    pub fn click_at(&mut self, at: Pos2) {
        self.drag(at, at);
    }

    pub fn click(&mut self, label: &str) {
        self.click_at(self.rect(label).center());
    }

    pub fn scroll_to(&mut self, label: &str) {
        self.find(label)
            .unwrap_or_else(|| panic!("nothing is labelled {label:?}"))
            .scroll_to_me();
        self.0.run_steps(30);
    }

    pub fn select(&mut self, name: &str) {
        self.click_at(self.row(name).center());
    }

    /// Presses and moves, without letting go.
    pub fn grab(&mut self, from: Pos2, to: Pos2) {
        // Long enough since the last click not to make a double one.
        self.0.input_mut().time = Some(self.0.ctx.input(|input| input.time) + 1.0);
        self.0.step();
        self.0.input_mut().time = None;
        self.button(from, PointerButton::Primary, true);
        if from == to {
            return;
        }
        for step in 1..=4 {
            self.0.hover_at(from.lerp(to, step as f32 / 4.0));
            self.0.step();
        }
    }

    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        self.grab(from, to);
        self.button(to, PointerButton::Primary, false);
        self.settle();
    }

    pub fn drag_in_scene(&mut self, from: glam::Vec2, to: glam::Vec2) {
        self.drag(self.at(from), self.at(to));
    }

    pub fn key(&mut self, key: Key) {
        self.0.key_press(key);
        self.settle();
    }

    pub fn ctrl(&mut self, key: Key) {
        self.0.key_press_modifiers(Modifiers::COMMAND, key);
        self.settle();
    }

    pub fn hold(&mut self, key: Key, frames: usize) {
        self.0.key_down(key);
        self.0.run_steps(frames);
        self.0.key_up(key);
        self.0.step();
    }

    /// Replaces what the focused field holds, and presses Enter.
    pub fn enter(&mut self, text: &str) {
        self.ctrl(Key::A);
        self.0.event(Event::Text(text.into()));
        self.settle();
        self.key(Key::Enter);
    }

    pub fn fill(&mut self, label: &str, text: &str) {
        self.click(label);
        self.enter(text);
    }

    pub fn menu(&mut self, menu: &str, item: &str) {
        self.click(menu);
        self.click(item);
    }

    /// Runs an action from the command palette.
    pub fn command(&mut self, label: &str) {
        self.0
            .key_press_modifiers(Modifiers::COMMAND | Modifiers::SHIFT, Key::P);
        self.settle();
        self.enter(label);
    }

    pub fn add_component(&mut self, label: &str) {
        self.click("Add component");
        self.enter(label);
    }

    /// Answers the file browser.
    pub fn answer(&mut self, path: &Path) {
        self.fill("Name or path", path.to_str().unwrap());
    }

    pub fn drop_file(&mut self, path: &Path) {
        #[derive(Debug)]
        struct Dropped(std::path::PathBuf);
        impl egui::DroppedFile for Dropped {
            fn path(&self) -> &Path {
                &self.0
            }

            fn bytes(&self) -> Result<Vec<u8>, String> {
                std::fs::read(&self.0).map_err(|error| error.to_string())
            }
        }
        self.0
            .input_mut()
            .dropped_files
            .push(Arc::new(Dropped(path.to_owned())));
        self.settle();
    }

    /// A tile of a sheet with 8 columns, on the screen.
    pub fn sheet_tile(&self, label: &str, column: u32, row: u32) -> Pos2 {
        let sheet = self.rect(label);
        sheet.min + egui::vec2(column as f32 + 0.5, row as f32 + 0.5) * sheet.width() / 8.0
    }
}
