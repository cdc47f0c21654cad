//! What each group of cells that has been seen does by itself.
//!
//! All groups share two lists. With an allocation each, they would lie scattered between the engines' short-lived ones,
//! and the heap would grow by kilobytes for each.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::HashMap;
use indexmap::IndexSet;
use lifeloom_core::{Law, Shape};
use lifeloom_engines::Settings;

use crate::identify::{Course, objects_in};

/// Cells as offsets from the first.
pub(super) type Group = [(i16, i16)];
/// Stands for an apgcode.
pub(super) type Kind = usize;

pub(super) struct Groups {
    law: Law,
    settings: Settings,
    /// By the group's hash.
    entries: HashMap<u64, Entry>,
    cells: Vec<(i16, i16)>,
    objects: Vec<Kind>,
    apgcodes: IndexSet<String>,
}

struct Entry {
    cells: Range<usize>,
    /// The longest period that was looked for.
    tried: u64,
    /// If it repeats: how, and its objects.
    fate: Option<(Course, Range<usize>)>,
}

impl Groups {
    pub fn new(law: Law, settings: Settings) -> Self {
        let (entries, cells, objects, apgcodes) = Default::default();
        Self { law, settings, entries, cells, objects, apgcodes }
    }

    pub fn len(&self) -> usize {
        self.entries.len().max(self.apgcodes.len())
    }

    pub fn kind_of(&mut self, apgcode: String) -> Kind {
        self.apgcodes.insert_full(apgcode).0
    }

    pub fn apgcode(&self, kind: Kind) -> &str {
        &self.apgcodes[kind]
    }

    /// How a group repeats when it is alone, if it does within `longest` generations, and the objects in it.
    #[inline]
    pub fn fate(&mut self, group: &Group, longest: u64) -> Option<(Course, &[Kind])> {
        let hash = self.entries.hasher().hash_one(group);
        let (course, objects) = match self.entries.get(&hash) {
            Some(Entry { cells, tried, fate })
                if self.cells[cells.clone()] == *group && (fate.is_some() || *tried >= longest) =>
            {
                fate.clone()
            }
            _ => self.learn(hash, group, longest),
        }?;
        // The answer must not depend on which soups this thread has had before.
        (course.motion.period <= longest).then(|| (course, &self.objects[objects]))
    }

    #[cold]
    fn learn(&mut self, hash: u64, group: &Group, longest: u64) -> Option<(Course, Range<usize>)> {
        let shape = Shape::from_iter(group.iter().map(|&(x, y)| (x.into(), y.into())));
        let fate = objects_in(&shape, longest, &self.law, &self.settings).map(|(course, codes)| {
            let kinds: Vec<_> = codes.into_iter().map(|code| self.kind_of(code)).collect();
            (course, append(&mut self.objects, &kinds))
        });
        self.entries.insert(
            hash,
            Entry { cells: append(&mut self.cells, group), tried: longest, fate: fate.clone() },
        );
        fate
    }
}

fn append<T: Copy>(list: &mut Vec<T>, more: &[T]) -> Range<usize> {
    list.extend_from_slice(more);
    list.len() - more.len()..list.len()
}
