//! Rules in which a cell's next state depends only on its own, and on whether a rule of two states lets it live.
//!
//! All of this is cell by cell, so it is the same in every layout.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u64x8};
use lifeloom_core::{Binary, RuleTree, Square};

use crate::InstructionSet;
use crate::circuit::AnyCircuit;
use crate::gates::select;
use crate::sheet::{Line, with_constant};

pub(crate) enum States {
    /// This many.
    Generations(u16),
    History(Walls),
    /// Up to four, such as WireWorld's: which are live, and what each becomes if it does not live and if it does.
    Few {
        live: [bool; 4],
        next: [[u8; 2]; 4],
    },
}

/// The state of a History rule that kills the live cells beside it.
pub(crate) struct Walls {
    /// Marks each cell that has a marked neighbour.
    pub beside: AnyCircuit,
}

impl States {
    pub fn history(live: &Binary) -> Self {
        let beside = Binary::from_fn(live.neighbourhood(), |square| square & !Binary::MIDDLE != 0);
        Self::History(Walls { beside: AnyCircuit::new(&beside) })
    }

    /// A tree of three or four states in this form, if its neighbours are only ever told apart as live or not.
    pub fn of_tree(tree: &RuleTree) -> Option<(Binary, Self)> {
        let states = Some(usize::from(tree.states())).filter(|&states| states <= 4)?;
        let neighbours = || tree.levels().iter().zip(tree.cells()).filter(|level| *level.1 != (0, 0));
        let alike = |one: usize, other: usize| {
            neighbours().flat_map(|level| level.0.chunks(states)).all(|node| node[one] == node[other])
        };
        let live: [bool; 4] = std::array::from_fn(|state| state < states && !alike(state, 0));
        let some_live = live.iter().position(|&is_live| is_live).unwrap_or(0);
        if !(0..states).all(|state| !live[state] || alike(state, some_live)) {
            return None;
        }

        let outcome = |state: usize, square: Square| {
            let neighbour = |dx, dy| if Binary::is_set(square, dx, dy) { some_live } else { 0 };
            tree.next_state(&|dx, dy| if (dx, dy) == (0, 0) { state } else { neighbour(dx, dy) } as u8)
        };
        // A cell "lives" where its neighbours make a difference to it.
        let rule = Binary::from_fn(lifeloom_core::Neighbourhood::Moore, |square| {
            let mut like_it = (0..states).filter(|&state| live[state] == (square & Binary::MIDDLE != 0));
            like_it.any(|state| outcome(state, square) != outcome(state, 0))
        });
        let mut next = [[None; 2]; 4];
        for (state, square) in
            (0..states).flat_map(|state| (0..=Binary::FULL).map(move |square| (state, square)))
        {
            if live[state] == (square & Binary::MIDDLE != 0)
                && *next[state][usize::from(rule.lives(square))].get_or_insert(outcome(state, square))
                    != outcome(state, square)
            {
                return None;
            }
        }
        Some((rule, Self::Few { live, next: next.map(|pair| pair.map(Option::unwrap_or_default)) }))
    }

    pub fn walls(&self) -> Option<&Walls> {
        if let Self::History(walls) = self { Some(walls) } else { None }
    }

    /// Marks the live cells of the planes in `cells`, which are `pitch` lines apart.
    pub fn find_live(
        &self,
        instructions: InstructionSet,
        cells: &mut [Line],
        pitch: usize,
        live: &mut [Line],
    ) {
        self.visit::<false>(instructions, cells, pitch, live);
    }

    /// Gives each cell its next state by whether it `lives`, and then marks there the cells that are live now.
    pub fn move_on(
        &self,
        instructions: InstructionSet,
        cells: &mut [Line],
        pitch: usize,
        lives: &mut [Line],
    ) {
        self.visit::<true>(instructions, cells, pitch, lives);
    }

    fn visit<const MOVE: bool>(
        &self,
        instructions: InstructionSet,
        cells: &mut [Line],
        pitch: usize,
        live: &mut [Line],
    ) {
        dispatch!(instructions.level(), simd => match *self {
            Self::Few { live: is_live, next } => each_line::<_, 2, MOVE>(simd, Few { is_live, next }, cells, pitch, live),
            Self::History(_) => each_line::<_, 3, MOVE>(simd, History, cells, pitch, live),
            Self::Generations(states) => {
                with_constant!(P = cells.len() / pitch, [2 3 4 5 6 7 8], each_line::<_, P, MOVE>(simd, Generations(states), cells, pitch, live))
            }
        });
    }
}

impl Walls {
    /// Marks the walls in `found`, and says whether there are any.
    pub fn find(
        &self,
        instructions: InstructionSet,
        cells: &[Line],
        pitch: usize,
        found: &mut [Line],
    ) -> bool {
        dispatch!(instructions.level(), simd => {
            let mut any = u64x8::splat(simd, 0);
            for ((found, twos), fours) in found.iter_mut().zip(&cells[pitch..]).zip(&cells[2 * pitch..]) {
                let walls = load(simd, twos) & load(simd, fours);
                (found.0, any) = (walls.into(), any | walls);
            }
            any.simd_ne(0).any_true()
        })
    }

