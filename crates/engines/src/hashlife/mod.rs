//! HashLife, after Bill Gosper: a quadtree that stores equal squares once, and remembers each one's future.
//!
//! Its time goes into cache misses, so nodes are few and large. For most rules a leaf is 32 × 32 cells, and the kernel
//! takes a square of four through 16 generations in registers; `cells` has the kinds of leaf.
//!
//! - `store` has the nodes, in an `interner`, and `collect` drops those that are not needed.
//! - `recursion` finds a node's future, and `streams` does so for two layers at once.
//! - `tree` is the present generation. This file advances it, in *leaps* that grow as they go.
//!
//! When memory runs out, the recursion unwinds and names the nodes that it was working on. Those are kept, and the
//! leap is begun again. So the recursion itself never has to look out for the collector.

mod cells;
mod collect;
mod gauge;
mod interner;
mod recursion;
mod store;
mod streams;
mod tree;

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use foldhash::HashMap;
use lifeloom_core::{
    BigUint, Block, Bounds, Engine, EngineError, Frame, Law, Memory, Point, Topology, Universe, Viewport,
    Watcher, bounds_of,
};
use lifeloom_kernels::{Kernel, Leaf, Sheet, SmallLeaf};
use num_traits::Zero;

use self::cells::Cells;
use self::collect::Marks;
use self::recursion::{FROM_ODD, Halt, Leap, Steps};
use self::store::Id;
use self::streams::{Pair, Streams};
use self::tree::Tree;
use crate::Settings;

/// The store's part of the memory limit. The rest is for collecting, and for a snapshot.
const STORE_PERCENT: u64 = 85;
/// A slot of the index has 32 bits, which is enough for 2^30 nodes.
const MAX_STORE_BYTES: u64 = 36 << 30;
/// The first leap is 2^this generations. A shorter one would cost nearly as much.
const FIRST_LEAP: u64 = 8;
/// After a leap that took this long, none is more than a sixteenth of what is left. So progress can be shown and saved.
const SLOW_LEAP: Duration = Duration::from_secs(2);
/// A leap that fills the memory this often keeps forgetting what it needs, and may never end. A shorter one needs less.
const MOST_COLLECTIONS: u32 = 64;

/// HashLife over any number of planes, as `auto` steers it.
pub(crate) trait Leaping: Engine {
    fn kernel(&self) -> &Kernel;

    fn set_memory(&mut self, memory: Memory);

    /// Turns StreamLife on or off. What has been learnt is kept. It stays off for more states than two, and for a rule
    /// that strobes.
    fn with_streams(&mut self, wanted: bool);

    /// The generations of the next leap, when `left` are still to go.
    fn next_leap(&self, left: &BigUint) -> BigUint;

    /// Takes the next leap, or else stays where it is. That is no error if the next will be shorter.
    fn leap(&mut self, left: &BigUint, poll: &mut dyn FnMut() -> ControlFlow<()>) -> Result<(), EngineError>;

    /// About how many leaves the pattern covers, and in how many of them cells are changing.
    fn occupied_and_restless_leaves(&self) -> (f64, f64);

    /// The share of the newest nodes that only hold streams going both ways. It is 0 unless StreamLife is off and
    /// could be on.
    fn share_of_opposed_streams(&mut self) -> f64;
}

/// HashLife with the leaves that suit the rule.
pub(crate) fn start(universe: &Universe, settings: &Settings) -> Result<Box<dyn Leaping>, EngineError> {
    if universe.law().topology != Topology::INFINITE {
        return Err(EngineError::NeedsPlane);
    }
    let kernel = settings.kernel(universe.law())?;
    Ok(match kernel.planes() {
        _ if kernel.looks_cells_up() => Box::new(HashLife::<SmallLeaf>::new(universe, settings, kernel)?),
        1 => Box::new(HashLife::<[Leaf; 1]>::new(universe, settings, kernel)?),
        2 => Box::new(HashLife::<[Leaf; 2]>::new(universe, settings, kernel)?),
        3 | 4 => Box::new(HashLife::<[Leaf; 4]>::new(universe, settings, kernel)?),
        _ => Box::new(HashLife::<[Leaf; 8]>::new(universe, settings, kernel)?),
    })
}

struct HashLife<C> {
    tree: Tree<C>,
    /// Under StreamLife, the root as two layers.
    layers: Option<Pair>,
    streams: Streams,
    steps: Steps,
    kernel: Kernel,
    sheet: Sheet,
    law: Law,
    generation: BigUint,
    memory: Memory,
    /// The store is collected past this, which grows if the pattern needs it to.
    cache: u64,
    /// The next leap is at most 2^`exponent` generations, and the one after that 2^`growth` times as many.
    exponent: u64,
    growth: u64,
}

