// Meshes, blocks and billboards: lit, as shadow casters, and as the mask of the selection.

// Each pipeline leaves out what its materials do not use, which matters where the processor does the drawing.
override CUTS: bool = false;
override BLENDS: bool = false;
override TEXTURED: bool = false;
override MAPPED: bool = false;

struct Material {
    color: vec4f,
    // With the cutoff.
    emissive: vec4f,
    // Metallic, roughness, bumpiness, and 1 for unlit or 2 for a grid of metres.
    surface: vec4f,
    // Tiling, then offset.
    uv: vec4f,
}

@group(1) @binding(0) var<uniform> material: Material;
@group(1) @binding(1) var maps: sampler;
@group(1) @binding(2) var color_map: texture_2d<f32>;
@group(1) @binding(3) var metal_map: texture_2d<f32>;
@group(1) @binding(4) var normal_map: texture_2d<f32>;
@group(1) @binding(5) var emissive_map: texture_2d<f32>;

// The view that is being drawn: the camera's, or a cascade's.
struct Pass {
    to_clip: mat4x4f,
    right: vec4f,
    up: vec4f,
}

@group(2) @binding(0) var<uniform> view: Pass;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
    @location(4) object: u32,
}

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    // With the texture size.
    @location(2) uv: vec3f,
    @location(3) color: vec4f,
}

@vertex
fn vertex(in: Vertex) -> Varyings {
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
    out.position = axes * in.position + vec3f(a.w, b.w, c.w);
    out.clip = view.to_clip * vec4f(out.position, 1.0);
    out.normal = normalize(normals * in.normal) * sign(dot(axes[0], normals[0]));
    out.uv = vec3f(in.uv, bitcast<f32>(more.y));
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
    let size = select(in.uv.z, 1.0, material.surface.w == 2.0 || !fixed);
    let onto = mat2x3f(u / size, v / size);
    return Place(
        select(in.uv.xy, in.position * onto, fixed) * material.uv.xy + material.uv.zw,
        select(dpdx(in.uv.xy), dpdx(in.position) * onto, fixed) * material.uv.xy,
        select(dpdy(in.uv.xy), dpdy(in.position) * onto, fixed) * material.uv.xy,
    );
}

