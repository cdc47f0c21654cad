//! The viewer's state, and how messages change it. It does no drawing and never waits.

mod dialogs;
mod keys;
mod mouse;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::sync::mpsc::Sender;

use lifeloom_analysis::catalogue::Entry;
use lifeloom_core::{BigUint, Bounds, Orientation, Point, Viewport, grouped};
use lifeloom_formats::RuleFolders;
use lifeloom_world::{Camera, Dot, Edit};
use ratatui::crossterm::event::{Event, KeyEventKind};
use ratatui::layout;

pub(crate) use self::dialogs::{Dialog, Purpose, Risk};
use self::mouse::Drag;
use crate::Speed;
use crate::messages::{Command, Message, Scene};

/// The braille dots in one character, across and down. They are about square.
pub(crate) const DOTS: Dot = (2, 4);
/// The zoom at which a cell is two characters wide and one high, so that the mouse can point at any.
const DRAWING_ZOOM: i32 = -2;
/// The populations that are kept for the sparkline.
const SAMPLES: usize = 120;

const DEFAULT_FILE_NAME: &str = "life.rle";

/// What the pointer and the arrow keys do.
pub(crate) enum Tool {
    Look,
    Draw,
    Stamp { entry: &'static Entry, orientation: Orientation },
}

pub(crate) struct App {
    pub camera: Camera,
    /// The newest one, which may still be of an earlier view.
    pub scene: Option<Box<Scene>>,
    /// The latest (generation, population) pairs, oldest first.
    pub populations: VecDeque<(BigUint, u64)>,
    pub speed: Speed,
    pub paused: bool,
    pub following: bool,
    pub tool: Tool,
    /// The cell that drawing and stamping apply to.
    pub cursor: Point,
    /// The state that they give, unless the rule has fewer.
    chosen_state: u8,
    pub rule_folders: RuleFolders,
    pub dialog: Option<Dialog>,
    pub notice: Option<String>,
    drag: Option<Drag>,
    commands: Sender<Command>,
    /// What the simulation was last told to render.
    shown: Option<Viewport>,
    edits_sent: u64,
    file_name: String,
    fit_next_scene: bool,
    /// What to go on with once a save has succeeded.
    pub after_save: Option<Risk>,
    /// The prompt whose answer the simulation is working on. It comes back if that fails.
    awaited: Option<Dialog>,
    quit: bool,
}

/// The part of a terminal of this size that shows cells: all but the status line and the line of hints.
pub(crate) fn pattern_area((columns, rows): (u16, u16)) -> layout::Rect {
    layout::Rect::new(0, 0, columns, rows.saturating_sub(2))
}

fn screen_dots(size: (u16, u16)) -> Dot {
    let area = pattern_area(size);
    (i64::from(area.width) * DOTS.0, i64::from(area.height) * DOTS.1)
}

impl App {
    pub fn new(size: (u16, u16), speed: Speed, paused: bool, commands: Sender<Command>) -> Self {
        let mut app = Self {
            camera: Camera::new(screen_dots(size), DRAWING_ZOOM),
            scene: None,
            populations: VecDeque::new(),
            speed,
            paused,
            following: false,
            tool: Tool::Look,
            cursor: Point::default(),
            chosen_state: 1,
            rule_folders: RuleFolders::default(),
            dialog: None,
            notice: None,
            drag: None,
            commands,
            shown: None,
            edits_sent: 0,
            file_name: DEFAULT_FILE_NAME.into(),
            fit_next_scene: true,
            after_save: None,
            awaited: None,
            quit: false,
        };
        app.show_view();
        app
    }

    pub fn has_quit(&self) -> bool {
        self.quit
    }

    /// An edit that the simulation has not answered yet counts as unsaved too.
    pub fn is_unsaved(&self) -> bool {
        self.scene
            .as_ref()
            .map_or(self.edits_sent > 0, |scene| scene.unsaved || scene.edits_seen < self.edits_sent)
    }

    /// The cells that a stamp would add at the cursor.
    pub fn stamp(&self) -> Option<Edit> {
        let Tool::Stamp { entry, orientation } = self.tool else { return None };
        Some(Edit::stamp(&entry.shape().oriented(orientation), &self.cursor, self.pen()))
    }

    /// The highest state that the rule has.
    pub fn last_state(&self) -> u8 {
        self.scene.as_ref().map_or(1, |scene| (scene.law.rule.states() - 1) as u8)
    }

    /// The state that is drawn.
    pub fn pen(&self) -> u8 {
        self.chosen_state.min(self.last_state())
    }

