//! A module for each foreign format. To add one, implement [`Importer`] in a new module and list it in [`built_in`].

mod aseprite;
mod blobs;
mod bmfont;
mod bvh;
mod fbx;
mod gltf;
mod goldsrc;
mod images;
mod ldtk;
mod obj;
mod quake;
mod sheets;
pub(crate) mod tiled;
mod vox;

use crate::importer::Importer;
use std::sync::Arc;

/// In the order in which their endings are shown.
pub(crate) fn built_in() -> Vec<Arc<dyn Importer>> {
    vec![
        Arc::new(tiled::Tiled),
        Arc::new(ldtk::Ldtk),
        Arc::new(aseprite::Aseprite),
        Arc::new(sheets::Sheets),
        Arc::new(images::Images),
        Arc::new(gltf::Gltf),
        Arc::new(fbx::Fbx),
        Arc::new(obj::Obj),
        Arc::new(vox::Vox),
        Arc::new(quake::Quake3),
        Arc::new(goldsrc::GoldSrc),
        Arc::new(bvh::Bvh),
        Arc::new(bmfont::BmFont),
        Arc::new(blobs::Blobs),
    ]
}
