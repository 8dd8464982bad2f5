// What all the shaders of a 3D scene share. Light is linear until `encode`.

const MOST_LIGHTS = 200u;
const TILES = vec2u(16u, 9u);
const CASCADES = 3u;

struct Light {
    // With 1 / range², or 0 for a sun.
    position: vec4f,
    // With the slope of the cone's edge.
    color: vec4f,
    // The way that it shines, with where the cone's edge begins.
    direction: vec4f,
}

struct Scene {
    to_clip: mat4x4f,
    to_shadow: array<mat4x4f, CASCADES>,
    // With 1 for an orthographic view.
    eye: vec4f,
    // The camera's axes; with the first two, half the view's width and height at a depth of 1.
    right: vec4f,
    up: vec4f,
    // With the exposure.
    forward: vec4f,
    // With 1 if the background is a panorama.
    sky: vec4f,
    horizon: vec4f,
    ground: vec4f,
    ambient: vec4f,
    // With 1 / the depth of the fog, or 0 without one.
    fog: vec4f,
    // The depth at which each cascade ends, then where the fog begins.
    ends: vec4f,
    // The metres that a texel of each cascade spans, then 1 if there are shadows.
    texels: vec4f,
    // The grid's axis, spacing and reach.
    grid: vec4f,
    outline: vec4f,
    // The colour of the first sun and the way that it shines; with them, the tiles for each pixel across and down.
    sun: vec4f,
    sun_way: vec4f,
    // For each tile of the picture, 32 bytes: the number of lights that reach into it, and their indices.
    tiles: array<vec4u, TILES.x * TILES.y * 2u>,
    lights: array<Light, MOST_LIGHTS>,
}

@group(0) @binding(0) var<uniform> scene: Scene;
// Four texels for each object: the rows of its matrix, then its tint, texture size, facing and place in the palette.
@group(0) @binding(1) var objects: texture_2d<u32>;
@group(0) @binding(2) var shadows: texture_depth_2d_array;
@group(0) @binding(3) var shadow_sampler: sampler_comparison;
@group(0) @binding(4) var panorama: texture_2d<f32>;
@group(0) @binding(5) var panorama_sampler: sampler;

fn decode(color: vec3f) -> vec3f {
    return select(pow((color + 0.055) / 1.055, vec3f(2.4)), color / 12.92, color <= vec3f(0.04045));
}

fn encode(light: vec3f) -> vec3f {
    let within = clamp(light, vec3f(0.0), vec3f(1.0));
    // Three roots come within half a step of the true curve, for far less than a power.
    let a = sqrt(within);
    let b = sqrt(a);
    let curved = 0.662002687 * a + 0.684122060 * b - 0.323583601 * sqrt(b) - 0.0225411470 * within;
    return select(curved, within * 12.92, within <= vec3f(0.0031308));
}

fn gradient(height: f32) -> vec3f {
    let rise = 1.0 - abs(height);
    let above = mix(scene.sky.rgb, scene.horizon.rgb, rise * rise * rise * rise);
    return select(mix(scene.horizon.rgb, scene.ground.rgb, smoothstep(0.0, 0.12, -height)), above, height >= 0.0);
}

fn panorama_at(way: vec3f, level: f32) -> vec3f {
    let uv = vec2f(atan2(way.x, -way.z) * 0.15915494 + 0.5, acos(clamp(way.y, -1.0, 1.0)) * 0.31830989);
    return textureSampleLevel(panorama, panorama_sampler, uv, level).rgb;
}

fn background(way: vec3f, is_panorama: bool) -> vec3f {
    var light = gradient(way.y);
    if is_panorama {
        light = panorama_at(way, 0.0);
    }
    // Fog that hides the far ground hides the horizon too.
    return mix(light, scene.fog.rgb, (1.0 - smoothstep(0.0, 0.2, way.y)) * f32(scene.fog.w > 0.0));
}
