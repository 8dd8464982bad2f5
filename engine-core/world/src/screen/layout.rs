//! Where the boxes of the screen UI are in a picture of some size.

use super::controls::{choices_of, value_area};
use super::lists::{Item, Items};
use super::scaling::{bars, fitted};
use super::state::UiState;
use crate::world::World;
use backlot_document::components::{Container, Dropdown, List, Repeat, Widget};
use backlot_document::{Bounds, Entity, Id, Language, Settings};
use glam::{UVec2, Vec2, vec2};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Boxes that lie deeper in others than this are left out.
const DEEPEST: usize = 48;
/// A scrolling list with more rows makes all as large as its first, and lays out only those in view.
const FEW_ROWS: usize = 50;
/// A list that does not scroll shows no more.
const MOST_ROWS: usize = 1000;

/// A box, and which of its repetitions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spot {
    pub id: Id,
    /// The List that it is in, and its row there.
    pub row: Option<(Id, u32)>,
    /// For a drop-down, one of its options.
    pub option: Option<u32>,
}

/// A screen box. Its lengths are those of the UI.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Placed {
    pub id: Id,
    pub spot: Spot,
    pub bounds: Bounds,
    /// The box that it lies in, or the screen.
    pub parent: Bounds,
    /// It shows only within this, if it is in what scrolls.
    pub clip: Option<Bounds>,
    /// Whether a container has put it there, and not its anchor.
    pub is_laid_out: bool,
    pub opacity: f32,
}

impl Placed {
    pub fn covers(&self, point: Vec2) -> bool {
        self.bounds.contains(point) && self.clip.is_none_or(|clip| clip.contains(point))
    }

    /// The same with every point changed.
    #[must_use]
    pub fn mapped(self, change: impl Fn(Bounds) -> Bounds) -> Self {
        Self {
            bounds: change(self.bounds),
            clip: self.clip.map(change),
            ..self
        }
    }
}

/// A container that has more in it than fits.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Scroller {
    pub id: Id,
    pub axis: usize,
    /// How far it has been scrolled, and how far it can be.
    pub offset: f32,
    pub most: f32,
    /// 1 if scrolling on moves the content left or up, and -1 in a row that runs from right to left.
    pub way: f32,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Layout {
    /// Back to front.
    pub boxes: Vec<Placed>,
    pub scrollers: Vec<Scroller>,
    /// Those of the rows that are laid out.
    pub items: BTreeMap<(Id, u32), Item>,
    /// The picture's pixels for each one of the UI, and the pixel at which that begins.
    pub scale: f32,
    pub origin: Vec2,
    pub screen: Bounds,
    /// Whether the language is written from right to left.
    pub is_mirrored: bool,
}

impl Layout {
    pub fn in_pixels(&self, bounds: Bounds) -> Bounds {
        let [min, max] = [bounds.min, bounds.max].map(|corner| (self.origin + corner * self.scale).round());
        Bounds { min, max }
    }

    pub fn item(&self, spot: Spot) -> Option<&Item> {
        self.items.get(&spot.row?)
    }
}

/// The pixel at which the UI begins in a picture, and the picture's pixels for each one of the UI.
pub fn ui_origin_and_scale(settings: &Settings, size: UVec2) -> (Vec2, f32) {
    let scale = fitted(settings, size).y / settings.ui_height.clamp(32.0, 8192.0);
    (bars(settings, size).as_vec2(), scale)
}

/// A box that shows.
#[derive(Clone, Copy)]
pub(super) struct Shown<'a> {
    pub entity: &'a Entity,
    pub widget: &'a Widget,
    pub row: Option<(Id, u32)>,
    pub depth: usize,
}

/// A box with its size, and those that it has laid out.
pub(super) struct Arranged<'a> {
    pub shown: Shown<'a>,
    /// From its parent's top left.
    pub area: Bounds,
    pub children: Vec<Self>,
}

