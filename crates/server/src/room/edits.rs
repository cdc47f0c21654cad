//! A player's edit: whether it may be made, and the work that it becomes.

use std::sync::Arc;
use std::time::Duration;

use lifeloom_core::{Law, Orientation, Point, Rect, Shape, Topology, Universe};

use super::record::{Change, Event};
use super::submit::{BURST, EDIT_COST, shut_out};
use super::work::{Edges, Work};
use super::{Replica, Room};
use crate::cells::dots;
use crate::checks::{check_cell, check_reach, check_scatter, check_size};
use crate::instance::blocking;
use crate::limits::EDIT_CELLS;
use crate::protocol::{Deed, Edit, Paste, Player, RequestId, Selection, Stored, Whole};
use crate::refusal::Refusal;
use crate::tokens::Bearer;

/// A player gets 20,000 cells a second in a room.
const CELL_COST: Duration = Duration::from_micros(50);

impl Room {
    /// Stores an edit, if the player may make it.
    pub async fn edit(self: &Arc<Self>, bearer: &Bearer, edit: Edit) -> Result<Stored, Refusal> {
        let count = edit.alive.len() + edit.dead.len();
        match (edit.selection, edit.undo) {
            (Some(selection), None) if count == 0 => {
                self.submit_work(bearer, edit.id, 0, move |replica, _| judge_selection(replica, &selection))
                    .await
            }
            (None, Some(Whole(position))) if count == 0 => {
                self.submit_work(bearer, edit.id, 0, move |replica, player| {
                    judge_undo(replica, player, position)
                })
                .await
            }
            (None, None) if count <= EDIT_CELLS => {
                let cells =
                    [edit.alive, edit.dead].map(|cells| cells.into_iter().map(|[x, y]| (x.0, y.0)).collect());
                let state = edit.state.unwrap_or(1);
                self.submit_work(bearer, edit.id, count, move |replica, _| {
                    judge_cells(replica, &cells, state)
                })
                .await
            }
            (None, None) => Err(Refusal::invalid(format_args!(
                "an edit has up to {EDIT_CELLS} cells, and this has {count}"
            ))),
            _ => Err(Refusal::invalid("an edit has cells, a selection or an undo, and only one of those")),
        }
    }

    /// Adds the live cells of a file.
    pub async fn paste(
        self: &Arc<Self>,
        bearer: &Bearer,
        paste: Paste,
        file: Universe,
    ) -> Result<Stored, Refusal> {
        let Paste { id, left, top, mirrored, turns } = paste;
        check_size(file.pattern(), "a paste")?;
        let count = usize::try_from(file.pattern().population()).expect("it is small enough");
        let file = blocking(move || {
            let turned = file.pattern().oriented(Orientation { mirrored, turns });
            let corner = turned.bounds().unwrap_or_default().top_left();
            let law = Law { topology: Topology::INFINITE, ..file.law().clone() };
            Universe::new(turned.shifted(&Point::new(left.0 - corner.x, top.0 - corner.y)), law, 0u32.into())
        });
        let file = file.await.expect("the plane has room for it");
        let judge = move |replica: &Replica, _: &Player| {
            check_reach(file.pattern())?;
            let fitted =
                file.under(replica.timeline.board.engine().law().clone()).map_err(Refusal::invalid)?;
            replica.budget.check_memory()?;
            Ok(Work::Cells(dots(fitted.pattern())))
        };
        self.submit_work(bearer, id, count, judge).await
    }

    async fn submit_work(
        self: &Arc<Self>,
        bearer: &Bearer,
        id: RequestId,
        cells: usize,
        judge: impl Fn(&Replica, &Player) -> Result<Work, Refusal> + Send + Sync + 'static,
    ) -> Result<Stored, Refusal> {
        let cost = (CELL_COST * cells as u32).clamp(EDIT_COST, BURST / 2);
        let judge = move |replica: &Replica, player: &Player| {
            check_right(replica, player)?;
            Ok(Event::Change(Change::Draw { player: player.clone(), work: judge(replica, player)? }))
        };
        self.submit(bearer, id, cost, judge).await
    }
}

fn check_right(replica: &Replica, player: &Player) -> Result<(), Refusal> {
    let settings = &replica.timeline.settings;
    if settings.is_shut_out(player) {
        return Err(shut_out());
    }
    if settings.view_only && !settings.owners.contains(&player.id) {
        return Err(Refusal::forbidden("this room is view-only; fork it to draw on your own copy"));
    }
    replica.check_not_jumping()?;
    replica.budget.check_time()
}

fn judge_cells(replica: &Replica, [alive, dead]: &[Shape; 2], state: u8) -> Result<Work, Refusal> {
    let law = replica.timeline.board.engine().law();
    if let Some((x, y)) = dead.iter().find(|&cell| alive.contains(cell)) {
        return Err(Refusal::invalid(format_args!("the cell ({x}, {y}) is both alive and dead")));
    }
    let last = law.rule.states() - 1;
    if !(1..=last).contains(&state.into()) {
        return Err(Refusal::invalid(format_args!(
            "under this room's rule, a live cell's state is from 1 to {last}"
        )));
    }
    alive.iter().chain(dead.iter()).try_for_each(|cell| check_cell(cell, law.topology))?;
    if !alive.is_empty() {
        check_scatter(alive, law.topology)?;
        replica.budget.check_memory()?;
    }
    Ok(Work::Cells(
        alive.iter().map(|(x, y)| (x, y, state)).chain(dead.iter().map(|(x, y)| (x, y, 0))).collect(),
    ))
}

fn judge_undo(replica: &Replica, player: &Player, position: i64) -> Result<Work, Refusal> {
    let differences =
        u64::try_from(position).ok().and_then(|position| replica.receipts.find(position, &player.id));
    let differences = differences
        .ok_or_else(|| Refusal::invalid("that edit is not yours, or is too long ago to take back"))?;
    Ok(Work::Revert(differences.into()))
}

fn judge_selection(replica: &Replica, &Selection { area, deed }: &Selection) -> Result<Work, Refusal> {
    let (engine, rect) = (replica.timeline.board.engine(), area.checked()?);
    let check_on_board = |rect: Rect| {
        [(rect.left, rect.top), (rect.right - 1, rect.bottom - 1)]
            .into_iter()
            .try_for_each(|cell| check_cell(cell, engine.law().topology))
    };
    let area = Edges([rect.left, rect.top, rect.right, rect.bottom]);
    let work = match deed {
        Deed::Clear | Deed::ClearOutside => Work::Clear { area, is_outside: deed == Deed::ClearOutside },
        Deed::Move { to: [Whole(left), Whole(top)], mirrored, turns } => {
            let (width, height) =
                if turns % 2 == 0 { (rect.width(), rect.height()) } else { (rect.height(), rect.width()) };
            check_cell((left, top), engine.law().topology)?;
            check_on_board(Rect::new(left, top, width, height))?;
            Work::Move { area, to: (left, top), mirrored, turns }
        }
        Deed::Fill { share } if (0.0..=1.0).contains(&share) => {
            check_on_board(rect)?;
            check_size(&area.filled(), "a random fill")?;
            replica.budget.check_memory()?;
            Work::Fill { area, share, seed: fastrand::u64(..) }
        }
        Deed::Fill { .. } => return Err(Refusal::invalid("a fill's share is from 0 to 1")),
    };
    let taken = work.taken(engine);
    check_size(&taken, "an edit of a selection")?;
    check_reach(&taken)?;
    Ok(work)
}
