// 2D lights are added up in a light map, which then multiplies the scene.

const PI = 3.14159265;
// What a light of 1 is in the map, which so has room for twice that.
const UNIT = 511.0 / 1023.0;
const RAYS_IN_A_ROW = 1024;
const TAPS = 12;

// For lamps, their rays. For the whole picture, the light map or what is unlit.
@group(0) @binding(0) var given: texture_2d<f32>;

struct Lamp {
    // Its middle and half its size, in clip space.
    @location(0) place: vec4f,
    // Its colour, and its falloff.
    @location(1) color: vec4f,
    // Its direction, and the angles from that at which it begins to fade and has faded.
    @location(2) cone: vec4f,
    // Its first ray, how many it has, and the most that a shadow's edge is blurred by to each side, in rays.
    @location(3) rays: vec3f,
}

struct Glow {
    @builtin(position) position: vec4f,
    // From the lamp, in ranges, with y down.
    @location(0) away: vec2f,
    @location(1) @interpolate(flat, either) color: vec4f,
    @location(2) @interpolate(flat, either) cone: vec4f,
    @location(3) @interpolate(flat, either) rays: vec3f,
}

@vertex
fn lamp(@builtin(vertex_index) index: u32, shown: Lamp) -> Glow {
    let away = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0 - 1.0;
    return Glow(vec4f(shown.place.xy + shown.place.zw * away, 0.0, 1.0), away, shown.color, shown.cone, shown.rays);
}

// How far a ray is undimmed, and where it is dark. `ray` is no less than minus their number.
fn reach(rays: vec3f, ray: f32) -> vec2f {
    let index = i32(rays.x) + i32(ray + rays.y) % i32(rays.y);
    return textureLoad(given, vec2i(index % RAYS_IN_A_ROW, index / RAYS_IN_A_ROW), 0).xy;
}

fn share_along(rays: vec3f, ray: f32, far: f32) -> f32 {
    let ends = reach(rays, ray);
    return saturate((ends.y - far) / max(ends.y - ends.x, 1e-4));
}

fn share_between(rays: vec3f, at: f32, far: f32) -> f32 {
    let low = floor(at);
    return mix(share_along(rays, low, far), share_along(rays, low + 1.0, far), at - low);
}

// A shadow's edge is sharp at what casts it, and softer further on.
fn unshadowed(rays: vec3f, away: vec2f, far: f32) -> f32 {
    let at = (atan2(away.y, away.x) + PI) / (2.0 * PI) * rays.y - 0.5;
    var lit = 2.0;
    var dark = vec2f(2.0, 0.0);
    for (var tap = -2; tap <= 2; tap++) {
        let ends = reach(rays, round(at + f32(tap) * max(rays.z / 2.0, 0.5)));
        lit = min(lit, ends.x);
        dark = vec2f(min(dark.x, ends.y), max(dark.y, ends.y));
    }
    if far <= lit {
        return 1.0;
    }
    if far >= dark.y {
        return 0.0;
    }
    let blur = rays.z * saturate(1.0 - dark.x / far);
    if blur < 0.5 {
        return share_between(rays, at, far);
    }
    var sum = 0.0;
    for (var tap = 0; tap < TAPS; tap++) {
        sum += share_between(rays, at + blur * ((f32(tap) + 0.5) * 2.0 / f32(TAPS) - 1.0), far);
    }
    return sum / f32(TAPS);
}

@fragment
fn shine(in: Glow) -> @location(0) vec4f {
    let far = length(in.away);
    if far >= 1.0 {
        return vec4f(0.0);
    }
    var share = pow(max(smoothstep(0.0, 1.0, 1.0 - far), 1e-6), in.color.w);
    if far > 1e-5 {
        let off = acos(clamp(dot(in.away, in.cone.xy) / far, -1.0, 1.0));
        share *= 1.0 - smoothstep(in.cone.z, in.cone.w, off);
        if in.rays.y > 0.0 && share > 0.0 {
            share *= unshadowed(in.rays, in.away, far);
        }
    }
    return vec4f(in.color.rgb * share * UNIT, 0.0);
}

@vertex
fn whole(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(f32(index & 1u) * 4.0 - 1.0, f32(index >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

// Blending multiplies the scene by twice this.
@fragment
fn half_light(@builtin(position) at: vec4f) -> @location(0) vec4f {
    return vec4f(textureLoad(given, vec2i(at.xy), 0).rgb * (0.5 / UNIT), 0.0);
}

@fragment
fn unlit(@builtin(position) at: vec4f) -> @location(0) vec4f {
    return textureLoad(given, vec2i(at.xy), 0);
}
