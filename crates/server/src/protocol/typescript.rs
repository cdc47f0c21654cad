//! Keeps the client's types the same as the server's.

use ts_rs::{Config, TS};

use super::*;
use crate::limits;

fn declaration<T: TS>() -> String {
    format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&Config::default()))
}

#[test]
fn the_clients_types_are_current() {
    macro_rules! declarations {
        ($($name:ty),*) => { [$(declaration::<$name>()),*].join("\n") };
    }
    let types = declarations!(
        Whole,
        RequestId,
        Name,
        HexColour,
        Player,
        Guest,
        Profile,
        Edit,
        Act,
        Action,
        Stored,
        Problem,
        NewRoom,
        Edges,
        CellState,
        Board,
        RoomInfo,
        Moment,
        Bounds,
        RoomState,
        Stamp,
        Join,
        View,
        Pixels,
        FrameHeader,
        People,
        Pointer,
        Cursor,
        Generation,
        Area,
        Selection,
        Deed,
        Paste,
        Clip,
        Extract,
        Finding,
        Film,
        Forecast,
        Prospect,
        Link,
        Jumping,
        Fate
    );
    let limits = serde_json::json!({
        "editCells": limits::EDIT_CELLS,
        "coordinate": limits::COORDINATE,
        "viewShrink": limits::VIEW_SHRINK,
        "speed": limits::SPEED.end(),
        "uploadBytes": limits::UPLOAD_BYTES,
        "boardSide": limits::BOARD_SIDE,
        "viewSide": limits::VIEW_SIDE,
        "viewPixels": limits::VIEW_PIXELS,
        "nameCharacters": limits::NAME_CHARACTERS,
    });
    let text = format!(
        "// Made from the server's `protocol` module by `UPDATE_TYPES=1 cargo test -p lifeloom-server --lib`.\n\n\
         {types}\nexport const limits = {limits:#} as const;\n"
    );
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/web/src/protocol.ts");
    if std::env::var_os("UPDATE_TYPES").is_some() {
        std::fs::write(path, &text).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == text, "run this test with UPDATE_TYPES=1");
}
