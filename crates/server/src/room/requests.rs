//! What players ask of a room: who may do what, and the event that it becomes.

use std::sync::Arc;
use std::time::{Duration, Instant};

use lifeloom_core::{BigUint, Block, Law, Point, Shape, Topology};
use lifeloom_formats::RuleFolders;

use super::record::{Change, Event, Pace};
use super::{Replica, Room};
use crate::limits::{COORDINATE, EDIT_CELLS, EDIT_SQUARES, SHUT_OUT, SMALL_BOARD};
use crate::protocol::{Act, Action, Edit, Player, RequestId, Stored, Whole};
use crate::refusal::Refusal;
use crate::store::{Append, Quota, StoreError};
use crate::tokens::Bearer;

/// A player gets 20 edits a second in a room, or 20,000 cells, and can save up five seconds of that.
const EDIT_COST: Duration = Duration::from_millis(50);
const CELL_COST: Duration = Duration::from_micros(50);
const BURST: Duration = Duration::from_secs(5);
const MAX_PLAYER_ID_BYTES: usize = 64;

impl Room {
    /// Stores an edit, if the player may make it.
    pub async fn edit(self: &Arc<Self>, bearer: &Bearer, edit: Edit) -> Result<Stored, Refusal> {
        let count = edit.alive.len() + edit.dead.len();
        if count > EDIT_CELLS {
            return Err(Refusal::invalid(format_args!(
                "an edit has up to {EDIT_CELLS} cells, and this has {count}"
            )));
        }
        let [alive, dead] = [edit.alive, edit.dead]
            .map(|cells| cells.into_iter().map(|[x, y]| (x.0, y.0)).collect::<Shape>());
        if let Some((x, y)) = dead.iter().find(|&cell| alive.contains(cell)) {
            return Err(Refusal::invalid(format_args!("the cell ({x}, {y}) is both alive and dead")));
        }
        let cost = EDIT_COST.max(CELL_COST * count as u32);
        self.submit(bearer, edit.id, cost, move |replica, player| {
            judge_edit(replica, player, [&alive, &dead], edit.state.unwrap_or(1))
        })
        .await
    }

    /// Stores an owner's action.
    pub async fn act(self: &Arc<Self>, bearer: &Bearer, act: Act) -> Result<Stored, Refusal> {
        if let Action::Claim { key } = &act.action {
            self.instance.tokens.check_owner_key(key, &self.id)?;
        }
        let instance = self.instance.clone();
        self.submit(bearer, act.id, EDIT_COST, move |replica, player| {
            judge_action(replica, player, &act.action, &instance.config.rule_folders)
        })
        .await
    }

    async fn submit(
        self: &Arc<Self>,
        bearer: &Bearer,
        id: RequestId,
        cost: Duration,
        judge: impl Fn(&Replica, &Player) -> Result<Event, Refusal> + Send + Sync + 'static,
    ) -> Result<Stored, Refusal> {
        bearer.check_expiry()?;
        let (_in_flight, started, judge) = (self.instance.begin_write()?, Instant::now(), Arc::new(judge));
        // Few at a time, so that few are judged before the budget has seen what the others cost.
        let _turn = self.writers.acquire().await;
        loop {
            let (judge, player) = (judge.clone(), bearer.player.clone());
            let (event, basis) =
                self.read(move |replica| (judge(replica, &player), replica.timeline.position)).await?;
            let (event, quota) = (event?, Quota { cost, burst: BURST });
            let (body, schedule) = (&event.encode(), event.schedule());
            let entry = Append { player: &bearer.player.id, id: &id.0, body, basis, quota, schedule };
            match self.instance.store.append(&self.id, entry).await {
                Err(StoreError::Stale) => continue,
                appended => {
                    let position = appended.map_err(Refusal::counting("edits"))?;
                    self.instance.metrics.edit_seconds.observe(started.elapsed().as_secs_f64());
                    return Ok(Stored { position: position.sequence.to_string() });
                }
            }
        }
    }
}

pub(super) fn shut_out() -> Refusal {
    Refusal::forbidden("the room's owner has shut you out")
}

fn judge_edit(
    replica: &Replica,
    player: &Player,
    [alive, dead]: [&Shape; 2],
    state: u8,
) -> Result<Event, Refusal> {
    let (settings, board) = (&replica.timeline.settings, replica.timeline.board.engine().law().topology);
    if settings.is_shut_out(player) {
        return Err(shut_out());
    }
    if settings.view_only && !settings.owners.contains(&player.id) {
        return Err(Refusal::forbidden("this room is view-only; fork it to draw on your own copy"));
    }
    let last = replica.timeline.board.engine().law().rule.states() - 1;
    if !(1..=last).contains(&state.into()) {
        return Err(Refusal::invalid(format_args!(
            "under this room's rule, a live cell's state is from 1 to {last}"
        )));
    }
    alive.iter().chain(dead.iter()).try_for_each(|cell| check_cell(cell, board))?;
    if !alive.is_empty() {
        check_scatter(alive, board)?;
        replica.budget.check_memory()?;
    }
    replica.budget.check_time()?;
    Ok(Event::Change(Change::Draw {
        player: player.clone(),
        alive: alive.cells().into(),
        dead: dead.cells().into(),
        state,
    }))
}

