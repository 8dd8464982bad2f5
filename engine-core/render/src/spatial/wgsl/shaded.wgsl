// Joins a designer's shader to a surface, before the light falls on that. The names of objects.wgsl have their prefix here.

fn picture(uv: vec2f) -> vec4f {
    let sampled = textureSampleLevel(backlot_color_map, backlot_maps, uv, 0.0);
    return vec4f(backlot_encode(sampled.rgb), sampled.a);
}

fn backlot_hook(surface: vec4f, in: backlot_Varyings, uv: vec2f) -> vec4f {
    backlot_take(backlot_view.parameters);
    let color = vec4f(backlot_encode(surface.rgb), surface.a);
    let made = shade(Pixel(color, uv, in.position, normalize(in.normal), backlot_view.parameters[0].x));
    return vec4f(backlot_decode(max(made.rgb, vec3f(0.0))), saturate(made.a));
}

fn backlot_picture_size() -> vec2f {
    return vec2f(textureDimensions(backlot_color_map));
}

fn backlot_vertex_hook(position: vec3f, normal: vec3f, in: backlot_Vertex) -> vec3f {
    backlot_take(backlot_view.parameters);
    return backlot_displace(position, in.position, normal, in.uv, backlot_view.parameters[0].x);
}
