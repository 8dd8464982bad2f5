//! A file of named values, such as the settings, of which each run of a game changes only some.

use serde_json::{Map, Value};

pub(crate) type Values = Map<String, Value>;

/// A new value for one place in such a file.
pub(crate) struct Change {
    /// The keys that lead to it.
    pub place: Vec<String>,
    /// With `None`, it is taken out.
    pub value: Option<Value>,
}

impl Change {
    pub(crate) fn apply(&self, mut values: &mut Values) {
        let Some((last, above)) = self.place.split_last() else {
            return;
        };
        for key in above {
            let Value::Object(inner) = values.entry(key).or_insert_with(|| Values::new().into()) else {
                return;
            };
            values = inner;
        }
        match &self.value {
            Some(value) => values.insert(last.clone(), value.clone()),
            None => values.remove(last),
        };
    }

    /// What differs, with each entry of an object as a change of its own.
    pub(crate) fn between(before: &Values, after: &Values) -> Vec<Self> {
        let added = after.keys().filter(|key| !before.contains_key(*key));
        let mut changes = Vec::new();
        for key in before.keys().chain(added) {
            match (before.get(key), after.get(key)) {
                (old, new) if old == new => {}
                (Some(Value::Object(old)), Some(Value::Object(new))) => {
                    for mut change in Self::between(old, new) {
                        change.place.insert(0, key.clone());
                        changes.push(change);
                    }
                }
                (_, new) => changes.push(Self {
                    place: vec![key.clone()],
                    value: new.cloned(),
                }),
            }
        }
        changes
    }
}
