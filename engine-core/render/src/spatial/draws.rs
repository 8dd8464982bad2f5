//! Turns the objects that a view found into draw calls.

use super::culling::{Group, Lists};
use super::pipelines::{Key, Pipelines, Purpose};
use super::resources::Resources;
use super::resources::deforming::DataTexture;
use super::resources::materials::{Features, GpuMaterial};
use super::resources::meshes::GpuMesh;
use super::resources::objects::GHOST_SLOTS;
use crate::gpu::helpers::bind_group;
use backlot_document::Document;
use backlot_world::{Facing, Space, Viewpoint};
use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

#[derive(Clone)]
pub(super) struct Draw {
    pub key: Key,
    pub mesh: Arc<GpuMesh>,
    pub material: Arc<GpuMaterial>,
    pub deformation: Option<wgpu::BindGroup>,
    pub indices: Range<u32>,
    /// Whether those are among the frame's indices of maps, and not the mesh's.
    pub is_map: bool,
    /// A part of the frame's rows.
    pub instances: Range<u32>,
    /// The view with its shader's parameters.
    pub shaded_view: Option<usize>,
    /// The size of its first object.
    size: f32,
}

impl Draw {
    /// Whether one call can draw the instances of both.
    fn is_like(&self, other: &Self) -> bool {
        self.key == other.key
            && self.shaded_view == other.shaded_view
            && self.indices == other.indices
            && self.is_map == other.is_map
            && Arc::ptr_eq(&self.mesh, &other.mesh)
            && Arc::ptr_eq(&self.material, &other.material)
    }
}

struct Blended {
    depth: f32,
    draw: Draw,
}

/// The calls of one view.
#[derive(Default)]
pub(super) struct Draws {
    solid: Vec<Draw>,
    blended: Vec<Blended>,
}

impl Draws {
    pub(super) fn solid(&self) -> &[Draw] {
        &self.solid
    }

    pub(super) fn blended(&self) -> impl Iterator<Item = &Draw> {
        self.blended.iter().map(|blended| &blended.draw)
    }
}

/// Whose slots are drawn.
#[derive(Clone, Copy)]
pub(super) enum Objects<'a> {
    Scene {
        space: &'a Space,
        view: &'a Viewpoint,
    },
    /// What is about to be placed. It has no shaders, and shows its stored pose, since its joints are not in the palette.
    Ghost {
        space: &'a Space,
        depth: f32,
    },
}

impl<'a> Objects<'a> {
    fn space(self) -> &'a Space {
        match self {
            Self::Scene { space, .. } | Self::Ghost { space, .. } => space,
        }
    }

    fn is_scene(self) -> bool {
        matches!(self, Self::Scene { .. })
    }

    fn depth(self, slot: u32) -> f32 {
        match self {
            Self::Scene { space, view } => space
                .object(slot)
                .map_or(0.0, |object| view.depth(object.bounds.centre())),
            Self::Ghost { depth, .. } => depth,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct ShadedSlot {
    /// The key of its shader's text.
    pub shader: u64,
    /// The camera's view with its parameters.
    pub view: usize,
    /// Whether it has a vertex function. The view of each cascade with its parameters then follows.
    pub moves: bool,
}

/// For the slot of each map, and each surface of that, the part of the frame's indices that the camera draws.
pub(super) type MapFaces = HashMap<u32, Vec<Range<u32>>>;

pub(super) struct DrawBuilder<'a> {
    pub device: &'a wgpu::Device,
    pub resources: &'a mut Resources,
    pub pipelines: &'a Pipelines,
    pub assets: &'a Document,
    pub palette: Option<&'a DataTexture>,
    pub shaded: &'a HashMap<u32, ShadedSlot>,
    pub map_faces: &'a MapFaces,
    /// That of the shadows that are added now.
    pub cascade: usize,
    /// The rows of the table of objects, in the order that the frame's calls draw them.
    pub rows: Vec<u32>,
}

/// Objects that the same calls can draw.
struct Run<'a> {
    group: Group<'a>,
    shaded: Option<ShadedSlot>,
    faces: Option<&'a Vec<Range<u32>>>,
}

