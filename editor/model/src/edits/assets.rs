//! Changes to the project's assets: new scenes and tile sets, slicing, renaming, deleting and importing.

use crate::Editor;
use crate::templates::starter_scene;
use backlot_document::components::TileLayer;
use backlot_document::{
    Asset, AssetKind, AssetPath, Document, Entity, Grid, ImageSettings, Patch, Rename, Renamed, Scene, SceneKind,
    Settings, TileSet,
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

fn start_in(document: &Document, scene: Option<AssetPath>) -> Patch {
    Patch::Settings(Arc::new(Settings {
        start_scene: scene,
        ..document.settings().clone()
    }))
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

    fn add_scene(&mut self, label: &str, name: &str, mut scene: Scene) {
        scene.properties.id = None;
        let (path, patch) = self.new_asset(name, &Asset::Scene(Arc::new(scene)));
        let start = self
            .document()
            .settings()
            .start_scene
            .is_none()
            .then(|| start_in(self.document(), Some(path.clone())));
        self.apply(label, [patch].into_iter().chain(start).collect());
        self.open_scene(&path);
    }

    pub fn make_start_scene(&mut self, path: &AssetPath) {
        self.apply(
            "Change the start scene",
            vec![start_in(self.document(), Some(path.clone()))],
        );
    }

    /// Makes a tile set and puts it in the palette. A selected layer that is still empty takes its tile size.
    pub fn new_tile_set(&mut self, name: &str, image: &AssetPath, grid: Grid) -> AssetPath {
        self.add_tile_set(
            name,
            Arc::new(TileSet {
                image: Some(image.clone()),
                grid,
                ..TileSet::default()
            }),
        )
    }

    pub(super) fn add_tile_set(&mut self, name: &str, set: Arc<TileSet>) -> AssetPath {
        let (grid, (path, patch)) = (set.grid, self.new_asset(name, &Asset::TileSet(set)));
        let empty = |entity: &&Arc<Entity>| entity.has::<TileLayer>() && entity.tiles.is_empty();
        let first_set = self.document().paths(AssetKind::TileSet).next().is_none();
        let layers = self.scene().into_iter().flat_map(Scene::entities).filter(empty);
        let layers: Vec<_> = layers
            .map(|layer| layer.id)
            .filter(|id| first_set || self.selection.contains(id))
            .collect();
        let (scale, adopting) = (
            self.art_scale(),
            if first_set {
                self.adopting(grid.size.y)
            } else {
                Vec::new()
            },
        );
        self.preview(adopting);
        let mut patches = self.changed(&layers, |entity| {
            entity.set(TileLayer {
                cell_size: grid.size,
                ..entity.get().cloned().unwrap_or_default()
            });
        });
        patches.push(patch);
        self.apply(format!("New tile set {name}"), patches);
        self.brush.show_set(&path, self.history.document());
        if scale != self.art_scale() {
            self.view.grid_size = grid.size.min_element();
            self.view.eyes.clear();
            self.notice = Some(format!(
                "A metre is now {} pixels; cameras, speeds and gravity are scaled to suit",
                grid.size.y
            ));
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
            let image = image.with_settings(ImageSettings {
                grid,
                ..image.settings().clone()
            });
            self.apply(
                format!("Slice {}", path.file_name()),
                vec![Patch::put_asset(path, Asset::Image(image))],
            );
        }
    }

    /// Renames an asset and its file, and rewrites every reference to it. Returns its new path.
    pub fn rename_asset(&mut self, old: &AssetPath, name: &str) -> Option<AssetPath> {
        let document = self.document();
        let asset = document
            .asset(old)
            .filter(|asset| !name.trim().is_empty() && asset.name(old) != name)?;
        // Each rig has an "Idle" of its own.
        let name = if asset.kind() == AssetKind::Clip {
            name.to_owned()
        } else {
            document.free_name(asset.kind(), name)
        };
        let new = Some(AssetPath::for_name(old.folder(), &name, old.ending())).filter(|new| new == old);
        let new = new.unwrap_or_else(|| document.free_path(old.folder(), &name, old.ending()));
        let renamed = with_name(asset, &name);
        self.brush.rename_set(old, &new);
        if self.placing.piece.as_ref() == Some(old) {
            self.placing.piece = Some(new.clone());
        }
        let rename = Rename::new(Renamed::Asset, old.as_str(), new.as_str());
        self.rename_everywhere(format!("Rename to {name}"), rename, |document| {
            document.apply(&mut Patch::Asset {
                path: old.clone(),
                asset: None,
            });
            document.apply(&mut Patch::put_asset(&new, renamed));
        });
        Some(new)
    }

    /// The other assets that refer to one.
    pub fn users_of(&self, path: &AssetPath) -> Vec<AssetPath> {
        let uses =
            |(other, asset): &(&AssetPath, &Asset)| *other != path && self.document().references(asset).contains(path);
        self.document()
            .assets()
            .filter(uses)
            .map(|(user, _)| user.clone())
            .collect()
    }

    /// What referred to it is listed in Problems. Deleting the start scene makes another the start.
    pub fn delete_asset(&mut self, path: &AssetPath) {
        let document = self.document();
        let mut patches = vec![Patch::Asset {
            path: path.clone(),
            asset: None,
        }];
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
