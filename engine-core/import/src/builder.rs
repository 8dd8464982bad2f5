//! Gathers what an import adds: finds each asset a free path, and reuses one that the project already has.

use crate::missing::MissingImages;
use crate::{Imported, source};
use backlot_document::components::{Animator, Transform3d};
use backlot_document::{
    Animation, Asset, AssetKind, AssetPath, Document, Encoding, Entity, Error, Id, IdSource, Image, ImageSettings,
    Material, Model, NewIds, Patch, PixelRect, Result, Scene, Settings, TileSet,
};
use std::path::Path;
use std::sync::Arc;

pub(crate) struct Builder<'a> {
    /// The project with all that has been added so far.
    pub document: Document,
    pub imported: Imported,
    pub settings: Settings,
    pub missing: MissingImages,
    /// That of the texts which are read, if not UTF-8.
    pub encoding: Option<&'static Encoding>,
    /// As it was before.
    project: &'a Document,
    ids: &'a mut IdSource,
}

impl<'a> Builder<'a> {
    pub(crate) fn new(project: &'a Document, ids: &'a mut IdSource, missing: MissingImages) -> Self {
        let settings = project.settings().clone();
        Self {
            document: project.clone(),
            imported: Imported::default(),
            settings,
            missing,
            encoding: None,
            project,
            ids,
        }
    }

    pub(crate) fn finish(mut self) -> Imported {
        self.settings.start_scene = self.settings.start_scene.or(self.imported.scenes.first().cloned());
        if self.settings != *self.document.settings() {
            self.imported.patches.push(Patch::Settings(Arc::new(self.settings)));
        }
        self.imported
    }

    pub(crate) fn fresh_id(&mut self) -> Id {
        self.ids.fresh()
    }

    pub(crate) fn warn(&mut self, file: &Path, message: impl std::fmt::Display) {
        let warning = format!("{}: {message}", file.file_name().unwrap_or_default().display());
        if !self.imported.warnings.contains(&warning) {
            self.imported.warnings.push(warning);
        }
    }

    pub(crate) fn put(&mut self, path: &AssetPath, asset: Asset) {
        let mut patch = Patch::put_asset(path, asset);
        patch.identify(&mut NewIds::Derived);
        self.document.apply(&mut patch.clone());
        self.imported
            .patches
            .retain(|earlier| earlier.change() != patch.change());
        self.imported.patches.push(patch);
    }

    /// A path for an image that no other has, be that there or missing.
    fn free_image_path(&self, file: &Path) -> AssetPath {
        let folder = AssetKind::Image.folder();
        let ending = image_ending(file);
        let mut path = self.document.free_path(folder, &source::stem(file), ending);
        // Leaves room for the number.
        let stem = String::from_iter(
            AssetPath::for_name("", &source::stem(file), "")
                .as_str()
                .chars()
                .take(36),
        );
        let mut number = 1;
        while self.missing.holds(&path, self.project) {
            number += 1;
            let numbered = AssetPath::for_name(folder, &format!("{stem} {number}"), ending);
            if self.document.free_path(folder, numbered.stem(), ending) == numbered {
                path = numbered;
            }
        }
        path
    }

    fn add(&mut self, name: &str, ending: &str, asset: Asset) -> AssetPath {
        let path = self.document.free_path(asset.kind().folder(), name, ending);
        self.put(&path, asset);
        path
    }

    /// A sound, font, script, shader or table. One that the project has already is not added again.
    pub(crate) fn blob(&mut self, file: &Path, kind: AssetKind, ending: &str) -> backlot_document::Result<AssetPath> {
        let bytes = if kind.is_text() {
            source::read_text(file, self.encoding)?.into_bytes()
        } else {
            source::read(file)?
        };
        let blob = backlot_document::Blob::new(kind, bytes);
        let fail = |cause: &str| backlot_document::Error::new(file.display(), cause);
        match kind {
            AssetKind::Sound => _ = blob.seconds().map_err(fail)?,
            AssetKind::Table => {
                _ = blob
                    .table()
                    .map_err(|(line, why)| fail(why).at(format!("line {line}")))?
            }
            AssetKind::Font
                if !matches!(
                    blob.bytes().first_chunk(),
                    Some(b"\0\x01\0\0" | b"OTTO" | b"true" | b"ttcf")
                ) =>
            {
                return Err(fail("this is not a TrueType or OpenType font"));
            }
            _ => {}
        }
        let (name, asset) = (crate::source::stem(file), Asset::Blob(blob));
        let known = AssetPath::for_name(kind.folder(), &name, ending);
        Ok(if self.document.asset(&known) == Some(&asset) {
            known
        } else {
            self.add(&name, ending, asset)
        })
    }

    pub(crate) fn scene(&mut self, mut scene: Scene) -> AssetPath {
        let name = self.document.free_name(AssetKind::Scene, &scene.properties.name);
        scene.properties.name.clone_from(&name);
        let path = self.add(&name, AssetKind::Scene.endings()[0], Asset::Scene(Arc::new(scene)));
        self.imported.scenes.push(path.clone());
        path
    }

