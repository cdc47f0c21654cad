//! Cells as characters: blocks when they are large, half blocks, braille, and then braille shaded by density.

use std::collections::HashSet;

use lifeloom_core::{Point, Rect, Topology};
use lifeloom_world::Edit;
use ratatui::buffer::Buffer;
use ratatui::layout;
use ratatui::style::{Color, Style};

use super::{Theme, indexed};
use crate::app::{App, DOTS, Tool};

/// From thin scatter to solid. Each can be read on a dark background and on a light one.
const SHADES: [u8; 6] = [25, 31, 37, 35, 142, 208];
/// The bit of each dot in a braille character, by row and column.
const BRAILLE: [[u8; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];
/// The share of live cells, out of 255, from which each dot is lit. Low shares get most of the dots, because
/// ash is only 3% full and a young soup 30%.
const THRESHOLDS: [[u8; 2]; 4] = [[1, 28], [70, 9], [16, 110], [45, 4]];

/// What the camera sees, pixel by pixel.
struct Picture<'a> {
    app: &'a App,
    /// The last scene's pixels, and where they are now. After a pan they do until the next scene comes.
    pixels: &'a [u8],
    placed: Rect,
    /// The pixels that are on the board.
    board: Rect,
    /// The pixels of the cursor or of the stamp.
    marked: HashSet<(i64, i64)>,
    /// A colour for each state, while a pixel is a cell and there are more states than two.
    palette: Option<Vec<Color>>,
}

impl<'a> Picture<'a> {
    fn new(app: &'a App) -> Option<Self> {
        let (camera, scene) = (&app.camera, app.scene.as_ref()?);
        let (left, top) = camera.pixel_of(&scene.viewport.corner);
        let placed = Rect::new(left, top, scene.viewport.width.into(), scene.viewport.height.into());

        let (topology, mut board) = (scene.law.topology, Rect::EVERYWHERE);
        if topology != Topology::INFINITE {
            let area = topology.area();
            let (first, last) = (
                camera.pixel_of(&Point::new(area.left, area.top)),
                camera.pixel_of(&Point::new(area.right - 1, area.bottom - 1)),
            );
            if topology.width().is_some() {
                (board.left, board.right) = (first.0, last.0 + 1);
            }
            if topology.height().is_some() {
                (board.top, board.bottom) = (first.1, last.1 + 1);
            }
        }
        let marked = match (&app.tool, app.stamp()) {
            (_, Some(Edit::Cells { at, shape, .. })) => {
                shape.iter().map(|(x, y)| camera.pixel_of(&at.shifted(x, y))).collect()
            }
            (Tool::Draw, _) => HashSet::from([camera.pixel_of(&app.cursor)]),
            _ => HashSet::new(),
        };
        let colours = scene.law.rule.colours().filter(|_| scene.viewport.shrink == 0);
        let palette = colours.map(|colours| colours.into_iter().map(indexed).collect());
        Some(Self { app, pixels: &scene.frame.pixels, placed, board, marked, palette })
    }

    fn shade(&self, (x, y): (i64, i64)) -> u8 {
        match self.placed.contains(Rect::new(x, y, 1, 1)) {
            true => {
                self.pixels[((y - self.placed.top) * self.placed.width() + x - self.placed.left) as usize]
            }
            false => 0,
        }
    }

    /// The character in this column and row.
    fn character(&self, column: i64, row: i64, theme: Theme) -> (char, Style) {
        let (zoom, size) = (self.app.camera.zoom(), self.app.camera.pixel_size());
        let (left, top) = (column * DOTS.0, row * DOTS.1);
        let pixel = |x: i64, y: i64| ((left + x) / size, (top + y) / size);
        let (first, last) = (pixel(0, 0), pixel(DOTS.0 - 1, DOTS.1 - 1));
        let covered = Rect { left: first.0, top: first.1, right: last.0 + 1, bottom: last.1 + 1 };
        let is_marked = |pixel| !self.marked.is_empty() && self.marked.contains(&pixel);
        let has_mark = !self.marked.is_empty() && covered.squares(1).any(is_marked);
        if !has_mark && !self.board.overlaps(covered) {
            return ('░', Style::new().dim());
        }

        let is_lit = |pixel| self.shade(pixel) != 0 || is_marked(pixel);
        let mut style = if has_mark { theme.ink(Color::Magenta).bold() } else { Style::new() };
        if let Some(palette) = self.palette.as_ref().filter(|_| theme.colour) {
            let colour = |state: u8| palette[usize::from(state)];
            if zoom == -1 && !has_mark {
                return ('▀', style.fg(colour(self.shade(first))).bg(colour(self.shade(last))));
            }
            // A braille character has one colour. The lowest states are the ones that move, in most rules.
            let lowest = covered.squares(1).map(|pixel| self.shade(pixel)).filter(|&state| state != 0).min();
            style = Style::new().fg(lowest.map_or(Color::Gray, colour)).bg(colour(0)).patch(style);
        }
        match zoom {
            ..=-2 if has_mark => (if self.shade(first) == 0 { '▒' } else { '▓' }, style),
            ..=-2 if self.palette.is_some() && !theme.colour && self.shade(first) > 1 => {
                (char::from_digit(self.shade(first).into(), 36).unwrap_or('+'), style)
            }
            // The largest cells have room for a gap around them.
            ..=-3 if left % size == size - DOTS.0 => (' ', style),
            ..=-3 if is_lit(first) && top % size == size - DOTS.1 => ('▀', style),
            ..=-2 if is_lit(first) => ('█', style),
            ..=-2 if !matches!(self.app.tool, Tool::Look) && (left % size, top % size) == (0, 0) => {
                ('·', style.dim())
            }
            ..=-2 => (' ', style),
            -1 => ([' ', '▀', '▄', '█'][usize::from(is_lit(first)) | usize::from(is_lit(last)) << 1], style),
            0.. => {
                let (mut bits, mut total, mut densest) = (0, 0, (0, 0));
                for (x, y) in Rect::new(0, 0, DOTS.0, DOTS.1).squares(1) {
                    let (shade, bit) = (self.shade(pixel(x, y)), BRAILLE[y as usize][x as usize]);
                    let threshold = if zoom > 1 { THRESHOLDS[y as usize][x as usize] } else { 1 };
                    bits |= if shade >= threshold || is_marked(pixel(x, y)) { bit } else { 0 };
                    (total, densest) = (total + usize::from(shade), densest.max((shade, bit)));
                }
                // However thin the cells are, something shows that they are there.
                bits |= if bits == 0 && total > 0 { densest.1 } else { 0 };
                let level = (total / 8).isqrt() * SHADES.len() / 13;
                let shaded = theme.ink(Color::Indexed(SHADES[level.min(SHADES.len() - 1)]));
                match char::from_u32(0x2800 + u32::from(bits)).filter(|_| bits != 0) {
                    Some(dots) => (dots, if zoom > 0 && !has_mark { shaded } else { style }),
                    None => (' ', style),
                }
            }
        }
    }
}

pub(super) fn draw(app: &App, theme: Theme, area: layout::Rect, buffer: &mut Buffer) {
    let Some(picture) = Picture::new(app) else { return };
    for position in area.positions() {
        let (character, style) = picture.character(position.x.into(), position.y.into(), theme);
        buffer[position].set_char(character).set_style(style);
    }
}
