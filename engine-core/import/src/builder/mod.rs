//! Gathers what an import adds: finds each asset a free path, and reuses one that the project already has.

pub(crate) mod fields;
mod imported;
pub(crate) mod missing;
pub(crate) mod placing;
mod tile_images;

pub use imported::{Imported, Options};

use crate::images::{self, sheet::Sheet};
use crate::{access, source};
use backlot_document::components::{Animator, Bone, Flipbook, Mesh, Sprite, Transform, Transform3d};
use backlot_document::{
    Animation, Asset, AssetKind, AssetPath, Blob, Document, Entity, Error, Id, Image, ImageSettings, Material, Model,
    NewIds, Patch, PixelRect, Result, Scene, Settings, TileSet, limits,
};
use missing::MissingImages;
use placing::{Identity, Placed, Wanted, key_of};
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

/// The name of the entity in a figure that takes its nodes to metres with y up.
pub const UNITS_ENTITY: &str = "File's units";

/// What an import needs to know of all the other formats.
pub(crate) trait KnownFormats {
    fn endings(&self) -> Vec<&str>;
    /// The bytes of an image for a file that a map or a model names as one.
    fn read_picture(&self, file: &Path) -> Result<Vec<u8>>;
}

pub(crate) struct Built {
    pub imported: Imported,
    /// The project with it.
    pub document: Document,
    pub placed: Placed,
}

/// What an [`Importer`](crate::Importer) adds its assets through.
pub struct Builder<'a> {
    /// The project with all that has been added so far.
    document: Document,
    imported: Imported,
    settings: Settings,
    missing: MissingImages,
    options: Options,
    formats: &'a dyn KnownFormats,
    /// As it was before.
    project: &'a Document,
    identity: &'a Identity,
    placed: Placed,
    /// How often each key has been asked for.
    keys: HashMap<String, u32>,
}

impl<'a> Builder<'a> {
    pub(crate) fn new(
        project: &'a Document,
        identity: &'a Identity,
        options: Options,
        formats: &'a dyn KnownFormats,
        missing: MissingImages,
    ) -> Self {
        Self {
            document: project.clone(),
            imported: Imported::default(),
            settings: project.settings().clone(),
            missing,
            options,
            formats,
            project,
            identity,
            placed: Placed::default(),
            keys: HashMap::new(),
        }
    }

    pub fn options(&self) -> Options {
        self.options
    }

    /// The project with all the assets that have been added so far.
    pub fn document(&self) -> &Document {
        &self.document
    }

    pub(crate) fn missing(&self) -> &MissingImages {
        &self.missing
    }

    /// The error for a file that is of no format that can be imported.
    pub fn unknown_format(&self, file: &Path) -> Error {
        let endings = self.formats.endings().join(", ");
        Error::new(
            file.display(),
            format!("this is not a file that Backlot imports, whose names end in {endings}"),
        )
    }

    /// Names the asset that the file has become.
    pub fn present(&mut self, asset: AssetPath) {
        self.imported.asset = Some(asset);
    }

    /// The same for an image. If the options ask for it, a scene shows that.
    pub fn present_picture(&mut self, file: &Path, image: AssetPath) {
        if self.options.scene_for_asset {
            let name = source::stem(file);
            let sprite = Sprite {
                image: Some(image.clone()),
                ..Sprite::default()
            };
            let mut entity = Entity::new(self.id_for("picture"), &name)
                .with(Transform::default())
                .with(sprite);
            if let Some(clip) = self
                .document
                .image(&image)
                .and_then(|image| image.settings().clips.first())
            {
                entity.set(Flipbook {
                    clip: clip.name.clone(),
                    ..Flipbook::default()
                });
            }
            let mut scene = Scene::new(name);
            scene.push(None, entity);
            self.scene(scene);
        }
        self.present(image);
    }

    /// Whether a new scene would save, and then be refused when the project is opened.
    pub(crate) fn has_too_deep_a_scene(&self) -> bool {
        let mut scenes = self.imported.scenes.iter().filter_map(|path| self.document.scene(path));
        scenes.any(|scene| {
            scene
                .entities()
                .any(|entity| scene.lineage(entity.id).nth(limits::DEPTH).is_some())
        })
    }

