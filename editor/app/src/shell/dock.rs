//! The docked panels: where they start out, and how their tabs look.

use crate::icons::{ICON_EXPAND_LESS, ICON_EXPAND_MORE};
use crate::panels::{self, Console};
use crate::project::{Cx, Project, Request};
use crate::theme::{self, colors};
use crate::{App, widgets};
use egui::{Color32, Response, Sense, Stroke, Ui, Visuals};
use egui_tiles::{
    Behavior, Container, Linear, LinearDir, ResizeState, SimplificationOptions, TabState, Tile, TileId, Tiles, Tree,
    UiResponse,
};
use serde::{Deserialize, Serialize};

const LEAST_WIDTH: f32 = 180.0;
const LOW_WINDOW: f32 = 800.0;
/// What the Inspector's rows need.
const INSPECTOR_WIDTH: f32 = 272.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Pane {
    Outliner,
    Assets,
    Viewport,
    Inspector,
    Timeline,
    States,
    Console,
    Problems,
    History,
}

#[derive(Serialize, Deserialize)]
pub struct Layout {
    tree: Tree<Pane>,
    /// Whether the panels under the viewport show only their tabs. Until the designer has said, they do in a low window.
    folded: Option<bool>,
    #[serde(skip)]
    width: f32,
}

impl Default for Layout {
    fn default() -> Self {
        fn tabs(tiles: &mut Tiles<Pane>, panes: &[Pane]) -> TileId {
            let panes = panes.iter().map(|pane| tiles.insert_pane(*pane)).collect();
            tiles.insert_tab_tile(panes)
        }
        fn split(tiles: &mut Tiles<Pane>, way: LinearDir, parts: &[(TileId, f32)]) -> TileId {
            let mut linear = Linear::new(way, parts.iter().map(|(tile, _)| *tile).collect());
            parts
                .iter()
                .for_each(|(tile, share)| linear.shares.set_share(*tile, *share));
            tiles.insert_container(linear)
        }
        let mut tiles = Tiles::default();
        let [outliner, assets, viewport, right] =
            [Pane::Outliner, Pane::Assets, Pane::Viewport, Pane::Inspector].map(|pane| tabs(&mut tiles, &[pane]));
        let bottom = tabs(
            &mut tiles,
            &[
                Pane::Timeline,
                Pane::States,
                Pane::Console,
                Pane::Problems,
                Pane::History,
            ],
        );
        let left = split(&mut tiles, LinearDir::Vertical, &[(outliner, 1.0), (assets, 1.0)]);
        let middle = split(&mut tiles, LinearDir::Vertical, &[(viewport, 1.42), (bottom, 0.58)]);
        let root = split(
            &mut tiles,
            LinearDir::Horizontal,
            &[(left, 0.5), (middle, 1.84), (right, 0.66)],
        );
        Self {
            tree: Tree::new(egui::Id::unique("dock"), root, tiles),
            folded: None,
            width: 0.0,
        }
    }
}

impl Layout {
    /// Whether it has every panel; one from another version of the editor may not.
    pub fn is_whole(&self) -> bool {
        let has = |(_, tile): (_, &Tile<Pane>)| {
            if let Tile::Pane(pane) = tile {
                self.tree.tiles.find_pane(pane).is_some()
            } else {
                true
            }
        };
        self.tree.root().is_some() && Self::default().tree.tiles.iter().all(has)
    }

    /// Where a panel was in the last frame, if it showed.
    pub fn rect_of(&self, pane: Pane) -> Option<egui::Rect> {
        self.tree.tiles.rect(self.tree.tiles.find_pane(&pane)?)
    }

    /// Its tab counts as a part of it.
    pub fn pane_at(&self, at: egui::Pos2) -> Option<Pane> {
        let holds = |rect: egui::Rect| rect.with_min_y(rect.top() - theme::TAB_BAR).contains(at);
        let shown = self
            .tree
            .active_tiles()
            .into_iter()
            .filter(|tile| self.tree.tiles.rect(*tile).is_some_and(holds));
        shown
            .filter_map(|tile| self.tree.tiles.get_pane(&tile).copied())
            .next_back()
    }

    pub fn reveal(&mut self, pane: Pane) {
        self.tree.make_active(|_, tile| *tile == Tile::Pane(pane));
        let group = self
            .tree
            .tiles
            .find_pane(&pane)
            .and_then(|tile| self.tree.tiles.parent_of(tile));
        if self.lower().is_some_and(|(lower, _)| Some(lower) == group) {
            self.folded = Some(false);
        }
    }

    /// Takes from the middle of three columns what the outer ones lack in a narrow window.
    fn keep_sides_usable(&mut self, width: f32) -> Option<()> {
        let Tile::Container(Container::Linear(row)) = self.tree.tiles.get_mut(self.tree.root()?)? else {
            return None;
        };
        let [left, middle, right] = row.children[..] else {
            return None;
        };
        let per_point = Some((row.shares[left] + row.shares[middle] + row.shares[right]) / width);
        let per_point = per_point.filter(|_| row.dir == LinearDir::Horizontal && width > 3.0 * INSPECTOR_WIDTH)?;
        for (side, least) in [(left, LEAST_WIDTH), (right, INSPECTOR_WIDTH)] {
            let lack = (least * per_point - row.shares[side]).clamp(0.0, row.shares[middle].max(0.0) / 2.0);
            row.shares[side] += lack;
            row.shares[middle] -= lack;
        }
        Some(())
    }

