//! A colour for each live cell.
//!
//! This is a layer, not an engine: it is shown each generation, and colours the cells that are new in it. All
//! arithmetic is in integers, so every machine gets the same colours.

use foldhash::{HashMap, HashSet, HashSetExt};
use lifeloom_core::{Block, Colour, Engine, Pattern, Point, Rect, Rule, Shape, Topology};

/// A (column, row) in the grid of squares.
type Place = (i64, i64);

const SIDE: i64 = Block::SIDE;

static EMPTY: Square = Square { live: Block::EMPTY, colours: [[[0; 3]; 32]; 32] };

/// The live cells of one square, and their colours. A dead cell's colour means nothing.
#[derive(Clone)]
struct Square {
    live: Block,
    colours: [[Colour; 32]; 32],
}

/// The colours of a two-state pattern within 64 bits of (0, 0).
#[derive(Default)]
pub struct Colours {
    squares: HashMap<Place, Box<Square>>,
}

impl Colours {
    /// No more cells than this are coloured.
    pub const MAX_CELLS: u32 = 300_000;
    /// Nor cells in more than this many squares of 32 × 32.
    pub const MAX_SQUARES: usize = 2048;

    /// Whether a rule's cells can have colours. With more states they have those of their states.
    pub fn suit(rule: &Rule) -> bool {
        rule.states() == 2 && rule.range() == 1
    }

    /// The live cells of the square whose top left cell is 32 times (column, row), if it has any, and their
    /// colours in reading order.
    pub fn square(&self, place: (i64, i64)) -> Option<(&Block, impl Iterator<Item = Colour>)> {
        let square = self.squares.get(&place)?;
        Some((&square.live, square.live.cells().map(|(x, y)| square.colours[y as usize][x as usize])))
    }

    /// The colour of a cell, if it is live.
    pub fn at(&self, cell: (i64, i64)) -> Option<Colour> {
        let (place, x, y) = split(cell);
        let square = self.squares.get(&place)?;
        (square.live.0[y] >> x & 1 == 1).then(|| square.colours[y][x])
    }

    /// Gives a pattern the colours of [`Self::list`], unless it is past the limits or they are too few.
    pub(crate) fn of(pattern: &Pattern, mut list: impl Iterator<Item = Colour>) -> Option<Self> {
        if pattern.population() > Self::MAX_CELLS.into() {
            return None;
        }
        let mut layer = Self::default();
        layer.paint(&pattern.shape_from(&Point::default())?, Colour::default())?;
        for place in layer.places() {
            let square = layer.squares.get_mut(&place)?;
            for (x, y) in square.live.cells() {
                square.colours[y as usize][x as usize] = list.next()?;
            }
        }
        Some(layer)
    }

    /// Every live cell's colour, square by square.
    pub(crate) fn list(&self) -> Vec<Colour> {
        let mut list = Vec::with_capacity(self.population() as usize);
        let squares = self.places().into_iter().filter_map(|place| self.square(place));
        squares.flat_map(|(_, colours)| colours).for_each(|colour| list.push(colour));
        list
    }

    pub(crate) fn bytes(&self) -> u64 {
        (self.squares.len() * size_of::<Square>()) as u64
    }

    /// Makes these cells live in one colour. It gives nothing once the layer is past its limits.
    pub(crate) fn paint(&mut self, cells: &Shape, colour: Colour) -> Option<()> {
        for (place, x, y) in cells.iter().map(split) {
            let square = self.square_mut(place)?;
            square.live.0[y] |= 1 << x;
            square.colours[y][x] = colour;
        }
        (self.population() <= Self::MAX_CELLS).then_some(())
    }

    pub(crate) fn erase(&mut self, cells: &Shape) {
        for (place, x, y) in cells.iter().map(split) {
            if let Some(square) = self.squares.get_mut(&place) {
                square.live.0[y] &= !(1 << x);
            }
        }
        self.squares.retain(|_, square| !square.live.is_empty());
    }

    /// Catches up with an engine that is one generation ahead. It gives nothing if that is past the limits.
    pub(crate) fn follow(&mut self, engine: &dyn Engine) -> Option<()> {
        let board = engine.law().topology;
        let read = |place: Place| {
            let mut cells = [Block::EMPTY];
            engine.read(&Point::new(place.0 * SIDE, place.1 * SIDE), &mut cells);
            (place, cells[0])
        };
        let next: Vec<_> =
            self.reach(board).into_iter().map(read).filter(|next| !next.1.is_empty()).collect();
        let population: u32 = next.iter().map(|(_, live)| live.population()).sum();
        if population > Self::MAX_CELLS || next.len() > Self::MAX_SQUARES {
            return None;
        }

        // A newborn was dead, so its colour can be written while its neighbours' parents are still being read.
        let mut births = Vec::new();
        for &(place, live) in &next {
            self.squares.entry(place).or_insert_with(|| EMPTY.clone().into());
            self.births(place, live, board, &mut births);
            let square = self.squares.get_mut(&place)?;
            births.drain(..).for_each(|(x, y, colour)| square.colours[y][x] = colour);
        }
        let revive = |(place, live): (Place, Block)| {
            let mut square = self.squares.remove(&place)?;
            square.live = live;
            Some((place, square))
        };
        self.squares = next.into_iter().filter_map(revive).collect();
        Some(())
    }

