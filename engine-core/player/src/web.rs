//! The game in a browser. `web/page.js` hands it the page's events and asks for its frames.

use crate::canvas::Canvas;
use crate::console;
use crate::error::PlayError;
use crate::saves::by_value::ByValue;
use crate::saves::files::SaveFiles;
use crate::saves::storage::{Inheriting, Nowhere, Storage};
use crate::session::Session;
use backlot_document::components::{Button, CursorShape, Traits};
use backlot_document::{AssetPath, Document, Error, Result, Settings, pack};
use backlot_render::{Backend, Gpu, GpuError};
use backlot_sim::{Replay, Rumble};
use glam::{uvec2, vec2};
use wasm_bindgen::prelude::*;

/// The browser's local storage. All games on one site share it, so each has its id before those of its files.
struct Local {
    storage: web_sys::Storage,
    prefix: String,
}

impl Local {
    fn refused(&self, name: &str) -> Error {
        Error::new(self.place(name), "the browser's storage is full, or turned off")
    }
}

impl Storage for Local {
    fn names(&self) -> Vec<String> {
        (0..self.storage.length().unwrap_or(0))
            .filter_map(|at| Some(self.storage.key(at).ok()??.strip_prefix(&self.prefix)?.to_owned()))
            .collect()
    }

    fn place(&self, name: &str) -> String {
        format!("{}{name}", self.prefix)
    }

    fn read(&self, name: &str) -> Result<Vec<u8>> {
        self.storage
            .get_item(&self.place(name))
            .ok()
            .flatten()
            .map(String::into_bytes)
            .ok_or_else(|| self.refused(name))
    }

    fn write(&self, name: &str, text: &str) -> Result<()> {
        self.storage
            .set_item(&self.place(name), text)
            .map_err(|_| self.refused(name))
    }

    fn rename(&self, name: &str, to: &str) -> Result<()> {
        self.write(to, &String::from_utf8_lossy(&self.read(name)?))?;
        self.storage
            .remove_item(&self.place(name))
            .map_err(|_| self.refused(name))
    }
}

fn open_save_files(settings: &Settings) -> SaveFiles {
    let Some(storage) = web_sys::window().and_then(|window| window.local_storage().ok()?) else {
        return SaveFiles::open(Nowhere("the browser's storage is turned off"));
    };
    let folder = match settings.id {
        Some(id) => id.to_string(),
        None => AssetPath::for_name("", &settings.name, "").to_string(),
    };
    let local = |folder: &str| Local {
        storage: storage.clone(),
        prefix: format!("backlot/{folder}/"),
    };
    SaveFiles::open(ByValue(Inheriting {
        storage: local(&folder),
        former: settings.former_saves_folder().map(local),
    }))
}

/// The first pack is the game, and the others are laid over it.
fn read_game(packs: Vec<Vec<u8>>) -> Result<Document> {
    let mut game: Option<Document> = None;
    for (index, bytes) in packs.into_iter().enumerate() {
        let name = if index == 0 {
            "game.pack".to_owned()
        } else {
            format!("mod {index}")
        };
        let Some(document) = pack::read(&name, std::io::Cursor::new(bytes))? else {
            return Err(Error::new(name, pack::NO_PACK));
        };
        game = Some(match game {
            Some(game) => game.with_mod(&document),
            None => document,
        });
    }
    game.ok_or_else(|| Error::new("game.pack", pack::NO_PACK))
}

#[wasm_bindgen]
pub struct Player {
    session: Session,
    canvas: Canvas,
    graphics: String,
}

impl Player {
    async fn open(
        element: web_sys::HtmlCanvasElement,
        packs: Vec<Vec<u8>>,
        screen: glam::UVec2,
        input: Option<String>,
    ) -> std::result::Result<Self, PlayError> {
        let document = read_game(packs)?;
        let mut files = None;
        let mut last_tick = u64::MAX;
        let replay = if let Some(text) = input {
            let replay = Replay::parse("the replay", text.as_bytes(), &document)?;
            last_tick = replay.ticks();
            replay
        } else {
            files = Some(open_save_files(document.settings()));
            Replay::seeded((js_sys::Math::random() * f64::from(u32::MAX)) as u32)
        };
        let device = document.settings().profile(None)?;
        let mut session = Session::new(document, None, replay, files, device)?;
        session.runner_mut().stop_at(last_tick);
        // Only a press may take a page to the whole screen.
        session.set_full_screen(false);

        let instance =
            wgpu::util::new_instance_with_webgpu_detection(wgpu::InstanceDescriptor::new_without_display_handle())
                .await;
        let surface = instance
            .create_surface(wgpu::SurfaceTarget::Canvas(element))
            .map_err(|error| GpuError::NoDriver(error.to_string()))?;
        let gpu = Gpu::request(&instance, Some(&surface), Backend::Auto).await?;
        let graphics = Backend::describe(&gpu.adapter);
        let canvas = Canvas::new(surface, gpu)?;
        session.fit_to_real(canvas.largest_side(), Some(screen))?;
        Ok(Self {
            session,
            canvas,
            graphics,
        })
    }
}

