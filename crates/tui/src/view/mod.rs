//! Draws the app: the cells, a status line, a line of hints, and any dialog over them.

mod cells;
mod panels;
mod status;

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style};

use crate::app::{App, Dialog, pattern_area};

/// Colours, or none. Nothing is told by colour alone.
#[derive(Clone, Copy)]
pub(crate) struct Theme {
    pub colour: bool,
}

impl Theme {
    fn ink(self, colour: Color) -> Style {
        if self.colour { Style::new().fg(colour) } else { Style::new() }
    }
}

pub(crate) fn draw(app: &App, theme: Theme, frame: &mut Frame) {
    let whole = frame.area();
    let area = pattern_area((whole.width, whole.height));
    let line = |below: u16| Rect::new(0, area.height + below, whole.width, 1).intersection(whole);
    cells::draw(app, theme, area, frame.buffer_mut());
    frame.render_widget(status::status(app, whole.width), line(0));
    frame.render_widget(status::hints(app, theme, whole.width), line(1));
    match &app.dialog {
        Some(Dialog::Help) => panels::help(area, frame),
        Some(Dialog::Catalogue { query, chosen }) => panels::catalogue(query, *chosen, area, frame),
        _ => {}
    }
}
