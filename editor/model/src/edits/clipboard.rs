//! Copy, cut, paste and duplicate, of entities or of tiles.

use super::tree::{Drop, place, rehomed};
use super::{label, moved};
use crate::{Editor, Stamp, Tool};
use backlot_document::{AssetPath, Bounds, Entity, FieldKind, Id, unique_name};
use glam::{Affine2, Vec2};
use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

/// An entity with all that is under it, and where it was in its scene.
#[derive(Clone)]
pub(crate) struct Branch {
    entities: Vec<Arc<Entity>>,
    matrix: Affine2,
}

#[derive(Clone, Default)]
pub(crate) enum Clipboard {
    #[default]
    Empty,
    Entities {
        from: AssetPath,
        branches: Vec<Branch>,
    },
    Tiles(Stamp),
}

/// Layers and backdrops are copied in place.
fn holds_backdrop(branches: &[Branch]) -> bool {
    branches.iter().flat_map(|branch| &branch.entities).any(|entity| crate::picking::is_backdrop(entity))
}

impl Editor {
    fn selected_branches(&self) -> Vec<Branch> {
        let Some(scene) = self.scene() else { return Vec::new() };
        let branch = |root: &Arc<Entity>| Branch {
            entities: scene.branch(root.id).cloned().collect(),
            matrix: scene.matrix(Some(root.id)),
        };
        self.selected_roots().iter().map(branch).collect()
    }

    pub(crate) fn copy(&mut self) {
        self.clipboard = match (self.marked_tiles(), self.scene_path()) {
            (Some(stamp), _) => Clipboard::Tiles(stamp),
            (None, Some(from)) => Clipboard::Entities { from: from.clone(), branches: self.selected_branches() },
            (None, None) => return,
        };
    }

    pub(crate) fn cut(&mut self) {
        self.copy();
        self.delete("Cut");
    }

    pub(crate) fn can_paste(&self) -> bool {
        match self.clipboard {
            Clipboard::Empty => false,
            Clipboard::Entities { .. } => self.stage.is_some(),
            Clipboard::Tiles(_) => self.tile_layer().is_some(),
        }
    }

    /// Entities land under the pointer if it is in the viewport, and otherwise where they were. Tiles become the brush.
    pub(crate) fn paste(&mut self) {
        match self.clipboard.clone() {
            Clipboard::Empty => {}
            Clipboard::Tiles(stamp) => {
                (self.brush.marked, self.brush.random) = (Default::default(), false);
                self.brush.set_stamp(stamp);
                self.set_tool(Tool::Brush);
            }
            Clipboard::Entities { from, branches } => {
                let centre =
                    Bounds::around(branches.iter().map(|branch| branch.matrix.translation)).map(Bounds::centre);
                let step = if self.view.snap { self.view.grid_size.max(1) as f32 } else { 1.0 };
                let by = self
                    .tools
                    .pointer
                    .filter(|_| !holds_backdrop(&branches))
                    .zip(centre)
                    .map_or(Vec2::ZERO, |(to, from)| ((to.at - from) / step).round() * step);
                self.add_copies("Paste", &branches, by, self.scene_path() == Some(&from));
            }
        }
    }

    /// Objects are copied one grid step to the right, so that the copy shows; layers stay in place.
    pub(crate) fn duplicate(&mut self) {
        let in_place = holds_backdrop(&self.selected_branches());
        let by = if in_place { Vec2::ZERO } else { Vec2::X * self.view.grid_size as f32 };
        self.add_copies("Duplicate", &self.selected_branches(), by, true);
    }

    /// With `beside`, each copy follows its original in the tree, if that is still there.
    fn add_copies(&mut self, verb: &str, branches: &[Branch], by: Vec2, beside: bool) {
        let all = branches.iter().flat_map(|branch| &branch.entities);
        let new_ids: HashMap<Id, Id> = all.map(|entity| (entity.id, self.ids.fresh())).collect();
        let Some(scene) = self.scene() else { return };
        let mut names: HashSet<String> = scene.entities().map(|entity| entity.name.clone()).collect();
        // The last name made from each original, from which numbering goes on.
        let mut last_names = HashMap::<&str, String>::new();
        let mut families = HashMap::<Option<Id>, Vec<&Branch>>::new();
        for branch in branches {
            let parent = branch.entities[0].parent.filter(|parent| beside && scene.get(*parent).is_some());
            families.entry(parent).or_default().push(branch);
        }
        let mut families: Vec<_> = families.into_iter().collect();
        families.sort_by_key(|(parent, _)| *parent);

        let mut copies = Vec::new();
        for (parent, family) in families {
            let original = family.last().and_then(|branch| scene.get(branch.entities[0].id));
            let drop = original
                .filter(|last| beside && last.parent == parent)
                .map_or(Drop::Into(parent), |last| Drop::After(last.id));
            for (branch, order) in family.iter().zip(place(scene, drop, family.len(), &BTreeSet::new()).1) {
                let original = &branch.entities[0];
                let mut root = moved(scene, &rehomed(original, branch.matrix, parent, scene.matrix(parent)), by);
                let last = last_names.entry(&original.name).or_insert_with(|| original.name.clone());
                *last = unique_name(last, |name| names.contains(name));
                (root.name, root.order) = (last.clone(), order);
                names.insert(root.name.clone());
                copies.push(root);
                copies.extend(branch.entities[1..].iter().map(|below| {
                    let mut copy = Entity::clone(below);
                    copy.parent = below.parent.and_then(|parent| new_ids.get(&parent).copied());
                    copy
                }));
            }
        }
        for copy in &mut copies {
            copy.id = new_ids[&copy.id];
            // A reference follows the copy; one to something that this scene lacks is cleared.
            copy.redirect(
                self.document().registry(),
                |kind| *kind == FieldKind::Entity,
                |text| {
                    let id = Id::try_from(text.to_owned()).ok()?;
                    let copied = new_ids.get(&id).map(|new| new.to_string().into());
                    copied.or(scene.get(id).is_none().then_some(serde_json::Value::Null))
                },
            );
        }
        let roots: Vec<_> = branches.iter().map(|branch| branch.entities[0].clone()).collect();
        self.apply(label(verb, &roots), self.put(copies));
        self.select(roots.iter().map(|root| new_ids[&root.id]));
    }
}
