//! Copy, cut, paste and duplicate, of entities or of tiles.

use crate::editor::Editor;
use crate::editor::refusal::Refusal;
use crate::editor::transaction::{self, EditResult, Transaction};
use crate::edits::assets::previews;
use crate::edits::placement::{self, Drop, place, rehomed, shifted};
use crate::edits::tiles::marked;
use crate::state::clipboard::{Branch, Clipboard};
use crate::state::picking;
use crate::state::tools::toolbox::Tool;
use crate::viewport::{framing, space, surfaces};
use backlot_document::components::TrackName;
use backlot_document::{Aabb, Area, AssetPath, ComponentType, Entity, FieldKind, Id, Part, unique_name};
use glam::Vec3;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

/// Where copies go in the tree.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Home {
    /// Each follows its original, if that is still there.
    Beside,
    Under(Id),
    /// With other new entities.
    Default,
}

/// Layers and backdrops are copied in place.
fn holds_backdrop(branches: &[Branch]) -> bool {
    branches
        .iter()
        .flat_map(|branch| &branch.entities)
        .any(|entity| picking::is_backdrop(entity))
}

fn selected_branches(editor: &Editor) -> Vec<Branch> {
    branches_of(editor, &editor.selected_roots())
}

pub(crate) fn branches_of(editor: &Editor, roots: &[Arc<Entity>]) -> Vec<Branch> {
    let Some(scene) = editor.scene() else { return Vec::new() };
    let branch = |root: &Arc<Entity>| Branch {
        entities: scene.branch(root.id).cloned().collect(),
        matrix: scene.place(Some(root.id)),
    };
    roots.iter().map(branch).collect()
}

pub(crate) fn copy(editor: &mut Editor) {
    *editor.clipboard_mut() = match (marked::marked_tiles(editor), editor.world()) {
        (Some(stamp), _) => Clipboard::Tiles(stamp),
        (None, Some(world)) => Clipboard::Entities {
            from: world.path().clone(),
            kind: world.scene().kind,
            branches: selected_branches(editor),
        },
        (None, None) => return,
    };
}

pub(crate) fn can_paste(editor: &Editor) -> bool {
    match *editor.clipboard() {
        Clipboard::Empty => false,
        Clipboard::Entities { kind, .. } => editor.scene().is_some_and(|scene| scene.kind == kind),
        Clipboard::Tiles(_) => editor.tile_layer().is_some(),
    }
}

/// Entities land under the pointer if it is in the viewport, and otherwise where they were. Tiles become the brush.
pub(crate) fn paste(editor: &mut Editor) -> Result<(), Refusal> {
    match editor.clipboard().clone() {
        Clipboard::Empty => {}
        Clipboard::Tiles(stamp) => {
            let brush = editor.brush_mut();
            brush.marked = Area::default();
            brush.random = false;
            brush.set_stamp(stamp);
            editor.set_tool(Tool::BRUSH);
        }
        Clipboard::Entities { from, branches, .. } => editor.submit(paste_entities(editor, &from, &branches)),
    }
    Ok(())
}

fn paste_entities(editor: &Editor, from: &AssetPath, branches: &[Branch]) -> EditResult {
    let entities = branches.iter().flat_map(|branch| &branch.entities);
    let sources: BTreeSet<_> = entities
        .filter_map(|entity| Some(&entity.prefab.as_ref()?.source))
        .collect();
    for source in sources {
        previews::check_nesting(editor, source)?;
    }
    let places = Aabb::around(branches.iter().map(|branch| branch.matrix.translation.into())).unwrap_or_default();
    let by = match editor.pointer() {
        _ if holds_backdrop(branches) => Vec3::ZERO,
        Some(pointer) if editor.is_spatial() => {
            let by = surfaces::point_under(editor, pointer.at) - places.centre().with_y(places.min.y);
            let step = surfaces::snap_step(editor, false);
            ((by / step).round() * step).with_y(by.y)
        }
        Some(pointer) => framing::snap_point(editor, pointer.at - places.centre().truncate(), false).extend(0.0),
        None => Vec3::ZERO,
    };
    let is_copied = |id: Id| branches.iter().any(|branch| branch.entities[0].id == id);
    let home = match placement::selected_part(editor) {
        Some(part) if !is_copied(part) => Home::Under(part),
        _ if editor.scene_path() == Some(from) => Home::Beside,
        _ => Home::Default,
    };
    Ok(add_copies(editor, "Paste", branches, by, home))
}

