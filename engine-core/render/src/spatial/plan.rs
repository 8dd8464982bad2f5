//! Finds what each pass of a frame draws, and sends the GPU all that it needs for that.

use super::cascades::CASCADES;
use super::culling::{Culler, Lists};
use super::draws::{DrawBuilder, Draws, MapFaces, Objects, ShadedSlot};
use super::lighting::{Lighting, SCENE_SIZE};
use super::pipelines::{Pipelines, Purpose};
use super::resources::Resources;
use super::resources::deforming::DataTexture;
use super::resources::meshes::{append, edges};
use super::resources::objects::{GHOST_SLOTS, ObjectTable};
use crate::gpu::buffers::{GrowingBuffer, Uniforms};
use crate::shaders::{Parameters, ShaderCache};
use crate::stats::Stats;
use backlot_document::{Bounds, Document, Graphics3d, Quality};
use backlot_world::{OcclusionCuller, Shading, Space, Spatial, Viewpoint};
use glam::Vec3;
use std::collections::HashMap;
use std::sync::Arc;

/// The order of [`FrameBuffers::views`].
pub(super) const CAMERA_VIEW: usize = 0;
pub(super) const FIRST_CASCADE_VIEW: usize = 1;
const FIRST_SHADED_VIEW: usize = FIRST_CASCADE_VIEW + CASCADES;

pub(crate) struct SceneInput<'a> {
    pub scene: &'a Spatial<'a>,
    pub assets: &'a Document,
    pub seconds: f32,
    pub quality: &'a Arc<Quality>,
}

/// The draws of one frame.
#[derive(Default)]
pub(super) struct Plan {
    pub main: Draws,
    /// For each cascade.
    pub shadows: Vec<Draws>,
    pub outlined: Option<Outlined>,
    /// The counts of objects.
    pub stats: Stats,
}

pub(super) struct Outlined {
    pub draws: Draws,
    /// The pixels that the outline may cover.
    pub area: Bounds,
}

/// What is written anew for each frame.
pub(super) struct FrameBuffers {
    pub scene: GrowingBuffer,
    /// The camera's view, then each cascade's, then copies of those with the parameters of each shaded object.
    pub views: Uniforms,
    /// The rows of the table of objects, in the order that the calls draw them.
    pub rows: GrowingBuffer,
    /// The indices of the faces of maps that the camera may see.
    pub map_indices: GrowingBuffer,
}

/// The shaders' `View`.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct ViewUniform {
    matrix: [[f32; 4]; 4],
    right: [f32; 4],
    up: [f32; 4],
    parameters: Parameters,
}

impl ViewUniform {
    /// Billboards face `camera` in every view. One then casts the shadow of the picture that is seen, and none on itself.
    fn new(view: &Viewpoint, camera: &Viewpoint, parameters: Parameters) -> Self {
        Self {
            matrix: view.matrix().to_cols_array_2d(),
            right: (camera.turn * Vec3::X).extend(0.0).to_array(),
            up: (camera.turn * Vec3::Y).extend(0.0).to_array(),
            parameters,
        }
    }
}

/// The objects that a designer's shader draws.
#[derive(Default)]
struct Shaded {
    slots: HashMap<u32, ShadedSlot>,
    /// For each of their views, the one that it copies and the parameters that it adds.
    views: Vec<(usize, Parameters)>,
}

impl Shaded {
    fn find(input: &SceneInput, shaders: &mut ShaderCache, pipelines: &mut Pipelines) -> Self {
        let mut shaded = Self::default();
        for (slot, values) in input.scene.space.shaded() {
            let Some(shader) = shaders.of(values, input.assets) else {
                continue;
            };
            pipelines.add_shader(&shader);
            let view = FIRST_SHADED_VIEW + shaded.views.len();
            shaded.slots.insert(
                slot,
                ShadedSlot {
                    shader: shader.source.key(),
                    view,
                    moves: shader.moves,
                },
            );
            let parameters = shader.parameters(values, input.seconds);
            let copied = if shader.moves {
                0..FIRST_SHADED_VIEW
            } else {
                0..FIRST_CASCADE_VIEW
            };
            shaded.views.extend(copied.map(|view| (view, parameters)));
        }
        pipelines.drop_changed_shaders(shaders);
        shaded
    }
}

pub(super) struct Planner {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pub resources: Resources,
    pub table: ObjectTable,
    pub buffers: FrameBuffers,
    /// The joints and morph weights of all that is posed.
    palette: Option<DataTexture>,
    lists: Lists,
}

