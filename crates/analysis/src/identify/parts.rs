//! Splits something that repeats into the objects that would run the same apart, such as the four blinkers
//! of a traffic light.

use foldhash::HashMap;
use lifeloom_core::{Rect, Rule, Shape};
use petgraph::unionfind::UnionFind;

use super::object::Cycle;

/// The numbers of the live cells in the 3 × 3 about a place, in reading order.
type Square = [Option<u32>; 9];
const MIDDLE: usize = 4;

/// The first phase of each part.
pub(super) fn parts(cycle: &Cycle, rule: &Rule) -> Vec<Shape> {
    // Every cell of every phase has a number. The phase after the last is the first again, moved.
    let count: u32 = cycle.phases.iter().map(|phase| phase.len() as u32).sum();
    let (mut groups, mut first) = (UnionFind::<u32>::new(count as usize), 0);
    let mut squares: HashMap<(i64, i64), Square> = HashMap::default();
    // About the places that are dead and stay so, yet see cells that may belong to different parts.
    let mut barren = Vec::new();
    for (later, phase) in (1..).zip(&cycle.phases) {
        for ((x, y), number) in phase.iter().zip(first..) {
            for (nth, (dx, dy)) in Rect::new(-1, -1, 3, 3).squares(1).enumerate() {
                squares.entry((x - dx, y - dy)).or_default()[nth] = Some(number);
            }
        }
        first = (first + phase.len() as u32) % count;
        // A cell belongs with the cells that it comes from, and with those that it touches.
        for (place, number) in cycle.at(later).iter().zip(first..) {
            squares.remove(&place).inspect(|square| _ = join(&mut groups, number, square));
        }
        for (place, square) in squares.drain() {
            let mut cells = square.into_iter().flatten();
            match (square[MIDDLE], cells.next()) {
                (Some(own), _) => _ = join(&mut groups, own, &square),
                (None, Some(one)) if cells.any(|other| !groups.equiv(one, other)) => {
                    barren.push((later, place.1, place.0, square))
                }
                _ => {}
            }
        }
    }

    // Where one group alone would give birth, it needs the others there to prevent that.
    // One merger can make another needless, so they go in a fixed order.
    barren.sort_unstable();
    let mut merged = true;
    while std::mem::take(&mut merged) {
        for (.., around) in &barren {
            let gives_birth = |&cell: &u32| {
                let is_own = |dx, dy| {
                    around[(3 * dy + dx + 4) as usize].is_some_and(|other| groups.equiv(cell, other))
                };
                rule.next_state((0, 0), false, &|dx, dy| is_own(dx, dy).into()) == 1
            };
            if let Some(cell) = around.iter().flatten().copied().find(gives_birth) {
                merged |= join(&mut groups, cell, around);
            }
        }
    }

    let mut parts: HashMap<u32, Vec<(i64, i64)>> = HashMap::default();
    for (number, cell) in (0..).zip(cycle.phases[0].iter()) {
        parts.entry(groups.find_mut(number)).or_default().push(cell);
    }
    parts.into_values().map(Shape::from_iter).collect()
}

/// Puts all cells of a square in the group of `cell`, and says whether any was not.
fn join(groups: &mut UnionFind<u32>, cell: u32, square: &Square) -> bool {
    square.iter().flatten().fold(false, |merged, &other| groups.union(cell, other) | merged)
}
