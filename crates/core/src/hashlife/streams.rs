//! Parts two streams of ships that pass each other, so that each is stepped alone. The idea is Adam Goucher's StreamLife.
//!
//! One stream shows HashLife the same squares again and again. Two that go opposite ways meet in ever new pairs.
//!
//! Nothing is assumed of what a ship is. Each square of 64x64 is stepped by four generations, and its cells are compared
//! with themselves moved forward and moved back. Empty gaps divide the lanes into zones. If all the cells of every second zone
//! fit the first, and all the others fit the second, then four generations later the same is true again. So the zones never meet.

use std::sync::atomic::Ordering::Relaxed;

use super::base::{CountStep, SHIP_PERIOD};
use super::flow::{COURSES, Flow, FlowMemo, GAP, lane};
use super::node::places;
use super::table::{Reserved, Table, between};
use crate::grid::tree::{EMPTY, Leaf, NodeId};

/// Smaller nodes gain too little, and parting a larger one would keep a jump from pausing.
pub const LEVELS: std::ops::RangeInclusive<u32> = 9..=17;

/// The level of four leaves.
const BASE_LEVEL: u32 = CountStep::SHAPE.level + 1;

/// In branches, for a node that one pair of streams crosses.
pub fn cost_of_looking(level: u32) -> u64 {
    1 << (level - 4)
}

/// Which of the two parts has the lanes from `first` to `last`, unless they touch one of the `gaps`.
fn part_with([first, last]: [i32; 2], gaps: &[i32]) -> Option<usize> {
    let zone = gaps.partition_point(|gap| gap + GAP <= first);
    gaps.get(zone).is_none_or(|&gap| last < gap).then_some(zone % 2)
}

/// Its methods give `None` when the store is full.
pub struct Streams<'a> {
    pub table: Table<'a>,
    pub reserved: &'a mut Reserved,
    pub step: &'a CountStep,
    pub memo: &'a FlowMemo,
}