    pub fn handle(&mut self, message: Message) {
        match message {
            Message::Input(Event::Key(key)) if key.kind != KeyEventKind::Release => {
                self.notice = None;
                match self.dialog.take() {
                    Some(dialog) => self.answer(dialog, key),
                    None => self.press(key),
                }
            }
            Message::Input(Event::Mouse(mouse)) if self.dialog.is_none() => self.point(mouse),
            Message::Input(Event::Paste(text)) => self.paste(&text),
            Message::Input(Event::Resize(columns, rows)) => self.camera.resize(screen_dots((columns, rows))),
            Message::Scene(scene) => self.receive(scene),
            Message::Notice(text) => {
                (self.notice, self.dialog) = (Some(text), self.awaited.take().or(self.dialog.take()))
            }
            Message::Halted(reason) => (self.paused, self.notice) = (true, Some(format!("paused: {reason}"))),
            Message::Opened => {
                self.populations.clear();
                (self.fit_next_scene, self.awaited, self.file_name) = (true, None, DEFAULT_FILE_NAME.into());
            }
            Message::Saved(path) => {
                let generation =
                    self.scene.as_ref().map(|scene| grouped(&scene.generation)).unwrap_or_default();
                (self.notice, self.awaited) =
                    (Some(format!("saved generation {generation} as {}", path.display())), None);
                if let Some(risk) = self.after_save.take() {
                    self.dare(risk);
                }
            }
            Message::Input(_) | Message::Terminated | Message::Ended(_) => {}
        }
        self.show_view();
    }

    fn receive(&mut self, scene: Box<Scene>) {
        while self.populations.back().is_some_and(|sample| sample.0 >= scene.generation) {
            self.populations.pop_back();
        }
        if self.populations.len() == SAMPLES {
            self.populations.pop_front();
        }
        self.populations
            .push_back((scene.generation.clone(), (&scene.population).try_into().unwrap_or(u64::MAX)));
        if let Some(bounds) = scene.bounds.as_ref().filter(|_| self.following) {
            self.camera.follow(bounds);
        }
        self.scene = Some(scene);
        // A new pattern starts to run only once it is in view, so that its first generation is seen.
        if std::mem::take(&mut self.fit_next_scene) {
            self.fit();
            self.set_paused(self.paused);
        }
    }

    /// Shows the whole board if it has edges and the pattern is a fair part of it, and else the whole pattern.
    fn fit(&mut self) {
        let Some(scene) = &self.scene else { return };
        let whole = scene.law.topology.bounds();
        let is_fair = |whole: &Bounds| {
            let side = whole.width().max(whole.height());
            side <= 256u32.into()
                || scene.bounds.as_ref().is_none_or(|cells| cells.width().max(cells.height()) * 8u32 >= side)
        };
        if let Some(bounds) = whole.filter(is_fair).as_ref().or(scene.bounds.as_ref()) {
            self.camera.fit(bounds, DRAWING_ZOOM);
            self.cursor = self.camera.centre().clone();
        }
    }

    fn show_view(&mut self) {
        let viewport = self.camera.viewport();
        if self.shown.as_ref() != Some(&viewport) {
            self.shown = Some(viewport.clone());
            self.send(Command::Show(viewport));
        }
    }

    fn set_paused(&mut self, paused: bool) {
        self.paused = paused;
        self.send(Command::Run((!paused).then_some(self.speed)));
    }

    /// Takes up a tool that edits. What is drawn would evolve under the pen, so the run pauses.
    fn take_up(&mut self, tool: Tool) {
        if matches!(self.tool, Tool::Look) {
            self.cursor = self.camera.centre().clone();
        }
        if matches!(tool, Tool::Draw) {
            self.camera.zoom_to(self.camera.zoom().min(DRAWING_ZOOM), None);
            self.camera.reveal(&self.cursor);
        }
        (self.tool, self.following) = (tool, false);
        self.set_paused(true);
    }

    fn draw_line(&mut self, from: &Point, live: bool, continues: bool) {
        let board = self.scene.as_ref().map(|scene| scene.law.topology).unwrap_or_default();
        match Edit::line(from, &self.cursor, if live { self.pen() } else { 0 }, board) {
            Edit::Cells { shape, .. } if shape.is_empty() => {
                self.notice = Some("that is off the board".into())
            }
            edit => self.edit(edit, continues),
        }
    }

    fn edit(&mut self, edit: Edit, continues: bool) {
        self.edits_sent += 1;
        self.send(Command::Edit { edit, continues });
    }

    fn send(&self, command: Command) {
        // If the simulation is gone, the main loop is about to hear of it.
        let _ = self.commands.send(command);
    }
}
