import { reworded, type Utterance, withText } from "./utterance.js";
import { isClause, isWorthKeeping, pointsBack } from "./worth.js";

const CAUSE =
  /,? (?:because|'?cause|cuz|due to|thanks to|which is why|that's why) |, so (?!much|many|far|that)|(?<=[a-z]) so (?=I\b|we\b)| (?:led to|caused|resulted in) /;
const ORDER =
  /,? (?:(?:right |just |soon )?(?:after|before)|ever since|as soon as|once|until) (?=(?:I|we|s?he|they|my|the|[a-z]+ing)\b)|,? and then |^(?:After|Before|Ever since|Because) (?!that|all)[^,]{5,80}, /;
const FOLLOWS_ON =
  /^(?:so|that's why|that is why|as a result|because(?: of (?:that|this))?|therefore|then|after that|afterwards|since then)\b(?! (?:many|much|far|glad|cool|good|happy|excited))/i;

/** Whether a sentence says that one thing caused or followed another. */
export function statesLink({ text, terms, isEnglish }: Utterance): boolean {
  return (
    isEnglish && terms.size >= 3 && (CAUSE.test(text) || ORDER.test(text.replace(/\blook(?:s|ed|ing)? after/, "")))
  );
}

/** Whether a sentence gives the cause, result or sequel of the one before it. */
export function followsOn({ text, isEnglish }: Utterance): boolean {
  return isEnglish && FOLLOWS_ON.test(text);
}

/** "So I left" as "I left", to stand without what it follows. */
export function withoutLead(utterance: Utterance): Utterance {
  return followsOn(utterance)
    ? withText(utterance, utterance.text.replace(FOLLOWS_ON, "").replace(/^,? /, ""))
    : utterance;
}

/** The clause before a link, where it is a fact by itself. */
export function clauseBeforeLink(utterance: Utterance): Utterance | undefined {
  const link = CAUSE.exec(utterance.text) ?? ORDER.exec(utterance.text);
  if (!link?.index || /led to|caused|resulted|and then|once|until|soon as/.test(link[0])) return undefined;
  const clause = reworded(utterance, utterance.text.slice(0, link.index));
  // "I didn't leave because of the pay" may mean that I left.
  const isSafe = isClause(clause.text) && !pointsBack(clause) && !/n't|\bnot\b|\bif\b/.test(clause.text);
  return isSafe && isWorthKeeping(clause, false) ? clause : undefined;
}
