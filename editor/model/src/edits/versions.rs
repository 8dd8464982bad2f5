//! Edits that bring in another version: outside changes, a backup, one side of a conflict, or a file that was missing.

use crate::Editor;
use backlot_document::{AssetPath, Conflict, Document, Error, Files, Patch, Rename, Renamed, Result, Side, limits};
use std::path::Path;

impl Editor {
    /// Makes the project the same as another, as one undo step.
    pub fn become_like(&mut self, label: impl Into<String>, other: &Document) {
        self.preview(self.document().patches_to(other));
        self.record(label);
    }

    /// Merges in what has changed on disk from `base` to `theirs`, and returns what the designer should hear of that.
    pub fn take_outside_changes(&mut self, base: &Document, theirs: &Document) -> Vec<String> {
        let (merged, notes) = Document::merge(base, self.document(), theirs);
        self.become_like("Take in outside changes", &merged);
        self.take_damage(theirs);
        self.set_saved(self.document().patches_to(theirs).is_empty());
        notes
    }

    /// Takes over the list of files that cannot be read.
    pub fn take_damage(&mut self, other: &Document) {
        self.revision += u64::from(self.document().damaged() != other.damaged());
        self.history.take_damage(other);
    }

    pub fn resolve(&mut self, conflicts: &[Conflict], side: Side) {
        if self.refuses_while_playing() {
            return;
        }
        let mut resolved = self.document().resolved(conflicts, side);
        if resolved.conflicts().next().is_none() {
            resolved.update_stale_names();
        }
        if resolved.conflicts().any(|conflict| conflicts.contains(conflict)) {
            self.notice =
                Some("Their value has no place any more, since what it belongs to was changed; keep yours".into());
        }
        self.become_like(if side == Side::Mine { "Keep mine" } else { "Take theirs" }, &resolved);
    }

    /// Makes what a merge has brought in follow the renames that its branch did not know of.
    pub fn update_stale_names(&mut self) {
        if !self.refuses_while_playing() {
            let mut updated = self.document().clone();
            updated.update_stale_names();
            self.become_like("Update the names", &updated);
        }
    }

    /// Mends the references to a missing asset. A file of the project at `root` takes its place in them, and any other is copied in.
    pub fn locate(&mut self, missing: &AssetPath, file: &Path, root: Option<&Path>) -> Result<()> {
        let kind = |name: &str| backlot_document::AssetKind::of(name).map(|(kind, _)| kind);
        let wanted = kind(missing.as_str()).ok_or_else(|| Error::new(missing, "no kind of asset has such a name"))?;
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        if kind(&name) != Some(wanted) {
            return Err(Error::new(
                file.display(),
                format!(
                    "this is no {}; choose a {} file",
                    wanted.noun(),
                    wanted.endings().join(" or ")
                ),
            ));
        }
        let within = || {
            AssetPath::try_from(
                file.canonicalize()
                    .ok()?
                    .strip_prefix(root?.canonicalize().ok()?)
                    .ok()?
                    .to_str()?
                    .to_owned(),
            )
            .ok()
        };
        let (path, patches) = match within().filter(|path| self.document().asset(path).is_some()) {
            Some(path) => (path, Vec::new()),
            None => {
                let document = self.document();
                let ending = backlot_document::AssetKind::of(&name).map_or("", |(_, ending)| ending);
                let path = if ending == missing.ending() {
                    missing.clone()
                } else {
                    document.free_path(missing.folder(), missing.stem(), ending)
                };
                // It is read where it lies, with the settings or the regions beside it.
                let settings: Files = Document::new("").to_files();
                let read = |wanted: &str| {
                    // A scene names the files of its regions from the top of its project.
                    let mut places = file.ancestors().skip(1).map(|folder| folder.join(wanted));
                    let place = places
                        .find(|place| place.is_file())
                        .unwrap_or_else(|| file.with_file_name(wanted));
                    settings
                        .get(wanted)
                        .cloned()
                        .map_or_else(|| Ok(limits::read_file(&place)?.into()), Ok)
                };
                let names = [name.to_string(), format!("{name}.json")]
                    .into_iter()
                    .filter(|candidate| file.with_file_name(candidate).exists());
                let found = Document::read(&Vec::from_iter(names), &read)?;
                backlot_import::read_models(&found);
                let unreadable = || {
                    found
                        .damaged()
                        .first()
                        .cloned()
                        .unwrap_or(Error::new(file.display(), "no such file"))
                };
                let patch = Patch::put_asset(&path, found.assets().next().ok_or_else(unreadable)?.1.clone());
                (path, vec![patch])
            }
        };
        let rename = Rename::new(Renamed::Asset, missing.as_str(), path.as_str());
        self.rename_everywhere(format!("Locate {}", missing.file_name()), rename, |document| {
            for mut patch in patches {
                document.apply(&mut patch);
            }
        });
        Ok(())
    }
}
