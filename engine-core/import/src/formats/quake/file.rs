//! The lumps of a Quake 3 map: IBSP, version 46.

use super::error::QuakeError;
use crate::models::binary::Record;
use crate::models::fault::{Fault, ModelError};
use crate::names::Names;
use backlot_document::{Aabb, Leaf, Partition};
use glam::{Vec3, Vec4, vec3};

/// Of Quake's units. Its player, 56 high, is then 1.75 m.
pub(super) const METRE: f32 = 32.0;
/// The side of a light map, in pixels.
pub(super) const PAGE: u32 = 128;
const MOST_PAGES: usize = 4000;
/// Of all the faces that leaves list.
const MOST_LISTED: usize = 1 << 22;

/// From Quake's axes, where z is up.
pub(super) fn turned(vector: Vec3) -> Vec3 {
    vec3(vector.x, vector.z, -vector.y)
}

pub(super) fn placed(point: Vec3) -> Vec3 {
    turned(point) / METRE
}

/// What a face looks like, and what a brush is filled with.
pub(super) struct Shader {
    pub name: String,
    surface: i32,
    contents: i32,
}

impl Shader {
    pub(super) fn is_sky(&self) -> bool {
        self.surface & 0x4 != 0
    }

    pub(super) fn is_drawn(&self) -> bool {
        self.surface & 0x80 == 0 || self.is_sky()
    }

    pub(super) fn takes_light(&self) -> bool {
        self.surface & 0x400 == 0
    }

    /// Solid, or a clip that stops players.
    pub(super) fn blocks(&self) -> bool {
        self.contents & 0x1_0001 != 0
    }

    pub(super) fn is_translucent(&self) -> bool {
        self.contents & 0x2000_0000 != 0
    }

    /// Lava, slime or water.
    pub(super) fn is_liquid(&self) -> bool {
        self.contents & 0x38 != 0
    }
}

pub(super) struct Map<'a> {
    pub entities: String,
    pub shaders: Vec<Shader>,
    /// A name for each shader that no other has.
    pub slots: Vec<String>,
    pub planes: Vec<Vec4>,
    /// The world, and then the doors, triggers and the like.
    pub models: Vec<Record<'a>>,
    pub brushes: Vec<Record<'a>>,
    pub sides: Vec<Record<'a>>,
    pub vertices: Vec<Record<'a>>,
    pub indices: Vec<Record<'a>>,
    pub faces: Vec<Record<'a>>,
    pub pages: Vec<Record<'a>>,
    forks: Vec<Record<'a>>,
    leaves: Vec<Record<'a>>,
    listed: Vec<Record<'a>>,
    seen: Record<'a>,
}

/// The part of a list that a record names by its first item and, after that, their count.
pub(super) fn run<'l, T>(list: &'l [T], record: Record, at: usize) -> Option<&'l [T]> {
    if record.int(at + 4) == 0 {
        Some(&[])
    } else {
        list.get(record.index(at)..)?.get(..record.index(at + 4))
    }
}

pub(super) fn bounds_of(model: Record) -> Aabb {
    Aabb::spanning(placed(model.vector(0)), placed(model.vector(12)))
}

