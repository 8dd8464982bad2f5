//! Drawing a tile's collision polygons on an enlarged picture of it.

use super::edit;
use crate::context::Cx;
use crate::media::paint_image;
use crate::theme::{self, HALO, colors};
use crate::widgets::{self, collision_color, dim};
use backlot_document::{AssetPath, Collision, Tile, TileId, TileSet};
use backlot_model::Ink;
use egui::{Key, Pos2, Rect, Role, Sense, Stroke, Ui};
use glam::{Vec2, vec2};

/// How near to a point the pointer must be, in points.
const GRIP: f32 = 9.0;

/// Polygons on a tile of size 1. None at all means the whole cell.
const PRESETS: [(&str, &[[f32; 2]]); 5] = [
    ("Whole cell", &[]),
    ("Slope up", &[[0.0, 1.0], [1.0, 0.0], [1.0, 1.0]]),
    ("Slope down", &[[0.0, 0.0], [1.0, 1.0], [0.0, 1.0]]),
    ("Top half", &[[0.0, 0.0], [1.0, 0.0], [1.0, 0.5], [0.0, 0.5]]),
    ("Bottom half", &[[0.0, 0.5], [1.0, 0.5], [1.0, 1.0], [0.0, 1.0]]),
];

/// How one polygon of several may collide.
const KINDS: [(Option<Collision>, &str); 5] = [
    (None, "As the tile"),
    (Some(Collision::Solid), "Solid"),
    (Some(Collision::OneWay), "One way"),
    (Some(Collision::Ladder), "Ladder"),
    (Some(Collision::Sensor), "Sensor"),
];

fn kind_rows(ui: &mut Ui, tile: &mut Tile) {
    for index in 0..tile.shapes.len() {
        let name = format!("Polygon {}", index + 1);
        let current = KINDS.iter().find(|(kind, _)| *kind == tile.shape_collision(index));
        let options = || KINDS.iter().map(|(kind, label)| (*kind, (*label).to_owned())).collect();
        let chosen = widgets::row(ui, &name, "How this polygon collides.", |ui| {
            widgets::choice(ui, &name, current.map_or("None", |(_, label)| label), options)
        });
        if let Some(kind) = chosen {
            tile.set_shape_collision(index, kind);
        }
    }
}

#[derive(Default)]
pub struct Polygons {
    /// The corners of the polygon that is being drawn.
    draft: Vec<Vec2>,
    /// The polygon and corner that are being dragged.
    held: Option<(usize, usize)>,
    tile: Option<TileId>,
}

struct Canvas {
    picture: Rect,
    /// The tile's size in pixels.
    size: Vec2,
}

impl Canvas {
    fn on_screen(&self, point: Vec2) -> Pos2 {
        self.picture.lerp_inside((point / self.size).to_array())
    }

    /// The nearest whole pixel of the tile.
    fn pixel(&self, at: Pos2) -> Vec2 {
        let share = (at - self.picture.min) / self.picture.size();
        (vec2(share.x, share.y) * self.size)
            .round()
            .clamp(Vec2::ZERO, self.size)
    }

    /// The polygon and index of the corner near a point, or with `halfway` of the one after the line whose middle is.
    fn near(&self, shapes: &[Vec<Vec2>], at: Pos2, halfway: bool) -> Option<(usize, usize)> {
        shapes.iter().enumerate().find_map(|(index, shape)| {
            let spot = |corner: usize| {
                if halfway {
                    shape[corner].midpoint(shape[(corner + 1) % shape.len()])
                } else {
                    shape[corner]
                }
            };
            (0..shape.len())
                .find(|corner| self.on_screen(spot(*corner)).distance(at) <= GRIP)
                .map(|corner| (index, corner + usize::from(halfway)))
        })
    }
}

