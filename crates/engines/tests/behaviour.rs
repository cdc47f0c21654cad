//! What engines promise beside the right cells: limits, cancelling, sleeping and switching.

use std::ops::ControlFlow;

use lifeloom_core::{BigUint, Block, Engine, EngineError, Law, Memory, Pattern, Point, Rect, Soup, Universe};
use lifeloom_engines::{Method, Settings};

const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

fn universe(law: &str, cells: impl IntoIterator<Item = (i64, i64)>) -> Universe {
    Universe::new(Pattern::from_cells(cells), law.parse().unwrap(), BigUint::ZERO).unwrap()
}

fn soup(law: &str, side: u32) -> Universe {
    let law: Law = law.parse().unwrap();
    let soup = Soup { width: side, height: side, density: 0.5, seed: 1 }.pattern(Memory::UNLIMITED).unwrap();
    Universe::new(soup.shifted(&law.topology.home(side.into(), side.into())), law, BigUint::ZERO).unwrap()
}

fn start(method: Method, bytes: u64, universe: &Universe) -> Box<dyn Engine> {
    Settings { method, memory: Memory::new(bytes), ..Settings::default() }.start(universe).unwrap()
}

fn future(universe: &Universe, generations: &BigUint) -> Universe {
    let mut engine = start(Method::Tiles, u64::MAX, universe);
    engine.advance_watched(generations, &mut |_| ControlFlow::Continue(())).unwrap();
    engine.snapshot()
}

#[test]
fn distant_gliders_take_the_memory_of_two_gliders() {
    let pair = |travelled: i64| {
        [0, 1_000_000_000]
            .into_iter()
            .flat_map(move |gap| GLIDER.map(|(x, y)| (x + gap + travelled, y - gap + travelled)))
    };
    let mut engine = start(Method::Auto, 200_000, &universe("Life", pair(0)));
    engine.advance(40_000).unwrap();
    assert_eq!(engine.snapshot().pattern(), &Pattern::from_cells(pair(10_000)));
}

#[test]
fn ash_of_period_two_takes_no_time() {
    let blinker = universe("Life", [(0, 0), (1, 0), (2, 0)]);
    let odd = BigUint::from(10u32).pow(40) + 1u32;
    let mut engine = start(Method::Auto, u64::MAX, &blinker);
    engine.advance_watched(&odd, &mut |_| ControlFlow::Continue(())).unwrap();
    assert_eq!(engine.generation(), &odd);
    assert_eq!(engine.snapshot().pattern(), &Pattern::from_cells([(1, -1), (1, 0), (1, 1)]));
}

#[test]
fn auto_leaves_dense_when_a_soup_settles() {
    let soup = soup("Life:T700,700", 700);
    let mut engine = start(Method::Auto, u64::MAX, &soup);
    assert_eq!(engine.name(), "dense");
    engine.advance(12_001).unwrap();
    assert_eq!(engine.name(), "tiles");
    assert_eq!(engine.snapshot(), future(&soup, &12_001u32.into()));
}

#[test]
fn auto_goes_dense_when_a_pattern_explodes() {
    let sparks = universe(
        "Seeds:T900,900",
        [(-400, -400), (400, 400)].into_iter().flat_map(|(dx, dy)| GLIDER.map(|(x, y)| (x + dx, y + dy))),
    );
    let mut engine = start(Method::Auto, u64::MAX, &sparks);
    assert_eq!(engine.name(), "tiles");
    engine.advance(3001).unwrap();
    assert_eq!(engine.name(), "dense");
    assert_eq!(engine.snapshot(), future(&sparks, &3001u32.into()));
}

#[test]
fn auto_takes_a_distant_edit_without_a_bitmap_that_reaches_it() {
    let mut engine = start(Method::Auto, 10 << 20, &soup("Life", 500));
    let before = engine.population();
    engine.write(&Point::new(1i64 << 40, 1i64 << 40), &Block::FULL, &[Block::FULL]).unwrap();
    assert_eq!(engine.population(), before + 1024u32);
}

