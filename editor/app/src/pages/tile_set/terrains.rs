//! Setting up terrains: laying a usual layout on the sheet in one click, and marking tiles by hand.

use super::edit;
use crate::context::Cx;
use crate::theme::icons::{self, ICON_DELETE};
use crate::theme::{self};
use crate::widgets::{self, IconButton, Sheet, dim, heading, row};
use backlot_document::{
    AssetPath, Collision, Color, Marks, SheetLayout, Terrain, TerrainKind, TerrainSet, TileId, TileSet, unique_name,
};
use backlot_model::{Ink, marker_color};
use egui::{Rect, Ui};
use glam::IVec2;

#[derive(Default)]
pub struct Terrains {
    /// The index of the terrain set that is shown, and of the terrain in it that marks are made with.
    current: (usize, usize),
    /// The layout that the next click lays on the sheet.
    laying: Option<SheetLayout>,
    /// Leaves the collision of a layout's tiles alone.
    not_solid: bool,
}

const KINDS: [(TerrainKind, &str); 3] = [
    (TerrainKind::Corner, "Corners"),
    (TerrainKind::Edge, "Edges"),
    (TerrainKind::Mixed, "Edges and corners"),
];

fn new_terrain(set: &TileSet) -> Terrain {
    let all = || set.terrains.iter().flat_map(|set| &set.terrains);
    Terrain {
        name: unique_name("Ground", |name| all().any(|terrain| terrain.name == name)),
        color: marker_color(all().count()),
    }
}

/// Adds a terrain set with one terrain, after the others.
fn add_set(set: &mut TileSet, kind: TerrainKind, tiles: impl Iterator<Item = (TileId, Marks)>) {
    let terrain = new_terrain(set);
    set.terrains.push(TerrainSet {
        name: terrain.name.clone(),
        kind,
        terrains: vec![terrain],
        tiles: tiles.collect(),
    });
}

/// The part of a tile's square that stands for one place of its marks.
fn patch(tile: Rect, kind: TerrainKind, place: usize) -> Rect {
    let cuts = if kind == TerrainKind::Corner {
        [0.0, 0.5, 0.5, 1.0]
    } else {
        [0.0, 0.3, 0.7, 1.0]
    };
    let x = place % 3;
    let y = place / 3;
    Rect::from_min_max(
        tile.lerp_inside([cuts[x], cuts[y]]),
        tile.lerp_inside([cuts[x + 1], cuts[y + 1]]),
    )
}

fn paint_marks(sheet: &Sheet, at: IVec2, kind: TerrainKind, marks: Marks, color: impl Fn(u8) -> Option<Color>) {
    for (place, color) in (0..9)
        .filter(|place| kind.uses(*place))
        .filter_map(|place| Some((place, color(marks.0[place].checked_sub(1)?)?)))
    {
        sheet.painter.rect_filled(
            patch(sheet.rect(at), kind, place),
            0,
            theme::ink(Ink::Own(color)).gamma_multiply(0.55),
        );
    }
}

/// How a layout lies on a sheet, to hold against one's own.
fn diagram(ui: &mut Ui, layout: &SheetLayout) {
    let size = egui::vec2(layout.columns as f32, layout.rows() as f32) * theme::ROW;
    let all = ui.allocate_space(size).1;
    let colors = theme::colors(ui);
    for (tile, marks) in layout.tiles(TileId::default(), 1) {
        let corner = all.min + egui::vec2(tile.place().x as f32, tile.place().y as f32) * theme::ROW;
        let square = Rect::from_min_size(corner, egui::Vec2::splat(theme::ROW - 1.0));
        ui.painter().rect_filled(square, 0, colors.field);
        let filled = |place: &usize| {
            if layout.kind.uses(*place) {
                marks.0[*place] > 0
            } else {
                *place == 4
            }
        };
        for place in (0..9).filter(filled) {
            ui.painter()
                .rect_filled(patch(square, layout.kind, place), 0, colors.accent);
        }
    }
    dim(ui, format!("{} columns and {} rows", layout.columns, layout.rows()));
}

