//! Finds the names that differ between two versions of something, and rewrites what refers to them.

use backlot_document::VariableScope;
use backlot_document::components::{Declaration, Mind, Variables};
use backlot_document::{
    Animation, AssetKind, AssetPath, Blob, Document, Entity, FieldKind, Id, Machine, Patch, Prefabs, Reference, Scene,
    TileSet, Visitor,
};
use serde_json::Value;
use std::collections::BTreeMap;
use std::sync::Arc;

/// A name that the open gesture has changed.
pub(crate) enum NewName {
    Entity { scene: AssetPath, id: Id },
    State { machine: AssetPath },
    Range { clip: AssetPath },
    Event,
    Variable { scope: VariableScope, id: Option<Id> },
    ScriptField { script: AssetPath },
    Profile,
    Tile,
}

pub(crate) struct Found {
    pub of: NewName,
    pub from: String,
    pub to: String,
}

/// The names that differ between two lists of one length, where the items are otherwise the same.
pub(super) fn renamed_items<T: Clone + PartialEq>(
    old: &[T],
    new: &[T],
    name: fn(&mut T) -> &mut String,
) -> Vec<(String, String)> {
    if old.len() != new.len() {
        return Vec::new();
    }
    let mut found = Vec::new();
    let names: Vec<String> = new.iter().map(|item| name(&mut item.clone()).clone()).collect();
    for (before, after) in old.iter().zip(new) {
        let mut before = before.clone();
        let mut after = after.clone();
        let from = std::mem::take(name(&mut before));
        let to = std::mem::take(name(&mut after));
        if before == after && !names.contains(&from) && !from.is_empty() && !to.is_empty() {
            found.push((from, to));
        }
    }
    found
}

/// A name that the list had twice, or has now, meant nothing that could follow.
pub(super) fn renamed_variables(
    scope: VariableScope,
    old: &[Declaration],
    new: &[Declaration],
    found: &mut Vec<Found>,
) {
    for before in old
        .iter()
        .filter(|before| new.iter().all(|after| after.name != before.name))
    {
        if let Some(after) = new.iter().find(|after| after.id == before.id && after.id.is_some())
            && old.iter().all(|other| other.name != after.name)
        {
            found.push(Found {
                of: NewName::Variable { scope, id: after.id },
                from: before.name.clone(),
                to: after.name.clone(),
            });
        }
    }
}

pub(super) fn renamed_in_clip(path: &AssetPath, old: &Animation, new: &Animation, found: &mut Vec<Found>) {
    for (from, to) in renamed_items(&old.ranges, &new.ranges, |range| &mut range.name) {
        found.push(Found {
            of: NewName::Range { clip: path.clone() },
            from,
            to,
        });
    }
    for (from, to) in renamed_items(&old.events, &new.events, |event| &mut event.name) {
        found.push(Found {
            of: NewName::Event,
            from,
            to,
        });
    }
}

pub(super) fn renamed_in_mind(path: &AssetPath, old: &Machine, new: &Machine, found: &mut Vec<Found>) {
    // A ready mind has no ids until it becomes the designer's own.
    let states = |machine: &Machine| {
        let all = machine.layers.iter().flat_map(|layer| &layer.states);
        all.map(|state| (state.name.clone(), state.task, state.place))
            .collect::<Vec<_>>()
    };
    for (from, to) in renamed_items(&states(old), &states(new), |state| &mut state.0) {
        found.push(Found {
            of: NewName::State { machine: path.clone() },
            from,
            to,
        });
    }
}

pub(super) fn renamed_in_code(path: &AssetPath, old: &Blob, new: &Blob, found: &mut Vec<Found>) {
    let fields = |code: &Blob| {
        code.fields()
            .into_iter()
            .map(|field| (field.name, field.kind))
            .collect::<Vec<_>>()
    };
    // With more than one new name, the fields have been written anew.
    if let [(from, to)] = &renamed_items(&fields(old), &fields(new), |field| &mut field.0)[..] {
        found.push(Found {
            of: NewName::ScriptField { script: path.clone() },
            from: from.clone(),
            to: to.clone(),
        });
    }
}

/// Tiles, values and terrains whose old name no tile set has any more.
pub(super) fn renamed_in_tile_set(document: &Document, old: &TileSet, new: &TileSet, found: &mut Vec<Found>) {
    let of_tiles = old
        .tiles
        .iter()
        .filter_map(|(id, tile)| tile.given_name().zip(new.tile(*id).given_name()));
    let mut names: BTreeMap<String, String> = of_tiles
        .filter(|(from, to)| from != to)
        .map(|(from, to)| (from.into(), to.into()))
        .collect();
    for (before, after) in old.terrains.iter().zip(&new.terrains) {
        names.extend(renamed_items(&before.terrains, &after.terrains, |terrain| {
            &mut terrain.name
        }));
    }
    for (from, to) in names {
        let sets = document
            .paths(AssetKind::TileSet)
            .filter_map(|path| document.tile_set(path));
        if sets.flat_map(|set| set.given_names()).all(|name| name != from) {
            found.push(Found {
                of: NewName::Tile,
                from,
                to,
            });
        }
    }
}

