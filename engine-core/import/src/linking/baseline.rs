//! The assets as an import made them, packed into its link. The next import of that source is merged against them.
//!
//! What is large is known only by its hash: the bytes of images, models and sounds, and the chunks of huge layers. Where the
//! project or the new import still has those, they are taken from there. Where both have changed them, the base lacks them,
//! and the merge keeps both sides.

use backlot_document::{
    Asset, AssetPath, Blob, Chunk, Document, Entity, Files, Id, Image, Link, LinkedAsset, Model, Patch, Scene, Tiles,
    limits,
};
use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::read::{DeflateDecoder, DeflateEncoder};
use glam::IVec2;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::io::Read;
use std::sync::Arc;

/// A layer with more is stored as hashes.
const MOST_CHUNKS: usize = 256;

#[derive(Serialize, Deserialize)]
struct Packed {
    /// Those of a project with nothing else in it.
    files: BTreeMap<String, String>,
    layers: Vec<HashedLayer>,
    /// How many renames the project had noted.
    renames: usize,
}

#[derive(Serialize, Deserialize)]
struct HashedLayer {
    scene: AssetPath,
    layer: Id,
    sets: Vec<AssetPath>,
    /// Each by its first cell.
    chunks: Vec<(IVec2, Id)>,
}

pub(super) struct Baseline {
    assets: Document,
    layers: Vec<HashedLayer>,
    pub renames: usize,
}

fn bytes_of(asset: &Asset) -> Option<&Arc<[u8]>> {
    match asset {
        Asset::Image(image) => Some(image.bytes()),
        Asset::Model(model) => Some(model.bytes()),
        Asset::Blob(blob) if !blob.kind().is_text() => Some(blob.bytes()),
        _ => None,
    }
}

/// That of the bytes which a baseline leaves out.
pub(super) fn hash_of(asset: &Asset) -> Option<Id> {
    bytes_of(asset).map(|bytes| Id::of_bytes(bytes))
}

fn with_bytes(asset: &Asset, bytes: Arc<[u8]>) -> Asset {
    match asset {
        Asset::Image(image) => Asset::Image(Image::new(bytes, image.settings().clone())),
        Asset::Model(model) => Asset::Model(Model::new(bytes, model.settings().clone())),
        Asset::Blob(blob) if !blob.kind().is_text() => Asset::Blob(Blob::new(blob.kind(), bytes)),
        _ => asset.clone(),
    }
}

fn chunk_hash(chunk: &Chunk) -> Id {
    Id::of_bytes(&chunk.to_bytes())
}

/// Takes the cells out of a scene's huge layers.
fn hash_layers(path: &AssetPath, scene: &mut Arc<Scene>, layers: &mut Vec<HashedLayer>) {
    let is_huge = |tiles: &Tiles| {
        tiles.chunks().nth(MOST_CHUNKS).is_some() && tiles.stacked(backlot_document::CellRect::ALL).next().is_none()
    };
    let huge: Vec<Arc<Entity>> = scene
        .entities()
        .filter(|entity| is_huge(&entity.tiles))
        .cloned()
        .collect();
    for layer in huge {
        layers.push(HashedLayer {
            scene: path.clone(),
            layer: layer.id,
            sets: layer.tiles.sets().to_vec(),
            chunks: layer
                .tiles
                .chunks()
                .map(|(at, chunk)| (at, chunk_hash(chunk)))
                .collect(),
        });
        let mut bare = Arc::unwrap_or_clone(layer);
        bare.tiles = Tiles::default();
        Arc::make_mut(scene).swap(bare.id, Some(Arc::new(bare)));
    }
}

/// Packs some assets of a project.
pub(super) fn pack<'a>(project: &Document, paths: impl IntoIterator<Item = &'a AssetPath>) -> Arc<str> {
    let mut alone = Document::new("");
    let mut layers = Vec::new();
    for path in paths {
        let Some(asset) = project.asset(path) else { continue };
        let mut asset = with_bytes(asset, Arc::default());
        if let Asset::Scene(scene) = &mut asset {
            hash_layers(path, scene, &mut layers);
        }
        alone.apply(&mut Patch::put_asset(path, asset));
    }
    let files = alone.to_files().into_iter();
    let packed = Packed {
        files: files
            .map(|(name, bytes)| (name, String::from_utf8_lossy(&bytes).into_owned()))
            .collect(),
        layers,
        renames: project.settings().renames.len(),
    };
    let mut deflated = Vec::new();
    // Neither can fail in memory.
    let plain = serde_json::to_vec(&packed).unwrap_or_default();
    _ = DeflateEncoder::new(&plain[..], Compression::fast()).read_to_end(&mut deflated);
    BASE64_STANDARD.encode(deflated).into()
}

impl Baseline {
    /// A damaged one is empty. A merge then keeps both sides of whatever differs.
    pub(super) fn of(link: &Link) -> Self {
        Self::unpack(&link.base).unwrap_or_else(|| Self {
            assets: Document::new(""),
            layers: Vec::new(),
            renames: 0,
        })
    }

    fn unpack(text: &str) -> Option<Self> {
        let deflated = BASE64_STANDARD.decode(text).ok()?;
        let mut plain = Vec::new();
        DeflateDecoder::new(&deflated[..])
            .take(limits::BYTES)
            .read_to_end(&mut plain)
            .ok()?;
        let Packed { files, layers, renames } = serde_json::from_slice(&plain).ok()?;
        let files: Files = files
            .into_iter()
            .map(|(name, text)| (name, text.into_bytes().into()))
            .collect();
        Some(Self {
            assets: Document::from_files(&files).ok()?,
            layers,
            renames,
        })
    }

    /// An asset as it was imported. `sides` are what the project and the new import have in its place.
    pub(super) fn asset(&self, linked: &LinkedAsset, sides: [Option<&Asset>; 2]) -> Option<Asset> {
        let path = linked.former_path.as_ref().unwrap_or(&linked.path);
        let mut asset = self.assets.asset(path)?.clone();
        if let Asset::Scene(scene) = &mut asset {
            for hashed in self.layers.iter().filter(|hashed| hashed.scene == *path) {
                restore_layer(scene, hashed, sides);
            }
        }
        let mut known = sides.into_iter().flatten().filter_map(bytes_of);
        Some(match known.find(|bytes| Some(Id::of_bytes(bytes)) == linked.hash) {
            Some(bytes) => with_bytes(&asset, bytes.clone()),
            None => asset,
        })
    }
}

fn restore_layer(scene: &mut Arc<Scene>, hashed: &HashedLayer, sides: [Option<&Asset>; 2]) {
    let Some(layer) = scene.get(hashed.layer) else { return };
    let known = sides.map(|side| match side {
        Some(Asset::Scene(scene)) => scene.get(hashed.layer),
        _ => None,
    });
    let mut layer = Entity::clone(layer);
    // Whatever the link says, each cell that is taken over has a tile set.
    let mut sets = hashed.sets.clone();
    for side in known.iter().flatten() {
        sets.extend(side.tiles.sets().iter().skip(sets.len()).cloned());
    }
    layer.tiles = Tiles::with_sets(sets);
    for &(at, hash) in &hashed.chunks {
        let mut chunks = known.iter().flatten().filter_map(|layer| layer.tiles.chunk(at));
        if let Some(chunk) = chunks.find(|chunk| chunk_hash(chunk) == hash) {
            for (row, cells) in (0..).zip(chunk.rows()) {
                layer.tiles.set_row(at.saturating_add(IVec2::new(0, row)), cells);
            }
        }
    }
    Arc::make_mut(scene).swap(layer.id, Some(Arc::new(layer)));
}
