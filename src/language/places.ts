import { readShipped } from "../domain/package-file.js";
import { words } from "./terms.js";

let places: string | undefined;

/** English often spells a town with an "h" that its own people leave out, and drops a closing "City". */
export function placeKey(name: string): string {
  return words(name)
    .join(" ")
    .replace(/ city$/, "")
    .replace(/(?<=[gkt])h/g, "");
}

/** Whether this is the name of a country or a town. */
export function isPlace(name: string): boolean {
  places ??= `\n${readShipped("data/places.txt")}`;
  return places.includes(`\n${placeKey(name)}\n`);
}
