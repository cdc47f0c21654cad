//! The two lines at the bottom.

use lifeloom_core::{grouped, printable};
use ratatui::style::{Color, Style};
use ratatui::text::{Line, Span};

use super::{Theme, indexed};
use crate::app::{App, Dialog, Purpose, Risk, Tool};

const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
const LONGEST_SPARKLINE: usize = 40;
/// A rule is cut short after a third of the line, but not before this many characters.
const LEAST_RULE: usize = 24;

/// Rule, generation, population with its sparkline, speed and zoom.
pub(super) fn status(app: &App, width: u16) -> Line<'static> {
    let Some(scene) = &app.scene else { return Line::default() };
    let mut law = printable(&scene.law.to_string());
    if let Some((cut, _)) = law.char_indices().nth(usize::from(width / 3).max(LEAST_RULE)) {
        law.replace_range(cut.., "…");
    }
    let left = format!(" {law}  gen {}  pop {} ", grouped(&scene.generation), grouped(&scene.population));
    let speed = if app.paused { format!("paused ({})", app.speed) } else { app.speed.to_string() };
    let zoom = match app.camera.zoom() {
        zoom @ ..=0 => format!("{}:1", 1 << -zoom),
        zoom @ ..=16 => format!("1:{}", 1 << zoom),
        zoom => format!("1:2^{zoom}"),
    };
    let flags = [(app.following, "  follow"), (app.is_unsaved(), "  unsaved")];
    let flags: String = flags.into_iter().filter(|flag| flag.0).map(|flag| flag.1).collect();
    let right = format!(" {speed}  {zoom}{flags} ");

    let room = usize::from(width).saturating_sub(left.len() + right.len());
    let populations: Vec<u64> = app.populations.iter().map(|sample| sample.1).collect();
    let sparkline = sparkline(&populations[populations.len().saturating_sub(room.min(LONGEST_SPARKLINE))..]);
    let padding = " ".repeat(room - sparkline.chars().count());
    let bar = Style::new().reversed();
    Line::from_iter(
        [(left, bar), (sparkline, Style::new()), (padding + &right, bar)]
            .map(|(text, style)| Span::styled(text, style)),
    )
}

fn sparkline(populations: &[u64]) -> String {
    let (low, high) = (populations.iter().min().unwrap_or(&0), populations.iter().max().unwrap_or(&0));
    let bar = |population: &u64| {
        BARS[((population - low) as f64 / (high - low).max(1) as f64 * 7.0).round() as usize]
    };
    populations.iter().map(bar).collect()
}

/// `keys`, after the state that is drawn if there is a choice.
fn with_pen(app: &App, theme: Theme, keys: String) -> Line<'static> {
    let mut line = Line::default();
    if let Some((rule, colours)) =
        app.scene.as_ref().and_then(|scene| Some((&scene.law.rule, scene.law.rule.colours()?)))
    {
        let name =
            rule.state_name(app.pen()).map(|name| format!(" ({})", printable(name))).unwrap_or_default();
        line.push_span(Span::styled(" ██", theme.ink(indexed(colours[usize::from(app.pen())]))));
        line.push_span(format!(" Tab state {}{name} ", app.pen()));
    }
    line.push_span(Span::styled(keys, Style::new().dim()));
    line
}

/// Whether the hints have to be read in full, even if that takes more than their line.
pub(super) fn is_urgent(app: &App) -> bool {
    app.notice.is_some() || matches!(app.dialog, Some(Dialog::Unsaved(_) | Dialog::Replace(_)))
}

/// A question, a notice, or the keys that matter most now.
pub(super) fn hints(app: &App, theme: Theme, width: u16) -> Line<'static> {
    let urgent = |text: String| Line::styled(printable(&text), theme.ink(Color::Yellow).bold());
    let keys = |text: String| Line::styled(text, Style::new().dim());
    match (&app.notice, &app.dialog, &app.tool) {
        (Some(notice), ..) => urgent(format!(" {notice}")),
        (_, Some(Dialog::Prompt { purpose, text }), _) => {
            let label = match purpose {
                Purpose::Rule => "Rule".into(),
                Purpose::Open => "Open (file, name, apgcode or RLE)".into(),
                Purpose::Save => {
                    let what = if app.after_save.is_some() {
                        "the drawing, as last edited,"
                    } else {
                        "this generation"
                    };
                    format!("Save {what} as [{}]", app.default_answer(*purpose).unwrap_or_default())
                }
            };
            // The end of a long text is what is being typed.
            let room = usize::from(width).saturating_sub(label.chars().count() + 5);
            let start = text.char_indices().rev().take(room).last().map_or(text.len(), |(index, _)| index);
            Line::raw(printable(&format!(" {label}: {}▏", text[start..].replace(['\r', '\n'], " "))))
        }
        (_, Some(Dialog::Unsaved(risk)), _) => {
            let then = match risk {
                Risk::Quit => "quit",
                Risk::Open => "open",
            };
            urgent(format!(" Unsaved drawing:  s save and {then}   d discard and {then}   Esc go back"))
        }
        (_, Some(Dialog::Replace(path)), _) => urgent(format!(" Replace {}?  y yes   n no", path.display())),
        (_, Some(Dialog::Catalogue { .. }), _) => {
            keys(" type to search  ↑↓ choose  Enter take  Esc close".into())
        }
        (_, Some(Dialog::Help), _) => keys(" any key closes the help".into()),
        (_, None, Tool::Look) => {
            keys(" ? help  q quit  space pause  , . step  [ ] speed  + - zoom  f fit  d draw".into())
        }
        (_, None, Tool::Draw) => with_pen(
            app,
            theme,
            format!(" draw at {}  click/x draw  right click/e erase  u undo  Esc done", app.cursor),
        ),
        (_, None, Tool::Stamp { entry, .. }) => {
            with_pen(app, theme, format!(" {}  click/Enter place  r rotate  m mirror  Esc done", entry.name))
        }
    }
}