impl<C: Cells> HashLife<C> {
    fn new(universe: &Universe, settings: &Settings, kernel: Kernel) -> Result<Self, EngineError> {
        let (pattern, memory) = (universe.pattern(), settings.memory.share(STORE_PERCENT));
        memory
            .admit(pattern.bytes().max(pattern.leaves().len() * C::PLANES * size_of::<Block>()) as u64, 2)?;
        Ok(Self {
            tree: Tree::of(pattern),
            layers: None,
            streams: Streams::default(),
            steps: Steps::default(),
            kernel,
            sheet: Sheet::default(),
            law: universe.law().clone(),
            generation: universe.generation().clone(),
            memory,
            cache: settings.cache,
            exponent: FIRST_LEAP,
            growth: 1,
        })
    }

    fn can_have_streams(&self) -> bool {
        C::PLANES == 1 && !self.kernel.strobes()
    }

    fn is_out_of_phase(&self) -> bool {
        self.kernel.strobes() && self.generation.bit(0)
    }
}

impl<C: Cells> Leaping for HashLife<C> {
    fn kernel(&self) -> &Kernel {
        &self.kernel
    }

    fn set_memory(&mut self, memory: Memory) {
        self.memory = memory.share(STORE_PERCENT);
    }

    fn with_streams(&mut self, wanted: bool) {
        self.layers = (wanted && self.can_have_streams()).then(|| self.layers.unwrap_or([self.tree.root, 0]));
        if !wanted {
            self.streams = Streams::default();
        }
    }

    fn occupied_and_restless_leaves(&self) -> (f64, f64) {
        self.sample_leaves()
    }

    fn share_of_opposed_streams(&mut self) -> f64 {
        if self.can_have_streams() && self.layers.is_none() { self.sample_streams() } else { 0.0 }
    }

    fn next_leap(&self, left: &BigUint) -> BigUint {
        match left.bits() {
            _ if self.is_out_of_phase() => 1u32.into(),
            // A rest of less than a leap is taken along.
            bits if bits <= self.exponent + 1 => left.clone(),
            _ => BigUint::from(1u32) << self.exponent,
        }
    }

    fn leap(&mut self, left: &BigUint, poll: &mut dyn FnMut() -> ControlFlow<()>) -> Result<(), EngineError> {
        let (generations, began) = (self.next_leap(left), Instant::now());
        let mut roots = self.layers.unwrap_or([self.tree.root, 0]);
        let mut height = self.tree.height;
        // The cells have to be in the middle half, with room to spread; the leap then gives the middle of one more.
        let mut is_framed = height > 1 && roots.iter().all(|&root| self.tree.unframed(root).is_some());
        while !is_framed || (&generations - 1u32).bits() > height as u64 + 3 {
            (roots, height, is_framed) = (roots.map(|root| self.tree.framed(root)), height + 1, true);
        }
        roots = roots.map(|root| self.tree.framed(root));

        let Some((futures, work, collections)) =
            self.futures(roots, height + 1 + C::DEPTH, &generations, poll)?
        else {
            self.exponent = generations.bits().saturating_sub(4);
            return Ok(());
        };
        roots = futures;
        while height > 1
            && let [Some(first), Some(second)] = roots.map(|root| self.tree.unframed(root))
        {
            (roots, height) = ([first, second], height - 1);
        }
        self.tree.root = self.tree.store.merge(roots, height, &mut HashMap::default());
        self.tree.set_height(height);
        self.tree.count();
        self.layers = self.layers.and(Some(roots));

        if generations.bits() > self.exponent && collections < MOST_COLLECTIONS / 8 {
            // Where a leap costs no more than the tree is high, any number of generations is a few leaps away.
            self.growth = if work < 200 * height as u64 { 2 * self.growth } else { 1 }.max(2);
            let most = if began.elapsed() > SLOW_LEAP {
                left.bits().saturating_sub(4).max(self.exponent)
            } else {
                left.bits()
            };
            self.exponent = (self.exponent + self.growth).min(most.max(FIRST_LEAP));
        }
        self.generation += generations;
        Ok(())
    }
}

