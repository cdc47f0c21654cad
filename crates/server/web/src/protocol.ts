// Made from the server's `protocol` module by `UPDATE_TYPES=1 cargo test -p lifeloom-server --lib`.

/**
 * A whole number, which may be given as a decimal string.
 */
export type Whole = number | string;

/**
 * A player's own name for a request: 1 to 128 bytes.
 */
export type RequestId = string;

/**
 * A name or a title: 1 to 40 characters on one line. It is plain text, and never markup.
 */
export type Name = string;

/**
 * A colour as `#rrggbb`.
 */
export type HexColour = string;

/**
 * A guest.
 */
export type Player = { 
/**
 * Public, and the same for as long as the token is renewed.
 */
id: string, 
/**
 * What others see.
 */
name: Name, 
/**
 * The colour of the player's cells.
 */
colour: HexColour, };

/**
 * A player, with the proof of being that player.
 */
export type Guest = { 
/**
 * A JSON Web Token, which is good for 30 days.
 */
token: string, 
/**
 * Whose it is.
 */
player: Player, };

/**
 * What a player can choose.
 */
export type Profile = { 
/**
 * A new name.
 */
name?: Name, 
/**
 * A new colour.
 */
colour?: HexColour, };

/**
 * Cells to change, all between the same two generations.
 */
export type Edit = { 
/**
 * The player's own name for this edit. For an hour, the same one changes nothing.
 */
id: RequestId, 
/**
 * The x and y of each cell that becomes live.
 */
alive: Array<[Whole, Whole]>, 
/**
 * The x and y of each cell that dies.
 */
dead: Array<[Whole, Whole]>, 
/**
 * The state that the cells in `alive` get. By default 1.
 */
state?: number, 
/**
 * In place of cells, something to do with a box of them.
 */
selection?: Selection, 
/**
 * In place of cells, the position of an edit of the player's own. It is taken back in the cells that are still
 * as it left them. To redo it, undo this edit in turn.
 */
undo?: Whole, };

/**
 * An action, with a name that makes it safe to send again.
 */
export type Act = { 
/**
 * As for an edit.
 */
id: RequestId, } & ({ "action": "pause" } | { "action": "run" } | { "action": "step" } | { "action": "clear" } | { "action": "rewind", 
/**
 * Where to, from the room's `earliest` on.
 */
generation: Generation, } | { "action": "jump", 
/**
 * Where to.
 */
generation: Generation, } | { "action": "speed", 
/**
 * Generations a second.
 */
speed: number, } | { "action": "rule", 
/**
 * Such as `B36/S23` or `HighLife`; or a name, a line break, and the text of its rule file.
 */
rule: string, } | { "action": "view_only", 
/**
 * True if so.
 */
view_only: boolean, } | { "action": "shut_out", 
/**
 * Who.
 */
player: Player, } | { "action": "let_in", 
/**
 * The player's id.
 */
player: string, } | { "action": "claim", 
/**
 * The part of an owner's link after `#owner=`.
 */
key: string, });

/**
 * What a room's owner can do.
 */
export type Action = { "action": "pause" } | { "action": "run" } | { "action": "step" } | { "action": "clear" } | { "action": "rewind", 
/**
 * Where to, from the room's `earliest` on.
 */
generation: Generation, } | { "action": "jump", 
/**
 * Where to.
 */
generation: Generation, } | { "action": "speed", 
/**
 * Generations a second.
 */
speed: number, } | { "action": "rule", 
/**
 * Such as `B36/S23` or `HighLife`; or a name, a line break, and the text of its rule file.
 */
rule: string, } | { "action": "view_only", 
/**
 * True if so.
 */
view_only: boolean, } | { "action": "shut_out", 
/**
 * Who.
 */
player: Player, } | { "action": "let_in", 
/**
 * The player's id.
 */
player: string, } | { "action": "claim", 
/**
 * The part of an owner's link after `#owner=`.
 */
key: string, };

/**
 * An edit or an action is stored.
 */
export type Stored = { 
/**
 * Its place in the room's log. Every frame from this position on has it.
 */
position: string, };

/**
 * Why a request was refused.
 */
export type Problem = { 
/**
 * The HTTP status, also on a socket. After 429 or 503, send the same request again.
 */
status: number, 
/**
 * What is wrong, for a person.
 */
error: string, 
/**
 * How long to wait, if that is known.
 */
retry_after_ms: number | null, };

