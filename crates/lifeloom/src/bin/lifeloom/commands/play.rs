//! `lifeloom play`: the viewer, or the plain display.

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::atomic::AtomicBool;

use clap::Args;
use lifeloom::{
    BigUint, Document, EngineError, Law, Memory, Point, Settings, Topology, Universe, Viewport, printable,
};
use lifeloom_tui::{Ending, Files, Plain, Speed, Viewer};

use crate::engine_options::EngineOptions;
use crate::failure::{Failure, is_dash};
use crate::input::Input;
use crate::output::PatternOutput;
use crate::rule_options::Folders;
use crate::values;

const CLASSIC_SIZE: (u32, u32) = (20, 20);
const LARGEST_PLAIN_SIDE: u32 = 4096;
const VIEWER_SPEED: u64 = 15;

#[derive(Args)]
pub struct Play {
    /// The classic display: X and spaces, for ever. It is also what a pipe or a file gets
    #[arg(long)]
    plain: bool,

    /// The size of the plain display, or of the first soup [default: 20x20, or the terminal's]
    #[arg(long, value_name = "WxH", value_parser = values::size)]
    size: Option<(u32, u32)>,

    /// Generations a second, or max [default: 15, or 1 if plain]
    #[arg(long, value_name = "N")]
    speed: Option<Speed>,

    /// Start the viewer paused
    #[arg(long, conflicts_with = "plain")]
    paused: bool,

    #[command(flatten)]
    input: Input,

    #[command(flatten)]
    engine: EngineOptions,
}

impl Play {
    pub fn execute(self) -> Result<(), Failure> {
        let settings = self.engine.settings();
        let is_terminal =
            io::stdout().is_terminal() && std::env::var_os("TERM").is_none_or(|name| name != "dumb");
        if self.plain || !is_terminal {
            self.show_plainly(&settings, is_terminal)
        } else {
            self.view(settings)
        }
    }

    /// The size of the board, if the rule has one with four edges.
    fn board_size(&self) -> Result<Option<(u32, u32)>, Failure> {
        Ok(self.input.law()?.and_then(|law| size_of_board(law.topology)))
    }

    fn view(mut self, settings: Settings) -> Result<(), Failure> {
        if !self.input.is_given() {
            self.input.soup = Some(self.size.or(self.board_size()?).map_or_else(Viewer::screenful, Ok)?);
        }
        let (document, _) = self.input.load(settings.memory)?;
        let (speed, files) = (
            self.speed.unwrap_or(Speed::per_second(VIEWER_SPEED)),
            Box::new(Disk(settings.memory, self.input.folders.clone())),
        );
        let rule_folders = self.input.rule_folders();
        let ending = Viewer { document, settings, speed, paused: self.paused, files, rule_folders }.run();
        if let Ending::Rescued(path) = ending.map_err(|error| failed(error).within("the viewer"))? {
            let _ = writeln!(
                io::stderr(),
                "The unsaved drawing is in {}",
                printable(&path.display().to_string())
            );
        }
        Ok(())
    }

    fn show_plainly(mut self, settings: &Settings, is_terminal: bool) -> Result<(), Failure> {
        if !self.input.is_given() {
            let (width, height) = self.board_size()?.or(self.size).unwrap_or(CLASSIC_SIZE);
            let rule = self.input.rule.get_or_insert_with(|| Law::default().to_string());
            if !rule.contains(':') {
                *rule += &format!(":P{width},{height}");
            }
            self.input.soup = Some((width, height));
        }
        let universe = self.input.load(settings.memory)?.0.universe;
        let plain = Plain {
            viewport: self.window(&universe)?,
            speed: self.speed.unwrap_or(Speed::per_second(1)),
            is_terminal,
        };
        let Err(error) = plain.run(settings.start(&universe)?.as_mut(), &mut io::stdout().lock());
        Err(failed(error))
    }

    /// The board, or else a window around the pattern.
    fn window(&self, universe: &Universe) -> Result<Viewport, Failure> {
        let (cells, board) =
            (universe.pattern().bounds().unwrap_or_default(), size_of_board(universe.law().topology));
        let around = |cells: BigUint, least: u32| u32::try_from(cells + 2u32).unwrap_or(u32::MAX).max(least);
        let fitting = (around(cells.width(), CLASSIC_SIZE.0), around(cells.height(), CLASSIC_SIZE.1));
        let (width, height) = self.size.or(board).unwrap_or(fitting);
        if width.max(height) > LARGEST_PLAIN_SIDE {
            let problem =
                format!("the plain display would pass its limit of {LARGEST_PLAIN_SIDE} cells a side");
            return Err(Failure::new(
                problem,
                "show the middle of the pattern with --size, such as --size 80x24",
            ));
        }
        let centre = if board == Some((width, height)) { Point::default() } else { cells.centre() };
        Ok(Viewport {
            corner: centre.shifted(-i64::from(width / 2), -i64::from(height / 2)),
            shrink: 0,
            width,
            height,
        })
    }
}

/// A display fails because of its output, or else because of its engine.
fn failed(error: io::Error) -> Failure {
    error.downcast::<EngineError>().map_or_else(Failure::from, Failure::from)
}

fn size_of_board(board: Topology) -> Option<(u32, u32)> {
    let side = |cells: i64| u32::try_from(cells).unwrap_or(u32::MAX);
    board.width().map(side).zip(board.height().map(side))
}

/// The viewer's way to files, which is the command line's.
struct Disk(Memory, Folders);

impl Files for Disk {
    fn open(&self, input: &str) -> Result<Document, String> {
        refuse_dash(Path::new(input))?;
        Input::named(input, self.1.clone())
            .load(self.0)
            .map(|loaded| loaded.0)
            .map_err(|failure| failure.to_string())
    }

    fn save(&self, path: &Path, document: &Document) -> Result<(), String> {
        refuse_dash(path)?;
        let output = PatternOutput::new(path, &[]);
        output
            .and_then(|output| output.write(document, &AtomicBool::new(false)))
            .map_err(|failure| failure.to_string())
    }
}

fn refuse_dash(path: &Path) -> Result<(), String> {
    if is_dash(path) {
        Err("the viewer is using standard input and output; name a file".into())
    } else {
        Ok(())
    }
}
