//! The viewport's tools. The pointer goes in; patches, overlay shapes, a cursor and a hint come out.
//!
//! A press starts a gesture, which reads the editor and answers each move with what should change. It cannot change
//! anything itself, so it need not know where its patches go, and Escape can always take it back.

mod bones;
mod boning;
mod gizmo;
mod knobs;
mod marks;
mod motion;
mod objects;
mod overlay;
mod painting;
mod points;
mod rigging;
mod scenery;
mod sketch;
mod spatial;
mod ways;
mod weights;

pub use overlay::{Cursor, Ghost, Handle, Ink, Overlay, Shape};

pub use spatial::{Anchor, BlockOptions, KitOptions, Placing, ScatterOptions};
pub use weights::WeightBrush;

use crate::{Area, Editor, Stamp, TerrainPick};
use backlot_document::components::{Bone, TileLayer};
use backlot_document::{AssetKind, Bounds, Entity, Id, Patch};
use glam::Vec2;
use std::collections::BTreeSet;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tool {
    Select,
    Move,
    Rotate,
    Scale,
    /// Selects, and gives colliders their handles.
    Shape,
    /// Draws 2D bones.
    Bone,
    Weights,
    Brush,
    Eraser,
    Fill,
    Rectangle,
    Ellipse,
    Line,
    Picker,
    Marquee,
    Wand,
    Replace,
    /// Drags out blocks.
    Block,
    /// The grid brush.
    Kit,
    Scatter,
    /// Shows the path between two points.
    Way,
}

impl Tool {
    /// Whether it works on the cells of a tile layer.
    pub fn paints(self) -> bool {
        !matches!(
            self,
            Self::Select | Self::Move | Self::Rotate | Self::Scale | Self::Shape
        ) && !self.is_passing()
    }

    /// Whether it selects nothing, and Escape puts it away.
    pub(crate) fn is_passing(self) -> bool {
        self.builds() || self.rigs() || self == Self::Way
    }

    /// Whether it works on a 2D skeleton.
    pub fn rigs(self) -> bool {
        matches!(self, Self::Bone | Self::Weights)
    }

    /// Whether it adds things to a 3D scene.
    pub fn builds(self) -> bool {
        matches!(self, Self::Block | Self::Kit | Self::Scatter)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pointer {
    /// In a 2D scene, or in points from the top left of a 3D view.
    pub at: Vec2,
    pub shift: bool,
    pub ctrl: bool,
}

impl Pointer {
    pub fn at(at: Vec2) -> Self {
        Self { at, ..Self::default() }
    }
}

pub(crate) enum Effect {
    Patches(Vec<Patch>),
    Select(BTreeSet<Id>),
    Mark(Area),
    TakeStamp(Stamp),
}

pub(crate) trait Gesture: Send {
    /// Called for the press, and for every move after it.
    fn update(&mut self, editor: &Editor, pointer: Pointer) -> Vec<Effect>;

    fn release(&mut self, _editor: &Editor) -> Vec<Effect> {
        Vec::new()
    }

    /// The name of its undo step.
    fn label(&self, editor: &Editor) -> String;

    fn overlay(&self, editor: &Editor, overlay: &mut Overlay);
}

/// A gesture, and what Escape restores besides the document.
pub(crate) struct OpenGesture {
    gesture: Box<dyn Gesture>,
    pub selection: BTreeSet<Id>,
    pub marked: Area,
}

pub(crate) struct Toolbox {
    pub gesture: Option<OpenGesture>,
    /// `None` while the pointer is outside the viewport.
    pub pointer: Option<Pointer>,
    pub wanted: Option<points::Wanted>,
    pub previewed: crate::edits::Previewed,
    object_tool: Tool,
    tile_tool: Tool,
    painting: bool,
    /// The tile layer that was last selected.
    layer: Option<Id>,
    /// Where the last stroke ended, for Shift+click.
    last_painted: Option<Vec2>,
    /// Changes with every stroke, so that a random brush does.
    seed: u64,
}

impl Default for Toolbox {
    fn default() -> Self {
        Self {
            gesture: None,
            pointer: None,
            wanted: None,
            previewed: Default::default(),
            object_tool: Tool::Move,
            tile_tool: Tool::Brush,
            painting: false,
            layer: None,
            last_painted: None,
            seed: 0,
        }
    }
}

fn snapped(value: f32, step: f32) -> f32 {
    (value / step).round() * step
}

fn snap_hint(editor: &Editor) -> &'static str {
    if editor.view.snap {
        "Ctrl: no snap"
    } else {
        "Ctrl: snap"
    }
}

/// Whether a layer shows only what rules make from another layer's values.
fn is_generated(layer: &Entity) -> bool {
    layer
        .get::<backlot_document::components::AutoTiles>()
        .is_some_and(|auto| auto.live && auto.source.is_some_and(|source| source != layer.id))
}

impl Editor {
    pub fn tool(&self) -> Tool {
        if self.tools.painting {
            self.tools.tile_tool
        } else {
            self.tools.object_tool
        }
    }

