//! The assets themselves, as a grid or a list. Only those in view are laid out.

use super::commands::{commands, open, source_commands};
use super::listing::Listing;
use super::picture::paint_asset;
use super::toolbar;
use crate::context::{Cx, SharedView};
use crate::theme::icons::{self, Icon};
use crate::theme::{self, colors};
use crate::widgets::DraggedAsset;
use crate::widgets::{self, menu_item, paint_icon, paint_text};
use backlot_document::{AssetKind, AssetPath};
use backlot_model::CatalogEntry;
use backlot_model::tools::spatial::{kit, scatter};
use egui::{Align2, Color32, Rect, Response, Role, ScrollArea, Sense, StrokeKind, Ui, UiBuilder, Vec2, vec2};

const CAPTION: f32 = theme::ROW - 4.0;
const BADGE: f32 = 18.0;
/// From these widths on, a row of the list has columns for its kind and its folder.
const WIDTH_FOR_KIND: f32 = 260.0;
const WIDTH_FOR_FOLDER: f32 = 340.0;
const KIND_COLUMN: f32 = 76.0;

/// Where the items lie.
#[derive(Clone, Copy, Default, PartialEq)]
struct Grid {
    is_list: bool,
    columns: usize,
    item: Vec2,
    /// From one item to the next.
    step: Vec2,
}

impl Grid {
    fn new(width: f32, side: f32, is_list: bool) -> Self {
        if is_list {
            let item = vec2(width, (side * 0.42).round().max(theme::ROW));
            return Self {
                is_list,
                columns: 1,
                item,
                step: item,
            };
        }
        let columns = ((width + theme::GAP) / (side + theme::GAP)).floor().max(1.0);
        let side = ((width + theme::GAP) / columns - theme::GAP).floor().max(1.0);
        let item = vec2(side, side + CAPTION);
        Self {
            is_list,
            columns: columns as usize,
            item,
            step: item + Vec2::splat(theme::GAP),
        }
    }

    fn corner(&self, place: usize) -> Vec2 {
        vec2((place % self.columns) as f32, (place / self.columns) as f32) * self.step
    }

    /// The first place in the row that lies so far down.
    fn place_at(&self, y: f32) -> usize {
        (y / self.step.y) as usize * self.columns
    }
}

#[derive(Default)]
pub struct Items {
    grid: Grid,
    /// How far it was scrolled in the last frame.
    offset: f32,
    /// The selected asset that needs no scrolling to.
    seen: Option<AssetPath>,
    /// Where a range that is selected with Shift begins.
    anchor: Option<AssetPath>,
}

impl Items {
    pub fn scroll_to_top(&mut self) {
        self.offset = 0.0;
    }

    /// The asset that is now selected is not scrolled to.
    pub fn keep_place(&mut self, shared: &SharedView) {
        self.seen.clone_from(&shared.selected_asset);
    }

