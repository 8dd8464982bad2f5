//! Copy, cut, paste and duplicate, of entities or of tiles.

use super::label;
use super::placement::{rehomed, shifted};
use super::tree::{Drop, place};
use crate::{Editor, Stamp, Tool};
use backlot_document::components::TrackName;
use backlot_document::{Aabb, AssetPath, ComponentType, Entity, FieldKind, Id, SceneKind, unique_name};
use glam::{Affine3A, Vec3};
use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

/// An entity with all that is under it, and where it was in its scene.
#[derive(Clone)]
pub(crate) struct Branch {
    entities: Vec<Arc<Entity>>,
    matrix: Affine3A,
}

#[derive(Clone, Default)]
pub(crate) enum Clipboard {
    #[default]
    Empty,
    Entities {
        from: AssetPath,
        kind: SceneKind,
        branches: Vec<Branch>,
    },
    Tiles(Stamp),
}

/// Layers and backdrops are copied in place.
fn holds_backdrop(branches: &[Branch]) -> bool {
    branches
        .iter()
        .flat_map(|branch| &branch.entities)
        .any(|entity| crate::picking::is_backdrop(entity))
}

impl Editor {
    fn selected_branches(&self) -> Vec<Branch> {
        self.branches(&self.selected_roots())
    }

    pub(super) fn branches(&self, roots: &[Arc<Entity>]) -> Vec<Branch> {
        let Some(scene) = self.scene() else { return Vec::new() };
        let branch = |root: &Arc<Entity>| Branch {
            entities: scene.branch(root.id).cloned().collect(),
            matrix: scene.place(Some(root.id)),
        };
        roots.iter().map(branch).collect()
    }

    pub(crate) fn copy(&mut self) {
        self.clipboard = match (self.marked_tiles(), self.world()) {
            (Some(stamp), _) => Clipboard::Tiles(stamp),
            (None, Some(world)) => Clipboard::Entities {
                from: world.path().clone(),
                kind: world.scene().kind,
                branches: self.selected_branches(),
            },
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
            Clipboard::Entities { kind, .. } => self.scene().is_some_and(|scene| scene.kind == kind),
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
            Clipboard::Entities { from, branches, .. } => {
                let instances = branches
                    .iter()
                    .flat_map(|branch| &branch.entities)
                    .filter_map(|entity| entity.prefab.as_ref());
                let sources: BTreeSet<_> = instances.map(|instance| &instance.source).collect();
                if let Some(refusal) = sources.into_iter().find_map(|source| self.refusal(source)) {
                    return self.notice = Some(refusal);
                }
                let places =
                    Aabb::around(branches.iter().map(|branch| branch.matrix.translation.into())).unwrap_or_default();
                let by = match self.tools.pointer.filter(|_| !holds_backdrop(&branches)) {
                    Some(pointer) if self.is_spatial() => {
                        let (by, step) = (
                            self.point_under(pointer.at) - places.centre().with_y(places.min.y),
                            self.step(false),
                        );
                        ((by / step).round() * step).with_y(by.y)
                    }
                    Some(pointer) => self.snapped(pointer.at - places.centre().truncate(), false).extend(0.0),
                    None => Vec3::ZERO,
                };
                self.add_copies("Paste", &branches, by, self.scene_path() == Some(&from));
            }
        }
    }

    /// Objects are copied to the right, so that the copy shows: by a step of the grid, or in 3D by their own width.
    /// Layers stay in place.
    pub(crate) fn duplicate(&mut self) {
        let width = || {
            self.selection
                .iter()
                .filter_map(|id| self.branch_box(*id))
                .reduce(Aabb::union)
                .unwrap_or_default()
                .size()
                .x
        };
        let by = Vec3::X
            * match holds_backdrop(&self.selected_branches()) {
                true => 0.0,
                false if self.is_spatial() => (width() / self.step(false)).round().max(1.0) * self.step(false),
                false => self.view.grid_size as f32,
            };
        self.add_copies("Duplicate", &self.selected_branches(), by, true);
    }

    /// With `beside`, each copy follows its original in the tree, if that is still there.
    fn add_copies(&mut self, verb: &str, branches: &[Branch], by: Vec3, beside: bool) {
        let (copies, new_ids) = self.copies(branches, by, beside);
        let roots: Vec<_> = branches.iter().map(|branch| branch.entities[0].clone()).collect();
        self.apply(label(verb, &roots), self.put(copies));
        self.select(roots.iter().filter_map(|root| new_ids.get(&root.id).copied()));
    }

    /// Those copies, and the id of each by its original's.
    pub(super) fn copies(&mut self, branches: &[Branch], by: Vec3, beside: bool) -> (Vec<Entity>, HashMap<Id, Id>) {
        let all = branches.iter().flat_map(|branch| &branch.entities);
        let mut new_ids: HashMap<Id, Id> = all.clone().map(|entity| (entity.id, self.ids.fresh())).collect();
        // A copied instance brings its parts by itself. A part that is copied alone becomes an ordinary entity.
        let brought: HashMap<Id, Id> = all
            .filter_map(|entity| {
                Some((
                    entity.id,
                    new_ids.get(&entity.part?.instance)?.part(entity.part?.source),
                ))
            })
            .collect();
        new_ids.extend(&brought);
        let Some(scene) = self.scene() else {
            return Default::default();
        };
        let mut names: HashSet<String> = scene.entities().map(|entity| entity.name.clone()).collect();
        // The last name made from each original, from which numbering goes on.
        let mut last_names = HashMap::<&str, String>::new();
        let mut families = HashMap::<Option<Id>, Vec<&Branch>>::new();
        for branch in branches {
            let parent = branch.entities[0]
                .parent
                .filter(|parent| beside && scene.get(*parent).is_some());
            let parent = parent.map(|parent| self.whole(parent)).or(self.home());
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
                let mut root = shifted(
                    scene,
                    &rehomed(scene, original, branch.matrix, (parent, scene.place(parent))),
                    by,
                );
                let last = last_names
                    .entry(&original.name)
                    .or_insert_with(|| original.name.clone());
                *last = unique_name(last, |name| names.contains(name));
                (root.name, root.order) = (last.clone(), order);
                names.insert(root.name.clone());
                // The tracks of the original are not the copy's.
                root.remove(TrackName::NAME);
                copies.push(root);
                copies.extend(branch.entities[1..].iter().map(|below| {
                    let mut copy = Entity::clone(below);
                    copy.parent = below.parent.and_then(|parent| new_ids.get(&parent).copied());
                    copy
                }));
            }
        }
        copies.retain(|copy| !brought.contains_key(&copy.id));
        for copy in &mut copies {
            if copy.part.take().is_some() {
                copy.prefab = None;
            }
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
        (copies, new_ids)
    }
}
