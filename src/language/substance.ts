import { termOf, words } from "./terms.js";
import { wordMemo } from "./word-memo.js";
import { wordSet } from "./word-set.js";

/** Praise, encouragement and the abstractions of small talk. A sentence made of these reports nothing. */
export const SENTIMENT = wordSet(`
  adorable amazing appreciate appreciated appreciation awesome beautiful believe best better blast blessed blessing
  brilliant bummer care challenge challenges cheers congrats congratulations cool count cute dedication determined
  difference dream dreams effort efforts encouragement encouraging excellent excited exciting experience experiences
  fantastic fine forward fulfilling fun glad goals good gorgeous grateful great happiness happy hard helpful hope
  hopefully hoping impact important impressive incredible inspiration inspire inspired inspires inspiring interesting
  journey joy key kind lovely luck lucky magical matter matters meaningful memories moment moments motivate motivated
  motivates motivating motivation nice passion peace perfect pleasure positive positivity powerful progress proud pumped
  purpose push pushing relief rewarding sorry special stoked strength stunning super support supportive sweet terrible
  thank thankful thanks thrilled tough vibe vibes welcome wild wonderful worth wow`);

/** Words that fit any subject. */
const EMPTY = wordSet(`
  absolutely actually ago agree ah ahh almost along already alright always anyone anyway around aw away aww back bad big bit
  bring brings btw bye came certainly chat check come comes coming course day days definitely done enough especially
  every everyone everything exactly far feel feeling feels felt find forget forgot found get gets getting give gives
  giving go goes going gone gonna got gotta guess guys ha haha hahaha hear heard hello help helped helping helps hey hi
  hmm honestly idea idk keep keeping keeps kinda knew know last lately later life like little lmao lol long look looked
  looking looks lot lots love loved made make makes making many may maybe mean means meant might month morning need
  never new news next night nobody nope nothing omg one ones people photo pic pics picture please pretty probably put question quite rather
  ready real recently right said say see seeing seems seen share sharing since someone sometimes soon sound sounds stay
  still stuff sure take takes taking talk talked talking tell thing things think thinking thought time times today
  together told tomorrow tonight tons took totally true truly try trying u ur wait wanna want wanted way ways week well
  went whole wish woah world ya yay year yep yesterday yup hours minutes months mornings nights weeks years`);

const EMOJI = /^\p{Extended_Pictographic}/u;

/** The term of one of `words` if it says what a text is about, and otherwise "". */
const subjectTermOf = wordMemo((word): string =>
  EMPTY.has(word) || SENTIMENT.has(word) || EMOJI.test(word) ? "" : termOf(word),
);

/** Of a word as `words` gives it. */
export function hasSubstance(word: string): boolean {
  return subjectTermOf(word) !== "";
}

/** The terms that say what these words are about. */
export function subjectTermsOf(all: readonly string[]): Set<string> {
  const terms = new Set<string>();
  for (const word of all) {
    const term = subjectTermOf(word);
    if (term !== "") terms.add(term);
  }
  return terms;
}

export function subjectTerms(text: string): Set<string> {
  return subjectTermsOf(words(text));
}

export function countShared(some: ReadonlySet<string>, others: ReadonlySet<string>): number {
  let shared = 0;
  for (const term of some) if (others.has(term)) shared++;
  return shared;
}
