//! The tools for tiles: brush, eraser, shapes, fill, picker and selecting cells.

use super::canvas::Canvas;
use crate::editor::command::{Commands, Scope, register_commands};
use crate::editor::tool::{Effect, Gesture, ToolBehaviour};
use crate::editor::{Editor, menus};
use crate::edits::tiles::{layers, marked};
use crate::state::tools::overlay::{Cursor, Ghost, Ink, Overlay};
use crate::state::tools::toolbox::{Pointer, Tool, ToolKind};
use crate::tiles::brush::Paint;
use crate::tiles::flood;
use crate::tiles::shifting::shifted;
use crate::tiles::stamp::Stamp;
use backlot_document::components::TileLayer;
use backlot_document::{Area, CellRect, Entity, Tiles};
use glam::IVec2;

/// No fill, and no dragged shape, reaches further than this many cells from where it began.
const FURTHEST: i32 = 4096;
/// A preview of more cells than this is only outlined.
const LARGEST_PREVIEW: u64 = 40_000;
pub const FILL: Tool = Tool::new("FillTool", ToolKind::LaysTiles);
pub const RECTANGLE: Tool = Tool::new("RectangleTool", ToolKind::LaysTiles);
pub const ELLIPSE: Tool = Tool::new("EllipseTool", ToolKind::LaysTiles);
pub const LINE: Tool = Tool::new("LineTool", ToolKind::LaysTiles);
pub const REPLACE: Tool = Tool::new("ReplaceTool", ToolKind::LaysTiles);
pub const PICKER: Tool = Tool::new("PickerTool", ToolKind::EditsTiles);
pub const MARQUEE: Tool = Tool::new("MarqueeTool", ToolKind::MarksTiles);
pub const WAND: Tool = Tool::new("WandTool", ToolKind::MarksTiles);

fn near(at: IVec2) -> CellRect {
    CellRect::spanning(at - FURTHEST, at + FURTHEST)
}

fn clamped(at: IVec2, rect: CellRect) -> IVec2 {
    at.clamp(rect.min, rect.max)
}

/// Where a stroke starts: with Shift, where the last one ended.
fn stroke_start(editor: &Editor, canvas: &Canvas, pointer: Pointer) -> IVec2 {
    let joins = pointer.shift && matches!(editor.tool(), Tool::BRUSH | Tool::ERASER);
    let start = canvas.cell_at(match editor.toolbox().last_painted {
        Some(last) if joins => last,
        _ => pointer.at,
    });
    clamped(start, near(canvas.cell_at(pointer.at)))
}

fn begin(editor: &Editor, pointer: Pointer, secondary: bool) -> Option<Box<dyn Gesture>> {
    let canvas = Canvas::of(editor, editor.tile_layer()?)?;
    let at = canvas.cell_at(pointer.at);
    let tool = editor.tool();
    let writable = marked::paintable_layer(editor).is_some();
    let marked = editor.brush().marked.clone();
    let kind = match tool {
        _ if secondary => Kind::Capture,
        PICKER => Kind::Capture,
        MARQUEE | WAND if writable && marked.contains(at) && !pointer.shift && !pointer.ctrl => Kind::Move(marked),
        MARQUEE | WAND => Kind::Mark(marked, pointer),
        _ if !writable => return None,
        REPLACE => Kind::Replace(pointer.shift),
        Tool::BRUSH | Tool::ERASER | FILL => Kind::Stroke(canvas.layer.tiles.clone()),
        _ => Kind::Shape,
    };
    let from = if matches!(kind, Kind::Stroke(_)) {
        stroke_start(editor, &canvas, pointer)
    } else {
        at
    };
    Some(Box::new(Drag {
        canvas,
        kind,
        from,
        to: None,
    }))
}

