// Textured quads. Colours stay sRGB-encoded throughout, so that 2D blends as paint programs do.

struct Quad {
    // Corners: the picture's top left and top right, then its bottom left and bottom right.
    @location(0) top: vec4f,
    @location(1) bottom: vec4f,
    // Position and size on the texture, in texels. batch.rs says how a triangle fits in here.
    @location(2) source: vec4u,
    @location(3) tint: vec4f,
}

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) texel: vec2f,
    @location(1) @interpolate(flat, either) limits: vec4f,
    @location(2) @interpolate(flat, either) tint: vec4f,
    // 1 for a silhouette, and else 0.
    @location(3) @interpolate(flat, either) whiteness: f32,
}

@group(0) @binding(0) var picture: texture_2d<f32>;

// Takes the corners to clip space: the x and y axes, then the origin.
struct Placement {
    axes: vec4f,
    origin: vec4f,
    // For a designer's shader: the scale and shift to the scene from the picture and from clip space, and its parameters.
    to_scene: vec4f,
    from_clip: vec4f,
    parameters: array<vec4f, 9>,
}

@group(1) @binding(0) var<uniform> placement: Placement;

@vertex
fn vertex(@builtin(vertex_index) index: u32, quad: Quad) -> Varyings {
    return placed(index, quad);
}

// A parallelogram in a 3D scene, whose fourth corner holds its depth.
@vertex
fn deep(@builtin(vertex_index) index: u32, stored: Quad) -> Varyings {
    var quad = stored;
    quad.bottom = vec4f(stored.bottom.xy, stored.bottom.xy + stored.top.zw - stored.top.xy);
    var out = placed(index, quad);
    out.position.z = stored.bottom.z;
    return out;
}

fn placed(index: u32, quad: Quad) -> Varyings {
    let triangle = quad.source.x >= 0x8000u;
    let at = select(index, min(index, 2u), triangle);
    let right = (at & 1u) == 1u;
    let lower = at >= 2u;
    let edge = select(quad.top, quad.bottom, lower);
    let source = vec4f(quad.source & vec4u(0x7fffu));
    var out: Varyings;
    let corner = select(edge.xy, edge.zw, right);
    out.position = vec4f(placement.axes.xy * corner.x + placement.axes.zw * corner.y + placement.origin.xy, 0.0, 1.0);
    out.texel = source.xy + source.zw * vec2f(f32(right), f32(lower));
    out.limits = vec4f(source.xy, source.xy + source.zw - 1.0);
    if triangle {
        let third = quad.bottom.zw;
        out.texel = select(select(source.xy, source.zw, right), third, lower);
        out.limits = vec4f(min(min(source.xy, source.zw), third), max(max(source.xy, source.zw), third) - 1.0);
    }
    // The nudge settles pixels that fall exactly between two texels the same way across a whole sprite.
    out.texel += 0.002;
    out.tint = vec4f(quad.tint.rgb * quad.tint.a, select(quad.tint.a, 0.0, quad.source.y >= 0x8000u));
    out.whiteness = f32(quad.source.z >= 0x8000u);
    return out;
}

fn tinted(texel: vec4f, in: Varyings) -> vec4f {
    return max(texel, vec4f(texel.a * in.whiteness)) * in.tint;
}

// Clamping keeps a tile's neighbours on the sheet from bleeding into it.
fn texel_at(at: vec2f, limits: vec4f) -> vec4f {
    return textureLoad(picture, vec2i(clamp(at, limits.xy, limits.zw)), 0);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    return tinted(texel_at(in.texel, in.limits), in);
}

// Leaving out a white tint saves a software rasteriser about a twentieth of its time.
@fragment
fn untinted(in: Varyings) -> @location(0) vec4f {
    return texel_at(in.texel, in.limits);
}

// A sampler could not keep to the quad's own part of a sheet.
@fragment
fn blended(in: Varyings) -> @location(0) vec4f {
    let at = in.texel - 0.502;
    let low = floor(at);
    // What is enlarged this much is pixel art among the painted, and would only be blurred.
    let pixels = 1.0 / max(fwidth(in.texel), vec2f(1e-4));
    let share = saturate((at - low - 0.5) * select(vec2f(1.0), pixels, pixels > vec2f(2.5)) + 0.5);
    let top = mix(texel_at(low, in.limits), texel_at(low + vec2f(1.0, 0.0), in.limits), share.x);
    let bottom = mix(texel_at(low + vec2f(0.0, 1.0), in.limits), texel_at(low + 1.0, in.limits), share.x);
    return tinted(mix(top, bottom, share.y), in);
}
