//! Changes to the project's assets: new scenes and tile sets, slicing, renaming, deleting and importing.

use crate::Editor;
use crate::templates::starter_scene;
use backlot_document::components::TileLayer;
use backlot_document::{
    Asset, AssetKind, AssetPath, Document, Entity, FieldKind, Grid, ImageSettings, Patch, Scene, SceneKind, Settings,
    TileSet,
};
use backlot_import::Imported;
use std::sync::Arc;

fn with_name(asset: &Asset, name: &str) -> Asset {
    let mut asset = asset.clone();
    match &mut asset {
        Asset::Scene(scene) => name.clone_into(&mut Arc::make_mut(scene).properties.name),
        Asset::TileSet(set) => name.clone_into(&mut Arc::make_mut(set).name),
        Asset::Material(material) => name.clone_into(&mut Arc::make_mut(material).name),
        Asset::Clip(clip) => name.clone_into(&mut Arc::make_mut(clip).name),
        Asset::Machine(machine) => name.clone_into(&mut Arc::make_mut(machine).name),
        Asset::Image(_) | Asset::Model(_) | Asset::Blob(_) => {}
    }
    asset
}

/// A clip with each key that is the path of an asset, and each track of a script or a shader, passed through `rewrite`.
fn keys_redirected(document: &Document, mut asset: Asset, rewrite: impl Fn(&mut AssetPath)) -> Asset {
    let Asset::Clip(clip) = &mut asset else { return asset };
    for track in Arc::make_mut(clip).tracks.iter_mut().filter(|track| AssetKind::of(&track.component).is_some()) {
        if let Ok(mut path) = AssetPath::try_from(track.component.clone()) {
            rewrite(&mut path);
            Arc::make_mut(track).component = path.into();
        }
    }
    let tracks = Arc::make_mut(clip).tracks.iter_mut().filter(|track| document.registry().names_assets(track));
    for word in tracks.flat_map(|track| &mut Arc::make_mut(track).keys).filter_map(|key| key.value.word.as_mut()) {
        if let Some(mut path) = word.as_str().and_then(|text| text.to_owned().try_into().ok()) {
            rewrite(&mut path);
            *word = Arc::new(path.as_str().into());
        }
    }
    asset
}

fn start_in(document: &Document, scene: Option<AssetPath>) -> Patch {
    Patch::Settings(Arc::new(Settings { start_scene: scene, ..document.settings().clone() }))
}

impl Editor {
    /// A patch that adds an asset under a free name and path.
    pub(crate) fn new_asset(&self, name: &str, asset: &Asset) -> (AssetPath, Patch) {
        let (kind, name) = (asset.kind(), self.document().free_name(asset.kind(), name));
        let path = self.document().free_path(kind.folder(), &name, kind.endings()[0]);
        (path.clone(), Patch::put_asset(&path, with_name(asset, &name)))
    }

    pub(crate) fn new_scene(&mut self, kind: SceneKind) {
        let scene = starter_scene("", kind, self.art_scale(), &mut self.ids);
        self.add_scene("New scene", "Level 1", scene);
    }

    pub fn duplicate_scene(&mut self, path: &AssetPath) {
        if let Some(scene) = self.document().scene(path).cloned() {
            let name = &scene.properties.name;
            self.add_scene(&format!("Duplicate {name}"), name, Scene::clone(&scene));
        }
    }

    fn add_scene(&mut self, label: &str, name: &str, scene: Scene) {
        let (path, patch) = self.new_asset(name, &Asset::Scene(Arc::new(scene)));
        let start =
            self.document().settings().start_scene.is_none().then(|| start_in(self.document(), Some(path.clone())));
        self.apply(label, [patch].into_iter().chain(start).collect());
        self.open_scene(&path);
    }

    pub fn make_start_scene(&mut self, path: &AssetPath) {
        self.apply("Change the start scene", vec![start_in(self.document(), Some(path.clone()))]);
    }

    /// Makes a tile set and puts it in the palette. A selected layer that is still empty takes its tile size.
    pub fn new_tile_set(&mut self, name: &str, image: &AssetPath, grid: Grid) -> AssetPath {
        self.add_tile_set(name, Arc::new(TileSet { image: Some(image.clone()), grid, ..TileSet::default() }))
    }

    pub(super) fn add_tile_set(&mut self, name: &str, set: Arc<TileSet>) -> AssetPath {
        let (grid, (path, patch)) = (set.grid, self.new_asset(name, &Asset::TileSet(set)));
        let empty = |entity: &&Arc<Entity>| entity.has::<TileLayer>() && entity.tiles.is_empty();
        let first_set = self.document().paths(AssetKind::TileSet).next().is_none();
        let layers = self.scene().into_iter().flat_map(Scene::entities).filter(empty);
        let layers: Vec<_> =
            layers.map(|layer| layer.id).filter(|id| first_set || self.selection.contains(id)).collect();
        let (scale, adopting) = (self.art_scale(), if first_set { self.adopting(grid.size.y) } else { Vec::new() });
        self.preview(adopting);
        let mut patches = self.changed(&layers, |entity| {
            entity.set(TileLayer { cell_size: grid.size, ..entity.get().cloned().unwrap_or_default() });
        });
        patches.push(patch);
        self.apply(format!("New tile set {name}"), patches);
        self.brush.show_set(&path, self.history.document());
        if scale != self.art_scale() {
            self.view.grid_size = grid.size.min_element();
            self.view.eyes.clear();
            self.notice =
                Some(format!("A metre is now {} pixels; cameras, speeds and gravity are scaled to suit", grid.size.y));
        }
        path
    }

