//! The thread that owns the world.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use lifeloom_core::{EngineError, Viewport};
use lifeloom_engines::Settings;
use lifeloom_formats::{Document, Notes};
use lifeloom_world::World;

use crate::Files;
use crate::messages::{Command, Message, Scene};
use crate::pace::{FRAME, Pace};

/// Stepping gets at least this much of a frame, however long rendering takes.
const LEAST_STEPPING: Duration = Duration::from_millis(3);
/// What is left free of a frame, for checkpoints and for the other threads.
const SLACK: Duration = Duration::from_millis(4);

pub(crate) struct Simulation {
    world: World,
    notes: Notes,
    settings: Settings,
    files: Box<dyn Files>,
    messages: Sender<Message>,
    viewport: Option<Viewport>,
    /// Nothing while paused.
    pace: Option<Pace>,
    /// How long the last scene took to make.
    rendering: Duration,
    saved_revision: u64,
    edits_seen: u64,
}

impl Simulation {
    pub fn new(
        Document { universe, notes }: Document,
        settings: Settings,
        files: Box<dyn Files>,
        messages: Sender<Message>,
    ) -> Result<Self, EngineError> {
        Ok(Self {
            world: World::new(universe, &settings)?,
            notes,
            settings,
            files,
            messages,
            viewport: None,
            pace: None,
            rendering: Duration::ZERO,
            saved_revision: 0,
            edits_seen: 0,
        })
    }

    /// Obeys commands until there are no more.
    pub fn run(mut self, commands: &Receiver<Command>) {
        loop {
            let first = match &self.pace {
                Some(pace) => commands.recv_timeout(pace.due.saturating_duration_since(Instant::now())),
                None => commands.recv().map_err(RecvTimeoutError::from),
            };
            if first == Err(RecvTimeoutError::Disconnected) {
                return;
            }
            // A burst of commands gets one scene.
            for command in first.into_iter().chain(commands.try_iter()) {
                if command == Command::Rescue {
                    let ending = self.rescue();
                    return self.send(Message::Ended(ending));
                }
                self.obey(command);
            }
            self.tick();
            self.publish();
        }
    }

    pub fn obey(&mut self, command: Command) {
        let notice = |done: bool, otherwise: &str| if done { Ok(()) } else { Err(otherwise.to_string()) };
        let described = |error: EngineError| error.to_string();
        let result = match command {
            Command::Show(viewport) => return self.viewport = Some(viewport),
            Command::Run(speed) => return self.pace = speed.map(|speed| Pace::new(speed, Instant::now())),
            Command::Step => self.world.advance(1, &mut |_| ControlFlow::Continue(())).map_err(described),
            Command::StepBack => self
                .world
                .step_back(1)
                .map_err(described)
                .and_then(|moved| notice(moved, "history starts here")),
            Command::Edit { edit, continues } => {
                self.edits_seen += 1;
                self.world.edit(edit, continues).map_err(described)
            }
            Command::Undo => {
                self.world.undo().map_err(described).and_then(|done| notice(done, "nothing to undo"))
            }
            Command::Open(input) => self.open(&input),
            Command::Save { path, as_drawn } => self.save(&path, as_drawn).map(|()| {
                self.saved_revision = self.world.revision();
                // The scene goes first, so that whoever hears of the save knows that nothing is unsaved.
                self.publish();
                self.send(Message::Saved(path));
            }),
            Command::Rescue => Ok(()),
        };
        if let Err(problem) = result {
            self.send(Message::Notice(problem));
        }
    }

    pub fn publish(&mut self) {
        let Some(viewport) = self.viewport.clone() else { return };
        let (start, engine) = (Instant::now(), self.world.engine());
        let scene = Scene {
            frame: engine.render(&viewport),
            viewport,
            law: engine.law().clone(),
            generation: engine.generation().clone(),
            population: engine.population(),
            bounds: engine.bounds(),
            unsaved: self.is_unsaved(),
            edits_seen: self.edits_seen,
        };
        self.rendering = start.elapsed();
        self.send(Message::Scene(Box::new(scene)));
    }

    /// Runs one frame's generations, if they are due.
    fn tick(&mut self) {
        let start = Instant::now();
        let Some(pace) = self.pace.as_mut().filter(|pace| pace.due <= start) else { return };
        let budget = FRAME.saturating_sub(self.rendering + SLACK).max(LEAST_STEPPING);
        let before = self.world.engine().generation().clone();
        // A pattern can turn expensive at once, so there is a deadline as well as an estimate.
        let result = self.world.advance(pace.take(start), &mut |now| match *now > before
            && start.elapsed() > budget
        {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        });
        let done = u64::try_from(self.world.engine().generation() - before).unwrap_or(u64::MAX);
        if done > 0 {
            pace.observe(done, start.elapsed(), budget, self.world.engine().leaps());
        }
        if let Some(error) = result.err().filter(|error| *error != EngineError::Cancelled) {
            self.pace = None;
            self.send(Message::Halted(error.to_string()));
        }
    }

    fn is_unsaved(&self) -> bool {
        self.world.latest_revision() != self.saved_revision
    }

    fn open(&mut self, input: &str) -> Result<(), String> {
        let Document { universe, notes } = self.files.open(input)?;
        self.world = World::new(universe, &self.settings).map_err(|error| error.to_string())?;
        (self.notes, self.saved_revision) = (notes, 0);
        self.send(Message::Opened);
        Ok(())
    }

    fn save(&mut self, path: &Path, as_drawn: bool) -> Result<(), String> {
        // By now the drawing may have died out, or a step back may have left it in the future.
        if as_drawn {
            self.world.go_to_last_edit().map_err(|error| error.to_string())?;
        }
        self.files
            .save(path, &Document { universe: self.world.engine().snapshot(), notes: self.notes.clone() })
    }

    /// Saves unsaved drawing in a new file, here or else among the temporary files.
    fn rescue(&mut self) -> Result<Option<PathBuf>, String> {
        if !self.is_unsaved() {
            return Ok(None);
        }
        let mut save_in = |folder: PathBuf| {
            let mut names = (1..).map(|number| folder.join(format!("lifeloom-unsaved-{number}.rle")));
            let path = names.find(|path| path.symlink_metadata().is_err()).expect("some name is free");
            self.save(&path, true).map(|()| Some(path))
        };
        save_in(PathBuf::new()).or_else(|_| save_in(std::env::temp_dir()))
    }

    fn send(&self, message: Message) {
        // If the main thread is gone, the commands end too.
        let _ = self.messages.send(message);
    }
}
