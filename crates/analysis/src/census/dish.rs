//! Runs one soup until it has settled, in some tens of microseconds.
//!
//! Only the boxes in which the last step changed something are stepped, so all whose period divides a step sleeps. A box
//! that holds nothing but spaceships is *lifted* out of the plane, and from then on is only a position and a velocity. If
//! anything comes near its path it lands again, so the cells are always those of the plain definition.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::quality::FixedState;
use lifeloom_core::{Rect, Shape};
use lifeloom_kernels::{Kernel, Meadow};

use super::Symmetry;
use crate::identify::will_meet;

/// Two steps. Ships whose period divides this are lifted.
pub(super) const ROUND: i64 = 2 * Meadow::STEP;
const ROUNDS_BETWEEN_INSPECTIONS: i64 = 4;
/// A ship swings out by up to half a round, what sleeps by half a step, and two cells reach each other over one between.
const BERTH: i64 = ROUND / 2 + Meadow::STEP / 2 + 2;
const MOST_SHIP_CELLS: u32 = 80;
/// Past these, the general engines take over.
const MOST_BOXES: usize = 120;
const OLDEST: i64 = 60_000;
const MIDDLE: i64 = Meadow::SIDE / 2;

struct Ship {
    /// From the top left corner of `bounds`, which is where it is now.
    rows: [u64; Meadow::WIDEST as usize],
    bounds: Rect,
    /// In each round.
    velocity: (i64, i64),
    /// It is safe until the next inspection while no other cell is in here.
    path: Rect,
}

impl Ship {
    fn plan_path(&mut self) {
        let (dx, dy) =
            (ROUNDS_BETWEEN_INSPECTIONS * self.velocity.0, ROUNDS_BETWEEN_INSPECTIONS * self.velocity.1);
        self.path = self.bounds.union(self.bounds.shifted(dx, dy)).grown(BERTH);
    }

    fn will_meet(&self, other: Rect, (dx, dy): (i64, i64)) -> bool {
        will_meet(
            self.bounds.grown(BERTH),
            ((self.velocity.0 - dx) as f64, (self.velocity.1 - dy) as f64),
            other,
        )
    }
}

/// How a soup's run has ended.
pub(super) enum Outcome {
    /// All of it sleeps, or is a ship that will meet nothing.
    Asleep,
    /// Its busy boxes look as they did this many generations before, so they are likely to be objects of other periods.
    Familiar(u64),
    /// It is too large or too old for the dish.
    Unfinished,
}

pub(super) struct Dish {
    kernel: Kernel,
    meadow: Meadow,
    boxes: Vec<Rect>,
    ships: Vec<Ship>,
    /// For each hash of the busy boxes, the age at which an inspection last found it.
    fingerprints: HashMap<u64, i64>,
    /// Around every cell that has been in the meadow.
    extent: Rect,
    age: i64,
    /// The age at which the meadow last changed.
    pub busy_until: i64,
}

impl Dish {
    pub fn new(kernel: Kernel) -> Self {
        let (meadow, boxes, ships, fingerprints) = Default::default();
        Self { kernel, meadow, boxes, ships, fingerprints, extent: Rect::EMPTY, age: 0, busy_until: 0 }
    }

    /// Runs a soup. Its cells have to be taken out before the next.
    pub fn run(&mut self, symmetry: Symmetry, text: &str) -> Outcome {
        (self.extent, self.age, self.busy_until) = (Rect::EMPTY, 0, 0);
        symmetry.for_each_row(text, |x, y, row| {
            let (x, y) = (MIDDLE + x, MIDDLE + y);
            self.meadow.flip(x, y, u64::from(row) & !self.meadow.row(x, y));
            self.extent = self.extent.union(Rect::new(x, y, 16, 1));
        });
        self.boxes = vec![self.extent];
        self.fingerprints.clear();
        while (0..ROUNDS_BETWEEN_INSPECTIONS).all(|_| self.run_round()) {
            let fingerprint = self.lift_ships();
            let outcome = match self.fingerprints.insert(fingerprint, self.age) {
                _ if self.boxes.is_empty() => Some(Outcome::Asleep),
                earlier => earlier.map(|age| Outcome::Familiar((self.age - age) as u64)),
            };
            if let Some(outcome) = outcome.filter(|_| self.are_ships_gone_for_good()) {
                return outcome;
            }
            if self.age > OLDEST || !self.clear_paths() {
                break;
            }
        }
        Outcome::Unfinished
    }