impl Streams<'_> {
    /// Two nodes that have this one's cells between them, and whose results have its result's between them.
    pub fn parted(&mut self, id: NodeId, level: u32) -> Option<Option<[NodeId; 2]>> {
        for course in 0..COURSES.len() {
            let flow = self.flow(id, level, course)?;
            if flow.is_one_way() {
                break;
            } else if flow.has_gaps() {
                return self.cut(id, level, 0, (course, &flow.gaps()));
            }
        }
        Some(None)
    }

    /// It covers all but the outer cells, whose next period is not known. It may stop short once it has no gaps.
    fn flow(&mut self, id: NodeId, level: u32, course: usize) -> Option<Flow> {
        if id == EMPTY {
            return Some(Flow::NONE);
        }
        if let Some(flow) = self.memo.get(id, course) {
            return Some(flow);
        }
        let corners = self.table.children(id);
        let flow = match level {
            BASE_LEVEL => self.flow_of_leaves(corners, course),
            _ => self.flow_of_branches(corners, level, course)?,
        };
        self.memo.put(id, course, flow);
        Some(flow)
    }

    fn flow_of_leaves(&self, leaves: [NodeId; 4], course: usize) -> Flow {
        let [before, after] = self
            .step
            .over_a_period(leaves.map(|id| self.table.leaf_words(id)));
        let inside = u64::MAX >> (2 * SHIP_PERIOD) << SHIP_PERIOD;
        let misfits = |way: i32| {
            let [across, down] = COURSES[course].map(|distance| way * distance);
            let mut bins = 0;
            for y in SHIP_PERIOD as i32..64 - SHIP_PERIOD as i32 {
                let moved = before[(y - down) as usize].rotate_left(across as u32);
                for x in places((after[y as usize] ^ moved) & inside) {
                    bins |= Flow::bit_of(lane(course, x as i32, y));
                }
            }
            bins
        };
        Flow::of_square([1, -1].map(misfits))
    }

    /// The corners come first, because they need no new node, and mostly show that there are no streams.
    fn flow_of_branches(&mut self, corners: [NodeId; 4], level: u32, course: usize) -> Option<Flow> {
        const PLACES: [[i32; 2]; 9] = [
            [0, 0],
            [2, 0],
            [0, 2],
            [2, 2],
            [1, 0],
            [0, 1],
            [1, 1],
            [2, 1],
            [1, 2],
        ];
        let between = between(corners.map(|corner| self.table.children(corner)));
        let mut flow = Flow::NONE;
        for (number, [x, y]) in PLACES.into_iter().enumerate() {
            let id = match corners.get(number) {
                Some(&corner) => corner,
                None => self
                    .table
                    .branch(between[number - corners.len()], self.reserved)?,
            };
            flow = flow.with(
                self.flow(id, level - 1, course)?,
                lane(course, x, y) << (level - 2),
            );
            if !flow.has_gaps() {
                break;
            }
        }
        Some(flow)
    }

    /// The cells of the even zones and of the odd ones, unless a cell is in a gap. `corner` is the lane of the node's.
    fn cut(
        &mut self,
        id: NodeId,
        level: u32,
        corner: i32,
        (course, gaps): (usize, &[i32]),
    ) -> Option<Option<[NodeId; 2]>> {
        if id == EMPTY {
            return Some(Some([EMPTY; 2]));
        }
        let last = (1 << level) - 1;
        let [across, down] = [lane(course, last, 0), lane(course, 0, last)];
        let lanes = [i32::min, i32::max].map(|end| corner + end(across, 0) + end(down, 0));
        if let Some(part) = part_with(lanes, gaps) {
            return Some(Some([0, 1].map(|own| if own == part { id } else { EMPTY })));
        }
        if level == CountStep::SHAPE.level {
            return self.cut_leaf(id, corner, (course, gaps));
        }
        let mut parts = [[EMPTY; 4]; 2];
        for (quarter, child) in (0..).zip(self.table.children(id)) {
            let corner = corner + (lane(course, quarter % 2, quarter / 2) << (level - 1));
            let Some(own) = self.cut(child, level - 1, corner, (course, gaps))? else {
                return Some(None);
            };
            [parts[0][quarter as usize], parts[1][quarter as usize]] = own;
        }
        self.table.branches(parts, self.reserved).map(Some)
    }

    fn cut_leaf(
        &mut self,
        id: NodeId,
        corner: i32,
        (course, gaps): (usize, &[i32]),
    ) -> Option<Option<[NodeId; 2]>> {
        let leaf = self.leaf(id);
        let mut parts = [Leaf::default(); 2];
        for (word, &cells) in leaf.iter().enumerate() {
            for bit in places(cells) {
                let own = corner + lane(course, bit as i32 % 32, (2 * word + bit / 32) as i32);
                let Some(part) = part_with([own; 2], gaps) else {
                    return Some(None);
                };
                parts[part][word] |= 1 << bit;
            }
        }
        let mut add = |part: &Leaf| {
            if *part == leaf {
                Some(id)
            } else {
                self.table.leaf(part, self.reserved)
            }
        };
        Some(Some([add(&parts[0])?, add(&parts[1])?]))
    }

    /// The cells of both.
    pub fn joined(&mut self, [one, other]: [NodeId; 2], level: u32) -> Option<NodeId> {
        if one == EMPTY || other == EMPTY {
            return Some(one | other);
        }
        if level == self.table.shape.level {
            let [one, other] = [one, other].map(|id| self.leaf(id));
            let leaf = std::array::from_fn(|word| one[word] | other[word]);
            return self.table.leaf(&leaf, self.reserved);
        }
        let mut children = self.table.children(one);
        for (child, other) in children.iter_mut().zip(self.table.children(other)) {
            *child = self.joined([*child, other], level - 1)?;
        }
        self.table.branch(children, self.reserved)
    }

    fn leaf(&self, id: NodeId) -> Leaf {
        let words = self.table.leaf_words(id);
        std::array::from_fn(|word| words[word].load(Relaxed))
    }
}
