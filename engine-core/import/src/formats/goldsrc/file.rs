//! The tables of a GoldSrc model: IDST, version 10.

use super::error::GoldSrcError;
use crate::models::binary::Record;
use crate::models::fault::{Fault, ModelError};
use crate::names::Names;
use glam::{EulerRot, Quat, Vec3};

const HEADER: usize = 244;
const MOST_BONES: usize = 1024;
/// Of any other table.
const MOST_ITEMS: usize = 4096;
/// Where the header has the file's length.
const LENGTH: usize = 72;

#[derive(Clone, Copy)]
pub(super) struct File<'a> {
    pub main: Record<'a>,
    /// The same, or the companion that has the textures.
    pub pictures: Record<'a>,
}

pub(super) struct Bone<'a> {
    pub name: String,
    pub parent: Option<usize>,
    pub record: Record<'a>,
}

/// A position and three angles, as a place.
pub(super) fn place_of([x, y, z, roll, pitch, yaw]: [f32; 6]) -> (Vec3, Quat) {
    (Vec3::new(x, y, z), Quat::from_euler(EulerRot::ZYX, yaw, pitch, roll))
}

/// A table whose count is at `at` in `head`, and whose offset follows that.
pub(super) fn listed<'a>(
    file: Record<'a>,
    what: &str,
    head: Record,
    at: usize,
    size: usize,
) -> Result<Vec<Record<'a>>, Fault> {
    match head.index(at) {
        count @ ..=MOST_ITEMS => file.table(what, head.index(at + 4), count, size),
        count => Err(Fault::at(
            what,
            ModelError::TooMany {
                count,
                limit: MOST_ITEMS,
            },
        )),
    }
}

fn header(bytes: &[u8]) -> Result<Record<'_>, Fault> {
    let file = Record(bytes);
    let cause = match (&file.array(0), file.int(4)) {
        (b"IDST", 10) => return file.part("the first tables", 0, HEADER).map(|_| file),
        (b"IDST", version) => GoldSrcError::Version(version),
        (b"IDSQ", _) => GoldSrcError::OnlySequences,
        _ => GoldSrcError::NotAModel,
    };
    Err(Fault::new(cause))
}

/// One file, with the companion after the length that the header gives.
pub(super) fn joined(mut bytes: Vec<u8>, pictures: &[u8]) -> Result<Vec<u8>, Fault> {
    header(pictures)?;
    let length = (bytes.len() as u32).to_le_bytes();
    bytes[LENGTH..LENGTH + 4].copy_from_slice(&length);
    Ok([bytes, pictures.into()].concat())
}

impl<'a> File<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Result<Self, Fault> {
        let file_header = header(bytes)?;
        if file_header.int(140) == 0 {
            return Err(Fault::new(GoldSrcError::NoBones));
        }
        let mut file = Self {
            main: file_header,
            pictures: file_header,
        };
        if !file.has_textures()
            && let Some(rest) = bytes.get(file_header.index(LENGTH)..)
            && let Ok(companion) = header(rest)
        {
            file.pictures = companion;
        }
        Ok(file)
    }

    pub(super) fn has_textures(self) -> bool {
        self.pictures.int(180) != 0
    }

    pub(super) fn table(self, what: &str, at: usize, size: usize) -> Result<Vec<Record<'a>>, Fault> {
        listed(self.main, what, self.main, at, size)
    }

    pub(super) fn bones(self, names: &mut Names) -> Result<Vec<Bone<'a>>, Fault> {
        let bone = |(at, record): (usize, Record<'a>)| match usize::try_from(record.int(32)).ok() {
            _ if at >= MOST_BONES => Err(Fault::at("the bones", GoldSrcError::TooManyBones(MOST_BONES))),
            Some(parent) if parent >= at => Err(Fault::at(format!("bone {at}"), GoldSrcError::BeforeParent)),
            parent => Ok(Bone {
                name: names.claim(Some(&record.text(0, 32)), "Bone", at),
                parent,
                record,
            }),
        };
        self.table("the bones", 140, 112)?
            .into_iter()
            .enumerate()
            .map(bone)
            .collect()
    }

    pub(super) fn textures(self) -> Result<Vec<Record<'a>>, Fault> {
        listed(self.pictures, "the textures", self.pictures, 180, 80)
    }

    /// For each skin, the texture of each number that a mesh may have.
    pub(super) fn skins(self) -> Result<Vec<Vec<u32>>, Fault> {
        let size = self.pictures.index(192).clamp(1, MOST_ITEMS) * 2;
        let skins = listed(self.pictures, "the skins", self.pictures, 196, size)?;
        Ok(skins
            .iter()
            .map(|skin| {
                skin.0
                    .as_chunks()
                    .0
                    .iter()
                    .map(|at| u16::from_le_bytes(*at).into())
                    .collect()
            })
            .collect())
    }
}
