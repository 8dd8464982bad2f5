//! The Inspector beside the sheet: the selected tiles' fields, animation and components, and the set's own image.

use super::{TileSetPage, edit};
use crate::context::Cx;
use crate::media::paint_image_within;
use crate::theme;
use crate::theme::icons::ICON_CLOSE;
use crate::widgets::{self, FormCx, IconButton, dim, grid_rows, heading, number, row};
use backlot_document::{AssetKind, Descriptor, Form, Tile, TileFit, TileId, TileSet, Timed};
use egui::Ui;
use serde_json::json;
use std::sync::LazyLock;

pub(super) const FRAME_MS: u32 = 150;

const FITS: [(TileFit, &str); 3] = [
    (TileFit::Natural, "Its own size"),
    (TileFit::Stretch, "Stretched to the cell"),
    (TileFit::Contain, "Fitted in the cell"),
];

static TILE_FORM: LazyLock<Form> = LazyLock::new(Form::of::<Tile>);

fn tile_picture(ui: &mut Ui, cx: &mut Cx, set: &TileSet, tile: Option<TileId>, side: f32) {
    let (rect, _) = ui.allocate_exact_size(egui::Vec2::splat(side), egui::Sense::hover());
    ui.painter().rect_filled(rect, theme::RADIUS, theme::colors(ui).field);
    if let Some((image, part)) = tile.and_then(|tile| set.picture(tile, cx.editor.document())) {
        paint_image_within(ui.painter(), image, part, rect);
    }
}

impl TileSetPage {
    fn edit_selected(&self, ui: &Ui, cx: &mut Cx, label: &str, change: impl Fn(&mut Tile) + 'static) {
        let selected = self.selected.clone();
        edit(ui, cx, &self.path, label, move |set| {
            for id in selected {
                set.edit_tile(id, &change);
            }
        });
    }

    pub(super) fn tile_details(&mut self, ui: &mut Ui, cx: &mut Cx, set: &TileSet) {
        if let Some(first) = self.selected.first().copied() {
            widgets::strong(
                ui,
                match self.selected.len() {
                    1 => format!("Tile {}, {}", first.place().x, first.place().y),
                    count => format!("{count} tiles"),
                },
            );
            ui.push_id(self.selected.clone(), |ui| {
                self.fields(ui, cx, set);
                self.animation(ui, cx, set, first);
                self.components(ui, cx, set);
            });
        } else {
            dim(
                ui,
                "Select tiles on the sheet to set their collision, animation and fields.",
            );
        }
        heading(ui, "Tile set");
        self.source(ui, cx, set);
    }

    fn fields(&self, ui: &mut Ui, cx: &mut Cx, set: &TileSet) {
        let values: Vec<_> = self.selected.iter().take(256).map(|id| json!(set.tile(*id))).collect();
        if let Some((field, rewrite)) = widgets::form(ui, FormCx::of(cx.editor.document()), &TILE_FORM, &values) {
            self.edit_selected(
                ui,
                cx,
                &format!("Change tile {}", field.label.to_lowercase()),
                move |tile| {
                    if let Some(new) = widgets::rewritten(tile, field, &rewrite) {
                        *tile = new;
                    }
                },
            );
        }
    }

    fn animation(&mut self, ui: &mut Ui, cx: &mut Cx, set: &TileSet, id: TileId) {
        heading(ui, "Animation");
        let mut frames = set.tile(id).animation.clone();
        let mut removed = None;
        for (index, frame) in frames.iter_mut().enumerate() {
            ui.horizontal(|ui| {
                tile_picture(ui, cx, set, Some(frame.show), theme::BUTTON);
                number(&mut frame.ms, &format!("Frame {} time", index + 1), 1.0..=60_000.0, 2.0)
                    .unit(" ms")
                    .show(ui, ui.available_width() - 32.0);
                if ui
                    .add(IconButton::new(ICON_CLOSE, &format!("Remove frame {}", index + 1)))
                    .clicked()
                {
                    removed = Some(index);
                }
            });
        }
        if let Some(index) = removed {
            frames.remove(index);
        }
        ui.horizontal(|ui| {
            if !frames.is_empty() {
                let now = cx.animation_time(ui);
                tile_picture(ui, cx, set, Timed::at(&frames, now), 2.0 * theme::ROW);
            }
            if self.selected.len() > 1
                && ui
                    .button("Animate these tiles")
                    .on_hover_text("The first shows them all in turn.")
                    .clicked()
            {
                frames = self
                    .selected
                    .drain(..)
                    .map(|show| Timed { show, ms: FRAME_MS })
                    .collect();
                self.selected.push(id);
            } else if self.selected.len() == 1 {
                let label = if self.adding_frames {
                    "Done adding"
                } else {
                    "Add frames"
                };
                self.adding_frames ^= ui.add(egui::Button::new(label).selected(self.adding_frames)).clicked();
            }
        });
        if self.adding_frames {
            dim(ui, "Click tiles on the sheet to add them as frames.");
        }
        if frames != set.tile(id).animation {
            edit(ui, cx, &self.path, "Change tile animation", move |set| {
                set.edit_tile(id, |tile| tile.animation = frames)
            });
        }
    }

