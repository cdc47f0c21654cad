//! Questions to the user, and what the answers do.

use std::path::PathBuf;

use lifeloom_analysis::catalogue;
use lifeloom_core::Orientation;
use lifeloom_world::Edit;
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::{App, Tool};
use crate::messages::Command;

/// The most that a prompt holds, which leaves room for a pasted pattern.
const MAX_TEXT_BYTES: usize = 1 << 20;

pub(crate) enum Dialog {
    Help,
    /// Picks a stamp: the `chosen` one of those that match `query`.
    Catalogue {
        query: String,
        chosen: usize,
    },
    /// Asks for a line of text. Enter on none takes `App::default_answer`.
    Prompt {
        purpose: Purpose,
        text: String,
    },
    /// Asks whether to save first.
    Unsaved(Risk),
    /// Asks whether to replace this file.
    Replace(PathBuf),
}

#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Rule,
    Open,
    Save,
}

/// Something that would lose unsaved drawing.
#[derive(Clone, Copy)]
pub(crate) enum Risk {
    Quit,
    Open,
}

impl App {
    /// What a prompt takes if nothing is typed.
    pub fn default_answer(&self, purpose: Purpose) -> Option<&str> {
        matches!(purpose, Purpose::Save).then_some(&self.file_name)
    }

    pub(super) fn ask(&mut self, purpose: Purpose) {
        self.dialog = Some(Dialog::Prompt { purpose, text: String::new() });
    }

    /// Goes ahead, or first asks if there is something to lose.
    pub(super) fn dare(&mut self, risk: Risk) {
        if self.is_unsaved() { self.dialog = Some(Dialog::Unsaved(risk)) } else { self.go_ahead(risk) }
    }

    /// Pasted text goes into a prompt, and never counts as keys.
    pub(super) fn paste(&mut self, pasted: &str) {
        match &mut self.dialog {
            Some(Dialog::Prompt { text, .. } | Dialog::Catalogue { query: text, .. }) => {
                if text.len() + pasted.len() <= MAX_TEXT_BYTES {
                    text.push_str(pasted);
                } else {
                    self.notice = Some("that is too long to paste; the limit is 1 MiB".into());
                }
            }
            _ => self.notice = Some("to open a pasted pattern, press o first".into()),
        }
    }

    /// `dialog` has been closed, and is opened again if it is not done.
    pub(super) fn answer(&mut self, mut dialog: Dialog, key: KeyEvent) {
        use KeyCode::{Backspace, Char, Down, Enter, Esc, Up};
        let control = key.modifiers.contains(KeyModifiers::CONTROL);
        match (&mut dialog, key.code) {
            (Dialog::Help, _) => return,
            (_, Esc) | (Dialog::Replace(_), Char('n')) => {
                return (self.after_save, self.awaited) = (None, None);
            }
            (Dialog::Unsaved(_), _) if control => {}
            (_, Char('c')) if control => return (self.after_save, self.awaited) = (None, None),
            (Dialog::Unsaved(risk), Char('d')) => return self.go_ahead(*risk),
            (Dialog::Unsaved(risk), Char('s')) => {
                self.after_save = Some(*risk);
                return self.ask(Purpose::Save);
            }
            (Dialog::Replace(path), Char('y')) => return self.save(path.clone()),

            (Dialog::Catalogue { query, chosen }, Enter)
                if let Some(entry) = catalogue::search(query).get(*chosen) =>
            {
                return self.take_up(Tool::Stamp { entry, orientation: Orientation::default() });
            }
            (Dialog::Catalogue { chosen, .. }, Up) => *chosen = chosen.saturating_sub(1),
            (Dialog::Catalogue { query, chosen }, Down) => {
                *chosen = (*chosen + 1).min(catalogue::search(query).len().saturating_sub(1));
            }
            (Dialog::Prompt { purpose, text }, Enter) => match self.submit(*purpose, text.trim()) {
                Ok(()) => return,
                Err(problem) => self.notice = Some(problem),
            },
            (Dialog::Prompt { text, .. } | Dialog::Catalogue { query: text, .. }, Char(_) | Backspace) => {
                match key.code {
                    Char('u') if control => text.clear(),
                    Char(mark) if !control => text.push(mark),
                    Backspace => _ = text.pop(),
                    _ => {}
                }
                if let Dialog::Catalogue { chosen, .. } = &mut dialog {
                    *chosen = 0;
                }
            }
            _ => {}
        }
        self.dialog = Some(dialog);
    }

    fn save(&self, path: PathBuf) {
        self.send(Command::Save { path, as_drawn: self.after_save.is_some() });
    }

    fn go_ahead(&mut self, risk: Risk) {
        match risk {
            Risk::Quit => self.quit = true,
            Risk::Open => self.ask(Purpose::Open),
        }
    }

    fn submit(&mut self, purpose: Purpose, text: &str) -> Result<(), String> {
        let Some(text) = Some(text).filter(|text| !text.is_empty()).or(self.default_answer(purpose)) else {
            return Ok(());
        };
        let text = text.to_string();
        match purpose {
            Purpose::Rule => {
                let in_use = self.scene.as_ref().map(|scene| scene.law.rule.clone()).unwrap_or_default();
                let law = lifeloom_formats::RuleFolders::law_at_path(&from_home(&text).to_string_lossy());
                let mut law = law
                    .unwrap_or_else(|| self.rule_folders.law_after(&text, &in_use))
                    .map_err(|error| format!("{error}; {}", error.help))?;
                // Here the board is in plain sight, and nobody expects a new rule to take it away.
                if let Some(scene) = self.scene.as_ref().filter(|_| !text.contains(':')) {
                    law.topology = scene.law.topology;
                }
                self.edit(Edit::Law(law), false);
            }
            Purpose::Open => {
                self.send(Command::Open(from_home(&text).to_string_lossy().into_owned()));
                self.awaited = Some(Dialog::Prompt { purpose, text });
            }
            Purpose::Save => {
                let path = with_ending(&text);
                self.file_name = text.clone();
                self.awaited = Some(Dialog::Prompt { purpose, text });
                match path.exists() {
                    true => self.dialog = Some(Dialog::Replace(path)),
                    false => self.save(path),
                }
            }
        }
        Ok(())
    }
}

/// Typed text, with `~/` at its start spelt out as a shell would.
fn from_home(text: &str) -> PathBuf {
    std::env::home_dir().zip(text.strip_prefix("~/")).map_or(text.into(), |(home, rest)| home.join(rest))
}

/// A typed file name, with `.rle` added if it has no ending.
fn with_ending(name: &str) -> PathBuf {
    let path = from_home(name);
    if path.extension().is_some() { path } else { path.with_extension("rle") }
}