    /// The tabs just under the viewport, and the column that both are in.
    fn lower(&self) -> Option<(TileId, TileId)> {
        let tiles = &self.tree.tiles;
        let viewport = tiles.parent_of(tiles.find_pane(&Pane::Viewport)?)?;
        let column = tiles.parent_of(viewport)?;
        let Container::Linear(Linear {
            dir: LinearDir::Vertical,
            children,
            ..
        }) = tiles.get_container(column)?
        else {
            return None;
        };
        let [upper, lower] = children[..] else { return None };
        (upper == viewport && matches!(tiles.get_container(lower)?, Container::Tabs(_))).then_some((lower, column))
    }

    /// Gives those a share of their column, and returns the one that they had.
    fn share_lower(&mut self, share: impl FnOnce(f32) -> f32) -> Option<f32> {
        let (lower, column) = self.lower()?;
        let Tile::Container(Container::Linear(column)) = self.tree.tiles.get_mut(column)? else {
            return None;
        };
        let old = column.shares[lower];
        column.shares.set_share(lower, share(column.shares[column.children[0]]));
        Some(old)
    }
}

pub fn show(app: &mut App, ui: &mut Ui) {
    let App {
        project: Some(project),
        preferences,
        pictures,
        console,
        requests,
        pads,
        listening,
        ..
    } = app
    else {
        return;
    };
    let (layout, height) = (&mut preferences.layout, ui.available_height() - theme::GAP);
    // Only as the window changes, so that a panel can still be dragged narrower.
    let width = ui.available_width() - 2.0 * theme::GAP;
    if std::mem::replace(&mut layout.width, width) != width {
        layout.keep_sides_usable(width);
    }
    let (viewport, lower) = (
        layout.tree.tiles.find_pane(&Pane::Viewport),
        layout.lower().map(|(tile, _)| tile),
    );
    let folded = layout.folded.unwrap_or(ui.ctx().content_rect().height() < LOW_WINDOW);
    let folded_tabs = lower
        .filter(|_| folded)
        .and_then(|tile| layout.tree.tiles.get_container(tile));
    let folded_tabs = folded_tabs.map(Container::children_vec).unwrap_or_default();
    let open_share =
        folded.then(|| layout.share_lower(|upper| upper * theme::TAB_BAR / (height - theme::TAB_BAR).max(1.0)));
    project.viewport.hint.clear();
    let (line, panel) = (colors(ui).line, colors(ui).panel);
    let mut hint = Vec::new();
    layout.tree.ui(
        &mut Dock {
            hint: &mut hint,
            project,
            pictures,
            console,
            requests,
            keys: &preferences.keys,
            pads,
            listening,
            viewport,
            lower: lower.map(|tile| (tile, folded)),
            folded_tabs,
            fold: &mut layout.folded,
            line,
            panel,
        },
        ui,
    );
    open_share.flatten().and_then(|share| layout.share_lower(|_| share));
    if !hint.is_empty() {
        project.viewport.hint = hint;
    }
}

struct Dock<'a> {
    project: &'a mut Project,
    pictures: &'a mut crate::pictures::Pictures,
    console: &'a mut Console,
    requests: &'a mut Vec<Request>,
    keys: &'a crate::keys::Keymap,
    pads: &'a mut std::cell::LazyCell<backlot_player::Pads>,
    listening: &'a mut crate::listening::Listening,
    /// What the mouse does in a panel that it is over.
    hint: &'a mut Vec<String>,
    viewport: Option<TileId>,
    /// The tabs that can be folded, and whether they are.
    lower: Option<(TileId, bool)>,
    folded_tabs: Vec<TileId>,
    fold: &'a mut Option<bool>,
    line: Color32,
    panel: Color32,
}

