//! What the designer has in hand and does: the selection, the tool, the pointer and commands.

use super::command::{CommandId, Commands};
use super::tool::{self, Effect, Gesture, OpenGesture, ToolBehaviour};
use super::{Editor, live, posing};
use crate::state::tools::overlay::Overlay;
use crate::state::tools::toolbox::{Pointer, Tool, ToolKind, Wanted};
use crate::tiles::stamp::Stamp;
use backlot_document::components::{Camera, Camera3d, TileLayer, Traits};
use backlot_document::{AssetPath, Entity, Id, TerrainPick};
use std::collections::BTreeSet;
use std::sync::Arc;

impl Editor {
    pub fn selection(&self) -> &BTreeSet<Id> {
        &self.selection
    }

    pub fn has_selection(&self) -> bool {
        !self.selection.is_empty()
    }

    pub fn selected(&self) -> impl Iterator<Item = &Arc<Entity>> {
        self.selection.iter().filter_map(|id| self.scene()?.get(*id))
    }

    /// The selected entity, if there is just one.
    pub fn sole_selected(&self) -> Option<&Arc<Entity>> {
        if self.selection.len() == 1 {
            self.selected().next()
        } else {
            None
        }
    }

    /// The selected entity, if there is just one and it is a camera.
    pub fn selected_camera(&self) -> Option<Id> {
        let is_camera = |entity: &&Arc<Entity>| {
            if self.is_spatial() {
                entity.has::<Camera3d>()
            } else {
                entity.has::<Camera>()
            }
        };
        self.sole_selected().filter(is_camera).map(|entity| entity.id)
    }

    /// The selected tile layer, if it is all that is selected.
    pub fn tile_layer(&self) -> Option<&Arc<Entity>> {
        // What a prefab brings is painted in the prefab.
        let is_stored = |entity: &Entity| entity.part.is_none() && entity.prefab.is_none() && !self.is_spatial();
        self.sole_selected()
            .filter(|entity| entity.has::<TileLayer>() && is_stored(entity))
    }

    /// Whether an entity is selected, or under one that is.
    pub(crate) fn is_carried(&self, id: Id) -> bool {
        self.scene()
            .is_some_and(|scene| scene.lineage(id).any(|above| self.selection.contains(&above.id)))
    }

    /// The instance that an entity is a part of, or else itself.
    pub(crate) fn whole(&self, id: Id) -> Id {
        self.scene()
            .and_then(|scene| scene.get(id)?.part)
            .map_or(id, |part| part.instance)
    }

    /// The selected entities that are not under another selected one. They come in the order of their ids, which is much
    /// the quickest to work through.
    pub(crate) fn selected_tops(&self) -> Vec<Arc<Entity>> {
        self.selected()
            .filter(|entity| !entity.parent.is_some_and(|parent| self.is_carried(parent)))
            .cloned()
            .collect()
    }

    /// The same in drawing order.
    pub(crate) fn selected_roots(&self) -> Vec<Arc<Entity>> {
        let Some(scene) = self.scene() else { return Vec::new() };
        let mut roots = self.selected_tops();
        if roots.iter().all(|root| root.parent == roots[0].parent) {
            roots.sort_by_cached_key(|root| (root.order.clone(), root.id));
        } else {
            roots.sort_by_cached_key(|root| scene.drawing_key(root.id));
        }
        roots
    }

    pub fn select(&mut self, ids: impl IntoIterator<Item = Id>) {
        self.tools.wanted = None;
        if let Some(stage) = &mut self.stage {
            stage.chosen.take();
        }
        let exists = |id: &Id| self.scene().is_some_and(|scene| scene.get(*id).is_some());
        let selection: BTreeSet<Id> = ids.into_iter().filter(exists).collect();
        if selection != self.selection {
            self.rule_desk.focused = false;
            self.rule_desk.group = None;
            self.rule_desk.chosen.clear();
        }
        self.selection = selection;
        self.viewport.looking_through &= self.selected_camera().is_some();
        // Selecting a part of the screen brings its view, and selecting anything else the scene.
        let is_on_screen = |entity: &Arc<Entity>| entity.has_trait(Traits::ON_SCREEN);
        let first_is_on_screen = self.selected().next().map(is_on_screen);
        self.viewport.laying_out = first_is_on_screen.unwrap_or(self.viewport.laying_out);
        live::trace_selection(self);
        posing::fit_timeline(self);
        tool::fit_tool_to_selection(self);
    }

    /// Selects as a click in the Outliner does: choosing a tile layer there brings its brushes.
    pub fn choose(&mut self, id: Id) {
        self.select([id]);
        if self.sole_selected().is_some_and(|entity| entity.has::<TileLayer>()) {
            self.set_tool(self.tools.tile_tool);
        }
    }

    pub fn tool(&self) -> Tool {
        self.tools.in_hand()
    }

