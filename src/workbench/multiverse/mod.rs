//! Rings side by side: the four XOR universes and an elementary automaton, at one size or at several.

mod layout;
mod story;

use std::time::{Duration, Instant};

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};
pub use story::{Cause, RingEdit, Story};

use super::{Family, Machine};
use crate::engine::{Engine, check_fit};
use crate::error::{Error, Result};
use crate::gpu::page_rows;
use crate::grid::{Patch, Rect, Size, Space};
use crate::rule::{RingRule, Rule, XorRule};
use crate::simulation::Simulation;

/// Undo keeps this many stories, which share their edits.
const MOST_UNDOS: usize = 1000;

pub struct Universe {
    pub rule: RingRule,
    pub size: u64,
    pub simulation: Simulation,
    /// Where its page lies in the view.
    pub page: Rect,
    /// Its true generation when the engine's own count, which only has to tell the row, was 0.
    epoch: BigUint,
    /// The engine's count at the first row that it drew.
    first_drawn: u64,
    /// The story's edits are in the engine up to this generation.
    edited_to: BigUint,
}

/// How the multiverse is looked at, which undo leaves alone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Look {
    /// The universes that are shown under key 3 and under key 4, in the order of [`Story::rules`].
    pub shown: [[bool; 5]; 2],
    /// The one whose bits and period the controls are about, under each key.
    pub focus: [usize; 2],
    pub scrolls: bool,
    pub tiled: bool,
    pub keeps_earlier: bool,
}

impl Default for Look {
    fn default() -> Self {
        let shown = [[true, true, true, true, false], [true; 5]];
        Self {
            shown,
            focus: [0, 4],
            scrolls: false,
            tiled: false,
            keeps_earlier: false,
        }
    }
}

pub struct Multiverse {
    machine: Machine,
    story: Story,
    pub look: Look,
    /// 0 under key 3, and 1 under key 4.
    key: usize,
    /// Generations since the story's own.
    steps: u64,
    pub universes: Vec<Universe>,
    past: Vec<Story>,
    future: Vec<Story>,
    settled: bool,
    /// The most generations that are begun at once, so that the universes stay abreast.
    bound: u64,
    began: Instant,
    /// Something that the user should be told.
    pub remark: Option<String>,
}

pub fn ring_space(size: u64) -> Space {
    Space::Torus(Size::new(size, 1))
}

pub fn kind_of(rule: RingRule) -> usize {
    XorRule::ALL
        .iter()
        .position(|&sweep| rule == RingRule::Xor(sweep))
        .unwrap_or(4)
}

impl Universe {
    pub fn rows(&self) -> u64 {
        page_rows(self.size)
    }

    pub fn generation(&self) -> BigUint {
        &self.epoch + self.simulation.generation()
    }

    /// Runs to the engine's own count `target`, through the story's edits, and says whether it got there.
    fn advance(&mut self, story: &Story, target: u64, deadline: Option<Instant>) -> Result<bool> {
        while let Some(edit) = story.next_edit(self.rule, self.size, &self.edited_to) {
            let Some(count) = (&edit.generation - &self.epoch)
                .to_u64()
                .filter(|&count| count <= target)
            else {
                break;
            };
            if !self.simulation.advance(count, deadline)? {
                return Ok(false);
            }
            self.simulation.write(std::slice::from_ref(&edit.bits))?;
            // Only now does the row show the edit.
            self.simulation.advance(count, None)?;
            self.edited_to = edit.generation.clone();
        }
        self.simulation.advance(target, deadline)
    }

    pub fn bits(&mut self) -> Result<Patch> {
        Ok(self.simulation.read(&[ring_space(self.size).area()])?.remove(0))
    }
}

impl Multiverse {
    pub fn new(machine: &Machine, story: Story, look: Look, family: Family) -> Result<Self> {
        let mut multiverse = Self {
            machine: machine.clone(),
            story,
            look,
            key: usize::from(family == Family::Elementary),
            steps: 0,
            universes: Vec::new(),
            past: Vec::new(),
            future: Vec::new(),
            settled: false,
            bound: 256,
            began: Instant::now(),
            remark: None,
        };
        multiverse.tell(multiverse.story.clone())?;
        Ok(multiverse)
    }

    /// The story up to now.
    pub fn story(&self) -> Story {
        Story {
            generation: self.generation(),
            ..self.story.clone()
        }
    }

