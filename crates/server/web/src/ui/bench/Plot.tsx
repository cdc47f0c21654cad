import type { ReactElement } from "react";

import type { Clock } from "../../board/clock";
import { useSignal } from "../../signal";
import { grouped } from "../words";

/** The population over the generations that this page has seen. */
export function Plot({ clock }: { clock: Clock }): ReactElement {
  const samples = useSignal(clock.samples);
  const [first = 0n, last = 0n] = [samples[0]?.generation, samples.at(-1)?.generation];
  const populations = samples.map((sample) => sample.population).sort((a, b) => Number(a - b));
  const [fewest = 0n, most = 0n] = [populations[0], populations.at(-1)];
  const share = (value: bigint, from: bigint, to: bigint): number =>
    to > from ? Number((1000n * (value - from)) / (to - from)) : 500;
  const points = samples.map(
    ({ generation, population }) =>
      `${share(generation, first, last)},${1000 - share(population, fewest, most)}`,
  );
  const range = (from: bigint, to: bigint): string =>
    from === to ? grouped(from) : `${grouped(from)} to ${grouped(to)}`;
  return (
    <figure className="plot">
      <svg viewBox="-20 -60 1040 1120" preserveAspectRatio="none" aria-hidden>
        <polyline points={[points[0], ...points].join(" ")} />
      </svg>
      <figcaption>
        Population {range(fewest, most)}, in generation{first === last ? "" : "s"} {range(first, last)}
      </figcaption>
    </figure>
  );
}
