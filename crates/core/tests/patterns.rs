//! A pattern holds exactly the cells that it was given.

use std::collections::BTreeMap;

use lifeloom_core::{BigInt, Block, MAX_OFFSET, Memory, Pattern, PatternBuilder, Point, Rect, Run, Soup};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn runs(pattern: &Pattern) -> Vec<Run> {
    let (dx, dy) = pattern.origin().offset_from(&Point::default()).unwrap();
    let mut runs = Vec::new();
    let collect = |run: Run| {
        runs.push(Run { x: run.x + dx, y: run.y + dy, ..run });
        Ok::<(), ()>(())
    };
    pattern.for_each_run(collect).unwrap();
    runs
}

fn coordinate() -> impl Strategy<Value = i64> {
    prop_oneof![4 => -70..70i64, 1 => -MAX_OFFSET..MAX_OFFSET - 100]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn rows_in_any_number_of_states_come_back(
        states in prop::sample::select(vec![2u16, 3, 17, 256]),
        rows in prop::collection::btree_map(coordinate(), (coordinate(), prop::collection::vec(any::<u8>(), 0..90)), 0..8),
    ) {
        let mut builder = PatternBuilder::new(states, Memory::UNLIMITED);
        let mut expected = BTreeMap::new();
        for (&y, (x, row)) in rows.iter().rev() {
            let row: Vec<u8> = row.iter().map(|&state| (u16::from(state) % states) as u8).collect();
            builder.add_row(*x, y, &row).unwrap();
            expected.extend((*x..).zip(row).filter(|cell| cell.1 != 0).map(|(x, state)| ((y, x), state)));
        }
        let pattern = builder.finish();

        let runs = runs(&pattern);
        let cells = runs.iter().flat_map(|run| (run.x..run.x + run.length).map(|x| ((run.y, x), run.state)));
        prop_assert_eq!(Vec::from_iter(cells), Vec::from_iter(expected.clone()));
        let joinable = |[a, b]: &[Run; 2]| (a.x + a.length, a.y, a.state) == (b.x, b.y, b.state);
        prop_assert!(!runs.array_windows().any(joinable));
        prop_assert_eq!(pattern.population(), expected.len().into());
        let around = expected.keys().fold(Rect::EMPTY, |all, &(y, x)| all.union(Rect::new(x, y, 1, 1)));
        prop_assert_eq!(pattern.bounds(), around.bounds_from(&Point::default()));
    }

    #[test]
    fn a_block_lands_anywhere(x in coordinate(), y in coordinate(), rows: [u32; 32]) {
        let mut builder = PatternBuilder::new(2, Memory::UNLIMITED);
        builder.add_block(x, y, &[Block(rows)]).unwrap();
        prop_assert_eq!(builder.finish(), Pattern::from_cells(Block(rows).cells()).shifted(&Point::new(x, y)));
    }
}

#[test]
fn positions_have_no_limit() {
    let far = BigInt::from(1) << 200u32;
    let pattern = Pattern::from_cells([(0, 0), (3, -1)]).shifted(&Point::new(far.clone(), 0));
    assert_eq!(pattern.cells(), [Point::new(&far + 3, -1), Point::new(far, 0)]);
    assert_ne!(pattern, Pattern::from_cells([(0, 0), (3, -1)]));
}

#[test]
fn repeated_leaves_count_each_time() {
    let solid = Soup { width: 320, height: 100, density: 1.0, seed: 0 }.pattern(Memory::UNLIMITED).unwrap();
    assert_eq!(solid.population(), 32_000u32.into());
    assert_eq!(solid.block_count(), 40u32.into());
    assert_eq!(solid.blocks().count(), 40);
}

#[test]
fn soups_have_their_density_and_follow_their_seed() {
    let soup =
        |density, seed| Soup { width: 500, height: 200, density, seed }.pattern(Memory::UNLIMITED).unwrap();
    for density in [0.0, 0.01, 0.375, 0.5, 0.9] {
        let population = u32::try_from(soup(density, 1).population()).unwrap();
        assert!((f64::from(population) / 1e5 - density).abs() < 0.005, "{population} at {density}");
    }
    assert_eq!(soup(0.5, 1).population(), 49_842u32.into(), "a seed must always give the same soup");
    assert_ne!(soup(0.5, 1), soup(0.5, 2));
}

#[test]
fn a_soup_past_the_memory_limit_is_refused_before_it_is_made() {
    let soup = Soup { width: u32::MAX, height: u32::MAX, density: 0.5, seed: 0 };
    assert_eq!(soup.pattern(Memory::new(1 << 40)).unwrap_err().limit, 1 << 40);
}
