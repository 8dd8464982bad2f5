//! The game in a browser. `web/page.js` hands it the page's events and asks for its frames.

use crate::PlayError;
use crate::canvas::Canvas;
use crate::saves::{Inheriting, Nowhere, Shelf, Storage};
use crate::session::Session;
use backlot_document::{AssetPath, Error, Result, pack};
use backlot_render::{Backend, Gpu, GpuError};
use backlot_sim::Replay;
use glam::{uvec2, vec2};
use wasm_bindgen::prelude::*;

pub(crate) fn tell(text: &str) {
    web_sys::console::log_1(&text.into());
}

/// The browser's local storage. All games on one site share it, so each has its id before those of its files.
struct Local(web_sys::Storage, String);

impl Local {
    fn refused(&self, name: &str) -> Error {
        Error::new(self.place(name), "the browser's storage is full, or turned off")
    }
}

impl Storage for Local {
    fn names(&self) -> Vec<String> {
        (0..self.0.length().unwrap_or(0))
            .filter_map(|at| Some(self.0.key(at).ok()??.strip_prefix(&self.1)?.to_owned()))
            .collect()
    }

    fn place(&self, name: &str) -> String {
        format!("{}{name}", self.1)
    }

    fn read(&self, name: &str) -> Result<Vec<u8>> {
        self.0
            .get_item(&self.place(name))
            .ok()
            .flatten()
            .map(String::into_bytes)
            .ok_or_else(|| self.refused(name))
    }

    fn write(&self, name: &str, text: &str) -> Result<()> {
        self.0.set_item(&self.place(name), text).map_err(|_| self.refused(name))
    }

    fn rename(&self, name: &str, to: &str) -> Result<()> {
        self.write(to, &String::from_utf8_lossy(&self.read(name)?))?;
        self.0.remove_item(&self.place(name)).map_err(|_| self.refused(name))
    }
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
        let read = |(index, bytes): (usize, Vec<u8>)| {
            let name = if index == 0 {
                "game.pack".into()
            } else {
                format!("mod {index}")
            };
            pack::read(&name, std::io::Cursor::new(bytes))?.ok_or_else(|| Error::new(name, pack::NO_PACK))
        };
        let packs = packs.into_iter().enumerate().map(read).collect::<Result<Vec<_>>>()?;
        let document = packs
            .into_iter()
            .reduce(|game, over| game.with_mod(&over))
            .ok_or(Error::new("game.pack", pack::NO_PACK))?;
        let (settings, storage) = (
            document.settings(),
            web_sys::window().and_then(|window| window.local_storage().ok()?),
        );
        let by_name = || AssetPath::for_name("", &settings.name, "").to_string();
        let folder = settings.id.map_or_else(by_name, |id| id.to_string());
        let shelf = match storage {
            _ if input.is_some() => None,
            Some(storage) => {
                let local = |folder: &str| Local(storage.clone(), format!("backlot/{folder}/"));
                Some(Shelf::open(Inheriting {
                    storage: local(&folder),
                    former: settings.former_saves_folder().map(local),
                }))
            }
            None => Some(Shelf::open(Nowhere("the browser's storage is turned off"))),
        };
        let replay = input
            .map(|text| Replay::parse("the replay", text.as_bytes(), &document))
            .transpose()?;
        let (device, last_tick) = (settings.profile(None)?, replay.as_ref().map_or(u64::MAX, Replay::ticks));
        let replay = replay.unwrap_or_else(|| Replay::seeded((js_sys::Math::random() * f64::from(u32::MAX)) as u32));
        let mut session = Session::new(document, None, replay, shelf, device)?;
        session.runner.stop_at(last_tick);
        // Only a press may take a page to the whole screen.
        session.preferences.full_screen = Some(false);

        let instance =
            wgpu::util::new_instance_with_webgpu_detection(wgpu::InstanceDescriptor::new_without_display_handle())
                .await;
        let surface = instance
            .create_surface(wgpu::SurfaceTarget::Canvas(element))
            .map_err(|error| GpuError::NoDriver(error.to_string()))?;
        let gpu = Gpu::request(&instance, Some(&surface), Backend::Auto).await?;
        let (graphics, canvas) = (Backend::describe(&gpu.adapter), Canvas::new(surface, gpu)?);
        session.fit_to_real(canvas.renderer.largest_side(), Some(screen))?;
        Ok(Self {
            session,
            canvas,
            graphics,
        })
    }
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
        Ok(Self::open(
            canvas,
            packs.iter().map(js_sys::Uint8Array::to_vec).collect(),
            uvec2(width, height),
            input,
        )
        .await?)
    }

    pub fn frame(&mut self, seconds: f32, width: u32, height: u32, may_sound: bool) {
        self.session.advance(seconds, may_sound);
        self.session.size = self.canvas.fit(uvec2(width, height), true);
        self.canvas.draw(&self.session.frame(), || {});
    }

    /// Takes up to so many steps at once. Returns whether the replay has ended.
    pub fn skip(&mut self, ticks: u32) -> bool {
        (0..ticks).for_each(|_| _ = (!self.session.runner.has_stopped()).then(|| self.session.runner.step()));
        self.session.runner.has_stopped()
    }

    pub fn set(&mut self, control: &str, down: bool) {
        self.session.set(control, down);
    }

    pub fn type_in(&mut self, text: &str) {
        self.session.type_in(text);
    }

    pub fn point(&mut self, x: Option<f32>, y: Option<f32>) {
        self.session.point(x.zip(y).map(Into::into));
    }

    pub fn touch(&mut self, finger: u32, x: Option<f32>, y: Option<f32>) {
        self.session.touch(finger.into(), x.zip(y).map(Into::into));
    }

    pub fn show_touch_controls(&mut self) {
        self.session.runner.by_touch = true;
    }

    pub fn move_mouse(&mut self, x: f32, y: f32) {
        self.session.runner.controls.move_mouse(vec2(x, y));
    }

    pub fn turn_wheel(&mut self, up: f32) {
        self.session.runner.controls.turn_wheel(up);
    }

    pub fn focus(&mut self, has: bool) {
        self.session.focus(has);
    }

    pub fn wants_mouse(&self) -> bool {
        self.session.wants_mouse()
    }

    pub fn wants_full_screen(&self) -> bool {
        self.session.is_full_screen()
    }

    pub fn set_full_screen(&mut self, is: bool) {
        self.session.preferences.full_screen = Some(is);
    }

    /// What `backlot play --json` prints, with the graphics API and where each character is.
    pub fn report(&self) -> String {
        let (mut report, game) = (self.session.report(), self.session.runner.game());
        let steered = game.world().scene().entities().filter(|entity| {
            ["Platformer", "TopDown", "Walker"]
                .iter()
                .any(|name| entity.component(name).is_some())
        });
        report["characters"] = steered
            .map(|entity| (entity.name.clone(), serde_json::json!(game.position(entity.id))))
            .collect();
        report["graphics"] = self.graphics.clone().into();
        report.to_string()
    }
}
