//! Where the panels are in the dock. Panels are known by their ids alone, so a layout outlives the coming and going of
//! any.

use crate::theme;
use egui::{Pos2, Rect, Ui};
use egui_tiles::{Behavior, Container, Linear, LinearDir, Tile, TileId, Tiles, Tree};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

pub const LEAST_WIDTH: f32 = 180.0;
const LOW_WINDOW: f32 = 800.0;
/// What the Inspector's rows need.
const INSPECTOR_WIDTH: f32 = 272.0;
/// How much of a row or a column an expanded panel shares with the viewport.
const EXPANDED_SHARE: f32 = 0.45;

/// What stored layouts call a panel, so it must never change.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct PanelId(pub Cow<'static, str>);

impl PanelId {
    /// The middle of the dock, which the panels stand around.
    pub const VIEWPORT: Self = Self::new("Viewport");

    pub const fn new(id: &'static str) -> Self {
        Self(Cow::Borrowed(id))
    }
}

/// Where a panel is until the designer moves it. Panels with the same place are tabs of one group.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    TopLeft,
    BottomLeft,
    UnderViewport,
    Right,
}

#[derive(Serialize, Deserialize)]
pub struct DockLayout {
    tree: Tree<PanelId>,
    /// Whether the panels under the viewport show only their tabs. Until the designer has said, they do in a low
    /// window.
    folded: Option<bool>,
    /// While a panel is expanded, the layout to go back to.
    #[serde(default)]
    unexpanded: Option<Tree<PanelId>>,
    #[serde(skip)]
    width: f32,
}

/// The tabs just under the viewport.
pub struct LowerTabs {
    pub group: TileId,
    pub tabs: Vec<TileId>,
    pub is_folded: bool,
}

impl Default for DockLayout {
    fn default() -> Self {
        Self::new(&[])
    }
}

fn split(tiles: &mut Tiles<PanelId>, way: LinearDir, parts: &[(TileId, f32)]) -> TileId {
    let mut linear = Linear::new(way, parts.iter().map(|(tile, _)| *tile).collect());
    for (tile, share) in parts {
        linear.shares.set_share(*tile, *share);
    }
    tiles.insert_container(linear)
}

impl DockLayout {
    /// With each panel in its default place.
    pub fn new(panels: &[(PanelId, Place)]) -> Self {
        let mut tiles = Tiles::default();
        let mut group = |wanted: Place| {
            let here = panels.iter().filter(|(_, place)| *place == wanted);
            let panes = here.map(|(id, _)| tiles.insert_pane(id.clone())).collect();
            tiles.insert_tab_tile(panes)
        };
        let top_left = group(Place::TopLeft);
        let bottom_left = group(Place::BottomLeft);
        let right = group(Place::Right);
        let bottom = group(Place::UnderViewport);
        let viewport = tiles.insert_pane(PanelId::VIEWPORT);
        let viewport = tiles.insert_tab_tile(vec![viewport]);
        let left = split(&mut tiles, LinearDir::Vertical, &[(top_left, 1.0), (bottom_left, 1.0)]);
        let middle = split(&mut tiles, LinearDir::Vertical, &[(viewport, 1.42), (bottom, 0.58)]);
        let root = split(
            &mut tiles,
            LinearDir::Horizontal,
            &[(left, 0.5), (middle, 1.84), (right, 0.66)],
        );
        Self {
            tree: Tree::new(egui::Id::unique("dock"), root, tiles),
            folded: None,
            unexpanded: None,
            width: 0.0,
        }
    }

    /// Makes a stored layout hold just these panels. One that it lacks joins another of the same default place; if
    /// there is none, the layout starts afresh.
    pub fn fit_to(&mut self, panels: &[(PanelId, Place)]) {
        self.shrink();
        if self.tree.root().is_none() || self.group_of(&PanelId::VIEWPORT).is_none() {
            *self = Self::new(panels);
            return;
        }
        let mut unknown = Vec::new();
        for (tile_id, tile) in self.tree.tiles.iter() {
            if let Tile::Pane(id) = tile
                && *id != PanelId::VIEWPORT
                && panels.iter().all(|(known, _)| known != id)
            {
                unknown.push(*tile_id);
            }
        }
        for tile in unknown {
            self.tree.remove_recursively(tile);
        }
        for (id, place) in panels {
            if self.tree.tiles.find_pane(id).is_some() {
                continue;
            }
            let mut neighbours = panels.iter().filter(|(_, other)| other == place);
            let Some(group) = neighbours.find_map(|(neighbour, _)| self.group_of(neighbour)) else {
                *self = Self::new(panels);
                return;
            };
            let pane = self.tree.tiles.insert_pane(id.clone());
            if let Some(Tile::Container(tabs)) = self.tree.tiles.get_mut(group) {
                tabs.add_child(pane);
            }
        }
    }

    pub fn tile_of(&self, panel: &PanelId) -> Option<TileId> {
        self.tree.tiles.find_pane(panel)
    }

    fn group_of(&self, panel: &PanelId) -> Option<TileId> {
        self.tree.tiles.parent_of(self.tile_of(panel)?)
    }

    /// Where a panel was in the last frame, if it showed.
    pub fn rect_of(&self, panel: &PanelId) -> Option<Rect> {
        self.tree.tiles.rect(self.tile_of(panel)?)
    }

