//! The middle of the dock: the engine's picture of the scene or the running game under its tabs, or a page.
//!
//! Unlike a panel it holds the `PanelHost`, since the tools and the game change the editor before the picture is drawn.
//! Its bars and overlays draw with a `Cx`, as panels do.

mod bars;
mod code;
mod device;
mod dropping;
mod flat;
mod game;
mod input;
mod inset;
mod minimap;
mod notices;
mod overlay;
mod screen;
mod spatial;

pub use code::CodeCommand;

use crate::canvas::{Lens, PanZoom};
use crate::context::{Cx, Page, PanelHost};
use crate::theme;
use backlot_model::Editor;
use backlot_world::frame;
use egui::emath::GuiRounding;
use egui::{Rect, Ui};
use game::time_bar;

/// The largest rectangle in `room` with the shape of the game's window.
fn window_shaped(ui: &Ui, cx: &Cx, room: Rect) -> Rect {
    let shape = egui::Vec2::from(cx.editor.document().settings().window().as_vec2().to_array());
    Rect::from_center_size(room.center(), shape * (room.size() / shape).min_elem())
        .round_to_pixels(ui.pixels_per_point())
}

/// The time for animated tiles, particles and shaders. Without any, it asks for no frames.
fn live_time(ui: &Ui, cx: &Cx) -> f32 {
    let moves = cx.editor.playing().is_none()
        && cx.editor.world().is_some_and(|world| {
            frame::has_live_looks(world) || (!world.scene().is_spatial() && world.has_animated_tiles())
        });
    if moves { cx.animation_time(ui) } else { 0.0 }
}

pub fn zoom_text(zoom: f32) -> String {
    format!("{:.*}%", usize::from(zoom < 0.1), zoom * 100.0)
}

#[derive(Default)]
pub struct Viewport {
    pub game: game::GameView,
    pub code: code::CodePanel,
    lens: Option<Lens>,
    mouse: input::Mouse,
    pan_zoom: PanZoom,
    navigation: spatial::Navigation,
    screen: screen::ScreenView,
}

impl Viewport {
    /// As of the last frame.
    pub fn lens(&self) -> Option<Lens> {
        self.lens
    }

    /// The place in the manual that F1 opens over it.
    pub fn help(&self, editor: &Editor, page: Option<&dyn Page>) -> &'static str {
        match page {
            Some(page) => page.help(),
            None if self.code.open.as_ref().is_some_and(|path| path.ending() == ".ink") => "dialogue.md",
            None if self.code.open.is_some() => "scripts.md",
            None if editor.playing().is_some() => "playing.md",
            None if editor.is_on("LayOutScreen") == Some(true) => "screen-ui.md",
            None if editor.tile_layer().is_some() => "tiles.md",
            None if editor.is_spatial() => "3d.md",
            None => "editing.md#the-viewport",
        }
    }

    pub fn show(&mut self, ui: &mut Ui, host: &mut PanelHost) {
        if self.code.open.is_some() && host.shared.page.is_none() {
            let width = ui.available_width();
            egui::Panel::right("code")
                .frame(egui::Frame::NONE)
                .default_size(width * 0.55)
                .size_range(width * 0.25..=width * 0.9)
                .show(ui, |ui| host.draw(|cx| self.code.show(ui, cx)));
        }
        let room = ui.available_rect_before_wrap();
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(room).id_salt("beside the code"));
        ui.shrink_clip_rect(room);
        ui.spacing_mut().item_spacing.y = 0.0;
        host.draw(|cx| bars::tabs(ui, cx));
        if host.shared.page.is_some() {
            host.editor.hover(None);
            ui.spacing_mut().item_spacing.y = theme::GAP;
            host.draw(|cx| cx.with_page(|page, cx| page.show(ui, cx)));
        } else if host.editor.playing().is_some() {
            self.play(ui, host);
        } else {
            host.draw(|cx| {
                notices::conflicts(ui, cx);
                notices::comparison(ui, cx);
                notices::no_ground(ui, cx);
            });
            self.stage(ui, host);
        }
    }

    fn play(&mut self, ui: &mut Ui, host: &mut PanelHost) {
        let (above, bar) = ui
            .available_rect_before_wrap()
            .split_top_bottom_at_y(ui.max_rect().bottom() - time_bar::HEIGHT);
        host.draw(|cx| time_bar::show(&mut ui.new_child(egui::UiBuilder::new().max_rect(bar)), cx));
        self.game.run(ui, host, above);
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(above));
        if host.editor.playing().is_some_and(|play| !play.shows_tools()) {
            host.editor.hover(None);
            return host.draw(|cx| self.game.show(ui, cx));
        }
        self.stage(ui, host);
        if !host.editor.is_running() && host.editor.pointer().is_none() {
            host.hint = host.draw(|cx| time_bar::hint(cx));
        }
    }

    /// The scene with its tools.
    fn stage(&mut self, ui: &mut Ui, host: &mut PanelHost) {
        if host.editor.is_on("LookThrough") == Some(true) {
            host.editor.hover(None);
            host.draw(|cx| inset::fill(ui, cx));
        } else if host.editor.world().is_none() {
            ui.spacing_mut().item_spacing.y = theme::GAP;
            let advice = "No scene is open. Double-click one in Assets, or make one.";
            host.draw(|cx| cx.invite(ui, advice, &["NewScene", "NewScene3d", "Import"]));
        } else if host.editor.is_on("LayOutScreen") == Some(true) {
            host.editor.hover(None);
            host.draw(|cx| self.screen.show(ui, cx));
        } else if host.editor.is_spatial() {
            host.draw(|cx| spatial::strips(ui, cx));
            let room = ui.available_rect_before_wrap();
            self.spatial(ui, host);
            host.draw(|cx| spatial::options(ui, cx, room));
        } else {
            host.draw(|cx| bars::tools(ui, cx));
            self.flat(ui, host);
        }
    }
}