    /// Shows a change to a tile set. A gesture is then open.
    pub fn preview_tile_set(&mut self, path: &AssetPath, edit: impl FnOnce(&mut TileSet)) {
        if let Some(mut set) = self.document().tile_set(path).cloned() {
            edit(Arc::make_mut(&mut set));
            self.preview(vec![Patch::put_asset(path, Asset::TileSet(set))]);
        }
    }

    /// Shows a new state of a material or a model. A gesture is then open.
    pub fn preview_asset(&mut self, path: &AssetPath, asset: Asset) {
        self.preview(vec![Patch::put_asset(path, asset)]);
    }

    /// Cuts an image into frames, or with `None` makes it whole again.
    pub fn slice(&mut self, path: &AssetPath, grid: Option<Grid>) {
        if let Some(image) = self.document().image(path) {
            let image = image.with_settings(ImageSettings { grid, ..image.settings().clone() });
            self.apply(format!("Slice {}", path.file_name()), vec![Patch::put_asset(path, Asset::Image(image))]);
        }
    }

    /// Renames an asset and its file, and rewrites every reference to it. Returns its new path.
    pub fn rename_asset(&mut self, old: &AssetPath, name: &str) -> Option<AssetPath> {
        let document = self.document();
        let asset = document.asset(old).filter(|asset| !name.trim().is_empty() && asset.name(old) != name)?;
        // Each rig has an "Idle" of its own.
        let name =
            if asset.kind() == AssetKind::Clip { name.to_owned() } else { document.free_name(asset.kind(), name) };
        let new = Some(AssetPath::for_name(old.folder(), &name, old.ending())).filter(|new| new == old);
        let new = new.unwrap_or_else(|| document.free_path(old.folder(), &name, old.ending()));
        // The renamed asset may itself hold references, so the patches are tried on a copy.
        let mut patches = self.redirecting(old, &new);
        let mut trial = document.clone();
        patches.iter().for_each(|patch| trial.apply(&mut patch.clone()));
        patches.push(Patch::Asset { path: old.clone(), asset: None });
        patches.push(Patch::put_asset(&new, with_name(trial.asset(old)?, &name)));
        self.brush.rename_set(old, &new);
        self.placing.piece.iter_mut().filter(|piece| *piece == old).for_each(|piece| piece.clone_from(&new));
        self.apply(format!("Rename to {name}"), patches);
        Some(new)
    }

    /// Patches that make every reference to one asset lead to another.
    pub(super) fn redirecting(&self, old: &AssetPath, new: &AssetPath) -> Vec<Patch> {
        let document = self.document();
        let is_old = |path: &AssetPath| document.locate(path).map_or(path, |(found, _)| found) == old;
        let rewrite = |path: &mut AssetPath| *path = if is_old(path) { new.clone() } else { path.clone() };

        let mut patches = self.changed_everywhere(|entity| {
            entity.tiles.sets_mut().iter_mut().for_each(rewrite);
            entity.redirect(
                document.registry(),
                |kind| matches!(kind, FieldKind::Asset(_)),
                |text| text.to_owned().try_into().is_ok_and(|path| is_old(&path)).then(|| new.as_str().into()),
            );
        });
        let rewritten = document
            .assets()
            .map(|(path, asset)| (path, asset, keys_redirected(document, asset.redirected(rewrite), rewrite)));
        let rewritten = rewritten.filter(|(_, old, new)| old.kind() != AssetKind::Scene && *old != new);
        patches.extend(rewritten.map(|(path, _, new)| Patch::put_asset(path, new)));
        let mut settings = document.settings().clone();
        settings
            .start_scene
            .iter_mut()
            .chain(&mut settings.network_scene)
            .chain(&mut settings.icon)
            .chain(settings.stamps.iter_mut().flat_map(|stamp| stamp.sets_mut()))
            .for_each(rewrite);
        for conflict in settings.conflicts.iter_mut().filter(|own| own.asset().as_ref() == Some(old)) {
            conflict.file = conflict.file.replacen(old.as_str(), new.as_str(), 1);
        }
        patches.extend((settings != *document.settings()).then(|| Patch::Settings(Arc::new(settings))));
        patches
    }

    /// The other assets that refer to one.
    pub fn users_of(&self, path: &AssetPath) -> Vec<AssetPath> {
        let uses =
            |(other, asset): &(&AssetPath, &Asset)| *other != path && self.document().references(asset).contains(path);
        self.document().assets().filter(uses).map(|(user, _)| user.clone()).collect()
    }

    /// What referred to it is listed in Problems. Deleting the start scene makes another the start.
    pub fn delete_asset(&mut self, path: &AssetPath) {
        let document = self.document();
        let mut patches = vec![Patch::Asset { path: path.clone(), asset: None }];
        if document.settings().start_scene.as_ref() == Some(path) {
            patches.push(start_in(
                document,
                document
                    .scenes()
                    .filter(|(other, _)| *other != path)
                    .min_by_key(|(_, scene)| scene.properties.root.is_some())
                    .map(|(other, _)| other.clone()),
            ));
        }
        self.apply(format!("Delete {}", path.file_name()), patches);
    }

    /// Adds what an import read as one undo step, and shows its first scene.
    pub fn add_imported(&mut self, file_name: &str, imported: &Imported) {
        self.stop();
        self.apply(format!("Import {file_name}"), imported.patches.clone());
        if let Some(scene) = imported.scenes.first() {
            self.open_scene(scene);
        }
    }
}