pub(super) fn renamed_in_entity(document: &Document, path: &AssetPath, old: &Entity, found: &mut Vec<Found>) {
    let Some(new) = document.scene(path).and_then(|scene| scene.get(old.id)) else {
        return;
    };
    let mut note = |old: &Entity, new: &Entity| {
        if let Some((old, new)) = old.get::<Variables>().zip(new.get::<Variables>()) {
            renamed_variables(VariableScope::Entity, &old.variables, &new.variables, found);
        }
        if old.name != new.name {
            let of = NewName::Entity {
                scene: path.clone(),
                id: new.id,
            };
            found.push(Found {
                of,
                from: old.name.clone(),
                to: new.name.clone(),
            });
        }
    };
    note(old, new);
    let names_of_parts = |instance: &Entity| {
        let overrides = instance.prefab.iter().flat_map(|prefab| &prefab.overrides);
        overrides
            .filter(|change| change.component == "Variables" || (change.component.is_empty() && change.field == "name"))
            .cloned()
            .collect::<Vec<_>>()
    };
    if names_of_parts(old) != names_of_parts(new) {
        let prefabs = Prefabs::default();
        let [before, after] = [old, new].map(|instance| {
            let mut whole = prefabs.expand(document, instance, true)?;
            // The instance's own name has been compared.
            whole.root.name.clear();
            whole.parts.push(whole.root);
            Some(whole.parts)
        });
        for part in before.iter().flatten() {
            if let Some(renamed) = after.iter().flatten().find(|other| other.id == part.id) {
                note(part, renamed);
            }
        }
    }
}

/// Rewrites a name of one kind in the entities of all scenes, wherever `is_meant` says so.
fn rewrite_entities(
    document: &mut Document,
    kind: &FieldKind,
    Found { from, to, .. }: &Found,
    is_meant: impl Fn(&AssetPath, &Scene, &Entity, Reference) -> bool,
) {
    if !document.names(kind).contains(from) {
        return;
    }
    let registry = document.registry().clone();
    document.rewrite_expanded(|path, scene, entity| {
        let mut replace = |reference: Reference| {
            (reference.name == from && is_meant(path, scene, entity, reference)).then(|| Value::from(to.as_str()))
        };
        // An instance has its overrides among its components here, with the fields that stand beside them.
        let mut bare = entity.clone();
        bare.prefab = None;
        let mut changed = Visitor::new(&registry, &|other| other == kind, &mut replace).changed_entity(&bare)?;
        changed.prefab.clone_from(&entity.prefab);
        Some(changed)
    });
}

/// The same in the assets of one kind.
fn rewrite_assets(
    document: &mut Document,
    assets: AssetKind,
    kind: &FieldKind,
    Found { from, to, .. }: &Found,
    is_meant: impl Fn(&AssetPath, Reference) -> bool,
) {
    let mut patches = Vec::new();
    for (path, asset) in document.assets().filter(|(_, asset)| asset.kind() == assets) {
        let mut replace = |reference: Reference| {
            (reference.name == from && is_meant(path, reference)).then(|| Value::from(to.as_str()))
        };
        let changed = Visitor::new(document.registry(), &|other| other == kind, &mut replace).asset(asset);
        patches.extend(changed.map(|asset| Patch::put_asset(path, asset)));
    }
    for patch in &mut patches {
        document.apply(patch);
    }
}

/// The expressions of the entities that have a script, which read its field as a variable.
pub(super) fn follow_script_field(document: &mut Document, script: &AssetPath, found: &Found) {
    for kind in [FieldKind::Variable, FieldKind::EntityVariable] {
        rewrite_entities(document, &kind, found, |_, _, entity, reference| {
            let is_its_own = reference.scope.is_bare || reference.scope.component == "this";
            is_its_own && entity.component(script.as_str()).is_some()
        });
    }
}