fn own_color(in: Varyings, at: Place) -> vec4f {
    var color = in.color;
    if TEXTURED {
        color *= textureSampleGrad(color_map, maps, at.uv, at.across, at.down);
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
    let at = scene.to_shadow[cascade] * vec4f(position + normal * scene.texels[cascade] * 2.0, 1.0);
    let uv = at.xy * vec2f(0.5, -0.5) + 0.5;
    let step = 0.5 / vec2f(textureDimensions(shadows));
    let lit = textureSampleCompareLevel(shadows, shadow_sampler, uv + step, cascade, at.z)
        + textureSampleCompareLevel(shadows, shadow_sampler, uv - step, cascade, at.z)
        + textureSampleCompareLevel(shadows, shadow_sampler, uv + step * vec2f(1.0, -1.0), cascade, at.z)
        + textureSampleCompareLevel(shadows, shadow_sampler, uv - step * vec2f(1.0, -1.0), cascade, at.z);
    let covered = f32(max(abs(at.x), abs(at.y)) < 1.0) * (1.0 - smoothstep(scene.ends.z * 0.9, scene.ends.z, depth));
    return mix(1.0, lit / 4.0, covered);
}

// Bright light fades towards white rather than changing hue.
fn tone(light: vec3f) -> vec3f {
    let peak = max(light.r, max(light.g, light.b));
    let eased = 1.0 - 0.04 / (max(peak, 0.8) - 0.6);
    let whitened = mix(light * eased / max(peak, 0.8), vec3f(eased), 1.0 - 1.0 / (0.15 * (max(peak, 0.8) - eased) + 1.0));
    return select(whitened, light, peak <= 0.8);
}

fn shine(position: vec3f, smooth_normal: vec3f, normal: vec3f, color: vec3f, metallic: f32, roughness: f32) -> vec3f {
    let to_eye = select(normalize(scene.eye.xyz - position), -scene.forward.xyz, scene.eye.w == 1.0);
    let facing = max(dot(normal, to_eye), 1e-3);
    let diffuse = color * (1.0 - metallic);
    let mirror = mix(vec3f(0.04), color, metallic);
    let spread = max(roughness * roughness, 0.004);

    let bounce = reflect(-to_eye, normal);
    var around = mix(gradient(bounce.y), scene.ambient.rgb * (1.4 + bounce.y * 0.6), roughness);
    if MAPPED && scene.sky.w == 1.0 {
        around = panorama_at(bounce, roughness * 7.0);
    }
    let rim = pow(1.0 - facing, 5.0) * (1.0 - roughness) * (1.0 - roughness);
    var light = diffuse * scene.ambient.rgb * (0.72 + normal.y * 0.28 + normal.x * 0.08) + mix(mirror, vec3f(1.0), rim) * around;

    for (var index = 0u; index < u32(scene.ambient.w); index++) {
        let lamp = scene.lights[index];
        var to_light = -lamp.direction.xyz;
        var strength = 1.0;
        if lamp.position.w > 0.0 {
            let offset = lamp.position.xyz - position;
            let share = dot(offset, offset) * lamp.position.w;
            if share >= 1.0 {
                continue;
            }
            to_light = normalize(offset);
            let cone = saturate(dot(-to_light, lamp.direction.xyz) * lamp.color.w + lamp.direction.w);
            strength = cone * cone * (1.0 - share) * (1.0 - share) / (1.0 + 8.0 * share);
        } else if f32(index) == scene.texels.w {
            strength = sunlight(position, smooth_normal);
        }
        let lean = saturate(dot(normal, to_light));
        let halfway = normalize(to_light + to_eye);
        let aligned = saturate(dot(normal, halfway));
        let lobe = spread / (aligned * aligned * (spread * spread - 1.0) + 1.0);
        let unhidden = 0.5 / max(mix(2.0 * lean * facing, lean + facing, spread), 1e-4);
        let glance = 1.0 - saturate(dot(to_eye, halfway));
        let fresnel = mix(mirror, vec3f(1.0), glance * glance * glance * glance * glance);
        light += (diffuse + fresnel * lobe * lobe * unhidden) * lamp.color.rgb * strength * lean;
    }
    return light;
}

@fragment
fn fragment(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let at = place(in);
    let along_x = dpdx(in.position);
    let along_y = dpdy(in.position);
    var color = own_color(in, at);
    if CUTS && color.a < material.emissive.w {
        discard;
    }
    var light = color.rgb * select(1.0, greybox(at), material.surface.w == 2.0);
    if scene.horizon.w == 0.0 {
        if material.surface.w != 1.0 {
            let smooth_normal = normalize(in.normal) * select(-1.0, 1.0, front);
            var normal = smooth_normal;
            var surface = material.surface.xy;
            var glow = material.emissive.rgb;
            if MAPPED {
                surface *= textureSampleGrad(metal_map, maps, at.uv, at.across, at.down).bg;
                glow *= textureSampleGrad(emissive_map, maps, at.uv, at.across, at.down).rgb;
                // The ways in which u and v grow, found from the screen, so that no mesh needs tangents.
                let side = sign(at.across.x * at.down.y - at.down.x * at.across.y);
                let u = (along_x * at.down.y - along_y * at.across.y) * side;
                let v = (along_y * at.across.x - along_x * at.down.x) * side;
                let bump = textureSampleGrad(normal_map, maps, at.uv, at.across, at.down).xyz * 2.0 - 1.0;
                let lean = u * bump.x / (length(u) + 1e-20) - v * bump.y / (length(v) + 1e-20);
                normal = normalize((lean - normal * dot(lean, normal)) * material.surface.z + normal * max(bump.z, 0.01));
            }
            light = tone((shine(in.position, smooth_normal, normal, light, surface.x, surface.y) + glow) * scene.forward.w);
        }
        let haze = saturate((distance(in.position, scene.eye.xyz) - scene.ends.w) * scene.fog.w);
        light = mix(light, scene.fog.rgb, haze * (2.0 - haze));
    }
    let alpha = select(1.0, color.a, BLENDS);
    return vec4f(encode(light) * alpha, alpha);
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
