import { signal } from "@preact/signals";
import { setToken } from "./token.js";

export type Settings = Record<string, string | undefined>;

/** All that the page shows. Settings go in the fragment, which a browser never sends, as they may hold a question. */
export interface Link {
  path: string;
  settings: Settings;
}

/** Safari refuses more than about ten changes of address a second. */
const SLIDE_REST_MS = 150;

const lastSettings = new Map<string, Settings>();
let slideTimer: number | undefined;

export function hrefOf({ path, settings }: Link): string {
  const given = Object.entries(settings).filter((pair): pair is [string, string] => Boolean(pair[1]));
  return given.length > 0 ? `${path}#${new URLSearchParams(given)}` : path;
}

function readAddress(): Link {
  const { token, ...settings } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const found = { path: location.pathname === "/" ? "/ask" : location.pathname, settings };
  if (token) setToken(token);
  history.replaceState(null, "", hrefOf(found));
  return found;
}

export const link = signal(readAddress());

addEventListener("popstate", () => {
  clearTimeout(slideTimer);
  link.value = readAddress();
});

export function setting(name: string): string | undefined {
  return link.value.settings[name] || undefined;
}

export function numberSetting(name: string, { min, max, usual }: { min: number; max: number; usual: number }): number {
  const given = Math.round(Number(setting(name)));
  return Number.isNaN(given) ? usual : Math.min(max, Math.max(min, given));
}

/** For ids and topics, which hold no spaces. */
export function listSetting(name: string): string[] {
  return setting(name)?.split(" ") ?? [];
}

function changed(changes: Settings): Link {
  return { path: link.value.path, settings: { ...link.value.settings, ...changes } };
}

/** Another view as it was left, with the present user and selection. */
export function linkTo(path: string): Link {
  const { user, item } = link.value.settings;
  const last = path === link.value.path ? link.value.settings : lastSettings.get(path);
  return { path, settings: { user, ...(last?.user === user && last), item } };
}

export function go(next: Link): void {
  clearTimeout(slideTimer);
  lastSettings.set(link.value.path, link.value.settings);
  if (hrefOf(next) !== hrefOf(link.value)) history.pushState(null, "", hrefOf(next));
  link.value = next;
}

/** A change that Back undoes. */
export function visit(changes: Settings): void {
  go(changed(changes));
}

/** A change too small for the history. */
export function adjust(changes: Settings): void {
  link.value = changed(changes);
  history.replaceState(null, "", hrefOf(link.value));
}

/** As `adjust`, for a control that changes many times a second. */
export function slide(changes: Settings): void {
  link.value = changed(changes);
  clearTimeout(slideTimer);
  slideTimer = window.setTimeout(() => adjust({}), SLIDE_REST_MS);
}

export function toggleInList(name: string, value: string): void {
  const held = listSetting(name);
  adjust({ [name]: (held.includes(value) ? held.filter((one) => one !== value) : [...held, value]).join(" ") });
}
