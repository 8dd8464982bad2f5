// One of the two passes that blur a picture, across or down, and take its colour out.

@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var smoothly: sampler;
// How far the blur reaches in uv, and how much colour is taken out.
@group(1) @binding(0) var<uniform> how: vec4f;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(f32(index & 1u) * 4.0 - 1.0, f32(index >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn fragment(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let size = vec2f(textureDimensions(picture));
    let taps = min(ceil(length(how.xy * size) / 2.0), 16.0);
    var sum = vec4f();
    var weights = 0.0;
    for (var tap = -taps; tap <= taps; tap += 1.0) {
        let share = tap / max(taps, 1.0);
        let weight = exp(-2.5 * share * share);
        sum += textureSampleLevel(picture, smoothly, at.xy / size + how.xy * share, 0.0) * weight;
        weights += weight;
    }
    let color = sum / weights;
    return vec4f(mix(color.rgb, vec3f(dot(color.rgb, vec3f(0.299, 0.587, 0.114))), how.z), color.a);
}
