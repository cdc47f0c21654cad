//! Every engine, on every instruction set that this machine has, gives the reference's cells.

mod families;

use std::num::NonZeroUsize;
use std::ops::ControlFlow;

use lifeloom_core::{
    BigInt, BigUint, Block, Edges, Engine, Fate, Law, Memory, Pattern, Point, Rect, Rule, Soup, Topology,
    Totalistic, Universe, Viewport,
};
use lifeloom_engines::{InstructionSet, Method, Settings, Threads};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

const TUNED: [Method; 5] = [Method::Dense, Method::Tiles, Method::Auto, Method::HashLife, Method::Streams];

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Default::default()
    }
}

fn reference(universe: &Universe) -> Box<dyn Engine> {
    Settings { method: Method::Reference, ..Settings::default() }.start(universe).unwrap()
}

/// Each tuned engine on each instruction set, with a label for messages.
fn tuned(universe: &Universe, threads: usize) -> Vec<(String, Box<dyn Engine>)> {
    let threads = Threads::at_most(NonZeroUsize::new(threads).unwrap());
    let mut engines = Vec::new();
    for instructions in InstructionSet::available() {
        let is_plane = universe.law().topology == Topology::INFINITE;
        let methods = match &universe.law().rule {
            Rule::Larger(_) => &[Method::Auto],
            Rule::Totalistic(_) if is_plane => &TUNED[..],
            _ if is_plane => &TUNED[..4],
            _ => &TUNED[..3],
        };
        for &method in methods {
            let settings = Settings { method, instructions, threads: threads.clone(), ..Settings::default() };
            engines.push((format!("{method} on {instructions}"), settings.start(universe).unwrap()));
        }
    }
    engines
}

fn rule() -> impl Strategy<Value = Rule> {
    let fate = || select(vec![Fate::Deadly, Fate::Fragile, Fate::Perfect, Fate::Flipping]);
    let any_table =
        prop::array::uniform9(fate()).prop_filter_map("B0", Totalistic::new).prop_map(Rule::Totalistic);
    prop_oneof![1 => Just(Rule::LIFE), 1 => select(Vec::from_iter(Rule::named().map(|named| named.1).filter(|rule| matches!(rule, Rule::Totalistic(_))))), 2 => any_table]
}

fn topology(side: impl Strategy<Value = u64> + Clone) -> impl Strategy<Value = Topology> {
    let edges = select(vec![Edges::Dead, Edges::Joined]);
    let board = (edges, side.clone(), side).prop_map(|(edges, w, h)| Topology::new(edges, w, h).unwrap());
    prop_oneof![1 => Just(Topology::INFINITE), 4 => board]
}

/// Patches of soup anywhere on the board: they wrap round, so that edges and corners get their share.
fn universe(
    board: impl Strategy<Value = Topology>,
    spread: i64,
    patches: usize,
) -> impl Strategy<Value = Universe> {
    let patch = (-spread..spread, -spread..spread, 1..30u32, 1..30u32, 0.1..0.9, any::<u64>());
    (rule(), board, prop::collection::vec(patch, 1..=patches)).prop_map(|(rule, topology, patches)| {
        let area = topology.area();
        let torus = Topology::new(
            Edges::Joined,
            topology.width().unwrap_or(0) as u64,
            topology.height().unwrap_or(0) as u64,
        );
        let corner = (topology.width().map_or(0, |_| area.left), topology.height().map_or(0, |_| area.top));
        let cells = patches.into_iter().flat_map(|(left, top, width, height, density, seed)| {
            let soup = Soup { width, height, density, seed }.pattern(Memory::UNLIMITED).unwrap();
            let from = Point::new(-left - corner.0, -top - corner.1);
            soup.cells().into_iter().map(move |cell| cell.offset_from(&from).unwrap())
        });
        let pattern = Pattern::from_cells(cells.filter_map(|cell| torus.unwrap().locate(cell)));
        Universe::new(pattern, Law { rule, topology }, 7u32.into()).unwrap()
    })
}

fn small_universe() -> impl Strategy<Value = Universe> {
    let side = prop_oneof![1 => Just(0u64), 3 => 1..12u64, 5 => 12..210u64, 1 => Just(1_000_000_007u64)];
    universe(topology(side), 60, 3)
}

fn assert_same(label: &str, engine: &dyn Engine, expected: &Universe) {
    let law = expected.law();
    assert_eq!(&engine.snapshot(), expected, "{label}, {law}");
    assert_eq!(engine.population(), expected.pattern().population(), "{label}, {law}");
    assert_eq!(engine.bounds(), expected.pattern().bounds(), "{label}, {law}");
}

/// Advances every tuned engine by each of `steps`, and compares it with `oracle` each time.
fn assert_same_future(start: &Universe, mut oracle: Box<dyn Engine>, steps: &[u64], threads: usize) {
    let mut engines = tuned(start, threads);
    for &generations in steps {
        oracle.advance(generations).unwrap();
        let expected = oracle.snapshot();
        for (label, engine) in &mut engines {
            engine.advance(generations).unwrap();
            assert_same(label, engine.as_ref(), &expected);
        }
    }
}