impl Polygons {
    /// Shows the first selected tile. What is drawn goes to all of them.
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx, path: &AssetPath, set: &TileSet, selected: &[TileId]) {
        let first = selected.first().copied();
        if std::mem::replace(&mut self.tile, first) != first || ui.input(|input| input.key_pressed(Key::Escape)) {
            self.draft = Vec::new();
            self.held = None;
        }
        let Some((id, (image, part))) = first.and_then(|id| Some((id, set.picture(id, cx.editor.document())?))) else {
            widgets::empty(ui, "Select a tile to draw its collision.", &[]);
            return;
        };
        let side = ui.available_width().min(ui.available_height() - 120.0).max(100.0);
        let size = part.size.as_vec2();
        let (response, painter) = ui.allocate_painter(egui::vec2(ui.available_width(), side), Sense::click_and_drag());
        let zoom = (side - 4.0 * GRIP) / size.max_element();
        let picture = Rect::from_center_size(
            response.rect.center(),
            egui::vec2(size.x, size.y) * if zoom > 1.0 { zoom.floor() } else { zoom },
        );
        painter.rect_filled(response.rect, theme::RADIUS, colors(ui).window);
        painter.rect_filled(picture, 0, colors(ui).field);
        paint_image(&painter, image, part, picture);
        widgets::named(
            ui.interact(picture, response.id.with("tile"), Sense::hover()),
            Role::Canvas,
            "Collision shape",
        );

        let canvas = Canvas { picture, size };
        let mut drawn = set.tile(id).clone();
        self.use_pointer(ui, &response, &canvas, &mut drawn);
        self.paint(&painter, &canvas, &drawn, response.hover_pos());
        let mut changed = false;
        ui.horizontal_wrapped(|ui| {
            for (_, corners) in PRESETS.iter().filter(|(label, _)| ui.button(*label).clicked()) {
                drawn.shapes.clear();
                drawn.shape_collisions.clear();
                if !corners.is_empty() {
                    drawn
                        .shapes
                        .push(corners.iter().map(|corner| Vec2::from(*corner) * size).collect());
                }
                changed = true;
            }
        });
        if drawn.shapes.len() > 1 || !drawn.shape_collisions.is_empty() {
            egui::ScrollArea::vertical().show(ui, |ui| kind_rows(ui, &mut drawn));
        }
        dim(
            ui,
            "Click corners to draw a polygon, and the first again to close it. Drag a corner to move it; right-click to remove it.",
        );
        if changed || drawn != *set.tile(id) {
            let selected = selected.to_vec();
            edit(ui, cx, path, "Change tile collision", move |set| {
                for id in selected {
                    set.edit_tile(id, |tile| {
                        tile.shapes.clone_from(&drawn.shapes);
                        tile.shape_collisions.clone_from(&drawn.shape_collisions);
                        if tile.collision == Collision::None {
                            tile.collision = Collision::Solid;
                        }
                    });
                }
            });
        }
    }

    fn use_pointer(&mut self, ui: &Ui, response: &egui::Response, canvas: &Canvas, tile: &mut Tile) {
        let shapes = &mut tile.shapes;
        let Some(at) = response.interact_pointer_pos() else {
            self.held = None;
            return;
        };
        if let Some(origin) = ui.input(|input| input.pointer.press_origin())
            && response.drag_started()
            && self.draft.is_empty()
        {
            self.held = canvas.near(shapes, origin, false).or_else(|| {
                canvas
                    .near(shapes, origin, true)
                    .inspect(|(shape, corner)| shapes[*shape].insert(*corner, canvas.pixel(at)))
            });
        }
        if let Some(corner) = self
            .held
            .and_then(|(shape, corner)| shapes.get_mut(shape)?.get_mut(corner))
        {
            *corner = canvas.pixel(at);
        } else if response.secondary_clicked() {
            if let (None, Some((shape, corner))) = (self.draft.pop(), canvas.near(shapes, at, false)) {
                shapes[shape].remove(corner);
                if shapes[shape].len() < 3 {
                    tile.remove_shape(shape);
                }
            }
        } else if response.clicked() {
            let on = |corner: Option<&Vec2>| {
                corner
                    .is_some_and(|corner| canvas.on_screen(*corner).distance(at) <= GRIP || *corner == canvas.pixel(at))
            };
            match on(self.draft.first()) || on(self.draft.last()) {
                true if self.draft.len() > 2 => shapes.push(std::mem::take(&mut self.draft)),
                true => {}
                false => self.draft.push(canvas.pixel(at)),
            }
        }
    }

    fn paint(&self, painter: &egui::Painter, canvas: &Canvas, tile: &Tile, pointer: Option<Pos2>) {
        let on_screen = |shape: &[Vec2]| shape.iter().map(|corner| canvas.on_screen(*corner)).collect::<Vec<_>>();
        if tile.shapes.is_empty() && tile.collision != Collision::None {
            let color = collision_color(tile.collision);
            painter.rect(
                canvas.picture,
                0,
                color.gamma_multiply(0.2),
                Stroke::new(2.0, color),
                egui::StrokeKind::Middle,
            );
        }
        for (index, corners) in tile.shapes.iter().map(|shape| on_screen(shape)).enumerate() {
            let color = collision_color(tile.collision_of(index));
            let strokes = [Stroke::new(4.0, HALO), Stroke::new(2.0, color)];
            if let [first, ..] = corners[..]
                && tile.shapes.len() > 1
            {
                let label = Rect::from_min_size(first + egui::Vec2::splat(GRIP), egui::Vec2::splat(theme::ICON));
                painter.rect_filled(label, theme::RADIUS, HALO);
                painter.text(
                    label.center(),
                    egui::Align2::CENTER_CENTER,
                    index + 1,
                    theme::bold(theme::TEXT),
                    color,
                );
            }
            painter.extend(strokes.map(|stroke| egui::Shape::closed_line(corners.clone(), stroke)));
            for (corner, next) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                painter.circle(corner.lerp(*next, 0.5), 3.0, color, (1.0, HALO));
                painter.circle(*corner, 5.0, theme::ink(Ink::Hover), (1.0, HALO));
            }
        }
        let draft = on_screen(
            &self
                .draft
                .iter()
                .copied()
                .chain(pointer.map(|at| canvas.pixel(at)))
                .collect::<Vec<_>>(),
        );
        painter.extend(
            draft
                .iter()
                .map(|corner| egui::Shape::circle_filled(*corner, 4.0, theme::ink(Ink::Selection))),
        );
        painter.line(draft, (2.0, theme::ink(Ink::Selection)));
    }
}
