//! The recursion: from a node to its middle, some generations later.
//!
//! A node is cut into nine overlapping ones of half its side. Their middles make four more, and the middles of
//! those make its own. Each of the two rounds can take an eighth of the side in generations. To take fewer in all,
//! a round takes all of its share or none, as the binary digits of the number say.
//!
//! Nearly all the time would go into waiting for memory, one lookup after another. So each call takes a batch of
//! nodes through the rounds side by side, and their lookups overlap.

use std::hint::select_unpredictable;
use std::ops::ControlFlow;

use bytemuck::Pod;
use foldhash::HashMap;
use lifeloom_core::{BigUint, grandchildren, quarters_at};
use lifeloom_kernels::{Kernel, Sheet, Span};

use super::cells::Cells;
use super::store::{Id, Store, UNKNOWN};
use super::streams::Streams;

/// The nodes that are computed between two looks at the memory and at the watcher.
const POLL_INTERVAL: u64 = 128;
/// Enough to keep the memory busy, and few enough for all that they touch to stay in the cache.
const BATCH: usize = 64;

/// Stands for a number of generations. Below 16 it is that number.
pub(super) type Step = u32;
/// As many generations as a node can take: a quarter of its side.
pub(super) const FULL: Step = Step::MAX;
/// One generation from an odd one, under a rule that strobes. All other steps of such a rule start from an even one.
pub(super) const FROM_ODD: Step = FULL - 1;

/// Gives a [`Step`] to each number of generations, so that what is learnt for one serves whenever it comes again.
#[derive(Default)]
pub(super) struct Steps(HashMap<(Step, usize), Step>);

impl Steps {
    /// For each height up to `top`, the part of `generations` that is too small to be a full step at that height.
    /// At height 1, a full step is `least`.
    pub fn remainders(&mut self, generations: &BigUint, top: usize, least: u32) -> Vec<Step> {
        let mut steps = vec![0, generations.iter_u32_digits().next().unwrap_or(0) % least];
        for height in 2..=top {
            let (below, unused) = (steps[height - 1], 16 + self.0.len() as Step);
            let has_half = generations.bit(height as u64 - 2 + u64::from(least.ilog2()));
            steps.push(if has_half { *self.0.entry((below, height)).or_insert(unused) } else { below });
        }
        steps
    }
}

/// Why the recursion was left. It can be begun again, and soon gets back to where it was.
pub(super) enum Halt {
    Full,
    Cancelled,
}

/// What the recursion runs on: one node, or StreamLife's two.
pub(super) trait Layers<C: Cells>: Pod + Ord {
    const UNKNOWN: Self;

    fn prefetch(self, store: &Store<C>);

    fn children(self, store: &Store<C>) -> [Self; 4];

    fn join(store: &mut Store<C>, children: &[[Self; 4]]) -> Vec<Self>;

    /// The middles of squares of four leaves, as they are now.
    fn middles_of_leaves(leap: &mut Leap<C>, quarters: &[[Self; 4]]) -> Vec<Self>;

    /// Its future, or [`Self::UNKNOWN`].
    fn recall(self, leap: &Leap<C>, step: Step) -> Self;

    fn remember(self, leap: &mut Leap<C>, step: Step, future: Self);

    /// The futures of a batch of distinct nodes, none of which could be recalled.
    fn solve(leap: &mut Leap<C>, nodes: &[Self], height: usize, step: Step) -> Result<Vec<Self>, Halt>;
}

/// One attempt to advance the root.
pub(super) struct Leap<'a, C> {
    pub store: &'a mut Store<C>,
    pub streams: &'a mut Streams,
    pub kernel: &'a Kernel,
    pub sheet: &'a mut Sheet,
    /// See [`Steps::remainders`].
    pub remainders: &'a [Step],
    pub memory: u64,
    pub poll: &'a mut dyn FnMut() -> ControlFlow<()>,
    /// The number of nodes that have been cut up.
    pub work: u64,
    /// After a halt, the nodes that were being worked on. Keeping them keeps the progress.
    pub held: Vec<Id>,
}

