// Meshes, blocks and billboards: lit, as shadow casters, and as the mask of the selection.

// Each pipeline leaves out what its materials do not use, which matters where the processor does the drawing.
override CUTS: bool = false;
override BLENDS: bool = false;
override ADDS: bool = false;
override BAKED: bool = false;
override SKY: bool = false;
override TEXTURED: bool = false;
override MAPPED: bool = false;
override BUMPY: bool = false;
override APART: bool = false;
override GLOSSY: bool = false;
override GREYBOX: bool = false;
override LIT: bool = false;

// Where a map lies.
struct Placement {
    // The columns of a matrix for the UVs.
    axes: vec4f,
    // The offset, then 1 for the second set of UVs.
    shift: vec4f,
}

struct Material {
    color: vec4f,
    // With the cutoff.
    emissive: vec4f,
    // Metallic, roughness and bumpiness.
    surface: vec4f,
    on_texture: Placement,
    on_metal: Placement,
    on_normal: Placement,
    on_emissive: Placement,
}

@group(1) @binding(0) var<uniform> material: Material;
@group(1) @binding(1) var maps: sampler;
@group(1) @binding(2) var color_map: texture_2d<f32>;
@group(1) @binding(3) var metal_map: texture_2d<f32>;
@group(1) @binding(4) var normal_map: texture_2d<f32>;
@group(1) @binding(5) var emissive_map: texture_2d<f32>;
@group(1) @binding(6) var light_map: texture_2d<f32>;

// The view that is being drawn: the camera's, or a cascade's.
struct Pass {
    to_clip: mat4x4f,
    right: vec4f,
    up: vec4f,
    // Those of a designer's shader.
    parameters: array<vec4f, 9>,
}

@group(2) @binding(0) var<uniform> view: Pass;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
    @location(4) object: u32,
    @location(5) light_uv: vec2f,
}

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    // With the texture size.
    @location(2) uv: vec3f,
    @location(3) color: vec4f,
    // Taken outside its triangle, it would reach into the light of another.
    @location(4) @interpolate(perspective, centroid) light_uv: vec2f,
}

@vertex
fn vertex(in: Vertex) -> Varyings {
    return placed(in);
}

// deforming.rs and Space::palette say what these hold.
@group(3) @binding(0) var deformation: texture_2d<u32>;
@group(3) @binding(1) var palette: texture_2d<u32>;

fn own_row(index: u32) -> vec4f {
    return bitcast<vec4f>(textureLoad(deformation, vec2u(index & 2047u, index >> 11u), 0));
}

fn palette_row(index: u32) -> vec4f {
    return bitcast<vec4f>(textureLoad(palette, vec2u(index & 2047u, index >> 11u), 0));
}

@vertex
fn deformed(@builtin(vertex_index) index: u32, stored: Vertex) -> Varyings {
    var in = stored;
    let start = textureLoad(objects, vec2u((in.object & 255u) * 4u + 3u, in.object >> 8u), 0).w;
    if start != 0u {
        let head = own_row(0u);
        let morphs = u32(head.x);
        let first = 1u + index * (4u + 2u * morphs);
        in.position = own_row(first).xyz;
        in.normal = own_row(first + 1u).xyz;
        for (var morph = 0u; morph < morphs; morph++) {
            let weight = palette_row(start - 1u + morph).x;
            in.position += own_row(first + 4u + 2u * morph).xyz * weight;
            in.normal += own_row(first + 5u + 2u * morph).xyz * weight;
        }
        if head.y > 0.0 {
            let joints = vec4u(own_row(first + 2u)) * 3u + start - 1u + morphs;
            let shares = own_row(first + 3u);
            var skin = mat3x4f();
            for (var at = 0u; at < 4u; at++) {
                skin += mat3x4f(palette_row(joints[at]), palette_row(joints[at] + 1u), palette_row(joints[at] + 2u)) * shares[at];
            }
            in.position = vec4f(in.position, 1.0) * skin;
            in.normal = vec4f(in.normal, 0.0) * skin;
        }
    }
    return placed(in);
}

