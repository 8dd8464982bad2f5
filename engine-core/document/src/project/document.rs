//! The document: all that the author made. Only patches change it.

use super::conflict::Conflict;
use super::identity::{NewIds, tell_scenes_apart};
use super::patch::Patch;
use super::renames::{PastRename, Rename, Renamed};
use super::settings::Settings;
use crate::assets::{Animation, Asset, Blob, Image, Link, Machine, Material, Model, PixelRect, RuleGroup, TileSet};
use crate::base::{
    AssetKind, AssetPath, Cause, Error, Id, PROJECT_FILE, Result, from_value, json, names, owner, to_value, unique_name,
};
use crate::components::{Animator, Rule, Rules};
use crate::scene::{Entity, Registry, Scene};
use crate::tiles::TileId;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// Cheap to clone: a clone shares every asset until one side changes it.
#[derive(Clone, Debug, PartialEq)]
pub struct Document {
    pub(crate) settings: Arc<Settings>,
    pub(crate) assets: BTreeMap<AssetPath, Asset>,
    pub(crate) registry: Arc<Registry>,
    pub(crate) damaged: Arc<[Error]>,
}

impl Document {
    /// A project with no assets.
    pub fn new(name: impl Into<String>) -> Self {
        let settings = Settings {
            name: name.into(),
            ..Settings::default()
        };
        Self::from_parts(Arc::new(settings), BTreeMap::new())
    }

    /// The same as a game of its own, which shares saved games with no other.
    #[must_use]
    pub fn with_id(mut self, id: Id) -> Self {
        let settings = Arc::make_mut(&mut self.settings);
        settings.id = Some(id);
        settings.former_saves.clear();
        self
    }

