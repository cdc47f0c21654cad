//! The objects in each group of cells that has been seen.
//!
//! All groups share two lists. With an allocation each, they would lie scattered between the engines' short-lived ones,
//! and the heap would grow by kilobytes for each.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::HashMap;

/// Cells as offsets from the first.
type Group = [(i16, i16)];

#[derive(Default)]
pub(super) struct Groups {
    /// By the group's hash: its cells and, if it repeats alone, its objects.
    places: HashMap<u64, (Range<usize>, Option<Range<usize>>)>,
    cells: Vec<(i16, i16)>,
    objects: Vec<usize>,
}

impl Groups {
    pub fn len(&self) -> usize {
        self.places.len()
    }

    /// What `find` gives for this group, now or earlier.
    pub fn objects(&mut self, group: &Group, find: impl FnOnce() -> Option<Vec<usize>>) -> Option<&[usize]> {
        let hash = self.places.hasher().hash_one(group);
        let objects = match self.places.get(&hash) {
            Some((cells, objects)) if self.cells[cells.clone()] == *group => objects.clone(),
            _ => {
                let objects = find().map(|found| append(&mut self.objects, &found));
                self.places.insert(hash, (append(&mut self.cells, group), objects.clone()));
                objects
            }
        };
        Some(&self.objects[objects?])
    }
}

fn append<T: Copy>(list: &mut Vec<T>, more: &[T]) -> Range<usize> {
    list.extend_from_slice(more);
    list.len() - more.len()..list.len()
}
