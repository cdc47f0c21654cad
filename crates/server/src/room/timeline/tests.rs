use lifeloom_core::{Pattern, Point, Rule, Universe};
use lifeloom_reference::{Live, next_generation};
use lifeloom_world::Painting;

use super::*;
use crate::protocol::{HexColour, Player};
use crate::room::Pace;
use crate::room::record::Jump;
use crate::room::work::{Edges, Work};

const LAW: &str = "B3/S23:T12,12";

fn at(sequence: u64) -> Position {
    Position { sequence, token: 0 }
}

fn ada() -> Player {
    Player { id: "ada".into(), name: "Ada".to_string().try_into().unwrap(), colour: HexColour([1, 2, 3]) }
}

fn start(cells: &[(i64, i64)]) -> Snapshot {
    let universe =
        Universe::new(Pattern::from_cells(cells.to_vec()), LAW.parse().unwrap(), BigUint::ZERO).unwrap();
    let settings = Settings::new(None, Pace::new(0.5, false).unwrap(), vec!["ada".into()]);
    Snapshot { painting: Painting::plain(universe, [9, 8, 7]), settings }
}

fn live(timeline: &Timeline) -> Live {
    timeline.board.engine().snapshot().pattern().shape_from(&Point::default()).unwrap().iter().collect()
}

/// The plain way keeps the last state of every generation there has been.
#[test]
fn rewinds_give_the_past_and_a_newcomer_gets_the_same() {
    let Law { rule: Rule::Totalistic(rule), topology } = LAW.parse().unwrap() else {
        panic!("the tests use Life")
    };
    for seed in 0..4 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut timeline, mut past, mut log) =
            (Timeline::new(at(0), start(&[]), Memory::UNLIMITED).unwrap(), vec![Live::new()], vec![]);
        for sequence in 1..=6000 {
            let (now, earliest) = (past.len() - 1, usize::try_from(timeline.earliest()).unwrap());
            let event = match random.u32(..1000) {
                0..4 => {
                    let goal = if random.u32(..8) == 0 {
                        earliest
                    } else {
                        random.usize(now.saturating_sub(40).max(earliest)..=now)
                    };
                    past.truncate(goal + 1);
                    Event::Rewind(goal as u64)
                }
                4..100 => {
                    let alive: Vec<_> = (0..20).map(|_| (random.i64(-6..6), random.i64(-6..6))).collect();
                    past[now].extend(&alive);
                    Event::Change(Change::Draw {
                        player: ada(),
                        work: Work::Cells(alive.into_iter().map(|(x, y)| (x, y, 1)).collect()),
                    })
                }
                110..120 => {
                    let generations = random.usize(1..9);
                    (now..now + generations)
                        .for_each(|last| past.push(next_generation(&past[last], &rule, topology)));
                    Event::Change(Change::Leap(generations as u64))
                }
                100..110 => Event::ViewOnly(random.bool()),
                _ => {
                    past.push(next_generation(&past[now], &rule, topology));
                    Event::Change(Change::Advance)
                }
            };
            log.push(event.encode());
            timeline.apply(at(sequence), event).unwrap();
            assert_eq!(live(&timeline), *past.last().unwrap(), "seed {seed}, entry {sequence}");

            if sequence % 500 == 0 {
                let (base, stored) = (timeline.oldest().position, timeline.oldest().snapshot.encode());
                let mut newcomer =
                    Timeline::new(base, Snapshot::decode(&stored).unwrap(), Memory::UNLIMITED).unwrap();
                for later in base.sequence + 1..=sequence {
                    newcomer.apply(at(later), Event::decode(&log[later as usize - 1]).unwrap()).unwrap();
                }
                let places = |timeline: &Timeline| {
                    timeline.checkpoints.iter().map(|kept| kept.position).collect::<Vec<_>>()
                };
                assert_eq!(
                    (newcomer.snapshot(), places(&newcomer)),
                    (timeline.snapshot(), places(&timeline))
                );
            }
        }
        assert!(timeline.oldest().position.sequence > 0, "the log was compacted");
    }
}

#[test]
fn the_window_is_a_thousand_generations_and_rewinds_cannot_keep_a_log_growing() {
    let mut timeline = Timeline::new(at(0), start(&[]), Memory::UNLIMITED).unwrap();
    for sequence in 1..=3100 {
        timeline.apply(at(sequence), Event::Change(Change::Advance)).unwrap();
    }
    assert_eq!(*timeline.earliest(), 2000u32.into());
    for sequence in 3101..20_000 {
        timeline.apply(at(sequence), Event::Rewind(2000)).unwrap();
        assert!(sequence - timeline.oldest().position.sequence <= LONGEST_LOG / GENERATION);
    }
}

