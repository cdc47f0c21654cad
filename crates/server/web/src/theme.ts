import { Signal } from "./signal";
import { recall, remember } from "./storage";

export type Theme = "light" | "dark";

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

/** The system's, until the player chooses. */
export const theme = new Signal<Theme>("light");

function show(chosen: Theme | null): void {
  const shown = chosen ?? (systemIsDark.matches ? "dark" : "light");
  document.documentElement.dataset.theme = shown;
  theme.set(shown);
}

export function switchTheme(): void {
  const other = theme.get() === "dark" ? "light" : "dark";
  remember("theme", other);
  show(other);
}

show(recall("theme"));
systemIsDark.addEventListener("change", () => show(recall("theme")));

export function prefersStillness(): boolean {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}
