//! Makes references follow a declared variable. Others may have its name, so each is first looked up where it stands.

use super::follow::rewrite_expanded;
use crate::assets::Asset;
use crate::base::{AssetKind, Id};
use crate::components::{Declaration, Variables};
use crate::prefab::Prefabs;
use crate::project::{Document, Patch, Rename};
use crate::references::{Reference, Visitor};
use crate::scene::{Entity, FieldKind, Scene};
use std::sync::Arc;

/// What declares a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VariableScope {
    Entity,
    Scene,
    Game,
}

struct Renaming<'a> {
    rename: &'a Rename,
    id: Option<Id>,
    scope: VariableScope,
    /// Whether nothing of its scope declares the old name any more.
    was_the_only_one: bool,
}

impl Renaming<'_> {
    /// Whether the old name meant the renamed variable in a list, or `None` if it meant none of those.
    fn is_meant_in(&self, list: &[Declaration]) -> Option<bool> {
        let is_it = |declared: &Declaration| declared.id == self.id && declared.name == self.rename.to;
        if list.iter().any(|declared| declared.name == self.rename.from) {
            Some(false)
        } else {
            list.iter().any(is_it).then_some(true)
        }
    }

    fn is_meant_by(&self, scene: &Scene, entity: &Entity, reference: Reference) -> bool {
        let of_entity = |entity: &Entity| self.is_meant_in(&entity.get::<Variables>()?.variables);
        let is_any_entitys = self.scope == VariableScope::Entity && self.was_the_only_one;
        if *reference.kind == FieldKind::EntityVariable && reference.scope.component == "this" {
            return of_entity(entity).unwrap_or(is_any_entitys);
        }
        if reference.is_of_some_entity() {
            return is_any_entitys;
        }
        let nearest = scene.lineage(entity.id).find_map(|above| of_entity(above));
        let is_a_prefab = scene.properties.root.is_some();
        nearest
            .or_else(|| self.is_meant_in(&scene.properties.variables))
            .unwrap_or(match self.scope {
                VariableScope::Game => true,
                VariableScope::Scene => is_a_prefab && self.was_the_only_one,
                VariableScope::Entity => false,
            })
    }

    /// The same in an asset that is no scene, and may be used anywhere.
    fn is_meant_in_asset(&self, kind: AssetKind, reference: Reference) -> bool {
        match self.scope {
            // What a script gets and sets is never an entity's.
            VariableScope::Entity => {
                self.was_the_only_one && (reference.is_of_some_entity() || kind != AssetKind::Script)
            }
            VariableScope::Scene => self.was_the_only_one && !reference.is_of_some_entity(),
            VariableScope::Game => !reference.is_of_some_entity(),
        }
    }
}

fn is_declared(document: &Document, scope: VariableScope, name: &str) -> bool {
    let has_it = |list: &[Declaration]| list.iter().any(|declared| declared.name == name);
    let prefabs = Prefabs::default();
    document.scenes().any(|(_, scene)| {
        if scope != VariableScope::Entity {
            return has_it(&scene.properties.variables) || has_it(&document.settings().variables);
        }
        let whole = prefabs.expand_scene(document, scene);
        let mut lists = whole.entities().filter_map(|entity| entity.get::<Variables>());
        lists.any(|list| has_it(&list.variables))
    })
}

/// The declaration with that id has its new name already.
pub(crate) fn follow_variable(document: &mut Document, rename: &Rename, scope: VariableScope, id: Option<Id>) {
    let renaming = Renaming {
        rename,
        id,
        scope,
        was_the_only_one: !is_declared(document, scope, &rename.from),
    };
    let registry = document.registry().clone();
    let concerns = |kind: &FieldKind| rename.concerns(kind);
    rewrite_expanded(document, |_, scene, entity| {
        let mut replace = |reference: Reference| {
            let new = rename.replacement(reference)?;
            renaming.is_meant_by(scene, entity, reference).then_some(new)
        };
        // An instance has its overrides among its components here.
        let mut bare = entity.clone();
        bare.prefab = None;
        let mut changed = Visitor::new(&registry, &concerns, &mut replace).changed_entity(&bare)?;
        changed.prefab.clone_from(&entity.prefab);
        Some(changed)
    });

    let mut patches = Vec::new();
    for (path, asset) in document.assets().filter(|(_, asset)| !matches!(asset, Asset::Scene(_))) {
        let mut replace = |reference: Reference| {
            let new = rename.replacement(reference)?;
            renaming.is_meant_in_asset(asset.kind(), reference).then_some(new)
        };
        let changed = Visitor::new(&registry, &concerns, &mut replace).asset(asset);
        patches.extend(changed.map(|asset| Patch::put_asset(path, asset)));
    }
    if scope == VariableScope::Game {
        let mut settings = document.settings().clone();
        Visitor::new(&registry, &concerns, &mut |reference| rename.replacement(reference)).settings(&mut settings);
        patches.push(Patch::Settings(Arc::new(settings)));
    }
    for patch in &mut patches {
        document.apply(patch);
    }
}
