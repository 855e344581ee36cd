// Fills boards from one tall soup, in which they lie one below another.
#include batch/share.wgsl
#include common/soup.wgsl

@group(0) @binding(Binding_Written) var<storage, read_write> written: array<u32>;
@group(0) @binding(Binding_Numbers) var<storage> numbers: array<u32>;
@group(0) @binding(Binding_Soup) var<storage> soup: Soup;

@compute @workgroup_size(WORKGROUP_LANES)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let share = share_of(id.x);
    let seeded = soup.seeded;
    for (var word = share.words.x; word < share.words.y; word++) {
        let keys = row_keys(seeded, numbers[share.board] * job.size.y + word / row_words());
        let column = word % row_words();
        var planes: array<u32, $PLANES>;
        for (var bit = 0u; bit < 32u; bit++) {
            let state = soup_cell(seeded, keys, 32u * column + bit);
#for plane in PLANES
            planes[$plane] |= ((state >> $plane) & 1u) << bit;
#end
        }
#for plane in PLANES
        written[(share.start + word) * $PLANES + $plane] = planes[$plane] & used_bits(column);
#end
    }
}