fn placed(in: Vertex) -> Varyings {
    let at = vec2u((in.object & 255u) * 4u, in.object >> 8u);
    let a = bitcast<vec4f>(textureLoad(objects, at, 0));
    let b = bitcast<vec4f>(textureLoad(objects, at + vec2u(1u, 0u), 0));
    let c = bitcast<vec4f>(textureLoad(objects, at + vec2u(2u, 0u), 0));
    let more = textureLoad(objects, at + vec2u(3u, 0u), 0);
    var axes = transpose(mat3x3f(a.xyz, b.xyz, c.xyz));
    if more.z != 0u {
        let upright = more.z == 2u;
        let right = select(view.right.xyz, normalize(view.right.xyz * vec3f(1.0, 0.0, 1.0) + 1e-6), upright);
        let up = select(view.up.xyz, vec3f(0.0, 1.0, 0.0), upright);
        axes = mat3x3f(right * length(axes[0]), up * length(axes[1]), cross(right, up));
    }
    let normals = mat3x3f(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
    let tint = vec4f((vec4u(more.x) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u)) / 255.0;

    var out: Varyings;
    out.normal = normalize(normals * in.normal) * sign(dot(axes[0], normals[0]));
    out.position = backlot_vertex_hook(axes * in.position + vec3f(a.w, b.w, c.w), out.normal, in);
    out.clip = view.to_clip * vec4f(out.position, 1.0);
    out.uv = vec3f(in.uv, bitcast<f32>(more.y));
    out.light_uv = in.light_uv;
    out.color = vec4f(decode(in.color.rgb) * decode(tint.rgb), in.color.a * tint.a) * material.color;
    return out;
}

// Where a point lies on the maps, and how that changes from one pixel to the next.
struct Place {
    uv: vec2f,
    across: vec2f,
    down: vec2f,
}

fn place(in: Varyings) -> Place {
    return place_by(in, material.on_texture);
}

fn place_by(in: Varyings, placement: Placement) -> Place {
    // The uneven weights settle which way a face at 45° goes.
    let lean = abs(in.normal) * vec3f(1.0, 1.02, 1.01);
    var u = vec3f(sign(in.normal.z), 0.0, 0.0);
    var v = vec3f(0.0, -1.0, 0.0);
    if lean.y >= max(lean.x, lean.z) {
        u = vec3f(1.0, 0.0, 0.0);
        v = vec3f(0.0, 0.0, 1.0);
    } else if lean.x > lean.z {
        u = vec3f(0.0, 0.0, -sign(in.normal.x));
    }
    let fixed = in.uv.z > 0.0;
    let size = select(in.uv.z, 1.0, GREYBOX || !fixed);
    let onto = mat2x3f(u / size, v / size);
    let plain = select(select(in.uv.xy, in.light_uv, APART && placement.shift.z > 0.0), in.position * onto, fixed);
    let uv = placement.axes.xy * plain.x + placement.axes.zw * plain.y + placement.shift.xy;
    return Place(uv, dpdx(uv), dpdy(uv));
}

fn own_color(in: Varyings, at: Place) -> vec4f {
    var color = in.color;
    if TEXTURED {
        color *= textureSample(color_map, maps, at.uv);
    }
    return color;
}

// A chequer of metres with a line between them, both fading before they would shimmer.
fn greybox(at: Place) -> f32 {
    let width = abs(at.across) + abs(at.down) + 1e-5;
    let lines = 1.0 - smoothstep(vec2f(0.008), 0.008 + width, abs(fract(at.uv + 0.5) - 0.5));
    let squares = clamp((abs(fract(at.uv / 2.0 - 0.25) - 0.5) - 0.25) * 4.0 / width, vec2f(-1.0), vec2f(1.0));
    let near = 1.0 - smoothstep(0.03, 0.5, max(width.x, width.y));
    return 0.9 + (squares.x * squares.y * 0.06 - max(lines.x, lines.y) * 0.22 * near) * near;
}

fn sunlight(position: vec3f, normal: vec3f) -> f32 {
    let depth = dot(position - scene.eye.xyz, scene.forward.xyz);
    let cascade = u32(depth > scene.ends.x) + u32(depth > scene.ends.y);
    // Lifting the point off its surface keeps that from shadowing itself.
    let texel = select(select(scene.texels.x, scene.texels.y, cascade == 1u), scene.texels.z, cascade == 2u);
    let lifted = vec4f(position + normal * texel * 2.0, 1.0);
    let at = select(select(scene.to_shadow[0] * lifted, scene.to_shadow[1] * lifted, cascade == 1u), scene.to_shadow[2] * lifted, cascade == 2u);
    let uv = at.xy * vec2f(0.5, -0.5) + 0.5;
    let step = 0.5 / vec2f(textureDimensions(shadows));
    let lit = textureSampleCompareLevel(shadows, shadow_sampler, uv + step, cascade, at.z)
        + textureSampleCompareLevel(shadows, shadow_sampler, uv - step, cascade, at.z)
        + textureSampleCompareLevel(shadows, shadow_sampler, uv + step * vec2f(1.0, -1.0), cascade, at.z)
        + textureSampleCompareLevel(shadows, shadow_sampler, uv - step * vec2f(1.0, -1.0), cascade, at.z);
    let covered = scene.texels.w * f32(max(abs(at.x), abs(at.y)) < 1.0) * (1.0 - smoothstep(scene.ends.z * 0.9, scene.ends.z, depth));
    return mix(1.0, lit / 4.0, covered);
}

// Bright light fades towards white rather than changing hue.
fn tone(light: vec3f) -> vec3f {
    let peak = max(light.r, max(light.g, light.b));
    let eased = 1.0 - 0.04 / (max(peak, 0.8) - 0.6);
    let whitened = mix(light * eased / max(peak, 0.8), vec3f(eased), 1.0 - 1.0 / (0.15 * (max(peak, 0.8) - eased) + 1.0));
    return select(whitened, light, peak <= 0.8);
}

struct Surface {
    normal: vec3f,
    to_eye: vec3f,
    diffuse: vec3f,
    mirror: vec3f,
    spread: f32,
}

// How much of the light from one way a surface sends to the eye.
fn reflected(surface: Surface, to_light: vec3f) -> vec3f {
    let lean = saturate(dot(surface.normal, to_light));
    let facing = max(dot(surface.normal, surface.to_eye), 1e-3);
    let halfway = normalize(to_light + surface.to_eye);
    let aligned = saturate(dot(surface.normal, halfway));
    let lobe = surface.spread / (aligned * aligned * (surface.spread * surface.spread - 1.0) + 1.0);
    let unhidden = 0.5 / max(mix(2.0 * lean * facing, lean + facing, surface.spread), 1e-4);
    let glance = 1.0 - saturate(dot(surface.to_eye, halfway));
    let fresnel = mix(surface.mirror, vec3f(1.0), glance * glance * glance * glance * glance);
    return (surface.diffuse + fresnel * lobe * lobe * unhidden) * lean;
}

fn shine(in: Varyings, smooth_normal: vec3f, normal: vec3f, color: vec3f, metallic: f32, roughness: f32) -> vec3f {
    let to_eye = select(normalize(scene.eye.xyz - in.position), -scene.forward.xyz, scene.eye.w == 1.0);
    let surface = Surface(normal, to_eye, color * (1.0 - metallic), mix(vec3f(0.04), color, metallic), max(roughness * roughness, 0.004));

    let bounce = reflect(-to_eye, normal);
    var around = scene.ambient.rgb * (1.4 + bounce.y * 0.6);
    var mirror = surface.mirror;
    if GLOSSY {
        around = select(mix(gradient(bounce.y), around, roughness), panorama_at(bounce, roughness * 7.0), scene.sky.w == 1.0);
        mirror = mix(mirror, vec3f(1.0), pow(1.0 - saturate(dot(normal, to_eye)), 5.0) * (1.0 - roughness) * (1.0 - roughness));
    }
    var light = surface.diffuse * scene.ambient.rgb * (0.72 + normal.y * 0.28 + normal.x * 0.08) + mirror * around;
    light += reflected(surface, -scene.sun_way.xyz) * scene.sun.rgb * sunlight(in.position, smooth_normal);

    let cell = vec2u(clamp(in.clip.xy * vec2f(scene.sun.w, scene.sun_way.w), vec2f(0.0), vec2f(TILES) - 1.0));
    let tile = (cell.y * TILES.x + cell.x) * 2u;
    let count = scene.tiles[tile].x & 255u;
    for (var at = 1u; at <= count; at++) {
        let lamp = scene.lights[(scene.tiles[tile + at / 16u][at / 4u % 4u] >> (at % 4u * 8u)) & 255u];
        let offset = select(-lamp.direction.xyz, lamp.position.xyz - in.position, lamp.position.w > 0.0);
        let share = min(dot(offset, offset) * lamp.position.w, 1.0);
        let to_light = normalize(offset);
        let cone = saturate(dot(-to_light, lamp.direction.xyz) * lamp.color.w + lamp.direction.w) * (1.0 - share);
        light += reflected(surface, to_light) * lamp.color.rgb * (cone * cone / (1.0 + 8.0 * share));
    }
    return light;
}

// The ways in which u and v grow are found from the screen, so that no mesh needs tangents.
fn bumped(normal: vec3f, position: vec3f, at: Place) -> vec3f {
    let side = sign(at.across.x * at.down.y - at.down.x * at.across.y);
    let u = (dpdx(position) * at.down.y - dpdy(position) * at.across.y) * side;
    let v = (dpdy(position) * at.across.x - dpdx(position) * at.down.x) * side;
    let bump = textureSample(normal_map, maps, at.uv).xyz * 2.0 - 1.0;
    let lean = u * (bump.x / (length(u) + 1e-20)) - v * (bump.y / (length(v) + 1e-20));
    return normalize((lean - normal * dot(lean, normal)) * material.surface.z + normal * max(bump.z, 0.01));
}

@fragment
fn fragment(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let at = place(in);
    let color = backlot_hook(own_color(in, at), in, at.uv);
    var light = color.rgb;
    if GREYBOX {
        light *= greybox(at);
    }
    if BAKED {
        // That is 1 over the light of middle grey.
        light = tone(light * textureSampleLevel(light_map, maps, in.light_uv, 0.0).rgb * 4.634 * scene.forward.w);
    }
    if SKY {
        return vec4f(encode(background(normalize(in.position - scene.eye.xyz), scene.sky.w == 1.0)), 1.0);
    }
    if LIT {
        let smooth_normal = normalize(in.normal) * select(-1.0, 1.0, front);
        var normal = smooth_normal;
        var surface = material.surface.xy;
        var glow = material.emissive.rgb;
        var on_metal = at.uv;
        var on_emissive = at.uv;
        var on_normal = at;
        if APART {
            on_metal = place_by(in, material.on_metal).uv;
            on_emissive = place_by(in, material.on_emissive).uv;
            on_normal = place_by(in, material.on_normal);
        }
        if MAPPED {
            surface *= textureSample(metal_map, maps, on_metal).bg;
            glow *= textureSample(emissive_map, maps, on_emissive).rgb;
        }
        if BUMPY {
            normal = bumped(normal, in.position, on_normal);
        }
        light = tone((shine(in, smooth_normal, normal, light, surface.x, surface.y) + glow) * scene.forward.w);
    }
    if CUTS && color.a < material.emissive.w {
        discard;
    }
    let haze = saturate((distance(in.position, scene.eye.xyz) - scene.ends.w) * scene.fog.w);
    let alpha = select(1.0, color.a, BLENDS);
    return vec4f(encode(mix(light, scene.fog.rgb * f32(!ADDS), haze * (2.0 - haze))) * alpha, alpha * f32(!ADDS));
}

@fragment
fn wire(in: Varyings) -> @location(0) vec4f {
    return vec4f(0.72, 0.76, 0.82, 1.0);
}

@fragment
fn mask(in: Varyings) -> @location(0) vec4f {
    if own_color(in, place(in)).a < material.emissive.w && CUTS {
        discard;
    }
    return vec4f(1.0);
}

@fragment
fn caster(in: Varyings) {
    if own_color(in, place(in)).a < material.emissive.w {
        discard;
    }
}
