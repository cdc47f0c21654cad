//! What the keys do while no dialog is open.

use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::{App, Dialog, Purpose, Risk, Tool};
use crate::messages::Command;
use lifeloom_world::Edit;

/// An arrow key moves the view by this part of the screen.
const PAN_FRACTION: i64 = 8;

impl App {
    pub(super) fn press(&mut self, key: KeyEvent) {
        use KeyCode::{BackTab, Backspace, Char, Delete, Down, Enter, Esc, F, Left, Right, Tab, Up};
        if key.modifiers.contains(KeyModifiers::CONTROL) {
            return match key.code {
                Char('c' | 'd' | 'q') => self.dare(Risk::Quit),
                Char('z') => self.undo(),
                Char('s') => self.ask(Purpose::Save),
                _ => {}
            };
        }
        match (key.code, &mut self.tool) {
            (Enter | Char('x'), Tool::Draw) | (Backspace | Delete | Char('e'), Tool::Draw) => {
                self.draw_line(&self.cursor.clone(), matches!(key.code, Enter | Char('x')), false);
            }
            (Enter | Char('x'), Tool::Stamp { .. }) => self.place_stamp(),
            (Char('r'), Tool::Stamp { orientation, .. }) => orientation.turns = (orientation.turns + 1) % 4,
            (Char('m'), Tool::Stamp { orientation, .. }) => {
                // Mirrored as it is seen, which reverses the turns that it has had.
                (orientation.mirrored, orientation.turns) =
                    (!orientation.mirrored, (4 - orientation.turns) % 4);
            }
            (Tab, _) => self.chosen_state = self.pen() % self.last_state() + 1,
            (BackTab, _) => {
                self.chosen_state = if self.pen() == 1 { self.last_state() } else { self.pen() - 1 }
            }
            (Char(digit @ '1'..='9'), _) => self.chosen_state = digit as u8 - b'0',
            (Esc, _) | (Char('d'), Tool::Draw) => self.tool = Tool::Look,
            (Char('d'), _) => self.take_up(Tool::Draw),
            (Char('p'), _) => self.dialog = Some(Dialog::Catalogue { query: String::new(), chosen: 0 }),
            (Char('u'), _) => self.undo(),
            (Char('c'), _) => self.edit(Edit::Clear, false),

            (Char(' '), _) => self.set_paused(!self.paused),
            (Char('.' | 'n'), _) => self.step(Command::Step),
            (Char(',' | 'b'), _) => self.step(Command::StepBack),
            (Char(']' | '['), _) => {
                self.speed = if key.code == Char(']') { self.speed.faster() } else { self.speed.slower() };
                self.set_paused(self.paused);
            }

            (Left | Char('h'), _) => self.arrow(-1, 0),
            (Right | Char('l'), _) => self.arrow(1, 0),
            (Up | Char('k'), _) => self.arrow(0, -1),
            (Down | Char('j'), _) => self.arrow(0, 1),
            (Char('+' | '='), _) => self.zoom_by(-1, None),
            (Char('-' | '_'), _) => self.zoom_by(1, None),
            (Char('f'), _) => self.fit(),
            (Char('t'), _) => {
                self.following = !self.following;
                if let Some(bounds) =
                    self.scene.as_ref().and_then(|scene| scene.bounds.as_ref()).filter(|_| self.following)
                {
                    self.camera.follow(bounds);
                }
            }

            (Char('r'), _) => self.ask(Purpose::Rule),
            (Char('o'), _) => self.dare(Risk::Open),
            (Char('s'), _) => self.ask(Purpose::Save),
            (Char('?') | F(1), _) => self.dialog = Some(Dialog::Help),
            (Char('q'), _) => self.dare(Risk::Quit),
            _ => {}
        }
    }

    pub(super) fn place_stamp(&mut self) {
        if let Some(stamp) = self.stamp() {
            self.edit(stamp, false);
        }
    }

    /// Zooms out by `steps`, or in if that is negative.
    pub(super) fn zoom_by(&mut self, steps: i32, pivot: Option<lifeloom_world::Dot>) {
        // Following would zoom straight back out.
        self.following &= steps > 0;
        self.camera.zoom_to(self.camera.zoom() + steps, pivot);
        if pivot.is_none() && !matches!(self.tool, Tool::Look) {
            self.camera.reveal(&self.cursor);
        }
    }

    fn undo(&mut self) {
        self.step(Command::Undo);
    }

    fn step(&mut self, command: Command) {
        self.set_paused(true);
        self.send(command);
    }

    /// Moves the view, or the cursor if there is one.
    fn arrow(&mut self, dx: i64, dy: i64) {
        let viewport = self.camera.viewport();
        self.following = false;
        if matches!(self.tool, Tool::Look) {
            let stride = |pixels: u32| (i64::from(pixels) / PAN_FRACTION).max(1);
            self.camera.pan(dx * stride(viewport.width), dy * stride(viewport.height));
        } else {
            self.cursor.x += lifeloom_core::BigInt::from(dx) << viewport.shrink;
            self.cursor.y += lifeloom_core::BigInt::from(dy) << viewport.shrink;
            self.camera.reveal(&self.cursor);
        }
    }
}
