//! The viewport: the engine's picture of the scene or the running game, under its tabs and tool strip.

mod bars;
mod device;
mod dropping;
mod game;
mod input;
mod inset;
mod minimap;
mod notices;
mod overlay;
mod screen;
mod spatial;
mod time_bar;

pub use bars::strip;
pub use game::{hold_game_keys, hold_keyboard, is_covered};
pub use input::Mouse;

use crate::pages::Page;
use crate::project::Cx;
use crate::theme;
use crate::widgets::{self, WHOLE};
use backlot_document::IdSource;
use backlot_model::{Action, Cursor, Landing};
use backlot_sim::{Item, SpriteItem, TilesItem, View};
use egui::emath::GuiRounding;
use egui::{Pos2, Rect, Role, Sense, Ui};
use glam::{Affine2, UVec2, Vec2, Vec4, vec2};

/// How strongly a preview of what a click will do is drawn.
const GHOST: Vec4 = Vec4::new(1.0, 1.0, 1.0, 0.75);

/// Between the scene and the screen.
#[derive(Clone, Copy)]
pub struct Lens {
    view: View,
    to_screen: Affine2,
}

impl Lens {
    fn new(ui: &Ui, cx: &Cx, rect: Rect) -> Self {
        let (eye, size) = (cx.editor.eye(), pixels(ui, cx, rect));
        let density = size.x as f32 / rect.width().max(1.0);
        Self::of_view(
            View {
                centre: eye.centre,
                zoom: eye.zoom * density,
                size,
            },
            rect,
        )
    }

    /// For a picture that fills `rect`.
    fn of_view(view: View, rect: Rect) -> Self {
        let scale = Vec2::splat(rect.width().max(1.0) / view.size.x as f32);
        Self {
            view,
            to_screen: Affine2::from_scale_angle_translation(scale, 0.0, vec2(rect.left(), rect.top())) * view.matrix(),
        }
    }

    /// For a 3D view, where the tools work in its points.
    fn of_pane(rect: Rect) -> Self {
        let view = View {
            centre: Vec2::ZERO,
            zoom: 1.0,
            size: UVec2::ONE,
        };
        Self {
            view,
            to_screen: Affine2::from_translation(vec2(rect.left(), rect.top())),
        }
    }

    pub fn to_screen(self, point: Vec2) -> Pos2 {
        self.to_screen.transform_point2(point).to_array().into()
    }

    fn to_scene(self, point: Pos2) -> Vec2 {
        self.to_screen.inverse().transform_point2(vec2(point.x, point.y))
    }
}

/// The size of a texture that fills `rect` pixel for pixel, if the device allows one that large.
pub fn pixels(ui: &Ui, cx: &Cx, rect: Rect) -> UVec2 {
    let size = vec2(rect.width(), rect.height()) * ui.pixels_per_point();
    let shrink = (cx.pictures.largest_side() as f32 / size.max_element()).min(1.0);
    (size * shrink).round().as_uvec2().max(UVec2::ONE)
}

/// The largest rectangle in `room` with the shape of the game's window.
fn window_shaped(ui: &Ui, cx: &Cx, room: Rect) -> Rect {
    let shape = egui::Vec2::from(cx.editor.document().settings().window().as_vec2().to_array());
    Rect::from_center_size(room.center(), shape * (room.size() / shape).min_elem())
        .round_to_pixels(ui.pixels_per_point())
}

/// Fills `ui` with the scene as the viewport last showed it, for a page whose edits change that.
pub fn preview(ui: &mut Ui, cx: &mut Cx) {
    let rect = ui.available_rect_before_wrap().round_to_pixels(ui.pixels_per_point());
    let (mut eye, response) = (cx.editor.eye(), ui.allocate_rect(rect, Sense::drag()));
    let mut mouse: Mouse = ui.data(|data| data.get_temp(response.id)).unwrap_or_default();
    mouse.navigate(ui, &mut eye, &response, true);
    ui.data_mut(|data| data.insert_temp(response.id, mouse));
    cx.editor.set_eye(eye);
    if let Some(world) = cx.editor.world().filter(|world| !world.scene().is_spatial()) {
        let frame = world.frame(Lens::new(ui, cx, rect).view, Default::default());
        ui.painter()
            .image(cx.pictures.draw(&frame), rect, WHOLE, theme::UNTINTED);
    }
}