    /// Keeps the top row in view as the grid changes, and brings into view what was selected elsewhere.
    fn follow(&mut self, ui: &Ui, cx: &Cx, listing: &Listing, grid: Grid) {
        let old = std::mem::replace(&mut self.grid, grid);
        if old != grid && old.columns > 0 {
            self.offset = grid.corner(old.place_at(self.offset)).y;
        }
        if self.seen == cx.shared.selected_asset {
            return;
        }
        self.keep_place(cx.shared);
        self.anchor.clone_from(&self.seen);
        if let Some(place) = self.seen.as_ref().and_then(|path| listing.place_of(path))
            && !ui.rect_contains_pointer(ui.max_rect())
        {
            let top = grid.corner(place).y;
            self.offset = self.offset.max(top + grid.item.y - ui.available_height()).min(top);
        }
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx, listing: &Listing) {
        // Room for a scroll bar is always left, so that its coming shifts nothing.
        let width = ui.available_width() - ui.spacing().scroll.allocated_width();
        let grid = Grid::new(width, toolbar::thumbnail_side(cx), cx.editor.view().lists_assets);
        self.follow(ui, cx, listing, grid);
        if ui.rect_contains_pointer(ui.max_rect()) {
            cx.hint([
                "Drag into the viewport, or onto a folder",
                "Ctrl or Shift: select several",
            ]);
        }
        let height = listing.len().div_ceil(grid.columns) as f32 * grid.step.y;
        let area = ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0);
        let output = area.vertical_scroll_offset(self.offset).show_viewport(ui, |ui, view| {
            let origin = ui.max_rect().min;
            let end = (grid.place_at(view.max.y) + grid.columns).min(listing.len());
            let first = grid.place_at(view.min.y).min(end);
            for (place, entry) in (first..).zip(listing.entries(first..end)) {
                let rect = Rect::from_min_size(origin + grid.corner(place), grid.item);
                self.item(ui, cx, listing, entry, rect);
            }
            ui.expand_to_include_rect(Rect::from_min_size(origin, vec2(width, height)));
            let below = Rect::from_min_size(origin + vec2(0.0, height), vec2(width, 0.0));
            ui.scope_builder(UiBuilder::new().id_salt("advice").max_rect(below), |ui| {
                advise(ui, cx, listing);
            });
        });
        self.offset = output.state.unclamped_offset().y;
    }

    fn item(&mut self, ui: &mut Ui, cx: &mut Cx, listing: &Listing, entry: &CatalogEntry, rect: Rect) {
        let path = &entry.path;
        let kind = entry.category.kind;
        let response = ui.interact(rect, egui::Id::unique(("asset", path)), Sense::click_and_drag());
        // A model is placed as the prefab that was imported with it.
        let placed = cx.editor.catalog().prefab_of(path).unwrap_or(path);
        let is_brushing = matches!(cx.editor.tool(), kit::KIT | scatter::SCATTER);
        let primary = cx.shared.selected_asset.as_ref();
        let is_selected = primary == Some(path)
            || primary == Some(placed)
            || cx.shared.library.selection.contains(path)
            || (is_brushing && cx.editor.placing().piece() == Some(placed));
        let picture = if self.grid.is_list {
            paint_row(ui, cx, entry, &response, is_selected)
        } else {
            paint_tile(ui, cx, entry, &response, is_selected)
        };
        let label = format!("{} ({})", entry.name, entry.category.noun());
        let response = widgets::named(response, Role::Button, &label).on_hover_ui(|ui| {
            ui.label(format!("{path}\n{}", advice(kind)));
        });
        if kind == AssetKind::Sound {
            play_button(ui, cx, entry, picture);
        }

        if response.clicked() || response.secondary_clicked() {
            self.select(ui, cx.shared, listing, path, response.secondary_clicked());
            let is_a_piece =
                entry.category.is_prefab || kind == AssetKind::Model || (is_brushing && kind == AssetKind::Image);
            if cx.editor.is_spatial() && is_a_piece {
                let placed = placed.clone();
                cx.edit(move |editor| kit::take_piece(editor, &placed));
            }
        }
        if response.double_clicked() && ui.input(|input| input.modifiers.is_none()) {
            open(cx, ui.ctx(), kind, path);
            let leaves = matches!(
                kind,
                AssetKind::Scene | AssetKind::TileSet | AssetKind::Clip | AssetKind::Machine | AssetKind::RuleGroup
            );
            if leaves || placed != path {
                cx.shared.selected_asset = None;
            }
        }
        response.dnd_set_drag_payload(DraggedAsset {
            path: placed.clone(),
            frame: 0,
        });
        response.context_menu(|ui| {
            commands(cx, &ui.ctx().clone(), kind, path, |label| {
                menu_item(ui, label, "", None, true).clicked()
            });
            if cx.shared.selected_assets().len() < 2 {
                ui.separator();
                for id in source_commands(cx, kind, path) {
                    if menu_item(ui, cx.label(id), "", None, true).clicked() {
                        cx.request(id);
                    }
                }
            }
        });
    }

    fn select(&mut self, ui: &Ui, shared: &mut SharedView, listing: &Listing, path: &AssetPath, is_for_menu: bool) {
        let keys = ui.input(|input| input.modifiers);
        let mut selection = shared.selected_assets();
        let anchor = if keys.shift { self.anchor.as_ref() } else { None };
        let range = anchor.and_then(|it| listing.place_of(it)).zip(listing.place_of(path));
        if let Some((from, to)) = range {
            if !keys.command {
                selection.clear();
            }
            let between = listing.entries(from.min(to)..=from.max(to));
            selection.extend(between.map(|entry| entry.path.clone()));
        } else {
            self.anchor = Some(path.clone());
            let is_selected = selection.contains(path);
            if keys.command && is_selected && !is_for_menu {
                selection.remove(path);
            } else if keys.command || (is_for_menu && is_selected) {
                selection.insert(path.clone());
            } else {
                selection = [path.clone()].into();
            }
        }
        shared.selected_asset = selection.get(path).or(selection.first()).cloned();
        shared.library.selection = selection;
        self.keep_place(shared);
    }
}

