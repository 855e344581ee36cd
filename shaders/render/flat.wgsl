// Rectangles in one colour, the frame's `dead`.
#include render/frame.wgsl

@vertex
fn vertex(@builtin(vertex_index) vertex: u32, @location(0) rectangle: vec4<i32>) -> @builtin(position) vec4<f32> {
    return clip_from_pixels(rectangle, vertex);
}

@fragment
fn fragment() -> @location(0) vec4<f32> {
    return for_target(frame.dead.rgb);
}