impl Planner {
    pub(super) fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self {
            device: device.clone(),
            queue: queue.clone(),
            resources: Resources::new(device, queue),
            table: ObjectTable::new(device, 0),
            buffers: FrameBuffers {
                scene: GrowingBuffer::new(device, wgpu::BufferUsages::UNIFORM, SCENE_SIZE),
                views: Uniforms::new(device),
                rows: GrowingBuffer::new(device, wgpu::BufferUsages::VERTEX, 1 << 12),
                map_indices: GrowingBuffer::new(device, wgpu::BufferUsages::INDEX, 1 << 12),
            },
            palette: None,
            lists: Lists::default(),
        }
    }

    pub(super) fn plan(
        &mut self,
        input: &SceneInput,
        shaders: &mut ShaderCache,
        pipelines: &mut Pipelines,
        shadow_side: u32,
    ) -> Plan {
        let scene = input.scene;
        let space = scene.space;
        let view = &scene.viewpoint;
        self.resources.next_frame(input.quality);
        self.table.follow(&self.device, &self.queue, space);
        self.write_palette(space);
        let shaded = Shaded::find(input, shaders, pipelines);

        let mut culling_view = scene.culling.as_ref().unwrap_or(view).clone();
        // Wires hide nothing, but show well what a frozen view leaves out.
        let is_wireframe = scene.shading == Shading::Wireframe;
        let occludes = scene.occludes && (!is_wireframe || scene.culling.is_some());
        let sight = if occludes {
            Some(space.sight(&culling_view, input.assets))
        } else {
            None
        };
        let map_faces = self.write_map_faces(sight.as_ref(), is_wireframe);
        if input.quality.graphics_3d == Graphics3d::Simple {
            culling_view.size /= 4.0;
        }

        let lists = &mut self.lists;
        let capacity = self.table.capacity();
        let mut builder = DrawBuilder {
            device: &self.device,
            resources: &mut self.resources,
            pipelines,
            assets: input.assets,
            palette: self.palette.as_ref(),
            shaded: &shaded.slots,
            map_faces: &map_faces,
            cascade: 0,
            rows: Vec::new(),
        };
        let purpose = Purpose::of(scene.shading);
        let objects = Objects::Scene { space, view };
        let mut plan = Plan::default();

        let culler = Culler::new(&culling_view, space, false);
        let mut visible = culler.gather(space, sight.as_ref(), capacity, lists);
        builder.add(&mut plan.main, lists, objects, purpose);
        plan.stats = visible.stats(space);
        if let Some((ghost, matrix)) = scene.ghost.filter(|(ghost, _)| ghost.count() > 0) {
            self.table.set_ghost(&self.queue, ghost, matrix);
            lists.take_all(ghost, GHOST_SLOTS);
            let depth = view.depth(matrix.translation.into());
            builder.add(&mut plan.main, lists, Objects::Ghost { space: ghost, depth }, purpose);
        }
        builder.sort(&mut plan.main);

        let selected = scene.outlined.0.iter().copied().filter(|slot| *slot < capacity);
        if let Some(bounds) = culler.gather_from(space, selected, lists) {
            let mut draws = Draws::default();
            builder.add(&mut draws, lists, objects, Purpose::Mask);
            plan.outlined = Some(Outlined {
                draws,
                area: view.on_screen(bounds).grown(4.0),
            });
        }

        if scene.culling.is_some() {
            // The depths that were found are those of the frozen view.
            visible.near = view.camera.near;
            visible.far = view.camera.far;
        }
        let lighting = Lighting::new(scene, &visible, shadow_side, input.quality);
        for (index, cascade) in lighting.cascades.iter().enumerate() {
            builder.cascade = index;
            // A shadow may be coarser than what casts it.
            let mut coarse = cascade.view.clone();
            coarse.size /= 2.0;
            Culler::new(&coarse, space, true).gather(space, None, capacity, lists);
            builder.add(plan.shadows.push_mut(Draws::default()), lists, objects, Purpose::Shadow);
        }

        self.buffers
            .rows
            .write(&self.device, &self.queue, bytemuck::cast_slice(&builder.rows));
        self.buffers
            .scene
            .write(&self.device, &self.queue, &lighting.uniform(scene));
        self.write_views(view, &lighting, &shaded.views);
        plan
    }

    fn write_palette(&mut self, space: &Space) {
        let old = self.palette.take();
        if !space.palette().is_empty() {
            self.palette = DataTexture::write(old, &self.device, &self.queue, space.palette().iter().copied());
        }
    }

    fn write_map_faces(&mut self, sight: Option<&OcclusionCuller>, is_wireframe: bool) -> MapFaces {
        let mut indices = Vec::new();
        let mut faces = MapFaces::new();
        for (slot, surfaces) in sight.into_iter().flat_map(|sight| sight.faces()) {
            faces.insert(
                slot,
                surfaces.iter().map(|surface| append(&mut indices, surface)).collect(),
            );
        }
        if is_wireframe {
            indices = edges(&indices);
        }
        self.buffers
            .map_indices
            .write(&self.device, &self.queue, bytemuck::cast_slice(&indices));
        faces
    }

    fn write_views(&mut self, camera: &Viewpoint, lighting: &Lighting, shaded: &[(usize, Parameters)]) {
        let mut views = vec![ViewUniform::new(camera, camera, Parameters::default())];
        for index in 0..CASCADES {
            let view = lighting.cascades.get(index).map_or(camera, |cascade| &cascade.view);
            views.push(ViewUniform::new(view, camera, Parameters::default()));
        }
        for &(copied, parameters) in shaded {
            views.push(ViewUniform {
                parameters,
                ..views[copied]
            });
        }
        self.buffers.views.write(&self.device, &self.queue, views);
    }
}
