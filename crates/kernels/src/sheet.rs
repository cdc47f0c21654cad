//! Cells of any number of states that are being advanced, in whichever layout an engine has.
//!
//! A layout knows only how to step one plane. A rule with more states is built from that: its live cells are stepped
//! as a plane of their own, and `states` then moves each cell on by the outcome. A rule that cannot be taken apart in
//! this way goes to `tree`, for which a layout says where its rows are.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use lifeloom_core::Rect;

use crate::circuit::AnyCircuit;
use crate::tree::Words;
use crate::{InstructionSet, Kernel, Method};

/// 512 cells of one plane, which is a cache line and the widest vector.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Line(pub [u64; 8]);

/// Runs `$body` with a number as a constant, compiled for each of the values that it can have.
macro_rules! with_constant {
    ($name:ident = $number:expr, [$($value:literal)*], $body:expr) => {
        match $number {
            $($value => {
                const $name: usize = $value;
                $body
            })*
            _ => unreachable!("every value is listed"),
        }
    };
}
pub(crate) use with_constant;

/// A way to lay out one or more *windows* of cells in a plane. Each generation spoils a ring of every window.
pub(crate) trait Layout {
    /// The lines of a plane that are in use.
    fn lines(&self) -> usize;

    /// Advances one plane. The generations are numbered from an even one.
    fn sweep(
        &self,
        instructions: InstructionSet,
        circuit: &AnyCircuit,
        plane: &mut [Line],
        generations: Range<u32>,
    );

    /// Moves a plane that is not swept as a sweep of one generation would, if that moves the cells.
    fn follow(&self, _: InstructionSet, _: &mut [Line]) {}

    /// The number of windows, the words of 32 cells in a row of one, and its rows.
    fn windows(&self) -> (usize, usize, usize);

    /// Which word of a plane has this part of a row of the first window. The other windows follow it.
    fn word(&self, column: usize, row: usize) -> usize;

    /// The part of a window outside which cells stay dead.
    fn inside(&self, window: usize) -> Option<Rect>;
}

/// Working space for a kernel.
#[derive(Default)]
pub struct Sheet {
    /// Each plane, and for a rule of more states then one for the live cells and one to spare.
    pub(crate) lines: Vec<Line>,
    /// The lines from one plane to the next.
    pub(crate) pitch: usize,
    pub(crate) words: Words,
}

impl Sheet {
    /// Makes room for planes of this many lines, which hold anything until they are written.
    #[inline(always)]
    pub(crate) fn reshape(&mut self, kernel: &Kernel, lines: usize) {
        let planes = if kernel.planes > 1 { kernel.planes + 2 } else { 1 };
        self.pitch = lines;
        if self.lines.len() < planes * lines {
            self.lines.resize(planes * lines, Line::zeroed());
        }
    }

    #[inline(always)]
    pub(crate) fn plane(&mut self, plane: usize) -> &mut [Line] {
        &mut self.lines[plane * self.pitch..][..self.pitch]
    }

    pub(crate) fn advance(&mut self, kernel: &Kernel, layout: &impl Layout, generations: Range<u32>) {
        let (instructions, pitch, used) = (kernel.instructions, self.pitch, layout.lines());
        let (cells, rest) = self.lines.split_at_mut(kernel.planes * pitch);
        match &*kernel.method {
            _ if generations.is_empty() => {}
            Method::Plane(circuit) => layout.sweep(instructions, circuit, &mut cells[..used], generations),
            Method::States(circuit, states) => {
                let (live, spare) = rest.split_at_mut(pitch);
                let (live, spare) = (&mut live[..used], &mut spare[..used]);
                states.find_live(instructions, cells, pitch, live);
                let mut walls = states.walls();
                for generation in generations {
                    let one = generation..generation + 1;
                    walls = walls.filter(|walls| walls.find(instructions, cells, pitch, spare));
                    layout.sweep(instructions, circuit, live, one.clone());
                    cells
                        .chunks_exact_mut(pitch)
                        .for_each(|plane| layout.follow(instructions, &mut plane[..used]));
                    if let Some(walls) = walls {
                        layout.sweep(instructions, &walls.beside, spare, one);
                        walls.kill(instructions, cells, spare, live);
                    }
                    states.move_on(instructions, cells, pitch, live);
                }
            }
            Method::Tree(tree) => {
                tree.advance(instructions, &mut self.words, layout, cells, pitch, generations.len())
            }
        }
    }
}