    /// Says whether it could. If not, nothing has moved.
    fn run_round(&mut self) -> bool {
        while let Some(index) = self
            .ships
            .iter()
            .position(|ship| self.boxes.iter().any(|area| area.grown(ROUND).overlaps(ship.path)))
        {
            if !self.land(index) {
                return false;
            }
        }
        let is_near_edge = !Meadow::INSIDE.contains(self.extent.grown(ROUND));
        if is_near_edge || self.boxes.len() > MOST_BOXES {
            return false;
        }
        self.age += ROUND;
        if !self.boxes.is_empty() {
            for _ in 0..2 {
                tidy(&mut self.boxes);
                self.kernel.step_meadow(&mut self.meadow, &mut self.boxes);
                self.extent = self.boxes.iter().fold(self.extent, |all, &area| all.union(area));
            }
            self.busy_until = self.age;
        }
        self.ships
            .iter_mut()
            .for_each(|ship| ship.bounds = ship.bounds.shifted(ship.velocity.0, ship.velocity.1));
        true
    }

    /// Gives a hash of the busy cells that are left.
    fn lift_ships(&mut self) -> u64 {
        tidy(&mut self.boxes);
        let (mut fingerprint, mut boxes) = (0u64, std::mem::take(&mut self.boxes));
        boxes.retain(|&area| {
            let alone = self.alone_in(area);
            let Some(ship) = alone.as_ref().and_then(|rows| self.ship_of(rows, area.grown(ROUND))) else {
                let some_rows = [area.top, area.top.midpoint(area.bottom), area.bottom - 1]
                    .map(|y| self.meadow.row(area.left, y));
                // What is alone may be a ship of another period, so its place is left out.
                let hash = match &alone {
                    Some(rows) => FixedState::default().hash_one(rows),
                    None => FixedState::default().hash_one((area, some_rows)),
                };
                fingerprint = fingerprint.wrapping_add(hash);
                return true;
            };
            (ship.bounds.top..ship.bounds.bottom)
                .zip(ship.rows)
                .for_each(|(y, row)| self.meadow.flip(ship.bounds.left, y, row));
            self.ships.push(ship);
            false
        });
        self.boxes = boxes;
        fingerprint
    }

    /// The rows of a box and of a round's reach about it, if its cells are few and no other is there.
    fn alone_in(&self, area: Rect) -> Option<[u64; 64]> {
        let (near, mut rows, mut population) = (area.grown(ROUND), [0; 64], 0);
        let (columns, middle) = (u64::MAX >> (64 - near.width()), ((1 << area.width()) - 1) << ROUND);
        for (y, row) in (near.top..near.bottom).zip(&mut rows) {
            *row = self.meadow.row(near.left, y) & columns;
            population += if *row == 0 { 0 } else { row.count_ones() };
            let allowed = if (area.top..area.bottom).contains(&y) { middle } else { 0 };
            if *row & !allowed != 0 || population > MOST_SHIP_CELLS {
                return None;
            }
        }
        Some(rows)
    }

    /// The cells that are alone in `near`, if they move as one. Then nothing has to be stepped for their going.
    fn ship_of(&self, rows: &[u64; 64], near: Rect) -> Option<Ship> {
        let around = |rows: &[u64; 64]| {
            let past = rows.iter().rposition(|&row| row != 0)? as i64 + 1;
            let (first, columns) =
                (rows.iter().position(|&row| row != 0)? as i64, rows.iter().fold(0, |all, row| all | row));
            Some(Rect { top: first, bottom: past, ..Meadow::around(columns, 0) })
        };
        let now = around(rows)?;
        // No cell can reach the square's edge in a round, so all of it is right.
        let later = self.kernel.step_rows(rows, ROUND as u32);
        let then = around(&later)?;
        let cut = |rows: &[u64; 64], from: Rect| {
            std::array::from_fn(|y| rows.get(from.top as usize + y).map_or(0, |row| row >> from.left))
        };
        let velocity = (then.left - now.left, then.top - now.top);
        let is_ship = velocity != (0, 0)
            && then == now.shifted(velocity.0, velocity.1)
            && cut(&later, then) == cut(rows, now);
        is_ship.then(|| Ship {
            rows: cut(rows, now),
            bounds: now.shifted(near.left, near.top),
            velocity,
            path: Rect::EMPTY,
        })
    }

    /// Lands each ship that may meet something before the next inspection, and says whether it could.
    fn clear_paths(&mut self) -> bool {
        self.ships.iter_mut().for_each(Ship::plan_path);
        let is_blocked = |dish: &Self, ship: &Ship| {
            let Rect { left, top, right, bottom } = ship.path.intersection(dish.extent);
            let has_cells = |x: i64| {
                (top..bottom).any(|y| dish.meadow.row(x, y) & u64::MAX >> (64 - (right - x).min(64)) != 0)
            };
            let crosses = |other: &Ship| {
                other.velocity != ship.velocity
                    && other.path.overlaps(ship.path)
                    && ship.will_meet(other.bounds.grown(BERTH), other.velocity)
            };
            (left..right).step_by(64).any(has_cells) || dish.ships.iter().any(crosses)
        };
        (0..self.ships.len()).rev().all(|index| !is_blocked(self, &self.ships[index]) || self.land(index))
    }