impl DrawBuilder<'_> {
    pub(super) fn add(&mut self, draws: &mut Draws, lists: &Lists, objects: Objects, purpose: Purpose) {
        let shaded = self.shaded;
        let map_faces = self.map_faces;
        let uses_shaders = objects.is_scene() && !shaded.is_empty();
        let later_view = if purpose == Purpose::Shadow {
            1 + self.cascade
        } else {
            0
        };
        let culls_faces = objects.is_scene() && !matches!(purpose, Purpose::Shadow | Purpose::Mask);
        let shader_of = |slot: u32| {
            if !uses_shaders {
                return None;
            }
            let found = shaded.get(&slot).filter(|found| found.moves || purpose.is_surface())?;
            Some(ShadedSlot {
                view: found.view + later_view,
                ..*found
            })
        };
        let faces_of = |slot: u32| if culls_faces { map_faces.get(&slot) } else { None };
        for group in lists.groups() {
            let mut add_run = |slots: &[u32]| {
                let run = Run {
                    group: Group { slots, ..group },
                    shaded: shader_of(slots[0]),
                    faces: faces_of(slots[0]),
                };
                self.add_run(draws, &run, objects, purpose);
            };
            if faces_of(group.slots[0]).is_some() {
                for slots in group.slots.chunks(1) {
                    add_run(slots);
                }
            } else if uses_shaders {
                for slots in group.slots.chunk_by(|a, b| shader_of(*a) == shader_of(*b)) {
                    add_run(slots);
                }
            } else {
                add_run(group.slots);
            }
        }
    }

    fn add_run(&mut self, draws: &mut Draws, run: &Run, objects: Objects, purpose: Purpose) {
        let slots = run.group.slots;
        let look = &objects.space().looks()[run.group.look];
        let Some(mesh) = self.resources.mesh(&look.geometry) else {
            return;
        };
        let first_row = if objects.is_scene() { GHOST_SLOTS } else { 0 };
        let instances = self.rows.len() as u32..(self.rows.len() + slots.len()) as u32;
        self.rows.extend(slots.iter().map(|slot| slot + first_row));
        let size = objects
            .space()
            .object(slots[0])
            .map_or(0.0, |object| object.bounds.size().length());
        let deformation = if objects.is_scene() {
            self.bind_deformation(&mesh)
        } else {
            None
        };

        for (surface, (levels, finish)) in mesh.ranges.iter().zip(&look.finishes).enumerate() {
            let indices = match run.faces {
                Some(faces) => faces.get(surface),
                None => levels.get(run.group.level).or(levels.last()),
            };
            let Some(indices) = indices.filter(|range| !range.is_empty()).cloned() else {
                continue;
            };
            let material = self.resources.material(finish, self.assets, &self.pipelines.material);
            let features = Features {
                deforms: deformation.is_some(),
                shader: run.shaded.map(|shaded| shaded.shader),
                cuts: material.features.cuts
                    || (run.shaded.is_some() && purpose.is_surface() && !material.features.blends),
                ..material.features
            };
            if purpose == Purpose::Shadow && (features.sky || features.blends) {
                continue;
            }
            let draw = Draw {
                key: Key::objects(purpose, features, run.group.mirrored && look.facing == Facing::Fixed),
                mesh: mesh.clone(),
                material,
                deformation: deformation.clone(),
                indices,
                is_map: run.faces.is_some(),
                instances: instances.clone(),
                shaded_view: run.shaded.map(|shaded| shaded.view),
                size,
            };
            if !(features.blends && purpose.is_surface()) {
                draws.solid.push(draw);
                continue;
            }
            for (slot, instance) in slots.iter().zip(instances.clone()) {
                let draw = Draw {
                    instances: instance..instance + 1,
                    ..draw.clone()
                };
                draws.blended.push(Blended {
                    depth: objects.depth(*slot),
                    draw,
                });
            }
        }
    }

    fn bind_deformation(&self, mesh: &GpuMesh) -> Option<wgpu::BindGroup> {
        let textures = [&mesh.deformation.as_ref()?.view, &self.palette?.view];
        Some(bind_group(
            self.device,
            &self.pipelines.deforming,
            textures.map(wgpu::BindingResource::TextureView).into(),
        ))
    }

    /// Puts what blends from the back to the front, with one call for each run of like objects.
    pub(super) fn sort(&mut self, draws: &mut Draws) {
        // Small things stand before large ones, which then need no shading where they are hidden.
        draws.solid.sort_by(|a, b| a.size.total_cmp(&b.size));
        draws.blended.sort_by(|a, b| b.depth.total_cmp(&a.depth));
        for Blended { draw, .. } in &mut draws.blended {
            let instance = self.rows.len() as u32;
            self.rows.push(self.rows[draw.instances.start as usize]);
            draw.instances = instance..instance + 1;
        }
        draws.blended.dedup_by(|next, run| {
            let joins = run.draw.is_like(&next.draw);
            if joins {
                run.draw.instances.end += 1;
            }
            joins
        });
    }
}
