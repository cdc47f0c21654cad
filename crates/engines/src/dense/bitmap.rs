//! A rectangle of cells, one bit each.

use lifeloom_core::{Block, Image, Rect};
use lifeloom_kernels::Kernel;

/// Columns of 64 cells from left to right, each a word for every row. Bits past the right edge are 0.
#[derive(Default)]
pub(super) struct Bitmap {
    area: Rect,
    words: Vec<u64>,
}

impl Bitmap {
    /// The number of words that `area` takes.
    pub fn words_for(area: Rect) -> u64 {
        (area.width() as u64).div_ceil(64).saturating_mul(area.height() as u64)
    }

    pub fn area(&self) -> Rect {
        self.area
    }

    /// Covers `area` from now on, and hands out its columns. They hold old cells until they are written.
    pub fn reshape(&mut self, area: Rect) -> impl Iterator<Item = &mut [u64]> {
        self.area = if area.is_empty() { Rect::EMPTY } else { area };
        self.words.resize(Self::words_for(area) as usize, 0);
        self.words.chunks_exact_mut(self.area.height().max(1) as usize)
    }

    /// Sets the bits in `out` of the live cells among the 64 from `x` on, in the rows from `y` on.
    #[inline(always)]
    pub fn read_into(&self, x: i64, y: i64, out: &mut [u64]) {
        let wanted = Rect::new(x, y, 64, out.len() as i64).intersection(self.area);
        if wanted.is_empty() {
            return;
        }
        let out = &mut out[(wanted.top - y) as usize..(wanted.bottom - y) as usize];
        let (column, shift) = ((x - self.area.left).div_euclid(64), (x - self.area.left).rem_euclid(64));
        let rows = |column| self.column(column).map(|words| &words[(wanted.top - self.area.top) as usize..]);
        match (rows(column), rows(column + 1).filter(|_| shift != 0)) {
            (Some(low), Some(high)) => {
                for ((out, low), high) in out.iter_mut().zip(low).zip(high) {
                    *out |= low >> shift | high << (64 - shift);
                }
            }
            (Some(low), None) => {
                for (out, low) in out.iter_mut().zip(low) {
                    *out |= low >> shift;
                }
            }
            (None, Some(high)) => {
                for (out, high) in out.iter_mut().zip(high) {
                    *out |= high << (64 - shift);
                }
            }
            (None, None) => {}
        }
    }

    /// Like [`Self::read_into`], for the cells in `live` as they are seen in a copy of the board.
    #[inline(always)]
    pub fn read_image_into(&self, image: Image, live: Rect, x: i64, y: i64, out: &mut [u64]) {
        match image.plain_shift() {
            Some((dx, dy)) => self.read_into(x - dx, y - dy, out),
            None => self.read_turned_into(image, live, x, y, out),
        }
    }

    #[inline(never)]
    fn read_turned_into(&self, image: Image, live: Rect, x: i64, y: i64, out: &mut [u64]) {
        let wanted = image.rect(live).shifted(-x, -y).intersection(Rect::new(0, 0, 64, out.len() as i64));
        for (dx, dy) in
            wanted.squares(Block::SIDE).map(|(column, row)| (column * Block::SIDE, row * Block::SIDE))
        {
            let source = image.inverse().rect(Block::area(x + dx, y + dy));
            let block = image.block(&self.blocks(source.left, source.top)[0]);
            out[dy as usize..].iter_mut().zip(block.0).for_each(|(out, row)| *out |= u64::from(row) << dx);
        }
    }

    /// The two squares of cells side by side from (x, y).
    pub fn blocks(&self, x: i64, y: i64) -> [Block; 2] {
        let mut rows = [0; 32];
        self.read_into(x, y, &mut rows);
        [Block(rows.map(|row| row as u32)), Block(rows.map(|row| (row >> 32) as u32))]
    }

    /// In the square at (x, y), gives the cells in `mask`, which are all in the area, the states in `cells`.
    pub fn write(&mut self, x: i64, y: i64, mask: &Block, cells: &Block) {
        let (area, height) = (self.area, self.area.height());
        let part = Block::area(x, y).intersection(area).shifted(-area.left, -area.top);
        if part.is_empty() {
            return;
        }
        let skipped = (part.top + area.top - y) as usize;
        for column in part.left / 64..=(part.right - 1) / 64 {
            let shift = x - area.left - 64 * column;
            let place = |row: &u32| u64::from(*row) << shift.max(0) >> (-shift).max(0);
            let words = &mut self.words[(column * height + part.top) as usize..][..part.height() as usize];
            for ((word, mask), cells) in words.iter_mut().zip(&mask.0[skipped..]).zip(&cells.0[skipped..]) {
                *word ^= (*word ^ place(cells)) & place(mask);
            }
        }
    }

    /// The number of cells that are set in any of these planes, which have one area.
    pub fn population(planes: &[Self], kernel: &Kernel) -> u64 {
        match planes {
            [only] => kernel.count_words(only.words.iter().copied()),
            _ => kernel.count_words(
                (0..planes[0].words.len())
                    .map(|at| planes.iter().fold(0, |any, plane| any | plane.words[at])),
            ),
        }
    }

    /// The smallest rectangle around the live cells. It looks at little but the empty margin.
    pub fn live_bounds(&self) -> Rect {
        let height = self.area.height().max(1) as usize;
        let columns = || self.words.chunks_exact(height);
        let merged = || columns().map(|words| words.iter().fold(0, |any, word| any | word)).enumerate();
        let Some((first, leftmost)) = merged().find(|column| column.1 != 0) else { return Rect::EMPTY };
        let (last, rightmost) = merged().rfind(|column| column.1 != 0).unwrap_or((first, leftmost));
        let (mut top, mut bottom) = (height, 0);
        for words in columns().take(last + 1).skip(first) {
            top = words[..top].iter().position(|&word| word != 0).unwrap_or(top);
            bottom += words[bottom..].iter().rposition(|&word| word != 0).map_or(0, |row| row + 1);
        }
        let left = 64 * first as i64 + i64::from(leftmost.trailing_zeros());
        let right = 64 * (last as i64 + 1) - i64::from(rightmost.leading_zeros());
        Rect { left, top: top as i64, right, bottom: bottom as i64 }.shifted(self.area.left, self.area.top)
    }

    #[inline(always)]
    fn column(&self, column: i64) -> Option<&[u64]> {
        let height = self.area.height() as usize;
        self.words.get(usize::try_from(column).ok()? * height..)?.get(..height)
    }
}
