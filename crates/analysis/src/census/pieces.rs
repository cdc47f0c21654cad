//! Shows that a soup has settled where something in it does not sleep, such as an oscillator of period 14.
//!
//! Its groups are joined until each *piece* repeats alone, and no two can ever touch.

use lifeloom_core::{Rect, Shape};

use super::groups::{Groups, Kind};
use crate::identify::Course;

/// A group that does not repeat is taken for a part of the nearest other, up to this far off and this often.
const WIDEST_GAP: i64 = 12;
const MOST_FRAGMENTS: usize = 12;

struct Piece {
    cells: Shape,
    course: Course,
    objects: Vec<Kind>,
}

impl Piece {
    fn of(cells: &Shape, longest: u64, groups: &mut Groups) -> Option<Self> {
        let (left, top) = cells.cells()[0];
        let offset = |(x, y): (i64, i64)| (x - left).try_into().ok().zip((y - top).try_into().ok());
        let (course, objects) =
            groups.fate(&cells.iter().map(offset).collect::<Option<Vec<_>>>()?, longest)?;
        Some(Self { cells: cells.clone(), course: course.shifted(left, top), objects: objects.into() })
    }

    fn may_touch(&self, other: &Self) -> bool {
        // Groups are out of each other's reach for now, and still lifes stay so.
        self.course.motion.period.max(other.course.motion.period) > 1 && self.course.will_meet(other.course)
    }
}

/// The objects in these groups of cells, if they have settled with no period above `longest`.
pub(super) fn objects_among(mut loose: Vec<Shape>, longest: u64, groups: &mut Groups) -> Option<Vec<Kind>> {
    let (mut pieces, mut fragments) = (Vec::<Piece>::new(), 0);
    while let Some(cells) = loose.pop() {
        let partner = if let Some(piece) = Piece::of(&cells, longest, groups) {
            let Some(index) = pieces.iter().position(|other| piece.may_touch(other)) else {
                pieces.push(piece);
                continue;
            };
            let other = pieces.swap_remove(index);
            (other.course.motion.velocity() == piece.course.motion.velocity()).then_some(other.cells)?
        } else {
            fragments += 1;
            let (bounds, others) =
                (cells.bounds(), loose.iter().chain(pieces.iter().map(|piece| &piece.cells)));
            let (gap, index) = others.map(|other| gap(bounds, other.bounds())).zip(0usize..).min()?;
            match index.checked_sub(loose.len()) {
                _ if gap > WIDEST_GAP || fragments > MOST_FRAGMENTS => return None,
                None => loose.swap_remove(index),
                Some(index) => pieces.swap_remove(index).cells,
            }
        };
        loose.push(cells.iter().chain(partner.iter()).collect());
    }
    Some(pieces.into_iter().flat_map(|piece| piece.objects).collect())
}

fn gap(one: Rect, other: Rect) -> i64 {
    let both = one.union(other);
    (both.width() - one.width() - other.width()).max(both.height() - one.height() - other.height())
}
