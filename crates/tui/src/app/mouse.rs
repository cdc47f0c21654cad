//! What the mouse does.

use lifeloom_core::Point;
use ratatui::crossterm::event::{MouseButton, MouseEvent, MouseEventKind};

use super::{App, DOTS, Tool};

/// What a button that is held down is doing.
pub(super) enum Drag {
    /// Keeps this cell under the pointer.
    Pan(Point),
    /// Draws or erases.
    Paint { live: bool },
}

impl App {
    pub(super) fn point(&mut self, mouse: MouseEvent) {
        let dot = (i64::from(mouse.column) * DOTS.0, i64::from(mouse.row) * DOTS.1);
        let cell = self.camera.cell_at(dot);
        let is_on_cells = dot.1 < self.camera.screen().1;
        let last =
            if is_on_cells { std::mem::replace(&mut self.cursor, cell.clone()) } else { self.cursor.clone() };
        match (mouse.kind, &self.tool, &self.drag) {
            (MouseEventKind::Up(_), ..) => self.drag = None,
            (MouseEventKind::Drag(_), _, Some(Drag::Pan(held))) => {
                self.following = false;
                self.camera.hold(held, dot);
            }
            _ if !is_on_cells => {}
            (MouseEventKind::ScrollUp, ..) => self.zoom_by(-1, Some(dot)),
            (MouseEventKind::ScrollDown, ..) => self.zoom_by(1, Some(dot)),
            (MouseEventKind::Down(button @ (MouseButton::Left | MouseButton::Right)), Tool::Draw, _) => {
                let live = button == MouseButton::Left;
                self.drag = Some(Drag::Paint { live });
                self.draw_line(&cell, live, false);
            }
            (MouseEventKind::Down(MouseButton::Left), Tool::Stamp { .. }, _) => self.place_stamp(),
            (MouseEventKind::Down(_), ..) => self.drag = Some(Drag::Pan(cell)),
            (MouseEventKind::Drag(_), _, &Some(Drag::Paint { live })) if last != cell => {
                self.draw_line(&last, live, true)
            }
            _ => {}
        }
    }
}
