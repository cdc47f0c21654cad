//! The oracle's own oracle: results that can be worked out on paper.

use lifeloom_core::{Law, Rule};
use lifeloom_reference::{Live, next_generation};

const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

fn after(generations: usize, law: &str, cells: &[(i64, i64)]) -> Live {
    let Law { rule: Rule::Totalistic(rule), topology } = law.parse().unwrap() else {
        panic!("{law} is of another family")
    };
    (0..generations).fold(cells.iter().copied().collect(), |live, _| next_generation(&live, &rule, topology))
}

#[test]
fn a_blinker_turns() {
    assert_eq!(after(1, "Life", &[(-1, 0), (0, 0), (1, 0)]), Live::from([(0, -1), (0, 0), (0, 1)]));
}

#[test]
fn a_glider_moves_one_cell_diagonally_in_four_generations() {
    assert_eq!(after(4, "Life", &GLIDER), Live::from(GLIDER.map(|(x, y)| (x + 1, y + 1))));
}

#[test]
fn a_lone_cell_survives_only_under_s0() {
    assert_eq!(after(1, "B3/S023", &[(5, -5)]), Live::from([(5, -5)]));
    assert_eq!(after(1, "B3/S23", &[(5, -5)]), Live::new());
}

#[test]
fn a_glider_comes_round_a_torus() {
    assert_eq!(after(32, "Life:T8,8", &GLIDER), Live::from(GLIDER));
}

#[test]
fn a_glider_becomes_a_block_in_a_dead_corner() {
    assert_eq!(after(32, "Life:P8,8", &GLIDER), Live::from([(2, 2), (3, 2), (2, 3), (3, 3)]));
}

#[test]
fn on_the_smallest_torus_a_cell_is_all_eight_of_its_neighbours() {
    assert_eq!(after(1, "B3/S8:T1,1", &[(0, 0)]), Live::from([(0, 0)]));
    assert_eq!(after(1, "B3/S01234567:T1,1", &[(0, 0)]), Live::new());
}
