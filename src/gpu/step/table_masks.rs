//! Fills in `step/families/table_masks.wgsl`, for a table that is run by its transitions.
//!
//! That kernel loops through each cell's chain of blocks, and lavapipe silently ends a lane's loops after 65,535 turns
//! in all. So there, the longer the chain, the fewer words a lane may step.

use dihedra_core::error::{Error, Result};
use dihedra_core::rule::{Masks, Rule};

use crate::gpu::Gpu;
use crate::gpu::shader::Shader;

/// The turns that a lane may spend on its words. The rest are for the kernel's own loops.
const LANE_TURNS: usize = 60_000;

/// The search's lanes always step 768 words, which leaves so many turns for a chain.
const SEARCH_TURNS: usize = 6;

/// With longer chains, the search's kernel would be unrolled too far to compile.
const LONGEST_CHAIN_IN_SEARCH: usize = 48;

/// With longer chains, a strip could have no row.
const LONGEST_CHAIN: usize = 384;

fn masks_of(rule: &Rule) -> Option<&Masks> {
    rule.as_table()?.lookup.as_masks()
}

/// Fails if this adapter has no kernel for the rule's table.
pub fn check_table(gpu: &Gpu, rule: &Rule) -> Result<()> {
    match masks_of(rule) {
        Some(masks) if gpu.profile.limits_loop_turns && masks.longest_chain > LONGEST_CHAIN => {
            Err(Error::input(format!(
                "{rule} has too many transitions for {}; it runs on a graphics card, in HashLife and on the reference engine",
                gpu.info().name
            )))
        }
        _ => Ok(()),
    }
}

/// The most words that a lane can step in one pass, if there is a limit.
pub fn most_words_stepped(gpu: &Gpu, rule: &Rule) -> Option<u32> {
    let masks = masks_of(rule).filter(|_| gpu.profile.limits_loop_turns)?;
    // A word is eight groups of four cells.
    Some((LANE_TURNS / (8 * (masks.longest_chain + 3))) as u32)
}

/// Whether the search has a kernel for the rule's table on this adapter.
pub fn runs_in_search(gpu: &Gpu, rule: &Rule) -> bool {
    !gpu.profile.limits_loop_turns
        || masks_of(rule).is_none_or(|masks| masks.longest_chain <= LONGEST_CHAIN_IN_SEARCH)
}

/// How far the search's kernel unrolls the loop through a chain.
pub fn blocks_a_turn_in_search(rule: &Rule) -> usize {
    masks_of(rule).map_or(1, |masks| {
        masks
            .longest_chain
            .clamp(1, LONGEST_CHAIN_IN_SEARCH)
            .div_ceil(SEARCH_TURNS)
    })
}

pub fn filled_in(shader: Shader, masks: &Masks) -> Shader {
    let places: Vec<String> = masks.inputs.iter().map(u8::to_string).collect();
    let sorted_inputs = if masks.sorts_neighbours { places.len() } else { 0 };
    // An insertion sort, spelled out.
    let pairs = (1..sorted_inputs).flat_map(|last| (1..last).rev().map(|low| (low, low + 1)));
    let exchange = |(low, high)| {
        format!(
            "{{ let least = min(state{low}, state{high}); state{high} = max(state{low}, state{high}); state{low} = least; }}\n"
        )
    };
    shader
        .with("MASKS", true)
        .with("INPUTS", places.len())
        .with("PLACES", places.join(", "))
        .with("SORT", pairs.map(exchange).collect::<String>())
        .with("FIRST_BLOCK", masks.first_block())
        .with("LINKS", masks.links())
        .with("NEXT_STATES", masks.next_states())
        .with("BLOCKS_A_TURN", 1)
}
