//! Storage for a browser, where a tab may not see another's writes for a second or so. A tab that read a file, changed it and
//! wrote it back would erase those, so each changed value is an entry of its own, such as `settings.json["volume"]`.

use super::storage::Storage;
use super::values::{Change, Values};
use backlot_document::{Result, parse_json};
use serde_json::Value;
use std::collections::BTreeSet;

pub(crate) struct ByValue<S>(pub S);

/// The file and the place in it that an entry is for.
fn place_of(entry: &str) -> Option<(&str, Vec<String>)> {
    let (file, place) = entry.split_at(entry.find('[')?);
    Some((file, serde_json::from_str(place).ok()?))
}

impl<S: Storage> ByValue<S> {
    fn changes_to(&self, name: &str) -> Result<Vec<Change>> {
        let mut changes = Vec::new();
        for entry in self.0.names() {
            if let Some((file, place)) = place_of(&entry)
                && file == name
            {
                // A list of one value, or of none for a value that is taken out.
                let mut value: Vec<Value> = parse_json(self.0.place(&entry), &self.0.read(&entry)?)?;
                changes.push(Change {
                    place,
                    value: value.pop(),
                });
            }
        }
        Ok(changes)
    }
}

impl<S: Storage> Storage for ByValue<S> {
    fn names(&self) -> Vec<String> {
        let file_of = |entry: &String| place_of(entry).map_or(entry.as_str(), |(file, _)| file).to_owned();
        let files: BTreeSet<String> = self.0.names().iter().map(file_of).collect();
        files.into_iter().collect()
    }

    fn place(&self, name: &str) -> String {
        self.0.place(name)
    }

    fn read(&self, name: &str) -> Result<Vec<u8>> {
        let changes = self.changes_to(name)?;
        if changes.is_empty() {
            return self.0.read(name);
        }
        let mut values: Values = self.0.read_values(name)?;
        for change in changes {
            change.apply(&mut values);
        }
        Ok(Value::Object(values).to_string().into_bytes())
    }

    fn write(&self, name: &str, text: &str) -> Result<()> {
        self.0.write(name, text)
    }

    fn rename(&self, name: &str, to: &str) -> Result<()> {
        self.0.rename(name, to)
    }

    fn change(&self, name: &str, changes: &[Change]) -> Result<()> {
        for change in changes {
            let entry = format!("{name}{}", Value::from(change.place.clone()));
            self.0
                .write(&entry, &Value::from_iter(change.value.clone()).to_string())?;
        }
        Ok(())
    }
}
