import {
  BASE_VERBS,
  isFiniteVerb,
  isPastVerb,
  MODALS,
  TENSELESS_VERBS,
  thirdPersonOf,
} from "../../language/verbs.js";
import { wordSet } from "../../language/word-set.js";
import { PERSONS } from "./people.js";

const WORD = /([\p{L}\p{N}]+(?:['-][\p{L}\p{N}]+)*)/u;
/** Who "we" and "you" are is not known, a quoted "I" is someone else, and slang has no third person. */
const UNSAFE = /\b(?:we|us|our|ours|ourselves|let's|you|your|yours|yourself|u|ur|ya|y'all|gotta|dunno|ain't|(?:am|do|did|have|can|was) I)\b|["“”`]|(?:^| )'\w.*\bI\b|\b(?:War|Part|Phase|Type|Chapter|Act|Level) I\b|:.*\bI\b/i;
const ADVERBS = wordSet(`
  almost already also always even ever first just kinda later never no longer not now often once rather seldom sometimes
  somehow soon sorta still then too sure totally both all very much`);
const NOT_VERBS = wordSet("a an and as at be been but for in kind of on or so sort the to was with");
const SUBORDINATORS = wordSet(`
  after although as because before but cause how if it since so that though until what when where whether which while who why`);
const OTHERS = wordSet("they them their they're they've people kids children parents friends family team everyone");
const HABIT = /\b(?:every|each|usually|always|often|never|daily|a lot|sometimes)\b/i;
const PARTICIPLES = wordSet("been done gone seen taken given known grown eaten written forgotten gotten had never already");

function isAdverb(word: string): boolean {
  return ADVERBS.has(word) || (/ly$/.test(word) && !/^(?:apply|fly|rely|reply|supply|rally|family)$/.test(word));
}

/** Turns one sentence from the first person into the third, word by word. */
class Rewriter {
  /** Words at odd places, with what stands between them at even ones. */
  readonly #parts: string[];
  readonly #plain: string[];
  /** The speaker has been a subject and nobody has come between, so "they" and "their" are unmistakable. */
  #isTopic = false;
  /** The clause is still the speaker's, so a verb after "and" is theirs too. */
  #ownsClause = false;
  /** After "to" or an auxiliary, a verb after "and" keeps its form: "wants to go and see". */
  #inInfinitive = false;
  readonly #mentionsOthers: boolean;

  constructor(
    private readonly sentence: string,
    private readonly name: string,
  ) {
    this.#parts = sentence.split(WORD);
    this.#plain = this.#parts.map((part) => part.toLowerCase());
    this.#mentionsOthers = /\b(?:they|them|their)\b/i.test(sentence);
  }

  rewrite(): string | undefined {
    for (let at = 1; at < this.#parts.length; at += 2) {
      if (/^i(?:'(?:m|ve|d|ll))?$/.test(this.#word(at))) {
        if (!this.#subject(at)) return undefined;
      } else {
        this.#other(at);
      }
    }
    return this.#parts.join("");
  }

  #word(at: number): string {
    return this.#plain[at] ?? "";
  }

  #verbAfter(at: number): number {
    let verb = at + 2;
    while (isAdverb(this.#word(verb))) verb += 2;
    return verb;
  }

  /** "my sister and I", as opposed to "I saw my sister and I left". */
  #isJointSubject(at: number): boolean {
    if (this.#word(at) !== "i" || this.#word(at - 2) !== "and" || this.#word(at - 3) !== " ") return false;
    for (let back = at - 4; back > 0 && back >= at - 12; back -= 2) {
      const word = this.#word(back);
      if (isFiniteVerb(word) || BASE_VERBS.has(word) || /^i$|'(?:m|ve|re)$|^(?:it|that)'s$/.test(word)) return false;
      if (back === 1 || this.#word(back - 1) !== " " || SUBORDINATORS.has(this.#word(back - 2))) return true;
    }
    return false;
  }

  #auxiliary(at: number, isPlural: boolean): string {
    const contraction = this.#word(at).slice(2);
    if (contraction === "m") return isPlural ? "are" : "is";
    if (contraction === "ve") return isPlural ? "have" : "has";
    if (contraction !== "d") return contraction === "ll" ? "will" : "";
    const verb = this.#word(this.#verbAfter(at));
    return isPastVerb(verb) || PARTICIPLES.has(verb) || verb === "better" ? "had" : "would";
  }

  /** Gives false where what follows "I" is no verb. */
  #subject(at: number): boolean {
    const isJoint = this.#isJointSubject(at);
    const isElided = !isJoint && this.#ownsClause && /^(?:and|but)$/.test(this.#word(at - 2));
    const isThey = this.#isTopic && !isJoint && !isElided;
    const auxiliary = this.#auxiliary(at, isThey);
    const subject = isElided ? "" : isThey ? "they" : this.name;
    this.#parts[at] = [subject, auxiliary].filter(Boolean).join(" ");
    if (this.#parts[at] === "") this.#parts[at + 1] = "";
    const verb = this.#verbAfter(at);
    this.#ownsClause = !isJoint && !isThey && (isElided || !SUBORDINATORS.has(this.#word(at - 2)));
    this.#isTopic = !isJoint && !this.#mentionsOthers;
    this.#inInfinitive = auxiliary === "will" || auxiliary === "would" || this.#word(verb) === "gonna";
    if (auxiliary) return true;
    const word = this.#word(verb);
    if (isThey && (word === "am" || /^was(?:n't)?$/.test(word))) this.#parts[verb] = word === "am" ? "are" : word.replace("was", "were");
    if (isPastVerb(word) || MODALS.has(word)) return true;
    if (NOT_VERBS.has(word) || this.#word(verb - 1) !== " " || !/^[a-z'-]+$/.test(this.#parts[verb] ?? "")) return false;
    if (/[aeiou].*ing$/.test(word) || PARTICIPLES.has(word)) return false;
    if (!isThey && !isJoint) this.#conjugate(verb);
    return true;
  }

  #conjugate(at: number): void {
    const word = this.#word(at);
    if (TENSELESS_VERBS.has(word) && !HABIT.test(this.sentence)) return;
    this.#parts[at] = word === "wanna" ? "wants to" : thirdPersonOf(word);
  }

  /** "I cook and clean". A word that ends its clause may as well be a noun: "I love music and dance". */
  #coordinatedVerb(at: number): void {
    const verb = this.#verbAfter(at);
    const word = this.#word(verb);
    if (this.#parts[verb] !== word) return;
    if (/^(?:am|have|haven't|do|don't)$/.test(word) && (word === "am" || !this.#inInfinitive)) this.#conjugate(verb);
    const next = this.#word(verb + 2);
    const hasComplement = this.#word(verb + 1) === " " && next !== "" && !isFiniteVerb(next) && next !== "are" && next !== "of";
    const isVerb = BASE_VERBS.has(word) || TENSELESS_VERBS.has(word);
    const followsNoun = !isPastVerb(this.#word(at - 2)) && verb === at + 2 && /^(?:work|love|help|hope|play|paint|train|travel|show|study|drink|rent|cook)$/.test(word);
    const takesComplement = /^(?:an?|the|my|at|as|in|for|from|with|on|to|it|every|[a-z]+ing)$/.test(next) || /^\p{Lu}/u.test(this.#parts[verb + 2] ?? "");
    if (isVerb && hasComplement && !this.#inInfinitive && (!followsNoun || takesComplement || word === "love")) this.#conjugate(verb);
  }

  #other(at: number): void {
    const word = this.#word(at);
    const next = this.#word(at + 2);
    if (word === "my") this.#parts[at] = this.#isTopic ? "their" : `${this.name}'s`;
    else if (word === "me") this.#parts[at] = this.name;
    else if (word === "mine" && !/^(?:an?|the|coal|gold)$/.test(this.#word(at - 2))) this.#parts[at] = `${this.name}'s`;
    else if (word === "myself") this.#parts[at] = this.#isTopic || this.#ownsClause ? "themselves" : this.name;
    else if (word === "gonna") this.#parts[at] = "going to";
    else if (OTHERS.has(word) || PERSONS.has(word)) this.#isTopic = false;
    if (MODALS.has(word) || /^(?:do|don't|did|didn't|wanna|to)$/.test(word)) {
      this.#inInfinitive ||= word === "to" ? /^[a-z]+$/.test(this.#parts[at + 2] ?? "") && !/^(?:the|an?|my)$/.test(next) : word !== "do";
    }
    if (/^(?:me|make|makes|let|help|helps)$/.test(word) && this.#word(at - 2) !== "i") this.#inInfinitive = true;
    const startsList = this.#word(at + 1) === ", " && /^(?:an?|the|my|at|as|in|for|to)$/.test(this.#word(at + 4));
    if (this.#ownsClause && (/^(?:and|but|or)$/.test(word) || startsList)) this.#coordinatedVerb(at);
    const opensClause = /^(?:and|but)$/.test(word) && /^(?:it|it's|the|my|s?he|they|that|there|this)\b/.test(next);
    if (opensClause || (SUBORDINATORS.has(word) && !/^(?:but|it|as)$/.test(word))) this.#ownsClause = false;
  }
}

/**
 * "I love my job" as "Ana loves their job". Nothing is assumed about the speaker's gender.
 * Gives `undefined` where a rewrite could be ungrammatical or change the meaning.
 */
export function inThirdPerson(sentence: string, name: string): string | undefined {
  return UNSAFE.test(sentence.replace(/\bUS\b/g, "")) ? undefined : new Rewriter(sentence, name).rewrite();
}