/**
 * A room to make.
 */
export type NewRoom = { 
/**
 * What its page is headed.
 */
title?: Name, 
/**
 * A rule with its board, such as `B3/S23:T64,64`. By default the forked room's, or Life on the plane.
 */
rule?: string, 
/**
 * Generations a second. By default the forked room's, or 10.
 */
speed?: number, 
/**
 * Whether it starts paused.
 */
paused?: boolean, 
/**
 * The room whose present cells it starts with.
 */
fork?: string, 
/**
 * The share of cells, from 0 to 1, that are live at random at the start.
 */
soup?: number, 
/**
 * The text of a link, whose cells and rule it starts with. Such a room is kept for a day after its last visit.
 */
link?: string, };

/**
 * The kinds of board.
 */
export type Edges = "dead" | "torus" | "klein_bottle" | "cross_surface" | "sphere";

/**
 * One of a rule's states.
 */
export type CellState = { 
/**
 * How it is shown.
 */
colour: HexColour, 
/**
 * What it means, if that is known.
 */
name: string | null, };

/**
 * The size and edges of a board. Its top left cell is at (−⌊width / 2⌋, −⌊height / 2⌋).
 */
export type Board = { 
/**
 * Null if it is infinite.
 */
width: number | null, 
/**
 * Null if it is infinite.
 */
height: number | null, 
/**
 * What lies past its edges.
 */
edges: Edges, };

/**
 * A room's settings.
 */
export type RoomInfo = { 
/**
 * Its name in links.
 */
id: string, 
/**
 * What its page is headed.
 */
title: Name | null, 
/**
 * The rule with its board.
 */
rule: string, 
/**
 * Each state from 0 on, if the rule has more than two.
 */
states: Array<CellState>, 
/**
 * Whether the cells are hexagons, of which each row lies half a cell further left than the one above.
 */
hexagonal: boolean, 
/**
 * For each number of live neighbours, if the rule has two states and only counts them.
 */
fates: Array<Fate> | null, 
/**
 * While it is on its way to a far generation.
 */
jump: Jumping | null, 
/**
 * The board.
 */
board: Board, 
/**
 * Generations a second.
 */
speed: number, 
/**
 * Whether its clock is stopped.
 */
paused: boolean, 
/**
 * Why the server paused it, if it did.
 */
notice: string | null, 
/**
 * Whether only owners may draw.
 */
view_only: boolean, 
/**
 * The ids of its owners.
 */
owners: Array<string>, 
/**
 * The players that are shut out.
 */
shut_out: Array<Player>, 
/**
 * How long it is kept after its last visit. Null means for ever.
 */
lifetime_seconds: number | null, };

/**
 * Where a room is in time.
 */
export type Moment = { 
/**
 * The place in the room's log.
 */
position: string, 
/**
 * The generation.
 */
generation: string, 
/**
 * The number of live cells.
 */
population: string, 
/**
 * The present generation. It is later than `generation` in a frame of the past.
 */
latest: string, 
/**
 * The earliest generation that it can be rewound to.
 */
earliest: string, };

/**
 * The smallest box around the live cells, edges included.
 */
export type Bounds = { 
/**
 * The first column.
 */
left: string, 
/**
 * The first row.
 */
top: string, 
/**
 * The last column.
 */
right: string, 
/**
 * The last row.
 */
bottom: string, };

/**
 * A room's settings and its present state.
 */