    pub(crate) fn finish(mut self) -> Built {
        self.settings.start_scene = self.settings.start_scene.or(self.imported.scenes.first().cloned());
        if self.settings != *self.document.settings() {
            let patch = Patch::Settings(Arc::new(self.settings));
            self.document.apply(&mut patch.clone());
            self.imported.patches.push(patch);
        }
        Built {
            imported: self.imported,
            document: self.document,
            placed: self.placed,
        }
    }

    /// The id of an entity, from what the source knows it by, such as "object 12". It is the same when the file is imported
    /// again, so that the designer's changes find it. Those with one key are told apart by their order.
    pub fn id_for(&mut self, key: &str) -> Id {
        let earlier = self.keys.entry(key.to_owned()).or_default();
        *earlier += 1;
        let key = format!("{key} #{earlier}");
        let id = self
            .identity
            .ids
            .get(&key)
            .copied()
            .unwrap_or_else(|| self.identity.link.named(&key));
        self.placed.ids.insert(key, id);
        id
    }

    pub fn warn(&mut self, file: &Path, message: impl std::fmt::Display) {
        let warning = format!("{}: {message}", file.file_name().unwrap_or_default().display());
        if !self.imported.warnings.contains(&warning) {
            self.imported.warnings.push(warning);
        }
    }

    fn put(&mut self, path: &AssetPath, asset: Asset) {
        let mut patch = Patch::put_asset(path, asset);
        patch.identify(&mut NewIds::Derived);
        self.document.apply(&mut patch.clone());
        self.imported
            .patches
            .retain(|earlier| earlier.change() != patch.change());
        self.imported.patches.push(patch);
    }

    /// A sound, font, script, shader or table. One that the project has already is not added again.
    pub fn blob(&mut self, name: &str, ending: &str, blob: Blob) -> AssetPath {
        let asset = Asset::Blob(blob);
        let usual = AssetPath::for_name(asset.kind().folder(), name, ending);
        let equal = (self.document.asset(&usual) == Some(&asset)).then_some(usual);
        self.place(Wanted {
            key: key_of(asset.kind(), name),
            name,
            ending,
            asset,
            equal,
        })
    }

    pub fn scene(&mut self, scene: Scene) -> AssetPath {
        let key = scene.properties.name.clone();
        self.scene_as(&key, scene)
    }

    /// The same for a scene that the source knows by more than its name, so that it is still found after a rename there.
    pub fn scene_as(&mut self, key: &str, mut scene: Scene) -> AssetPath {
        let key = key_of(AssetKind::Scene, key);
        let name = self.free_name(&key, AssetKind::Scene, &scene.properties.name);
        scene.properties.name.clone_from(&name);
        scene.properties.id = Some(self.id_for(&key));
        let path = self.place(Wanted {
            key,
            name: &name,
            ending: AssetKind::Scene.endings()[0],
            asset: Asset::Scene(Arc::new(scene)),
            equal: None,
        });
        self.imported.scenes.push(path.clone());
        path
    }