    pub fn set_tool(&mut self, tool: Tool) {
        self.placing.block.subtract &= tool == Tool::Block;
        self.tools.painting = tool.paints();
        *if tool.paints() {
            &mut self.tools.tile_tool
        } else {
            &mut self.tools.object_tool
        } = tool;
        self.fit_tool_to_selection();
    }

    pub(crate) fn resume_painting(&mut self) {
        self.set_tool(self.tools.tile_tool);
    }

    /// Takes up a stamp, and a tool that paints with it.
    pub fn take_stamp(&mut self, stamp: Stamp) {
        if stamp.is_empty() {
            return self.set_tool(Tool::Eraser);
        }
        self.brush.set_stamp(stamp);
        self.take_painting_tool();
    }

    pub fn take_terrain(&mut self, pick: TerrainPick) {
        (self.brush.set, self.brush.terrain) = (Some(pick.tile_set.clone()), Some(pick));
        self.take_painting_tool();
    }

    /// The terrain after the one in hand, among those of the palette's tile set.
    pub(crate) fn next_terrain(&self) -> Option<TerrainPick> {
        let all = TerrainPick::all(self.brush.set()?, self.document().tile_set(self.brush.set()?)?);
        all.iter()
            .skip_while(|pick| Some(*pick) != self.brush.terrain())
            .nth(1)
            .or(all.first())
            .cloned()
    }

    fn take_painting_tool(&mut self) {
        let keeps_tool = matches!(
            self.tools.tile_tool,
            Tool::Fill | Tool::Rectangle | Tool::Ellipse | Tool::Line | Tool::Replace
        );
        self.set_tool(if keeps_tool { self.tools.tile_tool } else { Tool::Brush });
    }

    /// The selected tile layer, if it is all that is selected.
    pub fn tile_layer(&self) -> Option<&Arc<Entity>> {
        // What a prefab brings is painted in the prefab.
        let is_stored = |entity: &Entity| entity.part.is_none() && entity.prefab.is_none() && !self.is_spatial();
        self.sole_selected()
            .filter(|entity| entity.has::<TileLayer>() && is_stored(entity))
    }

    pub(crate) fn paintable_layer(&self) -> Option<&Arc<Entity>> {
        let scene = self.scene()?;
        self.tile_layer()
            .filter(|layer| !is_generated(layer) && !scene.is_locked(layer.id) && !scene.is_hidden(layer.id))
    }

