//! Takes over the terminal, runs the threads, and gives the terminal back.

use std::io::{self, BufWriter, Stdout};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use lifeloom_engines::Settings;
use lifeloom_formats::{Document, RuleFolders};
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::event::{
    self, DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
};
use ratatui::crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use ratatui::crossterm::{cursor, execute};

use crate::app::{App, pattern_area};
use crate::messages::{Command, Message};
use crate::simulation::Simulation;
use crate::view::{self, Theme};
use crate::{Files, Speed};

/// The interactive viewer.
pub struct Viewer {
    /// The pattern to start with.
    pub document: Document,
    /// How to run it.
    pub settings: Settings,
    /// How fast at first.
    pub speed: Speed,
    /// Whether to start paused.
    pub paused: bool,
    /// Opens and saves.
    pub files: Box<dyn Files>,
    /// Where the file of a rule that is typed in may be.
    pub rule_folders: RuleFolders,
}

/// How the viewer ended.
#[derive(Debug, PartialEq, Eq)]
pub enum Ending {
    /// The user quit, or nothing was unsaved.
    Quit,
    /// It was ended from outside, and unsaved drawing is in this file.
    Rescued(PathBuf),
}

impl Viewer {
    /// The width and height in cells of a pattern that just fills the terminal, at two cells to a character.
    pub fn screenful() -> io::Result<(u32, u32)> {
        let area = pattern_area(terminal::size()?);
        Ok((u32::from(area.width).max(1), (2 * u32::from(area.height)).max(1)))
    }

    /// Runs until the user quits.
    pub fn run(self) -> io::Result<Ending> {
        let ((messages, inbox), (commands, orders)) = (mpsc::channel(), mpsc::channel());
        let simulation = Simulation::new(self.document, self.settings, self.files, messages.clone())
            .map_err(io::Error::other)?;
        listen_for_signals(messages.clone())?;
        let mut screen = Screen::take()?;
        let last_word = LastWord(messages.clone());
        thread::spawn(move || {
            simulation.run(&orders);
            drop(last_word);
        });
        thread::spawn(move || {
            while event::read().is_ok_and(|event| messages.send(Message::Input(event)).is_ok()) {}
            let _ = messages.send(Message::Terminated);
        });

        let mut app = App::new(terminal::size()?, self.speed, self.paused, commands.clone());
        app.rule_folders = self.rule_folders;
        if screen.show(&mut app, &inbox)? {
            return Ok(Ending::Quit);
        }
        drop(screen);
        let _ = commands.send(Command::Rescue);
        let ending = inbox
            .iter()
            .find_map(|message| if let Message::Ended(ending) = message { Some(ending) } else { None });
        Ok(ending.unwrap_or(Ok(None)).map_err(io::Error::other)?.map_or(Ending::Quit, Ending::Rescued))
    }
}

/// Tells the main thread when the simulation is gone, even by a panic.
struct LastWord(Sender<Message>);

impl Drop for LastWord {
    fn drop(&mut self) {
        let _ = self.0.send(Message::Ended(Err("the engine has stopped".into())));
    }
}

#[cfg(unix)]
fn listen_for_signals(messages: Sender<Message>) -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
    thread::spawn(move || signals.forever().try_for_each(|_| messages.send(Message::Terminated)));
    Ok(())
}

#[cfg(not(unix))]
fn listen_for_signals(_: Sender<Message>) -> io::Result<()> {
    Ok(())
}

/// The terminal, for as long as we have it.
struct Screen {
    /// Its own drop would print, and so panic, if the terminal has gone away.
    terminal: std::mem::ManuallyDrop<Terminal<CrosstermBackend<BufWriter<Stdout>>>>,
    theme: Theme,
}

impl Screen {
    fn take() -> io::Result<Self> {
        // A panic's message has to be printed after the terminal is restored, or it is lost.
        let report_panic = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore();
            report_panic(panic);
        }));
        // A whole frame goes out in one write, so that it does not tear.
        let terminal = Terminal::new(CrosstermBackend::new(BufWriter::with_capacity(1 << 20, io::stdout())))?;
        let screen = Self {
            terminal: std::mem::ManuallyDrop::new(terminal),
            theme: Theme { colour: crate::colour_is_wanted() },
        };
        terminal::enable_raw_mode()?;
        execute!(io::stdout(), EnterAlternateScreen, EnableMouseCapture, EnableBracketedPaste)?;
        Ok(screen)
    }

    /// Draws the app whenever something happens. Says whether it was the user who ended that.
    fn show(&mut self, app: &mut App, inbox: &Receiver<Message>) -> io::Result<bool> {
        while let Ok(first) = inbox.recv() {
            // A slow terminal skips to the newest scene.
            for message in std::iter::once(first).chain(inbox.try_iter()) {
                match message {
                    Message::Terminated => return Ok(false),
                    Message::Ended(ending) => return ending.map(|_| true).map_err(io::Error::other),
                    message => app.handle(message),
                }
                if app.has_quit() {
                    return Ok(true);
                }
            }
            if self.terminal.draw(|frame| view::draw(app, self.theme, frame)).is_err() {
                break;
            }
        }
        Ok(false)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        restore();
    }
}

/// If the terminal is gone, there is nothing to restore.
fn restore() {
    let _ = execute!(
        io::stdout(),
        DisableBracketedPaste,
        DisableMouseCapture,
        LeaveAlternateScreen,
        cursor::Show
    );
    let _ = terminal::disable_raw_mode();
}
