//! The app and the simulation together, without threads or a terminal.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};

use insta::assert_snapshot;
use lifeloom_analysis::catalogue;
use lifeloom_core::{Memory, Pattern, Soup, Universe};
use lifeloom_engines::Settings;
use lifeloom_formats::Document;
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::buffer::Buffer;
use ratatui::crossterm::event::{KeyCode, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use ratatui::style::Color;

use super::*;
use crate::Files;
use crate::simulation::Simulation;
use crate::view::{self, Theme};

#[derive(Clone, Default)]
struct Saved(Arc<Mutex<Vec<(PathBuf, Document)>>>);

impl Files for Saved {
    fn open(&self, input: &str) -> Result<Document, String> {
        catalogue::find(input).map(Entry::document).ok_or_else(|| format!("cannot open {input}"))
    }

    fn save(&self, path: &Path, document: &Document) -> Result<(), String> {
        if path.starts_with("nowhere") {
            return Err("no such folder".into());
        }
        self.0.lock().unwrap().push((path.into(), document.clone()));
        Ok(())
    }
}

struct Session {
    app: App,
    simulation: Simulation,
    commands: Receiver<Command>,
    messages: Receiver<Message>,
    saved: Saved,
    size: (u16, u16),
}

impl Session {
    fn new(document: Document, size: (u16, u16)) -> Self {
        let ((to_app, messages), (to_simulation, commands), saved) =
            (mpsc::channel(), mpsc::channel(), Saved::default());
        let simulation =
            Simulation::new(document, Settings::default(), Box::new(saved.clone()), to_app).unwrap();
        let app = App::new(size, Speed::per_second(15), true, to_simulation);
        let mut session = Self { app, simulation, commands, messages, saved, size };
        session.settle();
        session
    }

    fn of(name: &str) -> Self {
        Self::new(catalogue::find(name).unwrap().document(), (76, 10))
    }

    fn settle(&mut self) {
        while let Ok(command) = self.commands.try_recv() {
            self.simulation.obey(command);
            self.simulation.publish();
            self.messages.try_iter().for_each(|message| self.app.handle(message));
        }
    }

    fn input(&mut self, event: Event) {
        self.app.handle(Message::Input(event));
        self.settle();
    }

    /// A line end is Enter, and `~` is Esc.
    fn keys(&mut self, keys: &str) -> &mut Self {
        for key in keys.chars() {
            let code =
                [('\n', KeyCode::Enter), ('~', KeyCode::Esc)].into_iter().find(|special| special.0 == key);
            self.input(Event::Key(code.map_or(KeyCode::Char(key), |special| special.1).into()));
        }
        self
    }

    fn mouse(&mut self, kind: MouseEventKind, column: u16, row: u16) {
        self.input(Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE }));
    }

    fn buffer(&self, colour: bool) -> Buffer {
        let mut terminal = Terminal::new(TestBackend::new(self.size.0, self.size.1)).unwrap();
        terminal.draw(|frame| view::draw(&self.app, Theme { colour }, frame)).unwrap().buffer.clone()
    }

    fn screen(&self) -> String {
        let buffer = self.buffer(true);
        let row = |cells: &[ratatui::buffer::Cell]| {
            cells.iter().map(|cell| cell.symbol()).collect::<String>().trim_end().to_string()
        };
        buffer.content.chunks(self.size.0.into()).map(row).collect::<Vec<_>>().join("\n")
    }

    fn population(&self) -> u64 {
        (&self.app.scene.as_ref().unwrap().population).try_into().unwrap()
    }
}

fn soup(law: &str, side: u32) -> Document {
    let law: lifeloom_core::Law = law.parse().unwrap();
    let pattern =
        Soup { width: side, height: side, density: 0.3, seed: 1 }.pattern(Memory::UNLIMITED).unwrap();
    let universe =
        Universe::new(pattern.shifted(&law.topology.home(side.into(), side.into())), law, BigUint::ZERO);
    Document { universe: universe.unwrap(), ..Document::default() }
}

#[test]
fn each_zoom_has_its_own_characters() {
    let mut session = Session::of("glider");
    let screens = ["+", "-", "-", "-", "---"].map(|keys| session.keys(keys).screen());
    assert_snapshot!(screens.join("\n\n"));
}

#[test]
fn a_board_shows_its_edges_and_a_large_soup_its_density() {
    let mut session = Session::new(soup("Life:T400,400", 400), (76, 10));
    let young = session.screen();
    assert_snapshot!(format!("{young}\n\n{}", session.keys(&".".repeat(300)).screen()));
    assert!(session.buffer(true).content.iter().any(|cell| cell.fg != Color::Reset));
    assert!(
        session
            .keys("p\n")
            .buffer(false)
            .content
            .iter()
            .all(|cell| (cell.fg, cell.bg) == (Color::Reset, Color::Reset))
    );
}

#[test]
fn help_catalogue_and_stamp() {
    let mut session = Session::new(Document::default(), (76, 18));
    let screens = ["?", "~pship 4", "\nr"].map(|keys| session.keys(keys).screen());
    assert_snapshot!(screens.join("\n\n"));
}

#[test]
fn stepping_back_returns_to_the_same_screen() {
    let mut session = Session::of("r-pentomino");
    let (start, later) = (session.screen(), session.keys("...").screen());
    assert_eq!(session.keys("..,,").screen(), later);
    assert_eq!(session.keys(",,,").screen(), start);
    assert!(session.keys(",").screen().contains("history starts here"));
}

