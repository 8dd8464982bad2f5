//! Turns the objects that a view found into draw calls.

use super::culling::{Group, Lists};
use super::pipelines::{Features, Key, Pipelines, Purpose};
use super::resources::{Paint, Resources, Shape};
use crate::Stats;
use backlot_document::Document;
use backlot_sim::{Facing, Space};
use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

#[derive(Clone)]
pub(super) struct Draw {
    key: Key,
    shape: Arc<Shape>,
    paint: Arc<Paint>,
    deforming: Option<wgpu::BindGroup>,
    indices: Range<u32>,
    /// Whether those are among the frame's indices, and not the shape's.
    sifted: bool,
    /// A part of the frame's list of slots.
    instances: Range<u32>,
    /// The size of its first object.
    size: f32,
    /// The uniform with its shader's parameters; 0 is the camera's plain one.
    view: usize,
}

/// The calls of one view.
#[derive(Default)]
pub(super) struct Draws {
    pub solid: Vec<Draw>,
    /// Each with its depth, in the order to draw them once [`Draws::sort`] has run.
    blended: Vec<(f32, Draw)>,
}

/// What making draws needs.
pub(super) struct Maker<'a> {
    pub resources: &'a mut Resources,
    pub materials: &'a wgpu::BindGroupLayout,
    pub assets: &'a Document,
    /// Binds a geometry's deformation with the frame's palette.
    pub deforming: &'a dyn Fn(&wgpu::TextureView) -> Option<wgpu::BindGroup>,
    /// The rows of the table of objects, in the order that the frame's calls draw them.
    pub rows: &'a mut Vec<u32>,
    /// For the slots that have a shader: its key, and the uniform with its parameters.
    pub shaded: &'a HashMap<u32, (u64, usize)>,
    /// For the slot of each map, and each surface of that, the part of the frame's indices that the camera draws.
    pub sifted: &'a HashMap<u32, Vec<Range<u32>>>,
}

impl Maker<'_> {
    /// `first_row` is where the space's slots begin in the table, and `depth` gives that of a slot's object.
    pub(super) fn add(
        &mut self,
        draws: &mut Draws,
        (lists, space, first_row): (&Lists, &Space, u32),
        purpose: Purpose,
        depth: impl Fn(u32) -> f32,
    ) {
        let shaded = Some(self.shaded)
            .filter(|all| !all.is_empty() && first_row > 0 && matches!(purpose, Purpose::Surface | Purpose::Unlit));
        let shader_at = |slot: &u32| shaded?.get(slot).copied();
        let sifted = Some(self.sifted).filter(|_| first_row > 0 && !matches!(purpose, Purpose::Shadow | Purpose::Mask));
        let faces = |slot: &u32| sifted?.get(slot);
        let parts = lists.groups().flat_map(|group| {
            let runs = match faces(&group.slots[0]) {
                Some(_) => group.slots.chunks(1).collect(),
                None => shaded.map_or(vec![group.slots], |_| {
                    group.slots.chunk_by(|a, b| shader_at(a) == shader_at(b)).collect()
                }),
            };
            runs.into_iter().map(move |slots| Group { slots, ..group })
        });
        for group in parts {
            let (shader, view) = shader_at(&group.slots[0]).unzip();
            let look = &space.looks()[group.look];
            let Some(shape) = self.resources.shape(&look.geometry) else {
                continue;
            };
            let instances = self.rows.len() as u32..(self.rows.len() + group.slots.len()) as u32;
            self.rows.extend(group.slots.iter().map(|slot| slot + first_row));
            let size = space
                .object(group.slots[0])
                .map_or(0.0, |object| object.bounds.size().length());
            // A ghost's joints are not in the palette, so it shows its stored pose.
            let deforming = shape
                .deformation
                .as_ref()
                .filter(|_| first_row > 0)
                .and_then(|rows| (self.deforming)(&rows.view));
            let faces = faces(&group.slots[0]);
            for (surface, (levels, finish)) in shape.ranges.iter().zip(&look.finishes).enumerate() {
                let indices = faces.map_or(levels.get(group.level).or(levels.last()), |ranges| ranges.get(surface));
                let Some(indices) = indices.filter(|range| !range.is_empty()).cloned() else {
                    continue;
                };
                let paint = self.resources.paint(finish, self.assets, self.materials);
                let key = Key::objects(
                    purpose,
                    Features {
                        deforms: deforming.is_some(),
                        shader,
                        cuts: paint.features.cuts || (shader.is_some() && !paint.features.blends),
                        ..paint.features
                    },
                    group.mirrored && look.facing == Facing::Fixed,
                );
                let draw = Draw {
                    key,
                    shape: shape.clone(),
                    paint,
                    deforming: deforming.clone(),
                    indices,
                    sifted: faces.is_some(),
                    instances: instances.clone(),
                    size,
                    view: view.unwrap_or(0),
                };
                match (draw.paint.features.blends, purpose) {
                    (_, Purpose::Shadow) if draw.paint.features.sky => {}
                    (true, Purpose::Shadow) => {}
                    (true, Purpose::Surface | Purpose::Unlit) => {
                        let one = |(slot, at): (&u32, u32)| {
                            (
                                depth(*slot),
                                Draw {
                                    instances: at..at + 1,
                                    ..draw.clone()
                                },
                            )
                        };
                        draws.blended.extend(group.slots.iter().zip(instances.clone()).map(one));
                    }
                    _ => draws.solid.push(draw),
                }
            }
        }
    }

    /// Puts what blends from the back to the front, with one call for each run of like objects.
    pub(super) fn sort(&mut self, draws: &mut Draws) {
        // Small things stand before large ones, which then need no shading where they are hidden.
        draws.solid.sort_by(|a, b| a.size.total_cmp(&b.size));
        draws.blended.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (_, draw) in &mut draws.blended {
            self.rows.push(self.rows[draw.instances.start as usize]);
            draw.instances = self.rows.len() as u32 - 1..self.rows.len() as u32;
        }
        draws.blended.dedup_by(|(_, next), (_, run)| {
            let alike = (next.key, next.view, &next.indices, next.sifted)
                == (run.key, run.view, &run.indices, run.sifted)
                && Arc::ptr_eq(&next.shape, &run.shape)
                && Arc::ptr_eq(&next.paint, &run.paint);
            run.instances.end += u32::from(alike);
            alike
        });
    }
}

