import { effect, signal } from "@preact/signals";

const KEY = "eventmem.token";

/** Kept by the browser and not in the address, so that links can be shared and still open in a new tab. */
export const token = signal(localStorage.getItem(KEY) ?? "");
export const wasRefused = signal(false);

effect(() => (token.value ? localStorage.setItem(KEY, token.value) : localStorage.removeItem(KEY)));

export function setToken(given: string): void {
  wasRefused.value = false;
  token.value = given;
}

export function dropRefusedToken(refused: string): void {
  if (token.value !== refused) return;
  wasRefused.value = true;
  token.value = "";
}