/// Objects are copied to the right, so that the copy shows: by a step of the grid, or in 3D by their own width.
/// Layers stay in place.
pub(crate) fn duplicate(editor: &Editor) -> EditResult {
    let branches = selected_branches(editor);
    let distance = if holds_backdrop(&branches) {
        0.0
    } else if editor.is_spatial() {
        let boxes = editor
            .selection()
            .iter()
            .filter_map(|id| space::branch_box(editor, *id));
        let width = boxes.reduce(Aabb::union).unwrap_or_default().size().x;
        let step = surfaces::snap_step(editor, false);
        (width / step).round().max(1.0) * step
    } else {
        editor.view().grid_size as f32
    };
    Ok(add_copies(
        editor,
        "Duplicate",
        &branches,
        Vec3::X * distance,
        Home::Beside,
    ))
}

fn add_copies(editor: &Editor, verb: &str, branches: &[Branch], by: Vec3, home: Home) -> Transaction {
    let (copies, new_ids) = make_copies(editor, branches, by, home);
    let roots: Vec<_> = branches.iter().map(|branch| branch.entities[0].clone()).collect();
    Transaction::new(transaction::label(verb, &roots), editor.put(copies))
        .selecting(roots.iter().filter_map(|root| new_ids.get(&root.id).copied()))
}

/// Those copies, and the id of each by its original's.
pub(crate) fn make_copies(
    editor: &Editor,
    branches: &[Branch],
    by: Vec3,
    home: Home,
) -> (Vec<Entity>, HashMap<Id, Id>) {
    let all = branches.iter().flat_map(|branch| &branch.entities);
    let mut new_ids: HashMap<Id, Id> = all.clone().map(|entity| (entity.id, editor.fresh_id())).collect();
    // A copied instance brings its parts by itself. A part that is copied alone becomes an ordinary entity.
    let brought: HashMap<Id, Part> = all
        .filter_map(|entity| {
            let part = entity.part?;
            let instance = *new_ids.get(&part.instance)?;
            Some((entity.id, Part { instance, ..part }))
        })
        .collect();
    new_ids.extend(
        brought
            .iter()
            .map(|(old, part)| (*old, part.instance.part(part.source))),
    );
    let Some(scene) = editor.scene() else {
        return Default::default();
    };
    let mut names: HashSet<String> = scene.entities().map(|entity| entity.name.clone()).collect();
    // The last name made from each original, from which numbering goes on.
    let mut last_names = HashMap::<&str, String>::new();
    let mut families = HashMap::<Option<Id>, Vec<&Branch>>::new();
    for branch in branches {
        let parent = match home {
            Home::Beside => branch.entities[0].parent.filter(|parent| scene.get(*parent).is_some()),
            Home::Under(parent) => Some(parent),
            Home::Default => None,
        };
        let parent = parent.or(placement::default_parent(editor));
        families.entry(parent).or_default().push(branch);
    }
    let mut families: Vec<_> = families.into_iter().collect();
    families.sort_by_key(|(parent, _)| *parent);

    let mut copies = Vec::new();
    for (parent, family) in families {
        let original = family.last().and_then(|branch| scene.get(branch.entities[0].id));
        let drop = original
            .filter(|last| home == Home::Beside && last.parent == parent)
            .map_or(Drop::Into(parent), |last| Drop::After(last.id));
        for (branch, order) in family.iter().zip(place(scene, drop, family.len(), &BTreeSet::new()).1) {
            let original = &branch.entities[0];
            let mut root = shifted(
                scene,
                &rehomed(scene, original, branch.matrix, parent, scene.place(parent)),
                by,
            );
            let last = last_names
                .entry(&original.name)
                .or_insert_with(|| original.name.clone());
            *last = unique_name(last, |name| names.contains(name));
            root.name = last.clone();
            root.order = order;
            names.insert(root.name.clone());
            // The tracks of the original are not the copy's.
            root.remove(TrackName::NAME);
            copies.push(root);
            copies.extend(branch.entities[1..].iter().map(|below| {
                let mut copy = Entity::clone(below);
                copy.parent = below.parent.and_then(|parent| new_ids.get(&parent).copied());
                // The prefab may have lost that part since the copying.
                if let Some(part) = below.parent.and_then(|parent| brought.get(&parent)) {
                    copy.parent = Some(part.instance);
                    copy.parent_part = Some(part.source);
                }
                copy
            }));
        }
    }
    copies.retain(|copy| !brought.contains_key(&copy.id));
    for copy in &mut copies {
        if copy.part.take().is_some() {
            copy.prefab = None;
            copy.parent_part = None;
        }
        copy.id = new_ids[&copy.id];
        // A reference follows the copy; one to something that this scene lacks is cleared.
        copy.redirect(
            editor.document().registry(),
            |kind| *kind == FieldKind::Entity,
            |text| {
                let id = Id::try_from(text.to_owned()).ok()?;
                let copied = new_ids.get(&id).map(|new| new.to_string().into());
                copied.or(scene.get(id).is_none().then_some(serde_json::Value::Null))
            },
        );
    }
    (copies, new_ids)
}
