//! The viewer in a real pseudo-terminal.

#![cfg(unix)]

mod common;

use std::io::{Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use common::Folder;
use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

/// Only so that a failure ends. Nothing here is timed.
const PATIENCE: Duration = Duration::from_secs(60);

struct Terminal {
    folder: Folder,
    master: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    emulator: vt100::Parser,
    child: Box<dyn Child + Send + Sync>,
    /// The line discipline before the viewer started.
    modes: String,
}

impl Terminal {
    fn start(arguments: &str, no_colour: &str) -> Self {
        let (folder, pty) = (Folder::new(), native_pty_system().openpty(PtySize::default()).unwrap());
        let modes = format!("{:?}", pty.master.get_termios());
        let mut command = CommandBuilder::new(env!("CARGO_BIN_EXE_lifeloom"));
        command.args(arguments.split_whitespace());
        command.cwd(folder.path(""));
        command.env("TERM", "xterm-256color");
        command.env("NO_COLOR", no_colour);
        let child = pty.slave.spawn_command(command).unwrap();
        let (mut reader, (sender, output)) = (pty.master.try_clone_reader().unwrap(), mpsc::channel());
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while reader
                .read(&mut bytes)
                .is_ok_and(|count| count > 0 && sender.send(bytes[..count].to_vec()).is_ok())
            {}
        });
        let (keyboard, emulator) = (pty.master.take_writer().unwrap(), vt100::Parser::new(24, 80, 0));
        Self { folder, master: pty.master, keyboard, output, emulator, child, modes }
    }

    fn send(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    fn until(&mut self, holds: impl Fn(&vt100::Screen) -> bool) -> &mut Self {
        let deadline = Instant::now() + PATIENCE;
        while !holds(self.emulator.screen()) {
            match self.output.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(bytes) if Instant::now() < deadline => self.emulator.process(&bytes),
                _ => panic!("the screen stayed at:\n{}", self.emulator.screen().contents()),
            }
        }
        self
    }

    fn shows(&mut self, text: &str) -> &mut Self {
        self.until(|screen| screen.contents().contains(text))
    }

    fn assert_ends_and_restores(&mut self) {
        self.until(|screen| !screen.alternate_screen() && !screen.hide_cursor());
        assert!(self.child.wait().unwrap().success());
        let screen = self.emulator.screen();
        assert!(screen.mouse_protocol_mode() == vt100::MouseProtocolMode::None && !screen.bracketed_paste());
        assert_eq!(format!("{:?}", self.master.get_termios()), self.modes);
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
    }
}

fn has_colour(screen: &vt100::Screen) -> bool {
    (0..24)
        .any(|row| (0..80).any(|column| screen.cell(row, column).unwrap().fgcolor() != vt100::Color::Default))
}

#[test]
fn without_arguments_a_soup_fills_the_screen_and_runs() {
    let mut terminal = Terminal::start("", "");
    terminal.until(|screen| screen.rows(0, 80).take(22).all(|row| row.contains(['▀', '▄', '█'])));
    terminal.shows("B3/S23  gen 1").send(" ").shows("paused").send("?").shows("follow the pattern");
    terminal.send("x").shows("q quit").send("q").assert_ends_and_restores();
}

#[test]
fn stepping_drawing_with_the_mouse_and_saving() {
    let mut terminal = Terminal::start("play r-pentomino --paused", "");
    terminal.shows("gen 0  pop 5 ").send("...").shows("gen 3  pop 9 ").send(",").shows("gen 2  pop 7 ");
    terminal.send("d\x1b[<0;3;2M\x1b[<32;9;2M\x1b[<0;9;2m").shows("pop 11 ").shows("unsaved");
    terminal.send("\x03").shows("Unsaved drawing").send("sdrawn\r").assert_ends_and_restores();
    let saved = terminal.folder.json("run drawn.rle");
    assert_eq!((saved["population"].as_str(), saved["generation"].as_str()), (Some("11"), Some("2")));
}

#[test]
fn it_survives_a_resize() {
    let mut terminal = Terminal::start("pulsar --paused", "");
    terminal.shows("pop 48");
    for (rows, cols) in [(2, 2), (40, 120)] {
        terminal.emulator.screen_mut().set_size(rows, cols);
        terminal.master.resize(PtySize { rows, cols, ..PtySize::default() }).unwrap();
    }
    terminal.send(".").until(|screen| screen.rows(0, 120).nth(38).unwrap().contains("gen 1  pop 56"));
    terminal.send("q").assert_ends_and_restores();
}

#[test]
fn a_signal_restores_the_terminal_and_rescues_the_drawing() {
    let mut terminal = Terminal::start("block --paused", "");
    terminal.shows("pop 4 ").send("dlllx").shows("pop 5 ").send(".").shows("gen 1  pop 4 ");
    let kill = format!("kill -TERM {}", terminal.child.process_id().unwrap());
    std::process::Command::new("sh").args(["-c", &kill]).status().unwrap();
    terminal.shows("is in lifeloom-unsaved-1.rle").assert_ends_and_restores();
    assert_eq!(terminal.folder.json("run lifeloom-unsaved-1.rle")["population"], "5");
}

#[test]
fn colour_is_used_unless_it_is_declined() {
    for (no_colour, expected) in [("", true), ("1", false)] {
        let mut terminal = Terminal::start("--soup 1000 --seed 1 --paused", no_colour);
        terminal.shows("1:16").until(|screen| screen.contents().matches('⣿').count() > 100);
        assert_eq!(has_colour(terminal.emulator.screen()), expected);
    }
}

#[test]
fn the_plain_display_redraws_in_place() {
    let mut terminal = Terminal::start("blinker --plain --size 3x3", "");
    terminal.until(|screen| screen.contents().trim() == "XXX");
    terminal.until(|screen| screen.contents().split_whitespace().eq(["X"; 3]));
}
