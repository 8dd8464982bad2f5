// Triangles whose corners have colours of their own. It follows quad.wgsl.

struct Corner {
    @location(0) clip: vec4f,
    @location(1) uv: vec2f,
    // As a quad's. The highest bits of its size say along which axes the picture repeats.
    @location(2) source: vec4u,
    @location(3) tint: vec4f,
}

struct Face {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) tint: vec4f,
    // Position and size on the texture, in texels.
    @location(2) @interpolate(flat, either) source: vec4f,
    @location(3) @interpolate(flat, either) repeats: vec2f,
}

@vertex
fn corner(given: Corner) -> Face {
    return face_at(given);
}

fn face_at(given: Corner) -> Face {
    var out: Face;
    out.position = given.clip;
    out.uv = given.uv;
    out.tint = vec4f(given.tint.rgb * given.tint.a, select(given.tint.a, 0.0, given.source.y >= 0x8000u));
    out.source = vec4f(given.source & vec4u(0x7fffu));
    out.repeats = vec2f(given.source.zw >> vec2u(15u));
    return out;
}

// `at` is in texels from the picture's own top left.
fn face_texel(at: vec2f, source: vec4f, repeats: vec2f) -> vec4f {
    let whole = floor(at);
    let within = whole - floor((whole + 0.5) / source.zw) * source.zw * repeats;
    return textureLoad(picture, vec2i(source.xy + clamp(within, vec2f(0.0), source.zw - 1.0)), 0);
}

@fragment
fn face(in: Face) -> @location(0) vec4f {
    return face_texel(in.uv * in.source.zw + 0.002, in.source, in.repeats) * in.tint;
}

@fragment
fn blended_face(in: Face) -> @location(0) vec4f {
    let at = in.uv * in.source.zw - 0.5;
    let low = floor(at);
    let pixels = 1.0 / max(fwidth(at), vec2f(1e-4));
    let share = saturate((at - low - 0.5) * select(vec2f(1.0), pixels, pixels > vec2f(2.5)) + 0.5);
    let top = mix(face_texel(low, in.source, in.repeats), face_texel(low + vec2f(1.0, 0.0), in.source, in.repeats), share.x);
    let bottom = mix(face_texel(low + vec2f(0.0, 1.0), in.source, in.repeats), face_texel(low + 1.0, in.source, in.repeats), share.x);
    return mix(top, bottom, share.y) * in.tint;
}
