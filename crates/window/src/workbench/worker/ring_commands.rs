//! What the commands for rings do to them.

use std::time::Duration;

use dihedra::simulation::ring_bits;
use dihedra_core::error::{Error, Result};
use dihedra_core::grid::Space;
use dihedra_core::rule::{RingRule, Rule};

use super::context::WorkerContext;
use super::rings::{RingEdit, RingLook, RingSetup, Rings};
use crate::workbench::event::Event;
use crate::workbench::findings::Period;

const PERIOD_BUDGET: Duration = Duration::from_secs(3);

/// Another elementary rule starts from generation 0.
fn choose_rule(setup: &mut RingSetup, look: &mut RingLook, rule: RingRule) {
    if let RingRule::Elementary(number) = rule
        && number != setup.elementary
    {
        setup.elementary = number;
        setup.reboot();
    }
    look.focus_on(rule);
}

/// The ends stay as they are unless a space is given.
pub fn set_rule(
    rings: &mut Rings,
    rule: RingRule,
    space: Option<Space>,
    context: &WorkerContext,
) -> Result<()> {
    rings.change(context, |setup, look| {
        choose_rule(setup, look, rule);
        setup.has_dead_ends = space.map_or(setup.has_dead_ends, |space| !space.edges().wraps());
    })
}

/// Opens a ring that came from a file.
pub fn open(rings: &mut Rings, ring: RingEdit, space: Space, context: &WorkerContext) -> Result<()> {
    rings.change(context, |setup, look| {
        setup.has_dead_ends = !space.edges().wraps();
        choose_rule(setup, look, ring.rule);
        setup.sizes = vec![ring.size()];
        setup.generation = ring.generation.clone();
        setup.edit(ring);
    })
}

/// A new size starts at generation 0, and in god mode joins the ones that are there.
pub fn set_size(rings: &mut Rings, size: u64, context: &WorkerContext) -> Result<()> {
    if size == 0 {
        return Err(Error::input("a ring needs at least one cell"));
    }
    rings.change(context, |setup, look| {
        setup
            .sizes
            .retain(|&earlier| look.keeps_earlier && earlier != size);
        setup.sizes.push(size);
        setup.reboot();
    })
}

pub fn toggle_god_mode(rings: &mut Rings, context: &WorkerContext) -> Result<()> {
    rings.change(context, |setup, look| {
        look.keeps_earlier ^= true;
        if !look.keeps_earlier {
            setup.sizes = vec![setup.size()];
        }
    })?;
    context.say(match rings.look().keeps_earlier {
        true => "God mode: earlier rings stay on screen. J and K add more.",
        false => "God mode is off.",
    });
    Ok(())
}

/// Replaces the focused ring's bits. Says whether their length changed the size.
pub fn set_bits(rings: &mut Rings, text: &str, context: &WorkerContext) -> Result<bool> {
    let bits = ring_bits(text)?;
    let size = bits.area().size().width;
    let resizes = size != rings.size();
    if resizes {
        set_size(rings, size, context)?;
        context.say(format!(
            "That is {size} bits, so the rings start again at that size. Undo goes back."
        ));
    }
    rings.edit(rings.focused_index(), |ring| *ring = bits)?;
    Ok(resizes)
}

pub fn copy_bits(rings: &mut Rings, context: &WorkerContext) -> Result<()> {
    let ring = rings.focused_caught_up()?;
    let bits = ring.bits()?.digits();
    context.say(format!(
        "Copied the {} bits of {}.",
        bits.len(),
        Rule::Ring(ring.rule)
    ));
    context.copy_to_clipboard(bits);
    Ok(())
}

/// The answer comes as an event, from a job of its own.
pub fn find_period(rings: &mut Rings, context: &mut WorkerContext) -> Result<()> {
    let ring_changes = rings.changes();
    let ring = rings.focused_caught_up()?;
    let bits = ring.grid.ring()?;
    let rule = ring.rule;
    let size = ring.size;
    context.jobs.start(move || {
        let found = bits.period(PERIOD_BUDGET);
        let text = format!("{} of size {size}, from these bits: {found}", Rule::Ring(rule));
        Ok(Event::Period(Period { ring_changes, text }))
    });
    Ok(())
}
