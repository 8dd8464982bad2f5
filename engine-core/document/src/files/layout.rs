//! Which of a layer's cells lie in the scene's file, and which in files of their own.
//!
//! Git asks no merge driver about a file that one side has deleted, or that it takes for a renamed one. So the place of
//! a region decides where it is stored, and not the size of the layer; a region's file is never renamed; and one whose
//! cells are erased stays, empty. The scene lists each file with a revision, so that painting is a change to the scene
//! and conflicts with deleting the layer.

use crate::base::{AssetKind, AssetPath, Error, Id, ParseError, REGIONS_ENDING, TilesError, is_region, regions_folder};
use crate::project::Document;
use crate::scene::{Entity, Scene};
use crate::tiles::{REGION, Region, parse_place, place_text};
use glam::IVec2;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

/// Where the files of new regions go.
pub(super) const FOLDER: &str = "layers.tiles/";

/// Where a region lies. Places sort as a layer's regions do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    row: i32,
    column: i32,
}

impl Place {
    pub(crate) fn of(cell: IVec2) -> Self {
        Self {
            row: cell.y.div_euclid(REGION),
            column: cell.x.div_euclid(REGION),
        }
    }

    pub(crate) fn origin(self) -> IVec2 {
        IVec2::new(self.column, self.row) * REGION
    }

    /// The four regions that meet at the origin hold most levels whole.
    fn is_central(self) -> bool {
        (-1..=0).contains(&self.row) && (-1..=0).contains(&self.column)
    }

    pub(super) fn of_file(name: &str) -> Option<Self> {
        let place = name.rsplit('/').next()?.strip_suffix(".json")?.replace('_', ",");
        parse_place(&place, REGION).ok().map(Self::of)
    }

    pub(super) fn file_name(self) -> String {
        format!("{}_{}.json", self.column, self.row)
    }
}

/// A line of a layer's `regions`, such as `3,0 9f41c2aa layers.tiles/…/3_0.json`. Format 1 has only the place.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Listing {
    pub place: Place,
    /// Differs whenever the cells do.
    pub revision: u32,
    /// With none, it lies where format 1 put it, in a folder that is named after the scene.
    pub file: Option<AssetPath>,
}

impl Listing {
    pub(crate) fn parse(text: &str) -> Result<Self, TilesError> {
        let mut words = text.trim().splitn(3, ' ');
        let place = Place::of(parse_place(words.next().unwrap_or_default(), REGION)?);
        let Ok(revision) = u32::from_str_radix(words.next().unwrap_or("0"), 16) else {
            return Err(ParseError::Region(text.to_owned()).into());
        };
        let Some(file) = words.next() else {
            return Ok(Self {
                place,
                revision,
                file: None,
            });
        };
        let file = AssetPath::try_from(file.to_owned())?;
        if !is_region(file.as_str()) {
            return Err(TilesError::NotARegion { file: file.into() });
        }
        Ok(Self {
            place,
            revision,
            file: Some(file),
        })
    }
}

impl fmt::Display for Listing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&place_text(self.place.origin() / REGION))?;
        match &self.file {
            Some(file) => write!(f, " {:08x} {file}", self.revision),
            None if self.revision != 0 => write!(f, " {:08x}", self.revision),
            None => Ok(()),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct RegionFile {
    pub name: String,
    pub revision: u32,
    /// Why it could not be read. It is then left alone until something is painted there.
    pub fault: Option<Error>,
}

/// Where the cells of one layer are stored.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct LayerLayout {
    pub(super) files: BTreeMap<Place, RegionFile>,
    /// The regions that format 1 put in the scene's file. They stay there, central or not.
    pub(super) inline: BTreeSet<Place>,
    /// Where format 1 would look for its files.
    pub(super) named_folder: String,
}

impl LayerLayout {
    pub(super) fn has_file_for(&self, cell: IVec2) -> bool {
        self.files.contains_key(&Place::of(cell))
    }

    pub(super) fn listings(&self) -> impl Iterator<Item = Listing> {
        self.files.iter().map(|(place, file)| {
            let is_implied = file.name == format!("{}{}", self.named_folder, place.file_name());
            let name = if is_implied {
                None
            } else {
                file.name.clone().try_into().ok()
            };
            Listing {
                place: *place,
                revision: file.revision,
                file: name,
            }
        })
    }

    /// Gives each new region its home, and each changed one its revision. `saved` is the layer as it was last stored.
    fn follow(&mut self, scene: Id, layer: &Entity, saved: Option<&Entity>) {
        for place in layer.tiles.regions().map(|(origin, _)| Place::of(origin)) {
            if !place.is_central() && !self.inline.contains(&place) {
                let name = format!("{FOLDER}{scene}-{}/{}", layer.id, place.file_name());
                self.files.entry(place).or_insert(RegionFile {
                    name,
                    revision: 0,
                    fault: None,
                });
            }
        }
        for (place, file) in &mut self.files {
            let region = layer.tiles.region(place.origin());
            let is_new = file.revision == 0 && file.name.starts_with(FOLDER);
            if is_new || saved.is_none_or(|saved| saved.tiles.region(place.origin()) != region) {
                file.revision = revision(region);
            }
            if region.is_some() {
                file.fault = None;
            }
        }
    }
}

