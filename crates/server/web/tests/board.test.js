import { expect, test } from "vitest";

import { Camera } from "../src/board/camera";
import { centredOn, isOn, line, wrapped } from "../src/board/shapes";
import { limits } from "../src/protocol";

test("a line has no gaps, and a stamp goes round a torus", () => {
  const torus = { width: 5, height: 4, edges: "torus" };
  expect(line([0, 0], [3, -1]).join(" ")).toBe("0,0 1,0 2,-1 3,-1");
  const stamp = centredOn(line([0, 0], [2, 0]), [2, -2]);
  expect(stamp.map((cell) => isOn(torus, cell))).toEqual([true, true, false]);
  expect(stamp.map((cell) => wrapped({ board: torus, rule: "B3/S23:T5,4" }, cell)).join(" ")).toBe(
    "1,-2 2,-2 -2,-2",
  );
});

test("at any zoom, the pivot stays and the view covers the screen within the server's limits", () => {
  for (const [size, density] of [
    [[360, 700], 3],
    [[1920, 1080], 1],
    [[7680, 4320], 1],
  ]) {
    let camera = new Camera([1e6, -3], 90, size, density);
    for (let step = 0; step < 60; step++) {
      const pivot = camera.placeAt([100, 50]);
      camera = camera.zoomed(0.7, [100, 50]);
      expect(camera.spotOf(pivot)).toEqual([expect.closeTo(100), expect.closeTo(50)]);
      const { left, top, width, height, shrink } = camera.view();
      const [[x, y], [right, bottom]] = [
        camera.spotOf([left, top]),
        camera.spotOf([left + width * 2 ** shrink, top + height * 2 ** shrink]),
      ];
      expect([x <= 0, y <= 0, right >= size[0], bottom >= size[1]]).toEqual([true, true, true, true]);
      expect(width * height).toBeLessThanOrEqual(limits.viewPixels);
    }
  }
});
