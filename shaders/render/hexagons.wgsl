// Draws hexagons from a picture that has one pixel for each of them. `view/hexagons.rs` has the layout.
#include render/frame.wgsl

struct Placement {
    // The squares that are on the grid: left, top, right and bottom.
    grid: vec4<i32>,
    // Where the target's top left lies from the first hexagon, in pixels.
    corner: vec2<i32>,
}

@group(0) @binding(1) var<uniform> placement: Placement;
@group(0) @binding(2) var squares: texture_2d<f32>;

@vertex
fn vertex(@builtin(vertex_index) vertex: u32, @location(0) rectangle: vec4<i32>) -> @builtin(position) vec4<f32> {
    return clip_from_pixels(rectangle, vertex);
}

// The nearest hexagon of each of two rows is a candidate. All lengths are in half pixels.
fn hexagon_under(pixel: vec2<i32>) -> vec2<i32> {
    let side = i32(frame.pixels_a_cell);
    let middle = 2 * pixel + 1;
    let rows = quotient(vec2(middle.y - side), 2 * side) + vec2(0, 1);
    let across = middle.x + rows * side;
    let columns = quotient(across, 2 * side);
    let dx = across - (2 * columns + 1) * side;
    let dy = middle.y - (2 * rows + 1) * side;
    let distances = 4 * dx * dx + 3 * dy * dy;
    return select(vec2(columns.x, rows.x), vec2(columns.y, rows.y), distances.y < distances.x);
}

// A card has no integer division. The half keeps rounding from crossing a whole number.
fn quotient(dividends: vec2<i32>, divisor: i32) -> vec2<i32> {
    return vec2<i32>(floor((vec2<f32>(dividends) + 0.5) / f32(divisor)));
}

@fragment
fn fragment(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    let pixel = vec2<i32>(position.xy) + placement.corner;
    let hexagon = hexagon_under(pixel);
    var colour = textureLoad(squares, hexagon, 0).rgb;
#if LINES
    let is_first = any(hexagon != hexagon_under(pixel - vec2(1, 0))) || any(hexagon != hexagon_under(pixel - vec2(0, 1)));
    let is_on_grid = all(hexagon >= placement.grid.xy) && all(hexagon < placement.grid.zw);
    colour = select(colour, frame.grid_line.rgb, is_first && is_on_grid);
#end
    return for_target(colour);
}
