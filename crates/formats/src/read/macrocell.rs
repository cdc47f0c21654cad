//! Golly's macrocell format: a quadtree with a node on each line, the children first and the root last.
//!
//! A line is a picture of 8 × 8 cells, or a level and four children. A node of level n is 2^n cells wide. A child is
//! the number of an earlier node, counting from 1, or 0 if it is empty. At level 1 it is a cell's state.

use std::hint::select_unpredictable;

use bstr::ByteSlice;
use lifeloom_core::{BigInt, Block, Pattern, Point, TreeBuilder};

use super::canvas::TooLarge;
use super::error::quoted;
use super::header::{Header, after_prefix, is_comment, starts_apart};
use super::source::Source;
use super::{ReadError, ReadOptions};

/// Enough for a glider after the most generations that a run can have.
const MAX_LEVEL: u32 = 40_000;
const PICTURE_LEVEL: u32 = 3;
const LEAF_LEVEL: u32 = 5;
const BYTES_PER_NODE: u64 = 32;
const DAMAGED: &str = "the file may be damaged or cut short; save it again";

/// Why a line is wrong.
type Problem = String;

struct Nodes {
    /// For each node, its level and its number in `small`, in `halves` or in the builder. That is 0 if it is empty.
    all: Vec<(u32, u32)>,
    /// For each plane, up to 8 × 8 cells, with a byte for each row.
    small: Vec<Vec<u64>>,
    highest_state: u32,
    /// 16 × 16 cells, as four of `small`.
    halves: Vec<[u32; 4]>,
    builder: TreeBuilder,
    leaves: u64,
    /// Those of the latest leaf.
    planes: Vec<Block>,
}

pub(super) fn read(
    source: &mut Source,
    header: &mut Header,
    options: &ReadOptions,
) -> Result<Pattern, ReadError> {
    let builder = TreeBuilder::with_planes(1);
    let mut nodes = Nodes {
        all: vec![(0, 0)],
        small: vec![vec![0]],
        highest_state: 1,
        halves: vec![[0; 4]],
        builder,
        leaves: 0,
        planes: Vec::new(),
    };
    loop {
        let at = source.position();
        let ahead = source.look_ahead()?;
        if ahead.is_empty() {
            let problem = "the last node is the root, but an earlier one is as large";
            return nodes.finish().ok_or_else(|| ReadError::new(at, problem, DAMAGED));
        }
        if is_text(ahead.lines().next().unwrap_or_default()) {
            read_text(source, header)?;
            continue;
        }
        // All the whole lines that are at hand. A last one without an end is whole only at the end of the input.
        let (lines, mut done) = (ahead.rfind_byte(b'\n').map_or(ahead, |end| &ahead[..=end]), 0);
        for line in lines.lines_with_terminator() {
            let highest_state = nodes.highest_state;
            let added = match line.trim_ascii() {
                [] => Ok(()),
                [b'.' | b'*' | b'$', ..] => nodes.add_picture(line.trim_ascii()),
                [b'0'..=b'9', ..] => nodes.add_branch(line),
                _ if is_text(line) => break,
                _ => Err(format!("{} is not a node", quoted(line))),
            };
            added.map_err(|problem| ReadError::new(at.after(&lines[..done]), problem, DAMAGED))?;
            if nodes.highest_state > highest_state {
                header.highest_state_at = Some(at.after(&lines[..done]));
            }
            done += line.len();
        }
        source.consume(done);
        let bytes = nodes.all.len() as u64 * BYTES_PER_NODE + nodes.leaves * size_of::<Block>() as u64;
        options
            .memory
            .admit(bytes, nodes.small.len() as u64)
            .map_err(|error| TooLarge::from(error).at(source.position()))?;
    }
}

fn is_text(line: &[u8]) -> bool {
    is_comment(line) || after_prefix(line, "@RULE").is_some()
}

fn read_text(source: &mut Source, header: &mut Header) -> Result<(), ReadError> {
    let mut line = Vec::new();
    let at = source.read_line(&mut line)?.unwrap_or(source.position());
    if after_prefix(&line, "@RULE").is_some() {
        return header.read_table(at, line.trim(), source);
    }
    if after_prefix(&line, "#FRAME").is_some() {
        return Err(ReadError::new(
            at,
            "this file holds a timeline",
            "in Golly, delete the timeline and save it again",
        ));
    }
    match after_prefix(&line, "#G").filter(|count| starts_apart(count)) {
        Some(count) => header.take_generation(at, count),
        None => header.take_comment(at, &line),
    }
}

