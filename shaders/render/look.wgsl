// Colours each cell or block for the window. `blocks` has what `render/cells.wgsl` or `render/density.wgsl` write
// with UNCOLOURED: an amount, which is 0 if nothing lives there, and a word that is 0 off the grid.
#include render/frame.wgsl
#declare render Look

@group(0) @binding(1) var<uniform> look: Look;
@group(0) @binding(2) var blocks: texture_2d<u32>;
#if REMEMBERS
#include render/past.wgsl
#end
#if ZOOMED_OUT
#include render/range.wgsl
@group(0) @binding(4) var<uniform> range: Range;
#end

struct Output {
    @location(0) colour: vec4<f32>,
#if REMEMBERS
    @location(1) past: vec4<u32>,
#end
}

@vertex
fn vertex(@builtin(vertex_index) vertex: u32, @location(0) rectangle: vec4<i32>) -> @builtin(position) vec4<f32> {
    return clip_from_pixels(rectangle, vertex);
}

fn amount_at(place: vec2<i32>) -> u32 {
    return textureLoad(blocks, clamp(place, vec2(0), vec2<i32>(frame.viewport) - 1), 0).x;
}

// From `first` through `middle` to `last`, as `share` goes from 0 to 1.
fn shade(first: vec3<f32>, middle: vec3<f32>, last: vec3<f32>, share: f32) -> vec3<f32> {
    return mix(mix(first, middle, saturate(2.0 * share)), last, saturate(2.0 * share - 1.0));
}

#if ZOOMED_OUT
// 1 if the view is full of live blocks, and 0 if they lie apart. Hues are never dimmed for it, or they would be muddy.
fn crowding() -> f32 {
    return smoothstep(0.3, 0.7, range.live_share) * (1.0 - look.keeps_hues);
}

// How bright a block is, from 0 to 1.
fn light_of(block: vec2<u32>, around: vec4<u32>) -> f32 {
    let empty = dot(vec4<f32>(around == vec4(0u)), vec4(0.25));
    if block.x == 0u {
        // In a view that is nearly empty, a rim makes the few live blocks larger.
        return f32(empty < 1.0) * 0.55 * (1.0 - smoothstep(0.0, 0.03, range.live_share));
    }
    let stretched = 1.0 - saturate((range.high - level_of(block)) / max(range.high - range.low, 1e-3));
    // A soup fills the view with middling blocks, which would flicker like static. So only its busiest places shine.
    let light = stretched * mix(1.0, stretched * stretched, crowding());
    // The emptier its surroundings, the more it matters that a block is alive at all.
    return mix(mix(mix(0.75, 0.08, range.live_share), 0.9, empty * empty) * mix(1.0, 0.45, crowding()), 1.0, light);
}

fn own_colour(block: vec2<u32>) -> vec3<f32> {
    let gain = clamp(0.4 / max(range.hue_deviation, 1e-4), 1.0, 100.0);
    let share = select(range.mean_hue, hue_of(block), block.x != 0u);
    return mix(frame.first_hue.rgb, frame.second_hue.rgb, saturate(range.mean_hue + (share - range.mean_hue) * gain));
}
#end

@fragment
fn fragment(@builtin(position) position: vec4<f32>) -> Output {
    let place = vec2<i32>(position.xy);
    let block = textureLoad(blocks, place, 0).xy;
    let around = vec4(amount_at(place - vec2(1, 0)), amount_at(place + vec2(1, 0)), amount_at(place - vec2(0, 1)), amount_at(place + vec2(0, 1)));
#if ZOOMED_OUT
    let light = light_of(block, around);
    var own = own_colour(block);
    let trail = look.trail * (1.0 - 0.7 * crowding());
#else
    let light = f32(block.x != 0u);
    var own = unpack4x8unorm(block.y).rgb;
    let trail = look.trail;
#end
    var ground = frame.dead.rgb;
    var middling = look.middling;
    var output: Output;
#if REMEMBERS
    let past = past_of(place, block.x, around);
    output.past = vec4(past.trail, past.age, past.latest, past.earlier);
    if block.x == 0u {
        ground = mix(ground, look.trails[0].rgb, look.envelope * f32(past.trail != 0u));
        let fresh = trail * f32(max(past.trail, 1u) - 1u) / f32(ALIVE);
        ground = shade(ground, look.trails[0].rgb, look.trails[1].rgb, fresh);
    }
    let age = f32(past.age);
    own = shade(own, look.ages[0].rgb, look.ages[1].rgb, look.age * age / (age + 6.0));

    let heat = exp2(-age / 6.0);
    let glow = shade(look.glows[0].rgb, look.glows[1].rgb, own, heat * 0.85 * light);
    let lit = mix(mix(ground, own, 0.25), mix(glow, own, look.keeps_hues), saturate(3.0 * heat));
    own = mix(own, lit, look.activity);
    ground = mix(ground, look.glows[0].rgb, look.activity * heat * 0.45);
    middling.a *= 1.0 - look.activity;
#end
    let colour = shade(ground, mix(mix(ground, own, 0.5), middling.rgb, middling.a), own, light);
    output.colour = select(vec4(look.outside.rgb, 0.0), vec4(colour, 1.0), block.y != 0u);
    return output;
}