    pub fn generation(&self) -> BigUint {
        &self.story.generation + self.steps
    }

    /// A count of generations that is small enough for pacing.
    pub fn position(&self) -> u64 {
        self.steps
    }

    pub fn size(&self) -> u64 {
        self.story.size()
    }

    pub fn is_shown(&self, rule: RingRule) -> bool {
        self.look.shown[self.key][kind_of(rule)]
    }

    /// Whether its bits are those of a fresh start, and not the generation's true ones.
    pub fn has_started_over(&self, universe: &Universe) -> bool {
        self.story.edits.iter().any(|edit| {
            edit.is_of(universe.rule, universe.size)
                && edit.cause == Cause::StartedOver
                && edit.generation <= universe.generation()
        })
    }

    fn focus_index(&self) -> usize {
        let newest = |universe: &Universe| universe.size == self.size();
        let focused =
            |universe: &Universe| newest(universe) && kind_of(universe.rule) == self.look.focus[self.key];
        self.universes
            .iter()
            .position(focused)
            .or(self.universes.iter().position(newest))
            .expect("one is shown")
    }

    pub fn focused(&self) -> &Universe {
        &self.universes[self.focus_index()]
    }

    pub fn focused_mut(&mut self) -> &mut Universe {
        let index = self.focus_index();
        &mut self.universes[index]
    }

    /// Makes the universes what `story` says. On failure they are as they were.
    fn tell(&mut self, mut story: Story) -> Result<()> {
        let (mut seats, shown) = (Vec::new(), self.look.shown[self.key]);
        for size in story.sizes.clone() {
            check_fit(Rule::Ring(story.rules()[0]), ring_space(size))?;
            for rule in story.rules().into_iter().filter(|&rule| shown[kind_of(rule)]) {
                let (seat, remark) = story.seat(rule, size, self.look.scrolls)?;
                self.remark = remark.or(self.remark.take());
                let is_there = self
                    .universes
                    .iter()
                    .any(|old| (old.rule, old.size) == (rule, size));
                let fresh = (!is_there)
                    .then(|| self.machine.create(Rule::Ring(rule), ring_space(size)))
                    .transpose()?;
                seats.push((rule, size, seat, fresh));
            }
        }
        let mut old = std::mem::take(&mut self.universes);
        let mut loaded = Ok(());
        for (rule, size, (generation, bits), fresh) in seats {
            let mut reused = || {
                old.extract_if(.., |old| (old.rule, old.size) == (rule, size))
                    .next()
            };
            let mut simulation = fresh
                .or_else(|| reused().map(|old| old.simulation))
                .expect("made if not there");
            let row = (&generation % page_rows(size))
                .to_u64()
                .expect("less than a page");
            simulation.set_scrolling(self.look.scrolls);
            simulation.set_generation(row);
            loaded = loaded.and(simulation.write(&[bits]));
            self.universes.push(Universe {
                rule,
                size,
                simulation,
                page: Rect::default(),
                epoch: &generation - row,
                first_drawn: row,
                edited_to: generation,
            });
        }
        (self.story, self.steps, self.settled, self.began) = (story, 0, false, Instant::now());
        loaded
    }

    /// Changes the story in a way that can be undone.
    pub fn change(&mut self, change: impl FnOnce(&mut Story)) -> Result<()> {
        let (before, mut after) = (self.story(), self.story());
        change(&mut after);
        self.tell(after)?;
        self.remember(before);
        Ok(())
    }

    pub fn change_look(&mut self, family: Family, change: impl FnOnce(&mut Look, usize)) -> Result<()> {
        let before = (self.look.clone(), self.key);
        self.key = usize::from(family == Family::Elementary);
        change(&mut self.look, self.key);
        let told = match self.look.shown[self.key].contains(&true) {
            true => self.tell(self.story()),
            false => Err(Error::input("one universe has to stay on screen")),
        };
        told.inspect_err(|_| (self.look, self.key) = before)
    }

    /// A new size starts at generation 0, and in god mode joins the ones that are there.
    pub fn set_size(&mut self, size: u64) -> Result<()> {
        if size == 0 {
            return Err(Error::input("a ring needs at least one cell"));
        }
        let keeps = self.look.keeps_earlier;
        self.change(|story| {
            story.sizes.retain(|&earlier| keeps && earlier != size);
            story.sizes.push(size);
            story.reboot();
        })
    }

    pub fn mark(&mut self) {
        self.remember(self.story());
    }