    fn are_ships_gone_for_good(&self) -> bool {
        self.ships.iter().all(|ship| {
            let meets = |other: &Ship| {
                other.velocity != ship.velocity && ship.will_meet(other.bounds.grown(BERTH), other.velocity)
            };
            !ship.will_meet(self.extent, (0, 0)) && !self.ships.iter().any(meets)
        })
    }

    /// Says whether the ship was over the meadow.
    fn land(&mut self, index: usize) -> bool {
        let Ship { rows, bounds, .. } = self.ships[index];
        if !Meadow::INSIDE.contains(bounds) {
            return false;
        }
        (bounds.top..bounds.bottom).zip(rows).for_each(|(y, row)| self.meadow.flip(bounds.left, y, row));
        self.boxes.push(bounds);
        self.extent = self.extent.union(bounds);
        self.ships.swap_remove(index);
        true
    }

    /// Empties the dish. It shows `visit` the first cell of each group that is within reach of each other, and all of
    /// the group as offsets from that.
    pub fn harvest(&mut self, mut visit: impl FnMut((i64, i64), &[(i16, i16)])) {
        let mut group = Vec::new();
        self.harvest_area(self.extent, (0, 0), &mut group, &mut visit);
        while let Some(Ship { rows, bounds, .. }) = self.ships.pop() {
            let (dx, dy) = (bounds.left - MIDDLE, bounds.top - MIDDLE);
            (MIDDLE..MIDDLE + bounds.height())
                .zip(rows)
                .for_each(|(y, row)| self.meadow.flip(MIDDLE, y, row));
            self.harvest_area(bounds.shifted(-dx, -dy), (dx, dy), &mut group, &mut visit);
        }
    }

    /// Empties the dish, and gives those groups.
    pub fn take_groups(&mut self) -> Vec<Shape> {
        let mut groups = Vec::new();
        self.harvest(|(x, y), group| {
            groups.push(group.iter().map(|&(dx, dy)| (x + i64::from(dx), y + i64::from(dy))).collect())
        });
        groups
    }

    fn harvest_area(
        &mut self,
        area: Rect,
        (dx, dy): (i64, i64),
        group: &mut Vec<(i16, i16)>,
        visit: &mut impl FnMut((i64, i64), &[(i16, i16)]),
    ) {
        for top in area.top..area.bottom {
            for strip in (area.left..area.right).step_by(64) {
                while let cells @ 1.. = self.meadow.row(strip, top) {
                    let left = strip + i64::from(cells.trailing_zeros());
                    self.meadow.flip(left, top, 1);
                    group.clear();
                    group.push((0, 0));
                    let mut next = 0;
                    while let Some(&(x, y)) = group.get(next) {
                        for y in (y - 2).max(0)..=y + 2 {
                            let (from, row) = (left + i64::from(x) - 2, top + i64::from(y));
                            let mut near = self.meadow.row(from, row) & 0b11111;
                            if near != 0 {
                                self.meadow.flip(from, row, near);
                            }
                            while near != 0 {
                                group.push((x - 2 + near.trailing_zeros() as i16, y));
                                near &= near - 1;
                            }
                        }
                        next += 1;
                    }
                    visit((left + dx, top + dy), group);
                }
            }
        }
    }
}

/// Halves the boxes that are too wide for one square, and joins those that fit in one.
#[inline]
fn tidy(boxes: &mut Vec<Rect>) {
    let fits = |area: Rect| area.width().max(area.height()) <= Meadow::WIDEST;
    let mut index = 0;
    while let Some(&area) = boxes.get(index) {
        if !fits(area) {
            let (x, y) = (area.left + area.width() / 2, area.top + area.height() / 2);
            let [first, second] = match area.width() > area.height() {
                true => [Rect { right: x, ..area }, Rect { left: x, ..area }],
                false => [Rect { bottom: y, ..area }, Rect { top: y, ..area }],
            };
            boxes[index] = first;
            boxes.push(second);
        } else if let Some(earlier) = boxes[..index].iter_mut().find(|earlier| fits(earlier.union(area))) {
            *earlier = earlier.union(area);
            boxes.swap_remove(index);
        } else {
            index += 1;
        }
    }
}
