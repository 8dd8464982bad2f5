//! What was changed while a game played, value by value, and keeping some of that in the document.

use crate::editor::Editor;
use crate::state::tweaks::{Tweak, TweakEffect, Tweaks};
use backlot_document::components::Traits;
use backlot_document::{AssetPath, Entity, Form, Id, Override, Registry, Scene};
use backlot_sim::Edit;
use serde_json::Value;
use std::collections::BTreeSet;
use std::sync::Arc;

fn shown(value: &Value, scene: &Scene) -> String {
    match value {
        Value::Null => "none".into(),
        Value::Bool(on) => if *on { "on" } else { "off" }.into(),
        Value::Number(number) => format!("{}", (number.as_f64().unwrap_or_default() * 1e3).round() / 1e3 + 0.0),
        Value::String(text) => Id::try_from(text.clone())
            .ok()
            .and_then(|id| scene.get(id))
            .map_or(text, |entity| &entity.name)
            .clone(),
        Value::Array(items) if items.iter().all(Value::is_number) => items
            .iter()
            .map(|item| shown(item, scene))
            .collect::<Vec<_>>()
            .join(", "),
        Value::Array(items) => format!("{} items", items.len()),
        Value::Object(_) => "…".into(),
    }
}

fn describe(change: &Override, old: &Entity, registry: &Registry, scene: &Scene) -> String {
    let descriptor = registry.get(&change.component);
    let component = descriptor.map_or(&change.component, |descriptor| &descriptor.label);
    let new = shown(&change.value, scene);
    match (change.component.as_str(), change.field.as_str()) {
        ("", field) => format!("{}: {new}", Form::label(field)),
        (_, "") => format!(
            "{component} {}",
            if change.value.is_null() { "removed" } else { "added" }
        ),
        (name, field) => {
            let label = descriptor
                .and_then(|known| known.form.field(field))
                .map_or(field, |known| &known.label);
            match old
                .field(name, field)
                .map(|old| shown(&old, scene))
                .filter(|old| *old != new)
            {
                Some(old) => format!("{component} › {label}: {old} → {new}"),
                None => format!("{component} › {label}"),
            }
        }
    }
}

pub(super) fn find_tweaks(editor: &Editor) -> Option<Tweaks> {
    let play = editor.playing()?;
    let scenes: BTreeSet<_> = play.steps[..play.done].iter().map(|step| &step.scene).collect();
    let list: Vec<_> = scenes
        .into_iter()
        .filter_map(|path| tweaks_in(editor, path))
        .flatten()
        .collect();
    Some(Tweaks { list, fresh: true }).filter(|tweaks| !tweaks.list.is_empty())
}

/// The edits are made once more, on the scene as it was placed, so that nothing of what the game did comes along.
fn tweaks_in(editor: &Editor, path: &AssetPath) -> Option<Vec<Tweak>> {
    let placed = backlot_document::Prefabs::default().expand_scene(editor.document(), editor.document().scene(path)?);
    let play = editor.playing()?;
    let registry = editor.document().registry();
    let mut edited = placed.clone();
    let mut tossed = BTreeSet::new();
    for edit in play.steps[..play.done]
        .iter()
        .filter(|step| step.scene == *path && !step.is_kept)
        .flat_map(|step| &step.edits)
    {
        let Edit::Entity { id, .. } = edit else { continue };
        edited.swap(
            *id,
            edit.onto(registry, edited.get(*id).map(|entity| &**entity))
                .map(Arc::new),
        );
        tossed.extend(edit.is_a_toss(play.runner.game().world()).then_some(*id));
    }
    let mut list = Vec::new();
    let is_in = |scene: &Scene, parent: Option<Id>| parent.is_none_or(|id| scene.get(id).is_some());
    for id in edited.differences(&placed) {
        let old = placed.get(id);
        let new = edited.get(id);
        let subject = &old.or(new)?.name;
        let mut offer = |what: String, wanted, effect| {
            list.push(Tweak {
                subject: subject.clone(),
                what,
                wanted,
                scene: path.clone(),
                id,
                effect,
            })
        };
        match (old, new) {
            (Some(old), Some(new)) => {
                for change in Override::between(registry, old, new) {
                    // Where a character or a crate was put in the middle of a game is seldom where it should begin.
                    let wanted = !(tossed.contains(&id)
                        && Traits::of(&change.component).contains(Traits::TRANSFORM)
                        && change.field != "scale");
                    offer(
                        describe(&change, old, registry, &edited),
                        wanted,
                        TweakEffect::Value(change),
                    );
                }
                if old.tiles != new.tiles {
                    offer("Painted tiles".into(), true, TweakEffect::Tiles(new.tiles.clone()));
                }
            }
            (None, Some(new)) if is_in(&placed, new.parent) => {
                offer(
                    "Added".into(),
                    true,
                    TweakEffect::Add(edited.branch(id).map(|entity| Entity::clone(entity)).collect()),
                );
            }
            (Some(old), None) if is_in(&edited, old.parent) => offer("Deleted".into(), true, TweakEffect::Remove),
            _ => {}
        }
    }
    list.sort_by(|a, b| a.subject.cmp(&b.subject));
    Some(list)
}
