// What fills the whole picture: the sky, the editor's grid, and the line around the selection.

override PANORAMA: bool = false;

struct Screen {
    @builtin(position) clip: vec4f,
    @location(0) across: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Screen {
    let across = vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
    return Screen(vec4f(across, 0.0, 1.0), across);
}

fn sideways(across: vec2f) -> vec3f {
    return scene.right.xyz * scene.right.w * across.x + scene.up.xyz * scene.up.w * across.y;
}

@fragment
fn sky(in: Screen) -> @location(0) vec4f {
    let way = normalize(scene.forward.xyz + select(sideways(in.across), scene.up.xyz * in.across.y * 0.3, scene.eye.w == 1.0));
    return vec4f(encode(background(way, PANORAMA)), 1.0);
}

struct Grid {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

fn lines(at: vec2f, width: vec2f, spacing: f32) -> f32 {
    let near = 1.0 - saturate(abs(fract(at / spacing + 0.5) - 0.5) * spacing / width);
    let apart = 1.0 - smoothstep(vec2f(0.04), vec2f(0.25), width / spacing);
    return max(near.x * apart.x, near.y * apart.y);
}

fn axis(index: f32) -> vec3f {
    return vec3f(vec3f(0.0, 1.0, 2.0) == vec3f(index % 3.0));
}

@fragment
fn grid(in: Screen) -> Grid {
    let flat = scene.eye.w == 1.0;
    let start = scene.eye.xyz + select(vec3f(0.0), sideways(in.across), flat);
    let way = scene.forward.xyz + select(sideways(in.across), vec3f(0.0), flat);
    let normal = axis(scene.grid.x);
    let along = mat2x3f(axis(scene.grid.x + 1.0), axis(scene.grid.x + 2.0));
    let reach = -dot(start, normal) / dot(way, normal);
    let point = start + way * reach;
    let at = point * along;
    let width = fwidth(at) + 1e-9;

    let spacing = scene.grid.y;
    var alpha = max(lines(at, width, spacing) * 0.22, max(lines(at, width, spacing * 10.0), lines(at, width, spacing * 100.0)) * 0.4);
    var color = vec3f(0.82);
    let on_axis = 1.0 - saturate(abs(at) / width / 1.3);
    if max(on_axis.x, on_axis.y) > 0.0 {
        color = mat3x3f(0.95, 0.35, 0.36, 0.27, 0.73, 0.34, 0.3, 0.58, 1.0) * select(along[0], along[1], on_axis.x > on_axis.y);
        alpha = max(on_axis.x, on_axis.y) * 0.9;
    }
    alpha *= select(1.0 - smoothstep(0.3, 1.0, distance(point, start) / scene.grid.z), 1.0, flat);
    if !(alpha > 0.004 && (reach > 0.0 || flat)) {
        discard;
    }
    // A floor that lies in the grid's plane hides it.
    let clip = scene.to_clip * vec4f(point + way * (abs(reach) * 0.001 + length(width) * 1.5), 1.0);
    return Grid(vec4f(color * alpha, alpha), clamp(clip.z / clip.w, 1e-9, 1.0));
}

@group(1) @binding(0) var mask: texture_2d<f32>;

fn masked(at: vec2i) -> f32 {
    return textureLoad(mask, clamp(at, vec2i(0), vec2i(textureDimensions(mask)) - 1), 0).r;
}

fn pair(at: vec2i, step: vec2i) -> f32 {
    return masked(at + step) + masked(at - step);
}

@fragment
fn outline(in: Screen) -> @location(0) vec4f {
    let at = vec2i(in.clip.xy);
    let near = pair(at, vec2i(2, 0)) + pair(at, vec2i(0, 2)) + pair(at, vec2i(1, 1)) + pair(at, vec2i(1, -1));
    let alpha = saturate(near * 0.6) * (1.0 - masked(at));
    return vec4f(scene.outline.rgb * alpha, alpha);
}