    /// Its tab counts as a part of it.
    pub fn panel_at(&self, at: Pos2) -> Option<&PanelId> {
        let tiles = &self.tree.tiles;
        let holds = |rect: Rect| rect.with_min_y(rect.top() - theme::TAB_BAR).contains(at);
        let shown = self
            .tree
            .active_tiles()
            .into_iter()
            .filter(|tile| tiles.rect(*tile).is_some_and(holds));
        shown.filter_map(|tile| tiles.get_pane(&tile)).next_back()
    }

    pub fn is_expanded(&self) -> bool {
        self.unexpanded.is_some()
    }

    /// Gives a panel the room of its neighbours and a part of the viewport's, or gives that back.
    pub fn toggle_expanded(&mut self, panel: PanelId) {
        if self.is_expanded() {
            return self.shrink();
        }
        self.reveal(panel.clone());
        self.unexpanded = Some(self.tree.clone());
        let around_viewport = self.outwards_from(&PanelId::VIEWPORT);
        for pair in self.outwards_from(&panel).windows(2) {
            let (inner, outer) = (pair[0], pair[1]);
            let Some(Tile::Container(Container::Linear(line))) = self.tree.tiles.get_mut(outer) else {
                continue;
            };
            let Some(middle) = line.children.iter().copied().find(|it| around_viewport.contains(it)) else {
                for neighbour in line.children.clone() {
                    self.tree.tiles.set_visible(neighbour, neighbour == inner);
                }
                continue;
            };
            let all: f32 = line.children.iter().map(|child| line.shares[*child]).sum();
            let gain = (all * EXPANDED_SHARE - line.shares[inner]).clamp(0.0, line.shares[middle].max(0.0) / 2.0);
            line.shares[inner] += gain;
            line.shares[middle] -= gain;
            break;
        }
    }

    fn shrink(&mut self) {
        if let Some(tree) = self.unexpanded.take() {
            self.tree = tree;
        }
    }

    /// A panel's tile, and each that it lies in.
    fn outwards_from(&self, panel: &PanelId) -> Vec<TileId> {
        std::iter::successors(self.tile_of(panel), |tile| self.tree.tiles.parent_of(*tile)).collect()
    }

    pub fn reveal(&mut self, panel: PanelId) {
        if !self
            .outwards_from(&panel)
            .iter()
            .all(|tile| self.tree.is_visible(*tile))
        {
            self.shrink();
        }
        self.tree
            .make_active(|_, tile| matches!(tile, Tile::Pane(id) if *id == panel));
        if self
            .lower()
            .is_some_and(|(lower, _)| Some(lower) == self.group_of(&panel))
        {
            self.set_folded(false);
        }
    }

    pub fn set_folded(&mut self, folded: bool) {
        self.folded = Some(folded);
    }

    fn is_folded(&self, ui: &Ui) -> bool {
        self.folded.unwrap_or(ui.ctx().content_rect().height() < LOW_WINDOW)
    }

    pub fn lower_tabs(&self, ui: &Ui) -> Option<LowerTabs> {
        let (group, _) = self.lower()?;
        Some(LowerTabs {
            group,
            tabs: self.tree.tiles.get_container(group)?.children_vec(),
            is_folded: self.is_folded(ui),
        })
    }

    /// Lays the panels out, and has `behavior` draw them.
    pub fn show(&mut self, ui: &mut Ui, behavior: &mut dyn Behavior<PanelId>) {
        // Only as the window changes, so that a panel can still be dragged narrower.
        let width = ui.available_width() - 2.0 * theme::GAP;
        if self.width != width {
            self.width = width;
            self.keep_sides_usable();
        }
        let mut open_share = None;
        if self.is_folded(ui) {
            let rest = (ui.available_height() - theme::GAP - theme::TAB_BAR).max(1.0);
            open_share = self.share_lower(|upper| upper * theme::TAB_BAR / rest);
        }
        self.tree.ui(behavior, ui);
        if let Some(share) = open_share {
            self.share_lower(|_| share);
        }
    }

    /// Takes from the middle of three columns what the outer ones lack in a narrow window.
    fn keep_sides_usable(&mut self) {
        let Some(root) = self.tree.root() else { return };
        let Some(Tile::Container(Container::Linear(row))) = self.tree.tiles.get_mut(root) else {
            return;
        };
        let [left, middle, right] = row.children[..] else {
            return;
        };
        if row.dir != LinearDir::Horizontal || self.width <= 3.0 * INSPECTOR_WIDTH {
            return;
        }
        let per_point = (row.shares[left] + row.shares[middle] + row.shares[right]) / self.width;
        for (side, least) in [(left, LEAST_WIDTH), (right, INSPECTOR_WIDTH)] {
            let lack = (least * per_point - row.shares[side]).clamp(0.0, row.shares[middle].max(0.0) / 2.0);
            row.shares[side] += lack;
            row.shares[middle] -= lack;
        }
    }

    /// The tabs just under the viewport, and the column that both are in.
    fn lower(&self) -> Option<(TileId, TileId)> {
        let tiles = &self.tree.tiles;
        let viewport = tiles.parent_of(tiles.find_pane(&PanelId::VIEWPORT)?)?;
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
