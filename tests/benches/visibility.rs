//! Measures how much of an indoor level is drawn, and fails if leaving out the rest changes the picture. docs/performance.md has the method
//! and the figures.

mod maps;

use backlot_document::components::{Camera3d, Transform3d};
use backlot_document::{Aabb, IdSource};
use backlot_model::edits::project::navmesh;
use backlot_model::{Editor, builtin_commands};
use backlot_render::{Gpu, Renderer};
use backlot_world::{Viewpoint, frame};
use glam::{Affine3A, Vec3, vec2, vec3};

/// The share of a picture's pixels that may differ.
const TOLERANCE: f64 = 0.002;

fn main() {
    let gpu = Gpu::headless(Default::default()).unwrap();
    for (name, document, _) in maps::all() {
        let mut editor = Editor::new(document, Default::default(), IdSource::seeded(1), builtin_commands());
        let mut renderer = Renderer::new(&gpu.device, &gpu.queue, Renderer::FORMAT);
        editor.perform("BakeNavigation");
        let mesh = navmesh::current_navmesh(&editor).unwrap();
        let world = editor.world().unwrap();
        let lens = Camera3d {
            field_of_view: 70.0,
            ..Camera3d::default()
        };
        let mut draw = |place: Affine3A, occludes| {
            let mut frame = frame::frame_from(world, Viewpoint::through(&lens, &place, vec2(320.0, 180.0)));
            frame.spatial.as_mut().unwrap().occludes = occludes;
            renderer.capture(&frame).unwrap()
        };
        let starts = maps::starts(world);
        let all = world
            .space()
            .objects()
            .map(|(_, look)| look.geometry.triangles())
            .sum::<u64>();
        let drawn: u64 = starts
            .iter()
            .map(|start| draw(Affine3A::from_translation(Vec3::Y) * *start, true).1.triangles)
            .sum();
        println!(
            "{name}: from {} starts, {:.0}% of {all} triangles",
            starts.len(),
            drawn as f64 / starts.len() as f64 / all as f64 * 100.0
        );

        let bounds = world.space().bounds().unwrap();
        let mut rng = fastrand::Rng::with_seed(1);
        let mut shares = Vec::new();
        while shares.len() < 100 {
            let origin = bounds.min + bounds.size() * vec3(rng.f32(), rng.f32(), rng.f32());
            // A map's own lists need not hold behind its scenery, so a view is from over ground that a player can get to.
            let is_reached = |spot: &backlot_sim::Spot| {
                spot.at.with_y(origin.y) == origin
                    && (0.3..1.6).contains(&(origin.y - spot.at.y))
                    && starts
                        .iter()
                        .filter_map(|start| mesh.locate(start.translation.into()))
                        .any(|start| mesh.joins(start, *spot, 1e4))
            };
            if mesh
                .spots_in(Aabb::spanning(origin - Vec3::Y * 2.0, origin))
                .iter()
                .any(is_reached)
            {
                let place = Transform3d {
                    rotation: vec3(rng.f32() * 80.0 - 40.0, rng.f32() * 360.0, 0.0),
                    ..Transform3d::at(origin)
                }
                .matrix();
                let [culled, whole] = [true, false].map(|occludes| draw(place, occludes).0);
                let differs =
                    |(a, b): &(&image::Rgba<u8>, &image::Rgba<u8>)| a.0.iter().zip(b.0).any(|(a, b)| a.abs_diff(b) > 2);
                shares.push(culled.pixels().zip(whole.pixels()).filter(differs).count() as f64 / (320.0 * 180.0));
            }
        }
        let same = shares.iter().filter(|share| **share == 0.0).count();
        let worst = shares.iter().copied().fold(0.0, f64::max);
        println!(
            "… of 100 views: {same} are the same without culling; the worst differs in {:.3}% of its pixels",
            worst * 100.0
        );
        assert!(worst <= TOLERANCE);
    }
}