/// Dense boards of more than about 2^31 cells are left to the other engines.
fn fits_a_bitmap(universe: &Universe) -> bool {
    let board = universe.law().topology;
    board.width().max(board.height()).is_none_or(|side| side < 50_000)
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn any_rule_on_any_board(start in small_universe().prop_filter("bitmap", fits_a_bitmap), steps in prop::collection::vec(0..14u64, 1..4)) {
        assert_same_future(&start, reference(&start), &steps, 1);
    }

    #[test]
    fn edits_between_steps(
        start in small_universe().prop_filter("bitmap", fits_a_bitmap),
        edits in prop::collection::vec((-120..120i64, -120..120i64, any::<[[u32; 32]; 2]>(), 0..9u64), 1..4),
    ) {
        let (mut oracle, mut engines) = (reference(&start), tuned(&start, 1));
        for (x, y, [mask, cells], generations) in edits {
            let on_board = Block::filled(start.law().topology.area().shifted(-x, -y));
            let (corner, cells) = (Point::new(x, y), Block(cells) & on_board);
            let edit = |engine: &mut dyn Engine| {
                engine.write(&corner, &Block(mask), &[cells]).unwrap();
                let mut read = [Block::EMPTY];
                engine.read(&corner, &mut read);
                assert_eq!(read[0] & Block(mask), cells & Block(mask));
                engine.advance(generations).unwrap();
            };
            edit(oracle.as_mut());
            let expected = oracle.snapshot();
            for (label, engine) in &mut engines {
                edit(engine.as_mut());
                assert_same(label, engine.as_ref(), &expected);
            }
        }
    }

    #[test]
    fn viewports_show_the_share_of_live_cells(
        start in universe(Just(Topology::INFINITE), 60, 3),
        (x, y, shrink, width, height) in (-150..50i64, -150..50i64, 0..8u32, 0..70u32, 0..70u32),
    ) {
        let viewport = Viewport { corner: Point::new(x, y), shrink, width, height };
        let mut counts = vec![0u32; (width * height) as usize];
        for cell in start.pattern().cells() {
            let (dx, dy) = cell.offset_from(&viewport.corner).unwrap();
            if Rect::new(0, 0, width.into(), height.into()).contains(Rect::new(dx >> shrink, dy >> shrink, 1, 1)) {
                counts[((dy >> shrink) * i64::from(width) + (dx >> shrink)) as usize] += 1;
            }
        }
        let shade = |count: u32| if shrink == 0 { count } else { (count * 255).div_ceil(1 << (2 * shrink)) } as u8;
        let expected: Vec<u8> = counts.into_iter().map(shade).collect();
        for method in Method::ALL {
            let engine = Settings { method, ..Settings::default() }.start(&start).unwrap();
            if shrink < 6 || ![Method::HashLife, Method::Streams].contains(&method) {
                prop_assert_eq!(&engine.render(&viewport).pixels, &expected, "{}", method);
            }
        }
    }

    #[test]
    fn boards_and_positions_of_any_size(start in small_universe(), far in 0..300u32, generations in 0..20u64) {
        let board = start.law().topology;
        let shift = |side: Option<i64>| if side.is_some() { BigInt::ZERO } else { BigInt::from(-3) << far };
        let pattern = start.pattern().shifted(&Point::new(shift(board.width()), shift(board.height())));
        let start = Universe::new(pattern, start.law().clone(), BigUint::from(1u32) << far).unwrap();
        let mut oracle = reference(&start);
        oracle.advance(generations).unwrap();
        for method in [Method::Auto, Method::Tiles] {
            let mut engine = Settings { method, ..Settings::default() }.start(&start).unwrap();
            engine.advance_watched(&generations.into(), &mut |_| ControlFlow::Continue(())).unwrap();
            assert_same(method.name(), engine.as_ref(), &oracle.snapshot());
        }
    }
}

proptest! {
    #![proptest_config(config(12))]

    /// Long enough for tiles to fall asleep and be woken, and for whole passes of the dense engine.
    #[test]
    fn long_runs_of_life(start in universe(topology(20..150u64), 60, 3), steps in prop::collection::vec(90..250u64, 3)) {
        let law = Law { rule: Rule::LIFE, ..start.law().clone() };
        let start = Universe::new(start.pattern().clone(), law, BigUint::ZERO).unwrap();
        assert_same_future(&start, reference(&start), &steps, 1);
    }

    /// Large enough for several dense windows, and for both engines to share out their work.
    #[test]
    fn any_number_of_threads(start in universe(topology(2100..2900u64), 1400, 400), threads in 1..6usize) {
        assert_same_future(&start, reference(&start), &[5], threads);
    }
}

/// Past the size that the reference can follow, engines that it has vouched for vouch for each other.
#[test]
fn full_boards_on_several_threads() {
    for (law, threads) in [("Life", 2), ("Life:T2211,1301", 3), ("Day & Night:P2211,1301", 4)] {
        let law: Law = law.parse().unwrap();
        let soup =
            Soup { width: 2211, height: 1301, density: 0.5, seed: 1 }.pattern(Memory::UNLIMITED).unwrap();
        let start = Universe::new(soup.shifted(&law.topology.home(2211, 1301)), law, BigUint::ZERO).unwrap();
        let alone = Settings {
            method: Method::Tiles,
            threads: Threads::at_most(NonZeroUsize::MIN),
            ..Settings::default()
        };
        assert_same_future(&start, alone.start(&start).unwrap(), &[75], threads);
    }
}
