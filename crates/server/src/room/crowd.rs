//! Who is in a room and where they point, on all instances. None of this is stored.
//!
//! Each instance gossips about its own players. One that falls silent is forgotten.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::protocol::{Cursor, People, Player, Pointer, Whole};

const LISTED_PLAYERS: usize = 50;
/// The cursors that are shown are those that moved last.
const SHOWN_CURSORS: usize = 16;
const REPEAT_GOSSIP: Duration = Duration::from_secs(3);
const FORGET_INSTANCE: Duration = Duration::from_secs(8);

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Presence {
    pub people: People,
    pub cursors: Vec<Cursor>,
}

#[derive(Default)]
pub(super) struct Crowd {
    /// By id, each with their number of sockets.
    players: BTreeMap<String, (Player, usize)>,
    /// The latest first.
    cursors: Vec<Cursor>,
    /// By instance, with when it was heard.
    elsewhere: BTreeMap<u64, (Instant, Presence)>,
    told: Option<(Instant, Presence)>,
}

impl Crowd {
    pub fn enter(&mut self, player: &Player) {
        let (known, sockets) = self.players.entry(player.id.clone()).or_insert_with(|| (player.clone(), 0));
        (*known, *sockets) = (player.clone(), *sockets + 1);
    }

    pub fn leave(&mut self, player: &Player) {
        if let Entry::Occupied(mut entry) = self.players.entry(player.id.clone()) {
            entry.get_mut().1 -= 1;
            if entry.get().1 == 0 {
                entry.remove();
                self.point(player, None);
            }
        }
    }

    pub fn point(&mut self, player: &Player, pointer: Option<&Pointer>) {
        self.cursors.retain(|cursor| cursor.player.id != player.id);
        let cursor = |it: &Pointer| {
            Some(Cursor { player: player.clone(), at: it.at?, from: it.from.unwrap_or([Whole(0); 2]) })
        };
        self.cursors.splice(..0, pointer.and_then(cursor));
        self.cursors.truncate(SHOWN_CURSORS);
    }

    /// Takes in gossip, and says whether it was another instance's.
    pub fn hear(&mut self, gossip: &[u8], own_instance: u64) -> bool {
        let heard = serde_json::from_slice(gossip).ok().filter(|&(instance, _)| instance != own_instance);
        heard
            .map(|(instance, presence)| self.elsewhere.insert(instance, (Instant::now(), presence)))
            .is_some()
    }

    /// What other instances should be told now, if anything.
    pub fn gossip(&mut self, own_instance: u64) -> Option<Vec<u8>> {
        let here = self.here();
        let is_news = match &self.told {
            Some((at, told)) => *told != here || (here.people.count > 0 && at.elapsed() > REPEAT_GOSSIP),
            None => here.people.count > 0,
        };
        let gossip =
            is_news.then(|| serde_json::to_vec(&(own_instance, &here)).expect("it is plain data"))?;
        self.told = Some((Instant::now(), here));
        Some(gossip)
    }

    /// Everyone, on all instances.
    pub fn everywhere(&mut self) -> Presence {
        self.elsewhere.retain(|_, (heard, _)| heard.elapsed() < FORGET_INSTANCE);
        let mut all = self.here();
        let share = SHOWN_CURSORS.div_ceil(self.elsewhere.len() + 1);
        all.cursors.truncate(share);
        for (_, Presence { people, cursors }) in self.elsewhere.values() {
            let is_listed = |player: &&Player| all.people.players.iter().any(|other| other.id == player.id);
            let (twice, new): (Vec<_>, Vec<_>) = people.players.iter().partition(is_listed);
            all.people.count += people.count.saturating_sub(twice.len() as u32);
            all.people.players.extend(new.into_iter().cloned());
            all.cursors.extend(cursors.iter().take(share).cloned());
        }
        all.people.players.truncate(LISTED_PLAYERS);
        all.cursors.truncate(SHOWN_CURSORS);
        all
    }

    fn here(&self) -> Presence {
        let players = self.players.values().take(LISTED_PLAYERS).map(|(player, _)| player.clone()).collect();
        Presence {
            people: People { count: self.players.len() as u32, players },
            cursors: self.cursors.clone(),
        }
    }
}