    /// Adds the cells of `live` that are dead now to `births`, each with the mean colour of its neighbours.
    fn births(&self, place: Place, live: Block, board: Topology, births: &mut Vec<(usize, usize, Colour)>) {
        let (left, top) = (place.0 * SIDE, place.1 * SIDE);
        let around =
            [-1, 0, 1].map(|dy| [-1, 0, 1].map(|dx| self.squares.get(&(place.0 + dx, place.1 + dy))));
        let around = around.map(|row| row.map(|square| square.map_or(&EMPTY, Box::as_ref)));
        let inner =
            Block::filled(board.area().grown(-1).intersection(Block::area(left, top)).shifted(-left, -top));
        let born = live & !around[1][1].live;

        // Each row with a cell more at each end, from the row above the square to the one below.
        let rows: [u64; 34] = std::array::from_fn(|row| {
            let [west, middle, east] =
                around[row.div_ceil(32)].map(|square| u64::from(square.live.0[(row + 31) % 32]));
            west >> 31 | middle << 1 | east << 33
        });
        for (x, y) in (born & inner).cells().map(|(x, y)| (x as usize, y as usize)) {
            let mut neighbours = (0..3).fold(0, |bits, dy| bits | (rows[y + dy] >> x & 7) << (4 * dy));
            let mut parents = Mean::default();
            while neighbours != 0 {
                let bit = neighbours.trailing_zeros() as usize;
                let (column, row) = (x + 31 + bit % 4, y + 31 + bit / 4);
                parents.add(around[row / 32][column / 32].colours[row % 32][column % 32]);
                neighbours &= neighbours - 1;
            }
            births.push((x, y, parents.colour()));
        }
        // On the board's edge, the board says who the neighbours are.
        for (x, y) in (born & !inner).cells() {
            let mut parents = Mean::default();
            let cells = Rect::new(left + x, top + y, 1, 1).grown(1).squares(1);
            cells.filter_map(|cell| self.at(board.locate(cell)?)).for_each(|colour| parents.add(colour));
            births.push((x as usize, y as usize, parents.colour()));
        }
    }

    /// Every square that can have a live cell in the next generation.
    fn reach(&self, board: Topology) -> HashSet<Place> {
        let mut places = HashSet::with_capacity(2 * self.squares.len());
        for (&(column, row), square) in &self.squares {
            let near = square.live.bounds().shifted(column * SIDE, row * SIDE).grown(1);
            for image in board.images(board.area(), near) {
                places.extend(image.inverse().rect(near).intersection(board.area()).squares(SIDE));
            }
        }
        places
    }

    fn square_mut(&mut self, place: Place) -> Option<&mut Square> {
        let has_room = self.squares.len() < Self::MAX_SQUARES || self.squares.contains_key(&place);
        has_room.then(|| self.squares.entry(place).or_insert_with(|| EMPTY.clone().into()).as_mut())
    }

    fn population(&self) -> u32 {
        self.squares.values().map(|square| square.live.population()).sum()
    }

    fn places(&self) -> Vec<Place> {
        let mut places: Vec<_> = self.squares.keys().copied().collect();
        places.sort_unstable();
        places
    }
}

/// A cell's square, and its column and row in that.
fn split((x, y): (i64, i64)) -> (Place, usize, usize) {
    ((x.div_euclid(SIDE), y.div_euclid(SIDE)), x.rem_euclid(SIDE) as usize, y.rem_euclid(SIDE) as usize)
}

/// The sums of red, green and blue, and the count, in the four quarters of one word.
#[derive(Default)]
struct Mean(u64);

impl Mean {
    fn add(&mut self, colour: Colour) {
        let [red, green, blue] = colour.map(u64::from);
        self.0 += red | green << 16 | blue << 32 | 1 << 48;
    }

    /// Rounded to the nearest, so that colours do not darken as the generations pass.
    fn colour(&self) -> Colour {
        let quarter = |index: usize| (self.0 >> (16 * index)) as u16;
        let count = quarter(3).max(1);
        let divided_by =
            |count: u16| std::array::from_fn(|channel| ((quarter(channel) + count / 2) / count) as u8);
        // Most rules have three parents, and dividing by a constant is only a multiplication.
        if count == 3 { divided_by(3) } else { divided_by(count) }
    }
}
