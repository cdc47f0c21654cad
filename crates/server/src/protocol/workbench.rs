//! Selections, and what can be asked about the cells in one.

use serde::{Deserialize, Serialize};
#[cfg(test)]
use ts_rs::TS;
use utoipa::{IntoParams, ToSchema};

use super::{RequestId, Whole, messages};

messages! {
    /// A box of cells, edges included.
    #[derive(Copy)]
    pub struct Area {
        /// The first column.
        pub left: Whole,
        /// The first row.
        pub top: Whole,
        /// The last column.
        pub right: Whole,
        /// The last row.
        pub bottom: Whole,
    }

    /// Something to do with a box, to the cells that it has when the edit's turn comes.
    pub struct Selection {
        /// The box.
        pub area: Area,
        /// What to do.
        #[serde(flatten)]
        pub deed: Deed,
    }

    /// What can be done with a box.
    #[derive(Copy)]
    #[serde(tag = "deed", rename_all = "snake_case")]
    pub enum Deed {
        /// Takes its live cells out, and adds them elsewhere.
        Move {
            /// The box's new top left cell.
            to: [Whole; 2],
            /// Whether left and right change places, before the turns.
            #[serde(default)]
            mirrored: bool,
            /// Clockwise quarter turns.
            #[serde(default)]
            turns: u8,
        },
        /// Gives it random cells.
        Fill {
            /// The share that is live, from 0 to 1.
            share: f64,
        },
        /// Kills its cells.
        Clear,
        /// Kills all others.
        ClearOutside,
    }

    /// Where the live cells of a file are added to a room.
    #[derive(IntoParams)]
    #[into_params(parameter_in = Query)]
    #[serde(deny_unknown_fields)]
    pub struct Paste {
        /// As for an edit.
        pub id: RequestId,
        /// The first column that they take.
        pub left: Whole,
        /// The first row.
        pub top: Whole,
        /// Whether left and right change places, before the turns.
        #[serde(default)]
        pub mirrored: bool,
        /// Clockwise quarter turns.
        #[serde(default)]
        pub turns: u8,
    }

    /// A file that has been read, to be shown before it is pasted.
    pub struct Clip {
        /// What the file calls it.
        pub name: Option<String>,
        /// Its rule, without the board.
        pub rule: String,
        /// Of the box around its cells. Null if it is too large to paste.
        pub size: Option<[u32; 2]>,
        /// The x and y of each live cell from 0 on, unless there are more than 10,000.
        pub cells: Vec<[u32; 2]>,
    }

    /// Which cells of a room a request is about. By default it is all of the present generation.
    #[derive(Default, IntoParams)]
    #[into_params(parameter_in = Query)]
    #[serde(deny_unknown_fields)]
    #[cfg_attr(test, ts(optional_fields))]
    pub struct Extract {
        /// The left, top, right and bottom cells of a box, with commas between them.
        pub area: Option<String>,
        /// One that the room can be rewound to.
        pub generation: Option<Whole>,
        /// For a download: `rle`, `mc`, `cells`, `lif`, `png`, `svg` or `gif`.
        pub format: Option<String>,
        /// For a GIF or a trace: how many generations to follow.
        pub steps: Option<u32>,
    }

    /// What some cells are.
    pub struct Finding {
        /// As `lifeloom identify` gives it.
        pub kind: String,
        /// Its name in the catalogue.
        pub name: Option<String>,
        /// Its measures in words, each after its label.
        pub facts: Vec<[String; 2]>,
    }

    /// Generations in a row. Each x and y counts from the top left corner of the first one's cells.
    pub struct Film {
        /// The live cells of each.
        pub frames: Vec<Vec<[i32; 2]>>,
        /// After how many generations the first shape is back, and how far right and down.
        pub recurrence: Option<[i32; 3]>,
    }

    /// What is about to happen in a box.
    pub struct Forecast {
        /// The generation that it starts from.
        pub generation: String,
        /// The cells that are live, will be, or have a live neighbour.
        pub cells: Vec<Prospect>,
    }

    /// What is about to happen to one cell.
    pub struct Prospect {
        /// Its x and y from the box's top left cell.
        pub at: [u32; 2],
        /// Its state.
        pub now: u8,
        /// Its next state.
        pub next: u8,
        /// The number of its live neighbours, under a rule of range 1 that is not a table.
        pub neighbours: Option<u8>,
    }

    /// Cells and their rule as text, which makes a room on any server.
    pub struct Link {
        /// For a new room's `link`.
        pub link: String,
    }

    /// A room on its way to a far generation.
    pub struct Jumping {
        /// Where it is going.
        pub goal: String,
        /// How far it has got.
        pub reached: String,
    }

    /// What a number of live neighbours does to a cell.
    #[derive(Copy)]
    #[serde(rename_all = "snake_case")]
    pub enum Fate {
        /// It is dead after it.
        Deadly,
        /// It stays as it is.
        Fragile,
        /// It is live after it.
        Perfect,
        /// It changes.
        Flipping,
    }
}
