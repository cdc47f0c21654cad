import { expect, test } from "vitest";

import { Camera } from "../src/board/camera";
import { composed, FLIP, isOn, line, MIRROR, oriented, TURN, wrapped } from "../src/board/shapes";
import { limits } from "../src/protocol";

test("a line has no gaps, and a stamp goes round a torus", () => {
  const torus = { width: 5, height: 4, edges: "torus" };
  expect(line([0n, 0n], [3n, -1n]).join(" ")).toBe("0,0 1,0 2,-1 3,-1");
  const stamp = line([1n, -2n], [3n, -2n]);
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
    let camera = new Camera([2n ** 55n + 1n, -3n], 90, size, density);
    for (let step = 0; step < 80; step++) {
      const [before, pivot] = [camera, camera.placeAt([100, 50])];
      camera = camera.zoomed(0.7, [100, 50]);
      const [dx, dy] = camera.placeOf(before.anchor);
      expect(camera.spotOf([pivot[0] + dx, pivot[1] + dy])).toEqual([
        expect.closeTo(100),
        expect.closeTo(50),
      ]);
      const { left, top, width, height, shrink } = camera.view();
      const first = camera.placeOf([BigInt(left), BigInt(top)]);
      const [[x, y], [right, bottom]] = [
        camera.spotOf(first),
        camera.spotOf([first[0] + width * 2 ** shrink, first[1] + height * 2 ** shrink]),
      ];
      expect([x <= 0, y <= 0, right >= size[0], bottom >= size[1]]).toEqual([true, true, true, true]);
      expect(width * height).toBeLessThanOrEqual(limits.viewPixels);
    }
  }
});

test("two ways composed are the one and then the other", () => {
  const ways = [TURN, MIRROR, FLIP, { mirrored: true, turns: 1 }];
  const lay = ({ cells, size }, way) => oriented(cells, size, way);
  const hook = {
    cells: [
      [0, 0],
      [1, 0],
      [2, 1],
    ],
    size: [3, 2],
  };
  for (const first of ways)
    for (const then of ways) expect(lay(hook, composed(first, then))).toEqual(lay(lay(hook, first), then));
});