    /// A prefab that plays some clips. `nodes` makes its entities under a parent, which takes them to metres by `units`.
    pub fn figure(
        &mut self,
        name: &str,
        units: Transform3d,
        clips: Vec<Animation>,
        nodes: impl FnOnce(Id) -> Vec<Entity>,
    ) {
        let mut paths = Vec::new();
        for clip in clips {
            let clip_name = format!("{name} {}", clip.name).replace(&format!("{name} {name}"), name);
            paths.push(Some(self.place(Wanted {
                key: key_of(AssetKind::Clip, &clip.name),
                name: &clip_name,
                ending: AssetKind::Clip.endings()[0],
                asset: Asset::Clip(Arc::new(clip)),
                equal: None,
            })));
        }
        let has_clips = !paths.is_empty();
        let animator = Animator {
            clip: paths.first().cloned().flatten(),
            clips: paths,
            ..Animator::default()
        };
        let mut scene = Scene::spatial(name);
        let root = scene.push(
            None,
            Entity::new(self.id_for("root"), name)
                .with(Transform3d::default())
                .with(animator),
        );
        // It is there even where it changes nothing, so that the nodes keep their parent and their ids when the scale changes.
        let units = Entity::new(self.id_for("units"), UNITS_ENTITY).with(units);
        let nodes = nodes(scene.push(Some(root), units));
        self.imported.is_motion =
            has_clips && nodes.iter().any(Entity::has::<Bone>) && !nodes.iter().any(Entity::has::<Mesh>);
        for entity in nodes {
            scene.swap(entity.id, Some(Arc::new(entity)));
        }
        scene.properties.root = Some(root);
        self.scene(scene);
    }

    /// One that is a file of its own, which several maps may name.
    pub fn tile_set_of(&mut self, file: &Path, set: TileSet) -> AssetPath {
        let key = file_key(file);
        let known = self.identity.files.get(&access::located(file));
        match known.filter(|path| !self.identity.paths.contains_key(&key) && self.document.tile_set(path).is_some()) {
            // The designer's collision is on that one.
            Some(path) => self.share(key, path.clone(), Asset::TileSet(Arc::new(set))),
            None => self.place_tile_set(key, set),
        }
    }

    /// `key` is what the source knows it by.
    pub fn tile_set(&mut self, key: &str, set: TileSet) -> AssetPath {
        self.place_tile_set(key_of(AssetKind::TileSet, key), set)
    }

    fn place_tile_set(&mut self, key: String, set: TileSet) -> AssetPath {
        let name = set.name.clone();
        let mut asset = Asset::TileSet(Arc::new(set));
        asset.identify(&mut NewIds::Derived);
        let equal = self
            .document
            .assets()
            .find(|(_, known)| **known == asset)
            .map(|(path, _)| path.clone());
        self.place(Wanted {
            key,
            name: &name,
            ending: AssetKind::TileSet.endings()[0],
            asset,
            equal,
        })
    }

    /// The models of a kit bring the same material again and again, and then share it.
    pub fn material(&mut self, mut material: Material) -> AssetPath {
        let same = |known: &Arc<Material>| {
            known.name.starts_with(&material.name)
                && Material {
                    name: material.name.clone(),
                    ..Material::clone(known)
                } == material
        };
        let equal = self
            .document
            .paths(AssetKind::Material)
            .find(|path| self.document.material(path).is_some_and(same))
            .cloned();
        let key = key_of(AssetKind::Material, &material.name);
        let name = self.free_name(&key, AssetKind::Material, &material.name);
        material.name.clone_from(&name);
        self.place(Wanted {
            key,
            name: &name,
            ending: AssetKind::Material.endings()[0],
            asset: Asset::Material(Arc::new(material)),
            equal,
        })
    }

    pub fn model(&mut self, name: &str, ending: &str, model: Model) -> AssetPath {
        let equal = self
            .document
            .paths(AssetKind::Model)
            .find(|path| self.document.model(path) == Some(&model))
            .cloned();
        self.place(Wanted {
            key: key_of(AssetKind::Model, name),
            name,
            ending,
            asset: Asset::Model(model),
            equal,
        })
    }

    /// The bytes of an image, for an importer that makes another of it.
    pub(crate) fn read_picture(&self, file: &Path) -> Result<Vec<u8>> {
        self.formats.read_picture(file)
    }

    /// Copies an image into the project, converted if the player could not show it. Fails if it cannot be read or decoded.
    pub fn image(&mut self, file: &Path, settings: ImageSettings) -> Result<AssetPath> {
        self.image_from(file, self.formats.read_picture(file)?, settings)
    }