impl Draws {
    pub(super) fn blended(&self) -> impl Iterator<Item = &Draw> {
        self.blended.iter().map(|(_, draw)| draw)
    }
}

pub(super) fn submit<'a>(
    pass: &mut wgpu::RenderPass,
    draws: impl IntoIterator<Item = &'a Draw>,
    (device, pipelines, [rows, frames], views): (
        &wgpu::Device,
        &mut Pipelines,
        [&wgpu::Buffer; 2],
        &crate::buffers::Uniforms,
    ),
) -> Stats {
    let (mut stats, mut bound) = (Stats::default(), None);
    for Draw {
        key,
        shape,
        paint,
        deforming,
        indices,
        sifted,
        instances,
        view,
        ..
    } in draws
    {
        if *view > 0 {
            views.choose(pass, 2, *view);
        }
        if bound.replace(*key) != Some(*key) {
            pass.set_pipeline(pipelines.get(*key));
        }
        let wires = matches!(key, Key::Objects(Purpose::Wire, ..));
        let (buffer, scale) = if wires {
            (shape.lines(device), 2)
        } else {
            (&shape.triangles, 1)
        };
        pass.set_bind_group(1, &paint.binding, &[]);
        deforming
            .iter()
            .for_each(|deforming| pass.set_bind_group(3, deforming, &[]));
        pass.set_vertex_buffer(0, shape.vertices.slice(..));
        // WebGL2 cannot start a draw at a later instance, so the buffer is bound from there instead.
        pass.set_vertex_buffer(1, rows.slice(u64::from(instances.start) * 4..));
        pass.set_index_buffer(
            if *sifted { frames } else { buffer }.slice(..),
            wgpu::IndexFormat::Uint32,
        );
        pass.draw_indexed(indices.start * scale..indices.end * scale, 0, 0..instances.len() as u32);
        stats.triangles += (indices.len() / 3 * instances.len()) as u64;
        stats.draw_calls += 1;
    }
    stats
}
