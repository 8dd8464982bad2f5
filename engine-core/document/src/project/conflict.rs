//! A place where two people changed one thing. It is saved in its file until someone chooses.

use crate::base::{AssetPath, Error, Id, PROJECT_FILE, Result, owner};
use crate::scene::{Entity, Form, Scene};
use crate::tiles::{Spot, parse_place, place_text};
use glam::IVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Conflict {
    #[serde(skip)]
    pub file: String,
    /// The keys that lead to it. An item of a list goes by its id, name or time.
    pub(crate) at: Vec<String>,
    /// What the items among those are called.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) names: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) mine: Option<Value>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) theirs: Option<Value>,
    /// Makes it a painted cell that has yet to be compared with the other side's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) was: Option<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Mine,
    Theirs,
}

/// The place of a conflict is gone, or does not take the chosen value.
#[derive(Debug)]
pub(crate) struct NoPlace;

impl Conflict {
    /// Under which a file lists them.
    pub(crate) const KEY: &str = "conflicts";

    pub(crate) fn take_from(file: &str, value: &mut Value) -> Result<Vec<Self>> {
        let Some(listed) = value.as_object_mut().and_then(|object| object.shift_remove(Self::KEY)) else {
            return Ok(Vec::new());
        };
        let mut all: Vec<Self> =
            serde_json::from_value(listed).map_err(|error| Error::new(file, error).at(Self::KEY))?;
        for conflict in &mut all {
            file.clone_into(&mut conflict.file);
        }
        Ok(all)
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

    pub(crate) fn of_cell(scene: &AssetPath, layer: Id, at: IVec2, mine: Spot, theirs: Spot) -> Self {
        let in_region = Self {
            at: vec![place_text(at)],
            mine: Some(json!(mine)),
            theirs: Some(json!(theirs)),
            ..Self::default()
        };
        in_region.of_layer(scene, layer)
    }

    pub(crate) fn order(&self, other: &Self) -> std::cmp::Ordering {
        (&self.file, &self.at).cmp(&(&other.file, &other.at))
    }

    pub fn entity(&self) -> Option<Id> {
        match &self.at[..] {
            [list, id, ..] if list == "entities" => Id::try_from(id.clone()).ok(),
            _ => None,
        }
    }

    pub fn cell(&self) -> Option<IVec2> {
        match &self.at[..] {
            [_, _, tiles, place] if tiles == "tiles" && self.entity().is_some() => parse_place(place, 1).ok(),
            _ => None,
        }
    }

    /// Whether one side has deleted its entity.
    pub(crate) fn is_of_a_whole_entity(&self) -> bool {
        self.entity().is_some() && self.at.len() == 2
    }

    /// The asset that it is in; `None` for the settings.
    pub fn asset(&self) -> Option<AssetPath> {
        if self.file == PROJECT_FILE {
            return None;
        }
        AssetPath::try_from(owner(&self.file)).ok()
    }

    pub(crate) fn value(&self, side: Side) -> Option<&Value> {
        match side {
            Side::Mine => self.mine.as_ref(),
            Side::Theirs => self.theirs.as_ref(),
        }
    }

    /// Puts one side's tiles in the cell that it is about.
    pub(crate) fn paint(&self, scene: &mut Scene, spot: &Value) -> std::result::Result<(), NoPlace> {
        let layer = self.entity().and_then(|id| scene.get(id)).ok_or(NoPlace)?;
        let at = self.cell().ok_or(NoPlace)?;
        let spot = Spot::deserialize(spot).map_err(|_| NoPlace)?;
        let mut layer = Entity::clone(layer);
        layer.tiles.set_spot(at, &spot);
        scene.swap(layer.id, Some(Arc::new(layer)));
        Ok(())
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
}