#[test]
fn running_out_of_memory_leaves_a_whole_generation() {
    let seed = soup("B2/S", 8);
    for method in Method::ALL {
        let mut engine = start(method, 1 << 20, &seed);
        let error = engine.advance(1_000_000).unwrap_err();
        assert_eq!(error.to_string(), "the pattern is too large for the memory limit of 1.0 MiB");
        assert!(engine.generation() > &BigUint::from(10u32), "{method}");
        assert_eq!(engine.snapshot(), future(&seed, engine.generation()), "{method}");
        assert_eq!(engine.advance(500), Err(error), "{method} must keep its limit after a failure");
    }
}

#[test]
fn a_cancelled_advance_leaves_a_whole_generation() {
    let glider = universe("Life", GLIDER);
    for method in Method::ALL {
        let mut engine = start(method, u64::MAX, &glider);
        let mut stop_once_started =
            |at: &BigUint| if at.bits() > 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        assert_eq!(
            engine.advance_watched(&(BigUint::from(1u32) << 70), &mut stop_once_started),
            Err(EngineError::Cancelled)
        );
        assert_eq!(engine.snapshot(), future(&glider, engine.generation()), "{method}");
    }
}

#[test]
fn an_edit_past_the_edge_is_refused_whole() {
    let glider = universe("Life:T8,8", GLIDER);
    for method in [Method::Auto, Method::Dense, Method::Tiles, Method::Reference] {
        let mut engine = start(method, u64::MAX, &glider);
        let line = Block::filled(Rect::new(0, 0, 5, 1));
        let refusal = engine.write(&Point::new(0, 0), &Block::FULL, &[line]);
        assert!(matches!(refusal, Err(EngineError::Misfit(_))));
        assert_eq!(engine.snapshot(), glider);
    }
}

#[test]
fn periods_are_skipped_on_boards_and_under_long_ranges() {
    let far = BigUint::from(10u32).pow(30);
    let after = |start: &Universe, generations: &BigUint| {
        let mut engine = self::start(Method::Auto, u64::MAX, start);
        engine.advance_watched(generations, &mut |_| ControlFlow::Continue(())).unwrap();
        assert_eq!(engine.generation(), generations);
        engine.snapshot().pattern().clone()
    };
    // A glider is home again after 4 × 70 generations.
    let on_torus = universe("Life:T70,70", GLIDER);
    assert_eq!(after(&on_torus, &(&far * 280u32 + 13u32)), *future(&on_torus, &13u32.into()).pattern());

    let along_tube = Point::new(lifeloom_core::BigInt::from(&far * 20u32), 0);
    assert_eq!(
        after(&universe("Life:T0,20", GLIDER), &(&far * 80u32)),
        Pattern::from_cells(GLIDER).shifted(&along_tube)
    );

    // Dean Hickerson's jitterbug moves 4 cells in 40 generations.
    let rows = [".OOOO..", "O....O.", "O....OO", "OO..OOO", "OOOOOOO", ".OOOO..", ".OOOO..", ".OOOO.."];
    let cells = (0..).zip(rows).flat_map(|(y, row)| row.match_indices('O').map(move |(x, _)| (x as i64, y)));
    let bug = universe("R4,C0,M1,S24..38,B22..31,NM", cells);
    let moved = Point::new(lifeloom_core::BigInt::from(&far * 4u32), 0);
    assert_eq!(after(&bug, &(&far * 40u32 + 407u32)), after(&bug, &407u32.into()).shifted(&moved));

    for law in ["Life:T48,40", "Life:K48*,40", "B36/S23:P60,60", "345/2/4:T20,20", "B01/S2:T16,16"] {
        let (soup, generations) = (soup(law, 16), BigUint::from(300_007u32));
        assert_eq!(after(&soup, &generations), *future(&soup, &generations).pattern(), "{law}");
    }
}