    /// The same for bytes that are already at hand; `file` gives the name.
    pub fn image_from(&mut self, file: &Path, bytes: Vec<u8>, settings: ImageSettings) -> Result<AssetPath> {
        let bytes = images::to_stored(bytes).map_err(|cause| Error::new(file.display(), cause))?;
        let image = Image::new(bytes, settings);
        let same = |path: &&AssetPath| {
            self.document.image(path).is_some_and(|known| {
                known.key() == image.key() && (image.settings().clips.is_empty() || *known == image)
            })
        };
        let equal = self.document.paths(AssetKind::Image).find(same).cloned();
        if equal.is_none()
            && let Some(cause) = image.fault()
        {
            return Err(Error::new(file.display(), cause));
        }
        Ok(self.place(Wanted {
            key: image_key(file),
            name: &source::stem(file),
            ending: image_ending(file),
            asset: Asset::Image(image),
            equal,
        }))
    }

    /// Adds the frames and clips that `file` has become.
    pub(crate) fn sheet(&mut self, file: &Path, sheet: Sheet) -> Result<AssetPath> {
        let (png, settings) = sheet.finish().map_err(|cause| Error::new(file.display(), cause))?;
        self.image_from(&file.with_extension("png"), png, settings)
    }

    /// Adds an image that the importer has made.
    pub fn drawn(&mut self, name: &str, pixels: &image::RgbaImage) -> Result<AssetPath> {
        let file = format!("{}.png", name.replace(['/', '\\'], " "));
        let mut png = std::io::Cursor::new(Vec::new());
        pixels
            .write_to(&mut png, image::ImageFormat::Png)
            .map_err(|why| Error::new(&file, why))?;
        self.image_from(Path::new(&file), png.into_inner(), ImageSettings::default())
    }

    /// For an image that a map needs. One that cannot be read gets a warning, and a path where it can be put later.
    pub fn image_or_placeholder(&mut self, from: &Path, reference: &str, settings: ImageSettings) -> AssetPath {
        let file = self.missing.resolve(from, reference);
        self.image(&file, settings).unwrap_or_else(|error| {
            if let Some(path) = self.keep(&file_key(&file)) {
                self.warn(
                    from,
                    format!("the image {reference} stays as it was ({})", error.cause()),
                );
                return path;
            }
            let path = self
                .missing
                .places
                .get(&file)
                .cloned()
                .unwrap_or_else(|| self.free_path(AssetKind::Image, &source::stem(&file), image_ending(&file)));
            self.missing.places.insert(file.clone(), path.clone());
            self.warn(
                from,
                format!(
                    "the image {reference} is drawn as a placeholder ({}); put it at {path}",
                    error.cause()
                ),
            );
            path
        })
    }

    /// The number of the frame that shows `rect` of an image; one is added if there is none.
    pub fn frame(&mut self, path: &AssetPath, rect: PixelRect) -> u32 {
        let Some(image) = self.document.image(path) else {
            return 0;
        };
        if let Some(frame) = (0..image.frame_count()).find(|frame| image.frame(*frame) == Some(rect)) {
            return frame;
        }
        let mut settings = image.settings().clone();
        // Sprites that show the whole image use frame 0, which must stay what it is.
        if settings.grid.is_none() && settings.frames.is_empty() {
            settings.frames.extend(image.frame(0));
        }
        settings.frames.push(rect);
        let image = image.with_settings(settings);
        let frame = image.frame_count() - 1;
        self.put(path, Asset::Image(image));
        frame
    }
}

/// What the keys of images and tile sets begin with that are files of their own. Several sources may name one of those.
pub(crate) const FILE_KEY: &str = "file ";

fn file_key(file: &Path) -> String {
    format!("{FILE_KEY}{}", file.file_name().unwrap_or_default().display())
}

fn image_key(file: &Path) -> String {
    if access::has_read(file) {
        file_key(file)
    } else {
        key_of(AssetKind::Image, &source::stem(file))
    }
}

fn image_ending(file: &Path) -> &'static str {
    let kind = AssetKind::of(&file.to_string_lossy()).filter(|(kind, _)| *kind == AssetKind::Image);
    kind.map_or(AssetKind::Image.endings()[0], |(_, ending)| ending)
}
