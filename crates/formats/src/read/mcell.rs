//! MCell's `.mcl`, in which every line has a tag, and the cells are a kind of RLE after `#L`.

use bstr::ByteSlice;
use lifeloom_core::{Pattern, Point};

use super::canvas::Canvas;
use super::error::quoted;
use super::header::{Header, before};
use super::rle::{self, Body};
use super::source::Source;
use super::{Position, ReadError};

/// The kinds of game whose `#RULE` is in a notation that we have.
const GAMES: [&str; 3] = ["Life", "Generations", "Larger than Life"];

pub(super) fn read(source: &mut Source, header: &mut Header, canvas: &mut Canvas) -> Result<(), ReadError> {
    let (mut body, mut line) = (Body::of_mcell(canvas), Vec::new());
    let (mut golly, mut rule, mut game) = (None, None::<(Position, String)>, None);
    let (mut board, mut wraps) = (None, false);
    while let Some(start) = source.read_line(&mut line)? {
        let text = line.trim();
        let (tag, value) = text.split_at(
            text.char_indices().find(|mark| mark.2.is_whitespace()).map_or(text.len(), |mark| mark.0),
        );
        let (at, value) = (start.after(before(&line, value.trim())), value.trim());
        let wrong =
            |what: &str, help: &str| ReadError::new(at, format!("{} is not {what}", quoted(value)), help);
        match tag.to_ascii_uppercase().as_slice() {
            b"#L" => match body.draw(value, at)? {
                taken if taken < value.len() => {
                    return Err(rle::unexpected(at.after(&value[..taken]), &value[taken..]));
                }
                _ => {}
            },
            b"#GOLLY" => golly = Some((at, value.to_str_lossy().into_owned())),
            b"#RULE" => rule.get_or_insert((at, String::new())).1 += &value.to_str_lossy(),
            b"#GAME" => game = Some((at, value.to_vec())),
            b"#BOARD" => {
                let side = |cells: &[u8]| cells.trim().to_str().ok()?.parse::<u32>().ok();
                let size =
                    value.find_byteset(b"xX").and_then(|by| side(&value[..by]).zip(side(&value[by + 1..])));
                board =
                    Some(size.ok_or_else(|| wrong("the size of a board", "write it like: #BOARD 60x40"))?);
            }
            b"#WRAP" if value == b"0" || value == b"1" => wraps = value == b"1",
            b"#WRAP" => return Err(wrong("0 or 1", "write #WRAP 1 for a torus, and #WRAP 0 for dead edges")),
            b"#D" | b"#N" | b"#O" | b"#C" => header.take_comment(start, &line)?,
            // The speed, the colours, and such.
            [b'#', ..] | [] => {}
            _ => {
                return Err(ReadError::new(
                    start,
                    format!("{} has no tag", quoted(text)),
                    "in MCell, cells follow #L, and comments #D",
                ));
            }
        }
    }
    body.finish(source.position())?;

    let unknown_game = game.filter(|game| {
        golly.is_none() && !GAMES.iter().any(|known| game.1.eq_ignore_ascii_case(known.as_bytes()))
    });
    if let Some((at, name)) = unknown_game.filter(|_| header.overriding_rule.is_none()) {
        let help = format!(
            "the games that can be read are {}; for another, name a .rule file on a #GOLLY line",
            GAMES.join(", ")
        );
        return Err(ReadError::new(at, format!("the MCell game {} is not supported", quoted(&name)), help));
    }
    let (at, mut text) = golly.or(rule).unwrap_or((Position::START, "B3/S23".into()));
    if let Some((width, height)) = board.filter(|_| !text.contains(':')) {
        text += &format!(":{}{width},{height}", if wraps { 'T' } else { 'P' });
    }
    header.take_rule(at, text);
    Ok(())
}

/// Where the cells that were drawn from (0, 0) go on a board. Golly rounds the other way here than for RLE.
pub(super) fn origin(pattern: &Pattern, board: lifeloom_core::Topology) -> Point {
    let bounds = pattern.bounds().unwrap_or_default();
    let along = |side: Option<i64>, first: i64, cells| {
        side.map_or(0, |side| first + (side + 1 - i64::try_from(cells).unwrap_or(side).min(side)) / 2)
    };
    Point::new(
        along(board.width(), board.area().left, bounds.width()),
        along(board.height(), board.area().top, bounds.height()),
    )
}