impl<'a> Map<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Result<Self, Fault> {
        let file = Record(bytes);
        match (&file.array(0), file.int(4)) {
            (b"IBSP", 46) => {}
            (b"IBSP", version) => {
                return Err(Fault::new(QuakeError::Version(version)));
            }
            _ => return Err(Fault::new(QuakeError::NotAMap)),
        }
        file.part("the lumps", 8, 17 * 8)?;
        let whole = |index: usize, what| file.part(what, file.index(8 + index * 8), file.index(12 + index * 8));
        let lump =
            |index, what, size| whole(index, what).and_then(|bytes| bytes.table(what, 0, bytes.0.len() / size, size));
        let shader = |record: Record| Shader {
            name: record.text(0, 64),
            surface: record.int(64),
            contents: record.int(68),
        };
        let shaders: Vec<_> = lump(1, "the shaders", 72)?.into_iter().map(shader).collect();
        let mut names = Names::default();
        let plane = |record: Record| turned(record.vector(0)).extend(-record.float(12) / METRE);
        let map = Self {
            entities: whole(0, "the entities")?.text(0, usize::MAX),
            slots: shaders
                .iter()
                .enumerate()
                .map(|(at, shader)| names.claim(Some(&shader.name), "Material", at))
                .collect(),
            shaders,
            planes: lump(2, "the planes", 16)?.into_iter().map(plane).collect(),
            forks: lump(3, "the nodes", 36)?,
            leaves: lump(4, "the leaves", 48)?,
            listed: lump(5, "the faces of leaves", 4)?,
            models: lump(7, "the models", 40)?,
            brushes: lump(8, "the brushes", 12)?,
            sides: lump(9, "the sides of brushes", 8)?,
            vertices: lump(10, "the vertices", 44)?,
            indices: lump(11, "the indices", 4)?,
            faces: lump(13, "the faces", 104)?,
            pages: lump(14, "the light maps", (PAGE * PAGE * 3) as usize)?,
            seen: whole(16, "the visibility data")?,
        };
        match map.pages.len() {
            count @ MOST_PAGES.. => Err(Fault::at(
                "the light maps",
                ModelError::TooMany {
                    count,
                    limit: MOST_PAGES,
                },
            )),
            _ => Ok(map),
        }
    }

    /// Whether its compiler has worked out its light.
    pub(super) fn is_lit(&self) -> bool {
        !self.pages.is_empty()
            || self
                .vertices
                .iter()
                .take(64)
                .any(|vertex| !matches!(vertex.array(40), [0, 0, 0] | [255, 255, 255]))
    }

    /// The light maps lie in a square of so many each way, with a white one after them.
    pub(super) fn pages_across(&self) -> u32 {
        (self.pages.len() as u32).isqrt() + 1
    }

    /// Without its faces.
    pub(super) fn partition(&self) -> Result<Partition, Fault> {
        let fork = |(at, record): (usize, &Record)| {
            let plane = self
                .planes
                .get(record.index(0))
                .ok_or_else(|| Fault::at(format!("node {at}"), QuakeError::NoPlane))?;
            Ok((*plane, [record.int(4), record.int(8)]))
        };
        let leaf = |(at, record): (usize, &Record)| {
            let count = run(&self.listed, *record, 32)
                .ok_or_else(|| Fault::at(format!("leaf {at}"), QuakeError::Missing("faces")))?;
            let corner = |at: usize| placed(Vec3::from_array([0, 4, 8].map(|more| record.int(at + more) as f32)));
            let first = record.index(32) as u32;
            let bounds = Aabb::spanning(corner(8), corner(20));
            Ok(Leaf {
                cell: u32::try_from(record.int(0)).ok(),
                bounds,
                faces: first..first + count.len() as u32,
            })
        };
        let leaves: Vec<Leaf> = self.leaves.iter().enumerate().map(leaf).collect::<Result<_, Fault>>()?;
        if leaves.iter().map(|leaf| leaf.faces.len()).sum::<usize>() > MOST_LISTED {
            return Err(Fault::at("the leaves", QuakeError::TooManyListed(MOST_LISTED)));
        }
        let seen = self.seen.part(
            "the visibility data",
            8,
            self.seen.index(0).saturating_mul(self.seen.index(4)),
        )?;
        let counted = leaves.iter().filter_map(|leaf| Some(leaf.cell? + 1)).max().unwrap_or(0);
        Ok(Partition {
            forks: self.forks.iter().enumerate().map(fork).collect::<Result<_, Fault>>()?,
            listed: self.listed.iter().map(|record| record.index(0) as u32).collect(),
            faces: Vec::new(),
            cells: if seen.0.is_empty() {
                counted
            } else {
                self.seen.index(0) as u32
            },
            seen: seen.0.to_vec(),
            leaves,
        })
    }
}

/// Quake stores a quarter of the light. This gives half, as a light map has it, and keeps the hue of what is too bright.
pub(super) fn brightened(light: [u8; 3]) -> [u8; 3] {
    let peak = u32::from(light.into_iter().max().unwrap_or(0)).max(1);
    light.map(|channel| (u32::from(channel) * 2).min(u32::from(channel) * 255 / peak) as u8)
}
