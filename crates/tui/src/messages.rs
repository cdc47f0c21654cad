//! What the viewer's threads say to each other.

use std::path::PathBuf;

use lifeloom_core::{BigUint, Bounds, Frame, Law, Viewport};
use lifeloom_world::Edit;
use ratatui::crossterm::event::Event;

use crate::Speed;

/// To the simulation.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Command {
    /// Render this from now on.
    Show(Viewport),
    /// Run at this speed, or pause.
    Run(Option<Speed>),
    Step,
    StepBack,
    Edit {
        edit: Edit,
        continues: bool,
    },
    Undo,
    Open(String),
    /// Save the present generation or, if `as_drawn`, go to the last edit and save that.
    Save {
        path: PathBuf,
        as_drawn: bool,
    },
    /// End, and first save any unsaved drawing under a name of the simulation's choosing.
    Rescue,
}

/// To the main thread.
#[derive(Debug)]
pub(crate) enum Message {
    Input(Event),
    Scene(Box<Scene>),
    /// A line for the user.
    Notice(String),
    /// The run could not go on, for this reason.
    Halted(String),
    /// A new pattern has been opened. Its first scene follows.
    Opened,
    Saved(PathBuf),
    /// The terminal is gone, or the system wants the program to end.
    Terminated,
    /// The simulation has ended, and has saved unsaved drawing if it says where.
    Ended(Result<Option<PathBuf>, String>),
}

/// The world at one moment.
#[derive(Clone, Debug)]
pub(crate) struct Scene {
    pub viewport: Viewport,
    pub frame: Frame,
    pub law: Law,
    pub generation: BigUint,
    pub population: BigUint,
    pub bounds: Option<Bounds>,
    /// Whether there are edits that no file holds.
    pub unsaved: bool,
    /// How many edits the simulation has been sent so far.
    pub edits_seen: u64,
}