    /// Keeps the live cells that are `beside` a wall from living on.
    pub fn kill(&self, instructions: InstructionSet, cells: &[Line], beside: &[Line], lives: &mut [Line]) {
        dispatch!(instructions.level(), simd => for ((lives, beside), live) in lives.iter_mut().zip(beside).zip(cells) {
            lives.0 = (load(simd, lives) & !(load(simd, beside) & load(simd, live))).into();
        });
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, line: &Line) -> u64x8<S> {
    u64x8::simd_from(simd, line.0)
}

#[inline(always)]
fn all_or_none<S: Simd>(simd: S, all: bool) -> u64x8<S> {
    u64x8::splat(simd, if all { u64::MAX } else { 0 })
}

/// The gates of one kind of [`States`], over `P` planes.
trait Logic<const P: usize> {
    fn live<S: Simd>(&self, cells: [u64x8<S>; P]) -> u64x8<S>;
    fn next<S: Simd>(&self, cells: [u64x8<S>; P], lives: u64x8<S>) -> [u64x8<S>; P];
}

#[inline(always)]
fn each_line<S: Simd, const P: usize, const MOVE: bool>(
    simd: S,
    logic: impl Logic<P>,
    cells: &mut [Line],
    pitch: usize,
    live: &mut [Line],
) {
    let mut planes = cells.chunks_exact_mut(pitch);
    let planes: [_; P] =
        std::array::from_fn(|_| &mut planes.next().expect("there are P planes")[..live.len()]);
    for (index, live) in live.iter_mut().enumerate() {
        let mut cells = [all_or_none(simd, false); P];
        for plane in 0..P {
            cells[plane] = load(simd, &planes[plane][index]);
        }
        if MOVE {
            cells = logic.next(cells, load(simd, live));
            for plane in 0..P {
                planes[plane][index].0 = cells[plane].into();
            }
        }
        live.0 = logic.live(cells).into();
    }
}

/// A state is a binary counter, which stops at 0 unless the cell is born and at 1 while it survives.
struct Generations(u16);

impl Generations {
    #[inline(always)]
    fn dying<S: Simd>(cells: &[u64x8<S>]) -> u64x8<S> {
        let mut dying = cells[1];
        for &plane in &cells[2..] {
            dying |= plane;
        }
        dying
    }
}

impl<const P: usize> Logic<P> for Generations {
    #[inline(always)]
    fn live<S: Simd>(&self, cells: [u64x8<S>; P]) -> u64x8<S> {
        cells[0] & !Self::dying(&cells)
    }

    #[inline(always)]
    fn next<S: Simd>(&self, mut cells: [u64x8<S>; P], lives: u64x8<S>) -> [u64x8<S>; P] {
        let simd = lives.token();
        let mut carry = Self::dying(&cells) | (cells[0] ^ lives);
        // No counter is past the number of states, so one that has all of that number's bits has reached it.
        let mut is_done = all_or_none(simd, self.0 >> P == 0);
        for (bit, plane) in cells.iter_mut().enumerate() {
            (*plane, carry) = (*plane ^ carry, *plane & carry);
            is_done &= *plane | all_or_none(simd, self.0 >> bit & 1 == 0);
        }
        for plane in &mut cells {
            *plane &= !is_done;
        }
        cells
    }
}

struct History;

impl Logic<3> for History {
    #[inline(always)]
    fn live<S: Simd>(&self, [ones, ..]: [u64x8<S>; 3]) -> u64x8<S> {
        ones
    }

    #[inline(always)]
    fn next<S: Simd>(&self, [ones, twos, fours]: [u64x8<S>; 3], lives: u64x8<S>) -> [u64x8<S>; 3] {
        let (wall, from_start, marked) = (twos & fours, ones & fours, fours | (ones & twos));
        let has_lived = !marked & (ones | twos);
        [
            lives & !wall,
            wall | select(lives, marked & !from_start, has_lived),
            wall | from_start | (marked & !lives),
        ]
    }
}

struct Few {
    is_live: [bool; 4],
    next: [[u8; 2]; 4],
}

impl Few {
    /// The cells whose states are among the `wanted`.
    #[inline(always)]
    fn among<S: Simd>([ones, twos]: [u64x8<S>; 2], wanted: [bool; 4]) -> u64x8<S> {
        let simd = ones.token();
        let below_two = select(ones, all_or_none(simd, wanted[1]), all_or_none(simd, wanted[0]));
        select(twos, select(ones, all_or_none(simd, wanted[3]), all_or_none(simd, wanted[2])), below_two)
    }

    #[inline(always)]
    fn next_bit<S: Simd>(&self, cells: [u64x8<S>; 2], lives: u64x8<S>, bit: u8) -> u64x8<S> {
        let [zero, one, two, three] = self.next;
        let have_it = |lives: usize| {
            [zero[lives] & bit != 0, one[lives] & bit != 0, two[lives] & bit != 0, three[lives] & bit != 0]
        };
        select(lives, Self::among(cells, have_it(1)), Self::among(cells, have_it(0)))
    }
}

impl Logic<2> for Few {
    #[inline(always)]
    fn live<S: Simd>(&self, cells: [u64x8<S>; 2]) -> u64x8<S> {
        Self::among(cells, self.is_live)
    }

    #[inline(always)]
    fn next<S: Simd>(&self, cells: [u64x8<S>; 2], lives: u64x8<S>) -> [u64x8<S>; 2] {
        [self.next_bit(cells, lives, 1), self.next_bit(cells, lives, 2)]
    }
}
