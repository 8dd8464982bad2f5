// Bends a picture as a wind would, more at its top than at its foot.

/// How far the top goes, as a share of the width.
var<private> strength: f32 = 0.05;
var<private> speed: f32 = 2.0;

fn shade(pixel: Pixel) -> vec4f {
    let lean = sin(pixel.time * speed + pixel.position.x * 0.04) * strength * (1.0 - pixel.uv.y);
    return picture(pixel.uv + vec2f(lean, 0.0));
}
