//! An owner's action: whether it may be taken, and the event that it becomes.

use std::sync::Arc;

use axum::http::StatusCode;
use lifeloom_core::{BigUint, Law, Topology};
use lifeloom_formats::RuleFolders;

use super::record::{Change, Event, Jump, Pace};
use super::submit::EDIT_COST;
use super::{Replica, Room};
use crate::limits::SHUT_OUT;
use crate::protocol::{Act, Action, Generation, Player, Stored};
use crate::refusal::Refusal;
use crate::tokens::Bearer;

const MAX_PLAYER_ID_BYTES: usize = 64;

impl Room {
    /// Stores an owner's action.
    pub async fn act(self: &Arc<Self>, bearer: &Bearer, act: Act) -> Result<Stored, Refusal> {
        if let Action::Claim { key } = &act.action {
            self.instance.tokens.check_owner_key(key, &self.id)?;
        }
        let turn = matches!(act.action, Action::Jump { .. })
            .then(|| self.instance.jumps.clone().try_acquire_owned());
        let (instance, is_busy, jump) =
            (self.instance.clone(), matches!(turn, Some(Err(_))), fastrand::u64(..));
        let judge = move |replica: &Replica, player: &Player| {
            let event = judge_action(replica, player, &act.action, jump, &instance.config.rule_folders)?;
            let busy =
                || Refusal::new(StatusCode::CONFLICT, "the server is busy with other jumps; try again soon");
            if is_busy { Err(busy()) } else { Ok(event) }
        };
        let stored = self.submit(bearer, act.id, EDIT_COST, judge).await?;
        if let Some(Ok(turn)) = turn {
            tokio::spawn(self.clone().jump(jump, turn));
        }
        Ok(stored)
    }
}

fn judge_action(
    replica: &Replica,
    player: &Player,
    action: &Action,
    jump_id: u64,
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
    if matches!(action, Action::Step | Action::Rewind { .. } | Action::Jump { .. }) && replica.is_stranded {
        return Err(Refusal::unavailable("the room is recovering from a tick that it could not make"));
    }
    Ok(match action {
        Action::Pause => Event::Pace(Pace::new(settings.pace.speed, true)?),
        Action::Run => Event::Pace(Pace::new(settings.pace.speed, false)?),
        Action::Speed { speed } => Event::Pace(Pace::new(*speed, settings.pace.paused)?),
        Action::Step => Event::Change(Change::Leap(1)),
        Action::Clear => Event::Change(Change::Clear),
        Action::Rewind { generation } => judge_rewind(replica, *generation)?,
        &Action::Jump { generation: Generation(goal) } => {
            let reached =
                u64::try_from(replica.timeline.board.engine().generation()).ok().filter(|&now| now < goal);
            let reached = reached
                .ok_or_else(|| Refusal::invalid("a jump goes to a later generation; rewind to go back"))?;
            Event::Jump(Jump { id: jump_id, goal, reached, colour: player.colour.0 })
        }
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

fn judge_rewind(replica: &Replica, Generation(goal): Generation) -> Result<Event, Refusal> {
    let (earliest, now) = (replica.timeline.earliest(), replica.timeline.board.engine().generation());
    let goal = Some(goal).filter(|&goal| (earliest..=now).contains(&&BigUint::from(goal)));
    goal.map(Event::Rewind).ok_or_else(|| {
        Refusal::invalid(format_args!("this room can be rewound to a generation from {earliest} to {now}"))
    })
}
