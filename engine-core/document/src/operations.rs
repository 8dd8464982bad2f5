//! The methods of [`Document`] whose work the folders above `project` do. Those call each other's functions, and
//! never these, so that their imports show what depends on what.

use crate::assets::Asset;
use crate::base::{AssetPath, IdSource, Result};
use crate::files::{from_files, read_document, to_files};
use crate::merge::{merge_documents, resolve};
use crate::project::{Conflict, Document, Rename, Side};
use crate::references::{
    Reference, Visitor, each_reference, hides_action, missing_assets, names_in_use, referenced_assets, rewrite,
};
use crate::rename::{
    Move, MoveError, folders, follow, moved, replaced, rewrite_expanded, update_stale_names, with_folder,
};
use crate::scene::{Entity, FieldKind, Scene};
use crate::search::{Match, find_text, unused_assets, used_part, uses_of};
use crate::storage::{Files, ReadWith};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

impl Document {
    /// Fails if any file cannot be read.
    pub fn from_files(files: &Files) -> Result<Self> {
        from_files(files)
    }

    /// The settings, and the assets that `names` lists in their order, from wherever `read` finds a file by its path.
    pub fn read(names: &[String], read: &(dyn Fn(&str) -> Result<Arc<[u8]>> + Sync)) -> Result<Self> {
        read_document(&ReadWith(read), names)
    }

    /// Every file of the project in its canonical form.
    pub fn to_files(&self) -> Files {
        to_files(self)
    }

    /// Calls `found` with each reference of the wanted kinds in an asset.
    pub fn each_reference(&self, asset: &Asset, wanted: impl Fn(&FieldKind) -> bool, found: impl FnMut(Reference)) {
        each_reference(self, asset, wanted, found);
    }

    /// The assets that an asset refers to directly. Those that it names by their paths need not exist.
    pub fn references(&self, asset: &Asset) -> BTreeSet<AssetPath> {
        referenced_assets(self, asset)
    }

    /// Every place outside some assets that refers to one of them.
    pub fn uses_of(&self, assets: &BTreeSet<AssetPath>) -> Vec<Match> {
        uses_of(self, assets)
    }

    /// The assets that neither the settings nor any level leads to, and that no script or table names.
    pub fn unused(&self) -> BTreeSet<AssetPath> {
        unused_assets(self)
    }

    /// The names, values and lines that hold a text, in any letter case.
    pub fn find_text(&self, text: &str) -> Vec<Match> {
        find_text(self, text)
    }

    /// The folders that hold assets, and those that were made to. Their paths have no closing `/`.
    pub fn folders(&self) -> BTreeSet<AssetPath> {
        folders(self)
    }

    /// What the settings' `folders` are to be once another has been made.
    pub fn folders_with(&self, folder: &AssetPath) -> std::result::Result<Vec<AssetPath>, MoveError> {
        with_folder(self, folder)
    }

    /// The same project with some assets and folders at other paths, and all references following them.
    pub fn moved(&self, moves: &[Move], ids: &mut IdSource) -> std::result::Result<Self, MoveError> {
        moved(self, moves, ids)
    }

    /// The same project with the uses of each key leading to its value.
    #[must_use]
    pub fn replaced(&self, replacements: &BTreeMap<AssetPath, AssetPath>) -> Self {
        replaced(self, replacements)
    }

    /// What is referred to, and is not there.
    pub fn missing(&self) -> BTreeSet<AssetPath> {
        missing_assets(self)
    }

    /// What an export holds: the same project without the assets that its game does not need.
    #[must_use]
    pub fn used(&self) -> Self {
        used_part(self)
    }

    /// Every text that its players may read, once.
    pub fn player_texts(&self) -> Vec<crate::search::PlayerText> {
        crate::search::player_texts(self)
    }

    /// The names in use for a kind of field that has no list of its own: variables, parameters, messages, buses or slots.
    pub fn names(&self, kind: &FieldKind) -> BTreeSet<String> {
        names_in_use(self, kind)
    }

    /// Whether a condition on this name reads something other than an input action.
    pub fn hides_action(&self, name: &str) -> bool {
        hides_action(self, name)
    }

    /// Passes the settings and every asset through a visitor.
    pub fn rewrite(&mut self, visitor: &mut Visitor) {
        rewrite(self, visitor);
    }

    /// Changes entities as they are with their prefabs expanded, for names that mean something only beside other fields.
    pub fn rewrite_expanded(&mut self, change: impl FnMut(&AssetPath, &Scene, &Entity) -> Option<Entity>) {
        rewrite_expanded(self, change);
    }

    /// Makes all references follow something that has its new name here, and had its old one in `before`.
    pub fn follow(&mut self, rename: &Rename, before: &Document) {
        follow(self, rename, before);
    }

    /// The same for a declared variable, which is known by its id. What means another of the old name stays as it is.
    pub fn follow_variable(&mut self, rename: &Rename, scope: crate::VariableScope, id: Option<crate::Id>) {
        crate::rename::follow_variable(self, rename, scope, id);
    }

    /// Gives their present names to the references that a merge has brought from before a rename.
    pub fn update_stale_names(&mut self) {
        update_stale_names(self);
    }

    /// Ours with what theirs has changed since the base, and notes on what no conflict could be kept for.
    pub fn merge(base: &Self, ours: &Self, theirs: &Self) -> (Self, Vec<String>) {
        merge_documents(base, ours, theirs)
    }

    /// The same with one side's values for some conflicts. Where that value has no place any more, the conflict stays; and choosing
    /// mine then leaves things as they are.
    #[must_use]
    pub fn resolved(&self, chosen: &[Conflict], side: Side) -> Self {
        resolve(self, chosen, side)
    }
}
