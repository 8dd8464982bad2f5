//! A place where two people changed one thing. It is saved in its file until someone chooses.

use super::{cells, lists, values};
use crate::files::regions::SceneLayout;
use crate::files::{scene_file, scene_of, tile_text};
use crate::{Asset, AssetPath, Document, Entity, Error, Form, Id, Patch, Renamed, Result, Scene, Settings, parse_json};
use glam::IVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Conflict {
    #[serde(skip)]
    pub file: String,
    /// The keys that lead to it. An item of a list goes by its id, name or time.
    pub(super) at: Vec<String>,
    /// What the items among those are called.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) names: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) mine: Option<Value>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) theirs: Option<Value>,
    /// Makes it a painted cell that has yet to be compared with the other side's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) was: Option<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Mine,
    Theirs,
}

impl Conflict {
    /// Under which a file lists them.
    pub(crate) const KEY: &str = "conflicts";

    pub(crate) fn take_from(file: &str, value: &mut Value) -> Result<Vec<Self>> {
        let Some(listed) = value.as_object_mut().and_then(|object| object.shift_remove(Self::KEY)) else {
            return Ok(Vec::new());
        };
        let all: Vec<Self> = serde_json::from_value(listed).map_err(|error| Error::new(file, error).at(Self::KEY))?;
        Ok(all
            .into_iter()
            .map(|conflict| Self {
                file: file.into(),
                ..conflict
            })
            .collect())
    }

    /// One of a region's file as one of its scene.
    pub(crate) fn of_layer(mut self, scene: &AssetPath, layer: Id) -> Self {
        self.at
            .splice(..0, ["entities".into(), layer.to_string(), "tiles".into()]);
        Self {
            file: scene.to_string(),
            ..self
        }
    }

    pub(crate) fn of_cell(
        scene: &AssetPath,
        layer: Id,
        at: IVec2,
        mine: tile_text::Spot,
        theirs: tile_text::Spot,
    ) -> Self {
        let [mine, theirs] = [mine, theirs].map(|spot| Some(serde_json::json!(spot)));
        Self {
            at: vec![tile_text::place_text(at)],
            mine,
            theirs,
            ..Self::default()
        }
        .of_layer(scene, layer)
    }

    pub(crate) fn order(&self, other: &Self) -> std::cmp::Ordering {
        (&self.file, &self.at).cmp(&(&other.file, &other.at))
    }

    pub fn entity(&self) -> Option<Id> {
        self.at
            .get(1)
            .filter(|_| self.at[0] == "entities")?
            .clone()
            .try_into()
            .ok()
    }

    pub fn cell(&self) -> Option<IVec2> {
        let [_, _, tiles, place] = &self.at[..] else {
            return None;
        };
        tile_text::parse_place(place, 1)
            .ok()
            .filter(|_| tiles == "tiles" && self.entity().is_some())
    }

    /// The asset that it is in; `None` for the settings.
    pub fn asset(&self) -> Option<AssetPath> {
        crate::files::owner(&self.file)
            .try_into()
            .ok()
            .filter(|_| self.file != crate::PROJECT_FILE)
    }

    fn value(&self, side: Side) -> Option<&Value> {
        if side == Side::Mine {
            self.mine.as_ref()
        } else {
            self.theirs.as_ref()
        }
    }

    /// In words, such as "Hero › Sprite › Tint".
    pub fn place(&self, scene: Option<&Scene>) -> String {
        let name = self.entity().and_then(|id| Some(scene?.get(id)?.name.clone()));
        let steps = &self.at[if name.is_some() { 2 } else { 0 }..];
        let mut words: Vec<String> = name.into_iter().collect();
        for (index, step) in steps.iter().enumerate() {
            // An item's name says what its list is.
            if step == "components" || steps.get(index + 1).is_some_and(|next| self.names.contains_key(next)) {
                continue;
            }
            let is_a_key = step.chars().all(|letter| letter.is_alphabetic() || letter == '_');
            words.push(self.names.get(step).cloned().unwrap_or(if is_a_key {
                Form::label(step)
            } else {
                step.clone()
            }));
        }
        words.join(" › ")
    }

