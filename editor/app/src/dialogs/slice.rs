//! Cutting an image by a grid: into a sprite's frames, or into a new tile set.

use super::{buttons, confirm_or_cancel, secondary};
use crate::context::{Dialog, DialogCx, Request, Then};
use crate::media::paint_image;
use crate::theme::{self, colors};
use crate::widgets::{self, dim, grid_rows, row};
use backlot_document::{AssetKind, AssetPath, Document, Form, Grid, Image, PixelRect, TileId};
use backlot_model::edits::assets::{library, tile_sets};
use backlot_model::{Editor, Ink};
use egui::{Rect, Sense, Ui, vec2};
use glam::{UVec2, uvec2};

const PREVIEW_HEIGHT: f32 = 272.0;
/// More cells than this would hide the image.
const MOST_OUTLINED: u32 = 4096;

pub struct Slice {
    for_tiles: bool,
    image: Option<AssetPath>,
    grid: Grid,
}

fn first_grid(image: Option<&Image>, for_tiles: bool) -> Grid {
    image
        .map(|image| backlot_model::likely_grid(image, for_tiles))
        .unwrap_or_default()
}

impl Slice {
    pub fn frames(document: &Document, image: AssetPath) -> Self {
        Self {
            for_tiles: false,
            grid: first_grid(document.image(&image), false),
            image: Some(image),
        }
    }

    /// Starts on the selected asset if that is an image.
    pub fn tile_set(document: &Document, selected: Option<AssetPath>) -> Self {
        let images = || document.paths(AssetKind::Image);
        let likely = images().find(|path| path.stem().contains("tile")).or(images().next());
        let image = selected
            .filter(|path| document.image(path).is_some())
            .or(likely.cloned());
        Self {
            for_tiles: true,
            grid: first_grid(image.as_ref().and_then(|path| document.image(path)), true),
            image,
        }
    }

    /// Returns the count of columns and rows.
    fn preview(&self, ui: &mut Ui, image: &Image) -> UVec2 {
        let (room, _) = ui.allocate_exact_size(vec2(ui.available_width(), PREVIEW_HEIGHT), Sense::hover());
        ui.painter().rect_filled(room, theme::RADIUS, colors(ui).window);
        let Some(size) = image.size() else { return UVec2::ZERO };
        let points = |pixels: UVec2| vec2(pixels.x as f32, pixels.y as f32);
        let fit = ((room.size() - vec2(16.0, 16.0)) / points(size)).min_elem();
        let zoom = if fit > 1.0 { fit.floor() } else { fit };
        let origin = (room.center() - points(size) * zoom / 2.0).round();
        let place =
            |rect: PixelRect| Rect::from_min_size(origin + points(rect.position) * zoom, points(rect.size) * zoom);
        paint_image(
            ui.painter(),
            image,
            PixelRect::whole(size),
            place(PixelRect::whole(size)),
        );
        let count = self.grid.count(size);
        if count.x.saturating_mul(count.y) <= MOST_OUTLINED {
            for cell in (0..count.element_product())
                .filter_map(|index| self.grid.cell(uvec2(index % count.x, index / count.x), size))
            {
                ui.painter().rect_stroke(
                    place(cell),
                    0,
                    (1.0, theme::ink(Ink::Selection).gamma_multiply(0.7)),
                    egui::StrokeKind::Middle,
                );
            }
        }
        count
    }
}

impl Dialog for Slice {
    fn title(&self) -> String {
        if self.for_tiles {
            "New tile set"
        } else {
            "Slice into frames"
        }
        .into()
    }

    fn width(&self) -> f32 {
        520.0
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut DialogCx) -> Then {
        let Some(document) = cx.editor.map(Editor::document) else {
            return Then::Close;
        };
        let Some((path, image)) = self
            .image
            .clone()
            .and_then(|path| Some((path.clone(), document.image(&path)?)))
        else {
            ui.label("A tile set is cut from an image, and this project has none yet.");
            return confirm_or_cancel(ui, "Import an image…", true, || cx.request("Import"));
        };
        let count = self.preview(ui, image);
        ui.add_space(theme::GAP);
        let images = || {
            document
                .paths(AssetKind::Image)
                .map(|path| (path, path.file_name().to_owned()))
                .collect()
        };
        if self.for_tiles
            && let Some(other) = row(ui, "Image", "", |ui| {
                widgets::choice(ui, "Image", path.file_name(), images)
            })
        {
            *self = Self::tile_set(document, Some(other.clone()));
        }
        grid_rows(
            ui,
            &mut self.grid,
            if self.for_tiles { "Tile size" } else { "Frame size" },
        );
        let usable = count.min_element() > 0 && count.max_element() <= TileId::SIDE;
        dim(
            ui,
            match count {
                _ if usable => format!("{} across and {} down", count.x, count.y),
                UVec2 { x: 0, .. } | UVec2 { y: 0, .. } => "Nothing of this size fits on the image.".to_owned(),
                _ => format!("There can be at most {} columns and as many rows.", TileId::SIDE),
            },
        );
        let grid = self.grid;
        if self.for_tiles {
            return confirm_or_cancel(ui, "Make tile set", usable, || {
                cx.edit(move |editor| {
                    tile_sets::new_tile_set(editor, &Form::label(path.stem()), &path, grid);
                });
                cx.requests.push(Request::DeselectAsset);
            });
        }
        let sliced = image.settings().grid.is_some();
        match buttons(ui, |ui| {
            (
                widgets::primary(ui, "Slice", usable).clicked(),
                secondary(ui, "Cancel"),
                sliced && secondary(ui, "Make it whole"),
            )
        }) {
            (true, ..) => cx.edit(move |editor| editor.submit(library::slice(editor, &path, Some(grid)))),
            (.., true) => cx.edit(move |editor| editor.submit(library::slice(editor, &path, None))),
            (_, true, _) => {}
            _ => return Then::Stay,
        }
        Then::Close
    }
}
