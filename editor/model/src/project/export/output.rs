//! Writes an export's files into a folder, without destroying any that an export did not write.
//!
//! A hidden record in the folder lists what exports have written there, with a hash of each file.

use super::parts::Output;
use super::web;
use backlot_document::{AssetKind, Error, Result, inside, pack, read_file, to_canonical_json, write_atomically};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const RECORD: &str = ".backlot-export.json";

/// The hash of each file, by its name.
type Record = BTreeMap<String, String>;

/// What lies where a file is to go.
enum Found {
    Nothing,
    File {
        hash: String,
        holds_a_game: bool,
    },
    /// A folder, a link or a file that cannot be read.
    Other,
}

fn hash_of(bytes: &[u8]) -> String {
    format!("{:032x}", xxhash_rust::xxh3::xxh3_128(bytes))
}

fn look_at(path: &Path) -> Found {
    let Ok(metadata) = path.symlink_metadata() else {
        return Found::Nothing;
    };
    match read_file(path) {
        Ok(bytes) if metadata.is_file() => Found::File {
            hash: hash_of(&bytes),
            holds_a_game: pack::ends(&bytes) || web::is_zipped_game(&bytes),
        },
        _ => Found::Other,
    }
}

/// Whether the files in the way of an export are an earlier one that has no record, as when it was copied without its hidden files.
fn is_earlier_export(output: &Output, found: &[Found]) -> bool {
    output.files.iter().zip(found).any(|((name, bytes), found)| {
        // An image is copied as it is, so the same one may well be the designer's original.
        let is_generated = AssetKind::of(name).is_none();
        matches!(found, Found::File { hash, holds_a_game } if *holds_a_game || (is_generated && *hash == hash_of(bytes)))
    })
}

/// Renames a file to a free name that ends in `.bak`, and returns that.
fn put_aside(path: &Path) -> Result<PathBuf> {
    let mut aside = path.with_added_extension("bak");
    let mut number = 1;
    while aside.symlink_metadata().is_ok() {
        number += 1;
        aside = path.with_added_extension(format!("{number}.bak"));
    }
    std::fs::rename(path, &aside).map_err(|error| Error::io(path, &error))?;
    Ok(aside)
}

fn refusal(folder: &Path, names: &[&str]) -> Error {
    const MOST_NAMED: usize = 5;
    let mut listed = names[..names.len().min(MOST_NAMED)].join(", ");
    if names.len() > MOST_NAMED {
        listed += &format!(" and {} more", names.len() - MOST_NAMED);
    }
    let advice = "choose another folder, or move that away";
    Error::new(
        folder.display(),
        format!("exporting would overwrite {listed}, which no export has written; {advice}"),
    )
}

/// Writes nothing if someone else's file is in the way. One of an earlier export that may have been edited is put aside, and
/// gives a warning.
pub(super) fn write(output: &Output, folder: &Path) -> Result<Vec<String>> {
    let paths = output
        .files
        .iter()
        .map(|(name, _)| inside(folder, name))
        .collect::<Result<Vec<_>>>()?;
    let found: Vec<_> = paths.iter().map(|path| look_at(path)).collect();
    let stored = read_file(&folder.join(RECORD)).ok();
    let stored: Option<Record> = stored.and_then(|bytes| serde_json::from_slice(&bytes).ok());
    let is_adopted = stored.is_none() && is_earlier_export(output, &found);
    let mut record = stored.unwrap_or_default();

    let mut foreign = Vec::new();
    let mut edited = Vec::new();
    let mut to_write = Vec::new();
    for (((name, bytes), found), path) in output.files.iter().zip(&found).zip(&paths) {
        let new_hash = hash_of(bytes);
        let is_exported = is_adopted || record.contains_key(name);
        match found {
            Found::Nothing => {}
            Found::File { hash, .. } if *hash == new_hash && !is_exported => continue,
            Found::File { hash, .. } if *hash == new_hash || record.get(name) == Some(hash) => {}
            Found::File { .. } if is_exported => edited.push(path),
            Found::File { .. } | Found::Other => foreign.push(name.as_str()),
        }
        record.insert(name.clone(), new_hash);
        to_write.push((path, bytes));
    }
    if !foreign.is_empty() {
        return Err(refusal(folder, &foreign));
    }

    let mut warnings = Vec::new();
    for path in edited {
        let aside = put_aside(path)?;
        let aside = aside.file_name().unwrap_or_default().display();
        warnings.push(format!(
            "{}: it may have been edited since it was exported, so it is kept as {aside}",
            path.display()
        ));
    }
    // The record goes first, so that an export that is cut short leaves no file that the next takes for someone else's.
    write_atomically(
        &folder.join(RECORD),
        to_canonical_json(&serde_json::json!(record)).as_bytes(),
    )?;
    for (path, bytes) in to_write {
        write_atomically(path, bytes)?;
    }
    Ok(warnings)
}
