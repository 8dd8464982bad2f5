//! The particle pass: a quad for each particle, which in a 3D scene faces the camera.

use crate::quads::batch::{Batch, UNIT_CORNERS, tint_bytes, to_clip};
use crate::quads::textures::{Source, Textures};
use backlot_world::{Frame, Particle, Viewpoint};
use glam::{Affine2, Vec2, vec2};

pub(crate) fn draw(frame: &Frame, textures: &mut Textures, batch: &mut Batch) {
    if let Some(spatial) = &frame.spatial {
        return draw_in_depth(&frame.particles, &spatial.viewpoint, textures, batch);
    }
    let matrix = to_clip(frame.view.size) * frame.view.matrix();
    for particle in &frame.particles {
        let corners = corner_offsets(particle).map(|offset| offset + particle.position.truncate());
        batch.push(source(particle, textures), corners, &matrix, tint_bytes(particle.tint));
    }
}

/// From the back to the front.
fn draw_in_depth(particles: &[Particle], view: &Viewpoint, textures: &mut Textures, batch: &mut Batch) {
    let mut by_depth: Vec<_> = particles
        .iter()
        .map(|particle| (view.depth(particle.position), particle))
        .collect();
    by_depth.retain(|(depth, _)| (view.camera.near..view.camera.far).contains(depth));
    by_depth.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    let matrix = view.matrix();
    for (depth, particle) in by_depth {
        let centre = matrix.project_point3(particle.position);
        let scale = vec2(1.0, -1.0) / view.half_extent(depth);
        let mut corners = corner_offsets(particle).map(|offset| centre.truncate() + offset * scale);
        // The shader finds the last corner from the others, so that one carries the depth.
        corners[3] = Vec2::splat(centre.z);
        batch.push(
            source(particle, textures),
            corners,
            &Affine2::IDENTITY,
            tint_bytes(particle.tint),
        );
    }
}

fn source(particle: &Particle, textures: &mut Textures) -> Source {
    let source = if particle.picture.is_some() {
        textures.picture(particle.picture)
    } else {
        textures.dot()
    };
    source.glowing(particle.glow)
}

fn corner_offsets(particle: &Particle) -> [Vec2; 4] {
    let aspect = particle
        .picture
        .map_or(1.0, |(_, rect)| rect.size.x as f32 / rect.size.y.max(1) as f32);
    UNIT_CORNERS.map(|unit| particle.right.rotate((2.0 * unit - 1.0) * vec2(aspect, 1.0)))
}
