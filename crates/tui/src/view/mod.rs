//! Draws the app: the cells, a status line, a line of hints, and any dialog over them.

mod cells;
mod panels;
mod status;

use lifeloom_core::Colour;
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style};
use ratatui::widgets::{Clear, Paragraph, Wrap};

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

/// The nearest of the 256 colours that nearly every terminal has.
fn indexed(colour: Colour) -> Color {
    Color::Indexed(anstyle_lossy::rgb_to_xterm(anstyle::RgbColor::from((colour[0], colour[1], colour[2]))).0)
}

pub(crate) fn draw(app: &App, theme: Theme, frame: &mut Frame) {
    let whole = frame.area();
    let area = pattern_area((whole.width, whole.height));
    let line = |below: u16| Rect::new(0, area.height + below, whole.width, 1).intersection(whole);
    cells::draw(app, theme, area, frame.buffer_mut());
    frame.render_widget(status::status(app, whole.width), line(0));
    match &app.dialog {
        Some(Dialog::Help) => panels::help(area, frame),
        Some(Dialog::Catalogue { query, chosen }) => panels::catalogue(query, *chosen, area, frame),
        _ => {}
    }
    let hints = status::hints(app, theme, whole.width);
    if status::is_urgent(app) && hints.width() > whole.width.into() {
        // One line more than the letters take, for what wrapping at words wastes.
        let rows = (hints.width().div_ceil(whole.width.max(1).into()) + 1).min(whole.height.into()) as u16;
        let bottom = Rect::new(0, whole.height - rows, whole.width, rows);
        frame.render_widget(Clear, bottom);
        frame.render_widget(Paragraph::new(hints).wrap(Wrap { trim: true }), bottom);
    } else {
        frame.render_widget(hints, line(1));
    }
}