    /// That of the component or the field that it is about, if one side has renamed that.
    fn new_name<'a>(&self, document: &'a Document) -> Option<&'a str> {
        let (of, name) = match &self.at[..] {
            [_, _, list, component] if list == "components" => (Renamed::Component, component),
            [_, _, list, component, field]
                if list == "components" && document.registry().field(component, field).is_none() =>
            {
                (
                    Renamed::Field {
                        component: component.clone(),
                    },
                    field,
                )
            }
            _ => return None,
        };
        let mut renames = document.settings().renames.iter().map(|past| &past.rename);
        renames
            .rfind(|rename| rename.of == of && rename.from == *name)
            .map(|rename| rename.to.as_str())
    }

    /// What one side has there, in words.
    pub fn words(&self, side: Side, document: &Document) -> String {
        let scene = self.asset().and_then(|path| document.scene(&path));
        let default = || match &self.at[..] {
            [_, _, _, component, field] => Some(document.registry().field(component, field)?.default.clone()),
            _ => None,
        };
        let is_a_part = [&self.mine, &self.theirs].into_iter().flatten().any(Value::is_object)
            || self.at.iter().any(|step| step == "keys");
        if let Some(name) = self.new_name(document).filter(|_| self.value(side).is_none()) {
            return format!("as it is in {name}");
        }
        match self.value(side).cloned().or_else(default) {
            Some(_) if self.entity().is_some() && self.at.len() == 2 => "kept".into(),
            None if is_a_part || (self.entity().is_some() && self.at.len() == 2) => "deleted".into(),
            None if !self.names.is_empty() => "the default".into(),
            None | Some(Value::Null) => "none".into(),
            Some(Value::Array(_)) if self.at.last().is_some_and(|step| step == crate::items::ORDER) => {
                if side == Side::Mine { "my order" } else { "their order" }.into()
            }
            Some(spot) if self.cell().is_some() => spot[0][0]
                .as_str()
                .map_or("empty".into(), |tile| format!("tile {tile}")),
            Some(Value::String(text)) => Id::try_from(text.clone())
                .ok()
                .and_then(|id| Some(scene?.get(id)?.name.clone()))
                .unwrap_or(text),
            Some(mut other) => {
                remove_ids(&mut other);
                other
                    .to_string()
                    .replace(['"', '[', ']', '{', '}'], "")
                    .replace(',', ", ")
                    .replace(':', " ")
            }
        }
    }

    fn settle_in_scene(&self, path: &AssetPath, scene: &mut Scene, side: Side) -> Option<()> {
        let value = self.value(side);
        let Some(id) = self.entity() else {
            let mut bare = Scene::default();
            (bare.kind, bare.properties) = (scene.kind, scene.properties.clone());
            let mut file = scene_file::write(&bare, &SceneLayout::new());
            values::set(&mut file, "", &self.at, value.cloned())?;
            bare = scene_of(path, &file).ok()?;
            (scene.kind, scene.properties) = (bare.kind, bare.properties);
            return Some(());
        };
        // Another choice may have deleted it.
        let Some(old) = scene.get(id).cloned() else {
            return Some(());
        };
        if self.at.len() == 2 {
            let gone = Vec::from_iter(scene.branch(id).map(|entity| entity.id).filter(|_| value.is_none()));
            gone.into_iter().for_each(|id| _ = scene.swap(id, None));
            return Some(());
        }
        if self.cell().is_some() {
            return cells::paint(scene, self, value);
        }
        let mut bare = Entity::clone(&old);
        let tiles = std::mem::take(&mut bare.tiles);
        let mut file = scene_file::write_entity(&bare, None);
        values::set(&mut file, "", &self.at[2..], value.cloned())?;
        let mut new = scene_file::entity_of(path, &file).ok().filter(|new| new.id == id)?;
        new.tiles = tiles;
        new.identify(&mut crate::NewIds::Derived);
        new.parent
            .is_none_or(|parent| parent != id && scene.get(parent).is_some())
            .then_some(())?;
        // To go under one of its own, it lets go of that.
        let above = new
            .parent
            .filter(|parent| scene.lineage(*parent).any(|above| above.id == id));
        if let Some(mut parent) = above.and_then(|parent| Some(Entity::clone(scene.get(parent)?))) {
            parent.parent = old.parent;
            scene.swap(parent.id, Some(Arc::new(parent)));
        }
        scene.swap(id, Some(Arc::new(new)));
        Some(())
    }

    fn settle(&self, document: &mut Document, side: Side) -> Option<()> {
        let path = self.asset();
        if let Some(Asset::Scene(scene)) = path.as_ref().and_then(|path| document.assets.get_mut(path)) {
            return self.settle_in_scene(path.as_ref()?, Arc::make_mut(scene), side);
        }
        let mut files = super::part(document, |other| Some(other) == path.as_ref()).to_whole_files();
        let mut file = files
            .get(&self.file)
            .map_or(Some(serde_json::json!({})), |bytes| parse_json("", bytes).ok())?;
        if path.is_none() {
            super::complete_settings(&mut file);
        }
        values::set(&mut file, "", &self.at, self.value(side).cloned())?;
        if let Some(tracks) = file.get_mut("tracks").and_then(Value::as_array_mut) {
            tracks
                .iter_mut()
                .filter_map(|track| track.get_mut("keys")?.as_array_mut())
                .for_each(|keys| lists::sort_keys(keys));
        }
        files.insert(self.file.clone(), file.to_string().as_bytes().into());
        let settled = Document::from_files(&files).ok()?;
        document.apply(&mut match path {
            Some(path) => Patch::put_asset(&path, settled.assets.get(&path)?.clone()),
            None => Patch::Settings(settled.settings),
        });
        Some(())
    }
}

fn remove_ids(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(remove_ids),
        Value::Object(fields) => {
            fields.shift_remove("id");
            fields.values_mut().for_each(remove_ids);
        }
        _ => {}
    }
}

impl Document {
    /// Those that wait for a choice. One whose asset or entity has been deleted does not.
    pub fn conflicts(&self) -> impl Iterator<Item = &Conflict> {
        self.settings
            .conflicts
            .iter()
            .filter(|conflict| match (conflict.asset(), conflict.entity()) {
                (Some(path), Some(id)) => self.scene(&path).is_some_and(|scene| scene.get(id).is_some()),
                (path, _) => path.is_none_or(|path| self.asset(&path).is_some()),
            })
    }

    /// The same with one side's values for some conflicts. Where that value has no place any more, the conflict stays; and choosing
    /// mine then leaves things as they are.
    #[must_use]
    pub fn resolved(&self, chosen: &[Conflict], side: Side) -> Self {
        let mut document = self.clone();
        let mut done = Vec::from_iter(
            chosen
                .iter()
                .filter(|conflict| conflict.settle(&mut document, side).is_some() || side == Side::Mine),
        );
        done.sort_by(|a, b| a.order(b));
        let waiting = self
            .settings
            .conflicts
            .iter()
            .filter(|conflict| done.binary_search_by(|other| other.order(conflict)).is_err());
        document.settings = Arc::new(Settings {
            conflicts: waiting.cloned().collect(),
            ..document.settings().clone()
        });
        document.settings = Arc::new(Settings {
            conflicts: document.conflicts().cloned().collect(),
            ..document.settings().clone()
        });
        document
    }
}
