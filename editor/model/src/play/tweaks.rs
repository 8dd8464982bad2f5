//! What was changed while a game played, value by value, and keeping some of that in the document.

use crate::Editor;
use backlot_document::{AssetPath, Entity, Form, Id, Override, Registry, Scene};
use backlot_sim::Edit;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

#[derive(Clone, Debug)]
enum Effect {
    Value(Override),
    Tiles(backlot_document::Tiles),
    /// With all that is under it.
    Add(Vec<Entity>),
    Remove,
}

#[derive(Clone, Debug)]
pub struct Tweak {
    /// The name of the entity.
    pub subject: String,
    /// Such as "Jump height: 56 → 72".
    pub what: String,
    pub wanted: bool,
    scene: AssetPath,
    id: Id,
    effect: Effect,
}

#[derive(Clone, Debug)]
pub struct Tweaks {
    pub list: Vec<Tweak>,
    /// Whether the designer has yet to be asked about them.
    pub fresh: bool,
}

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
        Value::Array(items) if items.iter().all(Value::is_number) => {
            Vec::from_iter(items.iter().map(|item| shown(item, scene))).join(", ")
        }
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

impl Editor {
    /// The changes of the last game that had any, until they are kept or dropped.
    pub fn tweaks(&mut self) -> Option<&mut Tweaks> {
        self.tweaks.as_mut()
    }

    pub fn drop_tweaks(&mut self) {
        self.tweaks = None;
    }

    pub(super) fn find_tweaks(&self) -> Option<Tweaks> {
        let play = self.play.as_ref()?;
        let scenes = BTreeSet::from_iter(play.steps[..play.done].iter().map(|step| &step.scene));
        let list = Vec::from_iter(scenes.into_iter().filter_map(|path| self.tweaks_in(path)).flatten());
        Some(Tweaks { list, fresh: true }).filter(|tweaks| !tweaks.list.is_empty())
    }

    /// The edits are made once more, on the scene as it was placed, so that nothing of what the game did comes along.
    fn tweaks_in(&self, path: &AssetPath) -> Option<Vec<Tweak>> {
        let placed = backlot_document::Prefabs::default().expand_scene(self.document(), self.document().scene(path)?);
        let (play, registry) = (self.play.as_ref()?, self.document().registry());
        let (mut edited, mut tossed) = (placed.clone(), BTreeSet::new());
        for edit in play.steps[..play.done]
            .iter()
            .filter(|step| step.scene == *path)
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
        let (mut list, is_in) = (Vec::new(), |scene: &Scene, parent: Option<Id>| {
            parent.is_none_or(|id| scene.get(id).is_some())
        });
        for id in edited.differences(&placed) {
            let (old, new) = (placed.get(id), edited.get(id));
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
                            && change.component.starts_with("Transform")
                            && change.field != "scale");
                        offer(describe(&change, old, registry, &edited), wanted, Effect::Value(change));
                    }
                    if old.tiles != new.tiles {
                        offer("Painted tiles".into(), true, Effect::Tiles(new.tiles.clone()));
                    }
                }
                (None, Some(new)) if is_in(&placed, new.parent) => {
                    offer(
                        "Added".into(),
                        true,
                        Effect::Add(edited.branch(id).map(|entity| Entity::clone(entity)).collect()),
                    );
                }
                (Some(old), None) if is_in(&edited, old.parent) => offer("Deleted".into(), true, Effect::Remove),
                _ => {}
            }
        }
        list.sort_by(|a, b| a.subject.cmp(&b.subject));
        Some(list)
    }

    /// Makes the wanted ones in the document, as one undo step for each scene, and drops the rest.
    pub fn keep_tweaks(&mut self) {
        self.stop();
        let mut list = self.tweaks.take().map(|tweaks| tweaks.list).unwrap_or_default();
        list.retain(|tweak| tweak.wanted);
        list.chunk_by(|a, b| a.scene == b.scene)
            .for_each(|tweaks| self.keep_tweaks_of(tweaks[0].scene.clone(), tweaks.to_vec()));
    }

    fn keep_tweaks_of(&mut self, path: AssetPath, list: Vec<Tweak>) {
        self.open_scene(&path);
        let Some(scene) = self.scene().filter(|_| self.scene_path() == Some(&path)) else {
            return self.notice = Some(format!("The changes were for {path}, which is gone"));
        };
        let (mut changed, mut gone) = (BTreeMap::new(), Vec::new());
        for Tweak { id, effect, .. } in list {
            let stored = scene.get(id);
            match (effect, stored) {
                (Effect::Add(branch), _) if branch[0].parent.is_none_or(|parent| scene.get(parent).is_some()) => {
                    changed.extend(branch.into_iter().map(|entity| (entity.id, entity)));
                }
                (Effect::Remove, Some(entity)) => gone.push(entity.clone()),
                (Effect::Value(change), Some(entity)) => {
                    _ = change.apply(changed.entry(id).or_insert_with(|| Entity::clone(entity)))
                }
                (Effect::Tiles(tiles), Some(entity)) => {
                    changed.entry(id).or_insert_with(|| Entity::clone(entity)).tiles = tiles
                }
                _ => {}
            }
        }
        self.preview(self.put(changed.into_values()));
        self.apply("Keep changes from playing", self.removing(&gone));
    }
}