    fn components(&self, ui: &mut Ui, cx: &mut Cx, set: &TileSet) {
        let registry = cx.editor.document().registry().clone();
        let on_all = |descriptor: &&Descriptor| {
            self.selected
                .iter()
                .all(|id| set.tile(*id).components.contains_key(&descriptor.name))
        };
        let (held, absent): (Vec<_>, Vec<_>) = registry
            .descriptors()
            .iter()
            .filter(|descriptor| descriptor.custom)
            .partition(on_all);
        for descriptor in held {
            let name = &descriptor.name;
            heading(ui, name);
            let values: Vec<_> = self
                .selected
                .iter()
                .take(256)
                .map(|id| descriptor.complete(set.tile(*id).components[name].clone()))
                .collect();
            let edited = ui
                .push_id(name, |ui| {
                    widgets::form(ui, FormCx::of(cx.editor.document()), &descriptor.form, &values)
                })
                .inner;
            if let Some((field, rewrite)) = edited {
                let name = name.clone();
                let field = field.clone();
                self.edit_selected(ui, cx, &format!("Change tile {}", field.label), move |tile| {
                    if let Some(fields) = tile.components.get_mut(&name).and_then(|value| value.as_object_mut()) {
                        fields.insert(
                            field.name.clone(),
                            rewrite(fields.get(&field.name).unwrap_or(&field.default)),
                        );
                        fields.sort_keys();
                    }
                });
            }
            if ui.button(format!("Remove {name}")).clicked() {
                let name = name.clone();
                self.edit_selected(ui, cx, &format!("Remove {name}"), move |tile| {
                    drop(tile.components.remove(&name))
                });
            }
        }
        ui.add_space(theme::GAP);
        let options = || {
            absent
                .iter()
                .map(|descriptor| (Some(descriptor.name.clone()), descriptor.label.clone()))
                .chain([(None, cx.label("DefineComponents").to_owned())])
                .collect()
        };
        match widgets::choice(ui, "Add fields to the tile", "Add your own fields", options) {
            Some(Some(name)) => self.edit_selected(ui, cx, &format!("Add {name}"), move |tile| {
                tile.components.entry(name.clone()).or_insert(json!({}));
            }),
            Some(None) => cx.request("DefineComponents"),
            None => {}
        }
    }

    /// The sheet and its grid, or the images of a collection.
    fn source(&mut self, ui: &mut Ui, cx: &mut Cx, set: &TileSet) {
        let document = cx.editor.document().without_scenes();
        let images = || {
            document
                .paths(AssetKind::Image)
                .map(|path| (path.clone(), path.file_name().to_owned()))
                .collect()
        };
        let mut grid = set.grid;
        let mut offset = set.offset;
        if let Some(current) = &set.image {
            let image = row(ui, "Image", "The sheet that the tiles are cut from.", |ui| {
                widgets::choice(ui, "Image", current.file_name(), images)
            });
            if grid_rows(ui, &mut grid, "Tile size") || image.is_some() {
                edit(ui, cx, &self.path, "Change the sheet", move |set| {
                    set.grid = grid;
                    set.image = image.or(set.image.take());
                });
            }
        } else {
            if let Some((image, id)) = widgets::choice(ui, "Add an image", "Add an image", images).zip(set.next_id()) {
                edit(ui, cx, &self.path, "Add a tile", move |set| {
                    set.edit_tile(id, |tile| tile.image = Some(image))
                });
            }
            if !self.selected.is_empty() && ui.button("Remove the selected tiles").clicked() {
                self.edit_selected(ui, cx, "Remove tiles", move |tile| *tile = Tile::default());
                self.selected.clear();
            }
        }
        let current = FITS.iter().find(|(fit, _)| *fit == set.fit);
        let fits = || FITS.iter().map(|(fit, label)| (*fit, (*label).to_owned())).collect();
        let chosen = row(ui, "Drawn at", "The size of a tile in a cell of another size.", |ui| {
            widgets::choice(ui, "Drawn at", current.map_or("", |(_, label)| label), fits)
        });
        if let Some(fit) = chosen {
            edit(ui, cx, &self.path, "Change how tiles fit", move |set| set.fit = fit);
        }
        row(ui, "Offset", "Shifts every tile from its cell, in pixels.", |ui| {
            widgets::vector(
                ui,
                [&mut offset.x, &mut offset.y].map(|side| number(side, "Offset", -4096.0..=4096.0, 0.2)),
            )
        });
        if offset != set.offset {
            edit(ui, cx, &self.path, "Change the tile offset", move |set| {
                set.offset = offset
            });
        }
    }
}