/// Runs a step of a recursion that is as deep as the tree, which can be tens of thousands.
#[inline(always)]
pub(super) fn deep<R>(height: usize, step: impl FnOnce() -> R) -> R {
    if height % 32 == 31 { stacker::maybe_grow(256 << 10, 4 << 20, step) } else { step() }
}

impl<C: Cells> Leap<'_, C> {
    /// The futures of any nodes of one height.
    pub fn futures<T: Layers<C>>(&mut self, nodes: &[T], height: usize, step: Step) -> Result<Vec<T>, Halt> {
        let mut futures: Vec<_> = nodes.iter().map(|node| node.recall(self, step)).collect();
        if !futures.contains(&T::UNKNOWN) {
            return Ok(futures);
        }
        // Zeros would come from calloc, which is slow for a short list.
        let (mut places, mut count) = (Vec::from_iter(0..nodes.len() as u32), 0);
        for (place, &future) in (0u32..).zip(&futures) {
            // Without a branch, since which nodes are known cannot be predicted.
            places[count] = place;
            count += usize::from(future == T::UNKNOWN);
        }
        let mut unknown: Vec<_> = places[..count].iter().map(|&place| nodes[place as usize]).collect();
        unknown.sort_unstable();
        unknown.dedup();
        for batch in unknown.chunks(BATCH) {
            let solved = deep(height, || T::solve(self, batch, height, step))
                .inspect_err(|_| self.hold(nodes, step))?;
            batch.iter().zip(solved).for_each(|(node, future)| node.remember(self, step, future));
        }
        for &place in &places[..count] {
            futures[place as usize] = nodes[place as usize].recall(self, step);
        }
        Ok(futures)
    }

    /// Finds the futures of nodes above height 1 from those of their parts.
    pub fn cut_up<T: Layers<C>>(&mut self, nodes: &[T], height: usize, step: Step) -> Result<Vec<T>, Halt> {
        let polls = self.work / POLL_INTERVAL;
        self.work += nodes.len() as u64;
        if self.work / POLL_INTERVAL > polls {
            self.look_around()?;
        }
        let (first, second) = match (step, self.remainders[height - 1]) {
            (FULL, _) => (FULL, FULL),
            (_, below) => (if step == below { 0 } else { FULL }, below),
        };
        let children: Vec<_> = nodes.iter().map(|node| node.children(self.store)).collect();
        children.as_flattened().iter().for_each(|child| child.prefetch(self.store));

        let (nine, middles) = if first == 0 {
            let parts = self
                .parts(&children, [(0, 0), (1, 0), (2, 0), (0, 1), (1, 1), (2, 1), (0, 2), (1, 2), (2, 2)]);
            (Vec::new(), self.middles(&parts, height - 1))
        } else {
            let seams = T::join(self.store, &self.parts(&children, SEAMS));
            let nine = |(&[nw, ne, sw, se], &[north, west, centre, east, south]): (&[T; 4], &[T; 5])| {
                [nw, north, ne, west, centre, east, sw, south, se]
            };
            let nine =
                children.iter().zip(seams.as_chunks().0).map(nine).collect::<Vec<_>>().into_flattened();
            let middles = self.futures(&nine, height - 1, first)?;
            (nine, middles)
        };

        let four =
            |&[a, b, c, d, e, f, g, h, i]: &[T; 9]| [[a, b, d, e], [b, c, e, f], [d, e, g, h], [e, f, h, i]];
        let four = middles.as_chunks().0.iter().map(four).collect::<Vec<_>>().into_flattened();
        let quarters = if second == 0 {
            self.middles(&four, height - 1)
        } else {
            let four = T::join(self.store, &four);
            self.futures(&four, height - 1, second).inspect_err(|_| self.hold(&nine, first))?
        };
        Ok(T::join(self.store, quarters.as_chunks().0))
    }

    /// For each node with these children, the quarters of its parts at these places among its grandchildren.
    #[inline(always)]
    pub fn parts<T: Layers<C>, const N: usize>(
        &self,
        children: &[[T; 4]],
        places: [(usize, usize); N],
    ) -> Vec<[T; 4]> {
        let (mut parts, store) = (Vec::with_capacity(children.len()), &*self.store);
        for [nw, ne, sw, se] in children {
            let grid = grandchildren([
                nw.children(store),
                ne.children(store),
                sw.children(store),
                se.children(store),
            ]);
            parts.push(std::array::from_fn::<_, N, _>(|index| {
                quarters_at(&grid, places[index].0, places[index].1)
            }));
        }
        parts.into_flattened()
    }

    /// The middles, as they are now, of the nodes of this height that have these quarters.
    fn middles<T: Layers<C>>(&mut self, quarters: &[[T; 4]], height: usize) -> Vec<T> {
        if height == 1 {
            return T::middles_of_leaves(self, quarters);
        }
        quarters.as_flattened().iter().for_each(|quarter| quarter.prefetch(self.store));
        T::join(self.store, &self.parts(quarters, [(1, 1)]))
    }

    #[cold]
    fn look_around(&mut self) -> Result<(), Halt> {
        if self.store.peak_bytes() + self.streams.peak_bytes() > self.memory {
            return Err(Halt::Full);
        }
        if (self.poll)().is_break() { Err(Halt::Cancelled) } else { Ok(()) }
    }

    /// Has these nodes kept, and those of their futures that are known.
    #[cold]
    pub fn hold<T: Layers<C>>(&mut self, nodes: &[T], step: Step) {
        let futures: Vec<_> =
            nodes.iter().map(|node| node.recall(self, step)).filter(|&future| future != T::UNKNOWN).collect();
        self.held.extend([nodes, &futures].into_iter().flat_map(bytemuck::cast_slice::<T, Id>));
    }

    fn step_squares(&mut self, squares: &[[Id; 4]], step: Step) -> Vec<Id> {
        squares.as_flattened().iter().for_each(|&leaf| self.store.prefetch_leaf(leaf));
        let span = Span {
            generations: if step == FROM_ODD { 1 } else { step.min(C::GENERATIONS) },
            is_odd: step == FROM_ODD,
        };
        let store = &*self.store;
        let squares = squares
            .iter()
            .map(|&[nw, ne, sw, se]| [store.leaf(nw), store.leaf(ne), store.leaf(sw), store.leaf(se)]);
        let leaves = C::step(self.kernel, self.sheet, squares, span);
        self.store.add_leaves(&leaves)
    }
}

