//! All that is said on the wire. A test keeps the client's `protocol.ts` the same as this.
//!
//! A number that can pass 2^53 is written as a decimal string, and is read from a string or a number.

pub(crate) mod frame;
#[cfg(test)]
mod typescript;
mod values;
mod workbench;

use serde::{Deserialize, Serialize};
#[cfg(test)]
use ts_rs::TS;
use utoipa::ToSchema;

pub use self::values::{Generation, HexColour, Name, RequestId, Whole};
pub use self::workbench::*;

/// Gives each item what it needs to be sent, received, and described in OpenAPI and TypeScript.
macro_rules! messages {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
        #[cfg_attr(test, derive(TS))]
        $item
    )*};
}
use messages;

messages! {
    /// A guest.
    pub struct Player {
        /// Public, and the same for as long as the token is renewed.
        pub id: String,
        /// What others see.
        pub name: Name,
        /// The colour of the player's cells.
        pub colour: HexColour,
    }

    /// A player, with the proof of being that player.
    pub struct Guest {
        /// A JSON Web Token, which is good for 30 days.
        pub token: String,
        /// Whose it is.
        pub player: Player,
    }

    /// What a player can choose.
    #[derive(Default)]
    #[serde(deny_unknown_fields)]
    #[cfg_attr(test, ts(optional_fields))]
    pub struct Profile {
        /// A new name.
        pub name: Option<Name>,
        /// A new colour.
        pub colour: Option<HexColour>,
    }

    /// Cells to change, all between the same two generations.
    #[serde(deny_unknown_fields)]
    pub struct Edit {
        /// The player's own name for this edit. For an hour, the same one changes nothing.
        pub id: RequestId,
        /// The x and y of each cell that becomes live.
        #[serde(default)]
        pub alive: Vec<[Whole; 2]>,
        /// The x and y of each cell that dies.
        #[serde(default)]
        pub dead: Vec<[Whole; 2]>,
        /// The state that the cells in `alive` get. By default 1.
        #[cfg_attr(test, ts(optional))]
        pub state: Option<u8>,
        /// In place of cells, something to do with a box of them.
        #[cfg_attr(test, ts(optional))]
        pub selection: Option<Selection>,
        /// In place of cells, the position of an edit of the player's own. It is taken back in the cells that are still
        /// as it left them. To redo it, undo this edit in turn.
        #[cfg_attr(test, ts(optional))]
        pub undo: Option<Whole>,
    }

    /// An action, with a name that makes it safe to send again.
    pub struct Act {
        /// As for an edit.
        pub id: RequestId,
        /// What to do.
        #[serde(flatten)]
        pub action: Action,
    }

    /// What a room's owner can do.
    #[serde(tag = "action", rename_all = "snake_case")]
    pub enum Action {
        /// Stops the clock.
        Pause,
        /// Starts the clock.
        Run,
        /// Advances by one generation.
        Step,
        /// Kills every cell.
        Clear,
        /// Goes back, forgets what came after, and pauses.
        Rewind {
            /// Where to, from the room's `earliest` on.
            generation: Generation,
        },
        /// Pauses, and goes on to a later generation as fast as it can. `pause` or any other change cancels that.
        Jump {
            /// Where to.
            generation: Generation,
        },
        /// Changes the speed.
        Speed {
            /// Generations a second.
            speed: f64,
        },
        /// Changes the rule. The board stays, and a cell dies if the new rule does not have its state.
        Rule {
            /// Such as `B36/S23` or `HighLife`; or a name, a line break, and the text of its rule file.
            rule: String,
        },
        /// Says whether only owners may draw.
        ViewOnly {
            /// True if so.
            view_only: bool,
        },
        /// Keeps a player from drawing and from being present.
        ShutOut {
            /// Who.
            player: Player,
        },
        /// Takes that back.
        LetIn {
            /// The player's id.
            player: String,
        },
        /// Becomes an owner. Anyone can who has the key.
        Claim {
            /// The part of an owner's link after `#owner=`.
            key: String,
        },
    }

    /// An edit or an action is stored.
    pub struct Stored {
        /// Its place in the room's log. Every frame from this position on has it.
        pub position: String,
    }

    /// Why a request was refused.
    pub struct Problem {
        /// The HTTP status, also on a socket. After 429 or 503, send the same request again.
        pub status: u16,
        /// What is wrong, for a person.
        pub error: String,
        /// How long to wait, if that is known.
        pub retry_after_ms: Option<u32>,
    }

    /// A room to make.
    #[derive(Default)]
    #[serde(deny_unknown_fields)]
    #[cfg_attr(test, ts(optional_fields))]
    pub struct NewRoom {
        /// What its page is headed.
        pub title: Option<Name>,
        /// A rule with its board, such as `B3/S23:T64,64`. By default the forked room's, or Life on the plane.
        pub rule: Option<String>,
        /// Generations a second. By default the forked room's, or 10.
        pub speed: Option<f64>,
        /// Whether it starts paused.
        pub paused: Option<bool>,
        /// The room whose present cells it starts with.
        pub fork: Option<String>,
        /// The share of cells, from 0 to 1, that are live at random at the start.
        pub soup: Option<f64>,
        /// The text of a link, whose cells and rule it starts with. Such a room is kept for a day after its last visit.
        pub link: Option<String>,
    }

    /// The size and edges of a board. Its top left cell is at (−⌊width / 2⌋, −⌊height / 2⌋).
    pub struct Board {
        /// Null if it is infinite.
        pub width: Option<u32>,
        /// Null if it is infinite.
        pub height: Option<u32>,
        /// What lies past its edges.
        pub edges: Edges,
    }

    /// The kinds of board.
    #[derive(Copy)]
    #[serde(rename_all = "snake_case")]
    pub enum Edges {
        /// Dead cells, if it has edges at all.
        Dead,
        /// The opposite edge, perhaps shifted.
        Torus,
        /// The opposite edge, which is twisted for one pair.
        KleinBottle,
        /// The opposite edge, twisted.
        CrossSurface,
        /// The edge beside it.
        Sphere,
    }

    /// One of a rule's states.
    pub struct CellState {
        /// How it is shown.
        pub colour: HexColour,
        /// What it means, if that is known.
        pub name: Option<String>,
    }

    /// A room's settings.
    pub struct RoomInfo {
        /// Its name in links.
        pub id: String,
        /// What its page is headed.
        pub title: Option<Name>,
        /// The rule with its board.
        pub rule: String,
        /// Each state from 0 on, if the rule has more than two.
        pub states: Vec<CellState>,
        /// Whether the cells are hexagons, of which each row lies half a cell further left than the one above.
        pub hexagonal: bool,
        /// For each number of live neighbours, if the rule has two states and only counts them.
        pub fates: Option<Vec<Fate>>,
        /// While it is on its way to a far generation.
        pub jump: Option<Jumping>,
        /// The board.
        pub board: Board,
        /// Generations a second.
        pub speed: f64,
        /// Whether its clock is stopped.
        pub paused: bool,
        /// Why the server paused it, if it did.
        pub notice: Option<String>,
        /// Whether only owners may draw.
        pub view_only: bool,
        /// The ids of its owners.
        pub owners: Vec<String>,
        /// The players that are shut out.
        pub shut_out: Vec<Player>,
        /// How long it is kept after its last visit. Null means for ever.
        pub lifetime_seconds: Option<u32>,
    }

    /// Where a room is in time.
    pub struct Moment {
        /// The place in the room's log.
        pub position: String,
        /// The generation.
        pub generation: String,
        /// The number of live cells.
        pub population: String,
        /// The present generation. It is later than `generation` in a frame of the past.
        pub latest: String,
        /// The earliest generation that it can be rewound to.
        pub earliest: String,
    }

    /// The smallest box around the live cells, edges included.
    pub struct Bounds {
        /// The first column.
        pub left: String,
        /// The first row.
        pub top: String,
        /// The last column.
        pub right: String,
        /// The last row.
        pub bottom: String,
    }

    /// A room's settings and its present state.
    pub struct RoomState {
        /// Its settings.
        #[serde(flatten)]
        pub info: RoomInfo,
        /// Where it is in time.
        #[serde(flatten)]
        pub moment: Moment,
        /// Null if no cell is live.
        pub bounds: Option<Bounds>,
        /// Who drew last, the latest first.
        pub drawers: Vec<Player>,
    }

    /// A pattern of the catalogue.
    pub struct Stamp {
        /// Its usual name.
        pub name: String,
        /// What it is, in a few words.
        pub description: String,
        /// Who found it and when, as far as that is known.
        pub credit: String,
        /// The x and y of each live cell, from 0 on.
        pub cells: Vec<[u16; 2]>,
    }

    /// A socket's `auth`.
    pub struct Join {
        /// A player's token.
        pub token: String,
        /// The room's id. By default `main`.
        #[cfg_attr(test, ts(optional))]
        pub room: Option<String>,
    }

    /// The part of the grid that a socket wants frames of.
    pub struct View {
        /// Of several views, the one with the highest serial counts.
        #[serde(default)]
        pub serial: u32,
        /// The first column.
        pub left: Whole,
        /// The first row.
        pub top: Whole,
        /// In pixels.
        pub width: u32,
        /// In pixels.
        pub height: u32,
        /// A pixel is 2^shrink cells wide.
        #[serde(default)]
        pub shrink: u32,
        /// To see a past generation, from the room's `earliest` on, while the room goes on for all others.
        #[cfg_attr(test, ts(optional))]
        pub generation: Option<Whole>,
    }

    /// What a frame says of each pixel that has a live cell.
    #[derive(Copy)]
    #[serde(rename_all = "snake_case")]
    pub enum Pixels {
        /// Nothing more.
        Plain,
        /// Its red, green and blue.
        Colours,
        /// The share of its cells that are live, out of 255.
        Shades,
        /// Its state.
        States,
    }

    /// The start of a frame.
    pub struct FrameHeader {
        /// Where the room is in time.
        #[serde(flatten)]
        pub moment: Moment,
        /// How long it is until the next generation. Null while the room is paused.
        pub next_tick_ms: Option<u32>,
        /// The first column of the first tile.
        pub left: String,
        /// The first row of the first tile.
        pub top: String,
        /// A pixel is 2^shrink cells wide.
        pub shrink: u32,
        /// What the tiles hold.
        pub pixels: Pixels,
    }

    /// Who is in a room, on all instances.
    #[derive(Default)]
    pub struct People {
        /// How many.
        pub count: u32,
        /// Up to 50 of them.
        pub players: Vec<Player>,
    }

    /// Where a socket's own player points.
    pub struct Pointer {
        /// The x and y in cells, with their fractions. Null hides the cursor.
        pub at: Option<[f64; 2]>,
        /// The cell that `at` counts from, which keeps it exact far from (0, 0).
        #[cfg_attr(test, ts(optional))]
        pub from: Option<[Whole; 2]>,
    }

    /// Where a player points.
    pub struct Cursor {
        /// Who.
        pub player: Player,
        /// The x and y in cells, with their fractions.
        pub at: [f64; 2],
        /// The cell that `at` counts from.
        pub from: [Whole; 2],
    }
}