/// The behaviours register themselves in constructors. Unless the module calls those itself, the linker has each exported
/// function call them again.
#[wasm_bindgen(start)]
#[allow(
    unsafe_code,
    reason = "the function is the linker's, and `inventory`'s constructors may run at any time"
)]
fn run_constructors() {
    unsafe extern "C" {
        fn __wasm_call_ctors();
    }
    unsafe { __wasm_call_ctors() }
}

#[wasm_bindgen]
impl Player {
    /// `packs` are the game and then its mods. With a replay as `input`, it plays that and stops.
    pub async fn start(
        canvas: web_sys::HtmlCanvasElement,
        packs: Vec<js_sys::Uint8Array>,
        width: u32,
        height: u32,
        input: Option<String>,
    ) -> std::result::Result<Player, JsError> {
        std::panic::set_hook(Box::new(|info| web_sys::console::error_1(&info.to_string().into())));
        // It fails only if an earlier game on this page has set it.
        _ = tracing::subscriber::set_global_default(console::subscriber());
        let packs = packs.iter().map(js_sys::Uint8Array::to_vec).collect();
        Ok(Self::open(canvas, packs, uvec2(width, height), input).await?)
    }

    pub fn frame(&mut self, seconds: f32, width: u32, height: u32, may_sound: bool) {
        self.session.advance(seconds, may_sound);
        self.session.resize(self.canvas.fit(uvec2(width, height), true));
        self.canvas.draw(&self.session.frame(), || {});
    }

    /// Takes up to so many steps at once. Returns whether the replay has ended.
    pub fn skip(&mut self, ticks: u32) -> bool {
        let runner = self.session.runner_mut();
        for _ in 0..ticks {
            if runner.has_stopped() || runner.has_quit() {
                break;
            }
            runner.step();
        }
        runner.has_stopped() || runner.has_quit()
    }

    pub fn set(&mut self, control: &str, down: bool) {
        self.session.set(control, down);
    }

    pub fn type_in(&mut self, text: &str) {
        self.session.type_in(text);
    }

    /// The browser's, the most wanted first.
    pub fn suggest_language(&mut self, locales: Vec<String>) {
        self.session.suggest_language(locales);
    }

    pub fn is_typing(&self) -> bool {
        self.session.is_typing()
    }

    pub fn has_text_field(&self) -> bool {
        let mut buttons = self.session.runner().game().world().all::<Button>();
        buttons.any(|(_, button)| !button.types_into.is_empty())
    }

    pub fn point(&mut self, x: Option<f32>, y: Option<f32>) {
        self.session.point(x.zip(y).map(Into::into));
    }

    pub fn touch(&mut self, finger: u32, x: Option<f32>, y: Option<f32>) {
        self.session.touch(finger.into(), x.zip(y).map(Into::into));
    }

    pub fn show_touch_controls(&mut self) {
        self.session.runner_mut().by_touch = true;
    }

    pub fn move_mouse(&mut self, x: f32, y: f32) {
        self.session.runner_mut().controls.move_mouse(vec2(x, y));
    }

    pub fn turn_wheel(&mut self, up: f32) {
        self.session.runner_mut().controls.turn_wheel(up);
    }

    pub fn focus(&mut self, has: bool) {
        self.session.focus(has);
    }

    pub fn wants_mouse(&self) -> bool {
        self.session.wants_mouse()
    }

    /// As CSS names it.
    pub fn cursor(&self) -> String {
        let name = match self.session.cursor() {
            CursorShape::Arrow | CursorShape::Image => "default",
            CursorShape::Hand => "pointer",
            CursorShape::Crosshair => "crosshair",
            CursorShape::Grab => "grab",
            CursorShape::Grabbing => "grabbing",
            CursorShape::Text => "text",
            CursorShape::Forbidden => "not-allowed",
            CursorShape::Hidden => "none",
        };
        name.into()
    }

    /// Four numbers for each: its first gamepad, the one after its last, its strength and its seconds.
    pub fn take_rumbles(&mut self) -> Vec<f32> {
        let rumbles = self.session.runner_mut().take_rumbles();
        let numbers = |rumble: &Rumble| {
            [
                rumble.pads.start as f32,
                rumble.pads.end as f32,
                rumble.strength,
                rumble.seconds,
            ]
        };
        rumbles.iter().flat_map(numbers).collect()
    }

    pub fn has_quit(&self) -> bool {
        self.session.has_quit()
    }

    pub fn wants_full_screen(&self) -> bool {
        self.session.is_full_screen()
    }

    pub fn set_full_screen(&mut self, is: bool) {
        self.session.set_full_screen(is);
    }

    /// What `backlot play --json` prints, with the graphics API, the volume in tenths, and where each character is.
    pub fn report(&self) -> String {
        let mut report = self.session.report();
        let game = self.session.runner().game();
        let steered = game
            .world()
            .scene()
            .entities()
            .filter(|entity| entity.has_trait(Traits::CHARACTER));
        report["characters"] = steered
            .map(|entity| (entity.name.clone(), serde_json::json!(game.position(entity.id))))
            .collect();
        report["volume"] = self.session.runner().options.volume.into();
        report["graphics"] = self.graphics.clone().into();
        report.to_string()
    }
}
