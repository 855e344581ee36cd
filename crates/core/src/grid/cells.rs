use super::{Patch, Point, Rect, Run, Size};

/// Live cells as runs in reading order, so memory follows a file's length and not the area it spans.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cells {
    runs: Vec<Run>,
}

impl Cells {
    /// Adds a run that comes after all the others in reading order. Dead and empty runs are dropped.
    #[inline]
    pub fn push(&mut self, run: Run) {
        if run.state == 0 || run.len == 0 {
            return;
        }
        debug_assert!(
            self.runs
                .last()
                .is_none_or(|last| (last.y, last.end()) <= (run.y, run.x))
        );
        if !self.runs.last_mut().is_some_and(|last| last.absorb(run)) {
            self.runs.push(run);
        }
    }

    /// Takes live runs in reading order, none of which continues the one before.
    pub fn from_ordered(runs: Vec<Run>) -> Self {
        debug_assert!(runs.is_sorted_by(|last, run| (last.y, last.end()) <= (run.y, run.x)));
        Self { runs }
    }

    /// Takes runs in any order. Where they overlap, the one that starts further left wins.
    pub fn from_unordered(mut runs: Vec<Run>) -> Self {
        runs.retain(|run| run.state != 0 && run.len != 0);
        // Sorting sets memory aside even if there is nothing to do.
        if !runs.is_sorted_by_key(|run| (run.y, run.x)) {
            runs.sort_by_key(|run| (run.y, run.x));
        }
        runs.dedup_by(|run, last| {
            if run.y == last.y && run.x < last.end() {
                run.len = (run.end() - last.end()).max(0) as u32;
                run.x = last.end();
            }
            run.len == 0 || last.absorb(*run)
        });
        runs.shrink_to_fit();
        Self { runs }
    }

    pub fn runs(&self) -> &[Run] {
        &self.runs
    }

    /// Each live cell and its state, in reading order.
    pub fn live(&self) -> impl Iterator<Item = (Point, u8)> + '_ {
        let of_run = |&run: &Run| (run.x..run.end()).map(move |x| (Point::new(x, run.y), run.state));
        self.runs().iter().flat_map(of_run)
    }

    pub fn population(&self) -> u64 {
        self.runs.iter().map(|run| u64::from(run.len)).sum()
    }

    /// Which states its cells have.
    pub fn states(&self) -> [bool; 256] {
        let mut is_used = [false; 256];
        self.runs
            .iter()
            .for_each(|run| is_used[usize::from(run.state)] = true);
        is_used
    }

    /// The same cells, with each live state mapped to another.
    pub fn with_states(&self, state: impl Fn(u8) -> u8) -> Self {
        let mut cells = Self::default();
        for &run in &self.runs {
            cells.push(Run {
                state: state(run.state),
                ..run
            });
        }
        cells
    }

    /// The cells that are not in `area`.
    pub fn outside(&self, area: Rect) -> Self {
        let mut kept = Self::default();
        for &run in self.runs() {
            if !(area.top..area.bottom).contains(&run.y) {
                kept.push(run);
                continue;
            }
            for (x, end) in [
                (run.x, run.end().min(area.left)),
                (run.x.max(area.right), run.end()),
            ] {
                if x < end {
                    kept.push(Run {
                        x,
                        len: (end - x) as u32,
                        ..run
                    });
                }
            }
        }
        kept
    }

    pub fn highest_state(&self) -> u8 {
        self.runs.iter().map(|run| run.state).max().unwrap_or(0)
    }

    pub fn bounds(&self) -> Option<Rect> {
        let areas = self.runs.iter().map(|r| Rect {
            left: r.x,
            top: r.y,
            right: r.end(),
            bottom: r.y + 1,
        });
        areas.reduce(Rect::union)
    }

    /// The caller keeps the result within [`COORDINATE_LIMIT`](super::COORDINATE_LIMIT).
    pub fn translate(&mut self, by: Point) {
        for run in &mut self.runs {
            (run.x, run.y) = (run.x + by.x, run.y + by.y);
        }
    }

    /// How many pieces hold live cells, where one has its corner at `anchor`. A piece's sides are powers of two.
    pub fn count_pieces(&self, anchor: Point, piece: Size) -> u128 {
        let (across, down) = (piece.width.ilog2(), piece.height.ilog2());
        let mut count = 0;
        let mut columns: Vec<(i64, i64)> = Vec::new();
        for band in (self.runs).chunk_by(|a, b| (a.y - anchor.y) >> down == (b.y - anchor.y) >> down) {
            for run in band {
                let (start, end) = (
                    (run.x - anchor.x) >> across,
                    ((run.end() - 1 - anchor.x) >> across) + 1,
                );
                match columns.last_mut() {
                    Some(last) if (last.0..=last.1).contains(&start) => last.1 = last.1.max(end),
                    _ => columns.push((start, end)),
                }
            }
            columns.sort_unstable();
            let mut done = i64::MIN;
            for (start, end) in columns.drain(..) {
                count += (end - start.max(done)).max(0) as u128;
                done = done.max(end);
            }
        }
        count
    }

    /// The pieces of `within` that hold live cells, in reading order. Pieces are `piece` in size and
    /// start at the corner of `within`.
    pub fn patches(&self, within: Rect, piece: Size, planes: u8) -> impl Iterator<Item = Patch> + '_ {
        let (width, height) = (piece.width as i64, piece.height as i64);
        let band_of = move |run: &Run| run.y - (run.y - within.top).rem_euclid(height);
        self.runs
            .chunk_by(move |a, b| a.y == b.y || band_of(a) == band_of(b))
            .flat_map(move |band| {
                // Each row is walked once, left to right, so a wide band costs one patch at a time.
                let mut rows: Vec<&[Run]> = band.chunk_by(|a, b| a.y == b.y).collect();
                let top = band_of(&band[0]);
                let mut done = i64::MIN;
                std::iter::from_fn(move || {
                    let first = rows
                        .iter()
                        .filter_map(|row| row.first())
                        .map(|run| run.x)
                        .min()?
                        .max(done);
                    let left = first - (first - within.left).rem_euclid(width);
                    let area = Rect::at(Point::new(left, top), piece).intersection(within)?;
                    let mut patch = Patch::new(area, planes);
                    for row in &mut rows {
                        let mut finished = 0;
                        for run in row.iter().take_while(|run| run.x < area.right) {
                            patch.add_run(*run);
                            finished += usize::from(run.end() <= area.right);
                        }
                        *row = &row[finished..];
                    }
                    done = area.right;
                    Some(patch)
                })
            })
    }
}

impl FromIterator<(Point, u8)> for Cells {
    fn from_iter<T: IntoIterator<Item = (Point, u8)>>(cells: T) -> Self {
        Self::from_unordered(
            cells
                .into_iter()
                .map(|(at, state)| Run::cell(at, state))
                .collect(),
        )
    }
}
