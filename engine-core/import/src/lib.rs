//! Reads other tools' files, and writes Tiled's. An import only proposes patches, so one that fails leaves the project
//! as it was.

mod aseprite;
mod builder;
mod bvh;
mod fields;
mod ldtk;
mod missing;
mod models;
mod source;
mod tiled;
mod tmx;

pub use models::read_models;
pub use source::ENCODINGS;
pub use tmx::{Tmx, to_tmx};

use backlot_document::components::{Flipbook, Sprite, Transform};
use backlot_document::{
    Asset, AssetKind, AssetPath, Document, Encoding, Entity, Error, IdSource, ImageSettings, Patch, Result, Scene,
    Store, UpAxis, limits,
};
use builder::Builder;
use missing::MissingImages;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The endings, without their dot, of the files that can be imported.
pub const EXTENSIONS: &[&str] = &[
    "tmx", "tmj", "json", "tsx", "tsj", "world", "ldtk", "ase", "aseprite", "png", "jpg", "jpeg", "bmp", "tga", "gif",
    "glb", "gltf", "obj", "bsp", "pk3", "mdl", "bvh", "wav", "ogg", "ttf", "otf", "rhai", "wgsl", "csv",
];

/// Whether a file's name has one of the [`EXTENSIONS`].
pub fn is_importable(file: &Path) -> bool {
    source::ends_with(file, EXTENSIONS)
}

/// What importing a folder takes, from the folders in it too. Beside maps and models, which bring their own images and tile sets,
/// it takes only sounds and the like.
pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    const WHOLES: &[&str] = &[
        "tmx", "tmj", "world", "ldtk", "glb", "gltf", "obj", "bsp", "pk3", "mdl", "bvh",
    ];
    const MOST_ENTRIES: usize = 5000;
    let (mut folders, mut files, mut seen) = (vec![folder.to_owned()], Vec::new(), 0);
    while let Some(next) = folders.pop() {
        for entry in std::fs::read_dir(&next)
            .map_err(|error| Error::io(&next, &error))?
            .flatten()
        {
            seen += 1;
            if seen > MOST_ENTRIES {
                return Err(Error::new(
                    folder.display(),
                    format!("it holds more than {MOST_ENTRIES} files; choose a folder within it"),
                ));
            }
            let (path, is_hidden) = (entry.path(), entry.file_name().as_encoded_bytes().starts_with(b"."));
            match entry.file_type() {
                _ if is_hidden => {}
                Ok(kind) if kind.is_dir() => folders.extend((!Store::is_project(&path)).then_some(path)),
                _ => files.extend(
                    (path.is_file() && is_importable(&path) && !models::goldsrc::is_companion(&path)).then_some(path),
                ),
            }
        }
    }
    let has_wholes = files.iter().any(|file| source::ends_with(file, WHOLES));
    let is_blob = |file: &Path| AssetKind::of(&file.to_string_lossy()).is_some_and(|(kind, _)| kind.is_blob());
    files.retain(|file| {
        if has_wholes {
            source::ends_with(file, WHOLES) || is_blob(file)
        } else {
            !source::ends_with(file, &["json"])
        }
    });
    files.sort();
    Ok(files)
}

#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Imported {
    /// In a project without a start scene, these also make the first scene that.
    pub patches: Vec<Patch>,
    /// The scenes that were made, in the file's order.
    pub scenes: Vec<AssetPath>,
    /// The asset that the file became, if it is no map.
    pub asset: Option<AssetPath>,
    /// What could not be kept.
    pub warnings: Vec<String>,
}

impl Imported {
    /// Takes in an import that was made after it. Prefabs are left out of its scenes, since none of many is the one to show.
    pub fn append(&mut self, later: Self) {
        self.patches.extend(later.patches);
        self.scenes.extend(later.scenes);
        let is_prefab = |patch: &Patch, wanted: &AssetPath| matches!(patch, Patch::Asset { path, asset: Some(Asset::Scene(scene)) } if path == wanted && scene.properties.root.is_some());
        self.scenes
            .retain(|path| !self.patches.iter().any(|patch| is_prefab(patch, path)));
        self.warnings.extend(later.warnings);
        self.asset = self.asset.take().or(later.asset);
    }
}