    pub fn set_tool(&mut self, tool: Tool) {
        self.placing.block.subtract &= tool == Tool::BLOCK;
        self.tools.take(tool);
        tool::fit_tool_to_selection(self);
    }

    /// Takes up a stamp, and a tool that paints with it.
    pub fn take_stamp(&mut self, stamp: Stamp) {
        if stamp.is_empty() {
            return self.set_tool(Tool::ERASER);
        }
        self.brush.set_stamp(stamp);
        self.take_painting_tool();
    }

    pub fn take_terrain(&mut self, pick: TerrainPick) {
        self.brush.set = Some(pick.tile_set.clone());
        self.brush.terrain = Some(pick);
        self.take_painting_tool();
    }

    /// Puts a tile set in the palette.
    pub fn show_tile_set(&mut self, path: &AssetPath) {
        self.brush.show_set(path, self.history.document());
    }

    fn take_painting_tool(&mut self) {
        let last = self.tools.tile_tool;
        self.set_tool(if last.kind == ToolKind::LaysTiles {
            last
        } else {
            Tool::BRUSH
        });
    }

    /// Makes the next click in the viewport choose the entity for a field of the selection, or for the value that a JSON
    /// pointer leads to within that.
    pub fn pick_for(&mut self, component: &str, field: &str, within: &str) {
        self.tools.wanted = Some(Wanted {
            component: component.into(),
            field: field.into(),
            within: within.into(),
        });
    }

    pub fn pointer(&self) -> Option<Pointer> {
        self.tools.pointer
    }

    /// What the pointer does just now. While an entity is wanted for a field, the tile tools step aside.
    fn tool_behaviour(&self) -> Option<ToolBehaviour> {
        let steps_aside = self.tool().paints() && self.tools.wanted.is_some();
        let tool = if steps_aside { Tool::SELECT } else { self.tool() };
        self.commands.behaviour(tool).cloned()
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
        let ids = self.fork_ids();
        let Some(tool) = self.tool_behaviour() else { return };
        if !secondary && (tool.takes_click)(self, pointer) {
            return;
        }
        let begin = if secondary { &tool.begin_secondary } else { &tool.begin };
        self.gesture = begin(self, pointer, ids).map(|gesture| OpenGesture {
            gesture,
            selection: self.selection.clone(),
            marked: self.brush.marked.clone(),
        });
        self.tools.wanted = None;
        self.run_gesture(|gesture, editor| gesture.update(editor, pointer));
    }

    pub fn release(&mut self) {
        self.run_gesture(|gesture, editor| gesture.release(editor));
        let Some(open) = self.gesture.take() else { return };
        let done = self.steps().0;
        self.commit(open.gesture.label(self));
        self.tools.last_painted = None;
        if self.tool().paints() {
            self.tools.seed += u64::from(self.steps().0 != done);
            self.tools.last_painted = self.pointer().map(|pointer| pointer.at);
        }
        if let Some(tool) = self.tool_behaviour() {
            (tool.after_gesture)(self);
        }
    }

    /// Whether a drag that began in the viewport is going on.
    pub fn is_dragging(&self) -> bool {
        self.gesture.is_some()
    }

    fn run_gesture(&mut self, step: impl FnOnce(&mut dyn Gesture, &Self) -> Vec<Effect>) {
        let Some(mut open) = self.gesture.take() else { return };
        for effect in step(&mut *open.gesture, self) {
            match effect {
                Effect::Patches(patches) => self.preview(patches),
                Effect::Select(ids) => self.select(ids),
                Effect::Mark(area) => self.brush.marked = area,
                Effect::TakeStamp(stamp) => self.take_stamp(stamp),
                Effect::Measure(ends) => self.tools.measured = self.scene_path().map(|scene| (scene.clone(), ends)),
            }
        }
        self.gesture = Some(open);
    }

    /// Adds what the open gesture shows, or else what the tool in hand would do.
    pub(crate) fn draw_tool(&self, overlay: &mut Overlay) {
        if let Some(open) = &self.gesture {
            open.gesture.overlay(self, overlay);
        } else if let Some(tool) = self.tool_behaviour() {
            (tool.hover)(self, overlay);
        }
    }

    /// Whether a command would do anything now.
    pub fn can(&self, id: CommandId) -> bool {
        self.commands[id].applies(self)
    }

    /// For a command that is a switch, whether it is on.
    pub fn is_on(&self, id: CommandId) -> Option<bool> {
        self.commands[id].is_on(self)
    }

    /// Does a command, if it applies. Those that need a window, such as Save, are left to the caller.
    pub fn perform(&mut self, id: CommandId) {
        if self.can(id) {
            self.cancel();
            let commands = self.commands.clone();
            self.attempt(|editor| commands[id].perform(editor));
        }
    }

    pub fn commands(&self) -> &Arc<Commands> {
        &self.commands
    }

    /// Takes a registry that has been added to.
    pub fn set_commands(&mut self, commands: impl Into<Arc<Commands>>) {
        self.commands = commands.into();
    }
}
