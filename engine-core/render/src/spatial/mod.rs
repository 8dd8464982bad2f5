//! Draws a 3D scene: the sun's shadows, then in one multisampled pass what is solid, the sky and what blends.

mod culling;
mod deforming;
mod draws;
mod lighting;
mod maps;
mod objects;
mod pipelines;
mod resources;
mod targets;

pub(crate) use pipelines::{DEPTH, SAMPLES};

use crate::Stats;
use crate::buffers::{Growing, Uniforms};
use crate::plumbing::{begin_over, bind_group, create_texture};
use crate::shaders::{Parameters, Shaders};
use crate::textures::PLACEHOLDER_COLOR;
use backlot_document::{Bounds, Document, Graphics3d, Quality, Wrap};
use backlot_sim::{Shading, Spatial, Viewpoint};
use culling::{Lists, Sieve};
use draws::{Draws, Maker};
use glam::{UVec2, Vec3, uvec2};
use lighting::Lighting;
use objects::{GHOST_SLOTS, Table};
use pipelines::{Key, Pipelines, Purpose};
use resources::Resources;
use targets::{ShadowMaps, Targets};
use wgpu::BindingResource;

/// The draws of one frame.
#[derive(Default)]
struct Plan {
    main: Draws,
    shadows: Vec<Draws>,
    /// With the pixels that their outline may cover.
    outlined: Option<(Draws, Bounds)>,
    stats: Stats,
}

/// What a frame brings besides its 3D scene.
pub(crate) struct Extras<'a> {
    pub shaders: &'a mut Shaders,
    pub seconds: f32,
    pub quality: &'a std::sync::Arc<Quality>,
    /// Draws at the end of the scene's pass, against its depths.
    pub last: &'a dyn Fn(&mut wgpu::RenderPass) -> Stats,
}

pub(crate) struct SpatialRenderer {
    device: wgpu::Device,
    queue: wgpu::Queue,
    format: wgpu::TextureFormat,
    pipelines: Pipelines,
    resources: Resources,
    table: Table,
    palette: Option<deforming::Rows>,
    lists: Lists,
    scene: Growing,
    /// The camera's view, then each cascade's, then the camera's with the parameters of each shaded object.
    views: Uniforms,
    rows: Growing,
    /// The indices of the faces of maps that the camera may see.
    sifted: Growing,
    /// For the last few sizes, since the editor's views take turns.
    targets: Vec<Targets>,
    shadows: ShadowMaps,
    /// Bound in their place while they are drawn.
    no_shadows: ShadowMaps,
    samplers: [wgpu::Sampler; 2],
}

