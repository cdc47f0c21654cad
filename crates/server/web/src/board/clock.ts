import type { Session } from "../net/session";
import { limits } from "../protocol";
import { Signal } from "../signal";

const SAMPLES = 400;
const DOUBLING_MS = 1000;

export interface Sample {
  generation: bigint;
  population: bigint;
}

/** Moves through time. An owner moves the room, and anyone can look back alone. */
export class Clock {
  /** The latest generations that have been seen, the oldest first. */
  readonly samples = new Signal<Sample[]>([]);
  readonly isDoubling = new Signal(false);
  private doubling: number | undefined;

  constructor(private readonly session: Session) {
    session.frame.subscribe(() => {
      const { generation, latest, population } = session.frame.get()!.header;
      if (generation !== latest) return;
      const sample = { generation: BigInt(generation), population: BigInt(population) };
      this.samples.set([
        ...this.samples
          .get()
          .filter((it) => it.generation < sample.generation)
          .slice(1 - SAMPLES),
        sample,
      ]);
    });
    let wasPaused = true;
    session.info.subscribe(() => {
      if (session.info.get()!.paused && !wasPaused) this.setDoubling(false);
      wasPaused = session.info.get()!.paused;
    });
  }

  pauseOrRun(): void {
    this.session.past.set(null);
    this.session.act({ action: this.session.info.get()?.paused ? "run" : "pause" });
  }

  /** Shows a generation to this player alone. */
  lookAt(generation: bigint): void {
    const { earliest = 0, latest = 0 } = this.session.frame.get()?.header ?? {};
    this.session.past.set(
      generation >= BigInt(latest) ? null : generation > BigInt(earliest) ? generation : BigInt(earliest),
    );
  }

  stepBack(): void {
    const { session } = this;
    const { earliest = "0", generation = "0" } = session.frame.get()?.header ?? {};
    if (generation === earliest) return session.say("This is as far back as the room goes.");
    if (!session.isOwner || session.past.get() !== null)
      return this.lookAt((session.past.get() ?? BigInt(generation)) - 1n);
    if (session.isDrawnOn && !confirm("Stepping back takes away what was drawn in this generation.")) return;
    session.act({ action: "rewind", generation: `${BigInt(generation) - 1n}` });
  }

  stepOn(): void {
    const { generation, latest } = this.session.frame.get()?.header ?? {};
    const past = this.session.past.get();
    if (past !== null && generation !== latest) return this.lookAt(past + 1n);
    this.session.past.set(null);
    this.session.act({ action: "step" });
  }

  /** Takes the whole room back to what this player is looking at. */
  rewindToHere(): void {
    const generation = this.session.frame.get()?.header.generation;
    if (this.session.past.get() === null || !generation)
      return this.session.say("First go back along the timeline.");
    this.session
      .attempt({ action: "rewind", generation })
      .then(() => this.session.past.set(null), this.session.complain);
  }

  changeSpeed(factor: number): void {
    const speed = (this.session.info.get()?.speed ?? 1) * factor;
    if (speed >= limits.speed) this.setDoubling(false);
    this.session.act({ action: "speed", speed: Math.min(limits.speed, Math.max(0.1, speed)) });
  }

  setDoubling(isDoubling: boolean): void {
    clearInterval(this.doubling);
    if (isDoubling) this.session.act({ action: "run" });
    this.isDoubling.set(isDoubling && this.session.isOwner);
    if (this.isDoubling.get()) this.doubling = setInterval(() => this.changeSpeed(2), DOUBLING_MS);
  }
}