    /// Tile tools need a tile layer, and a tile in hand that suits it.
    pub(crate) fn fit_tool_to_selection(&mut self) {
        let meshless = self.tools.object_tool == Tool::Weights
            && !self
                .sole_selected()
                .is_some_and(|entity| entity.has::<backlot_document::components::Deform>());
        let idle = self.tools.object_tool.rigs() && (meshless || self.is_spatial() || self.play.is_some());
        let posed = self.tools.object_tool == Tool::Bone && self.timeline.is_posing();
        if idle || posed || (self.tools.object_tool.builds() && !self.is_spatial()) {
            self.tools.object_tool = Tool::Move;
        }
        let Some(layer) = self.tile_layer().cloned() else {
            self.tools.painting = false;
            return self.brush.marked = Area::default();
        };
        let document = self.history.document();
        let known = |path: &&backlot_document::AssetPath| document.tile_set(path).is_some();
        let exists = |pick: &TerrainPick| {
            document
                .tile_set(&pick.tile_set)
                .is_some_and(|set| TerrainPick::all(&pick.tile_set, set).contains(pick))
        };
        self.brush.terrain = self.brush.terrain.take().filter(exists);
        let arrived = self.tools.layer.replace(layer.id) != Some(layer.id);
        let foreign = self
            .brush
            .set
            .as_ref()
            .is_some_and(|set| !layer.tiles.sets().is_empty() && !layer.tiles.sets().contains(set));
        if (self.brush.set.as_ref().filter(known).is_none() || (arrived && foreign))
            && let Some(path) = layer
                .tiles
                .sets()
                .iter()
                .find(known)
                .or(document.paths(AssetKind::TileSet).next())
        {
            self.brush.show_set(path, document);
        }
    }

    pub fn pointer(&self) -> Option<Pointer> {
        self.tools.pointer
    }

    pub(crate) fn pointer_or_centre(&self) -> Vec2 {
        self.tools.pointer.map_or(self.eye().centre, |pointer| pointer.at)
    }

    /// The nearest point of the grid, or with snapping off the nearest whole pixel. `invert` is the Ctrl key.
    pub fn snapped(&self, point: Vec2, invert: bool) -> Vec2 {
        let step = if self.view.snap != invert {
            self.view.grid_size.max(1) as f32
        } else {
            1.0
        };
        (point / step).round() * step
    }

    /// The pointer moved, or with `None` left the viewport.
    pub fn hover(&mut self, pointer: Option<Pointer>) {
        if std::mem::replace(&mut self.tools.pointer, pointer) != pointer
            && let Some(pointer) = pointer
        {
            self.run_gesture(|gesture, editor| gesture.update(editor, pointer));
        }
    }

    /// A button went down: the left, or with `secondary` the right.
    pub fn press(&mut self, pointer: Pointer, secondary: bool) {
        if self.is_busy() {
            return;
        }
        self.tools.pointer = Some(pointer);
        let ids = self.ids.fork();
        let gesture = match self.tool().paints() && self.tools.wanted.is_none() {
            true => painting::begin(self, pointer, secondary),
            false if secondary => None,
            false if self.tool() == Tool::Way => return ways::press(self, pointer),
            false if self.tool() == Tool::Bone => boning::begin(self, pointer, ids),
            false if self.tool() == Tool::Weights && pointer.ctrl => {
                return self.weights.bone = weights::bone_at(self, pointer.at).unwrap_or(self.weights.bone);
            }
            false if self.tool() == Tool::Weights => weights::begin(self, pointer),
            false if self.is_spatial() => points::begin(self, pointer)
                .or_else(|| knobs::begin(self, pointer))
                .or_else(|| bones::begin(self, pointer))
                .or_else(|| spatial::begin(self, pointer, ids)),
            false => points::begin(self, pointer)
                .or_else(|| knobs::begin(self, pointer))
                .or_else(|| bones::begin(self, pointer))
                .or_else(|| objects::begin(self, pointer)),
        };
        self.tools.wanted = None;
        let (selection, marked) = (self.selection.clone(), self.brush.marked.clone());
        self.tools.gesture = gesture.map(|gesture| OpenGesture {
            gesture,
            selection,
            marked,
        });
        self.run_gesture(|gesture, editor| gesture.update(editor, pointer));
    }

    pub fn release(&mut self) {
        self.run_gesture(|gesture, editor| gesture.release(editor));
        if let Some(open) = self.tools.gesture.take() {
            let done = self.steps().0;
            self.commit(open.gesture.label(self));
            if self.tool().paints() && self.steps().0 != done {
                self.tools.seed += 1;
            }
            self.view.kit_cell = (self.tool() == Tool::Kit)
                .then_some(self.placing.kit.cell)
                .or(self.view.kit_cell);
            self.tools.last_painted = self
                .tools
                .pointer
                .map(|pointer| pointer.at)
                .filter(|_| self.tool().paints());
        }
    }

