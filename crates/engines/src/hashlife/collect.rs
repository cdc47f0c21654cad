//! Garbage collection. The nodes that stay slide down in their order, so all ids change and no holes are left.

use super::cells::Cells;
use super::store::{Branch, Id, LEAF, Store, UNKNOWN};

/// A set of nodes, which numbers its members in their order. The empty node is always in it.
pub(super) struct Marks {
    /// For branches and for leaves, a bit for each.
    bits: [Vec<u64>; 2],
    /// How many bits are set before each word.
    before: [Vec<u32>; 2],
}

impl Marks {
    /// All that can be reached from `roots` through children, and through known futures if `with_futures`.
    pub fn of<C: Cells>(store: &Store<C>, roots: &[Id], with_futures: bool) -> Self {
        let mut bits =
            [store.branches.items.len(), store.leaves.items.len()].map(|count| vec![0; count.div_ceil(64)]);
        (bits[0][0], bits[1][0]) = (1, 1);
        let mut pending = Vec::new();
        let mut mark = |node: Id, pending: &mut Vec<Id>| {
            let (kind, word, bit) = place(node);
            if bits[kind][word] & bit == 0 {
                bits[kind][word] |= bit;
                if kind == 0 {
                    store.branches.items.prefetch(node as usize);
                    pending.push(node);
                }
            }
        };
        roots.iter().for_each(|&root| mark(root, &mut pending));
        // Wave by wave, so that each node has been fetched by the time that it is read.
        while !pending.is_empty() {
            for node in pending.split_off(pending.len().saturating_sub(32)) {
                let Branch { children, full, partial, .. } = *store.branch(node);
                children.into_iter().for_each(|child| mark(child, &mut pending));
                if with_futures {
                    mark(if full == UNKNOWN { 0 } else { full }, &mut pending);
                    mark(partial, &mut pending);
                }
            }
        }
        let running_count =
            |count: &mut u32, word: &u64| Some(std::mem::replace(count, *count + word.count_ones()));
        Self { before: bits.each_ref().map(|bits| bits.iter().scan(0, running_count).collect()), bits }
    }

    /// The id that a node has among the members, if it is one.
    #[inline]
    pub fn renumbered(&self, node: Id) -> Option<Id> {
        let (kind, word, bit) = place(node);
        let bits = *self.bits[kind].get(word)?;
        (bits & bit != 0).then(|| (self.before[kind][word] + (bits & (bit - 1)).count_ones()) | (node & LEAF))
    }

    /// The members but the empty node: the leaves and then the branches, so each comes after its children.
    pub fn members(&self) -> impl Iterator<Item = Id> {
        [(1, LEAF), (0, 0)].into_iter().flat_map(move |(kind, flag)| {
            let words = (0..).zip(&self.bits[kind]).filter(|word| *word.1 != 0);
            let ones = |bits: u64| {
                std::iter::successors(Some(bits), |rest| Some(rest & (rest - 1)).filter(|&rest| rest != 0))
            };
            words
                .flat_map(move |(word, &bits)| {
                    ones(bits).map(move |rest| (64 * word + rest.trailing_zeros()) | flag)
                })
                .skip(1)
        })
    }

    /// What a store of just the members would take.
    pub fn bytes<C>(&self) -> u64 {
        const INDEX: usize = 14;
        let count = |bits: &Vec<u64>| bits.iter().map(|word| word.count_ones() as usize).sum::<usize>();
        (count(&self.bits[0]) * (size_of::<Branch>() + INDEX)
            + count(&self.bits[1]) * (size_of::<C>() + INDEX)) as u64
    }
}

#[inline(always)]
fn place(node: Id) -> (usize, usize, u64) {
    ((node >> 31) as usize, (node & !LEAF) as usize / 64, 1 << (node % 64))
}

impl<C: Cells> Store<C> {
    /// Drops every other node. A future stays known if the node that it is stays.
    pub fn keep(&mut self, marks: &Marks) {
        self.leaves.retain(|number, leaf| marks.renumbered(number as Id | LEAF).map(|_| *leaf));
        self.branches.retain(|number, branch| {
            marks.renumbered(number as Id)?;
            let partial = marks.renumbered(branch.partial);
            Some(Branch {
                children: branch.children.map(|child| marks.renumbered(child).expect("children are marked")),
                full: marks.renumbered(branch.full).unwrap_or(UNKNOWN),
                partial: partial.unwrap_or(0),
                partial_step: partial.map_or(0, |_| branch.partial_step),
                population: branch.population,
            })
        });
    }
}