/// The time for animated tiles, particles and shaders. Without any, it asks for no frames.
fn live_time(ui: &Ui, cx: &Cx) -> f32 {
    let moves = cx.editor.playing().is_none()
        && cx
            .editor
            .world()
            .is_some_and(|world| world.has_live_looks() || (!world.scene().is_spatial() && world.has_animated_tiles()));
    if moves { cx.animation_time(ui) } else { 0.0 }
}

pub fn zoom_text(zoom: f32) -> String {
    format!("{:.*}%", usize::from(zoom < 0.1), zoom * 100.0)
}

#[derive(Default)]
pub struct Viewport {
    /// As of the last frame.
    pub lens: Option<Lens>,
    /// For the status bar.
    pub hint: Vec<String>,
    pub game: game::GameView,
    /// How the game fares on the device that is previewed.
    pub fit: backlot_document::Fit,
    mouse: input::Mouse,
    navigation: spatial::Navigation,
    screen: screen::ScreenView,
}

impl Viewport {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx, page: &mut Option<Page>) {
        ui.spacing_mut().item_spacing.y = 0.0;
        bars::tabs(ui, cx, page);
        if let Some(page) = page {
            cx.editor.hover(None);
            ui.spacing_mut().item_spacing.y = theme::GAP;
            return self
                .hint
                .extend(page.show(ui, cx).iter().map(|part| (*part).to_owned()));
        }
        if cx.editor.playing().is_some() {
            let (above, bar) = ui
                .available_rect_before_wrap()
                .split_top_bottom_at_y(ui.max_rect().bottom() - time_bar::HEIGHT);
            time_bar::show(&mut ui.new_child(egui::UiBuilder::new().max_rect(bar)), cx);
            self.game.run(ui, cx, above);
            let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(above));
            if cx.editor.playing().is_some_and(|play| !play.shows_tools()) {
                cx.editor.hover(None);
                return self.game.show(ui, cx, &self.fit, &mut self.hint);
            }
            self.stage(ui, cx);
            if !cx.editor.is_running() && cx.editor.pointer().is_none() {
                self.hint = time_bar::hint(cx);
            }
        } else {
            notices::conflicts(ui, cx);
            notices::comparison(ui, cx);
            notices::no_ground(ui, cx);
            self.stage(ui, cx);
        }
    }

    /// The scene with its tools.
    fn stage(&mut self, ui: &mut Ui, cx: &mut Cx) {
        if cx.editor.is_on(Action::LookThrough) == Some(true) {
            return inset::fill(ui, cx);
        }
        if cx.editor.world().is_none() {
            ui.spacing_mut().item_spacing.y = theme::GAP;
            let actions = [Action::NewScene, Action::NewScene3d, Action::Import];
            return cx.invite(
                ui,
                "No scene is open. Double-click one in Assets, or make one.",
                &actions,
            );
        }
        if cx.editor.is_on(Action::LayOutScreen) == Some(true) {
            return self.hint = self
                .screen
                .show(ui, cx, &self.fit)
                .iter()
                .map(|part| (*part).to_owned())
                .collect();
        }
        if cx.editor.is_spatial() {
            spatial::strips(ui, cx);
            let room = ui.available_rect_before_wrap();
            self.spatial(ui, cx);
            return spatial::options(ui, cx, room);
        }
        bars::tools(ui, cx);
        self.scene(ui, cx);
    }

    fn scene(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let rect = ui.available_rect_before_wrap().round_to_pixels(ui.pixels_per_point());
        let response = widgets::named(
            ui.interact(rect, egui::Id::unique("viewport"), Sense::click_and_drag()),
            Role::Canvas,
            "Viewport",
        );
        cx.editor.viewport = vec2(rect.width(), rect.height()).max(Vec2::ONE);
        let mut eye = cx.editor.eye();
        let panning = self.mouse.navigate(ui, &mut eye, &response, false);
        // This also pins the view that a new scene starts with, so that it does not follow later edits.
        cx.editor.set_eye(eye);
        let lens = *self.lens.insert(Lens::new(ui, cx, rect));
        let dragged = dropping::dragged(ui, cx, &response, lens);
        self.mouse
            .use_tools(ui, cx, &response, lens, panning || dragged.is_some());
        let other = dragged
            .as_ref()
            .filter(|(asset, _)| cx.editor.document().image(&asset.path).is_none());
        let landing = other.map(|(asset, pointer)| cx.editor.landing(&asset.path, asset.frame, *pointer));

        let (overlay, Some(world)) = (cx.editor.overlay(), cx.editor.world()) else {
            return;
        };
        let mut frame = world.frame(lens.view, cx.editor.focus());
        cx.editor.enliven(&mut frame, live_time(ui, cx));
        frame.items.extend(cx.editor.onion_skin());
        frame.items.extend(overlay.ghost.iter().flat_map(|ghost| {
            let id = IdSource::seeded(0).fresh();
            [false, true].map(|values| {
                Item::Tiles(TilesItem {
                    id,
                    tiles: &ghost.tiles,
                    layer: &ghost.layer,
                    matrix: ghost.matrix,
                    tint: GHOST,
                    values,
                })
            })
        }));
        match (&landing, &dragged) {
            (Some(Landing::Place(prefab, matrix)), _) => {
                let shift = matrix.translation.truncate();
                let mut items = prefab
                    .frame(
                        View {
                            centre: lens.view.centre - shift,
                            ..lens.view
                        },
                        Default::default(),
                    )
                    .items;
                for item in &mut items {
                    if let Item::Sprite(SpriteItem { matrix, tint, .. }) | Item::Tiles(TilesItem { matrix, tint, .. }) =
                        item
                    {
                        (matrix.translation, *tint) = (matrix.translation + shift, *tint * GHOST);
                    }
                }
                frame.items.append(&mut items);
            }
            (None, Some((image, pointer))) if cx.editor.takes_picture(&image.path, *pointer).is_none() => {
                let (sprite, position) = cx.editor.sprite_to_place(&image.path, image.frame, *pointer);
                frame.items.push(Item::Sprite(world.sprite_item(
                    &sprite,
                    Affine2::from_translation(position),
                    GHOST,
                )));
            }
            _ => {}
        }
        let painter = ui.painter_at(rect);
        painter.image(cx.pictures.draw(&frame), rect, WHOLE, theme::UNTINTED);
        overlay::paint(ui, &painter, cx.editor, lens, &overlay.shapes);
        if cx.editor.playing().is_none() {
            minimap::show(ui, cx, rect);
        }
        inset::show(ui, cx, rect);
        crate::timeline::frame_pose(ui, cx, rect);
        let hint = landing
            .map(|landing| dropping::hint(cx, &landing))
            .or(dragged.map(|(image, pointer)| dropping::image_hint(cx, &image, pointer)));
        self.tell(ui, cx, panning, (overlay.cursor, hint.unwrap_or(overlay.hint)));
    }

    /// Sets the cursor, and the hint for the status bar.
    fn tell(&mut self, ui: &Ui, cx: &Cx, steering: bool, (cursor, hint): (Cursor, Vec<String>)) {
        if steering {
            ui.ctx().set_cursor_icon(egui::CursorIcon::Grabbing);
        } else if cx.editor.pointer().is_some() {
            ui.ctx().set_cursor_icon(overlay::cursor(cursor));
        }
        self.hint = hint;
    }
}
