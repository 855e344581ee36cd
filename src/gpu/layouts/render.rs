//! What the render shaders share with the host.

use super::{array, vec2, vec4};

shared! {
    const VIEW_BINDING: u32 = 8;
    const SLOTS_BINDING: u32 = 15;
    const PICTURE_BINDING: u32 = 16;
    const COUNTS_BINDING: u32 = 17;

    /// The age of what has not changed for as long as is known.
    const OLDEST: u32 = 255;

    /// What every render shader is told: the viewport and the main colours.
    struct Frame {
        dead: vec4<f32>,
        grid_line: vec4<f32>,
        first_hue: vec4<f32>,
        second_hue: vec4<f32>,
        viewport: vec2<f32>,
        /// Zoomed out: the pixel that the picture of counts starts at, and its width.
        counts_corner: vec2<i32>,
        counts_width: u32,
        /// One count as a share of a full pixel.
        share_per_count: f32,
        /// Zoomed in: the slab that is bound, and the one whose draw also shows the places with no tile.
        slab: u32,
        first_slab: u32,
    }

    /// The places of a board that are in view.
    struct View {
        /// The key of the first: the column's low and high word, then the row's.
        first_key: vec4<u32>,
        /// The tiles to look at.
        first_tile: u32,
        tiles: u32,
        /// The view's `size` is in units of 2^`key_shift` tiles.
        key_shift: vec2<u32>,
        size: vec2<u32>,
        padding: vec2<u32>,
    }

    /// A picture of counts.
    struct Picture {
        size: vec2<i32>,
        /// The pixel that the view's first place starts in.
        first_corner: vec2<i32>,
        shift: u32,
        /// Where each count has a word, the low bits that each tile's counts lose so that the sums fit.
        dropped_bits: u32,
    }

    /// How a picture is enlarged.
    struct Placement {
        /// The colour of a dead cell.
        ground: vec4<f32>,
        tenth_line: vec4<f32>,
        /// Where the picture's top left lies among the target's pixels.
        corner: vec2<f32>,
        /// The first cell's coordinates, modulo ten.
        first_cell: vec2<f32>,
        /// The pixels across a block.
        side: f32,
        line_strength: f32,
        /// 1 if the first block is a triangle that points up.
        first_is_odd: f32,
        padding: f32,
    }

    /// The blocks along each side of the lattice from which the contrast is found.
    const LATTICE_SIDE: u32 = 64;

    struct Lattice {
        first: vec2<u32>,
        step: vec2<u32>,
    }

    /// What is found on that lattice.
    struct Range {
        /// The levels that are to be the darkest and the brightest.
        low: f32,
        high: f32,
        mean_hue: f32,
        hue_deviation: f32,
        /// The share of the grid's blocks that have a live cell.
        live_share: f32,
    }

    struct Look {
        outside: vec4<f32>,
        /// Each is the two colours that a run of shades goes through.
        ages: array<vec4<f32>, 2>,
        trails: array<vec4<f32>, 2>,
        glows: array<vec4<f32>, 2>,
        /// Zoomed out: the colour of a middling density. Its alpha is how much it counts against the cells' own.
        middling: vec4<f32>,
        /// The first block's place in the memory, and how many of its texels a block spans. 0 if nothing is
        /// remembered.
        memory_corner: vec2<i32>,
        memory_scale: i32,
        /// 1 if the cells have run since the last picture.
        steps: u32,
        unknown_age: u32,
        counts_from_birth: u32,
        /// How strongly each part shows.
        age: f32,
        activity: f32,
        trail: f32,
        envelope: f32,
        /// 1 if the states have colours of their own, which a glow must not hide.
        keeps_hues: f32,
        padding: u32,
    }
}
