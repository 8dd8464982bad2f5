//! A tile set laid out to pick from: a sheet as its image has it, a collection in rows.

use crate::media::{paint_image, paint_image_within};
use crate::theme::{self, colors, icons};
use backlot_document::{CellRect, Collision, Document, PixelRect, TileId, TileSet};
use backlot_model::Ink;
use egui::{Painter, Pos2, Rect, Response, Role, Sense, Ui, Vec2, vec2};
use glam::{IVec2, ivec2};

/// The side of a collection's cell at zoom 1, in points.
const COLLECTION_CELL: f32 = 24.0;

pub struct Sheet {
    pub response: Response,
    pub painter: Painter,
    /// Columns and rows.
    count: IVec2,
    cell: Vec2,
    /// A collection's tiles, row by row.
    listed: Option<Vec<TileId>>,
}

pub fn collision_color(collision: Collision) -> egui::Color32 {
    theme::ink(if collision == Collision::Sensor {
        Ink::Sensor
    } else {
        Ink::Solid
    })
}

impl Sheet {
    /// The zoom at which a tile set fits in some room: whole where it enlarges, and never so small that tiles are lost.
    pub fn fitting_zoom(set: &TileSet, document: &Document, room: Vec2) -> f32 {
        let Some(size) = set.image.as_ref().and_then(|path| document.image(path)?.size()) else {
            return 2.0;
        };
        let tile = set.grid.size.x.max(1) as f32;
        let pixels = (set.grid.count(size).max(glam::UVec2::ONE) * set.grid.size).as_vec2();
        let fit = (room.x / pixels.x).min((room.y / pixels.y).max(1.0));
        if fit >= 1.0 {
            fit.floor().min((64.0 / tile).max(1.0).floor())
        } else {
            fit.max((16.0 / tile).min(1.0))
        }
    }

    /// `None` if the set has no tiles to show.
    pub fn show(ui: &mut Ui, document: &Document, set: &TileSet, zoom: f32, name: &str) -> Option<Self> {
        let (count, cell, listed) = match &set.image {
            Some(path) => {
                let count = set
                    .grid
                    .count(document.image(path)?.size()?)
                    .min(glam::UVec2::splat(TileId::SIDE));
                (
                    count.as_ivec2(),
                    vec2(set.grid.size.x as f32, set.grid.size.y as f32) * zoom,
                    None,
                )
            }
            None => {
                let listed: Vec<TileId> = set
                    .tiles
                    .iter()
                    .filter(|(_, tile)| tile.image.is_some())
                    .map(|(id, _)| *id)
                    .collect();
                let columns = ((ui.available_width() / (COLLECTION_CELL * zoom)) as usize).clamp(1, 64);
                (
                    ivec2(columns as i32, listed.len().div_ceil(columns) as i32),
                    Vec2::splat(COLLECTION_CELL * zoom),
                    Some(listed),
                )
            }
        };
        if count.min_element() <= 0 {
            return None;
        }
        // A menu's own layout would stretch it.
        let allocate =
            |ui: &mut Ui| ui.allocate_painter(cell * vec2(count.x as f32, count.y as f32), Sense::click_and_drag());
        let (response, painter) = ui.vertical(allocate).inner;
        painter.rect_filled(response.rect, 0, colors(ui).field);
        let sheet = Self {
            response: super::named(response, Role::Grid, name),
            painter,
            count,
            cell,
            listed,
        };
        // A sheet without gaps is one picture.
        if set.grid.spacing == 0
            && let Some(image) = set.image.as_ref().and_then(|path| document.image(path))
        {
            let part = PixelRect {
                position: glam::UVec2::splat(set.grid.margin),
                size: count.as_uvec2() * set.grid.size,
            };
            paint_image(&sheet.painter, image, part, sheet.response.rect);
        } else {
            for (at, tile) in sheet.visible() {
                let Some((image, part)) = set.picture(tile, document) else {
                    continue;
                };
                if sheet.listed.is_some() {
                    paint_image_within(&sheet.painter, image, part, sheet.rect(at).shrink(2.0));
                } else {
                    paint_image(&sheet.painter, image, part, sheet.rect(at));
                }
            }
        }
        let all = sheet.response.rect;
        let line = egui::Stroke::new(1.0, theme::HALO.gamma_multiply(0.4));
        sheet
            .painter
            .extend((1..count.x).map(|x| egui::Shape::vline(all.left() + x as f32 * cell.x, all.y_range(), line)));
        sheet
            .painter
            .extend((1..count.y).map(|y| egui::Shape::hline(all.x_range(), all.top() + y as f32 * cell.y, line)));
        for (at, _) in sheet.visible().filter(|(_, tile)| set.tile(*tile).animation.len() > 1) {
            let badge = sheet.rect(at).right_bottom() - Vec2::splat(7.0);
            sheet.painter.circle_filled(badge, 6.0, colors(ui).panel);
            super::paint_icon(
                &sheet.painter,
                badge,
                icons::ICON_PLAY_ARROW,
                theme::SMALL,
                colors(ui).accent_text,
            );
        }
        Some(sheet)
    }