impl SpatialRenderer {
    pub(crate) fn new(device: &wgpu::Device, queue: &wgpu::Queue, format: wgpu::TextureFormat) -> Self {
        let views = Uniforms::new(device);
        let compare = device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            compare: Some(wgpu::CompareFunction::GreaterEqual),
            ..Default::default()
        });
        Self {
            device: device.clone(),
            queue: queue.clone(),
            format,
            pipelines: Pipelines::new(device, format, &views.layout),
            resources: Resources::new(device, queue),
            table: Table::new(device, 0),
            palette: None,
            lists: Lists::default(),
            scene: Growing::new(device, wgpu::BufferUsages::UNIFORM, lighting::SCENE_SIZE),
            views,
            rows: Growing::new(device, wgpu::BufferUsages::VERTEX, 1 << 12),
            sifted: Growing::new(device, wgpu::BufferUsages::INDEX, 1 << 12),
            targets: Vec::new(),
            shadows: ShadowMaps::new(device, 1),
            no_shadows: ShadowMaps::new(device, 1),
            samplers: [compare, resources::sampler(device, Wrap::Mirror, false)],
        }
    }

    pub(crate) fn keep_live(&mut self, images: &[u64]) {
        self.resources.keep_live(images);
    }

    /// The texture that takes an image's place in materials. It is like `sheet`, but read as light.
    pub(crate) fn live(&mut self, image: u64, sheet: &wgpu::Texture) -> wgpu::Texture {
        let (size, usage) = (
            uvec2(sheet.width(), sheet.height()),
            wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
        );
        let new = || {
            create_texture(&self.device, size, self.format.add_srgb_suffix(), usage).create_view(&Default::default())
        };
        self.resources.live.entry(image).or_insert_with(new).texture().clone()
    }

    pub(crate) fn draw(
        &mut self,
        (frame, mut extras): (&Spatial, Extras),
        assets: &Document,
        target: &wgpu::TextureView,
        encoder: &mut wgpu::CommandEncoder,
    ) -> Stats {
        let size = uvec2(target.texture().width(), target.texture().height());
        let Plan {
            main,
            shadows,
            outlined,
            mut stats,
        } = self.plan((frame, &mut extras), assets, size);
        let buffers = [&self.rows.buffer, &self.sifted.buffer];
        let image = &frame.environment.image;
        let panorama = self.resources.map(
            self.resources.map_of(image, assets, PLACEHOLDER_COLOR),
            true,
            image,
            assets,
        );
        let [lit, unshadowed] = [&self.shadows, &self.no_shadows].map(|maps| {
            let resources = vec![
                self.scene.buffer.as_entire_binding(),
                BindingResource::TextureView(&self.table.view),
                BindingResource::TextureView(&maps.all),
                BindingResource::Sampler(&self.samplers[0]),
                BindingResource::TextureView(&panorama),
                BindingResource::Sampler(&self.samplers[1]),
            ];
            bind_group(&self.device, &self.pipelines.scene, resources)
        });
        for (index, (draws, map)) in shadows.iter().zip(&self.shadows.each).enumerate() {
            let mut pass = targets::begin(encoder, (None, None), Some(map));
            pass.set_bind_group(0, &unshadowed, &[]);
            self.views.choose(&mut pass, 2, 1 + index);
            let drawn = draws::submit(
                &mut pass,
                &draws.solid,
                (&self.device, &mut self.pipelines, buffers, &self.views),
            );
            stats.shadow_triangles += drawn.triangles;
            stats.draw_calls += drawn.draw_calls;
        }

        let known = self
            .targets
            .iter()
            .position(|targets| targets.size == size)
            .map(|index| self.targets.remove(index));
        let targets = known.unwrap_or_else(|| Targets::new(&self.device, size, self.format));
        let mut pass = targets::begin(encoder, (Some(&targets.color), Some(target)), Some(&targets.depth));
        pass.set_bind_group(0, &lit, &[]);
        self.views.choose(&mut pass, 2, 0);
        stats += draws::submit(
            &mut pass,
            &main.solid,
            (&self.device, &mut self.pipelines, buffers, &self.views),
        );
        for key in [Key::Sky(lighting::has_panorama(frame))]
            .into_iter()
            .chain(frame.grid.map(|_| Key::Grid))
        {
            pass.set_pipeline(self.pipelines.get(key));
            pass.draw(0..3, 0..1);
        }
        self.views.choose(&mut pass, 2, 0);
        stats += draws::submit(
            &mut pass,
            main.blended(),
            (&self.device, &mut self.pipelines, buffers, &self.views),
        );
        stats += (extras.last)(&mut pass);
        drop(pass);

        if let Some((draws, area)) = outlined {
            let mut pass = targets::begin(encoder, (Some(&targets.mask), None), None);
            pass.set_bind_group(0, &lit, &[]);
            self.views.choose(&mut pass, 2, 0);
            draws::submit(
                &mut pass,
                &draws.solid,
                (&self.device, &mut self.pipelines, buffers, &self.views),
            );
            drop(pass);
            let mask = bind_group(
                &self.device,
                &self.pipelines.mask,
                vec![BindingResource::TextureView(&targets.mask)],
            );
            let mut pass = begin_over(encoder, target, wgpu::LoadOp::Load);
            let [min, max] = [area.min, area.max].map(|corner| corner.as_uvec2().min(size));
            pass.set_scissor_rect(min.x, min.y, max.x - min.x, max.y - min.y);
            pass.set_pipeline(self.pipelines.get(Key::Outline));
            pass.set_bind_group(0, &lit, &[]);
            pass.set_bind_group(1, &mask, &[]);
            pass.draw(0..3, 0..1);
        }
        self.targets.insert(0, targets);
        self.targets.truncate(4);
        stats
    }

    /// Finds what to draw, and sends the GPU all that it needs for that.
    fn plan(&mut self, (frame, extras): (&Spatial, &mut Extras), assets: &Document, size: UVec2) -> Plan {
        let (space, view, mut plan, mut rows) = (frame.space, &frame.viewpoint, Plan::default(), Vec::new());
        self.resources.next_frame();
        self.table.follow(&self.device, &self.queue, space);
        self.resources.quality = extras.quality.clone();
        let (most, is_simple) = (
            extras.quality.shadows.max(1),
            extras.quality.graphics_3d == Graphics3d::Simple,
        );
        let side = size.max_element().next_power_of_two().max(512).min(most);
        if self.shadows.side < side || self.shadows.side > (2 * side).min(most) {
            self.shadows = ShadowMaps::new(&self.device, side);
        }
        let palette = self.palette.take().filter(|_| !space.palette().is_empty());
        self.palette = space.palette().first().and_then(|_| {
            deforming::Rows::write(palette, (&self.device, &self.queue), space.palette().iter().copied())
        });
        let shaded = Vec::from_iter(
            space
                .shaded()
                .filter_map(|(slot, component)| Some((slot, extras.shaders.of(component, assets)?, component))),
        );
        self.pipelines
            .take_shaders(shaded.iter().map(|(_, shader, _)| &**shader), extras.shaders);
        let uniforms = shaded
            .iter()
            .zip(1 + lighting::CASCADES..)
            .map(|((slot, shader, _), at)| (*slot, (shader.source.key(), at)))
            .collect();
        let deforming = |rows: &wgpu::TextureView| {
            let views = [rows, &self.palette.as_ref()?.view].map(BindingResource::TextureView);
            Some(bind_group(&self.device, &self.pipelines.deforming, views.into()))
        };
        let culling = frame.culling.as_ref().unwrap_or(view);
        // Wires hide nothing, but show well what a frozen view leaves out.
        let wires = frame.shading == Shading::Wireframe;
        let sight = (frame.occludes && (!wires || frame.culling.is_some())).then(|| space.sight(culling, assets));
        let mut indices = Vec::new();
        let mut join = |more: Vec<u32>| {
            indices.extend(&more);
            (indices.len() - more.len()) as u32..indices.len() as u32
        };
        let faces = sight.iter().flat_map(|sight| sight.faces());
        let sifted = faces
            .map(|(slot, surfaces)| (slot, surfaces.into_iter().map(&mut join).collect()))
            .collect();
        let indices = if wires { resources::lines(&indices) } else { indices };
        self.sifted
            .write(&self.device, &self.queue, bytemuck::cast_slice(&indices));
        let (lists, capacity) = (&mut self.lists, self.table.capacity());
        let mut maker = Maker {
            resources: &mut self.resources,
            materials: &self.pipelines.material,
            assets,
            deforming: &deforming,
            rows: &mut rows,
            shaded: &uniforms,
            sifted: &sifted,
        };
        let purpose = match frame.shading {
            Shading::Lit => Purpose::Surface,
            Shading::Unlit => Purpose::Unlit,
            Shading::Wireframe => Purpose::Wire,
        };

        let sieve = Sieve::new(
            &Viewpoint {
                size: culling.size / if is_simple { 4.0 } else { 1.0 },
                ..culling.clone()
            },
            space,
            false,
        );
        let mut seen = sieve.gather(space, sight.as_ref(), capacity, lists);
        let depth = |slot| {
            space
                .object(slot)
                .map_or(0.0, |object| view.depth(object.bounds.centre()))
        };
        maker.add(&mut plan.main, (lists, space, GHOST_SLOTS), purpose, depth);
        (plan.stats.objects, plan.stats.too_small, plan.stats.hidden) = (seen.objects, seen.too_small, seen.hidden);
        plan.stats.out_of_view = space.count() as u64 - seen.objects - seen.too_small - seen.hidden;
        if frame.culling.is_some() {
            (seen.near, seen.far) = (view.camera.near, view.camera.far);
        }
        if let Some((ghost, matrix)) = frame.ghost.filter(|(ghost, _)| ghost.count() > 0) {
            self.table.set_ghost(&self.queue, ghost, matrix);
            lists.clear(ghost);
            (0..GHOST_SLOTS)
                .filter(|slot| ghost.object(*slot).is_some())
                .for_each(|slot| lists.add(slot, &ghost.brief(slot), 0));
            maker.add(&mut plan.main, (lists, ghost, 0), purpose, |_| {
                view.depth(matrix.translation.into())
            });
        }
        maker.sort(&mut plan.main);

        let outlined = frame.outlined.0.iter().copied().filter(|slot| *slot < capacity);
        if let Some(bounds) = sieve.gather_from(space, outlined, lists) {
            let (draws, _) = plan
                .outlined
                .insert((Draws::default(), view.on_screen(bounds).grown(4.0)));
            maker.add(draws, (lists, space, GHOST_SLOTS), Purpose::Mask, depth);
        }
        let lighting = Lighting::new(frame, &seen, self.shadows.side, extras.quality);
        for (cascade, _) in &lighting.cascades {
            // A shadow may be coarser than what casts it.
            let coarse = Viewpoint {
                size: cascade.size / 2.0,
                ..cascade.clone()
            };
            Sieve::new(&coarse, space, true).gather(space, None, capacity, lists);
            maker.add(
                plan.shadows.push_mut(Draws::default()),
                (lists, space, GHOST_SLOTS),
                Purpose::Shadow,
                depth,
            );
        }

        self.scene.write(&self.device, &self.queue, &lighting.uniform(frame));
        self.rows.write(&self.device, &self.queue, bytemuck::cast_slice(&rows));
        let cascades = (0..lighting::CASCADES).map(|at| lighting.cascades.get(at).map_or(view, |(cascade, _)| cascade));
        let plain = [view]
            .into_iter()
            .chain(cascades)
            .map(|matrix| (matrix, Parameters::default()));
        let views = plain
            .chain(
                shaded
                    .iter()
                    .map(|(_, shader, component)| (view, shader.parameters(component, extras.seconds))),
            )
            .map(|(matrix, parameters)| {
                let ([a, b, c, d], mut all) = (matrix.matrix().to_cols_array_2d(), [[0.0; 4]; 15]);
                // A billboard casts the shadow of the picture that is seen, and so none on itself.
                let [right, up] = [Vec3::X, Vec3::Y].map(|axis| (view.turn * axis).extend(0.0).to_array());
                all[..6].copy_from_slice(&[a, b, c, d, right, up]);
                all[6..].copy_from_slice(&parameters);
                all
            });
        self.views.write(&self.device, &self.queue, views);
        plan
    }
}
