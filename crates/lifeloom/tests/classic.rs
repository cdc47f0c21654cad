//! The two classic displays, `--plain` and the tweet, follow the reference on a 20 × 20 board.

mod common;

use std::io::{BufRead, BufReader, Read};
use std::process::{Command, Stdio};

use common::Folder;
use lifeloom::{BigUint, Method, Pattern, Settings, Universe};

const TWEET: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/tweet.rs");

fn universe(rows: &[String]) -> Universe {
    assert_eq!(rows.len(), 20);
    assert!(
        rows.iter().all(|row| row.len() == 20 && row.chars().all(|mark| " X".contains(mark))),
        "{rows:?}"
    );
    let cells =
        (-10..).zip(rows).flat_map(|(y, row)| row.match_indices('X').map(move |(x, _)| (x as i64 - 10, y)));
    Universe::new(Pattern::from_cells(cells), "B3/S23:P20,20".parse().unwrap(), BigUint::ZERO).unwrap()
}

fn assert_follows_the_reference(frames: &[Vec<String>]) {
    let first = universe(&frames[0]);
    assert!((140..260).contains(&first.pattern().cells().len()), "a soup is about half full");
    let mut reference = Settings { method: Method::Reference, ..Settings::default() }.start(&first).unwrap();
    for frame in &frames[1..] {
        reference.advance(1).unwrap();
        assert_eq!(universe(frame).pattern(), reference.snapshot().pattern());
    }
}

/// The first frames that a command prints, each `lines` long, and how it ends when its reader goes away.
fn frames(mut command: Command, count: usize, lines: usize) -> (Vec<Vec<String>>, Option<i32>, String) {
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let output: Vec<_> = BufReader::new(child.stdout.take().unwrap())
        .lines()
        .take(count * lines)
        .map(Result::unwrap)
        .collect();
    let mut complaints = String::new();
    child.stderr.take().unwrap().read_to_string(&mut complaints).unwrap();
    (output.chunks(lines).map(<[_]>::to_vec).collect(), child.wait().unwrap().code(), complaints)
}

#[test]
fn a_pipe_gets_the_plain_display_until_it_closes() {
    let folder = Folder::new();
    let (mut shown, status, complaints) = frames(folder.command("--speed 1000 --seed 3"), 60, 21);
    assert_eq!((status, complaints.as_str()), (Some(0), ""));
    assert_eq!(frames(folder.command("play --plain --speed max --seed 3"), 60, 21).0, shown);
    assert!(shown.iter_mut().all(|frame| frame.pop().unwrap().is_empty()));
    assert_follows_the_reference(&shown);
}

#[test]
fn the_plain_display_takes_a_pattern_and_a_size() {
    let (shown, ..) = frames(Folder::new().command("blinker --size 5x3 --speed max"), 2, 4);
    assert_eq!(shown, [["     ", " XXX ", "     ", ""], ["  X  ", "  X  ", "  X  ", ""]]);
}

#[test]
fn the_tweet_fits_and_is_life() {
    assert!(std::fs::metadata(TWEET).unwrap().len() <= 280);
    let folder = Folder::new();
    let compiled = Command::new("rustc").arg(TWEET).arg("-o").arg(folder.path("tweet")).output().unwrap();
    assert!(compiled.status.success(), "{}", String::from_utf8_lossy(&compiled.stderr));

    let run = |count| {
        let (mut shown, ..) = frames(Command::new(folder.path("tweet")), count, 20);
        shown.iter_mut().for_each(|frame| frame[0] = frame[0].strip_prefix("\x1bc").unwrap().into());
        shown
    };
    let shown = run(5);
    assert_follows_the_reference(&shown);
    assert_ne!(run(1)[0], shown[0], "each run has a fresh soup");
}
