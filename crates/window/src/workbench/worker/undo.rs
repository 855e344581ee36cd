//! The states that undo and redo go to. Grids and rings use the same stack, with their own kind of state.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Undo,
    Redo,
}

pub struct UndoStack<State> {
    past: Vec<State>,
    future: Vec<State>,
    most_steps: usize,
}

impl<State: PartialEq> UndoStack<State> {
    pub fn new(most_steps: usize) -> Self {
        Self {
            past: Vec::new(),
            future: Vec::new(),
            most_steps,
        }
    }

    /// Makes `state` the next one to undo to, and drops all that could be redone.
    pub fn mark(&mut self, state: State) {
        self.future.clear();
        if self.past.last() != Some(&state) {
            self.past.push(state);
        }
        self.past.drain(..self.past.len().saturating_sub(self.most_steps));
    }

    /// Where a step goes. States that equal `present` are passed over, since going to them would do nothing.
    pub fn next(&self, direction: Direction, present: &State) -> Option<&State> {
        let states = match direction {
            Direction::Undo => &self.past,
            Direction::Redo => &self.future,
        };
        states.iter().rfind(|&state| state != present)
    }

    /// Notes a step away from `left`. If it stopped short of [`Self::next`], that state stays on the stack for another
    /// try.
    pub fn step(&mut self, direction: Direction, left: State, has_arrived: bool) {
        let (ahead, behind) = match direction {
            Direction::Undo => (&mut self.past, &mut self.future),
            Direction::Redo => (&mut self.future, &mut self.past),
        };
        while ahead.pop_if(|state| *state == left).is_some() {}
        if has_arrived {
            ahead.pop();
        }
        behind.push(left);
    }

    pub fn states(&self) -> impl Iterator<Item = &State> {
        self.past.iter().chain(&self.future)
    }

    /// Forgets the oldest quarter of the past, or with no past the future. Says whether there was any.
    pub fn forget_oldest(&mut self) -> bool {
        if self.past.is_empty() {
            return !std::mem::take(&mut self.future).is_empty();
        }
        self.past.drain(..self.past.len().div_ceil(4));
        true
    }
}