/// Where the five parts of a node that are not its children start, among its grandchildren.
pub(super) const SEAMS: [(usize, usize); 5] = [(1, 0), (0, 1), (1, 1), (2, 1), (1, 2)];

/// Plain HashLife, where a future is kept in its node.
impl<C: Cells> Layers<C> for Id {
    const UNKNOWN: Self = UNKNOWN;

    #[inline(always)]
    fn prefetch(self, store: &Store<C>) {
        store.branches.items.prefetch(self as usize);
    }

    #[inline(always)]
    fn children(self, store: &Store<C>) -> [Self; 4] {
        store.branch(self).children
    }

    fn join(store: &mut Store<C>, children: &[[Self; 4]]) -> Vec<Self> {
        store.join_all(children)
    }

    fn middles_of_leaves(leap: &mut Leap<C>, quarters: &[[Self; 4]]) -> Vec<Self> {
        leap.step_squares(quarters, 0)
    }

    #[inline(always)]
    fn recall(self, leap: &Leap<C>, step: Step) -> Self {
        let branch = leap.store.branch(self);
        match step {
            FULL => branch.full,
            _ => select_unpredictable(branch.partial_step == step || self == 0, branch.partial, UNKNOWN),
        }
    }

    #[inline(always)]
    fn remember(self, leap: &mut Leap<C>, step: Step, future: Self) {
        let branch = leap.store.branch_mut(self);
        if step == FULL {
            branch.full = future
        } else {
            (branch.partial, branch.partial_step) = (future, step)
        }
    }

    fn solve(leap: &mut Leap<C>, nodes: &[Self], height: usize, step: Step) -> Result<Vec<Self>, Halt> {
        if height > 1 {
            return leap.cut_up(nodes, height, step);
        }
        let squares: Vec<_> = nodes.iter().map(|node| node.children(leap.store)).collect();
        Ok(leap.step_squares(&squares, step))
    }
}