impl Nodes {
    fn add_picture(&mut self, picture: &[u8]) -> Result<(), Problem> {
        let (mut cells, mut x, mut y, mut is_picture) = (0u64, 0u32, 0u32, true);
        // Without a branch, since the marks cannot be predicted.
        for &mark in picture {
            let (is_live, ends_row) = (mark == b'*', mark == b'$');
            is_picture &= ends_row | ((is_live | (mark == b'.')) & ((x | y) < 8));
            cells |= u64::from(is_live).wrapping_shl(8 * y + x);
            (x, y) = (select_unpredictable(ends_row, 0, x + 1), y + u32::from(ends_row));
        }
        if !is_picture {
            return Err(format!("the node {} is not a picture of 8 × 8 cells in . * and $", quoted(picture)));
        }
        self.add_small(PICTURE_LEVEL, |plane, _| if plane == 0 { cells } else { 0 });
        Ok(())
    }

    /// `cells` is given each plane's number and its earlier nodes.
    #[inline]
    fn add_small(&mut self, level: u32, cells: impl Fn(usize, &[u64]) -> u64) {
        self.all.push((level, self.small[0].len() as u32));
        for (plane, nodes) in self.small.iter_mut().enumerate() {
            nodes.push(cells(plane, nodes));
        }
    }

    fn add_branch(&mut self, line: &[u8]) -> Result<(), Problem> {
        let [level, children @ ..] = five_numbers(line)
            .ok_or_else(|| format!("the node {} is not a level and four children", quoted(line)))?;
        if !(1..=MAX_LEVEL).contains(&level) {
            return Err(format!("a node's level is from 1 to {MAX_LEVEL}, and this one's is {level}"));
        }
        let mut parts = [0; 4];
        for (part, child) in parts.iter_mut().zip(children) {
            *part = match self.all.get(child as usize) {
                _ if level == 1 && child < 256 => child,
                _ if level == 1 => {
                    return Err(format!("this node has a cell in state {child}, which is past 255"));
                }
                Some(&(found, part)) if found == level - 1 || child == 0 => part,
                Some((found, _)) => {
                    return Err(format!(
                        "this node is of level {level}, but its child {child} is of level {found}"
                    ));
                }
                None => {
                    return Err(format!(
                        "this node refers to node {child}, but only {} come before it",
                        self.all.len() - 1
                    ));
                }
            };
        }
        if level == 1 {
            self.highest_state = parts.into_iter().fold(self.highest_state, u32::max);
            let count = self.small[0].len();
            self.small.resize_with(self.highest_state.ilog2() as usize + 1, || vec![0; count]);
        }
        self.join(level, parts);
        Ok(())
    }

    fn join(&mut self, level: u32, parts: [u32; 4]) {
        let number = match level {
            ..=PICTURE_LEVEL => {
                return self.add_small(level, |plane, nodes| {
                    let cells =
                        parts.map(
                            |part| if level == 1 { (part >> plane & 1).into() } else { nodes[part as usize] },
                        );
                    let half = 1 << (level - 1);
                    cells[0] | cells[1] << half | cells[2] << (8 * half) | cells[3] << (9 * half)
                });
            }
            4 => {
                self.halves.push(parts);
                self.halves.len() as u32 - 1
            }
            LEAF_LEVEL => {
                let grid = lifeloom_core::grandchildren(parts.map(|part| self.halves[part as usize]));
                self.planes.clear();
                self.planes.extend(self.small.iter().map(|nodes| {
                    let grid = grid.map(|row| row.map(|part| nodes[part as usize].to_le_bytes()));
                    Block(std::array::from_fn(|y| u32::from_le_bytes(grid[y / 8].map(|rows| rows[y % 8]))))
                }));
                self.leaves += 1;
                self.builder.add_leaf(&self.planes)
            }
            _ => self.builder.add_branch((level - LEAF_LEVEL) as usize, parts),
        };
        self.all.push((level, number));
    }

    /// The root's south-east quarter starts at (0, 1). A file that is cut short has no root, only pieces.
    fn finish(mut self) -> Option<Pattern> {
        let last = |nodes: &Self| *nodes.all.last().expect("there is the empty node");
        if self.all.iter().filter(|node| node.0 >= last(&self).0).count() > 1 {
            return None;
        }
        let half = BigInt::from(1) << last(&self).0.saturating_sub(1);
        while let (level @ ..LEAF_LEVEL, part) = last(&self) {
            self.join(level + 1, [part, 0, 0, 0]);
        }
        let (level, root) = last(&self);
        Some(self.builder.finish(root, (level - LEAF_LEVEL) as usize, Point::new(-&half, 1 - &half)))
    }
}

fn five_numbers(line: &[u8]) -> Option<[u32; 5]> {
    let (mut numbers, mut rest) = ([0; 5], line);
    for number in &mut numbers {
        rest = rest.trim_ascii_start();
        let (mut value, mut digits) = (0u64, 0);
        while let Some(digit @ b'0'..=b'9') = rest.get(digits).filter(|_| digits < 12) {
            (value, digits) = (10 * value + u64::from(digit - b'0'), digits + 1);
        }
        (*number, rest) = (value.try_into().ok().filter(|_| (1..12).contains(&digits))?, &rest[digits..]);
    }
    rest.trim_ascii().is_empty().then_some(numbers)
}
