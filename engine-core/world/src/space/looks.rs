//! Looks: a geometry with its materials. Objects that share one are drawn together.

use super::solid::{self, Face, Solid};
use backlot_document::components::{Billboard, Block, BlockShape, Mesh};
use backlot_document::{Alpha, AssetPath, Color, Document, Geometry, Id, Material, Wrap};
use glam::{Affine3A, Vec2, Vec3, vec3};
use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

static PLAIN: LazyLock<Arc<Material>> = LazyLock::new(|| {
    Arc::new(Material {
        color: Color([0xd0, 0xd0, 0xd0, 0xff]),
        two_sided: true,
        ..Material::default()
    })
});
static GREYBOX: LazyLock<Arc<Material>> = LazyLock::new(|| {
    Arc::new(Material {
        color: Color([0xc4, 0xc2, 0xbe, 0xff]),
        ..Material::default()
    })
});
static MISSING: LazyLock<Arc<Material>> = LazyLock::new(|| {
    Arc::new(Material {
        color: Color([0xd6, 0x4f, 0xc4, 0xff]),
        two_sided: true,
        ..Material::default()
    })
});

/// Where a surface's material comes from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Finish {
    Asset(AssetPath),
    Own(Arc<Material>),
    /// Grey, with a grid of metres.
    Greybox,
}

impl Finish {
    pub fn material<'a>(&'a self, assets: &'a Document) -> &'a Arc<Material> {
        match self {
            Self::Asset(path) => assets.material(path).unwrap_or(&MISSING),
            Self::Own(material) => material,
            Self::Greybox => &GREYBOX,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Facing {
    Fixed,
    Camera,
    /// The camera, turning only about the vertical.
    Upright,
}

#[derive(Clone, Debug)]
pub struct Look {
    pub geometry: Arc<Geometry>,
    /// One for each surface of the geometry.
    pub finishes: Vec<Finish>,
    pub facing: Facing,
    pub shadow: bool,
    /// The faces that can hide other objects.
    pub(super) walls: Vec<Vec<Vec3>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Key {
    Mesh(AssetPath, String, u32, Option<AssetPath>, bool),
    Block(u8, u32, Option<AssetPath>, bool),
    Cut(Id),
    Billboard(Option<AssetPath>, u32, [bool; 4]),
    Missing,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Looks {
    pub all: Vec<Arc<Look>>,
    known: HashMap<Key, u32>,
}

fn block_look(block: &Block, faces: Vec<Face>) -> Look {
    let finishes = vec![block.material.clone().map_or(Finish::Greybox, Finish::Asset)];
    let is_plain = matches!(block.shape, BlockShape::Box | BlockShape::Ramp)
        || (block.shape == BlockShape::Plane && block.divisions <= 1);
    let plain_faces = if is_plain { &faces[..] } else { &[] };
    let walls = plain_faces
        .iter()
        .map(|face| face.iter().map(|vertex| vertex.position).collect())
        .collect();
    Look {
        geometry: Arc::new(solid::geometry(faces)),
        finishes,
        facing: Facing::Fixed,
        shadow: block.shadow,
        walls,
    }
}

impl Looks {
    fn find(&mut self, key: Key, make: impl FnOnce() -> Look) -> u32 {
        *self.known.entry(key).or_insert_with(|| {
            self.all.push(Arc::new(make()));
            self.all.len() as u32 - 1
        })
    }

    /// Each of these gives a look, and the matrix from its geometry to the entity. A model that is missing shows as a box.
    pub(super) fn mesh(&mut self, mesh: &Mesh, assets: &Document) -> (u32, Affine3A) {
        let found = mesh.model.as_ref().and_then(|path| {
            let model = assets.model(path)?;
            let content = model.content().ok()?;
            Some((path, model.settings(), content, content.geometry(&mesh.part)?))
        });
        let Some((path, settings, content, geometry)) = found else {
            let block = Block::default();
            let look = || Look {
                walls: Vec::new(),
                finishes: vec![Finish::Own(MISSING.clone())],
                ..block_look(&block, Solid::new(solid::pattern(&block)).faces)
            };
            return (self.find(Key::Missing, look), Affine3A::IDENTITY);
        };
        let look = self.find(
            Key::Mesh(
                path.clone(),
                mesh.part.clone(),
                mesh.skin,
                mesh.material.clone(),
                mesh.shadow,
            ),
            || {
                let finish = |slot: u32| {
                    let chosen = content
                        .slot(mesh.skin, slot)
                        .and_then(|name| settings.materials.get(name));
                    mesh.material
                        .as_ref()
                        .or(chosen)
                        .cloned()
                        .map_or(Finish::Own(PLAIN.clone()), Finish::Asset)
                };
                let finishes = geometry.surfaces().iter().map(|surface| finish(surface.slot)).collect();
                Look {
                    geometry: geometry.clone(),
                    finishes,
                    facing: Facing::Fixed,
                    shadow: mesh.shadow,
                    walls: Vec::new(),
                }
            },
        );
        // A part's entity was given the model's scale and axes when it was unpacked.
        (
            look,
            if mesh.part.is_empty() {
                settings.transform().matrix()
            } else {
                Affine3A::IDENTITY
            },
        )
    }

    pub(super) fn block(&mut self, block: &Block) -> (u32, Affine3A) {
        let (shape, count) = solid::pattern(block);
        let key = Key::Block(shape as u8, count, block.material.clone(), block.shadow);
        (
            self.find(key, || block_look(block, Solid::new((shape, count)).faces)),
            Affine3A::from_scale(block.size),
        )
    }

    /// A block that has been cut has a look of its own.
    pub(super) fn cut(&mut self, id: Id, block: &Block, faces: Vec<Face>) -> u32 {
        let look = block_look(block, faces);
        let index = self.find(Key::Cut(id), || look.clone());
        self.all[index as usize] = Arc::new(look);
        index
    }

    pub(super) fn billboard(&mut self, billboard: &Billboard, assets: &Document) -> (u32, Affine3A) {
        let Billboard {
            image,
            frame,
            height,
            upright,
            lit,
            soft,
            pixel_art,
            ..
        } = billboard.clone();
        let shown = image
            .as_ref()
            .and_then(|path| assets.image(path))
            .and_then(|image| Some((image.frame(frame)?, image.size()?)));
        let look = self.find(
            Key::Billboard(image.clone(), frame, [upright, lit, soft, pixel_art]),
            || {
                let material = shown.map_or(Material::clone(&MISSING), |(rect, whole)| Material {
                    texture: image,
                    tiling: rect.size.as_vec2() / whole.as_vec2(),
                    offset: rect.position.as_vec2() / whole.as_vec2(),
                    alpha: if soft { Alpha::Blend } else { Alpha::CutOut },
                    wrap: Wrap::Clamp,
                    roughness: 1.0,
                    pixel_art,
                    ..Material::default()
                });
                let finishes = vec![Finish::Own(Arc::new(Material {
                    unlit: !lit,
                    two_sided: true,
                    ..material
                }))];
                let facing = if upright { Facing::Upright } else { Facing::Camera };
                Look {
                    geometry: Arc::new(solid::card()),
                    finishes,
                    facing,
                    shadow: lit && !soft,
                    walls: Vec::new(),
                }
            },
        );
        let size = shown.map_or(Vec2::ONE, |(rect, _)| rect.size.as_vec2().max(Vec2::ONE));
        (look, Affine3A::from_scale(vec3(size.x / size.y, 1.0, 1.0) * height))
    }
}
