//! An entity's parent as a file names it: `ENTITY`, or `INSTANCE/PART`. It is one value, so that a merge takes it whole.

use super::entity::Entity;
use crate::base::{Id, ParseError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// An entity's id. For a part of an instance, `/` and the part's id in the prefab follow.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(into = "String", try_from = "String")]
#[schemars(extend("pattern" = "^[0-9a-fA-F]{1,16}(/[0-9a-fA-F]{1,16})?$"))]
pub(crate) struct Parent {
    pub entity: Id,
    pub part: Option<Id>,
}

impl Parent {
    pub(crate) fn of(child: &Entity) -> Option<Self> {
        Some(Self {
            entity: child.parent?,
            part: child.parent_part,
        })
    }

    /// That of an entity in a scene's JSON.
    pub(crate) fn in_file(child: &Value) -> Option<Self> {
        Self::deserialize(&child["parent"]).ok()
    }
}

impl From<Parent> for String {
    fn from(parent: Parent) -> Self {
        match parent.part {
            Some(part) => format!("{}/{part}", parent.entity),
            None => parent.entity.to_string(),
        }
    }
}

impl TryFrom<String> for Parent {
    type Error = ParseError;

    fn try_from(text: String) -> Result<Self, ParseError> {
        let (entity, part) = match text.split_once('/') {
            Some((instance, part)) => (instance.to_owned(), Some(Id::try_from(part.to_owned())?)),
            None => (text, None),
        };
        Ok(Self {
            entity: entity.try_into()?,
            part,
        })
    }
}
