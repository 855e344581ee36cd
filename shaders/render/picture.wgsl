// Copies a finished picture to the target, moved and scaled. Pixels beyond it get the frame's `dead` colour.
#include render/frame.wgsl

struct Placement {
    // The picture's pixel at the target's top left corner.
    corner: vec2<f32>,
    // The picture's pixels to one of the target's.
    scale: f32,
}

@group(0) @binding(1) var<uniform> placement: Placement;
@group(0) @binding(2) var picture: texture_2d<f32>;

@vertex
fn vertex(@builtin(vertex_index) vertex: u32, @location(0) rectangle: vec4<i32>) -> @builtin(position) vec4<f32> {
    return clip_from_pixels(rectangle, vertex);
}

@fragment
fn fragment(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    let pixel = placement.corner + position.xy * placement.scale;
    let size = vec2<f32>(textureDimensions(picture));
    let is_inside = all(pixel >= vec2(0.0)) && all(pixel < size);
    let colour = textureLoad(picture, vec2<u32>(clamp(pixel, vec2(0.0), size - 1.0)), 0).rgb;
    return for_target(select(frame.dead.rgb, colour, is_inside));
}
