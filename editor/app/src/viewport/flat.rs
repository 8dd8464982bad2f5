//! The viewport of a 2D scene.

use super::{Viewport, dropping, inset, live_time, minimap, overlay};
use crate::canvas::Lens;
use crate::context::{Cx, PanelHost};
use crate::theme;
use crate::widgets::DraggedAsset;
use crate::widgets::{self, WHOLE};
use backlot_document::IdSource;
use backlot_model::edits::create::adding;
use backlot_model::edits::dropping as drops;
use backlot_model::viewport::{framing, onion_skin, screen};
use backlot_model::{Landing, Pointer, overlays};
use backlot_world::{Item, TilesItem, View, frame};
use egui::emath::GuiRounding;
use egui::{Rect, Role, Sense, Ui};
use glam::{Affine2, Vec2, Vec4, vec2};
use std::sync::Arc;

/// How strongly a preview of what a click will do is drawn.
const GHOST: Vec4 = Vec4::new(1.0, 1.0, 1.0, 0.75);

/// An asset that is dragged over the view.
type Dragged = (Arc<DraggedAsset>, Pointer);

impl Viewport {
    pub(super) fn flat(&mut self, ui: &mut Ui, host: &mut PanelHost) {
        let rect = ui.available_rect_before_wrap().round_to_pixels(ui.pixels_per_point());
        let response = ui.interact(rect, egui::Id::unique("viewport"), Sense::click_and_drag());
        let response = widgets::named(response, Role::Canvas, "Viewport");
        host.editor.viewport_mut().size = vec2(rect.width(), rect.height()).max(Vec2::ONE);
        let mut eye = framing::eye(host.editor);
        self.pan_zoom.ignores_space = self.mouse.holds_gesture();
        let panning = self.pan_zoom.navigate(ui, &mut eye, &response, false);
        // This also pins the view that a new scene starts with, so that it does not follow later edits.
        framing::set_eye(host.editor, eye);
        let lens = host.draw(|cx| Lens::new(ui, cx, rect));
        self.lens = Some(lens);
        let dragged = host.draw(|cx| dropping::dragged(ui, cx, &response, lens));
        self.mouse
            .use_tools(ui, host, &response, lens, panning || dragged.is_some());
        host.draw(|cx| paint(ui, cx, rect, lens, dragged, panning));
    }
}

fn paint(ui: &Ui, cx: &mut Cx, rect: Rect, lens: Lens, dragged: Option<Dragged>, panning: bool) {
    let editor = cx.editor;
    let Some(world) = editor.world() else { return };
    let overlay = overlays::overlay(editor);
    let landing = match &dragged {
        Some((asset, pointer)) if editor.document().image(&asset.path).is_none() => {
            Some(drops::landing(editor, &asset.path, asset.frame, *pointer))
        }
        _ => None,
    };
    let mut frame = frame::editor_frame(world, lens.view, framing::focus(editor));
    screen::add_time_and_particles(editor, &mut frame, live_time(ui, cx));
    let first_preview = frame.items.len();
    frame.items.extend(onion_skin::onion_skin(editor));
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
                blend: Default::default(),
                unlit: false,
            })
        })
    }));
    match (&landing, &dragged) {
        (Some(Landing::Place(prefab, matrix)), _) => {
            let shift = matrix.translation.truncate();
            let view = View {
                centre: lens.view.centre - shift,
                ..lens.view
            };
            let mut items = frame::editor_frame(prefab, view, Default::default()).items;
            for item in &mut items {
                item.make_ghost(shift, GHOST);
            }
            frame.items.append(&mut items);
        }
        (None, Some((image, pointer))) if drops::takes_picture(editor, &image.path, *pointer).is_none() => {
            let (sprite, position) = adding::sprite_to_place(editor, &image.path, image.frame, *pointer);
            frame.items.push(Item::Sprite(frame::sprite_item(
                world,
                &sprite,
                Affine2::from_translation(position),
                GHOST,
            )));
        }
        _ => {}
    }

    // A preview must show in the dark too.
    for item in &mut frame.items[first_preview..] {
        item.make_unlit();
    }

    let painter = ui.painter_at(rect);
    painter.image(cx.pictures.draw(&frame), rect, WHOLE, theme::UNTINTED);
    overlay::paint(ui, &painter, editor, lens, &overlay.shapes);
    if editor.playing().is_none() {
        minimap::show(ui, cx, rect);
    }
    inset::show(ui, cx, rect);
    overlay::frame_pose(ui, cx, rect);
    overlay::set_cursor(ui, editor, overlay.cursor, panning);
    match (&landing, &dragged) {
        (Some(landing), _) => cx.hint(dropping::hint(editor, landing)),
        (None, Some((image, pointer))) => cx.hint(dropping::image_hint(editor, image, *pointer)),
        (None, None) => cx.hint(&overlay.hint),
    }
}
