// What the render shaders share: rectangles of whole pixels, and colours.
#declare render Frame

@group(0) @binding(0) var<uniform> frame: Frame;

#if UNCOLOURED
alias Drawn = vec4<u32>;
#else
alias Drawn = vec4<f32>;
#end

// One of the four corners of a rectangle, given as left, top, right and bottom.
fn clip_from_pixels(rectangle: vec4<i32>, vertex: u32) -> vec4<f32> {
    let corner = select(rectangle.xy, rectangle.zw, vec2((vertex & 1u) == 1u, vertex >= 2u));
    return vec4(vec2<f32>(corner) / frame.viewport * vec2(2.0, -2.0) + vec2(-1.0, 1.0), 0.0, 1.0);
}

// Colours are mixed as sRGB values. A target that encodes sRGB itself must be handed linear light.
fn for_target(colour: vec3<f32>) -> vec4<f32> {
#if SRGB
    let curve = pow((colour + 0.055) / 1.055, vec3(2.4));
    return vec4(select(curve, colour / 12.92, colour <= vec3(0.04045)), 1.0);
#else
    return vec4(colour, 1.0);
#end
}
