//! Splits something that repeats into the objects that would run the same apart, such as the four blinkers
//! of a traffic light.

use foldhash::HashMap;
use lifeloom_core::{Rect, Rule, Shape};
use petgraph::unionfind::UnionFind;

use super::object::Cycle;

/// The first phase of each part.
pub(super) fn parts(cycle: &Cycle, rule: &Rule) -> Vec<Shape> {
    let period = cycle.phases.len();
    // Every cell of every phase has a number. The phase after the last is the first again, moved.
    let mut count = 0;
    let mut numbers: Vec<HashMap<(i64, i64), usize>> = Vec::new();
    for phase in &cycle.phases {
        numbers.push(phase.iter().zip(count..).collect());
        count += phase.len();
    }
    numbers.push(cycle.at(period as i64).iter().zip(0..).collect());

    let mut groups = UnionFind::<usize>::new(count);
    let square = |(x, y)| Rect::new(x, y, 1, 1).grown(1).squares(1);
    // For each place that is dead and stays so, the 3 × 3 cells around it.
    let mut barren: Vec<Vec<Option<usize>>> = Vec::new();
    for [now, next] in numbers.array_windows() {
        let places: Shape = now.keys().flat_map(|&cell| square(cell)).collect();
        for place in places.iter() {
            let around: Vec<_> = square(place).map(|near| now.get(&near).copied()).collect();
            // A cell belongs with the cells that it touches, and with those that it comes from.
            for own in now.get(&place).into_iter().chain(next.get(&place)) {
                around.iter().flatten().for_each(|&other| _ = groups.union(*own, other));
            }
            if !now.contains_key(&place) && !next.contains_key(&place) {
                barren.push(around);
            }
        }
    }

    // Where one group alone would give birth, it needs the others there to prevent that.
    let mut merged = true;
    while std::mem::take(&mut merged) {
        for around in &barren {
            let gives_birth = |&cell: &usize| {
                let is_own = |dx, dy| {
                    around[(3 * dy + dx + 4) as usize].is_some_and(|other| groups.equiv(cell, other))
                };
                rule.next_state((0, 0), false, &|dx, dy| is_own(dx, dy).into()) == 1
            };
            if let Some(cell) = around.iter().flatten().copied().find(gives_birth) {
                around.iter().flatten().for_each(|&other| merged |= groups.union(cell, other));
            }
        }
    }

    let mut parts: HashMap<usize, Vec<(i64, i64)>> = HashMap::default();
    for (number, cell) in cycle.phases[0].iter().enumerate() {
        parts.entry(groups.find_mut(number)).or_default().push(cell);
    }
    parts.into_values().map(Shape::from_iter).collect()
}
