//! Alan Hensel's letters, which tell apart the ways in which a number of neighbours can lie.

use std::sync::LazyLock;

use super::{Binary, Square};

/// One way for each letter of the counts 1 to 4, clockwise from the north. 5 to 7 are the opposites of 3 to 1.
#[rustfmt::skip]
const WAYS: [(char, &str); 31] = [
    ('c', ".o......"), ('e', "o......."),
    ('a', "oo......"), ('c', ".o.o...."), ('e', "o.o....."), ('i', "o...o..."), ('k', "o..o...."), ('n', ".o...o.."),
    ('a', "ooo....."), ('c', ".o.o.o.."), ('e', "o.o.o..."), ('i', "oo.....o"), ('j', "oo....o."), ('k', "o.o..o.."),
    ('n', "oo.o...."), ('q', "oo...o.."), ('r', "oo..o..."), ('y', "o..o.o.."),
    ('a', "oooo...."), ('c', ".o.o.o.o"), ('e', "o.o.o.o."), ('i', "oo.oo..."), ('j', "oo..o.o."), ('k', "oo.o..o."),
    ('n', "oo.o...o"), ('q', "ooo..o.."), ('r', "ooo.o..."), ('t', "oo..o..o"), ('w', "oo...oo."), ('y', "oo.o.o.."),
    ('z', "oo..oo.."),
];

/// The bit of a [`Square`] for each neighbour, clockwise from the north.
const RING: [u32; 8] = [7, 6, 3, 0, 1, 2, 5, 8];

static LETTERS: LazyLock<[Option<char>; 512]> = LazyLock::new(|| {
    let mut letters = [None; 512];
    for (letter, way) in WAYS {
        for (start, stride) in [0, 2, 4, 6].into_iter().flat_map(|start| [(start, 1), (start, 7)]) {
            let live = way.match_indices('o').map(|(place, _)| 1 << RING[(start + stride * place) % 8]);
            let square: Square = live.sum();
            letters[usize::from(square)] = Some(letter);
            if square.count_ones() < 4 {
                letters[usize::from(square ^ Binary::FULL ^ Binary::MIDDLE)] = Some(letter);
            }
        }
    }
    letters
});

/// The letter for the neighbours in a square. 0 and 8 neighbours have none.
pub(super) fn letter(square: Square) -> Option<char> {
    LETTERS[usize::from(square & !Binary::MIDDLE)]
}

/// The letters that a count has, in alphabetical order.
pub(super) fn letters(count: u32) -> String {
    let ways = WAYS.iter().filter(|way| way.1.matches('o').count() as u32 == count.min(8 - count));
    ways.map(|way| way.0).collect()
}

/// The neighbours in one of the ways that a count and a letter stand for.
pub fn arrangement(count: u32, wanted: Option<char>) -> Option<Square> {
    let mut squares = (0..=Binary::FULL).rev().filter(|square| square & Binary::MIDDLE == 0);
    squares.find(|&square| square.count_ones() == count && letter(square) == wanted)
}