impl Terrains {
    pub fn hint(&self) -> &'static [&'static str] {
        match self.laying {
            Some(_) => &["Click the layout's top left tile", "Esc: cancel"],
            None => &["Drag on the sheet: mark where the terrain is", "Right drag: clear"],
        }
    }

    pub fn on_sheet(&mut self, ui: &Ui, cx: &mut Cx, sheet: &Sheet, path: &AssetPath, set: &TileSet) {
        let pointer = sheet.response.interact_pointer_pos().or(sheet.response.hover_pos());
        let under = pointer.and_then(|point| Some((point, sheet.place_at(point), sheet.tile(sheet.place_at(point))?)));
        if ui.input(|input| input.key_pressed(egui::Key::Escape)) {
            self.laying = None;
        }
        if let Some(layout) = self.laying {
            let Some((.., first)) = under else { return };
            let tiles: Vec<_> = layout
                .tiles(first, 1)
                .filter(|(id, _)| set.picture(*id, cx.editor.document()).is_some())
                .collect();
            let color = new_terrain(set).color;
            for (id, marks) in tiles.iter() {
                paint_marks(sheet, id.place().as_ivec2(), layout.kind, *marks, |_| Some(color));
            }
            if sheet.response.clicked() {
                self.current = (set.terrains.len(), 0);
                self.laying = None;
                let is_solid = !self.not_solid;
                edit(ui, cx, path, "Set up a terrain", move |set| {
                    if is_solid {
                        for (id, _) in &tiles {
                            set.edit_tile(*id, |tile| tile.collision = Collision::Solid);
                        }
                    }
                    add_set(set, layout.kind, tiles.into_iter());
                });
                let pick = backlot_model::TerrainPick {
                    tile_set: path.clone(),
                    set: self.current.0,
                    terrain: 1,
                };
                cx.edit(move |editor| editor.take_terrain(pick));
            }
            return;
        }
        let Some(terrains) = set.terrains.get(self.current.0) else {
            return;
        };
        for (at, marks) in sheet
            .visible()
            .filter_map(|(at, tile)| Some((at, terrains.tiles.get(&tile)?)))
        {
            paint_marks(sheet, at, terrains.kind, *marks, |terrain| {
                Some(terrains.terrains.get(usize::from(terrain))?.color)
            });
        }
        let Some((point, at, tile)) = under else { return };
        let Some(place) = (0..9)
            .find(|place| terrains.kind.uses(*place) && patch(sheet.rect(at), terrains.kind, *place).contains(point))
        else {
            return;
        };
        sheet.painter.rect_stroke(
            patch(sheet.rect(at), terrains.kind, place),
            0,
            (1.5, theme::ink(Ink::Hover)),
            egui::StrokeKind::Inside,
        );
        if sheet.response.is_pointer_button_down_on() || sheet.response.clicked() || sheet.response.secondary_clicked()
        {
            let clears = ui.input(|input| input.pointer.secondary_down()) || sheet.response.secondary_clicked();
            let (shown, terrain) = self.current;
            let mark = if clears {
                0
            } else {
                u8::try_from(terrain + 1).unwrap_or(0)
            };
            edit(ui, cx, path, "Mark terrain", move |set| {
                let tiles = &mut set.terrains[shown].tiles;
                tiles.entry(tile).or_default().0[place] = mark;
                tiles.retain(|_, marks| *marks != Marks::default());
            });
        }
    }

    pub fn inspect(&mut self, ui: &mut Ui, cx: &mut Cx, path: &AssetPath, set: &TileSet) {
        widgets::strong(ui, "New terrain");
        dim(ui, "Choose how the sheet lays it out, then click its top left tile.");
        // A collection of images has no sheet to lay one on.
        let layouts = if set.image.is_some() { SheetLayout::ALL } else { &[] };
        for layout in layouts {
            let button = egui::Button::new(layout.name)
                .selected(self.laying == Some(*layout))
                .min_size(egui::vec2(ui.available_width(), theme::ROW));
            if ui.add(button).on_hover_ui(|ui| diagram(ui, layout)).clicked() {
                self.laying = Some(*layout).filter(|layout| self.laying != Some(*layout));
            }
        }
        self.not_solid ^= row(ui, "Make it solid", "Characters will stand on its tiles.", |ui| {
            widgets::checkbox(ui, Some(!self.not_solid), "Make it solid")
        })
        .clicked();
        if ui.button("Mark tiles by hand instead").clicked() {
            self.current = (set.terrains.len(), 0);
            self.laying = None;
            return edit(ui, cx, path, "Add a terrain", move |set| {
                add_set(set, TerrainKind::Mixed, std::iter::empty())
            });
        }
        let Some(shown) = set.terrains.get(self.current.0) else {
            self.current = (0, 0);
            return;
        };
        self.current.1 = self.current.1.min(shown.terrains.len().saturating_sub(1));
        heading(ui, "Terrains");
        let sets = || {
            set.terrains
                .iter()
                .enumerate()
                .map(|(index, set)| (index, set.name.clone()))
                .collect()
        };
        let other = row(ui, "Set", "The terrains of one set can meet in a tile.", |ui| {
            widgets::choice(ui, "Terrain set", &shown.name, sets)
        });
        let index = self.current.0;
        let mut changed = shown.clone();
        ui.push_id(index, |ui| self.rows(ui, &mut changed, set));
        if changed != *shown {
            // A set whose last terrain is deleted goes with it.
            edit(ui, cx, path, "Change terrains", move |set| {
                set.terrains
                    .splice(index..=index, Some(changed).filter(|set| !set.terrains.is_empty()));
            });
        }
        self.current = other.map_or(self.current, |other| (other, 0));
    }

    fn rows(&mut self, ui: &mut Ui, set: &mut TerrainSet, tiles: &TileSet) {
        let current = KINDS
            .iter()
            .find(|(kind, _)| *kind == set.kind)
            .map_or("", |(_, label)| label);
        let kinds = || KINDS.map(|(kind, label)| (kind, label.to_owned())).into();
        if let Some(new) = row(ui, "Marks", "Which parts of a tile tell its terrain.", |ui| {
            widgets::choice(ui, "Marks", current, kinds)
        }) {
            set.kind = new;
        }
        let mut deleted = None;
        for (index, terrain) in set.terrains.iter_mut().enumerate() {
            ui.push_id(index, |ui| {
                widgets::from_right(ui, theme::ROW, |ui| {
                    if ui
                        .add(IconButton::new(ICON_DELETE, &format!("Delete {}", terrain.name)))
                        .clicked()
                    {
                        deleted = Some(index);
                    }
                    if ui
                        .add(
                            IconButton::new(icons::ICON_BRUSH, &format!("Mark tiles with {}", terrain.name))
                                .on(self.current.1 == index),
                        )
                        .clicked()
                    {
                        self.current.1 = index;
                    }
                    if let Some(new) = widgets::swatch(ui, &terrain.name, terrain.color) {
                        terrain.color = new;
                    }
                    widgets::text(ui, &mut terrain.name, &format!("Name of terrain {}", index + 1), "");
                });
            });
        }
        if let [only] = &set.terrains[..]
            && tiles
                .terrains
                .get(self.current.0)
                .is_some_and(|old| old.terrains.len() == 1 && old.name == old.terrains[0].name)
        {
            set.name.clone_from(&only.name);
        }
        if let Some(index) = deleted {
            set.terrains.remove(index);
            let marks = set
                .tiles
                .values_mut()
                .flat_map(|marks| &mut marks.0)
                .filter(|mark| usize::from(**mark) > index);
            for mark in marks {
                *mark = if usize::from(*mark) == index + 1 { 0 } else { *mark - 1 };
            }
            set.tiles.retain(|_, marks| *marks != Marks::default());
        }
        if set.terrains.len() < usize::from(u8::MAX) && ui.button("Add a terrain to this set").clicked() {
            self.current.1 = set.terrains.len();
            set.terrains.push(new_terrain(tiles));
        }
    }
}
