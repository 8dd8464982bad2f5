//! The world view: every 2D scene but the prefabs as a picture on one canvas, arranged by dragging.

use crate::canvas::PanZoom;
use crate::context::{Cx, Page};
use crate::theme::{self, colors};
use crate::widgets::{self, WHOLE};
use backlot_document::{AssetPath, Bounds, Document};
use backlot_model::Eye;
use backlot_model::edits::assets::scenes;
use backlot_model::viewport::framing;
use egui::{Align2, Rect, Role, Sense, StrokeKind, TextureId, Ui};
use glam::{Vec2, vec2};

/// The room left before a scene that has no place yet, in pixels.
const GAP: f32 = 64.0;

#[derive(Default)]
pub struct WorldPage {
    eye: Option<Eye>,
    mouse: PanZoom,
    /// From the pointer to the origin of the scene that it drags.
    grip: Vec2,
}

struct Card {
    path: AssetPath,
    name: String,
    picture: TextureId,
    /// What the picture shows, in the scene's own space.
    bounds: Bounds,
    position: Vec2,
}

impl Card {
    fn area(&self) -> Bounds {
        Bounds {
            min: self.bounds.min + self.position,
            max: self.bounds.max + self.position,
        }
    }
}

/// Scenes that have no place yet stand in a row to the right of the others.
fn cards(cx: &mut Cx) -> Vec<Card> {
    let mut scenes: Vec<_> = cx
        .editor
        .document()
        .scenes()
        .filter(|(_, scene)| !scene.is_spatial() && scene.properties.root.is_none())
        .collect();
    scenes.sort_by_key(|(_, scene)| scene.properties.world_position.is_none());
    let mut cards = Vec::new();
    let mut right = None::<f32>;
    for (path, scene) in scenes {
        let Some((picture, bounds)) = cx.pictures.overview(cx.editor, path) else {
            continue;
        };
        let position = scene
            .properties
            .world_position
            .unwrap_or(vec2(right.map_or(0.0, |right| right + GAP - bounds.min.x), 0.0));
        right = Some(right.unwrap_or(f32::MIN).max(position.x + bounds.max.x));
        cards.push(Card {
            path: path.clone(),
            name: scene.properties.name.clone(),
            picture,
            bounds,
            position,
        });
    }
    cards
}

impl Page for WorldPage {
    fn title(&self, _: &Document) -> Option<String> {
        Some("World".into())
    }

    fn help(&self) -> &'static str {
        "editing.md#projects"
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let room = ui.available_rect_before_wrap();
        let cards = cards(cx);
        let canvas = widgets::named(
            ui.interact(room, ui.scope_id().with("world"), Sense::click_and_drag()),
            Role::Canvas,
            "World view",
        );
        let painter = ui.painter_at(room);
        painter.rect_filled(room, 0, colors(ui).window);
        let all = cards.iter().map(Card::area).reduce(Bounds::union);
        let Some(all) = all else { return };
        // The first view is to frame every scene, so it waits for all their pictures.
        if self.eye.is_none() && cx.pictures.is_behind() {
            return;
        }
        let size = vec2(room.width(), room.height());
        let eye = self.eye.get_or_insert(Eye {
            centre: all.centre(),
            zoom: (size * 0.85 / all.size()).min_element().clamp(0.001, 2.0),
        });
        self.mouse.navigate(ui, eye, &canvas, true);
        let eye = *eye;
        let on_screen = |point: Vec2| room.center() + egui::Vec2::from(((point - eye.centre) * eye.zoom).to_array());
        let in_world =
            |point: egui::Pos2| eye.centre + vec2(point.x - room.center().x, point.y - room.center().y) / eye.zoom;

        let mut moved = None;
        for card in &cards {
            let rect = Rect::from_min_max(on_screen(card.area().min), on_screen(card.area().max));
            let response = ui.interact(
                rect.intersect(room),
                canvas.id.with(&card.path),
                Sense::click_and_drag(),
            );
            let response =
                widgets::named(response, Role::Image, &format!("{} in the world", card.name)).on_hover_text(&card.name);
            painter.image(card.picture, rect, WHOLE, theme::UNTINTED);
            let lit = response.hovered() || cx.editor.scene_path() == Some(&card.path);
            painter.rect_stroke(
                rect,
                0,
                (1.5, if lit { colors(ui).accent } else { colors(ui).line }),
                StrokeKind::Inside,
            );
            if rect.width() > 60.0 {
                paint_name(ui, card, rect, room);
            }
            if let Some(origin) = ui.input(|input| input.pointer.press_origin())
                && response.drag_started()
            {
                self.grip = card.position - in_world(origin);
            }
            if let Some(pointer) = response.interact_pointer_pos()
                && response.dragged_by(egui::PointerButton::Primary)
            {
                moved = Some((
                    card,
                    framing::snap_point(
                        cx.editor,
                        in_world(pointer) + self.grip,
                        ui.input(|input| input.modifiers.command),
                    ),
                ));
            } else if response.dragged()
                && let Some(eye) = &mut self.eye
            {
                eye.centre -= vec2(response.drag_delta().x, response.drag_delta().y) / eye.zoom;
            }
            if response.double_clicked() {
                let path = card.path.clone();
                cx.edit(move |editor| editor.open_scene(&path));
                cx.close_page();
            }
        }
        if let Some((dragged, to)) = moved {
            // The others are pinned too, or those without a place would move along.
            let places: Vec<_> = cards
                .iter()
                .map(|card| {
                    (
                        card.path.clone(),
                        if card.path == dragged.path { to } else { card.position },
                    )
                })
                .collect();
            cx.edit(move |editor| scenes::preview_world_positions(editor, &places));
            cx.editing(ui, format!("Move {} in the world", dragged.name));
        }
        cx.hint([
            "Drag a scene: arrange",
            "Double-click: open",
            "Drag the background: pan",
            "Wheel: zoom",
        ]);
    }
}

fn paint_name(ui: &mut Ui, card: &Card, rect: Rect, room: Rect) {
    let label = Rect::from_min_size(
        rect.min,
        egui::vec2(rect.width().min(card.name.len() as f32 * 7.0 + 12.0), 18.0),
    )
    .translate(egui::Vec2::splat(1.5));
    ui.painter_at(room)
        .rect_filled(label, 0, colors(ui).panel.gamma_multiply(0.85));
    widgets::paint_text(
        &ui.new_child(egui::UiBuilder::new().max_rect(room)),
        label.shrink2(egui::vec2(4.0, 0.0)).intersect(room),
        Align2::LEFT_CENTER,
        &card.name,
        theme::font(theme::SMALL),
        colors(ui).text,
    );
}
