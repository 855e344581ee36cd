// Adds three bits in each of 32 places: the ones in x, the twos in y.
//
// Time any change to the spelling here or in `conway.wgsl` on an NVIDIA card. WGSL cannot name that card's gate of
// three inputs, and the driver takes up to 40% more instructions for the same circuit spelled another way.
fn add_three(first: u32, second: u32, third: u32) -> vec2<u32> {
    let odd = first ^ second;
#if ANY_THREE_INPUTS
    // NVIDIA's compiler makes one instruction of this, and two of the form below.
    return vec2(odd ^ third, ((first ^ third) & (second ^ third)) ^ third);
#else
    return vec2(odd ^ third, (first & second) | (odd & third));
#end
}

// The live cells among a cell and its two sides.
fn add_columns(west: u32, here: u32, east: u32, odd_column: bool) -> vec2<u32> {
    return add_three(select(here, west, odd_column), select(east, here, odd_column), select(west, east, odd_column));
}

// The sums of three rows, with the pair that two cells have in common first.
struct RowSums {
    first: vec2<u32>,
    second: vec2<u32>,
    third: vec2<u32>,
}

fn row_sums(above: vec2<u32>, level: vec2<u32>, below: vec2<u32>, odd_row: bool) -> RowSums {
    return RowSums(select(level, above, odd_row), select(below, level, odd_row), select(above, below, odd_row));
}
