//! A rule applied to a block of cells, written once over a vector type.
//!
//! Cells are *bit-sliced*: each bit of a vector is one cell, and neighbours are counted by an adder network
//! of logic gates, for hundreds of cells at once.
//!
//! - `gates` has the gates and the adders, and `circuit` takes their count to the next state. `map` is the circuit
//!   for rules that do not just count.
//! - [`Strip`], [`Chunk`] and [`Leaf`] are the layouts of cells that a circuit runs over: large and in cache
//!   for the dense engine, small and in registers for tiles and for HashLife.
//! - A [`Meadow`] is a plane of fixed size, for running small soups one after another.
//! - A [`Sheet`] runs rules of more states over any layout, with `states` or `tree`.
//! - [`RangeKernel`] stands apart. It runs the rules that see further than the next cell.
//!
//! Each entry point picks its instructions once, with `dispatch!`. Everything below it is
//! `#[inline(always)]`, because code that is not inlined is compiled for the baseline processor.

mod circuit;
mod gates;
mod instruction_set;
mod map;
mod meadow;
mod ranges;
mod sheet;
mod square;
mod states;
mod strip;
mod tiles;
mod tree;

use std::sync::Arc;

use fearless_simd::dispatch;
pub use instruction_set::InstructionSet;
use lifeloom_core::{Background, Binary, Lattice, Neighbourhood, Rule};
pub use meadow::Meadow;
pub use ranges::{Field, RangeKernel, Seen};
pub use sheet::Sheet;
pub use square::{Leaf, to_block, to_leaf};
pub use strip::Strip;
pub use tiles::{Batch, Changes, Chunk, ChunkJob, Fence, TileSet};
pub use tree::SmallLeaf;

use crate::circuit::AnyCircuit;
use crate::states::States;
use crate::tree::Tree;

/// A rule of range 1, ready to run on one instruction set.
#[derive(Clone)]
pub struct Kernel {
    instructions: InstructionSet,
    planes: usize,
    strobes: bool,
    method: Arc<Method>,
}

enum Method {
    Plane(AnyCircuit),
    States(AnyCircuit, States),
    Tree(Tree),
}

/// Some generations in a row.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    /// How many.
    pub generations: u32,
    /// Whether the first starts from an odd one, which matters to a rule that strobes.
    pub is_odd: bool,
}

impl Span {
    /// Numbered from an even generation.
    #[inline(always)]
    fn numbers(self) -> std::ops::Range<u32> {
        u32::from(self.is_odd)..u32::from(self.is_odd) + self.generations
    }
}

impl Kernel {
    /// Whether a rule can be run. The others need a [`RangeKernel`].
    pub fn runs(rule: &Rule) -> bool {
        let Rule::Larger(rule) = rule else { return true };
        let counts_state_one = (0..).zip(rule.worth()).all(|(state, &worth)| worth == u8::from(state == 1));
        rule.range() == 1 && rule.lattice() != Lattice::Triangular && counts_state_one
    }

    /// Prepares `rule` for these instructions, if it [can be run](Self::runs).
    pub fn new(rule: &Rule, instructions: InstructionSet) -> Option<Self> {
        type Cells<'a> = &'a dyn Fn(i64, i64) -> u8;
        let from_cells = |lives: &dyn Fn(Cells) -> bool| {
            Binary::from_fn(Neighbourhood::Moore, |square| {
                lives(&|dx, dy| Binary::is_set(square, dx, dy).into())
            })
        };
        let ageing = |live: &Binary| match rule.states() {
            2 => Method::Plane(AnyCircuit::new(live)),
            states => Method::States(AnyCircuit::new(live), States::Generations(states)),
        };
        let method = match rule {
            _ if !Self::runs(rule) => return None,
            Rule::Totalistic(fates) => Method::Plane(AnyCircuit::totalistic([fates; 2])),
            Rule::Binary(live) | Rule::Generations(live, _) => ageing(live),
            Rule::History(live) => Method::States(AnyCircuit::new(live), States::history(live)),
            Rule::Larger(rule) => {
                ageing(&from_cells(&|seen| rule.lives(seen(0, 0) == 1, rule.count(false, seen))))
            }
            Rule::Table(table) if rule.states() == 2 => {
                ageing(&from_cells(&|seen| table.tree().next_state(seen) == 1))
            }
            Rule::Table(table) => match States::of_tree(table.tree()) {
                Some((live, states)) => Method::States(AnyCircuit::new(&live), states),
                None => Method::Tree(Tree::new(table.tree())),
            },
        };
        let strobes = rule.background() == Background::Strobing;
        Some(Self { instructions, planes: rule.planes(), strobes, method: method.into() })
    }

    /// The number of planes that a square of cells takes.
    #[inline(always)]
    pub fn planes(&self) -> usize {
        self.planes
    }

    /// Whether the odd generations follow another rule than the even ones.
    pub fn strobes(&self) -> bool {
        self.strobes
    }

    /// Whether it looks up cells one by one, and only those near a change. Then it has [`Self::step_small_squares`].
    pub fn looks_cells_up(&self) -> bool {
        matches!(*self.method, Method::Tree(_))
    }

    /// The middle of each square of four leaves in reading order, after up to 4 generations.
    pub fn step_small_squares<'a>(
        &self,
        sheet: &mut Sheet,
        squares: impl ExactSizeIterator<Item = [&'a SmallLeaf; 4]>,
        generations: u32,
    ) -> Vec<SmallLeaf> {
        let Method::Tree(tree) = &*self.method else { panic!("only a tree has small leaves") };
        tree.step_squares(self.instructions, &mut sheet.words, squares, generations)
    }

    /// The live cells among some words of them. The baseline processor has no instruction for that.
    pub fn count_words(&self, words: impl Iterator<Item = u64>) -> u64 {
        let mut count = 0;
        dispatch!(self.instructions.level(), _ => for word in words {
            count += u64::from(word.count_ones());
        });
        count
    }

    /// The bits of working space that a cell takes.
    pub fn bits_per_cell(&self) -> usize {
        match *self.method {
            Method::Plane(_) => 1,
            Method::States(..) => self.planes + 1,
            Method::Tree(_) => 24,
        }
    }

    /// The vector instructions that one cell takes for one generation, to weigh against other work.
    pub fn cost_per_cell(&self) -> f64 {
        let (bits, has_ternary_logic) =
            (f64::from(self.instructions.bits()), self.instructions.has_ternary_logic());
        match &*self.method {
            Method::Plane(circuit) => circuit.gates(has_ternary_logic) / bits,
            Method::States(circuit, _) => {
                (circuit.gates(has_ternary_logic) + 12.0 * (self.planes + 1) as f64) / bits
            }
            Method::Tree(tree) => 0.3 + 0.3 * tree.stages() as f64,
        }
    }
}
