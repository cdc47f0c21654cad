//! The colour layer against a plain map from cells to colours.

use std::collections::HashMap;

use lifeloom_core::{Colour, Law, Pattern, Point, Rect, Rule, Universe};
use lifeloom_engines::Settings;
use lifeloom_world::{Colours, Edit, Painted, Painting};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

type Plain = HashMap<(i64, i64), Colour>;

fn next_generation(cells: &Plain, law: &Law) -> Plain {
    let Rule::Totalistic(rule) = &law.rule else { panic!("colours need a totalistic rule") };
    let next = lifeloom_reference::next_generation(&cells.keys().copied().collect(), rule, law.topology);
    let mean = |(x, y)| {
        let around = Rect::new(x - 1, y - 1, 3, 3).squares(1).filter_map(|cell| law.topology.locate(cell));
        let parents: Vec<_> = around.filter_map(|cell| cells.get(&cell)).collect();
        let sum = |channel: usize| parents.iter().map(|colour| f64::from(colour[channel])).sum::<f64>();
        [0, 1, 2].map(|channel| (sum(channel) / parents.len() as f64).round() as u8)
    };
    next.into_iter().map(|cell| (cell, cells.get(&cell).copied().unwrap_or_else(|| mean(cell)))).collect()
}

fn empty(law: &Law) -> Painted {
    let universe = Universe::new(Pattern::default(), law.clone(), 0u32.into()).unwrap();
    Painted::new(&Painting::plain(universe, [0; 3]), &Settings::default()).unwrap()
}

fn cells(cells: impl IntoIterator<Item = (i64, i64)>, live: bool) -> Edit {
    Edit::Cells { at: Point::default(), shape: cells.into_iter().collect(), state: live.into() }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_newborn_has_the_mean_colour_of_its_parents(
        rule in prop::sample::select(vec!["B3/S23", "B2/S", "B1357/S1357"]),
        board in prop::sample::select(vec!["", ":P40,20", ":T64,64", ":T37,5", ":T1,2", ":T0,33"]),
        strokes in prop::collection::vec(
            (-40..40i64, -40..40i64, prop::collection::vec((0..6i64, 0..6i64), 0..30), any::<Colour>(), prop::bool::weighted(0.8), 0..4),
            1..8,
        ),
    ) {
        let law: Law = format!("{rule}{board}").parse().unwrap();
        let (mut painted, mut plain) = (empty(&law), Plain::new());
        for (left, top, stroke, colour, live, steps) in strokes {
            let stroke: Vec<_> = stroke.iter().filter_map(|(x, y)| law.topology.locate((left + x, top + y))).collect();
            painted.edit(&cells(stroke.clone(), live), colour).unwrap();
            plain.retain(|cell, _| !stroke.contains(cell));
            plain.extend(stroke.into_iter().filter(|_| live).map(|cell| (cell, colour)));
            if steps == 2 {
                painted = Painted::new(&painted.snapshot(), &Settings::default()).unwrap();
            }
            for _ in 0..steps {
                painted.step().unwrap();
                plain = next_generation(&plain, &law);
            }
            prop_assert_eq!(painted.snapshot().colours.unwrap().len(), plain.len());
            for (&cell, &colour) in &plain {
                prop_assert_eq!(painted.colours().unwrap().at(cell), Some(colour));
            }
        }
    }
}

#[test]
fn colours_are_dropped_past_their_limit_until_the_board_is_cleared() {
    let mut painted = empty(&Law::default());
    let scattered = |count: usize| cells((0..count as i64).map(|index| (32 * index, 0)), true);
    painted.edit(&scattered(Colours::MAX_SQUARES), [1, 2, 3]).unwrap();
    assert_eq!(painted.colours().unwrap().at((32, 0)), Some([1, 2, 3]));
    painted.edit(&scattered(Colours::MAX_SQUARES + 1), [1, 2, 3]).unwrap();
    painted.step().unwrap();
    assert_eq!(painted.snapshot().colours, None);
    painted.edit(&Edit::Clear, [0; 3]).unwrap();
    assert_eq!(painted.snapshot().colours, Some(vec![]));
}

#[test]
fn edits_ever_further_out_take_memory_by_their_number() {
    let mut painted = empty(&Law::default());
    painted.edit(&cells(Rect::new(0, 0, 300, 300).squares(1), true), [0; 3]).unwrap();
    let mut painted = Painted::new(&painted.snapshot(), &Settings::default()).unwrap();
    assert_eq!(painted.engine().name(), "dense");
    painted.edit(&cells((0..40).map(|step| (0, (300.0 * 1.3f64.powi(step)) as i64)), true), [0; 3]).unwrap();
    assert!(painted.bytes() < 2 << 20, "{}", painted.bytes());
}