/// What a box takes from those that it lies in.
#[derive(Clone, Copy)]
struct Within {
    parent: Bounds,
    clip: Option<Bounds>,
    opacity: f32,
    is_laid_out: bool,
}

pub(super) struct Arranger<'a> {
    pub world: &'a World,
    pub state: &'a dyn UiState,
    pub layout: Layout,
    /// The modal boxes, which are placed last, in front of all others.
    modals: Vec<(Shown<'a>, Within)>,
}

fn shifted(bounds: Bounds, by: Vec2) -> Bounds {
    Bounds {
        min: bounds.min + by,
        max: bounds.max + by,
    }
}

impl<'a> Arranger<'a> {
    fn shown(&self, entity: &'a Entity, row: Option<(Id, u32)>, depth: usize) -> Option<Shown<'a>> {
        let widget = entity.get::<Widget>().filter(|_| !entity.hidden && depth < DEEPEST)?;
        let item = row
            .and_then(|row| self.layout.items.get(&row))
            .filter(|_| widget.condition().is_none());
        let by_item = item.and_then(|item| item.is_on(&widget.shown_when));
        let is_on = by_item.unwrap_or_else(|| self.state.is_on(entity, widget));
        is_on.then_some(Shown {
            entity,
            widget,
            row,
            depth,
        })
    }

    /// A List's items, and the box that it repeats. One within a row of another repeats nothing.
    fn listed(&self, list: Shown<'a>) -> Option<(Items, &'a Entity)> {
        let settings = list.entity.get::<List>().filter(|_| list.row.is_none())?;
        let mut children = self.world.scene().children(Some(list.entity.id));
        let repeated = children.find(|child| child.has::<Widget>())?;
        Some((Items::of(self.world, self.state, list.entity.id, settings), repeated))
    }

    fn row(&mut self, list: Shown<'a>, (items, repeated): &(Items, &'a Entity), index: usize) -> Option<Shown<'a>> {
        let row = (list.entity.id, index as u32);
        self.layout.items.insert(row, items.get(index));
        self.shown(repeated, Some(row), list.depth + 1)
    }

    fn is_long(list: Shown, items: &Items) -> bool {
        items.len() > FEW_ROWS
            && list
                .entity
                .get::<Container>()
                .is_some_and(|container| container.scrolls)
    }

    /// The boxes in one that show. A long list has none here.
    pub(super) fn children(&mut self, parent: Shown<'a>) -> Vec<Shown<'a>> {
        match self.listed(parent) {
            Some((items, _)) if Self::is_long(parent, &items) => Vec::new(),
            Some(listed) => (0..listed.0.len().min(MOST_ROWS))
                .filter_map(|index| self.row(parent, &listed, index))
                .collect(),
            None => {
                let children = self.world.scene().children(Some(parent.entity.id));
                children
                    .filter_map(|child| self.shown(child, parent.row, parent.depth + 1))
                    .collect()
            }
        }
    }

    /// `given` is its size, but along the axes on which it `is_free` only its least. `room` is what it may grow to.
    fn arranged(&mut self, shown: Shown<'a>, given: Vec2, is_free: glam::BVec2, room: Vec2) -> Arranged<'a> {
        #[cfg(feature = "layout")]
        if (is_free.any() || shown.entity.has::<Container>())
            && let Some(arranged) = super::flow::arrange(self, shown, given, is_free, room)
        {
            return arranged;
        }
        _ = (is_free, room);
        Arranged {
            shown,
            area: Bounds::spanning(Vec2::ZERO, given),
            children: Vec::new(),
        }
    }

    fn anchor(&mut self, shown: Shown<'a>, within: Within) {
        if shown.widget.modal {
            self.modals.push((shown, within));
        } else {
            self.anchor_now(shown, within);
        }
    }

    fn anchor_modals(&mut self) {
        while !self.modals.is_empty() {
            for (shown, within) in std::mem::take(&mut self.modals) {
                self.anchor_now(shown, within);
            }
        }
    }

    fn anchor_now(&mut self, shown: Shown<'a>, within: Within) {
        let widget = shown.widget;
        let mut bounds = widget.within(within.parent);
        let room = within.parent.size() - 2.0 * widget.offset.abs();
        let arranged = self.arranged(shown, bounds.size(), free_axes(shown) & !widget.stretch.axes(), room);
        if widget.fits != Repeat::No {
            let size = arranged.area.size();
            bounds = Widget { size, ..widget.clone() }.within(within.parent);
        }
        self.place(
            arranged,
            bounds,
            Within {
                is_laid_out: false,
                ..within
            },
        );
    }

    fn place(&mut self, arranged: Arranged<'a>, bounds: Bounds, within: Within) {
        let Shown {
            entity, widget, row, ..
        } = arranged.shown;
        let opacity = within.opacity * widget.opacity.clamp(0.0, 1.0);
        self.layout.boxes.push(Placed {
            id: entity.id,
            spot: Spot {
                id: entity.id,
                row,
                option: None,
            },
            bounds,
            parent: within.parent,
            clip: within.clip,
            is_laid_out: within.is_laid_out,
            opacity,
        });
        let mut inner = Within {
            parent: bounds,
            opacity,
            is_laid_out: true,
            ..within
        };
        let Some(container) = entity.get::<Container>() else {
            for child in self.children(arranged.shown) {
                self.anchor(child, inner);
            }
            return;
        };
        let mut by = bounds.min;
        if container.scrolls {
            let outer = within.clip.unwrap_or(bounds);
            let min = bounds.min.max(outer.min);
            inner.clip = Some(Bounds {
                min,
                max: bounds.max.min(outer.max).max(min),
            });
            if let Some(listed) = self
                .listed(arranged.shown)
                .filter(|(items, _)| Self::is_long(arranged.shown, items))
            {
                return self.place_long_list(arranged.shown, container, &listed, inner);
            }
            let content = arranged.children.iter().map(|child| child.area).reduce(Bounds::union);
            let length = content.map_or(0.0, |content| content.size()[container.axis()]);
            by -= self.scroll(arranged.shown, container, bounds, length);
        }
        for child in arranged.children {
            let area = shifted(child.area, by);
            self.place(child, area, inner);
        }
    }

    /// Notes a container whose content has some length, and returns how far that is moved back.
    fn scroll(&mut self, shown: Shown, container: &Container, bounds: Bounds, length: f32) -> Vec2 {
        let axis = container.axis();
        let most = length - shown.widget.inner(bounds).size()[axis];
        if most <= 0.01 || most.is_nan() {
            return Vec2::ZERO;
        }
        let scroller = Scroller {
            id: shown.entity.id,
            axis,
            offset: self.state.scroll(shown.entity.id).max(0.0).min(most),
            most,
            way: if axis == 0 && self.layout.is_mirrored {
                -1.0
            } else {
                1.0
            },
        };
        self.layout.scrollers.push(scroller);
        Vec2::AXES[axis] * scroller.offset * scroller.way
    }

    /// Those just out of view are placed too, so that the keys can go on to them.
    fn place_long_list(
        &mut self,
        list: Shown<'a>,
        container: &Container,
        listed: &(Items, &'a Entity),
        within: Within,
    ) {
        let (items, repeated) = listed;
        let Some(widget) = repeated.get::<Widget>() else { return };
        let inner = list.widget.inner(within.parent);
        let (axis, lanes, gap) = (container.axis(), container.lanes(), container.gap.max(0.0));
        let mut cell = widget.size;
        cell[1 - axis] = ((inner.size()[1 - axis] + gap) / lanes as f32 - gap).max(0.0);
        if let Some(first) = self.row(list, listed, 0) {
            let is_free = free_axes(first) & Vec2::AXES[axis].cmpgt(Vec2::ZERO);
            cell[axis] = self.arranged(first, cell, is_free, inner.size()).area.size()[axis];
        }
        let step = (cell + gap).max(Vec2::ONE);
        let lines = items.len().div_ceil(lanes);
        let scrolled = self
            .scroll(list, container, within.parent, lines as f32 * step[axis] - gap)
            .abs();
        let first_line = ((scrolled[axis] / step[axis]) as usize).saturating_sub(1);
        let in_view = ((inner.size()[axis] / step[axis]) as usize).min(MOST_ROWS) + 4;
        for index in first_line * lanes..items.len().min((first_line + in_view) * lanes) {
            let Some(row) = self.row(list, listed, index) else {
                continue;
            };
            let mut place = Vec2::splat((index % lanes) as f32);
            place[axis] = (index / lanes) as f32;
            let mut corner = place * step - scrolled;
            if self.layout.is_mirrored {
                corner.x = inner.size().x - corner.x - cell.x;
            }
            let arranged = self.arranged(row, cell, glam::BVec2::FALSE, cell);
            self.place(
                arranged,
                shifted(Bounds::spanning(Vec2::ZERO, cell), inner.min + corner),
                within,
            );
        }
    }

    /// The options of an open drop-down lie under its value, in front of all else, and in several columns if they must.
    fn open_dropdown(&mut self) -> Option<()> {
        let open = self.state.open_dropdown()?;
        let placed = *self.layout.boxes.iter().find(|placed| placed.spot == open)?;
        let entity = self.world.scene().get(open.id)?;
        let count = choices_of(self.world.assets(), entity.get::<Dropdown>()?).options.len();
        let [_, value] = value_area(entity, placed.bounds, self.layout.is_mirrored)?;
        let size = vec2(value.size().x, placed.bounds.size().y).max(Vec2::ONE);
        let screen = self.layout.screen.size();
        let per_column = ((screen.y / size.y) as usize).clamp(1, count.max(1));
        let whole = size * vec2(count.div_ceil(per_column) as f32, per_column as f32);
        let corner = vec2(value.min.x, placed.bounds.max.y)
            .min(screen - whole)
            .max(Vec2::ZERO);
        for index in 0..count {
            let min = corner + size * vec2((index / per_column) as f32, (index % per_column) as f32);
            self.layout.boxes.push(Placed {
                spot: Spot {
                    option: Some(index as u32),
                    ..open
                },
                bounds: Bounds { min, max: min + size },
                clip: None,
                is_laid_out: true,
                ..placed
            });
        }
        Some(())
    }
}

/// The axes along which a box takes the size of its content. One that scrolls keeps its own that way.
pub(super) fn free_axes(shown: Shown) -> glam::BVec2 {
    let mut axes = shown.widget.fits.axes();
    if let Some(container) = shown.entity.get::<Container>().filter(|container| container.scrolls) {
        axes.set(container.axis(), false);
    }
    axes
}

/// The boxes that are not hidden and are turned on, with all that they lie in.
pub fn layout(world: &World, size: UVec2, state: &dyn UiState) -> Layout {
    let scene = world.scene();
    let (origin, scale) = ui_origin_and_scale(world.assets().settings(), size);
    let screen = Bounds {
        min: Vec2::ZERO,
        max: (size.as_vec2() - 2.0 * origin) / scale,
    };
    let layout = Layout {
        boxes: Vec::new(),
        scrollers: Vec::new(),
        items: BTreeMap::new(),
        scale,
        origin,
        screen,
        is_mirrored: Language::is_right_to_left(state.language(world)),
    };
    let mut arranger = Arranger {
        world,
        state,
        layout,
        modals: Vec::new(),
    };
    let within = Within {
        parent: screen,
        clip: None,
        opacity: 1.0,
        is_laid_out: false,
    };
    for entity in world.with::<Widget>().filter_map(|id| scene.get(id)) {
        let parent = entity.parent.and_then(|id| scene.get(id));
        if parent.is_none_or(|parent| !parent.has::<Widget>() && !scene.is_hidden(parent.id))
            && let Some(shown) = arranger.shown(entity, None, 0)
        {
            arranger.anchor(shown, within);
        }
    }
    arranger.anchor_modals();
    arranger.open_dropdown();
    arranger.layout
}