fn hover(editor: &Editor, overlay: &mut Overlay) {
    let Some(canvas) = editor.tile_layer().and_then(|layer| Canvas::of(editor, layer)) else {
        return;
    };
    let tool = editor.tool();
    let selects = matches!(tool, PICKER | MARQUEE | WAND);
    if !selects && marked::paintable_layer(editor).is_none() {
        overlay.cursor = Cursor::Blocked;
        return overlay.say(if marked::is_generated(&canvas.layer) {
            &["Rules make this layer's tiles; paint on its source layer"]
        } else {
            &["This layer is hidden or locked; show or unlock it in the Outliner to paint"]
        });
    }
    overlay.cursor = Cursor::Crosshair;
    overlay.say(match tool {
        Tool::BRUSH if editor.brush().terrain.is_some() => &["Drag: paint the terrain", "Shift+click: line"],
        REPLACE => &[
            "Click a tile: replace it with the brush's in this scene",
            "Shift+click: in every scene",
        ],
        Tool::BRUSH => &["Drag: paint", "Shift+click: line", "X, Y: flip", "Z: turn"],
        Tool::ERASER => &["Drag: erase", "Shift+click: line"],
        FILL => &["Click: fill the connected cells"],
        RECTANGLE | ELLIPSE => &["Drag: fill the shape", "Shift: equal sides"],
        LINE => &["Drag: paint a line"],
        MARQUEE => &[
            "Drag: select cells, or move the selected ones",
            "Shift: add",
            "Ctrl: subtract",
        ],
        WAND => &["Click: select the connected cells", "Shift: add", "Ctrl: subtract"],
        _ => &["Click or drag: pick tiles"],
    });
    overlay.say(&["Right click or drag: pick"]);
    if !selects && !editor.brush().marked.is_empty() {
        overlay.say(&["Esc: paint outside the selected cells too"]);
    }
    let Some(pointer) = editor.pointer() else { return };
    let at = canvas.cell_at(pointer.at);
    if let Some(limit) = editor
        .world()
        .and_then(|world| world.rule_limit(canvas.layer.id))
        .filter(|limit| !limit.contains(at))
    {
        overlay.outline(canvas.lattice.bounds(limit), canvas.matrix, Ink::Erase);
        overlay.hint =
            vec!["The rules do not reach here: raise Size in the Auto tiles component of their layer".into()];
    }
    match tool {
        MARQUEE | WAND if editor.brush().marked.contains(at) => overlay.cursor = Cursor::Move,
        WAND if canvas.seen.area() <= LARGEST_PREVIEW => {
            canvas.tint(overlay, &canvas.flood(at, canvas.seen), Ink::Hover)
        }
        REPLACE if canvas.seen.area() <= LARGEST_PREVIEW && !canvas.layer.tiles.get(at).is_empty() => {
            let same = |other: &IVec2| canvas.layer.tiles.get(*other).key() == canvas.layer.tiles.get(at).key();
            canvas.tint(
                overlay,
                &Area::from_cells(canvas.seen.cells().filter(same)),
                Ink::Selection,
            );
        }
        _ if selects || tool == REPLACE => canvas.tint(overlay, &Area::from_cells([at]), Ink::Hover),
        _ => canvas.preview(editor, (stroke_start(editor, &canvas, pointer), at), overlay),
    }
}

enum Kind {
    /// Paints as it goes, on these tiles.
    Stroke(Tiles),
    /// Replaces a tile on release: in every scene, or only this one.
    Replace(bool),
    /// Paints on release.
    Shape,
    /// Takes the tiles under a rectangle as the stamp.
    Capture,
    /// Selects cells: with the selection from before, and the keys held at the press.
    Mark(Area, Pointer),
    /// Moves the selected cells.
    Move(Area),
}

struct Drag {
    canvas: Canvas,
    kind: Kind,
    from: IVec2,
    to: Option<IVec2>,
}

impl Drag {
    fn ends(&self) -> (IVec2, IVec2) {
        (self.from, self.to.unwrap_or(self.from))
    }

    fn rect(&self) -> CellRect {
        CellRect::spanning(self.from, self.ends().1)
    }
}

impl Gesture for Drag {
    fn update(&mut self, editor: &Editor, pointer: Pointer) -> Vec<Effect> {
        let mut to = clamped(self.canvas.cell_at(pointer.at), near(self.from));
        if pointer.shift && matches!((&self.kind, editor.tool()), (Kind::Shape, RECTANGLE | ELLIPSE)) {
            let drag = to - self.from;
            to = self.from + (drag.signum() | IVec2::ONE) * drag.abs().max_element();
        }
        if self.to.replace(to) == Some(to) {
            return Vec::new();
        }
        let rect = self.rect();
        match &mut self.kind {
            Kind::Stroke(tiles) => {
                self.canvas.paint(
                    editor,
                    tiles,
                    (std::mem::replace(&mut self.from, to), to),
                    CellRect::ALL,
                );
                vec![self.canvas.with_tiles(editor, tiles.clone())]
            }
            Kind::Mark(before, keys) => {
                let new = if editor.tool() == WAND {
                    self.canvas.flood(to, CellRect::ALL)
                } else {
                    Area::rectangle(rect)
                };
                vec![Effect::Mark(match (keys.shift, keys.ctrl) {
                    (true, _) => before.union(&new),
                    (_, true) => before.without(&new),
                    _ => new,
                })]
            }
            Kind::Move(area) => {
                let (layer, area) = shifted(&self.canvas.layer, area, self.from, to);
                vec![Effect::Patches(editor.put([layer])), Effect::Mark(area)]
            }
            Kind::Shape | Kind::Capture | Kind::Replace(_) => Vec::new(),
        }
    }

