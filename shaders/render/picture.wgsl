// Enlarges a picture that has one texel for each cell or block. Its alpha is 0 where there is no grid.
// Pixels beyond the picture get the frame's `dead` colour.
#include render/frame.wgsl
#declare render Placement

@group(0) @binding(1) var<uniform> placement: Placement;
@group(0) @binding(2) var picture: texture_2d<f32>;
#if BLENDED
@group(0) @binding(3) var blending: sampler;
#end

@vertex
fn vertex(@builtin(vertex_index) vertex: u32, @location(0) rectangle: vec4<i32>) -> @builtin(position) vec4<f32> {
    return clip_from_pixels(rectangle, vertex);
}

// `place` is counted in texels, whose middles are at the halves.
fn colour_at(place: vec2<f32>) -> vec4<f32> {
    let size = vec2<f32>(textureDimensions(picture));
#if BLENDED
    let colour = textureSampleLevel(picture, blending, place / size, 0.0);
#else
    let colour = textureLoad(picture, vec2<u32>(clamp(place, vec2(0.0), size - 1.0)), 0);
#end
    return select(vec4(frame.dead.rgb, 0.0), colour, all(place >= vec2(0.0)) && all(place < size));
}

#if SHAPES
// The small addition keeps rounding from taking a whole quotient for the one below.
fn quotient(dividends: vec2<f32>, divisor: f32) -> vec2<f32> {
    return floor((dividends + 0.05) / divisor);
}

#if TRIANGLES
// As `view/triangles.rs`. All lengths are in half pixels.
fn shape_under(pixel: vec2<f32>) -> vec2<f32> {
    let side = placement.side;
    let middle = 2.0 * pixel;
    let row = quotient(middle, 2.0 * side).y;
    let odd = 2.0 * fract((row + placement.first_is_odd) / 2.0);
    let column = 2.0 * quotient(2.0 * middle + side - 2.0 * odd * side, 4.0 * side).x + odd;
    let across = 2.0 * middle.x - (2.0 * column + 1.0) * side;
    return vec2(column + select(sign(across), 0.0, abs(across) + middle.y - 2.0 * row * side < 2.0 * side), row);
}
#else
// As `view/hexagons.rs`: the nearest hexagon of each of two rows is a candidate. All lengths are in half pixels.
fn shape_under(pixel: vec2<f32>) -> vec2<f32> {
    let side = placement.side;
    let middle = 2.0 * pixel;
    let rows = quotient(vec2(middle.y - side), 2.0 * side) + vec2(0.0, 1.0);
    let across = middle.x + rows * side;
    let columns = quotient(across, 2.0 * side);
    let dx = across - (2.0 * columns + 1.0) * side;
    let dy = middle.y - (2.0 * rows + 1.0) * side;
    let distances = 4.0 * dx * dx + 3.0 * dy * dy;
    return select(vec2(columns.x, rows.x), vec2(columns.y, rows.y), distances.y < distances.x);
}
#end

@fragment
fn fragment(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    let pixel = position.xy - placement.corner;
    let shape = shape_under(pixel);
    let colour = colour_at(shape + 0.5);
    var line = 0.0;
#if LINES
    let is_first = any(shape != shape_under(pixel - vec2(1.0, 0.0))) || any(shape != shape_under(pixel - vec2(0.0, 1.0)));
    line = f32(is_first) * colour.a * placement.line_strength;
#end
    return for_target(mix(colour.rgb, frame.grid_line.rgb, line));
}
#else
@fragment
fn fragment(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    // The block that the pixel ends in, and how far into it that is.
    let end = position.xy + 0.5 - placement.corner;
    let block = floor(end / placement.side);
    let depth = end - block * placement.side;
    // A pixel across an edge mixes the blocks by its share of each, so cells of equal size look equal.
    let found = colour_at(block - 0.5 + saturate(depth));
    var colour = found.rgb;
#if LINES
    // A line is the first pixel's width of a cell.
    let cover = saturate(1.0 - abs(depth - 1.0)) * found.a * placement.line_strength;
    let tenths = select(vec2(0.0), cover, fract((block + placement.first_cell + 0.5) / 10.0) < vec2(0.1));
    colour = mix(colour, frame.grid_line.rgb, max(cover.x, cover.y));
    colour = mix(colour, placement.tenth_line.rgb, max(tenths.x, tenths.y));
#end
#if GLOWS
    // Blended samples on a spiral make a blur, which reaches about two cells or six pixels.
    let reach = max(1.0, 3.0 / placement.side);
    var blur = vec3(0.0);
#for turn in 8
    {
        const OFFSET = 0.62 * sqrt($turn + 0.5) * vec2(cos(2.4 * $turn), sin(2.4 * $turn));
        let near = colour_at((end - 0.5) / placement.side + reach * OFFSET);
        blur += (near.rgb - placement.ground.rgb) * near.a / 8.0;
    }
#end
    colour = saturate(colour + 0.55 * blur * found.a * (1.0 - abs(colour - placement.ground.rgb)));
#end
    return for_target(colour);
}
#end
