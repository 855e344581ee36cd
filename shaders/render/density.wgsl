// Zoomed out: shades each pixel by the share of its cells that are alive, in the mix of their hues.
#include render/frame.wgsl

@group(0) @binding(1) var<storage> counts: array<u32>;

// The least brightness of a pixel with any live cell, so that a lone glider shows at every zoom.
const FAINTEST = 0.25;

@vertex
fn vertex(@builtin(vertex_index) vertex: u32, @location(0) rectangle: vec4<i32>) -> @builtin(position) vec4<f32> {
    return clip_from_pixels(rectangle, vertex);
}

@fragment
fn fragment(@builtin(position) position: vec4<f32>) -> @location(0) Drawn {
    let pixel = vec2<u32>(vec2<i32>(position.xy) - frame.counts_corner);
    let index = pixel.y * frame.counts_width + pixel.x;
#if WIDE
    let hues = vec2<f32>(vec2(counts[2u * index], counts[2u * index + 1u]));
#else
    let hues = vec2<f32>(vec2(counts[index] & 0xffffu, counts[index] >> 16u));
#end
    let live = hues.x + hues.y;
    let share = hues.y / max(live, 1.0);
#if UNCOLOURED
    return bitcast<vec4<u32>>(vec4(live, 1.0 + share, 0.0, 0.0));
#else
    let hue = mix(frame.first_hue.rgb, frame.second_hue.rgb, share);
    // The square root approximates sRGB's curve, so that the light given off is proportional to the density.
    let lit = mix(FAINTEST, 1.0, sqrt(min(live * frame.share_per_count, 1.0)));
    return for_target(mix(frame.dead.rgb, hue, select(0.0, lit, live > 0.0)));
#end
}