export type RoomState = { 
/**
 * Null if no cell is live.
 */
bounds: Bounds | null, 
/**
 * Who drew last, the latest first.
 */
drawers: Array<Player>, 
/**
 * Its name in links.
 */
id: string, 
/**
 * What its page is headed.
 */
title: Name | null, 
/**
 * The rule with its board.
 */
rule: string, 
/**
 * Each state from 0 on, if the rule has more than two.
 */
states: Array<CellState>, 
/**
 * Whether the cells are hexagons, of which each row lies half a cell further left than the one above.
 */
hexagonal: boolean, 
/**
 * For each number of live neighbours, if the rule has two states and only counts them.
 */
fates: Array<Fate> | null, 
/**
 * While it is on its way to a far generation.
 */
jump: Jumping | null, 
/**
 * The board.
 */
board: Board, 
/**
 * Generations a second.
 */
speed: number, 
/**
 * Whether its clock is stopped.
 */
paused: boolean, 
/**
 * Why the server paused it, if it did.
 */
notice: string | null, 
/**
 * Whether only owners may draw.
 */
view_only: boolean, 
/**
 * The ids of its owners.
 */
owners: Array<string>, 
/**
 * The players that are shut out.
 */
shut_out: Array<Player>, 
/**
 * How long it is kept after its last visit. Null means for ever.
 */
lifetime_seconds: number | null, 
/**
 * The place in the room's log.
 */
position: string, 
/**
 * The generation.
 */
generation: string, 
/**
 * The number of live cells.
 */
population: string, 
/**
 * The present generation. It is later than `generation` in a frame of the past.
 */
latest: string, 
/**
 * The earliest generation that it can be rewound to.
 */
earliest: string, };

/**
 * A pattern of the catalogue.
 */
export type Stamp = { 
/**
 * Its usual name.
 */
name: string, 
/**
 * What it is, in a few words.
 */
description: string, 
/**
 * Who found it and when, as far as that is known.
 */
credit: string, 
/**
 * The x and y of each live cell, from 0 on.
 */
cells: Array<[number, number]>, };

/**
 * A socket's `auth`.
 */
export type Join = { 
/**
 * A player's token.
 */
token: string, 
/**
 * The room's id. By default `main`.
 */
room?: string, };

/**
 * The part of the grid that a socket wants frames of.
 */
export type View = { 
/**
 * Of several views, the one with the highest serial counts.
 */
serial: number, 
/**
 * The first column.
 */
left: Whole, 
/**
 * The first row.
 */
top: Whole, 
/**
 * In pixels.
 */
width: number, 
/**
 * In pixels.
 */
height: number, 
/**
 * A pixel is 2^shrink cells wide.
 */
shrink: number, 
/**
 * To see a past generation, from the room's `earliest` on, while the room goes on for all others.
 */
generation?: Whole, };

/**
 * What a frame says of each pixel that has a live cell.
 */
export type Pixels = "plain" | "colours" | "shades" | "states";

/**
 * The start of a frame.
 */
export type FrameHeader = { 
/**
 * How long it is until the next generation. Null while the room is paused.
 */
next_tick_ms: number | null, 
/**
 * The first column of the first tile.
 */
left: string, 
/**
 * The first row of the first tile.
 */
top: string, 
/**
 * A pixel is 2^shrink cells wide.
 */
shrink: number, 
/**
 * What the tiles hold.
 */
pixels: Pixels, 
/**
 * The place in the room's log.
 */
position: string, 
/**
 * The generation.
 */
generation: string, 
/**
 * The number of live cells.
 */
population: string, 
/**
 * The present generation. It is later than `generation` in a frame of the past.
 */
latest: string, 
/**
 * The earliest generation that it can be rewound to.
 */
earliest: string, };

/**
 * Who is in a room, on all instances.
 */
export type People = { 
/**
 * How many.
 */
count: number, 
/**
 * Up to 50 of them.
 */
players: Array<Player>, };

/**
 * Where a socket's own player points.
 */
export type Pointer = { 
/**
 * The x and y in cells, with their fractions. Null hides the cursor.
 */
at: [number, number] | null, 
/**
 * The cell that `at` counts from, which keeps it exact far from (0, 0).
 */
from?: [Whole, Whole], };

/**
 * Where a player points.
 */
export type Cursor = { 
/**
 * Who.
 */
player: Player, 
/**
 * The x and y in cells, with their fractions.
 */
at: [number, number], 
/**
 * The cell that `at` counts from.
 */
from: [Whole, Whole], };

/**
 * A generation of up to 10^18, which may be given as a string such as `1,000`, `1e9` or `2^40`.
 */
export type Generation = number | string;

/**
 * A box of cells, edges included.
 */
export type Area = { 
/**
 * The first column.
 */
left: Whole, 
/**
 * The first row.
 */
top: Whole, 
/**
 * The last column.
 */
right: Whole, 
/**
 * The last row.
 */
bottom: Whole, };

/**
 * Something to do with a box, to the cells that it has when the edit's turn comes.
 */
