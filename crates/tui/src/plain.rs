//! The classic display: `X` and spaces, one generation after another, for ever.

use std::convert::Infallible;
use std::io::{self, Write};
use std::time::Instant;

use lifeloom_core::{Engine, Viewport};

use crate::Speed;

/// Clears the screen and puts the cursor at its top.
const REDRAW: &[u8] = b"\x1b[H\x1b[2J";

/// How to show a pattern plainly.
pub struct Plain {
    /// The cells to show, one to a character.
    pub viewport: Viewport,
    /// How fast.
    pub speed: Speed,
    /// On a terminal each frame replaces the last. Elsewhere an empty line follows it.
    pub is_terminal: bool,
}

impl Plain {
    /// Writes frames until the output or the engine fails.
    pub fn run(&self, engine: &mut dyn Engine, output: &mut dyn Write) -> io::Result<Infallible> {
        let mut due = Instant::now();
        loop {
            let frame = engine.render(&self.viewport);
            let mut text = if self.is_terminal { REDRAW.to_vec() } else { Vec::new() };
            for row in frame.pixels.chunks(frame.width as usize) {
                text.extend(row.iter().map(|&state| if state == 0 { b' ' } else { b'X' }));
                text.push(b'\n');
            }
            text.extend((!self.is_terminal).then_some(b'\n'));
            output.write_all(&text)?;
            output.flush()?;

            engine.advance(1).map_err(io::Error::other)?;
            due = (due + self.speed.interval()).max(Instant::now());
            std::thread::sleep(due.saturating_duration_since(Instant::now()));
        }
    }
}
