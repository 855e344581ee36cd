//! Lets a long calculation stop when its time is spent.

use std::time::Duration;

use web_time::Instant;

#[derive(Clone, Copy)]
pub struct Deadline(pub Option<Instant>);

pub struct OutOfTime;

impl Deadline {
    pub fn after(budget: Duration) -> Self {
        Self(Instant::now().checked_add(budget))
    }

    pub fn check(self) -> Result<(), OutOfTime> {
        crate::blocking::give_way();
        if self.0.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(OutOfTime)
        } else {
            Ok(())
        }
    }
}
