//! Stepping back and undoing give exactly what was there.

use std::ops::ControlFlow;

use lifeloom_core::{BigUint, EngineError, Memory, Pattern, Point, Shape, Soup, Topology, Universe};
use lifeloom_engines::Settings;
use lifeloom_world::{Edit, World};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn soup(law: &str, side: u32) -> Universe {
    let law: lifeloom_core::Law = law.parse().unwrap();
    let pattern =
        Soup { width: side, height: side, density: 0.4, seed: 1 }.pattern(Memory::UNLIMITED).unwrap();
    Universe::new(pattern.shifted(&law.topology.home(side.into(), side.into())), law, BigUint::ZERO).unwrap()
}

fn advance(world: &mut World, by: u64) {
    world.advance(by, &mut |_| ControlFlow::Continue(())).unwrap();
}

fn line(from: (i64, i64), to: (i64, i64), live: bool) -> Edit {
    Edit::line(&Point::new(from.0, from.1), &Point::new(to.0, to.1), live.into(), Topology::INFINITE)
}

fn edit() -> impl Strategy<Value = Edit> {
    let point = || (-40..40i64, -40..40i64);
    prop_oneof![
        8 => (point(), point(), any::<bool>()).prop_map(|(from, to, live)| line(from, to, live)),
        1 => prop::sample::select(vec!["Life", "HighLife", "Maze"]).prop_map(|law| Edit::Law(law.parse().unwrap())),
        1 => Just(Edit::Clear),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_past_is_as_it_was(script in prop::collection::vec((0..6u64, edit()), 1..10), back in 1..30u64) {
        let mut world = World::new(soup("Life", 20), &Settings::default()).unwrap();
        // Each generation as it was left, and the moment before each edit.
        let (mut generations, mut before_edits) = (Vec::new(), Vec::new());
        for (steps, edit) in script {
            for _ in 0..steps {
                generations.push(world.engine().snapshot());
                advance(&mut world, 1);
            }
            before_edits.push((world.engine().snapshot(), world.revision()));
            world.edit(edit, false).unwrap();
        }
        let (present, back) = (world.engine().snapshot(), back.min(generations.len() as u64));

        prop_assert_eq!(world.step_back(back).unwrap(), back > 0);
        prop_assert_eq!(&world.engine().snapshot(), generations.get(generations.len() - back as usize).unwrap_or(&present));
        advance(&mut world, back);
        prop_assert_eq!(world.engine().snapshot(), present);

        while let Some(expected) = before_edits.pop() {
            prop_assert!(world.undo().unwrap());
            prop_assert_eq!((world.engine().snapshot(), world.revision()), expected);
        }
        prop_assert!(!world.undo().unwrap());
    }
}

#[test]
fn a_stroke_is_undone_whole() {
    let mut world = World::new(Universe::default(), &Settings::default()).unwrap();
    world.edit(line((0, 0), (2, 0), true), false).unwrap();
    world.edit(line((0, 5), (4, 7), true), false).unwrap();
    world.edit(line((4, 7), (4, 9), true), true).unwrap();
    assert_eq!(world.engine().population(), 10u32.into());
    world.undo().unwrap();
    assert_eq!(world.engine().snapshot().pattern(), &Pattern::from_cells([(0, 0), (1, 0), (2, 0)]));
}

#[test]
fn an_edit_that_does_not_fit_changes_nothing() {
    let start = soup("Life:P10,10", 10);
    let mut world = World::new(start.clone(), &Settings::default()).unwrap();
    let wide = Shape::from_iter((0..70).map(|x| (x, 0)));
    for edit in [Edit::stamp(&wide, &Point::new(33, 0), 1), Edit::Law("Life:T4,4".parse().unwrap())] {
        assert!(matches!(world.edit(edit, false), Err(EngineError::Misfit(_))));
        assert_eq!((world.engine().snapshot(), world.revision()), (start.clone(), 0));
    }
}

#[test]
fn history_stays_within_its_memory_and_stays_right() {
    let (start, limit) = (soup("Day & Night:T900,900", 900), 2 << 20);
    let mut world =
        World::new(start.clone(), &Settings { memory: Memory::new(limit), ..Settings::default() }).unwrap();
    let mut plain = Settings::default().start(&start).unwrap();
    for _ in 0..200 {
        advance(&mut world, 100);
        assert!(world.history_bytes() as u64 <= limit / 4);
    }
    world.step_back(12_345).unwrap();
    plain.advance(20_000 - 12_345).unwrap();
    assert_eq!(world.engine().snapshot(), plain.snapshot());
}

#[test]
fn the_oldest_edits_are_forgotten_when_they_fill_the_memory() {
    let limit = 1 << 20;
    let mut world =
        World::new(Universe::default(), &Settings { memory: Memory::new(limit), ..Settings::default() })
            .unwrap();
    for stroke in 0..3000 {
        world.edit(line((0, stroke % 50), (40, stroke % 50), stroke % 100 < 50), false).unwrap();
        assert!(world.history_bytes() as u64 <= limit / 4);
    }
    let undone = std::iter::from_fn(|| world.undo().unwrap().then_some(())).count();
    assert!((1..3000).contains(&undone), "{undone}");
    assert_ne!(world.revision(), 0, "the forgotten edits are still in the world");
}

#[test]
fn an_edit_in_the_past_keeps_the_later_ones() {
    let block = |x| Edit::stamp(&Shape::from_iter([(0, 0), (1, 0), (0, 1), (1, 1)]), &Point::new(x, 0), 1);
    let mut world = World::new(Universe::default(), &Settings::default()).unwrap();
    advance(&mut world, 3);
    world.edit(block(0), false).unwrap();
    let only_the_later = world.latest_revision();
    world.step_back(2).unwrap();
    world.edit(block(10), false).unwrap();
    world.edit(block(20), false).unwrap();
    world.undo().unwrap();
    assert_ne!(world.latest_revision(), only_the_later);
    world.go_to_last_edit().unwrap();
    assert_eq!((world.engine().generation(), world.engine().population()), (&3u32.into(), 8u32.into()));
}