/// Exits that arrive at an entity, and scripts that find it.
pub(super) fn follow_entity_name(document: &mut Document, renamed_in: &AssetPath, id: Id, found: &Found) {
    if !document.names(&FieldKind::EntityName).contains(&found.from) {
        return;
    }
    let before = document.clone();
    let prefabs = Prefabs::default();
    let scenes: Vec<(&AssetPath, Scene)> = before
        .scenes()
        .map(|(path, scene)| (path, prefabs.expand_scene(&before, scene)))
        .collect();
    // Whether the old name led to this entity in a scene. Of several with one name, the first is found.
    let led_to_it = |wanted: &AssetPath| {
        scenes.iter().filter(|(path, _)| *path == wanted).any(|(path, scene)| {
            if *path == renamed_in {
                let first = scene
                    .descendants(None)
                    .find(|entity| entity.id == id || entity.name == found.from);
                return first.is_some_and(|entity| entity.id == id);
            }
            before.nests(path, renamed_in) && scene.find(&found.from).is_none() && scene.find(&found.to).is_some()
        })
    };
    let arrives_there = |scene: &str| before.named(AssetKind::Scene, scene).is_some_and(led_to_it);
    rewrite_entities(document, &FieldKind::EntityName, found, |path, _, _, reference| {
        reference.scope.asset.map_or_else(|| led_to_it(path), arrives_there)
    });

    let has_a_namesake = |scene: &Scene| scene.entities().any(|entity| entity.name == found.from);
    let finds_it = |script: &AssetPath| {
        let runs_in = |scene: &Scene| {
            scene
                .entities()
                .any(|entity| entity.component(script.as_str()).is_some())
        };
        let mut users = scenes.iter().filter(|(_, scene)| runs_in(scene)).peekable();
        !scenes.iter().any(|(_, scene)| has_a_namesake(scene))
            || (users.peek().is_some() && users.all(|(path, _)| led_to_it(path)))
    };
    for kind in [AssetKind::Script, AssetKind::RuleGroup] {
        rewrite_assets(document, kind, &FieldKind::EntityName, found, |script, reference| {
            reference.scope.asset.map_or_else(|| finds_it(script), arrives_there)
        });
    }
}

/// Rules and scripts that wait for a state of a mind, or put one into it.
pub(super) fn follow_state(document: &mut Document, machine: &AssetPath, found: &Found) {
    let before = document.clone();
    let uses_it = |entity: &Entity| {
        let states = entity
            .get::<Mind>()
            .and_then(|mind| before.locate(mind.states.as_ref()?));
        states.is_some_and(|(path, _)| path == machine)
    };
    let has_the_old_state = |entity: &Entity| {
        entity.get::<Mind>().is_some_and(|mind| {
            let custom = mind.states.as_ref().and_then(|path| before.machine(path)).cloned();
            let states = custom.unwrap_or_else(|| Arc::new(Machine::of_mind(mind.kind)));
            states.layers.iter().any(|layer| layer.state(&found.from).is_some())
        })
    };
    let prefabs = Prefabs::default();
    let scenes: Vec<Scene> = before
        .scenes()
        .map(|(_, scene)| prefabs.expand_scene(&before, scene))
        .collect();
    let is_gone = !scenes
        .iter()
        .flat_map(Scene::entities)
        .any(|entity| has_the_old_state(entity));
    let has_the_mind = |scene: &Scene, entity: &Entity| {
        let mut family = scene.branch(entity.id).chain(scene.lineage(entity.id));
        family
            .find(|member| member.has::<Mind>())
            .is_some_and(|member| uses_it(member))
    };
    rewrite_entities(document, &FieldKind::State, found, |_, scene, entity, _| {
        is_gone || has_the_mind(scene, entity)
    });
    for kind in [AssetKind::Script, AssetKind::RuleGroup] {
        rewrite_assets(document, kind, &FieldKind::State, found, |script, _| {
            let hosts = scenes
                .iter()
                .flat_map(|scene| scene.entities().map(move |entity| (scene, entity)));
            let mut hosts = hosts
                .filter(|(_, entity)| entity.component(script.as_str()).is_some())
                .peekable();
            is_gone || (hosts.peek().is_some() && hosts.all(|(scene, entity)| has_the_mind(scene, entity)))
        });
    }
}

pub(super) fn follow_tile_name(document: &mut Document, found: &Found) {
    rewrite_entities(document, &FieldKind::TileName, found, |_, _, _, _| true);
    for kind in [AssetKind::Script, AssetKind::RuleGroup] {
        rewrite_assets(document, kind, &FieldKind::TileName, found, |_, _| true);
    }
}

pub(super) fn follow_range(document: &mut Document, clip: &AssetPath, found: &Found) {
    let is_of_the_clip = |reference: Reference| {
        reference
            .scope
            .asset
            .is_some_and(|path| backlot_document::same_name(path, clip.as_str()))
    };
    rewrite_entities(document, &FieldKind::Stretch, found, |_, _, _, reference| {
        is_of_the_clip(reference)
    });
    rewrite_assets(
        document,
        AssetKind::Machine,
        &FieldKind::Stretch,
        found,
        |_, reference| is_of_the_clip(reference),
    );
}
