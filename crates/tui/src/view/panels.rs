//! The boxes that lie over the cells: help, and the catalogue.

use lifeloom_analysis::catalogue;
use lifeloom_core::printable;
use ratatui::Frame;
use ratatui::layout::{Constraint, Rect};
use ratatui::style::Style;
use ratatui::widgets::{Block, Clear, List, ListState, Padding, Paragraph};

const HELP: &str = "\
Time                            Editing
space   run or pause            d       draw: click or x,
. n     step                            right click or e erases
, b     step back               p       stamp from the catalogue:
] [     faster, slower                  r rotates, m mirrors
                                Tab 1-9 the state to draw in
                                Esc     put the tool down
View                            u       undo
arrows  pan (also h j k l,      c       clear
        or drag)                r       change the rule
+ -     zoom (also the wheel)
f       fit the pattern         o s     open, save
t       follow the pattern      q       quit";

/// Clears a box of at most this size in the middle of `area`, frames it, and gives its inside.
fn panel(title: &str, (width, height): (u16, u16), area: Rect, frame: &mut Frame) -> Rect {
    let outside = area.centered(Constraint::Length(width + 4), Constraint::Length(height + 2));
    let border = Block::bordered().title(format!(" {title} ")).padding(Padding::horizontal(1));
    let inside = border.inner(outside);
    frame.render_widget(Clear, outside);
    frame.render_widget(border, outside);
    inside
}

pub(super) fn help(area: Rect, frame: &mut Frame) {
    let size = (HELP.lines().map(str::len).max().unwrap_or(0) as u16, HELP.lines().count() as u16);
    let fits = area.width >= size.0 + 4 && area.height >= size.1 + 2;
    let inside = panel(if fits { "Keys" } else { "Keys (a larger terminal shows more)" }, size, area, frame);
    frame.render_widget(Paragraph::new(HELP), inside);
}

pub(super) fn catalogue(query: &str, chosen: usize, area: Rect, frame: &mut Frame) {
    let inside = panel(&format!("Stamp: {}▏", printable(query)), (52, 14), area, frame);
    let rows: Vec<_> = catalogue::search(query)
        .iter()
        .map(|entry| format!("{:28}{}", entry.name, entry.description()))
        .collect();
    if rows.is_empty() {
        return frame.render_widget("nothing matches", inside);
    }
    let list = List::new(rows).highlight_symbol("> ").highlight_style(Style::new().reversed());
    frame.render_stateful_widget(list, inside, &mut ListState::default().with_selected(Some(chosen)));
}