    /// Whether a drag that began in the viewport is going on.
    pub fn is_dragging(&self) -> bool {
        self.tools.gesture.is_some()
    }

    fn run_gesture(&mut self, step: impl FnOnce(&mut dyn Gesture, &Self) -> Vec<Effect>) {
        let Some(mut open) = self.tools.gesture.take() else {
            return;
        };
        for effect in step(&mut *open.gesture, self) {
            match effect {
                Effect::Patches(patches) => self.preview(patches),
                Effect::Select(ids) => self.select(ids),
                Effect::Mark(area) => self.brush.marked = area,
                Effect::TakeStamp(stamp) => self.take_stamp(stamp),
            }
        }
        self.tools.gesture = Some(open);
    }

    /// The entity at a point; in 2D, those that are `favoured` come before what is in front of them.
    fn entity_at(&self, at: Vec2, favoured: &BTreeSet<Id>) -> Option<Id> {
        let stage = self.stage.as_ref()?;
        if let Some((bone, _)) = self.bone_at(at) {
            return Some(bone);
        }
        match self.is_spatial() {
            true => self.pick_in_space(at),
            false => stage
                .index
                .pick(&stage.world, at, self.eye().zoom, favoured)
                .map(|entity| entity.id),
        }
    }

    /// The entity that a click at a point would select. An instance is taken whole, unless one of its parts is selected.
    pub fn pick(&self, at: Vec2) -> Option<Id> {
        let id = self.entity_at(at, &self.selection)?;
        let opened = self
            .selected()
            .take(64)
            .any(|entity| entity.part.is_some_and(|part| part.instance == self.whole(id)));
        Some(if opened || self.scene()?.get(id)?.has::<Bone>() {
            id
        } else {
            self.whole(self.figure_for(id))
        })
    }

    /// Selects what is at a point even if it is a part of an instance, as a double-click does.
    pub fn select_part(&mut self, at: Vec2) {
        if !self.tool().paints() && !self.tool().is_passing() {
            self.select(self.entity_at(at, &BTreeSet::new()));
        }
    }

    fn pick_box(&self, area: Bounds) -> Vec<Id> {
        let found = match &self.stage {
            Some(stage) if !self.is_spatial() => stage.index.pick_box(&stage.world, area),
            _ => self.pick_box_in_space(area),
        };
        found.into_iter().map(|id| self.whole(self.figure_for(id))).collect()
    }

    /// All that is drawn over the scene just now.
    pub fn overlay(&self) -> Overlay {
        let mut overlay = Overlay::default();
        if self.is_spatial() {
            spatial::draw(self, &mut overlay)
        } else {
            scenery::draw(self, &mut overlay)
        }
        ways::draw(self, &mut overlay);
        rigging::draw(self, &mut overlay);
        motion::draw(self, &mut overlay);
        bones::draw(self, &mut overlay);
        marks::draw(self, &mut overlay);
        match &self.tools.gesture {
            Some(open) => open.gesture.overlay(self, &mut overlay),
            None if self.tool().paints() && self.tools.wanted.is_none() => painting::hover(self, &mut overlay),
            None if self.tool() == Tool::Way => ways::hover(self, &mut overlay),
            None if self.tool() == Tool::Bone => boning::hover(self, &mut overlay),
            None if self.tool() == Tool::Weights => weights::hover(self, &mut overlay),
            None => {
                let mut handles = Overlay::default();
                let taken = points::hover(self, &mut handles)
                    || knobs::hover(self, &mut handles)
                    || bones::hover(self, &mut handles);
                if self.is_spatial() {
                    spatial::hover(self, &mut overlay)
                } else {
                    objects::hover(self, &mut overlay)
                }
                overlay.shapes.append(&mut handles.shapes);
                if taken {
                    (overlay.cursor, overlay.hint) = (handles.cursor, handles.hint);
                }
            }
        }
        overlay
    }
}