    fn remember(&mut self, story: Story) {
        self.future.clear();
        self.past.push(story);
        self.past.drain(..self.past.len().saturating_sub(MOST_UNDOS));
    }

    pub fn undo(&mut self, forward: bool) -> Result<bool> {
        let present = self.story();
        let from = if forward { &mut self.future } else { &mut self.past };
        let Some(story) = std::iter::from_fn(|| from.pop()).find(|story| *story != present) else {
            return Ok(false);
        };
        self.tell(story)?;
        if forward { &mut self.past } else { &mut self.future }.push(present);
        Ok(true)
    }

    /// Changes the present bits of one universe, and keeps its page.
    pub fn edit(&mut self, index: usize, change: impl FnOnce(&mut Patch)) -> Result<()> {
        let target = self.target(&self.universes[index]);
        let universe = &mut self.universes[index];
        universe.advance(&self.story, target, None)?;
        let mut bits = universe.bits()?;
        change(&mut bits);
        universe.simulation.write(std::slice::from_ref(&bits))?;
        universe.edited_to = universe.generation();
        self.story.edit(RingEdit {
            rule: universe.rule,
            generation: universe.generation(),
            bits,
            cause: Cause::Drawn,
        });
        (self.look.focus[self.key], self.settled) = (kind_of(universe.rule), false);
        Ok(())
    }

    pub fn edit_focused(&mut self, change: impl FnOnce(&mut Patch)) -> Result<()> {
        self.edit(self.focus_index(), change)
    }

    pub fn move_to(&mut self, machine: &Machine) -> Result<()> {
        let moved = Self::new(
            machine,
            self.story(),
            self.look.clone(),
            Family::ALL[2 + self.key],
        )?;
        *self = Self {
            past: std::mem::take(&mut self.past),
            future: std::mem::take(&mut self.future),
            ..moved
        };
        Ok(())
    }

    /// The engine's own generation that stands for the present one.
    fn target(&self, universe: &Universe) -> u64 {
        let own = self.story.own_generation(universe.size, &self.generation());
        (own - &universe.epoch).to_u64().unwrap_or(u64::MAX)
    }

    /// At a page a second or more, the run goes from one full page to the next.
    pub fn stride(&self, generations_a_second: f64) -> u64 {
        let rows = page_rows(self.size());
        if self.look.scrolls || generations_a_second < rows as f64 {
            1
        } else {
            rows
        }
    }

    /// The last position up to `goal` that ends a stride.
    pub fn snapped(&self, goal: u64, stride: u64) -> u64 {
        let beyond = ((&self.story.generation + goal + 1_u8) % stride)
            .to_u64()
            .expect("less than a stride");
        goal.saturating_sub(beyond)
    }

    /// Works towards position `goal` until `deadline`, and says whether there is nothing left to do.
    pub fn work(&mut self, goal: u64, deadline: Instant) -> Result<bool> {
        if self.settled && goal > self.steps {
            // Whole pages at a time, so that a goal at the end of one is approached by the ends of others.
            let rows = page_rows(self.size());
            let left = (goal - self.steps)
                .saturating_sub(self.bound.max(rows))
                .next_multiple_of(rows);
            (self.steps, self.settled, self.began) = (goal - left, false, Instant::now());
        }
        if !self.settled {
            let targets: Vec<u64> = self
                .universes
                .iter()
                .map(|universe| self.target(universe))
                .collect();
            let mut settled = true;
            for (universe, target) in self.universes.iter_mut().zip(targets) {
                settled &= universe.advance(&self.story, target, Some(deadline))?;
            }
            if settled && goal > self.steps {
                let is_quick = self.began.elapsed() < Duration::from_millis(12);
                self.bound = if is_quick {
                    self.bound.saturating_mul(2)
                } else {
                    self.bound / 2 + 1
                };
            }
            self.settled = settled;
        }
        Ok(self.settled && self.steps >= goal)
    }

    /// Whether the universes show one and the same moment.
    pub fn is_abreast(&self) -> bool {
        self.settled || self.began.elapsed() > Duration::from_millis(60)
    }

    pub fn go_to(&mut self, generation: BigUint) -> Result<()> {
        self.change(|story| story.generation = generation)
    }

    pub fn step_back(&mut self) -> Result<()> {
        if self.generation().is_zero() {
            return Err(Error::input("this is generation 0"));
        }
        self.go_to(self.generation() - 1_u8)
    }
}
