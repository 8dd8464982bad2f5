//! Rows, columns, grids, and boxes that fit their content, by taffy's flexbox and grid.

use super::layout::{Arranged, Arranger, Shown, free_axes};
use super::state::control_label;
use super::words::{BoxWords, text_of};
use crate::text::Text;
use backlot_document::Bounds;
use backlot_document::components::{Across, Along, Container, Flow, ScreenText};
use glam::{BVec2, Vec2, vec2};
use taffy::prelude::{
    AlignContent, AlignItems, AvailableSpace, Display, FlexDirection, NodeId, Rect, Size, Style, TaffyTree, auto, flex,
    length,
};

struct Node<'a> {
    shown: Shown<'a>,
    id: NodeId,
    children: Vec<Self>,
}

/// A box's own size, and how it lays out what is in it.
fn own_style(shown: Shown, size: Vec2, is_free: BVec2, is_mirrored: bool) -> Style {
    let size = size.max(Vec2::ZERO);
    let padding = shown.widget.padding.max(Vec2::ZERO);
    let side = |axis: usize| if is_free.test(axis) { auto() } else { length(size[axis]) };
    let mut style = Style {
        size: Size {
            width: side(0),
            height: side(1),
        },
        min_size: Size {
            width: length(size.x),
            height: length(size.y),
        },
        padding: Rect {
            left: length(padding.x),
            right: length(padding.x),
            top: length(padding.y),
            bottom: length(padding.y),
        },
        flex_shrink: 0.0,
        ..Style::default()
    };
    let Some(container) = shown.entity.get::<Container>() else {
        return style;
    };
    style.direction = if is_mirrored {
        taffy::Direction::Rtl
    } else {
        taffy::Direction::Ltr
    };
    style.gap = length(container.gap.max(0.0));
    style.align_items = match container.across {
        Across::Start => AlignItems::START,
        Across::Middle => AlignItems::CENTER,
        Across::End => AlignItems::END,
    };
    // The safe ways begin at the start once there is no room to spare, so that scrolling reaches all.
    let along = match container.along {
        Along::Start => AlignContent::START,
        Along::Middle => AlignContent::SAFE_CENTER,
        Along::End => AlignContent::SAFE_END,
        Along::Spread => AlignContent::SPACE_BETWEEN,
    };
    if container.flow == Flow::Grid {
        style.display = Display::Grid;
        style.grid_template_columns = vec![flex(1.0); container.lanes()];
        style.grid_auto_rows = vec![taffy::style_helpers::max_content()];
        style.justify_items = style.align_items;
        style.align_content = along;
    } else {
        style.flex_direction = if container.flow == Flow::Row {
            FlexDirection::Row
        } else {
            FlexDirection::Column
        };
        style.justify_content = along;
    }
    style
}

/// A box that stretches takes a share of the spare room along its container, or all that there is across it.
fn child_style(shown: Shown, parent: &Container, is_mirrored: bool) -> Style {
    let stretches = shown.widget.stretch.axes();
    let fits = free_axes(shown);
    let mut style = own_style(shown, shown.widget.size, fits | stretches, is_mirrored);
    if stretches.x {
        style.min_size.width = length(0.0);
    }
    if stretches.y && !fits.y {
        style.min_size.height = length(0.0);
    }
    let axis = parent.axis();
    if parent.flow == Flow::Grid {
        style.justify_self = stretches.x.then_some(AlignItems::STRETCH);
        style.align_self = stretches.y.then_some(AlignItems::STRETCH);
        return style;
    }
    style.align_self = stretches.test(1 - axis).then_some(AlignItems::STRETCH);
    if stretches.test(axis) {
        style.flex_grow = 1.0;
        if !fits.test(axis) {
            style.flex_basis = length(0.0);
        }
    } else if axis == 0 && fits.x && !parent.scrolls {
        // Its text then wraps.
        style.flex_shrink = 1.0;
    }
    style
}

/// What a box that fits its content measures. The names of controls are the project's, and not one player's.
fn text_in<'a>(arranger: &Arranger<'a>, shown: Shown) -> Option<Text<'a>> {
    let settings = shown.entity.get::<ScreenText>().filter(|_| free_axes(shown).any())?;
    let Arranger {
        world, state, layout, ..
    } = arranger;
    let words = BoxWords {
        world,
        state: *state,
        id: shown.entity.id,
        item: shown.row.and_then(|row| layout.items.get(&row)),
    };
    let words = words.words(&settings.text, settings.rich);
    let control_of = |action: &str| control_label(&world.assets().settings().actions, action, false);
    Some(text_of(
        world.assets(),
        settings,
        words,
        state.language(world),
        layout.scale,
        &control_of,
    ))
}

fn build<'a>(
    arranger: &mut Arranger<'a>,
    tree: &mut TaffyTree<Text<'a>>,
    shown: Shown<'a>,
    style: Style,
) -> Option<Node<'a>> {
    let Some(container) = shown.entity.get::<Container>() else {
        let id = match text_in(arranger, shown) {
            Some(text) => tree.new_leaf_with_context(style, text),
            None => tree.new_leaf(style),
        };
        return Some(Node {
            shown,
            id: id.ok()?,
            children: Vec::new(),
        });
    };
    let mut children = Vec::new();
    for child in arranger.children(shown) {
        let style = child_style(child, container, arranger.layout.is_mirrored);
        children.push(build(arranger, tree, child, style)?);
    }
    let ids: Vec<NodeId> = children.iter().map(|child| child.id).collect();
    let id = tree.new_with_children(style, &ids).ok()?;
    Some(Node { shown, id, children })
}

fn read<'a>(tree: &TaffyTree<Text>, node: Node<'a>) -> Option<Arranged<'a>> {
    let found = tree.layout(node.id).ok()?;
    let min = vec2(found.location.x, found.location.y);
    Some(Arranged {
        shown: node.shown,
        area: Bounds::spanning(min, min + vec2(found.size.width, found.size.height)),
        children: node
            .children
            .into_iter()
            .filter_map(|child| read(tree, child))
            .collect(),
    })
}

pub(super) fn arrange<'a>(
    arranger: &mut Arranger<'a>,
    shown: Shown<'a>,
    size: Vec2,
    is_free: BVec2,
    room: Vec2,
) -> Option<Arranged<'a>> {
    let mut tree = TaffyTree::new();
    tree.disable_rounding();
    let mut style = own_style(shown, size, is_free, arranger.layout.is_mirrored);
    let widest = room.x.max(size.x);
    style.max_size.width = length(widest);
    let root = build(arranger, &mut tree, shown, style)?;
    let scale = arranger.layout.scale;
    let measure = |text: Option<&Text>, known: Size<Option<f32>>, available: Size<AvailableSpace>| {
        let Some(text) = text else { return Size::ZERO };
        let width = match available.width {
            AvailableSpace::Definite(width) => width,
            _ => known.width.unwrap_or(widest),
        };
        // The box is rounded to whole pixels on both sides, which must not make a line break.
        let size = (text.size_within(width * scale) + vec2(2.0, 0.0)).ceil() / scale;
        Size {
            width: size.x,
            height: size.y,
        }
    };
    let available = Size {
        width: AvailableSpace::Definite(widest),
        height: AvailableSpace::MaxContent,
    };
    let laid_out = tree.compute_layout_with_measure(root.id, available, |inputs, _, text, style| {
        taffy::compute_leaf_layout(
            inputs,
            style,
            |_, _| 0.0,
            |known, available| measure(text.as_deref(), known, available),
        )
    });
    laid_out.ok()?;
    read(&tree, root)
}
