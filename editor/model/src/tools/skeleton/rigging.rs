//! The Bone tool, which draws the chains of a 2D skeleton.

use crate::editor::command::{Commands, Scope, register_commands};
use crate::editor::tool::{Effect, Gesture, ToolBehaviour};
use crate::editor::{Editor, menus, posing};
use crate::edits::animation::skeleton::{BONE_NAME, attached, bone_between};
use crate::edits::placement;
use crate::state::picking::{self, is_backdrop, outline, scene_bounds};
use crate::state::play;
use crate::state::tools::overlay::{Cursor, Ink, Overlay};
use crate::state::tools::toolbox::{Pointer, Tool, ToolKind};
use crate::tools::handles::bones::kite;
use crate::viewport::figures::{self, GRIP};
use crate::viewport::framing;
use backlot_document::components::{Animator, Bone, Sprite, Transform};
use backlot_document::{Bounds, Entity, Id, IdSource};
use glam::Vec2;
use std::sync::Arc;

pub const BONE: Tool = Tool::new("BoneTool", ToolKind::Rigs);

/// The selected bone, and its tip.
fn last(editor: &Editor) -> Option<(Id, Vec2)> {
    let bone = editor.sole_selected()?;
    Some((bone.id, editor.world()?.bone(bone.id)?[1].truncate()))
}

/// The bone of the selected skeleton that one from a point hangs from: that with the nearest tip, or the trunk.
fn nearest(editor: &Editor, at: Vec2) -> Option<Id> {
    let world = editor.world()?;
    if !editor.has_selection() {
        return None;
    }
    let bones = figures::figure_bones(editor).into_iter();
    let away = |bone: &Arc<Entity>| {
        let ends = world.bone(bone.id)?.map(|end| end.truncate());
        let is_trunk = bone.parent.and_then(|parent| world.bone(parent)).is_none();
        Some((
            bone.id,
            if is_trunk {
                picking::distance_to_line(at, ends)
            } else {
                ends[1].distance(at)
            },
        ))
    };
    bones
        .filter_map(away)
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .map(|(id, _)| id)
}

/// The plain sprite that a bone is drawn along, if no skeleton has that yet.
fn limb_under(editor: &Editor, [from, to]: [Vec2; 2]) -> Option<&Entity> {
    let stage = editor.stage()?;
    let middle = from.midpoint(to);
    let scene = stage.world.scene();
    let is_loose = |entity: &&Entity| {
        let plain =
            entity.has::<Sprite>() && entity.components().len() <= 2 && !is_backdrop(entity) && entity.part.is_none();
        plain
            && !scene.is_locked(entity.id)
            && scene.lineage(entity.id).all(|above| !above.has::<Bone>())
            && !scene.has_children(entity.id)
    };
    let near = stage
        .index
        .near(&stage.world, Bounds::spanning(middle, middle))
        .filter(is_loose);
    let away = near
        .map(|entity| (entity, scene_bounds(entity, &stage.world)))
        .filter(|(_, all)| all.contains(middle));
    away.min_by(|a, b| a.1.centre().distance(middle).total_cmp(&b.1.centre().distance(middle)))
        .map(|(entity, _)| entity)
}

fn preview(editor: &Editor, ends: [Vec2; 2], overlay: &mut Overlay) {
    kite(overlay, ends, framing::eye(editor).zoom, Ink::Hover);
    if let Some((world, limb)) = editor.world().zip(limb_under(editor, ends)) {
        if let Some(bounds) = outline(limb, world) {
            overlay.outline(bounds, world.scene().matrix(Some(limb.id)), Ink::Sensor);
        }
        overlay.hint.push(format!("It takes {} along", limb.name));
    }
}

fn hover(editor: &Editor, overlay: &mut Overlay) {
    overlay.cursor = Cursor::Crosshair;
    let under = editor
        .pointer()
        .and_then(|pointer| editor.scene()?.get(figures::bone_at(editor, pointer.at)?.0));
    match (under, last(editor), editor.pointer()) {
        (Some(bone), ..) => overlay.hint.extend([
            format!("Click: select {}", bone.name),
            "Drag: a new bone under it".into(),
        ]),
        (_, Some((_, tip)), Some(pointer)) => {
            overlay.say(&["Click: go on with the chain", "Drag: a limb on the nearest bone"]);
            preview(editor, [tip, pointer.at.round()], overlay);
        }
        _ => overlay.say(&["Drag from a joint to the end of its limb: a bone"]),
    }
    overlay.say(&["Esc: done"]);
}

