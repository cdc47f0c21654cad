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

type Cells = BTreeMap<(i64, i64), u8>;

fn built(cells: impl IntoIterator<Item = ((i64, i64), u8)>) -> Pattern {
    let mut builder = PatternBuilder::new(8, Memory::UNLIMITED);
    cells.into_iter().for_each(|((x, y), state)| builder.add_row(x, y, &[state]).unwrap());
    builder.finish()
}

fn listed(pattern: &Pattern) -> Cells {
    runs(pattern)
        .iter()
        .flat_map(|run| (run.x..run.x + run.length).map(|x| ((x, run.y), run.state)))
        .collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn algebra_on_trees_is_algebra_on_cells(
        [a, b] in prop::array::uniform2(prop::collection::btree_map((-40..40i64, prop_oneof![-3..3i64, -5000..5000i64]), 1..8u8, 0..90)),
        (dx, dy, width, height) in (-50..50i64, -50..50i64, 1..130i64, 1..130i64),
    ) {
        // The second tree is out of line with the first.
        let (one, other) = (built(a.clone()), built(b.iter().map(|(&(x, y), &state)| ((x - dx, y - dy), state))).shifted(&Point::new(dx, dy)));
        let kept = |cells: &Cells, keep: &dyn Fn(&(i64, i64)) -> bool| Cells::from_iter(cells.clone().into_iter().filter(|cell| keep(&cell.0)));
        let (only_a, only_b) = (kept(&a, &|cell| !b.contains_key(cell)), kept(&b, &|cell| !a.contains_key(cell)));
        prop_assert_eq!(listed(&one.union(&other)), Cells::from_iter(a.clone().into_iter().chain(b.clone())));
        prop_assert_eq!(listed(&one.intersection(&other)), kept(&a, &|cell| b.contains_key(cell)));
        prop_assert_eq!(listed(&one.difference(&other)), only_a.clone());
        prop_assert_eq!(listed(&one.symmetric_difference(&other)), Cells::from_iter(only_a.into_iter().chain(only_b)));
        prop_assert_eq!((one == other, other == built(b.clone())), (a == b, true));

        let area = Rect::new(dx, dy, width, height);
        let within = one.within(&area.bounds_from(&Point::default()).unwrap());
        prop_assert_eq!(listed(&within), kept(&a, &|&(x, y)| area.contains(Rect::new(x, y, 1, 1))));
        let turned = other.oriented(lifeloom_core::Orientation { mirrored: true, turns: 1 });
        prop_assert_eq!(listed(&turned), Cells::from_iter(b.iter().map(|(&(x, y), &state)| ((-y, -x), state))));
    }
}

#[test]
fn a_vast_box_is_cut_and_compared_at_once() {
    let side = BigInt::from(3) << 200u32;
    let square = |left: BigInt| {
        Pattern::filled(&lifeloom_core::Bounds {
            right: &left + &side - 1,
            left,
            top: 1.into(),
            bottom: side.clone(),
        })
    };
    let rest = square(0.into()).difference(&square(5.into()));
    assert_eq!(BigInt::from(rest.population()), &side * 5);
    assert_eq!(square(0.into()).shifted(&Point::new(5, 0)), square(5.into()));
}