fn revision(region: Option<&Arc<Region>>) -> u32 {
    let mut hash = xxhash_rust::xxh3::Xxh3::new();
    for (at, chunk) in region.iter().flat_map(|region| region.chunks()) {
        hash.update(&[at.x as u8, at.y as u8]);
        hash.update(&chunk.to_bytes());
    }
    (hash.digest() as u32).max(1)
}

/// By the ids of the layers.
pub(crate) type SceneLayout = BTreeMap<Id, LayerLayout>;

/// By the ids of the scenes. It remembers layers that have been deleted, since Undo may bring them back.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layout(BTreeMap<Id, Arc<SceneLayout>>);

impl Layout {
    pub(super) fn of(&self, scene: &Scene) -> Arc<SceneLayout> {
        self.0.get(&scene.id()).cloned().unwrap_or_default()
    }

    pub(super) fn set(&mut self, scene: &Scene, layout: SceneLayout) {
        self.0.insert(scene.id(), Arc::new(layout));
    }

    /// How `document` is to be stored, if `saved` is stored like this.
    pub(crate) fn following(&self, saved: &Document, document: &Document) -> Self {
        let mut layout = self.clone();
        let saved_scenes: BTreeMap<Id, &Arc<Scene>> = saved.scenes().map(|(_, scene)| (scene.id(), scene)).collect();
        for (path, scene) in document.scenes() {
            let saved = saved_scenes.get(&scene.id());
            let mut layers = SceneLayout::clone(&self.of(scene));
            for layer in scene.entities() {
                if layers.contains_key(&layer.id) || layer.tiles.regions().next().is_some() {
                    let stored = layers.entry(layer.id).or_default();
                    stored.named_folder = named_folder(path, layer.id);
                    stored.follow(
                        scene.id(),
                        layer,
                        saved.and_then(|saved| saved.get(layer.id)).map(|old| &**old),
                    );
                }
            }
            layout.set(scene, layers);
        }
        layout
    }

    pub(super) fn files<'a>(
        &'a self,
        scene: &'a Scene,
    ) -> impl Iterator<Item = (&'a Arc<Entity>, Place, &'a RegionFile)> {
        let layouts = self.0.get(&scene.id()).into_iter().flat_map(|layers| layers.iter());
        let layers = layouts.filter_map(|(id, layout)| Some((scene.get(*id)?, layout)));
        layers.flat_map(|(layer, layout)| layout.files.iter().map(move |(place, file)| (layer, *place, file)))
    }

    pub(crate) fn file_names<'a>(&'a self, scene: &'a Scene) -> impl Iterator<Item = &'a String> {
        self.files(scene).map(|(_, _, file)| &file.name)
    }

    /// Why some of a scene's files could not be read, each with the file's name.
    pub(crate) fn faults<'a>(&'a self, scene: &'a Scene) -> impl Iterator<Item = (&'a String, &'a Error)> {
        self.files(scene)
            .filter_map(|(_, _, file)| Some((&file.name, file.fault.as_ref()?)))
    }
}

pub(super) fn named_folder(scene: &AssetPath, layer: Id) -> String {
    format!("{}{}{REGIONS_ENDING}/{layer}/", scene.folder(), scene.stem())
}

/// The key that marks a region's file from format 1 whose layer has been deleted.
pub(crate) const DELETED: &str = "deleted";

/// The scene and the layer that a region's file was written for, if the project has them.
pub(crate) fn layer_of<'a>(document: &'a Document, file: &str) -> Option<(&'a AssetPath, Id)> {
    let folder = regions_folder(file)?;
    let layer_folder = file.rsplit('/').nth(1)?;
    let (path, scene, layer) = match layer_folder.split_once('-') {
        Some((scene_id, layer)) => {
            let scene_id = Id::try_from(scene_id.to_owned()).ok()?;
            let (path, scene) = document.scenes().find(|(_, scene)| scene.id() == scene_id)?;
            (path, scene, layer)
        }
        None => {
            let stem = folder.strip_suffix(REGIONS_ENDING)?;
            let wanted = format!("{stem}{}", AssetKind::Scene.endings()[0]);
            let (path, scene) = document.scenes().find(|(path, _)| path.as_str() == wanted)?;
            (path, scene, layer_folder)
        }
    };
    let layer = Id::try_from(layer.to_owned()).ok()?;
    Some((path, scene.get(layer)?.id))
}