    /// The column and row nearest to a point on the screen.
    pub fn place_at(&self, point: Pos2) -> IVec2 {
        let at = (point - self.response.rect.min) / self.cell;
        ivec2(at.x.floor() as i32, at.y.floor() as i32).clamp(IVec2::ZERO, self.count - 1)
    }

    pub fn tile(&self, at: IVec2) -> Option<TileId> {
        match &self.listed {
            Some(listed) => listed.get((at.y * self.count.x + at.x) as usize).copied(),
            None => TileId::new(at.as_uvec2()),
        }
    }

    pub fn rect(&self, at: IVec2) -> Rect {
        Rect::from_min_size(
            self.response.rect.min + self.cell * vec2(at.x as f32, at.y as f32),
            self.cell,
        )
    }

    pub fn tiles(&self, rect: CellRect) -> impl Iterator<Item = (IVec2, TileId)> {
        rect.cells().filter_map(|at| Some((at, self.tile(at)?)))
    }

    pub fn visible(&self) -> impl Iterator<Item = (IVec2, TileId)> {
        let clip = self.painter.clip_rect();
        self.tiles(CellRect::spanning(self.place_at(clip.min), self.place_at(clip.max)))
    }

    /// The rectangle from where the left button went down to where it is, also in the frame that it goes up.
    pub fn dragged(&self) -> Option<CellRect> {
        self.drag().map(|(_, rect)| rect)
    }

    /// The same, after the tile that it began on.
    pub fn drag(&self) -> Option<(IVec2, CellRect)> {
        let response = &self.response;
        let ctx = &self.response.ctx;
        let now = self.place_at(response.interact_pointer_pos()?);
        let start = match ctx.input(|input| input.pointer.press_origin()) {
            Some(origin) => self.place_at(origin),
            None if response.clicked() => now,
            None => ctx.data(|data| data.get_temp(response.id)).unwrap_or(now),
        };
        ctx.data_mut(|data| data.insert_temp(response.id, start));
        ctx.input(|input| input.pointer.primary_down() || input.pointer.primary_released())
            .then(|| (start, CellRect::spanning(start, now)))
    }

    /// Tints the tiles that collide as a whole, and outlines the polygons of the others.
    pub fn show_collision(&self, set: &TileSet, document: &Document) {
        for (at, id) in self
            .visible()
            .filter(|(_, id)| set.tile(*id).collision != Collision::None)
        {
            let tile = set.tile(id);
            let rect = self.rect(at);
            let color = collision_color(tile.collision);
            let size = set
                .picture(id, document)
                .map_or(glam::Vec2::ONE, |(_, part)| part.size.as_vec2());
            let outline = |shape: &Vec<glam::Vec2>| {
                shape
                    .iter()
                    .map(|corner| rect.lerp_inside((*corner / size).to_array()))
                    .collect()
            };
            self.painter
                .extend(tile.shapes.iter().enumerate().map(|(index, shape)| {
                    egui::Shape::closed_line(outline(shape), (2.0, collision_color(tile.collision_of(index))))
                }));
            if tile.shapes.is_empty() {
                let rect = if tile.collision == Collision::OneWay {
                    rect.with_max_y(rect.top() + rect.height() / 4.0)
                } else {
                    rect
                };
                self.painter.rect(
                    rect.shrink(1.0),
                    0,
                    color.gamma_multiply(0.18),
                    (1.0, color),
                    egui::StrokeKind::Inside,
                );
            }
        }
    }

    pub fn highlight(&self, at: IVec2, ink: Ink) {
        let color = theme::ink(ink);
        self.painter
            .rect_stroke(self.rect(at), 0, (3.5, theme::HALO), egui::StrokeKind::Inside);
        self.painter.rect(
            self.rect(at),
            0,
            color.gamma_multiply(0.25),
            (2.0, color),
            egui::StrokeKind::Inside,
        );
    }
}