impl<C: Cells> HashLife<C> {
    /// Runs the recursion, and collects garbage as often as that takes. It also gives the work and the number of
    /// collections, or else nothing if the leap is too long for the memory.
    fn futures(
        &mut self,
        mut roots: Pair,
        height: usize,
        generations: &BigUint,
        poll: &mut dyn FnMut() -> ControlFlow<()>,
    ) -> Result<Option<(Pair, u64, u32)>, EngineError> {
        let remainders = if self.is_out_of_phase() {
            vec![FROM_ODD; height + 1]
        } else {
            self.steps.remainders(generations, height, C::GENERATIONS)
        };
        let (mut held, mut work, mut collections) = (Vec::new(), 0, 0);
        loop {
            if self.bytes() > self.limit() {
                collections += 1;
                let collected = self.collect(&mut roots, held);
                if generations.bits() > 5 && (collected.is_err() || collections > MOST_COLLECTIONS) {
                    return Ok(None);
                }
                collected?;
                // Even the shortest leap may need more room to work in than it has.
                if collections > MOST_COLLECTIONS / 8 {
                    self.cache = self.cache.saturating_add(self.cache / 4);
                }
                if collections > 16 * MOST_COLLECTIONS {
                    self.memory.admit(u64::MAX, 1)?;
                }
            }
            let (is_layered, step) = (C::PLANES == 1 && self.layers.is_some(), remainders[height]);
            let mut leap = self.begin(&remainders, poll);
            let futures = match is_layered {
                true => leap.futures(&[roots], height, step).map(|pairs| pairs[0]),
                false => leap.futures(&roots[..1], height, step).map(|nodes| [nodes[0], 0]),
            };
            (work, held) = (work + leap.work, leap.held);
            match futures {
                Ok(futures) => return Ok(Some((futures, work, collections))),
                Err(Halt::Cancelled) => return Err(EngineError::Cancelled),
                Err(Halt::Full) => {}
            }
        }
    }

    fn begin<'a>(
        &'a mut self,
        remainders: &'a [u32],
        poll: &'a mut dyn FnMut() -> ControlFlow<()>,
    ) -> Leap<'a, C> {
        let (memory, store, streams, kernel) =
            (self.limit(), &mut self.tree.store, &mut self.streams, &self.kernel);
        Leap {
            store,
            streams,
            kernel,
            sheet: &mut self.sheet,
            remainders,
            memory,
            poll,
            work: 0,
            held: Vec::new(),
        }
    }

    fn limit(&self) -> u64 {
        self.memory.bytes().min(self.cache).min(MAX_STORE_BYTES)
    }

    /// Keeps the present, `roots` and `held`, and their known futures too if that leaves enough room.
    fn collect(&mut self, roots: &mut Pair, mut held: Vec<Id>) -> Result<(), EngineError> {
        held.extend(roots.iter().chain(self.layers.iter().flatten()).chain([&self.tree.root]));
        let mut marks = Marks::of(&self.tree.store, &held, true);
        if marks.bytes::<C>() > self.limit() / 5 * 3 {
            marks = Marks::of(&self.tree.store, &held, false);
        }
        self.tree.store.keep(&marks);
        self.streams.keep(&marks);
        for root in roots.iter_mut().chain(self.layers.iter_mut().flatten()).chain([&mut self.tree.root]) {
            *root = marks.renumbered(*root).expect("it was kept");
        }
        self.cache = self.cache.max(2 * self.bytes());
        // With hardly any room to work in, it would do nothing but collect.
        let needed = self.bytes() + self.bytes() / 8;
        self.memory.admit(if needed > MAX_STORE_BYTES { u64::MAX } else { needed }, 1).map_err(Into::into)
    }
}

impl<C: Cells> Engine for HashLife<C> {
    fn name(&self) -> &'static str {
        if self.layers.is_some() { "streams" } else { "hashlife" }
    }

    fn leaps(&self) -> bool {
        true
    }

    fn law(&self) -> &Law {
        &self.law
    }

    fn generation(&self) -> &BigUint {
        &self.generation
    }

    fn advance_watched(&mut self, by: &BigUint, watcher: &mut Watcher) -> Result<(), EngineError> {
        let (goal, mut left) = (&self.generation + by, by.clone());
        while !left.is_zero() {
            let now = self.generation.clone();
            if watcher(&now).is_break() {
                return Err(EngineError::Cancelled);
            }
            self.leap(&left, &mut || watcher(&now))?;
            left = &goal - &self.generation;
        }
        Ok(())
    }

    fn read(&self, corner: &Point, planes: &mut [Block]) {
        self.tree.read(corner, planes);
    }

    fn write(&mut self, corner: &Point, mask: &Block, planes: &[Block]) -> Result<(), EngineError> {
        self.law.rule.admit(mask.highest_state(planes))?;
        if self.bytes() > self.limit() {
            self.collect(&mut [0; 2], Vec::new())?;
        }
        self.tree.write(corner, mask, planes);
        self.layers = self.layers.and(Some([self.tree.root, 0]));
        Ok(())
    }

    fn population(&self) -> BigUint {
        self.tree.population(self.tree.root)
    }

    fn bounds(&self) -> Option<Bounds> {
        bounds_of(&self.tree)
    }

    fn bytes(&self) -> u64 {
        self.tree.store.peak_bytes() + self.streams.peak_bytes()
    }

    fn render(&self, viewport: &Viewport) -> Frame {
        self.tree.render(viewport)
    }

    fn snapshot(&self) -> Universe {
        Universe::new(self.tree.pattern(self.kernel.planes()), self.law.clone(), self.generation.clone())
            .expect("the plane has room")
    }
}
