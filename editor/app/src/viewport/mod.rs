//! The viewport: the engine's picture of the scene or the running game, under its tabs and tool strip.

mod bars;
mod game;
mod input;
mod minimap;
mod overlay;

pub use bars::strip;
pub use input::Mouse;

use crate::pages::Page;
use crate::panels::DraggedFrame;
use crate::project::Cx;
use crate::theme;
use crate::widgets::{self, WHOLE};
use backlot_document::IdSource;
use backlot_model::Action;
use backlot_sim::{Item, TilesItem, View};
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
        let view = View { centre: eye.centre, zoom: eye.zoom * density, size };
        let from_pixels =
            Affine2::from_scale_angle_translation(Vec2::splat(1.0 / density), 0.0, vec2(rect.left(), rect.top()));
        Self { view, to_screen: from_pixels * view.matrix() }
    }

    pub fn to_screen(self, point: Vec2) -> Pos2 {
        self.to_screen.transform_point2(point).to_array().into()
    }

    fn to_scene(self, point: Pos2) -> Vec2 {
        self.to_screen.inverse().transform_point2(vec2(point.x, point.y))
    }
}

/// The size of a texture that fills `rect` pixel for pixel, if the device allows one that large.
fn pixels(ui: &Ui, cx: &Cx, rect: Rect) -> UVec2 {
    let size = vec2(rect.width(), rect.height()) * ui.pixels_per_point();
    let shrink = (cx.pictures.largest_side() as f32 / size.max_element()).min(1.0);
    (size * shrink).round().as_uvec2().max(UVec2::ONE)
}

/// Fills `ui` with the scene as the viewport last showed it, for a page whose edits change that.
pub fn preview(ui: &mut Ui, cx: &mut Cx) {
    let rect = ui.available_rect_before_wrap().round_to_pixels(ui.pixels_per_point());
    let (mut eye, response) = (cx.editor.eye(), ui.allocate_rect(rect, Sense::drag()));
    Mouse::default().navigate(ui, &mut eye, &response, true);
    cx.editor.set_eye(eye);
    if let Some(world) = cx.editor.world() {
        let frame = world.frame(Lens::new(ui, cx, rect).view, Default::default());
        ui.painter().image(cx.pictures.draw(&frame).0, rect, WHOLE, theme::UNTINTED);
    }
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
    mouse: input::Mouse,
}

impl Viewport {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx, page: &mut Option<Page>) {
        ui.spacing_mut().item_spacing.y = 0.0;
        bars::tabs(ui, cx, page);
        if let Some(page) = page {
            cx.editor.hover(None);
            ui.spacing_mut().item_spacing.y = theme::GAP;
            return self.hint.extend(page.show(ui, cx).iter().map(|part| (*part).to_owned()));
        }
        if cx.editor.playing().is_some() {
            return game::show(ui, cx, &mut self.hint);
        }
        if cx.editor.world().is_none() {
            ui.spacing_mut().item_spacing.y = theme::GAP;
            let actions = [Action::NewScene, Action::Import];
            let clicked = widgets::empty(
                ui,
                "No scene is open. Double-click one in Assets, or make one.",
                &actions.map(Action::label),
            );
            return clicked.into_iter().for_each(|index| cx.request(actions[index]));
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
        let dragged = response.dnd_hover_payload::<DraggedFrame>();
        self.mouse.use_tools(ui, cx, &response, lens, panning || dragged.is_some());

        let pointer =
            ui.ctx().pointer_latest_pos().map(|at| input::pointer(lens, at, ui.input(|input| input.modifiers)));
        if let Some((dropped, pointer)) =
            dragged.as_ref().and(response.dnd_release_payload::<DraggedFrame>()).zip(pointer)
        {
            cx.editor.place_sprite(&dropped.image, dropped.frame, pointer);
        }
        let (overlay, Some(world)) = (cx.editor.overlay(), cx.editor.world()) else { return };
        let mut frame = world.frame(lens.view, cx.editor.focus());
        if world.has_animated_tiles() {
            frame.seconds = cx.animation_time(ui);
        }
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
        if let Some((dragged, pointer)) = dragged.as_ref().zip(pointer) {
            let (sprite, position) = cx.editor.sprite_to_place(&dragged.image, dragged.frame, pointer);
            frame.items.push(Item::Sprite(world.sprite_item(&sprite, Affine2::from_translation(position), GHOST)));
        }
        let painter = ui.painter_at(rect);
        painter.image(cx.pictures.draw(&frame).0, rect, WHOLE, theme::UNTINTED);
        overlay::paint(ui, &painter, cx.editor, lens, &overlay.shapes);

        minimap::show(ui, cx, rect);

        if panning {
            ui.ctx().set_cursor_icon(egui::CursorIcon::Grabbing);
        } else if cx.editor.pointer().is_some() {
            ui.ctx().set_cursor_icon(overlay::cursor(overlay.cursor));
        }
        self.hint = if dragged.is_some() {
            vec!["Release to place".into(), "Ctrl: invert snap".into(), "Esc: cancel".into()]
        } else {
            overlay.hint
        };
    }
}
