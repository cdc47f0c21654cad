//! Golly's macrocell format. The same cells always give the same nodes in the same order.

use std::collections::HashMap;
use std::io::{self, Write};

use foldhash::fast::RandomState;
use lifeloom_core::{BigUint, Block, Point, Quadtree, Rule};

use super::rle::write_notes;
use crate::Document;

pub(super) fn write(Document { universe, notes }: &Document, output: &mut impl Write) -> io::Result<()> {
    writeln!(output, "[M2] (lifeloom)\n#R {}", universe.law())?;
    if *universe.generation() != BigUint::ZERO {
        writeln!(output, "#G {}", universe.generation())?;
    }
    write_notes(notes, output)?;

    let pattern = universe.pattern().centred_on(&Point::new(0, 1));
    let mut lines =
        Lines { output, pictures: HashMap::default(), branches: HashMap::default(), text: Vec::new() };
    // Golly reads pictures only for the rules that it runs as bits.
    let has_pictures = matches!(universe.law().rule, Rule::Totalistic(_) | Rule::Binary(_));
    let leaves = pattern
        .leaves()
        .map(|planes| if has_pictures { lines.leaf(&planes[0]) } else { lines.square(planes, 5, (0, 0)) });
    let mut numbers = leaves.collect::<io::Result<Vec<_>>>()?;
    for (level, branches) in (6..).zip(pattern.levels()) {
        let branches = branches
            .iter()
            .map(|children| lines.branch(level, children.map(|child| numbers[child as usize])));
        numbers = branches.collect::<io::Result<_>>()?;
    }
    // Golly takes a file without a node for a damaged one.
    if pattern.root().0 == 0 {
        writeln!(lines.output, "{}", if has_pictures { "$" } else { "1 0 0 0 0" })
    } else {
        Ok(())
    }
}

/// Writes each distinct node once, and gives its number.
struct Lines<'a, W> {
    output: &'a mut W,
    pictures: HashMap<[u8; 8], u32, RandomState>,
    /// By their children, and whether those are states.
    branches: HashMap<([u32; 4], bool), u32, RandomState>,
    text: Vec<u8>,
}

impl<W: Write> Lines<'_, W> {
    fn leaf(&mut self, cells: &Block) -> io::Result<u32> {
        let mut halves = [0; 4];
        for (half, (left, top)) in halves.iter_mut().zip([(0, 0), (16, 0), (0, 16), (16, 16)]) {
            let mut pictures = [0; 4];
            for (picture, (x, y)) in pictures.iter_mut().zip([(0, 0), (8, 0), (0, 8), (8, 8)]) {
                *picture =
                    self.picture(std::array::from_fn(|row| (cells.0[top + y + row] >> (left + x)) as u8))?;
            }
            *half = self.branch(4, pictures)?;
        }
        self.branch(5, halves)
    }

    /// The square of a leaf that has this level and corner, down to single cells, whose numbers are their states.
    fn square(&mut self, planes: &[Block], level: u32, (left, top): (i64, i64)) -> io::Result<u32> {
        let Some(below) = level.checked_sub(1) else { return Ok(Block::state_at(planes, left, top).into()) };
        let (mut children, half) = ([0; 4], 1 << below);
        let is_set = |row: &u32| row >> left << (32 - 2 * half) != 0;
        if planes.iter().any(|plane| plane.0[top as usize..][..2 * half as usize].iter().any(is_set)) {
            for (child, (x, y)) in children.iter_mut().zip([(0, 0), (half, 0), (0, half), (half, half)]) {
                *child = self.square(planes, below, (left + x, top + y))?;
            }
        }
        self.branch(level, children)
    }

    fn picture(&mut self, rows: [u8; 8]) -> io::Result<u32> {
        if let Some(&known) = self.pictures.get(&rows).or((rows == [0; 8]).then_some(&0)) {
            return Ok(known);
        }
        for row in &rows[..=rows.iter().rposition(|&row| row != 0).unwrap_or(0)] {
            self.text.extend((0..8 - row.leading_zeros()).map(|x| b".*"[usize::from(row >> x & 1)]));
            self.text.push(b'$');
        }
        let number = self.end_line()?;
        Ok(*self.pictures.entry(rows).or_insert(number))
    }

    fn branch(&mut self, level: u32, children: [u32; 4]) -> io::Result<u32> {
        if let Some(&known) =
            self.branches.get(&(children, level == 1)).or((children == [0; 4]).then_some(&0))
        {
            return Ok(known);
        }
        self.text.extend(itoa::Buffer::new().format(level).as_bytes());
        for child in children {
            self.text.push(b' ');
            self.text.extend(itoa::Buffer::new().format(child).as_bytes());
        }
        let number = self.end_line()?;
        Ok(*self.branches.entry((children, level == 1)).or_insert(number))
    }

    fn end_line(&mut self) -> io::Result<u32> {
        self.text.push(b'\n');
        self.output.write_all(&self.text)?;
        self.text.clear();
        Ok((self.pictures.len() + self.branches.len() + 1) as u32)
    }
}