    pub(crate) fn from_parts(settings: Arc<Settings>, mut assets: BTreeMap<AssetPath, Asset>) -> Self {
        tell_scenes_apart(&mut assets);
        Self {
            registry: Arc::new(registry_of(&settings, &assets)),
            settings,
            assets,
            damaged: Arc::default(),
        }
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Why some of the project's files could not be read. Their assets are absent, or as they were when last readable.
    pub fn damaged(&self) -> &[Error] {
        &self.damaged
    }

    /// Why an asset cannot be read, if it is among those.
    pub fn damage_of(&self, path: &AssetPath) -> Option<&Error> {
        self.damaged
            .iter()
            .find(|error| names::same(&owner(&error.file), path.as_str()))
    }

    /// Takes over another's list of damaged files. It tells of the disk, so no patch changes it.
    pub fn take_damage(&mut self, other: &Self) {
        self.damaged = other.damaged.clone();
    }

    /// The components that this project can use.
    pub fn registry(&self) -> &Arc<Registry> {
        &self.registry
    }

    pub fn assets(&self) -> impl Iterator<Item = (&AssetPath, &Asset)> {
        self.assets.iter()
    }

    /// The path under which an asset is really kept. A reference that differs from it only in letter case or in the spelling of accents finds
    /// it, as it would on Windows.
    pub fn locate(&self, path: &AssetPath) -> Option<(&AssetPath, &Asset)> {
        self.assets.get_key_value(path).or_else(|| {
            self.assets
                .iter()
                .find(|(known, _)| names::same(known.as_str(), path.as_str()))
        })
    }

    pub fn asset(&self, path: &AssetPath) -> Option<&Asset> {
        self.locate(path).map(|(_, asset)| asset)
    }

    pub fn scene(&self, path: &AssetPath) -> Option<&Arc<Scene>> {
        match self.asset(path)? {
            Asset::Scene(scene) => Some(scene),
            _ => None,
        }
    }

    pub fn tile_set(&self, path: &AssetPath) -> Option<&Arc<TileSet>> {
        match self.asset(path)? {
            Asset::TileSet(set) => Some(set),
            _ => None,
        }
    }

    pub fn image(&self, path: &AssetPath) -> Option<&Image> {
        match self.asset(path)? {
            Asset::Image(image) => Some(image),
            _ => None,
        }
    }

    pub fn model(&self, path: &AssetPath) -> Option<&Model> {
        match self.asset(path)? {
            Asset::Model(model) => Some(model),
            _ => None,
        }
    }

    pub fn material(&self, path: &AssetPath) -> Option<&Arc<Material>> {
        match self.asset(path)? {
            Asset::Material(material) => Some(material),
            _ => None,
        }
    }

    pub fn clip(&self, path: &AssetPath) -> Option<&Arc<Animation>> {
        match self.asset(path)? {
            Asset::Clip(clip) => Some(clip),
            _ => None,
        }
    }

    pub fn machine(&self, path: &AssetPath) -> Option<&Arc<Machine>> {
        match self.asset(path)? {
            Asset::Machine(machine) => Some(machine),
            _ => None,
        }
    }

    pub fn rule_group(&self, path: &AssetPath) -> Option<&Arc<RuleGroup>> {
        match self.asset(path)? {
            Asset::RuleGroup(group) => Some(group),
            _ => None,
        }
    }

    /// The rules that an entity plays by: its own and those of its groups, but for those that are turned off.
    pub fn rules_of<'a>(&'a self, entity: &'a Entity) -> impl Iterator<Item = &'a Rule> {
        let listed = entity.get::<Rules>().into_iter().flat_map(|rules| &rules.rules);
        let groups = entity.rule_groups().filter_map(|path| self.rule_group(&path));
        listed
            .chain(groups.flat_map(|group| &group.rules))
            .filter(|rule| !rule.off)
    }

    pub fn links(&self) -> impl Iterator<Item = (&AssetPath, &Arc<Link>)> {
        self.assets().filter_map(|(path, asset)| match asset {
            Asset::Link(link) => Some((path, link)),
            _ => None,
        })
    }

    /// That of the import which made an asset, or else of one that shares it.
    pub fn link_of(&self, asset: &AssetPath) -> Option<(&AssetPath, &Arc<Link>)> {
        let has_made_it = |link: &Link| link.assets.values().any(|made| made.path == *asset && !made.is_shared);
        self.links()
            .filter(|(_, link)| link.holds(asset))
            .min_by_key(|(_, link)| !has_made_it(link))
    }

    pub fn blob(&self, path: &AssetPath) -> Option<&Blob> {
        match self.asset(path)? {
            Asset::Blob(blob) => Some(blob),
            _ => None,
        }
    }

    /// An asset by its path, its file's name with or without the ending, or what the designer calls it, in any letter case.
    pub fn named(&self, kind: AssetKind, name: &str) -> Option<&AssetPath> {
        for (path, asset) in self.assets().filter(|(_, asset)| asset.kind() == kind) {
            let candidates = [path.as_str(), path.file_name(), path.stem(), asset.name(path)];
            if candidates.iter().any(|candidate| names::same(candidate, name)) {
                return Some(path);
            }
        }
        None
    }

    /// The clips of an Animator, each once: those that it lists, the one that it plays, and those of its states.
    pub fn clips_of<'a>(&'a self, animator: &'a Animator) -> Vec<&'a AssetPath> {
        let machines = animator.states.iter().filter_map(|path| self.machine(path));
        let in_states = machines.flat_map(|machine| machine.clips());
        let mut seen = BTreeSet::new();
        let mut clips = Vec::new();
        for path in animator.clips.iter().flatten().chain(&animator.clip).chain(in_states) {
            if let Some((path, Asset::Clip(_))) = self.locate(path)
                && seen.insert(path)
            {
                clips.push(path);
            }
        }
        clips
    }

    pub fn scenes(&self) -> impl Iterator<Item = (&AssetPath, &Arc<Scene>)> {
        self.assets().filter_map(|(path, asset)| match asset {
            Asset::Scene(scene) => Some((path, scene)),
            _ => None,
        })
    }

    pub fn paths(&self, kind: AssetKind) -> impl Iterator<Item = &AssetPath> {
        self.assets()
            .filter(move |(_, asset)| asset.kind() == kind)
            .map(|(path, _)| path)
    }

    /// The scene with this name or path, or with `None` the start scene.
    pub fn find_scene(&self, wanted: Option<&str>) -> Result<&AssetPath> {
        let start = self.settings.start_scene.as_ref();
        let damaged_scene = || {
            let is_a_scene = |error: &&Error| owner(&error.file).ends_with(AssetKind::Scene.endings()[0]);
            self.damaged.iter().find(is_a_scene)
        };
        match (wanted, start) {
            (Some(wanted), _) => {
                let found = self
                    .scene_named(|name| name == wanted)
                    .or_else(|| self.scene_named(|name| names::same(name, wanted)));
                found.ok_or_else(|| self.no_scene(wanted, damaged_scene()))
            }
            (None, Some(start)) => match self.locate(start) {
                Some((path, Asset::Scene(_))) => Ok(path),
                _ => Err(self.no_scene(start.as_str(), self.damage_of(start))),
            },
            (None, None) => {
                let first_level = self.scenes().min_by_key(|(_, scene)| scene.properties.root.is_some());
                first_level
                    .map(|(path, _)| path)
                    .ok_or_else(|| self.no_scene("", damaged_scene()))
            }
        }
    }

    fn scene_named(&self, is_wanted: impl Fn(&str) -> bool) -> Option<&AssetPath> {
        let (path, _) = self
            .scenes()
            .find(|(path, scene)| is_wanted(&scene.properties.name) || is_wanted(path.as_str()))?;
        Some(path)
    }

    /// Why a scene was not found: the `damage` of a file that may have been it, or else which scenes there are.
    fn no_scene(&self, wanted: &str, damage: Option<&Error>) -> Error {
        if let Some(error) = damage {
            return error.clone();
        }
        let levels = self.scenes().filter(|(_, scene)| scene.properties.root.is_none());
        let known: Vec<String> = levels.map(|(_, scene)| scene.properties.name.clone()).collect();
        if known.is_empty() {
            return Error::of(PROJECT_FILE, Cause::NoScenes);
        }
        Error::of(
            PROJECT_FILE,
            Cause::UnknownScene {
                wanted: wanted.to_owned(),
                known,
            },
        )
    }

    /// Whether the scene `outer` has an instance of `inner`, directly or inside other prefabs.
    pub fn nests(&self, outer: &AssetPath, inner: &AssetPath) -> bool {
        let mut seen = BTreeSet::new();
        let mut next = vec![outer];
        while let Some(path) = next.pop() {
            let Some(scene) = self.scene(path) else { continue };
            let instances = scene.entities().filter_map(|entity| entity.prefab.as_ref());
            let sources: BTreeSet<_> = instances.map(|instance| &instance.source).collect();
            for source in sources {
                if let Some((source, _)) = self.locate(source)
                    && seen.insert(source)
                {
                    next.push(source);
                }
            }
        }
        self.locate(inner).is_some_and(|(inner, _)| seen.contains(inner))
    }

    /// Those that wait for a choice. One whose asset or entity has been deleted does not.
    pub fn conflicts(&self) -> impl Iterator<Item = &Conflict> {
        self.settings
            .conflicts
            .iter()
            .filter(|conflict| match (conflict.asset(), conflict.entity()) {
                (Some(path), Some(id)) => self.scene(&path).is_some_and(|scene| scene.get(id).is_some()),
                (Some(path), None) => self.asset(&path).is_some(),
                (None, _) => true,
            })
    }

    /// Where the asset that had this path is now.
    pub fn present_path(&self, path: &AssetPath) -> AssetPath {
        if self.asset(path).is_some() {
            return path.clone();
        }
        let renamed = self.settings.last_name(&Renamed::Asset, path.as_str());
        AssetPath::try_from(renamed.to_owned()).unwrap_or_else(|_| path.clone())
    }

    /// Notes a rename for the saved games and input files that were made before it.
    pub fn remember(&mut self, id: Id, rename: Rename) {
        if rename.from != rename.to {
            Arc::make_mut(&mut self.settings)
                .renames
                .push(PastRename { id, rename });
        }
    }

    /// A path for a new asset that clashes with no other, on any file system.
    pub fn free_path(&self, folder: &str, name: &str, ending: &str) -> AssetPath {
        let first = AssetPath::for_name(folder, name, ending);
        // Leaves room for the number, which the limit on a file name's length would otherwise cut off.
        let stem: String = first.stem().chars().take(40).collect();
        let numbered = (2..).map(|number| AssetPath::for_name(folder, &format!("{stem} {number}"), ending));
        std::iter::once(first.clone())
            .chain(numbered)
            .find(|path| self.locate(path).is_none() && self.damage_of(path).is_none())
            .unwrap_or(first)
    }

    /// A name that no other asset of this kind has.
    pub fn free_name(&self, kind: AssetKind, wanted: &str) -> String {
        unique_name(wanted, |name| {
            self.assets()
                .any(|(path, asset)| asset.kind() == kind && asset.name(path) == name)
        })
    }

    /// The same game with a mod laid over it. The mod's assets take the places of those with their paths, and the settings that it
    /// has changed from the usual ones hold, but for those that say which game it is.
    #[must_use]
    pub fn with_mod(&self, over: &Self) -> Self {
        let ours = self.settings();
        let joined = from_value(json::joined(to_value(ours), json::changed_fields(over.settings())));
        let mut settings = Settings {
            id: ours.id,
            name: ours.name.clone(),
            former_saves: ours.former_saves.clone(),
            renames: ours.renames.clone(),
            ..joined.unwrap_or_else(|_| ours.clone())
        };
        add_lacking(&mut settings.actions, &ours.actions, |action| &action.name);
        add_lacking(&mut settings.components, &ours.components, |component| &component.name);
        let mut assets = self.assets.clone();
        for (path, asset) in over.assets() {
            let path = self.locate(path).map_or(path, |(located, _)| located);
            assets.insert(path.clone(), asset.clone());
        }
        Self::from_parts(Arc::new(settings), assets)
    }

    /// The settings and every asset but the scenes. A running world keeps this rather than a whole clone, which would
    /// make the next edit of each scene copy it.
    #[must_use]
    pub fn without_scenes(&self) -> Self {
        let assets = self.assets().filter(|(_, asset)| asset.kind() != AssetKind::Scene);
        Self {
            settings: self.settings.clone(),
            registry: self.registry.clone(),
            damaged: Arc::default(),
            assets: assets.map(|(path, asset)| (path.clone(), asset.clone())).collect(),
        }
    }

    /// Swaps the patch's value with the document's. A patch for a scene that does not exist does nothing.
    pub fn apply(&mut self, patch: &mut Patch) {
        patch.identify(&mut NewIds::Derived);
        match patch {
            Patch::Settings(settings) => {
                std::mem::swap(&mut self.settings, settings);
                if self.settings.components != settings.components {
                    self.rebuild_registry();
                }
            }
            Patch::Asset { path, asset } => {
                if let Some(Asset::Scene(new)) = asset {
                    while self
                        .scenes()
                        .any(|(other, scene)| other != path && scene.id() == new.id())
                    {
                        Arc::make_mut(new).properties.id = Some(new.id().named(path.as_str()));
                    }
                }
                *asset = match asset.take() {
                    Some(new) => self.assets.insert(path.clone(), new),
                    None => self.assets.remove(path),
                };
                if AssetKind::of(path.as_str()).is_some_and(|(kind, _)| kind.is_component()) {
                    self.rebuild_registry();
                }
            }
            Patch::SceneProperties { scene, properties } => {
                if let Some(scene) = self.scene_mut(scene) {
                    properties.id = properties.id.or(scene.properties.id);
                    std::mem::swap(&mut scene.properties, properties);
                }
            }
            Patch::Entity { scene, id, entity } => {
                if let Some(scene) = self.scene_mut(scene) {
                    *entity = scene.swap(*id, entity.take());
                }
            }
        }
    }

    /// Whether the document already holds the patch's value.
    pub fn holds(&self, patch: &Patch) -> bool {
        match patch {
            Patch::Settings(settings) => self.settings == *settings,
            Patch::Asset { path, asset } => self.assets.get(path) == asset.as_ref(),
            Patch::SceneProperties { scene, properties } => {
                self.scene(scene).is_some_and(|scene| scene.properties == *properties)
            }
            Patch::Entity { scene, id, entity } => {
                self.scene(scene).is_some_and(|scene| scene.get(*id) == entity.as_ref())
            }
        }
    }

    /// The patches that make it the same as another. It costs little if that began as a clone of this.
    pub fn patches_to(&self, other: &Self) -> Vec<Patch> {
        let mut patches = Vec::new();
        if self.settings != other.settings {
            patches.push(Patch::Settings(other.settings.clone()));
        }
        for path in self.assets.keys() {
            if !other.assets.contains_key(path) {
                patches.push(Patch::Asset {
                    path: path.clone(),
                    asset: None,
                });
            }
        }
        for (path, asset) in &other.assets {
            match (self.assets.get(path), asset) {
                (Some(Asset::Scene(old)), Asset::Scene(new)) if old.kind == new.kind => {
                    if old.properties != new.properties {
                        patches.push(Patch::SceneProperties {
                            scene: path.clone(),
                            properties: new.properties.clone(),
                        });
                    }
                    for id in old.differences(new) {
                        patches.push(Patch::Entity {
                            scene: path.clone(),
                            id,
                            entity: new.get(id).cloned(),
                        });
                    }
                }
                (old, _) if old != Some(asset) => patches.push(Patch::put_asset(path, asset.clone())),
                _ => {}
            }
        }
        patches
    }

    fn rebuild_registry(&mut self) {
        self.registry = Arc::new(registry_of(&self.settings, &self.assets));
    }

    fn scene_mut(&mut self, path: &AssetPath) -> Option<&mut Scene> {
        match self.assets.get_mut(path)? {
            Asset::Scene(scene) => Some(Arc::make_mut(scene)),
            _ => None,
        }
    }
}

/// Adds the `others` whose names a list lacks.
fn add_lacking<T: Clone>(list: &mut Vec<T>, others: &[T], name: impl Fn(&T) -> &String) {
    let is_lacking = |other: &&T| list.iter().all(|item| name(item) != name(other));
    let lacking: Vec<T> = others.iter().filter(is_lacking).cloned().collect();
    list.extend(lacking);
}

impl TileSet {
    /// The image that shows a tile, and where on it. `None` if the image is missing or has no such tile.
    pub fn picture<'a>(&self, id: TileId, document: &'a Document) -> Option<(&'a Image, PixelRect)> {
        let tile = self.tile(id);
        if let Some(path) = &tile.image {
            let image = document.image(path)?;
            return Some((image, tile.crop.unwrap_or(PixelRect::whole(image.size()?))));
        }
        let image = document.image(self.image.as_ref()?)?;
        Some((image, self.grid.cell(id.place(), image.size()?)?))
    }
}

fn registry_of(settings: &Settings, assets: &BTreeMap<AssetPath, Asset>) -> Registry {
    let code = assets.iter().filter_map(|(path, asset)| match asset {
        Asset::Blob(blob) if blob.kind().is_code() => Some(blob.descriptor(path)),
        Asset::RuleGroup(group) => Some(group.descriptor(path)),
        _ => None,
    });
    Registry::with(&settings.components, code)
}
