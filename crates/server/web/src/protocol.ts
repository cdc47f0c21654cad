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
state?: number, };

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
generation: Whole, } | { "action": "speed", 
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
generation: Whole, } | { "action": "speed", 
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
soup?: number, };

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
shrink: number, };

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
at: [number, number] | null, };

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
at: [number, number], };

export const limits = {
  "editCells": 10000,
  "boardSide": 1000000,
  "viewSide": 4096,
  "viewPixels": 4194304,
  "nameCharacters": 40
} as const;