#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Also make a scene that shows a lone picture or model.
    pub scene_for_asset: bool,
    /// Metres for each unit of a model, if not 1, or for GoldSrc an inch.
    pub scale: Option<f32>,
    /// The axis of a model that points up, if not y, or for GoldSrc z.
    pub up: Option<UpAxis>,
    /// How finely the curves of a Quake 3 map are made, if not as usual.
    pub curve_steps: Option<u32>,
    /// That of its text files, if not UTF-8. A byte-order mark goes before it.
    pub encoding: Option<&'static Encoding>,
}

/// Opens a project, and reads its models.
pub fn open_project(path: &Path) -> Result<(Store, Document)> {
    Store::open(path).inspect(|(_, document)| read_models(document))
}

/// Reads `file` and all that it needs, as additions to `document`.
pub fn import(file: &Path, document: &Document, ids: &mut IdSource, options: Options) -> Result<Imported> {
    let first = read(file, Builder::new(document, ids, MissingImages::default()), options)?;
    match first.missing.for_second_try() {
        None => Ok(first.finish()),
        Some(missing) => Ok(read(file, Builder::new(document, ids, missing), options)?.finish()),
    }
}

fn read<'a>(file: &Path, mut builder: Builder<'a>, options: Options) -> Result<Builder<'a>> {
    builder.encoding = options.encoding;
    let picture = match AssetKind::of(&file.to_string_lossy()) {
        _ if source::ends_with(file, &["bsp", "pk3"]) => {
            models::quake::import(file, &mut builder, options).map(|()| None)?
        }
        _ if source::ends_with(file, &["mdl"]) => {
            builder.imported.asset = Some(models::goldsrc::import(file, &mut builder, options)?);
            None
        }
        Some((AssetKind::Image, _)) => Some(builder.image(file, ImageSettings::default())?),
        Some((AssetKind::Model, _)) => {
            builder.imported.asset = Some(models::import(file, &mut builder, options)?);
            None
        }
        Some((kind, ending)) if kind.is_blob() => {
            builder.imported.asset = Some(builder.blob(file, kind, ending)?);
            None
        }
        Some((kind, _)) => {
            let cause = format!(
                "this is already a Backlot {}; copy it into the project's folder",
                kind.noun()
            );
            return Err(Error::new(file.display(), cause));
        }
        None if source::ends_with(file, &["bvh"]) => bvh::import(file, &mut builder, options).map(|()| None)?,
        None if aseprite::is_one(file) => Some(aseprite::import(file, &mut builder)?),
        None if source::ends_with(file, &["ldtk"]) => ldtk::import(file, &mut builder).map(|()| None)?,
        None => tiled::import(file, &mut builder).map(|()| None)?,
    };
    if let Some(image) = picture {
        if options.scene_for_asset {
            show_picture(&source::stem(file), &image, &mut builder);
        }
        builder.imported.asset = Some(image);
    }
    // It would save, and then be refused when the project is opened.
    let is_too_deep = |scene: &Arc<Scene>| {
        scene
            .entities()
            .any(|entity| scene.lineage(entity.id).nth(limits::DEPTH).is_some())
    };
    if builder
        .imported
        .scenes
        .iter()
        .filter_map(|path| builder.document.scene(path))
        .any(is_too_deep)
    {
        return Err(Error::new(
            file.display(),
            format!("its parts lie deeper than the limit of {} parents", limits::DEPTH),
        ));
    }
    Ok(builder)
}

fn show_picture(name: &str, image: &AssetPath, builder: &mut Builder) {
    let sprite = Sprite {
        image: Some(image.clone()),
        ..Sprite::default()
    };
    let mut entity = Entity::new(builder.fresh_id(), name)
        .with(Transform::default())
        .with(sprite);
    if let Some(clip) = builder
        .document
        .image(image)
        .and_then(|image| image.settings().clips.first())
    {
        entity.set(Flipbook {
            clip: clip.name.clone(),
            ..Flipbook::default()
        });
    }
    let mut scene = Scene::new(name);
    scene.push(None, entity);
    builder.scene(scene);
}
