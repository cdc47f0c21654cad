import { type ReactElement, useEffect, useMemo, useRef, useState } from "react";

import type { Editor } from "../board/editor";
import { extentOf } from "../board/shapes";
import { request } from "../net/api";
import type { Film, Stamp } from "../protocol";
import { prefersStillness } from "../theme";
import { useAnswer } from "./answer";
import { Dialog, focusBoard, Problem } from "./parts";
import { Thumbnail } from "./Thumbnail";

const PREVIEW_FRAME_MS = 160;

/** These come first, because they are what a newcomer wants to see move. */
const FAVOURITES = ["glider", "lightweight spaceship", "Gosper glider gun", "R-pentomino", "pulsar", "acorn"];

export function Stamps({ editor, close }: { editor: Editor; close: () => void }): ReactElement {
  const { answer: stamps, error } = useAnswer(() => request<Stamp[]>("patterns"));
  const [query, setQuery] = useState("");

  const words = query.toLowerCase().split(/\s+/);
  const matches = (stamp: Stamp): boolean =>
    words.every((word) => `${stamp.name} ${stamp.description} ${stamp.credit}`.toLowerCase().includes(word));
  const rank = ({ name }: Stamp): number =>
    name.toLowerCase() === query.toLowerCase() ? -1 : [...FAVOURITES, name].indexOf(name);
  const found = stamps?.filter(matches).sort((a, b) => rank(a) - rank(b));
  const choose = (stamp: Stamp): void => {
    const [, , width, height] = extentOf(stamp.cells);
    editor.pickUp({ name: stamp.name, cells: stamp.cells, size: [width, height] });
    close();
    focusBoard();
  };
  return (
    <Dialog title="Stamps" close={close} wide>
      <input
        enterKeyHint="go"
        aria-label="Search the stamps"
        placeholder="Search: glider, oscillator, gun…"
        data-focus={!matchMedia("(pointer: coarse)").matches || undefined}
        onChange={(event) => setQuery(event.target.value.trim())}
        onKeyDown={(event) => event.key === "Enter" && found?.[0] && choose(found[0])}
      />
      <Problem text={error} />
      {found?.length === 0 && <p className="hint">No stamp matches that.</p>}
      <div className="stamps">
        {found?.map((stamp) => (
          <button key={stamp.name} type="button" title={stamp.credit} onClick={() => choose(stamp)}>
            <Preview stamp={stamp} />
            <strong>{stamp.name}</strong>
            <small>{stamp.description}</small>
          </button>
        ))}
      </div>
    </Dialog>
  );
}

/** It moves while it is in view, unless the player prefers stillness. */
function Preview({ stamp }: { stamp: Stamp }): ReactElement {
  const box = useRef<HTMLSpanElement>(null);
  const [frames, setFrames] = useState([stamp.cells]);
  const [tick, setTick] = useState(0);
  useEffect(() => {
    if (prefersStillness() || stamp.description === "still life") return;
    let timer: number | undefined;
    const watcher = new IntersectionObserver((sightings) => {
      clearInterval(timer);
      if (!sightings.at(-1)?.isIntersecting) return;
      timer = setInterval(() => setTick((last) => last + 1), PREVIEW_FRAME_MS);
      // The last frame is the first again. Without a film, the picture stays still.
      request<Film>(`patterns/${encodeURIComponent(stamp.name)}`).then(
        (film) => setFrames(film.frames.slice(0, -1)),
        () => null,
      );
    });
    watcher.observe(box.current!);
    return () => (watcher.disconnect(), clearInterval(timer));
  }, [stamp]);
  const window = useMemo(() => frames.flat(), [frames]);
  return (
    <span ref={box}>
      <Thumbnail cells={frames[tick % frames.length]!} window={window} />
    </span>
  );
}
