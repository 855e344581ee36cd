//! Playing, pausing and stepping: which generation the world should be at, and getting it there.

use dihedra_core::error::{ErrorKind, Result};
use web_time::Instant;

use super::world::World;
use crate::workbench::pacing::{GenerationClock, JUMPS_A_SECOND, Meter, Speed};
use crate::workbench::status::PlaybackStatus;

/// The generations of a big step on a grid, unless the user has chosen a step. For rings it is a page.
const BIG_STEP: u64 = 64;

pub struct Playback {
    /// While playing.
    clock: Option<GenerationClock>,
    /// The world's position to work towards.
    goal: u64,
    is_caught_up: bool,
    /// Whether the goal is that of a step, and has not been reached.
    is_stepping: bool,
    /// Whether the goal is the next of the generations that a chosen step shows.
    is_strobing: bool,
    /// Whether it plays on once a paused world has reached its goal.
    pub plays_on_arrival: bool,
    rate: Meter,
}

impl Playback {
    pub fn paused(world: &World) -> Self {
        Self {
            clock: None,
            goal: world.position(),
            is_caught_up: false,
            is_stepping: false,
            is_strobing: false,
            plays_on_arrival: false,
            rate: Meter::default(),
        }
    }

    pub fn is_playing(&self) -> bool {
        self.clock.is_some()
    }

    /// Whether the world is paused, with nothing left to do.
    pub fn is_still(&self) -> bool {
        self.is_caught_up && !self.is_playing()
    }

    pub fn is_stepping(&self) -> bool {
        self.is_stepping
    }

    /// The generation that a paused grid is on its way to, if that is more than a step away.
    pub fn destination(&self, world: &World) -> Option<u64> {
        let is_far =
            !self.is_playing() && !world.is_rings() && self.goal > world.position().saturating_add(1);
        is_far.then_some(self.goal)
    }

    pub fn play(&mut self, world: &World) {
        let clock = GenerationClock::starting(world.position(), Instant::now());
        *self = Self {
            clock: Some(clock),
            ..Self::paused(world)
        };
    }

    pub fn pause(&mut self, world: &World) {
        *self = Self::paused(world);
    }

    /// For after the world has jumped or been replaced: drops the goal, and goes on playing if it was.
    pub fn restart(&mut self, world: &World) {
        if self.is_playing() {
            self.play(world)
        } else {
            self.pause(world)
        }
    }

    /// The cells have been edited, and need counting again.
    pub fn note_edit(&mut self) {
        self.is_caught_up = false;
    }

    /// Pauses once the world has got to this position.
    pub fn run_to(&mut self, world: &World, goal: u64) {
        *self = Self {
            goal,
            ..Self::paused(world)
        };
    }

    pub fn step(&mut self, world: &World, generations: u64) {
        // Add to the goal, so that no key press is lost while a slow step is under way.
        let from = if self.is_playing() && !self.is_strobing {
            world.position()
        } else {
            self.goal.max(world.position())
        };
        let is_added_to_far_goal = self.destination(world).is_some() && !self.is_stepping;
        self.run_to(world, from.saturating_add(generations));
        self.is_stepping = !is_added_to_far_goal;
    }

    /// Pauses as the user asks for it, which is at the end of a step that is under way.
    pub fn pause_in_phase(&mut self, world: &World) {
        self.run_to(
            world,
            if self.is_strobing {
                self.goal
            } else {
                world.position()
            },
        );
    }

    /// Whether it is on its way through the generations that a chosen step passes over.
    pub fn is_out_of_phase(&self) -> bool {
        self.is_strobing && !self.is_caught_up
    }

    pub fn big_step(&mut self, world: &World, step: Option<u64>) {
        let (World::Rings(rings), None) = (world, step) else {
            return self.step(world, step.unwrap_or(BIG_STEP));
        };
        let rows = rings.focused().rows();
        self.step(world, rows);
        if !rings.look().scrolls {
            self.goal = world.snapped(self.goal, rows);
        }
    }

    /// Steps the world until `deadline`, or until it has caught up.
    pub fn advance(
        &mut self,
        world: &mut World,
        speed: Speed,
        step: Option<u64>,
        deadline: Instant,
    ) -> Result<()> {
        self.is_strobing = self.is_playing() && step.is_some();
        if let (Some(clock), Some(step)) = (&mut self.clock, step) {
            let position = world.position();
            let owed = clock
                .due(Instant::now(), speed, position, step)
                .saturating_sub(position);
            if self.is_caught_up {
                // Only whole steps are drawn, so it takes no more of them than a frame has time for.
                let in_a_frame = (2.0 * self.rate.per_second() / JUMPS_A_SECOND) as u64;
                self.goal = position + owed.min(in_a_frame.max(step)) / step * step;
            }
        } else if let Some(clock) = &mut self.clock {
            let stride = world.stride(speed);
            let due = clock.due(Instant::now(), speed, world.position(), stride);
            self.goal = world.snapped(due, stride).max(world.position());
        } else if self.is_caught_up {
            return Ok(());
        }
        match world.advance(self.goal, deadline) {
            Ok(is_caught_up) => {
                self.is_caught_up = is_caught_up;
                self.is_stepping &= !is_caught_up;
                self.rate.note(Instant::now(), world.position());
                if is_caught_up && self.plays_on_arrival {
                    self.play(world);
                }
                Ok(())
            }
            Err(error) => {
                // A run carries on with the next device. Any other failure would only happen again.
                if error.kind() != ErrorKind::DeviceLost {
                    *self = Self {
                        is_caught_up: true,
                        ..Self::paused(world)
                    };
                }
                Err(error)
            }
        }
    }

    /// When [`Self::advance`] next has something to do, if it ever has without a command.
    pub fn next_work(&self, speed: Speed) -> Option<Instant> {
        if self.is_caught_up {
            self.clock.as_ref().map(|clock| clock.next(speed))
        } else {
            Some(Instant::now())
        }
    }

    pub fn status(&self, world: &World) -> PlaybackStatus {
        PlaybackStatus {
            is_playing: self.is_playing(),
            destination: self.destination(world),
            is_caught_up: self.is_caught_up,
            is_preparing: self.is_still()
                && matches!(world, World::Grid(document) if document.needs_preparing()),
            generations_a_second: self.rate.per_second(),
        }
    }
}
