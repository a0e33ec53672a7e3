import { wordSet } from "./word-set.js";

const IRREGULAR_PASTS = wordSet(`
  ate awoke became began bent bit blew bought broke brought built burnt came caught chose dealt did didn't drank dreamt
  drew drove dug fed fell felt flew forgave forgot fought found froze gave got grew had hadn't heard held hid hung kept
  knew laid learnt led left lent lit lost made meant met paid ran rang rode rose said sang sank sat saw sent shook shot
  slept slid sold sought spent spoke stole stood struck stuck swam swept swore taught thought threw told took tore
  understood retook rewrote rebuilt redid overcame overheard overslept undertook underwent mistook misunderstood
  outgrew fled sped spun stung swung wept was wasn't went were weren't withdrew woke won wore wrote`);
const PRESENTS_IN_ED = wordSet(
  "bed bleed breed embed exceed feed hundred indeed need proceed red seed shed speed succeed weed",
);

/** Verbs whose past is spelt like their present. */
export const TENSELESS_VERBS = wordSet("beat bet cost cut hit hurt let put quit read set shut split spread upset");

export const MODALS = wordSet(`
  can can't cannot could couldn't may might must mustn't shall should shouldn't will won't would wouldn't`);

export const PRESENT_AUXILIARIES = wordSet("am are aren't do does doesn't don't has hasn't have haven't is isn't");

/** Common verbs in their base form, for the places where a word's position does not prove it a verb. */
export const BASE_VERBS = wordSet(`
  add adore agree ask attend avoid bake become believe belong bring build buy call carry catch check choose clean climb
  collect come commute cook cover create cycle dislike draw drink drive earn eat end enjoy expect feed feel find finish
  fix fly follow forget get give go grow hang hate hear help hold hope include invite join keep know learn leave like
  listen live look lose love make manage mean meet miss move need offer open own paint pay pick plan play practice
  practise prefer remember remind rent ride run say see seem sell send share show sing sit sleep speak spend start stay
  stop study swim take talk teach tell think train travel try turn use visit volunteer wait wake walk want watch wear
  win wish work worry write`);

/** Of a lower-case word. */
export function isPastVerb(word: string): boolean {
  return IRREGULAR_PASTS.has(word) || (word.length > 3 && word.endsWith("ed") && !PRESENTS_IN_ED.has(word));
}

/** Whether a lower-case word can be the verb of "she" or "it". */
export function isFiniteVerb(word: string): boolean {
  return PRESENT_AUXILIARIES.has(word) || MODALS.has(word) || isPastVerb(word) || isThirdPersonVerb(word);
}

const IRREGULAR_THIRD_PERSON = new Map([
  ["am", "is"],
  ["have", "has"],
  ["haven't", "hasn't"],
  ["don't", "doesn't"],
]);

export function thirdPersonOf(base: string): string {
  const irregular = IRREGULAR_THIRD_PERSON.get(base);
  if (irregular) return irregular;
  if (/[^aeiou]y$/.test(base)) return `${base.slice(0, -1)}ies`;
  return /(?:s|sh|ch|x|z|[^o]o)$/.test(base) ? `${base}es` : `${base}s`;
}

const THIRD_PERSON_VERBS = new Set([...BASE_VERBS, ...TENSELESS_VERBS].map(thirdPersonOf));

/** "lives", "watches", "studies". */
export function isThirdPersonVerb(word: string): boolean {
  return THIRD_PERSON_VERBS.has(word);
}