#[test]
fn a_jump_arrives_unless_an_edit_came_first_and_a_rewind_leads_back() {
    let (mut far, jump) = (start(&[(3, 3)]), Jump { id: 4, goal: 900, reached: 0, colour: [1, 2, 3] });
    far.painting.universe =
        Universe::new(far.painting.universe.pattern().clone(), LAW.parse().unwrap(), 900u32.into()).unwrap();
    let arrive = Event::Change(Change::Arrive { jump: 4, snapshot: far.encode() });
    let draw = Event::Change(Change::Draw { player: ada(), work: Work::Cells(vec![(1, 1, 1)]) });
    for (events, expected) in [
        (vec![arrive.clone()], vec![(3, 3)]),
        (vec![draw, Event::Progress(jump), arrive.clone()], vec![(0, 0), (1, 1)]),
        (vec![arrive, Event::Rewind(500)], vec![(0, 0)]),
    ] {
        let mut timeline = Timeline::new(at(0), start(&[(0, 0)]), Memory::UNLIMITED).unwrap();
        for (sequence, event) in (1..).zip([Event::Jump(jump)].into_iter().chain(events)) {
            timeline.apply(at(sequence), event).unwrap();
        }
        assert_eq!((live(&timeline), timeline.settings.jump), (Live::from_iter(expected), None));
    }
}

#[test]
fn work_that_meets_a_vast_pattern_does_nothing() {
    let mut vast = start(&[]);
    let blocks = Edges([0, 0, 1 << 30, 1 << 30]).filled();
    vast.painting = Painting::plain(Universe::new(blocks, Law::default(), BigUint::ZERO).unwrap(), [9, 8, 7]);
    let mut timeline = Timeline::new(at(0), vast, Memory::UNLIMITED).unwrap();
    let work = Work::Clear { area: Edges([0, 0, 1, 1]), is_outside: true };
    assert_eq!(timeline.apply(at(1), Event::Change(Change::Draw { player: ada(), work })), Ok(vec![]));
}

#[test]
fn version_1_of_the_stored_formats_opens_and_a_later_one_is_refused() {
    let snapshot = include_bytes!("version-1.snapshot");
    assert_eq!(Snapshot::decode(snapshot), Ok(start(&[(-1, 0), (0, 0), (1, 0)])));
    let draw = |work| Event::Change(Change::Draw { player: ada(), work });
    let (area, jump) = (Edges([0, 0, 1, 2]), Jump { id: 4, goal: 9, reached: 2, colour: [1, 2, 3] });
    for (bytes, event) in [
        (&b"\x01\x00\x00"[..], Event::Change(Change::Advance)),
        (b"\x01\x00\x01\x03ada\x03Ada\x07#010203\x00\x01\x02\x01\x01", draw(Work::Cells(vec![(1, -1, 1)]))),
        (b"\x01\x00\x01\x03ada\x03Ada\x07#010203\x01\x00", draw(Work::Revert(vec![]))),
        (
            b"\x01\x00\x01\x03ada\x03Ada\x07#010203\x02\0\0\x02\x04\x06\x01\x01\x03",
            draw(Work::Move { area, to: (3, -1), mirrored: true, turns: 3 }),
        ),
        (
            b"\x01\x00\x01\x03ada\x03Ada\x07#010203\x03\0\0\x02\x04\0\0\0\0\0\0\xe0\x3f\x07",
            draw(Work::Fill { area, share: 0.5, seed: 7 }),
        ),
        (
            b"\x01\x00\x01\x03ada\x03Ada\x07#010203\x04\0\0\x02\x04\x01",
            draw(Work::Clear { area, is_outside: true }),
        ),
        (b"\x01\x00\x05\x04\x01\x08", Event::Change(Change::Arrive { jump: 4, snapshot: vec![8] })),
        (b"\x01\x07\x04\x09\x02\x01\x02\x03", Event::Jump(jump)),
        (b"\x01\x08\x04\x09\x02\x01\x02\x03", Event::Progress(jump)),
        (b"\x01\x00\x02", Event::Change(Change::Clear)),
        (b"\x01\x00\x03\x04B2/S", Event::Change(Change::Rule("B2/S".into()))),
        (b"\x01\x00\x04\x09", Event::Change(Change::Leap(9))),
        (b"\x01\x01\x07", Event::Rewind(7)),
        (b"\x01\x02\0\0\0\0\0\0\xe0\x3f\x01\x00", Event::Pace(Pace::new(0.5, true).unwrap())),
        (b"\x01\x03\x01", Event::ViewOnly(true)),
        (b"\x01\x04\x03ada\x03Ada\x07#010203", Event::ShutOut(ada())),
        (b"\x01\x05\x03ada", Event::LetIn("ada".into())),
        (b"\x01\x06\x03ada", Event::Owner("ada".into())),
    ] {
        assert_eq!(Event::decode(bytes), Ok(event));
    }
    assert_eq!(Snapshot::decode(&[&[2], &snapshot[1..]].concat()), Err(unreadable()));
    assert_eq!(Event::decode(b"\x02\x00\x00"), Err(unreadable()));
}