#[test]
fn the_mouse_draws_erases_pans_and_zooms() {
    let mut session = Session::new(Document::default(), (76, 10));
    session.keys("d");
    session.mouse(MouseEventKind::Down(MouseButton::Left), 10, 2);
    session.mouse(MouseEventKind::Drag(MouseButton::Left), 19, 2);
    session.mouse(MouseEventKind::Up(MouseButton::Left), 19, 2);
    session.mouse(MouseEventKind::Down(MouseButton::Right), 14, 2);
    session.mouse(MouseEventKind::Down(MouseButton::Left), 14, 9);
    assert_eq!(session.keys("~").screen().lines().nth(2).unwrap(), "          ████  ████");

    session.mouse(MouseEventKind::Down(MouseButton::Left), 10, 2);
    session.mouse(MouseEventKind::Drag(MouseButton::Left), 2, 5);
    assert_eq!(session.screen().lines().nth(5).unwrap(), "  ████  ████");
    session.mouse(MouseEventKind::ScrollDown, 2, 5);
    assert_eq!(session.screen().lines().nth(5).unwrap(), "  ▀▀ ▀▀");
    assert_eq!((session.keys("u").population(), session.keys("u").population()), (5, 0));
}

#[test]
fn stamps_are_turned_and_mirrored_as_they_are_seen() {
    let mut session = Session::new(Document::default(), (76, 10));
    session.keys("pglider\nrm\nsout\n");
    let (path, document) = session.saved.0.lock().unwrap().remove(0);
    assert_eq!(path, Path::new("out.rle"));
    assert_eq!(document.universe.pattern(), &Pattern::from_cells([(1, -1), (-1, 0), (1, 0), (0, 1), (1, 1)]));
}

#[test]
fn unsaved_drawing_is_never_lost_without_asking() {
    assert!(Session::of("glider").keys("....q").app.has_quit());
    assert!(Session::of("glider").keys("dlllxuq").app.has_quit());
    assert!(Session::of("glider").keys("dlllxqd").app.has_quit());

    let mut session = Session::of("glider");
    for keys in ["dlllxq", "qqq", "~o", "~.,,q", "snowhere/a.rle\n~q"] {
        assert!(session.keys(keys).screen().contains("Unsaved drawing") && !session.app.has_quit(), "{keys}");
    }
    assert!(session.keys("skept.rle\n").app.has_quit());
    assert_eq!(session.saved.0.lock().unwrap()[0].1.universe.pattern().population(), 6u32.into());
}

#[test]
fn an_edit_that_is_still_on_its_way_counts_as_unsaved() {
    let mut session = Session::of("glider");
    for key in "cq".chars() {
        session.app.handle(Message::Input(Event::Key(KeyCode::Char(key).into())));
    }
    assert!(!session.app.has_quit());
}

#[test]
fn a_file_is_replaced_only_after_asking() {
    let mut session = Session::of("glider");
    assert!(session.keys("sCargo.toml\n").screen().contains("Replace Cargo.toml?"));
    assert_eq!(session.keys("n").saved.0.lock().unwrap().len(), 0);
    assert_eq!(session.keys("s\ny").saved.0.lock().unwrap().len(), 1);
}

#[test]
fn rules_change_and_patterns_open() {
    let mut session = Session::new(soup("Life:T20,20", 20), (76, 10));
    assert!(session.keys("rHighLyfe\n").screen().contains("did you mean HighLife?"));
    assert!(session.keys("~rseeds\n").screen().contains("B2/S:T20,20"));
    assert!(session.keys("uo\u{1b}[2J\n").screen().contains("cannot open \\u{1b}[2J"));
    assert_eq!(session.keys("~opulsar\n").population(), 48);
}

#[test]
fn following_keeps_a_ship_in_view() {
    let mut session = Session::of("glider");
    assert!(!session.keys(&".".repeat(60)).screen().lines().take(8).any(|row| row.contains('█')));
    let cells = |screen: String| screen.lines().take(8).collect::<String>().matches('█').count();
    assert_eq!(cells(session.keys("t").keys(&".".repeat(60)).screen()), 10);
}

#[test]
fn any_size_of_terminal_will_do() {
    let mut session = Session::of("gun");
    for size in [(1, 1), (3, 2), (2, 3), (300, 90), (9, 4)] {
        session.size = size;
        session.input(Event::Resize(size.0, size.1));
        for keys in ["f", "?", "~p", "\nhj", "~dk", "~s", "~t-"] {
            assert_eq!(session.keys(keys).screen().split('\n').count(), usize::from(size.1));
        }
    }
}

#[test]
fn saving_on_the_way_out_saves_the_drawing_whatever_became_of_it() {
    for keys in ["dxlllx~..", "...dxlllx~,,"] {
        let mut session = Session::new(Document::default(), (76, 10));
        assert_eq!(session.keys(keys).population(), 0);
        assert!(session.keys("qskept\n").app.has_quit(), "{keys}");
        assert_eq!(session.saved.0.lock().unwrap()[0].1.universe.pattern().population(), 2u32.into());
    }
}

#[test]
fn a_long_message_is_shown_whole_and_a_failed_answer_can_be_mended() {
    let mut session = Session::new(Document::default(), (40, 10));
    assert!(session.keys("rB9\n").screen().contains("HighLife"));
    assert!(session.keys("~opuls\n").screen().contains("cannot open puls"));
    assert_eq!(session.keys("ar\n").population(), 48);
}
