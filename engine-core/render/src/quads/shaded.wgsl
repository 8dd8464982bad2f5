// Joins a designer's shader to a sprite. The names of quad.wgsl have their prefix here.

var<private> backlot_limits: vec4f;

fn picture(uv: vec2f) -> vec4f {
    let texel = backlot_limits.xy + uv * (backlot_limits.zw + 1.0 - backlot_limits.xy);
    let sampled = textureLoad(backlot_picture, vec2i(clamp(texel, backlot_limits.xy, backlot_limits.zw)), 0);
    return vec4f(sampled.rgb / max(sampled.a, 1e-4), sampled.a * f32(all(uv == saturate(uv))));
}

@fragment
fn backlot_shaded(in: backlot_Varyings) -> @location(0) vec4f {
    backlot_take(backlot_placement.parameters);
    backlot_limits = in.limits;
    let uv = saturate((in.texel - in.limits.xy) / (in.limits.zw + 1.0 - in.limits.xy));
    let back = backlot_placement.to_scene;
    let position = vec3f(in.position.xy * back.xy + back.zw, 0.0);
    let color = picture(uv) * vec4f(in.tint.rgb / max(in.tint.a, 1e-4), in.tint.a);
    let made = saturate(shade(Pixel(color, uv, position, vec3f(0.0, 0.0, 1.0), backlot_placement.parameters[0].x)));
    return vec4f(made.rgb * made.a, made.a);
}

@fragment
fn backlot_shaded_face(in: backlot_Face) -> @location(0) vec4f {
    backlot_take(backlot_placement.parameters);
    backlot_limits = vec4f(in.source.xy, in.source.xy + in.source.zw - 1.0);
    let uv = mix(saturate(in.uv), fract(in.uv), in.repeats);
    let back = backlot_placement.to_scene;
    let position = vec3f(in.position.xy * back.xy + back.zw, 0.0);
    let color = picture(uv) * vec4f(in.tint.rgb / max(in.tint.a, 1e-4), in.tint.a);
    let made = saturate(shade(Pixel(color, uv, position, vec3f(0.0, 0.0, 1.0), backlot_placement.parameters[0].x)));
    return vec4f(made.rgb * made.a, made.a);
}