/// Stands after the assets, so that its going shifts none.
fn advise(ui: &mut Ui, cx: &mut Cx, listing: &Listing) {
    let library = &cx.shared.library;
    let filter = listing.filter();
    if !listing.is_filtered() {
        let has_art = cx
            .editor
            .catalog()
            .counts()
            .keys()
            .any(|it| it.kind != AssetKind::Scene);
        if !has_art && widgets::empty(ui, "Drop images, maps, models or sounds on the window.", &["Import…"]).is_some()
        {
            cx.request("Import");
        }
    } else if listing.len() == 0 {
        let text = match library.unused() {
            None if library.only_unused => "Searching…",
            _ if !filter.search.trim().is_empty() || !filter.categories.is_empty() => "No asset matches.",
            _ if library.only_unused => "Everything here is in use.",
            _ => "This folder is empty. Drag assets onto it from another.",
        };
        widgets::empty(ui, text, &[]);
    }
}

/// The icon that tells what is special about an asset, or else its kind where the picture does not.
fn mark(ui: &Ui, cx: &Cx, entry: &CatalogEntry) -> Option<(Icon, Color32)> {
    let colors = colors(ui);
    let kind = entry.category.kind;
    if cx.editor.document().settings().start_scene.as_ref() == Some(&entry.path) {
        Some((icons::ICON_PLAY_ARROW, colors.accent_text))
    } else if entry.category.is_prefab {
        Some((icons::ICON_DEPLOYED_CODE, colors.prefab))
    } else if cx.editor.document().settings().export_mark_of(&entry.path).is_some() {
        Some((icons::ICON_KEEP, colors.accent_text))
    } else if matches!(
        kind,
        AssetKind::Image | AssetKind::Clip | AssetKind::Machine | AssetKind::RuleGroup
    ) || kind.is_blob()
    {
        None
    } else {
        Some((icons::of_asset(kind), colors.text))
    }
}

/// Returns where its picture is.
fn paint_tile(ui: &Ui, cx: &mut Cx, entry: &CatalogEntry, response: &Response, is_selected: bool) -> Rect {
    let colors = colors(ui);
    let rect = response.rect;
    let picture = Rect::from_min_size(rect.min, Vec2::splat(rect.width()));
    let fill = if response.hovered() { colors.hover } else { colors.field };
    ui.painter().rect_filled(picture, theme::RADIUS, fill);
    paint_asset(ui, cx, &entry.path, picture);
    if let Some((icon, ink)) = mark(ui, cx, entry) {
        paint_badge(ui, corner_of(picture), icon, ink);
    }
    if is_selected {
        ui.painter()
            .rect_stroke(picture, theme::RADIUS, (2.0, colors.accent), StrokeKind::Inside);
    }
    let ink = if is_selected { colors.text } else { colors.dim };
    let caption = caption(&entry.name, rect.width());
    let below = rect.with_min_y(picture.bottom() + 2.0);
    paint_text(ui, below, Align2::CENTER_TOP, &caption, theme::font(theme::SMALL), ink);
    picture
}

