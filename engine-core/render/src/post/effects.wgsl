// One of the two passes that blur a picture, across or down, and take its colour out. Or the one that shows it on a device.

@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var smoothly: sampler;

struct Pass {
    // How far the blur reaches in uv, how much colour is taken out, and the picture's pixels for each of the target's.
    effects: vec4f,
    // The pixels that are cut off at the left and top, whether there are 16 bits a pixel, and whether those are dithered.
    screen: vec4f,
}

@group(1) @binding(0) var<uniform> this_pass: Pass;

// From Bayer's 4×4 matrix.
fn threshold(at: vec2u) -> f32 {
    let mixed = at.x ^ at.y;
    return (f32((mixed & 1u) * 8u + (at.y & 1u) * 4u + (mixed & 2u) + (at.y & 2u) / 2u) + 0.5) / 16.0;
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(f32(index & 1u) * 4.0 - 1.0, f32(index >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn fragment(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let how = this_pass.effects;
    let size = vec2f(textureDimensions(picture));
    let taps = min(ceil(length(how.xy * size) / 2.0), 16.0);
    var sum = vec4f();
    var weights = 0.0;
    for (var tap = -taps; tap <= taps; tap += 1.0) {
        let share = tap / max(taps, 1.0);
        let weight = exp(-2.5 * share * share);
        sum += textureSampleLevel(picture, smoothly, (at.xy * how.w + this_pass.screen.xy) / size + how.xy * share, 0.0) * weight;
        weights += weight;
    }
    let color = sum / weights;
    let toned = mix(color.rgb, vec3f(dot(color.rgb, vec3f(0.299, 0.587, 0.114))), how.z);
    let steps = vec3f(31.0, 63.0, 31.0);
    let reduced = floor(toned * steps + mix(0.5, threshold(vec2u(at.xy)), this_pass.screen.w)) / steps;
    return vec4f(mix(toned, reduced, this_pass.screen.z), color.a);
}
