//! Turns transitions into a tree.
//!
//! A node stands for the *candidates* that are left after some cells have been seen: what each transition still asks
//! of the other cells, in the table's order. Equal lists share a node, and so do nodes with equal children. Under
//! `permute` a candidate asks for its sets in any order, so the 40,320 orders of eight are never spelt out.

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::RuleTree;
use super::transitions::{Set, Symmetry, Transitions};

/// In candidates that are looked at. It comes to about a second, and 100 MB.
const MAX_WORK: usize = 200_000_000;
/// What it counts for to keep one more number, or one more list.
const COST_OF_NUMBER: usize = 10;
const COST_OF_LIST: usize = 200;

/// An index into [`Compiler::demands`], and the next state if that is met.
type Candidate = (u32, u8);

struct Compiler<'a> {
    table: &'a Transitions,
    /// The sets that the remaining cells have to be in. A demand that is met by anything is empty.
    demands: IndexSet<Vec<Set>, RandomState>,
    /// For a demand, each set that the next cell can be in with what is left then.
    choices: Vec<Vec<(Set, u32)>>,
    /// For a demand, the last list that it was put in.
    listed_in: Vec<usize>,
    lists: usize,
    known: Vec<HashMap<Vec<Candidate>, u32>>,
    nodes: Vec<IndexSet<Vec<u32>, RandomState>>,
    work: usize,
}

/// The tree, unless it takes too much work. It asks for the middle cell first, which parts the transitions best.
pub(super) fn compile(table: &Transitions) -> Option<RuleTree> {
    let size = table.ring.len();
    let mut compiler = Compiler {
        table,
        demands: IndexSet::from_iter([Vec::new()]),
        choices: vec![vec![(table.states as Set, 0)]],
        listed_in: vec![0],
        lists: 0,
        known: vec![HashMap::default(); size],
        nodes: vec![IndexSet::default(); size],
        work: 0,
    };
    let mut candidates = Vec::new();
    for row in &table.rows {
        for neighbours in orders(&row[1..=size], table.symmetry) {
            candidates.push((row[0], compiler.demand(neighbours)?, row[size + 1] as u8));
            compiler.spend(COST_OF_NUMBER)?;
        }
    }
    let root = (0..table.states).map(|state| {
        let matching = candidates.iter().filter(|candidate| table.sets[candidate.0 as usize].contains(state));
        compiler.spend(candidates.len())?;
        // A cell that no transition matches stays as it is.
        compiler
            .node(0, matching.map(|candidate| (candidate.1, candidate.2)).chain([(0, state as u8)]).collect())
    });
    let root = root.collect::<Option<_>>()?;
    let levels = [root]
        .into_iter()
        .chain(compiler.nodes.into_iter().map(|nodes| nodes.into_iter().flatten().collect()));
    let cells = [(0, 0)].iter().chain(table.ring).copied().collect();
    Some(RuleTree { states: table.states as u16, cells, levels: levels.collect() })
}

fn orders(neighbours: &[Set], symmetry: Symmetry) -> Vec<Vec<Set>> {
    let size = neighbours.len();
    match symmetry {
        Symmetry::Permute => {
            let mut sorted = neighbours.to_vec();
            sorted.sort_unstable();
            vec![sorted]
        }
        Symmetry::Turns { count, mirrored } => {
            let strides = &[1, size - 1][..1 + usize::from(mirrored)];
            let order =
                |start, stride| (0..size).map(|place| neighbours[(start + stride * place) % size]).collect();
            (0..size)
                .step_by(size / count)
                .flat_map(|start| strides.iter().map(move |&stride| order(start, stride)))
                .collect()
        }
    }
}

impl Compiler<'_> {
    fn spend(&mut self, work: usize) -> Option<()> {
        self.work += work;
        (self.work <= MAX_WORK).then_some(())
    }

    fn demand(&mut self, sets: Vec<Set>) -> Option<u32> {
        if sets.iter().all(|&set| set as usize == self.table.states) {
            return Some(0);
        }
        if let Some(known) = self.demands.get_index_of(&sets) {
            return Some(known as u32);
        }
        self.spend(2 * COST_OF_LIST)?;
        let places = if matches!(self.table.symmetry, Symmetry::Permute) { sets.len() } else { 1 };
        let places = (0..places).filter(|&place| place == 0 || sets[place] != sets[place - 1]);
        let choices = places
            .map(|place| Some((sets[place], self.demand([&sets[..place], &sets[place + 1..]].concat())?)));
        let choices = choices.collect::<Option<_>>()?;
        self.choices.push(choices);
        self.listed_in.push(0);
        Some(self.demands.insert_full(sets).0 as u32)
    }

    /// The node for a list that ends with a demand that anything meets. Below the last level, it is a state.
    fn node(&mut self, level: usize, mut candidates: Vec<Candidate>) -> Option<u32> {
        if level == self.nodes.len() {
            return Some(candidates[0].1.into());
        }
        self.simplify(&mut candidates);
        if let Some(&known) = self.known[level].get(&candidates) {
            return Some(known);
        }
        let states = self.table.states;
        let choices = candidates.iter().flat_map(|&(demand, next)| {
            self.choices[demand as usize].iter().map(move |&(set, rest)| (set, (rest, next)))
        });
        let choices: Vec<_> = choices.collect();
        self.spend(
            2 * COST_OF_LIST + COST_OF_NUMBER * (2 * candidates.len() + 2 * states) + states * choices.len(),
        )?;
        let children = (0..states).map(|state| {
            let open = choices.iter().filter(|choice| self.table.sets[choice.0 as usize].contains(state));
            self.node(level + 1, open.map(|choice| choice.1).collect())
        });
        let children = children.collect::<Option<_>>()?;
        let node = self.nodes[level].insert_full(children).0 as u32;
        self.known[level].insert(candidates, node);
        Some(node)
    }

    /// Drops the candidates that cannot change the outcome, and orders those whose order does not matter.
    fn simplify(&mut self, candidates: &mut Vec<Candidate>) {
        let last = candidates.iter().position(|candidate| candidate.0 == 0).expect("one is always met");
        let fallback = candidates[last];
        candidates.truncate(
            candidates[..last].iter().rposition(|candidate| candidate.1 != fallback.1).map_or(0, |at| at + 1),
        );
        self.lists += 1;
        candidates.retain(|candidate| {
            std::mem::replace(&mut self.listed_in[candidate.0 as usize], self.lists) != self.lists
        });
        candidates.chunk_by_mut(|one, other| one.1 == other.1).for_each(<[_]>::sort_unstable);
        candidates.push(fallback);
    }
}