/// Returns where its picture is.
fn paint_row(ui: &Ui, cx: &mut Cx, entry: &CatalogEntry, response: &Response, is_selected: bool) -> Rect {
    let colors = colors(ui);
    let rect = response.rect;
    widgets::row_background(ui, rect, is_selected, response.hovered());
    let picture = Rect::from_min_size(rect.min, Vec2::splat(rect.height())).shrink(2.0);
    paint_asset(ui, cx, &entry.path, picture);
    let mut room = rect.with_min_x(picture.right() + 2.0 * theme::GAP);
    let mut column = |width: f32, text: &str| {
        let cell = room.with_min_x(room.right() - width);
        paint_text(
            ui,
            cell,
            Align2::LEFT_CENTER,
            text,
            theme::font(theme::SMALL),
            colors.dim,
        );
        room.max.x = cell.left() - theme::GAP;
    };
    if rect.width() >= WIDTH_FOR_FOLDER {
        column(rect.width() * 0.28, entry.path.folder().trim_end_matches('/'));
    }
    if rect.width() >= WIDTH_FOR_KIND {
        column(KIND_COLUMN, entry.category.noun());
    } else if let Some((icon, ink)) = mark(ui, cx, entry) {
        room.max.x -= theme::ROW;
        paint_icon(
            ui.painter(),
            room.right_center() + vec2(10.0, 0.0),
            icon,
            theme::TEXT,
            ink,
        );
    }
    paint_text(
        ui,
        room,
        Align2::LEFT_CENTER,
        &entry.name,
        theme::font(theme::TEXT),
        colors.text,
    );
    picture
}

fn play_button(ui: &mut Ui, cx: &mut Cx, entry: &CatalogEntry, picture: Rect) {
    let Some(sound) = cx.editor.document().blob(&entry.path) else {
        return;
    };
    let (icon, verb) = if cx.sounds.is_playing(sound) {
        (icons::ICON_STOP, "Stop")
    } else {
        (icons::ICON_VOLUME_UP, "Listen to")
    };
    let rect = if picture.width() < 2.0 * BADGE {
        picture
    } else {
        corner_of(picture)
    };
    let response = ui.interact(rect, egui::Id::unique(("listen", &entry.path)), Sense::click());
    let ink = if response.hovered() {
        colors(ui).accent_text
    } else {
        colors(ui).text
    };
    paint_badge(ui, rect, icon, ink);
    let name = format!("{verb} {}", entry.name);
    if widgets::named(response, Role::Button, &name)
        .on_hover_text(name)
        .clicked()
    {
        cx.sounds.toggle(ui.ctx(), sound);
    }
}

/// The images of a pack often differ only at the ends of their names, so a long one shows its last part or its number.
fn caption(name: &str, width: f32) -> String {
    let is_long = name.chars().count() as f32 * theme::SMALL / 2.0 > width;
    let (word, number) = name.split_at(name.trim_end_matches(|letter: char| letter.is_ascii_digit()).len());
    match name
        .rsplit_once(['_', '-'])
        .or((!number.is_empty()).then_some((word, number)))
    {
        Some(("", last)) if is_long => last.to_owned(),
        Some((first, last)) if is_long => format!("{first:.3}…{last}"),
        _ => name.to_owned(),
    }
}

fn corner_of(picture: Rect) -> Rect {
    Rect::from_min_size(picture.right_bottom() - Vec2::splat(BADGE + 2.0), Vec2::splat(BADGE))
}

fn paint_badge(ui: &Ui, rect: Rect, icon: Icon, ink: Color32) {
    ui.painter().rect_filled(rect, theme::RADIUS, colors(ui).panel);
    paint_icon(ui.painter(), rect.center(), icon, theme::TEXT, ink);
}

fn advice(kind: AssetKind) -> &'static str {
    match kind {
        AssetKind::Scene => "Double-click to open; drag into the viewport to place an instance",
        AssetKind::Model => "Drag into the viewport to place",
        AssetKind::Material => "Drag onto a block or a model; click to edit",
        AssetKind::TileSet => "Double-click to edit",
        AssetKind::Clip | AssetKind::Machine => "Drag onto an entity that is to play it",
        AssetKind::Image => "Drag into the viewport to place; double-click to slice",
        AssetKind::Sound => "Double-click to listen; drag onto a pickup or a character, or anywhere to place",
        AssetKind::Theme => "Click to edit",
        AssetKind::Script | AssetKind::Shader | AssetKind::RuleGroup | AssetKind::Dialogue => {
            "Double-click to edit; drag onto an entity"
        }
        AssetKind::Table | AssetKind::Language => "Double-click to edit",
        AssetKind::Link => "",
        AssetKind::Font => "Choose it as the font of a screen text or the theme, or as a fallback font",
    }
}