    fn release(&mut self, editor: &Editor) -> Vec<Effect> {
        match &self.kind {
            Kind::Shape => {
                let mut tiles = self.canvas.layer.tiles.clone();
                self.canvas.paint(editor, &mut tiles, self.ends(), CellRect::ALL);
                vec![self.canvas.with_tiles(editor, tiles)]
            }
            Kind::Capture => {
                vec![Effect::TakeStamp(Stamp::capture(
                    &self.canvas.layer.tiles,
                    &Area::rectangle(self.rect()),
                ))]
            }
            Kind::Replace(everywhere) => {
                vec![Effect::Patches(layers::replace_tile(
                    editor,
                    &self.canvas.layer.tiles,
                    self.ends().1,
                    *everywhere,
                ))]
            }
            // A bare click with the marquee selects nothing, as in paint programs.
            Kind::Mark(before, keys) if editor.tool() == MARQUEE && self.rect().area() == 1 && !before.is_empty() => {
                if keys.shift || keys.ctrl {
                    Vec::new()
                } else {
                    vec![Effect::Mark(Area::default())]
                }
            }
            _ => Vec::new(),
        }
    }

    fn label(&self, editor: &Editor) -> String {
        let verb = match (&self.kind, editor.tool()) {
            (Kind::Replace(_), _) => return "Replace a tile".into(),
            (Kind::Move(_), _) => "Move tiles on",
            (_, Tool::ERASER) => "Erase on",
            (_, FILL) => "Fill on",
            _ => "Paint on",
        };
        format!("{verb} {}", self.canvas.layer.name)
    }

    fn overlay(&self, editor: &Editor, overlay: &mut Overlay) {
        overlay.cursor = Cursor::Crosshair;
        match self.kind {
            Kind::Stroke(_) if editor.tool() != FILL => self.canvas.preview(editor, self.ends(), overlay),
            Kind::Shape => self.canvas.preview(editor, self.ends(), overlay),
            Kind::Capture => self.canvas.tint(overlay, &Area::rectangle(self.rect()), Ink::Selection),
            _ => {}
        }
        if !matches!(self.kind, Kind::Stroke(_)) {
            overlay
                .hint
                .push(format!("{} × {}", self.rect().size().x, self.rect().size().y));
        }
        overlay.say(&["Esc: cancel"]);
    }
}

impl Canvas {
    /// A layer has no edges, so a flood stops at the rim of what is painted, or of the view if it starts outside that.
    fn flood(&self, at: IVec2, within: CellRect) -> Area {
        let limit = self
            .layer
            .tiles
            .bounds()
            .filter(|painted| painted.contains(at))
            .unwrap_or(self.seen);
        let limit = limit
            .intersection(near(at))
            .and_then(|limit| limit.intersection(within));
        limit
            .map(|limit| flood::flood(&self.layer.tiles, &self.lattice, at, limit))
            .unwrap_or_default()
    }

    /// Paints one of the tool's marks, from `from` to `to`, onto `tiles`, and returns the cells that it covers.
    /// Cells outside `within` may be left out.
    fn paint(&self, editor: &Editor, tiles: &mut Tiles, (from, to): (IVec2, IVec2), within: CellRect) -> Area {
        let brush = editor.brush();
        let tool = editor.tool();
        let rect = CellRect::spanning(from, to);
        let single = tool == Tool::ERASER || brush.random || brush.terrain.is_some();
        let footprint = |at| {
            if single {
                CellRect::spanning(at, at)
            } else {
                brush.stamp.rect_at(at)
            }
        };
        let marks: Vec<(Area, IVec2)> = match tool {
            FILL => vec![(self.flood(to, within), IVec2::ZERO)],
            RECTANGLE => vec![(Area::rectangle(rect).within(within), rect.min)],
            ELLIPSE => vec![(Area::ellipse(rect).within(within), rect.min)],
            LINE => {
                // Whole stamps, side by side.
                let stride = footprint(from).size()[(to - from).abs().max_position()] as usize;
                line(from, to)
                    .step_by(stride)
                    .map(footprint)
                    .map(|rect| (Area::rectangle(rect), rect.min))
                    .collect()
            }
            _ => line(from, to)
                .map(footprint)
                .map(|rect| (Area::rectangle(rect), rect.min))
                .collect(),
        };
        let marks: Vec<_> = marks
            .into_iter()
            .map(|(area, origin)| (brush.allowed(area), origin))
            .collect();
        let covered = Area::from_spans(marks.iter().flat_map(|(area, _)| area.spans()).copied());
        if let Some(terrain) = &brush.terrain {
            if let Some(set) = editor.document().tile_set(&terrain.tile_set) {
                terrain.paint(tiles, &covered, tool == Tool::ERASER, set);
            }
        } else if tool == Tool::ERASER {
            tiles.erase(&covered);
        } else if !covered.is_empty() {
            let paint = Paint::of(brush, tiles, editor.document());
            for (area, origin) in marks.iter() {
                paint.apply(tiles, area, *origin, editor.toolbox().seed);
            }
        }
        covered
    }

