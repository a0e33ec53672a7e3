import { termOf, words } from "../language/terms.js";
import type { Place, Timeline } from "./timeline.js";
import { docOfPosting, type WordIndex } from "./word-index.js";

const ROLES = new Set(["user", "assistant"]);
const NAME = /(?:\bthe (?:user|assistant)\b|[\p{L}\p{M}\p{N}]+)(?:['’]s\b)?/giu;
const POSSESSIVE = /['’]s$/i;
const GREETING = "(?:hey+|hi+|hiya|hello|morning|evening|night|bye|thanks|thank you|dear|hola|hallo|salut|ciao)";
const SHORT_FORM_LETTERS = 3;
/** Enough to tell whether a name is used to someone or about someone. */
const MENTIONS_READ = 30;
const NICKNAME_SHARE = 1 / 3;
const NICKNAMES_TRIED = 8;

/** A stretch of a query that stands for one or more speakers. */
export interface NameMention {
  start: number;
  end: number;
  possessive: boolean;
  /** In lower case. */
  speakers: string[];
}

interface People {
  timeline: Timeline;
  index: WordIndex;
}

/** Matches a name where it is used to its bearer: "Hi Kate", "really, Kate?" */
export function addressPattern(name: string): RegExp {
  return new RegExp(`(?:\\b${GREETING}[ ,]+|@)${name}(?![\\p{L}'’])|, ${name}[!?]|^${name}[,!]`, "iu");
}

function otherSpeakerNear(place: Place): string | undefined {
  for (const side of ["before", "after"] as const) {
    let near = place[side];
    for (let steps = 0; near && steps < MENTIONS_READ; near = near[side], steps++) {
      if (near.traits.speaker !== place.traits.speaker) return near.traits.speaker;
    }
  }
  return undefined;
}

/** The speaker who gives this as their name, or is greeted by it, in a good share of the turns that hold it. */
function bearerOf(name: string, term: string, { timeline, index }: People): string | undefined {
  const addressed = addressPattern(name);
  const introduced = new RegExp(`\\b(?:my name(?: is|['’]s)|call me|${GREETING}\\W+I(?:['’]m| am)) ${name}\\b`, "iu");
  const mentions = index.postings(term).slice(0, MENTIONS_READ);
  const places = mentions.flatMap((posting) => timeline.places[docOfPosting(posting)] ?? []);
  const introducer = places.find(({ turn }) => introduced.test(turn.text));
  if (introducer) return introducer.traits.speaker;
  const greeted = places
    .filter(({ turn }) => addressed.test(turn.text))
    .flatMap((place) => otherSpeakerNear(place) ?? []);
  const votes = (speaker: string): number => greeted.filter((one) => one === speaker).length;
  const [best] = greeted.toSorted((a, b) => votes(b) - votes(a));
  return best !== undefined && votes(best) >= places.length * NICKNAME_SHARE ? best : undefined;
}

const partsByTimeline = new WeakMap<Timeline, Map<string, string[]>>();

/** The folded words of each speaker's name. */
function nameParts(timeline: Timeline): Map<string, string[]> {
  const known = partsByTimeline.get(timeline);
  if (known?.size === timeline.bySpeaker.size) return known;
  const names = [...timeline.bySpeaker.keys()];
  const parts = new Map(names.map((name) => [name, ROLES.has(name) ? [] : words(name)]));
  partsByTimeline.set(timeline, parts);
  return parts;
}

function speakersWhere(timeline: Timeline, fits: (part: string, at: number) => boolean): string[] {
  return [...nameParts(timeline)].filter(([, parts]) => parts.some(fits)).map(([name]) => name);
}

/** Where a query names speakers: in full, by part of their name, by a short form of it, or by what others call them. */
export function findNames(query: string, people: People): NameMention[] {
  const { timeline } = people;
  const mentions: NameMention[] = [];
  let nicknamesTried = 0;
  const speakersCalled = (written: string, start: number): string[] => {
    const [word = "", role] = words(written);
    if (word === "the" && role) return timeline.bySpeaker.has(role) ? [role] : [];
    const capitalised = /^\p{Lu}/u.test(written);
    const term = termOf(word);
    // "Will" and "An" are names only where a capital is not called for.
    if (term === "" && !(capitalised && start > 0 && word.length > 1)) return [];
    const exact = speakersWhere(timeline, (part, at) => part === word && (capitalised || at === 0));
    if (exact.length > 0 || !capitalised || term === "" || nicknamesTried++ >= NICKNAMES_TRIED) return exact;
    const bearer = bearerOf(written, term, people);
    if (bearer) return [bearer];
    const isShortForm = word.length >= SHORT_FORM_LETTERS && people.index.postings(term).length === 0;
    return isShortForm ? speakersWhere(timeline, (part) => part.startsWith(word)) : [];
  };
  for (const { 0: written, index: start } of query.matchAll(NAME)) {
    const speakers = speakersCalled(written.replace(POSSESSIVE, ""), start);
    if (speakers.length === 0) continue;
    const mention = { start, end: start + written.length, possessive: POSSESSIVE.test(written), speakers };
    const last = mentions.at(-1);
    // A first name and a surname are one mention.
    const both = last?.end === start - 1 ? speakers.filter((speaker) => last.speakers.includes(speaker)) : [];
    if (last && both.length > 0) Object.assign(last, mention, { start: last.start, speakers: both });
    else mentions.push(mention);
  }
  return mentions;
}