export type Selection = { 
/**
 * The box.
 */
area: Area, } & ({ "deed": "move", 
/**
 * The box's new top left cell.
 */
to: [Whole, Whole], 
/**
 * Whether left and right change places, before the turns.
 */
mirrored: boolean, 
/**
 * Clockwise quarter turns.
 */
turns: number, } | { "deed": "fill", 
/**
 * The share that is live, from 0 to 1.
 */
share: number, } | { "deed": "clear" } | { "deed": "clear_outside" });

/**
 * What can be done with a box.
 */
export type Deed = { "deed": "move", 
/**
 * The box's new top left cell.
 */
to: [Whole, Whole], 
/**
 * Whether left and right change places, before the turns.
 */
mirrored: boolean, 
/**
 * Clockwise quarter turns.
 */
turns: number, } | { "deed": "fill", 
/**
 * The share that is live, from 0 to 1.
 */
share: number, } | { "deed": "clear" } | { "deed": "clear_outside" };

/**
 * Where the live cells of a file are added to a room.
 */
export type Paste = { 
/**
 * As for an edit.
 */
id: RequestId, 
/**
 * The first column that they take.
 */
left: Whole, 
/**
 * The first row.
 */
top: Whole, 
/**
 * Whether left and right change places, before the turns.
 */
mirrored: boolean, 
/**
 * Clockwise quarter turns.
 */
turns: number, };

/**
 * A file that has been read, to be shown before it is pasted.
 */
export type Clip = { 
/**
 * What the file calls it.
 */
name: string | null, 
/**
 * Its rule, without the board.
 */
rule: string, 
/**
 * Of the box around its cells. Null if it is too large to paste.
 */
size: [number, number] | null, 
/**
 * The x and y of each live cell from 0 on, unless there are more than 10,000.
 */
cells: Array<[number, number]>, };

/**
 * Which cells of a room a request is about. By default it is all of the present generation.
 */
export type Extract = { 
/**
 * The left, top, right and bottom cells of a box, with commas between them.
 */
area?: string, 
/**
 * One that the room can be rewound to.
 */
generation?: Whole, 
/**
 * For a download: `rle`, `mc`, `cells`, `lif`, `png`, `svg` or `gif`.
 */
format?: string, 
/**
 * For a GIF or a trace: how many generations to follow.
 */
steps?: number, };

/**
 * What some cells are.
 */
export type Finding = { 
/**
 * As `lifeloom identify` gives it.
 */
kind: string, 
/**
 * Its name in the catalogue.
 */
name: string | null, 
/**
 * Its measures in words, each after its label.
 */
facts: Array<[string, string]>, };

/**
 * Generations in a row. Each x and y counts from the top left corner of the first one's cells.
 */
export type Film = { 
/**
 * The live cells of each.
 */
frames: Array<Array<[number, number]>>, 
/**
 * After how many generations the first shape is back, and how far right and down.
 */
recurrence: [number, number, number] | null, };

/**
 * What is about to happen in a box.
 */
export type Forecast = { 
/**
 * The generation that it starts from.
 */
generation: string, 
/**
 * The cells that are live, will be, or have a live neighbour.
 */
cells: Array<Prospect>, };

/**
 * What is about to happen to one cell.
 */
export type Prospect = { 
/**
 * Its x and y from the box's top left cell.
 */
at: [number, number], 
/**
 * Its state.
 */
now: number, 
/**
 * Its next state.
 */
next: number, 
/**
 * The number of its live neighbours, under a rule of range 1 that is not a table.
 */
neighbours: number | null, };

/**
 * Cells and their rule as text, which makes a room on any server.
 */
export type Link = { 
/**
 * For a new room's `link`.
 */
link: string, };

/**
 * A room on its way to a far generation.
 */
export type Jumping = { 
/**
 * Where it is going.
 */
goal: string, 
/**
 * How far it has got.
 */
reached: string, };

/**
 * What a number of live neighbours does to a cell.
 */
export type Fate = "deadly" | "fragile" | "perfect" | "flipping";

export const limits = {
  "editCells": 10000,
  "coordinate": 100000000000000000,
  "viewShrink": 48,
  "speed": 100000000000000.0,
  "uploadBytes": 16777216,
  "boardSide": 1000000,
  "viewSide": 4096,
  "viewPixels": 4194304,
  "nameCharacters": 40
} as const;
