//! The text of a map's entities, each of which is a list of keys and values.

use super::error::QuakeError;
use super::file::Map;
use super::words::{Word, Words};
use crate::models::fault::Fault;
use glam::Vec3;
use std::collections::BTreeMap;

const MOST_ENTITIES: usize = 20_000;
/// Of all entities together.
const MOST_KEYS: usize = 2000;

/// By their names in small letters.
pub(super) struct Keys(BTreeMap<String, String>);

impl Keys {
    pub(super) fn all(&self) -> &BTreeMap<String, String> {
        &self.0
    }

    pub(super) fn text(&self, key: &str) -> &str {
        self.0.get(key).map_or("", |value| value.trim())
    }

    pub(super) fn numbers(&self, key: &str) -> Option<Vec3> {
        let mut words = self
            .0
            .get(key)?
            .split_whitespace()
            .map(|word| word.parse().ok().filter(|number: &f32| number.abs() < 1e7));
        Some(Vec3::from_array(
            [(); 3].map(|()| words.next().flatten().unwrap_or(0.0)),
        ))
    }

    pub(super) fn class(&self) -> &str {
        match self.text("classname") {
            "" => "entity",
            class => class,
        }
    }

    /// Degrees anticlockwise from Quake's x.
    pub(super) fn angle(&self) -> Option<f32> {
        self.numbers("angle")
            .map(|angle| angle.x)
            .or(self.numbers("angles").map(|angles| angles.y))
    }
}

pub(super) fn read(map: &Map) -> Result<Vec<Keys>, Fault> {
    let mut all = Vec::new();
    let mut open = None::<BTreeMap<_, _>>;
    let mut key = None;
    let mut line = 1;
    let mut names = std::collections::BTreeSet::new();
    for word in Words(&map.entities) {
        let fail = |why: QuakeError| Err(Fault::at(format!("line {line} of the entities"), why));
        match (word, &mut open, key.take()) {
            (Word::Break, _, kept) => {
                line += 1;
                key = kept;
            }
            (Word::Open, None, _) if all.len() >= MOST_ENTITIES => return fail(QuakeError::TooManyEntities),
            (Word::Open, None, _) => open = Some(BTreeMap::new()),
            (Word::Text(text), Some(_), None) => key = Some(text.trim().to_lowercase()),
            (Word::Text(_), Some(_), _) if names.len() > MOST_KEYS => {
                return fail(QuakeError::TooManyKeys);
            }
            (Word::Text(value), Some(keys), Some(key)) => {
                names.insert(key.clone());
                if !key.is_empty() {
                    keys.insert(key, value.to_owned());
                }
            }
            (Word::Close, Some(_), None) => all.extend(open.take().map(Keys)),
            _ => return fail(QuakeError::BadEntity),
        }
    }
    if open.is_some() {
        return Err(Fault::at(
            format!("line {line} of the entities"),
            QuakeError::UnendedEntity,
        ));
    }
    Ok(all)
}