impl Behavior<Pane> for Dock<'_> {
    fn pane_ui(&mut self, ui: &mut Ui, _: TileId, pane: &mut Pane) -> UiResponse {
        if ui.max_rect().height() < 2.0 {
            return UiResponse::None;
        }
        ui.painter().rect_filled(
            ui.max_rect(),
            egui::CornerRadius {
                sw: theme::RADIUS,
                se: theme::RADIUS,
                nw: 0,
                ne: 0,
            },
            self.panel,
        );
        let Project {
            editor,
            panels,
            viewport,
            page,
            problems,
            missing,
            editing,
            last_input,
            ..
        } = &mut *self.project;
        let cx = &mut Cx {
            editor,
            pictures: self.pictures,
            keys: self.keys,
            pads: self.pads,
            listening: self.listening,
            requests: self.requests,
            editing,
            last_input: *last_input,
        };
        let pointed_at = ui.rect_contains_pointer(ui.max_rect());
        if pointed_at && ui.input(|input| input.pointer.any_pressed()) {
            cx.editor.timeline.focused = *pane == Pane::Timeline;
            panels
                .assets
                .selected
                .take_if(|_| matches!(pane, Pane::Outliner | Pane::Viewport | Pane::Timeline));
        }
        let mut tell = |hint: &[&str]| {
            *self.hint = hint
                .iter()
                .filter(|_| pointed_at)
                .map(|part| (*part).to_owned())
                .collect()
        };
        // A panel that is squeezed further is cut off, since its rows would have less than no room.
        let least = egui::Rect::from_min_size(ui.max_rect().min, egui::vec2(LEAST_WIDTH, 0.0));
        ui.shrink_clip_rect(ui.max_rect());
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(ui.max_rect().union(least)));
        match pane {
            Pane::Outliner => panels.outliner.show(ui, cx),
            Pane::Assets => panels.assets.show(ui, cx),
            Pane::Viewport => {
                if panels.code.open.is_some() && page.is_none() {
                    let (width, panel) = (
                        ui.available_width(),
                        egui::Panel::right("code").frame(egui::Frame::NONE),
                    );
                    panel
                        .default_size(width * 0.55)
                        .size_range(width * 0.25..=width * 0.9)
                        .show(ui, |ui| panels.code.show(ui, cx));
                }
                let room = ui.available_rect_before_wrap();
                let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(room).id_salt("beside the code"));
                ui.shrink_clip_rect(room);
                viewport.show(ui, cx, page)
            }
            Pane::Inspector
                if panels.assets.selected.is_none() && page.as_mut().is_some_and(|page| page.inspect(ui, cx)) => {}
            Pane::Inspector => panels.inspector.show(ui, cx, panels.assets.selected.as_ref()),
            Pane::Timeline => tell(panels.timeline.show(ui, cx)),
            Pane::States => tell(panels.states.show(ui, cx)),
            Pane::Console => self.console.show(ui, cx),
            Pane::Problems => panels::problems(ui, cx, (problems, missing), &mut panels.assets.selected),
            Pane::History => panels::history(ui, cx),
        }
        UiResponse::None
    }

    fn tab_title_for_pane(&mut self, pane: &Pane) -> egui::WidgetText {
        match (pane, self.project.count_problems()) {
            (Pane::Problems, count @ 1..) => format!("Problems ({count})").into(),
            _ => format!("{pane:?}").into(),
        }
    }

    fn tab_ui(
        &mut self,
        tiles: &mut Tiles<Pane>,
        ui: &mut Ui,
        id: egui::Id,
        tile: TileId,
        state: &TabState,
    ) -> Response {
        let is_folded = self.folded_tabs.contains(&tile);
        let title = self.tab_title_for_tile(tiles, tile);
        let tab = widgets::tab(
            ui,
            id,
            title.text(),
            state.active && !is_folded,
            Sense::click_and_drag(),
            0.0,
        );
        if is_folded && tab.clicked() {
            *self.fold = Some(false);
        }
        tab
    }

    fn top_bar_right_ui(&mut self, _: &Tiles<Pane>, ui: &mut Ui, tile: TileId, _: &egui_tiles::Tabs, _: &mut f32) {
        let Some((_, folded)) = self.lower.filter(|(lower_tile, _)| *lower_tile == tile) else {
            return;
        };
        let (icon, name) = if folded {
            (ICON_EXPAND_LESS, "Unfold the panel")
        } else {
            (ICON_EXPAND_MORE, "Fold the panel away")
        };
        if ui.add(widgets::IconButton::new(icon, name)).clicked() {
            *self.fold = Some(!folded);
        }
    }

    /// The viewport has a bar of its own, with the scenes' tabs.
    fn is_tab_bar_visible(&self, _: TileId, tabs: &egui_tiles::Tabs) -> bool {
        tabs.children.len() > 1 || tabs.children.first() != self.viewport.as_ref()
    }

    fn tab_bar_height(&self, _: &egui::Style) -> f32 {
        theme::TAB_BAR
    }

    fn tab_bar_color(&self, _: &Visuals) -> Color32 {
        self.panel
    }

    fn tab_bar_hline_stroke(&self, _: &Visuals) -> Stroke {
        Stroke::new(1.0, self.line)
    }

    fn gap_width(&self, _: &egui::Style) -> f32 {
        theme::GAP
    }

    fn min_size(&self) -> f32 {
        2.5 * theme::TAB_BAR
    }

    fn resize_stroke(&self, style: &egui::Style, state: ResizeState) -> Stroke {
        if matches!(state, ResizeState::Idle) {
            Stroke::NONE
        } else {
            Stroke::new(2.0, style.visuals.selection.stroke.color)
        }
    }

    fn simplification_options(&self) -> SimplificationOptions {
        SimplificationOptions {
            all_panes_must_have_tabs: true,
            ..SimplificationOptions::default()
        }
    }
}