fn begin(editor: &Editor, pointer: Pointer, ids: IdSource) -> Option<Box<dyn Gesture>> {
    let under = figures::bone_at(editor, pointer.at);
    let tip = under
        .filter(|(_, on_tip)| *on_tip)
        .and_then(|(id, _)| Some(editor.world()?.bone(id)?[1].truncate()));
    Some(Box::new(Draw {
        ends: [tip.unwrap_or(pointer.at.round()); 2],
        start: pointer.at,
        under: under.map(|(id, _)| id),
        dragged: false,
        ids,
    }))
}

struct Draw {
    ends: [Vec2; 2],
    start: Vec2,
    under: Option<Id>,
    dragged: bool,
    ids: IdSource,
}

impl Draw {
    /// The first bone brings a skeleton's root, which goes under a selected character.
    fn made(&mut self, editor: &Editor) -> Option<(Id, Vec<Entity>)> {
        let mut scene = editor.scene()?.clone();
        let mut made = std::collections::BTreeMap::new();
        let ends = if self.dragged {
            self.ends
        } else {
            [last(editor)?.1, self.start.round()]
        };
        let animator = if editor.has_selection() {
            editor.animator()
        } else {
            None
        };
        let parent = self
            .under
            .or_else(|| if self.dragged { nearest(editor, ends[0]) } else { None })
            .or(last(editor).map(|(id, _)| id))
            .or(animator.map(|root| root.id))
            .unwrap_or_else(|| {
                let root = Entity::new(self.ids.fresh(), editor.free_entity_name("Skeleton"))
                    .with(Transform::at(ends[0]))
                    .with(Animator::default());
                let holder = editor
                    .sole_selected()
                    .filter(|entity| play::is_steered(entity))
                    .map(|entity| entity.id);
                let root = holder.map_or_else(
                    || placement::under_default_parent(editor, root.clone()),
                    |id| placement::rehomed(&scene, &root, scene.own_place(&root), Some(id), scene.place(Some(id))),
                );
                scene.swap(root.id, Some(Arc::new(root.clone())));
                made.entry(root.id).or_insert(root).id
            });
        let bone = bone_between(
            &scene,
            Entity::new(self.ids.fresh(), editor.free_entity_name(BONE_NAME)),
            parent,
            ends,
        );
        let id = bone.id;
        scene.swap(id, Some(Arc::new(bone.clone())));
        made.extend(
            [bone]
                .into_iter()
                .chain(
                    limb_under(editor, ends)
                        .into_iter()
                        .flat_map(|limb| attached(&scene, limb, id)),
                )
                .map(|entity| (entity.id, entity)),
        );
        (ends[0] != ends[1]).then(|| (id, made.into_values().collect()))
    }
}

impl Gesture for Draw {
    fn update(&mut self, editor: &Editor, pointer: Pointer) -> Vec<Effect> {
        self.dragged |= pointer.at.distance(self.start) * framing::eye(editor).zoom > GRIP;
        self.ends[1] = pointer.at.round();
        Vec::new()
    }

    fn release(&mut self, editor: &Editor) -> Vec<Effect> {
        if let Some(bone) = self.under
            && !self.dragged
        {
            return vec![Effect::Select([bone].into())];
        }
        self.made(editor)
            .map(|(id, made)| vec![Effect::Patches(editor.put_stored(made)), Effect::Select([id].into())])
            .unwrap_or_default()
    }

    fn label(&self, editor: &Editor) -> String {
        editor.label("Add")
    }

    fn overlay(&self, editor: &Editor, overlay: &mut Overlay) {
        overlay.cursor = Cursor::Crosshair;
        overlay.say(&["Release at the bone's tip", "Esc: cancel"]);
        if self.dragged {
            preview(editor, self.ends, overlay);
        }
        let parent = self
            .under
            .or_else(|| nearest(editor, self.ends[0]))
            .and_then(|id| editor.scene()?.get(id));
        overlay
            .hint
            .extend(parent.map(|parent| format!("It hangs from {}", parent.name)));
    }
}

fn behaviour() -> ToolBehaviour {
    ToolBehaviour::new(begin, hover)
        .usable_while(|editor| !editor.is_spatial() && !editor.is_playing() && !editor.timeline().is_posing())
}

register_commands!(declare);

fn declare(commands: &mut Commands) {
    commands
        .add_tool(BONE, "Draw bones", behaviour())
        .menu(menus::OBJECT_TOOLS, 60)
        .keys(&["N"])
        .keywords("skeleton rig armature cut-out")
        .scope(Scope::Flat)
        .unless_playing()
        .when(Editor::has_scene)
        .when(|editor| editor.tile_layer().is_none())
        .run(posing::unpose);
}
