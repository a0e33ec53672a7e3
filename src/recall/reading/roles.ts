import type { Role } from "../../domain/records.js";

const ABOUT_ASSISTANT =
  /\b(?:did you|you(?:['’]d| had| have|['’]ve)? (?:\w+[^e ]ed|said|told|gave|wrote|made|sent)|your (?:advice|answer|reply|example|list|suggestions?|recommendations?))\b/i;
const ABOUT_AN_EXCHANGE =
  /\b(?:(?:previous|earlier|last|our) (?:chat|conversation|discussion)|we (?:discussed|talked)|remind me)\b/gi;
const WANTS_ADVICE =
  /\b(?:(?:can|could|would|do) you (?:please )?(?:recommend|suggest)|any (?:\w+ )?(?:tips|ideas|advice|suggestions|recommendations)|should I)\b/i;
const ABOUT_USER = /\b(?:i|my|me|mine|we|our)\b/i;
const OWN_DOINGS = /\b(?:i|my|mine)\b/i;
const SENTENCE_BREAK = /[.!?]\s+(?=\S)/;
const USER_TOLD = /\bI(?:['’]d| had| have|['’]ve)? (?:said|say|told|tell|mention(?:ed)?)\b/i;

/** Advice rests on what the user has said at any time, even if it is wanted for "tonight". */
export function wantsAdvice(query: string): boolean {
  return WANTS_ADVICE.test(query);
}

/** Whose words a query is after. One that looks back on an exchange wants the reply, unless it asks about "I". */
export function roleAskedFor(query: string): Role | undefined {
  if (USER_TOLD.test(query)) return "user";
  if (ABOUT_ASSISTANT.test(query)) return "assistant";
  const [, ...afterLookingBack] = query.split(ABOUT_AN_EXCHANGE);
  const asked = afterLookingBack.at(-1)?.split(SENTENCE_BREAK).at(-1);
  if (asked !== undefined) return OWN_DOINGS.test(asked) ? undefined : "assistant";
  return ABOUT_USER.test(query) || wantsAdvice(query) ? "user" : undefined;
}
