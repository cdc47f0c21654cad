// What lies over the cells: boxes, and the teacher's counters. Each mark has a sign as well as a colour.

import type { Spot } from "./camera";
import type { Cell } from "./shapes";
import { changes, type Teacher } from "./teacher";

const BORN = "#0a7d43";
const DIES = "#4a0d0d";
const GUESSED = "#5b3fd0";
/** The pixels that a cell needs for a counter, and for a number. */
const COUNTER_SIDE = 4;
const NUMBER_SIDE = 20;

/** A dashed line that shows on any ground. */
export function paintBox(context: CanvasRenderingContext2D, box: Path2D, density: number): void {
  Object.assign(context, { fillStyle: "#6d7cff22", strokeStyle: "#ffffff", lineWidth: 1.5 * density });
  context.fill(box);
  context.stroke(box);
  context.strokeStyle = "#2b36b8";
  context.setLineDash([5 * density, 4 * density]);
  context.stroke(box);
  context.setLineDash([]);
}

/** `side` is a cell's in the screen's pixels, and `ink` shows on an empty one. */
export function paintLesson(
  context: CanvasRenderingContext2D,
  teacher: Teacher,
  middleOf: (cell: Cell) => Spot,
  side: number,
  ink: string,
): void {
  const [lesson, quiz, { width, height }] = [teacher.lesson.get(), teacher.quiz.get(), context.canvas];
  if (side < COUNTER_SIDE) return;
  Object.assign(context, {
    textAlign: "center",
    textBaseline: "middle",
    lineWidth: side / 16,
    strokeStyle: "#ffffff",
  });
  const counter = ([x, y]: Spot, colour: string, sign: string): void => {
    Object.assign(context, { fillStyle: colour, font: `700 ${side * 0.56}px system-ui, sans-serif` });
    context.beginPath();
    context.arc(x, y, side * 0.33, 0, 2 * Math.PI);
    context.fill();
    context.stroke();
    context.fillStyle = "#ffffff";
    if (side >= 2 * COUNTER_SIDE) context.fillText(sign, x, y + side * 0.03);
  };
  for (const [key, prospect] of (quiz?.isChecked ?? true) ? (lesson?.cells ?? []) : []) {
    const [x, y] = middleOf(prospect.cell);
    if (x < -side || y < -side || x > width + side || y > height + side || quiz?.guesses.has(key)) continue;
    if (changes(prospect)) counter([x, y], prospect.next > 0 ? BORN : DIES, prospect.next > 0 ? "+" : "−");
    else if (side >= NUMBER_SIDE && prospect.neighbours !== null) {
      Object.assign(context, {
        fillStyle: prospect.now > 0 ? "#000000" : ink,
        font: `500 ${side * 0.42}px system-ui, sans-serif`,
        globalAlpha: prospect.now > 0 ? 0.85 : 0.6,
      });
      context.fillText(`${prospect.neighbours}`, x, y + side * 0.03);
      context.globalAlpha = 1;
    }
  }
  for (const [key, cell] of quiz?.guesses ?? []) {
    const prospect = lesson?.cells.get(key);
    const isRight = prospect !== undefined && changes(prospect);
    if (quiz?.isChecked && lesson) counter(middleOf(cell), isRight ? BORN : DIES, isRight ? "✓" : "✗");
    else counter(middleOf(cell), GUESSED, "?");
  }
  Object.assign(context, { textAlign: "start", textBaseline: "alphabetic" });
}