    /// A prefab that plays some clips. `nodes` makes its entities under a parent, which takes them to metres by `units`.
    pub(crate) fn figure(
        &mut self,
        name: &str,
        units: Transform3d,
        clips: Vec<Animation>,
        nodes: impl FnOnce(Id) -> Vec<Entity>,
    ) {
        let mut store = |clip: Animation| {
            Some(self.add(
                &format!("{name} {}", clip.name).replace(&format!("{name} {name}"), name),
                AssetKind::Clip.endings()[0],
                Asset::Clip(Arc::new(clip)),
            ))
        };
        let clips: Vec<_> = clips.into_iter().map(&mut store).collect();
        let animator = Animator {
            clip: clips.first().cloned().flatten(),
            clips,
            ..Animator::default()
        };
        let mut scene = Scene::spatial(name);
        let root = scene.push(
            None,
            Entity::new(self.fresh_id(), name)
                .with(Transform3d::default())
                .with(animator),
        );
        let scaled = (units != Transform3d::default())
            .then(|| scene.push(Some(root), Entity::new(self.fresh_id(), "File's units").with(units)));
        nodes(scaled.unwrap_or(root))
            .into_iter()
            .for_each(|entity| drop(scene.swap(entity.id, Some(Arc::new(entity)))));
        scene.properties.root = Some(root);
        self.scene(scene);
    }

    pub(crate) fn tile_set(&mut self, set: TileSet) -> AssetPath {
        let name = set.name.clone();
        let mut asset = Asset::TileSet(Arc::new(set));
        asset.identify(&mut NewIds::Derived);
        let known = self
            .document
            .assets()
            .find(|(_, known)| **known == asset)
            .map(|(path, _)| path.clone());
        known.unwrap_or_else(|| self.add(&name, AssetKind::TileSet.endings()[0], asset))
    }

    /// The models of a kit bring the same material again and again, and then share it.
    pub(crate) fn material(&mut self, mut material: Material) -> AssetPath {
        let same = |known: &Arc<Material>| {
            known.name.starts_with(&material.name)
                && Material {
                    name: material.name.clone(),
                    ..Material::clone(known)
                } == material
        };
        if let Some(path) = self
            .document
            .paths(AssetKind::Material)
            .find(|path| self.document.material(path).is_some_and(same))
        {
            return path.clone();
        }
        material.name = self.document.free_name(AssetKind::Material, &material.name);
        self.add(
            &material.name.clone(),
            AssetKind::Material.endings()[0],
            Asset::Material(Arc::new(material)),
        )
    }

    pub(crate) fn model(&mut self, name: &str, ending: &str, model: Model) -> AssetPath {
        let known = self
            .document
            .paths(AssetKind::Model)
            .find(|path| self.document.model(path) == Some(&model))
            .cloned();
        known.unwrap_or_else(|| self.add(name, ending, Asset::Model(model)))
    }

    /// Copies an image into the project. Fails if it cannot be read or decoded.
    pub(crate) fn image(&mut self, file: &Path, settings: ImageSettings) -> Result<AssetPath> {
        self.image_from(
            file,
            if crate::aseprite::is_one(file) {
                crate::aseprite::first_frame(file)?
            } else {
                source::read(file)?
            },
            settings,
        )
    }

    /// The same for bytes that are already at hand; `file` gives the name.
    pub(crate) fn image_from(&mut self, file: &Path, bytes: Vec<u8>, settings: ImageSettings) -> Result<AssetPath> {
        let image = Image::new(bytes, settings);
        let same = |path: &&AssetPath| {
            self.document.image(path).is_some_and(|known| {
                known.key() == image.key() && (image.settings().clips.is_empty() || *known == image)
            })
        };
        if let Some(path) = self.document.paths(AssetKind::Image).find(same) {
            return Ok(path.clone());
        }
        if let Some(cause) = image.fault() {
            return Err(Error::new(file.display(), cause));
        }
        let path = self.free_image_path(file);
        self.put(&path, Asset::Image(image));
        Ok(path)
    }

    /// Adds an image that the importer has made.
    pub(crate) fn drawn(&mut self, name: &str, pixels: &image::RgbaImage) -> Result<AssetPath> {
        let (file, mut png) = (
            format!("{}.png", name.replace(['/', '\\'], " ")),
            std::io::Cursor::new(Vec::new()),
        );
        pixels
            .write_to(&mut png, image::ImageFormat::Png)
            .map_err(|why| Error::new(&file, why))?;
        self.image_from(Path::new(&file), png.into_inner(), ImageSettings::default())
    }

    /// For an image that a map needs. One that cannot be read gets a warning, and a path where it can be put later.
    pub(crate) fn image_or_placeholder(&mut self, from: &Path, reference: &str, settings: ImageSettings) -> AssetPath {
        let file = self.missing.resolve(from, reference);
        self.image(&file, settings).unwrap_or_else(|error| {
            let path = self
                .missing
                .places
                .get(&file)
                .cloned()
                .unwrap_or_else(|| self.free_image_path(&file));
            self.missing.places.insert(file.clone(), path.clone());
            self.warn(
                from,
                format!(
                    "the image {reference} is drawn as a placeholder ({}); put it at {path}",
                    error.cause
                ),
            );
            path
        })
    }

    /// The number of the frame that shows `rect` of an image; one is added if there is none.
    pub(crate) fn frame(&mut self, path: &AssetPath, rect: PixelRect) -> u32 {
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

fn image_ending(file: &Path) -> &'static str {
    let kind = AssetKind::of(&file.to_string_lossy()).filter(|(kind, _)| *kind == AssetKind::Image);
    kind.map_or(AssetKind::Image.endings()[0], |(_, ending)| ending)
}
