// Joins a designer's shader to a sprite, to triangles, or to the picture of a group or the screen. The names of quad.wgsl
// and triangle.wgsl have their prefix here.

var<private> backlot_limits: vec4f;

fn backlot_picture_size() -> vec2f {
    return backlot_limits.zw + 1.0 - backlot_limits.xy;
}

fn picture(uv: vec2f) -> vec4f {
    let texel = backlot_limits.xy + uv * backlot_picture_size();
    let sampled = textureLoad(backlot_picture, vec2i(clamp(texel, backlot_limits.xy, backlot_limits.zw)), 0);
    // In the picture of a group, what only adds light has no alpha of its own.
    let alpha = max(max(sampled.a, sampled.r), max(sampled.g, sampled.b));
    return vec4f(sampled.rgb / max(alpha, 1e-4), alpha * f32(all(uv == saturate(uv))));
}

// `at` is in the pixels of the target. A tint with colour and no alpha adds light.
fn backlot_color(uv: vec2f, at: vec2f, tint: vec4f, whiteness: f32) -> vec4f {
    backlot_take(backlot_placement.parameters);
    let back = backlot_placement.to_scene;
    let position = vec3f(at * back.xy + back.zw, 0.0);
    let strength = max(max(tint.a, tint.r), max(tint.g, tint.b));
    let color = max(picture(uv), vec4f(vec3f(whiteness), 0.0)) * vec4f(tint.rgb / max(strength, 1e-4), strength);
    let made = saturate(shade(Pixel(color, uv, position, vec3f(0.0, 0.0, 1.0), backlot_placement.parameters[0].x)));
    return vec4f(made.rgb * made.a, select(made.a, 0.0, tint.a == 0.0 && strength > 0.0));
}

@fragment
fn backlot_shaded(in: backlot_Varyings) -> @location(0) vec4f {
    backlot_limits = in.limits;
    return backlot_color(saturate((in.texel - in.limits.xy) / backlot_picture_size()), in.position.xy, in.tint, in.whiteness);
}

@fragment
fn backlot_shaded_face(in: backlot_Face) -> @location(0) vec4f {
    backlot_limits = vec4f(in.source.xy, in.source.xy + in.source.zw - 1.0);
    return backlot_color(mix(saturate(in.uv), fract(in.uv), in.repeats), in.position.xy, in.tint, 0.0);
}

// Where the designer's vertex function takes a point of clip space.
fn backlot_moved(clip: vec4f, uv: vec2f) -> vec4f {
    backlot_take(backlot_placement.parameters);
    let back = backlot_placement.from_clip;
    let position = vec3f(clip.xy * back.xy + back.zw, 0.0);
    let local = vec3f(uv.x - 0.5, 1.0 - uv.y, 0.0);
    let moved = backlot_displace(position, local, vec3f(0.0, 0.0, 1.0), uv, backlot_placement.parameters[0].x);
    return vec4f(clip.xy + (moved.xy - position.xy) / back.xy, clip.zw);
}

// A quad as so many squares each way, so that it can bend. pipeline.rs has the same number.
const backlot_SQUARES = 8u;

@vertex
fn backlot_grid(@builtin(vertex_index) index: u32, quad: backlot_Quad) -> backlot_Varyings {
    let square = index / 6u;
    // Its triangles have the corners 0, 1, 2 and 2, 1, 3.
    let which = (0x312210u >> (index % 6u * 4u)) & 3u;
    let steps = vec2u(square % backlot_SQUARES + (which & 1u), square / backlot_SQUARES + (which >> 1u));
    let share = vec2f(steps) / f32(backlot_SQUARES);
    var out = backlot_placed(0u, quad);
    let b = backlot_placed(1u, quad);
    let c = backlot_placed(2u, quad);
    let d = backlot_placed(3u, quad);
    out.texel = mix(mix(out.texel, b.texel, share.x), mix(c.texel, d.texel, share.x), share.y);
    backlot_limits = out.limits;
    let clip = mix(mix(out.position, b.position, share.x), mix(c.position, d.position, share.x), share.y);
    out.position = backlot_moved(clip, saturate((out.texel - 0.002 - out.limits.xy) / backlot_picture_size()));
    return out;
}

@vertex
fn backlot_moved_corner(given: backlot_Corner) -> backlot_Face {
    var out = backlot_face_at(given);
    backlot_limits = vec4f(out.source.xy, out.source.xy + out.source.zw - 1.0);
    out.position = backlot_moved(out.position, out.uv);
    return out;
}
