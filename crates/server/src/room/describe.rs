//! A replica as the protocol tells of it: its settings, its state, and its frames.

use bytes::Bytes;
use lifeloom_core::{Lattice, Seams};
use lifeloom_world::Painted;

use super::{Replica, Room};
use crate::protocol::frame::{self, Window};
use crate::protocol::{
    Board, Bounds, CellState, Edges, Fate, HexColour, Jumping, Moment, RoomInfo, RoomState,
};

impl Replica {
    pub fn info(&self, room: &Room) -> RoomInfo {
        let (settings, law) = (self.timeline.settings.clone(), self.timeline.board.engine().law());
        let [width, height] = [law.topology.width(), law.topology.height()].map(|side| Some(side? as u32));
        let edges = match law.topology.seams() {
            _ if law.topology.edges() == lifeloom_core::Edges::Dead => Edges::Dead,
            Seams::Straight | Seams::Shifted(..) => Edges::Torus,
            Seams::Klein(..) => Edges::KleinBottle,
            Seams::Cross => Edges::CrossSurface,
            Seams::Sphere => Edges::Sphere,
        };
        let state = |(state, colour)| CellState {
            colour: HexColour(colour),
            name: law.rule.state_name(state).map(String::from),
        };
        let fate = |fate| match fate {
            lifeloom_core::Fate::Deadly => Fate::Deadly,
            lifeloom_core::Fate::Fragile => Fate::Fragile,
            lifeloom_core::Fate::Perfect => Fate::Perfect,
            lifeloom_core::Fate::Flipping => Fate::Flipping,
        };
        RoomInfo {
            fates: law.rule.binary().and_then(|live| Some(live.fates()?.into_iter().map(fate).collect())),
            jump: settings
                .jump
                .map(|jump| Jumping { goal: jump.goal.to_string(), reached: jump.reached.to_string() }),
            id: room.id.to_string(),
            title: settings.title,
            rule: law.to_string(),
            states: (0..=u8::MAX).zip(law.rule.colours().unwrap_or_default()).map(state).collect(),
            hexagonal: law.rule.lattice() == Lattice::Hexagonal,
            board: Board { width, height, edges },
            speed: settings.pace.speed,
            paused: settings.pace.paused,
            notice: settings.pace.notice,
            view_only: settings.view_only,
            owners: settings.owners,
            shut_out: settings.shut_out,
            lifetime_seconds: room.lifetime.map(|lifetime| lifetime.as_secs() as u32),
        }
    }

    pub fn state(&self, room: &Room) -> RoomState {
        let bounds = self.timeline.board.engine().bounds().map(|bounds| {
            let [left, top, right, bottom] =
                [bounds.left, bounds.top, bounds.right, bounds.bottom].map(|edge| edge.to_string());
            Bounds { left, top, right, bottom }
        });
        RoomState {
            info: self.info(room),
            moment: self.moment(&self.timeline.board),
            bounds,
            drawers: self.drawers.clone().into(),
        }
    }

    pub(super) fn frame(&self, window: Window) -> Bytes {
        let wait = self
            .timeline
            .settings
            .pace
            .interval()
            .map(|interval| interval.saturating_sub(self.ticked.elapsed()));
        self.look_at(window.generation, |board| {
            frame::encode(board, window, self.moment(board), wait.map(|wait| wait.as_millis() as u32))
        })
    }

    fn moment(&self, board: &Painted) -> Moment {
        let is_present = std::ptr::eq(board, &self.timeline.board);
        Moment {
            position: self.timeline.position.sequence.to_string(),
            generation: board.engine().generation().to_string(),
            population: if is_present {
                self.population().to_string()
            } else {
                board.engine().population().to_string()
            },
            latest: self.timeline.board.engine().generation().to_string(),
            earliest: self.timeline.earliest().to_string(),
        }
    }
}