fn check_cell((x, y): (i64, i64), board: Topology) -> Result<(), Refusal> {
    if x.unsigned_abs().max(y.unsigned_abs()) > COORDINATE as u64 {
        return Err(Refusal::invalid(format_args!(
            "the cell ({x}, {y}) is more than {COORDINATE} from (0, 0)"
        )));
    }
    if board.locate((x, y)) == Some((x, y)) {
        return Ok(());
    }
    let corners =
        board.bounds().map(|all| format!(", which goes from {} to {}", all.top_left(), all.bottom_right()));
    Err(Refusal::invalid(format_args!(
        "the cell {} is off the board {board}{}",
        Point::new(x, y),
        corners.unwrap_or_default()
    )))
}

/// A cell that is far from all others takes kilobytes.
fn check_scatter(alive: &Shape, board: Topology) -> Result<(), Refusal> {
    let squares: Shape =
        alive.iter().map(|(x, y)| (x.div_euclid(Block::SIDE), y.div_euclid(Block::SIDE))).collect();
    if squares.len() <= EDIT_SQUARES || is_small(board) {
        return Ok(());
    }
    Err(Refusal::invalid(format_args!(
        "on so large a board, an edit draws in up to {EDIT_SQUARES} squares of 32 × 32"
    )))
}

pub(crate) fn is_small(board: Topology) -> bool {
    board
        .width()
        .zip(board.height())
        .is_some_and(|(width, height)| width.saturating_mul(height) <= SMALL_BOARD)
}

fn judge_action(
    replica: &Replica,
    player: &Player,
    action: &Action,
    folders: &RuleFolders,
) -> Result<Event, Refusal> {
    let (settings, budget) = (&replica.timeline.settings, &replica.budget);
    if !settings.owners.contains(&player.id) && !matches!(action, Action::Claim { .. }) {
        return Err(Refusal::forbidden("only the room's owner can do that; fork it to have your own"));
    }
    if matches!(action, Action::Run | Action::Step) {
        budget.check_memory()?;
    }
    if matches!(action, Action::Run | Action::Step | Action::Rewind { .. } | Action::Rule { .. }) {
        budget.check_time()?;
    }
    if matches!(action, Action::Step | Action::Rewind { .. }) && replica.is_stranded {
        return Err(Refusal::unavailable("the room is recovering from a tick that it could not make"));
    }
    Ok(match action {
        Action::Pause => Event::Pace(Pace::new(settings.pace.speed, true)?),
        Action::Run => Event::Pace(Pace::new(settings.pace.speed, false)?),
        Action::Speed { speed } => Event::Pace(Pace::new(*speed, settings.pace.paused)?),
        Action::Step => Event::Change(Change::Leap(1)),
        Action::Clear => Event::Change(Change::Clear),
        Action::Rewind { generation } => judge_rewind(replica, *generation)?,
        Action::Rule { rule } => {
            let now = replica.timeline.board.engine().law();
            let (law, board) = (folders.law_after(rule, &now.rule)?, now.topology);
            if ![Topology::INFINITE, board].contains(&law.topology) {
                return Err(Refusal::invalid("a room keeps its board; fork it onto another"));
            }
            Law::on_board_in(&format!(":{board}"), law.rule.clone())?;
            Event::Change(Change::Rule(Law { topology: Topology::INFINITE, ..law }.in_full()))
        }
        Action::ViewOnly { view_only } => Event::ViewOnly(*view_only),
        Action::ShutOut { player: Player { id, .. } } | Action::LetIn { player: id }
            if id.len() > MAX_PLAYER_ID_BYTES =>
        {
            return Err(Refusal::invalid("that is not a player's id"));
        }
        Action::ShutOut { player } if settings.owners.contains(&player.id) => {
            return Err(Refusal::invalid("an owner cannot be shut out"));
        }
        Action::ShutOut { .. } if settings.shut_out.len() >= SHUT_OUT => {
            return Err(Refusal::invalid(format_args!(
                "a room shuts out up to {SHUT_OUT} players; make it view-only"
            )));
        }
        Action::ShutOut { player } => Event::ShutOut(player.clone()),
        Action::LetIn { player } => Event::LetIn(player.clone()),
        Action::Claim { .. } => Event::Owner(player.id.clone()),
    })
}

fn judge_rewind(replica: &Replica, Whole(goal): Whole) -> Result<Event, Refusal> {
    let (earliest, now) = (replica.timeline.earliest(), replica.timeline.board.engine().generation());
    let goal = u64::try_from(goal).ok().filter(|&goal| (earliest..=now).contains(&&BigUint::from(goal)));
    goal.map(Event::Rewind).ok_or_else(|| {
        Refusal::invalid(format_args!("this room can be rewound to a generation from {earliest} to {now}"))
    })
}
