//! Between a byte for each of 32 cells and a word for each bit plane, whose lowest bit is the first cell.

const LOW_BITS: u64 = 0x0101_0101_0101_0101;

/// For each byte, its bits as eight bytes.
static SPREAD: [u64; 256] = {
    let mut table = [0; 256];
    let mut index = 0;
    while index < 8 * 256 {
        table[index / 8] |= ((index as u64 / 8) >> (index % 8) & 1) << (index % 8 * 8);
        index += 1;
    }
    table
};

/// The first 32 states, with zeros after the last.
#[inline(always)]
pub fn first_states(states: &[u8]) -> [u8; 32] {
    /// Inlined, it would make the compiler copy a varying length every time.
    #[inline(never)]
    fn padded(states: &[u8]) -> [u8; 32] {
        let mut bytes = [0; 32];
        bytes[..states.len()].copy_from_slice(states);
        bytes
    }
    states.first_chunk().copied().unwrap_or_else(|| padded(states))
}

/// Writes as many of `states` as there is room for.
#[inline(always)]
pub fn put_states(states: [u8; 32], room: &mut [u8]) {
    #[inline(never)]
    fn put_some(states: [u8; 32], room: &mut [u8]) {
        room.copy_from_slice(&states[..room.len()]);
    }
    match room.first_chunk_mut() {
        Some(room) => *room = states,
        None => put_some(states, room),
    }
}

#[inline(always)]
pub fn plane_of(states: [u8; 32], plane: usize) -> u32 {
    // The product has the low bit of each byte in its top byte.
    let gather =
        |eight| (u64::from_le_bytes(eight) >> plane & LOW_BITS).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    let [a, b, c, d] = bytemuck::cast::<_, [[u8; 8]; 4]>(states).map(gather);
    (a | b << 8 | c << 16 | d << 24) as u32
}

#[inline(always)]
pub fn states_of(planes: impl Iterator<Item = u32>) -> [u8; 32] {
    let mut eights = [0_u64; 4];
    for (plane, word) in planes.enumerate() {
        for (eight, byte) in eights.iter_mut().zip(word.to_le_bytes()) {
            *eight |= SPREAD[usize::from(byte)] << plane;
        }
    }
    bytemuck::cast(eights.map(u64::to_le_bytes))
}

/// One plane of a row, in the words of a [`Patch`](super::Patch).
pub fn words_of(states: &[u8], plane: u8) -> impl Iterator<Item = u128> {
    states.chunks(128).map(move |states| {
        let parts = states
            .chunks(32)
            .map(|part| plane_of(first_states(part), plane.into()));
        parts.rfold(0, |word, part| word << 32 | u128::from(part))
    })
}