    /// Shows what [`Canvas::paint`] would do.
    fn preview(&self, editor: &Editor, ends: (IVec2, IVec2), overlay: &mut Overlay) {
        let ink = if editor.tool() == Tool::ERASER {
            Ink::Erase
        } else {
            Ink::Hover
        };
        let rect = CellRect::spanning(ends.0, ends.1);
        let size = if editor.tool() == FILL {
            Some(self.seen)
        } else {
            rect.intersection(self.seen)
        };
        if size
            .map_or(0, CellRect::area)
            .max(editor.brush().stamp.rect_at(ends.1).area())
            > LARGEST_PREVIEW
        {
            let rect = if editor.tool() == Tool::BRUSH {
                editor.brush().stamp.rect_at(ends.1)
            } else {
                rect
            };
            return self.tint(overlay, &Area::rectangle(rect), ink);
        }
        // A terrain's tiles depend on those around, so it is tried on the layer itself.
        let mut tiles = if editor.brush().terrain.is_some() {
            self.layer.tiles.clone()
        } else {
            Tiles::default()
        };
        let covered = self.paint(editor, &mut tiles, ends, self.seen);
        if editor.brush().terrain.is_some() {
            let around = covered.grown();
            let whole = std::mem::take(&mut tiles);
            tiles = Tiles::with_sets(whole.sets().to_vec());
            for at in around.cells().filter(|at| whole.get(*at) != self.layer.tiles.get(*at)) {
                tiles.set(at, whole.get(at));
            }
        }
        self.tint(overlay, &covered, ink);
        overlay.ghost = self.layer.get::<TileLayer>().map(|layer| Ghost {
            tiles,
            layer: layer.clone(),
            matrix: self.matrix,
        });
    }

    fn with_tiles(&self, editor: &Editor, tiles: Tiles) -> Effect {
        let mut layer = Entity::clone(&self.layer);
        layer.tiles = tiles;
        Effect::Patches(editor.put([layer]))
    }
}

fn behaviour() -> ToolBehaviour {
    ToolBehaviour::new(|editor, pointer, _| begin(editor, pointer, false), hover)
        .secondary(|editor, pointer, _| begin(editor, pointer, true))
}

/// The cells of a straight line, in order from `from`.
fn line(from: IVec2, to: IVec2) -> impl Iterator<Item = IVec2> {
    let steps = (to - from).abs().max_element();
    (0..=steps).map(move |step| {
        from + ((to - from).as_dvec2() * f64::from(step) / f64::from(steps.max(1)))
            .round()
            .as_ivec2()
    })
}

register_commands!(declare);

fn declare(commands: &mut Commands) {
    commands
        .add_tool(Tool::BRUSH, "Brush", behaviour())
        .menu(menus::TILE_TOOLS, 10)
        .keys(&["B"])
        .scope(Scope::Tiles);
    commands
        .add_tool(Tool::ERASER, "Eraser", behaviour())
        .menu(menus::TILE_TOOLS, 20)
        .keys(&["E"])
        .scope(Scope::Tiles);
    commands
        .add_tool(FILL, "Fill", behaviour())
        .menu(menus::TILE_TOOLS, 30)
        .keys(&["F"])
        .scope(Scope::Tiles);
    commands
        .add_tool(RECTANGLE, "Rectangle", behaviour())
        .menu(menus::TILE_TOOLS, 40)
        .keys(&["P"])
        .scope(Scope::Tiles);
    commands
        .add_tool(ELLIPSE, "Ellipse", behaviour())
        .menu(menus::TILE_TOOLS, 50)
        .keys(&["Shift+P"])
        .scope(Scope::Tiles);
    commands
        .add_tool(LINE, "Line", behaviour())
        .menu(menus::TILE_TOOLS, 60)
        .keys(&["L"])
        .scope(Scope::Tiles);
    commands
        .add_tool(PICKER, "Pick tiles", behaviour())
        .menu(menus::TILE_TOOLS, 70)
        .keys(&["I"])
        .scope(Scope::Tiles);
    commands
        .add_tool(MARQUEE, "Select tiles", behaviour())
        .menu(menus::TILE_TOOLS, 80)
        .keys(&["R"])
        .scope(Scope::Tiles);
    commands
        .add_tool(WAND, "Magic wand", behaviour())
        .menu(menus::TILE_TOOLS, 90)
        .keys(&["S"])
        .scope(Scope::Tiles);
    commands
        .add_tool(REPLACE, "Replace a tile everywhere", behaviour())
        .menu(menus::TILE_TOOLS, 100)
        .keys(&["Shift+R"])
        .scope(Scope::Tiles);
}
