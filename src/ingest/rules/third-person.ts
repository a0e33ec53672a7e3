import { termOf } from "../../language/terms.js";
import { BASE_VERBS, isFiniteVerb, isPastVerb, MODALS, TENSELESS_VERBS, thirdPersonOf } from "../../language/verbs.js";
import { wordSet } from "../../language/word-set.js";
import { PERSONS } from "./people.js";

const WORD = /([A-Za-z0-9À-ɏ]+(?:['-][A-Za-z0-9À-ɏ]+)*)/;
/** Who "we" and "you" are is not known, slang has no third person, and a real "their" would be taken for the speaker's. */
const UNSAFE_WORDS =
  /\b(?:[Ww]e|us|[Oo]ur(?:s|selves)?|[Ll]et's|[Yy]ou(?:rs?|rself)?|u|ur|ya|y'all|gotta|dunno|ain't|(?:am|do|did|have|can|was|War|Part|Phase|Type|Chapter|Level) I|I\b.* their)\b/;
/** So would a real "they", unless a plural stands before it. */
const STRAY_THEY = /\bI\b(?:(?![a-z]{2}s\b|people|children|family).)* they\b/;
/** An "I" inside a quotation or after a colon may be someone else's. */
const QUOTED_SELF = /(?:["“`:]|(?:^| )'(?=\w))[^"”`]*\b(?:I|[Mm]y|[Mm]e)\b/;
const CLOSED_QUOTATION = /["“`](?:(?!\b(?:I|[Mm]y|[Mm]e)\b)[^"”`])*["”`]/g;
const ADVERBS = wordSet(`
  all almost already also always both even ever first just kinda later longer much never no not now often once rather
  seldom somehow sometimes soon sorta still sure then too very`);
const NOT_VERBS = wordSet("a an and as at be but for in kind of on or so sort the to with");
const PARTICIPLES = wordSet("been done eaten forgotten given gone gotten grown known seen taken written");
const SUBORDINATORS = wordSet(`
  after although because before cause how if since so that though until what when where whether which while who why`);
const GROUPS = wordSet("children everyone family friends kids parents people team");
const NOUNS_TOO = wordSet("cook drink help hope love paint play rent show study train travel work");
const COMPLEMENT = /^(?:an?|the|my|at|as|in|for|from|with|on|to|it|every|[a-z]+(?:ing|s)|[A-Z].*)$/;
/** Whoever "we" are, "our daughter" is the speaker's. */
const OUR_RELATIVE = new RegExp(`\\b[Oo]ur(?= (?:${[...PERSONS].join("|")})\\b)`, "g");
const HABIT = /\b(?:every|each|usually|always|often|never|daily|a lot|sometimes|read and)\b/i;

function isAdverb(word: string): boolean {
  return ADVERBS.has(word) || (word.endsWith("ly") && !/^(?:apply|fly|rely|reply|supply|rally|family)$/.test(word));
}

function isBaseVerb(word: string): boolean {
  return BASE_VERBS.has(word) || TENSELESS_VERBS.has(word);
}

/** Turns one sentence from the first person into the third, word by word. */
class Rewriter {
  /** Words at odd places, with what stands between them at even ones. */
  readonly #parts: string[];
  readonly #plain: string[];
  readonly #hasOwnThey: boolean;
  /** The speaker has been named and nobody has come between, so "they" and "their" are unmistakable. */
  #isTopic = false;
  /** The clause is still the speaker's, so a verb after "and" is theirs too. */
  #ownsClause = false;
  /** After "to" or an auxiliary, a verb after "and" keeps its form: "wants to go and see". */
  #inInfinitive = false;
  #conjugatedAt = 0;

  constructor(
    private readonly sentence: string,
    private readonly name: string,
  ) {
    this.#parts = sentence.split(WORD);
    this.#plain = this.#parts.map((part) => part.toLowerCase());
    this.#hasOwnThey = /\b(?:they|them|their)\b/i.test(sentence);
  }

  rewrite(): string | undefined {
    for (let at = 1; at < this.#parts.length; at += 2) {
      const word = this.#word(at);
      const isSure = word === "i" || word.startsWith("i'") ? this.#subject(at) : this.#otherWord(at);
      if (!isSure) return undefined;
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

  /** Where "my sister and I" starts. In "I saw my sister and I left" there is no such subject. */
  #jointSubjectStart(at: number): number | undefined {
    if (this.#word(at) !== "i" || this.#word(at - 2) !== "and" || this.#word(at - 3) !== " ") return undefined;
    for (let back = at - 4; back > 0 && back >= at - 12; back -= 2) {
      const word = this.#word(back);
      if (isFiniteVerb(word) || /^i$|'(?:m|ve|re)$|^(?:it|that)'s$/.test(word)) return undefined;
      const before = this.#word(back - 2);
      if (back === 1 || this.#word(back - 1) !== " " || SUBORDINATORS.has(before)) return back;
      if (word === "my" && /^(?:and|but|yesterday|today|\d+)$/.test(before)) return back;
    }
    return undefined;
  }

  /** "my sister and I" reads better as "Ana and their sister". */
  #jointSubject(start: number, at: number): void {
    this.#parts[at] = this.name;
    if (this.#word(start) === "my") {
      this.#parts[start] = `${this.name} and their`;
      this.#parts.fill("", at - 3, at + 1);
    }
    this.#isTopic = this.#ownsClause = false;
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
    const jointStart = this.#jointSubjectStart(at);
    if (jointStart !== undefined) {
      this.#jointSubject(jointStart, at);
      return true;
    }
    const isElided = this.#ownsClause && /^(?:and|but)$/.test(this.#word(at - 2));
    const isThey = this.#isTopic && !isElided;
    const auxiliary = this.#auxiliary(at, isThey);
    this.#parts[at] = [isElided ? "" : isThey ? "they" : this.name, auxiliary].filter(Boolean).join(" ");
    if (this.#parts[at] === "") this.#parts[at + 1] = "";
    const verb = this.#verbAfter(at);
    this.#ownsClause = !isThey;
    this.#isTopic = !this.#hasOwnThey;
    this.#inInfinitive = auxiliary === "will" || auxiliary === "would" || this.#word(verb) === "gonna";
    return auxiliary !== "" || this.#mainVerb(verb, isThey);
  }

  #mainVerb(at: number, isPlural: boolean): boolean {
    const word = this.#word(at);
    if (isPlural && /^(?:am|was|wasn't)$/.test(word))
      this.#parts[at] = word === "am" ? "are" : word.replace("was", "were");
    if (isPastVerb(word) || MODALS.has(word)) return true;
    const isNoVerb = NOT_VERBS.has(word) || PARTICIPLES.has(word) || /[aeiou].*ing$/.test(word);
    if (isNoVerb || this.#word(at - 1) !== " " || !/^[a-z'-]+$/.test(this.#parts[at] ?? "")) return false;
    if (!isPlural) this.#conjugate(at);
    return true;
  }

  #conjugate(at: number): void {
    const word = this.#word(at);
    if (TENSELESS_VERBS.has(word) && !HABIT.test(this.sentence)) return;
    this.#parts[at] = word === "wanna" ? "wants to" : thirdPersonOf(word);
    this.#conjugatedAt = at;
  }

  /** "I cook and clean the flat". A word that ends its clause may as well be a noun: "I love music and dance". */
  #isFurtherVerb(at: number): boolean | "unsure" {
    const word = this.#word(at);
    if (this.#parts[at] !== word || isPastVerb(word)) return false;
    if (/^(?:am|don't|haven't)$/.test(word)) return true;
    if (this.#inInfinitive) return false;
    const next = this.#word(at + 1) === " " ? (this.#parts[at + 2] ?? "") : "";
    const isListed = isBaseVerb(word) || word === "have" || word === "do";
    const mayBeVerb = isListed || (termOf(word) !== "" && !/(?:s|ing|\d)$/.test(word));
    const followsVerb = at - 4 === this.#conjugatedAt;
    if (followsVerb || !isListed)
      return mayBeVerb && (followsVerb || (this.#conjugatedAt > 0 && /^(?:an?|the|my)$/.test(next)));
    if (next === "" || next === "of" || isFiniteVerb(next)) return false;
    return !NOUNS_TOO.has(word) || COMPLEMENT.test(next) || "unsure";
  }

  /** Whether a comma or conjunction after this word may lead to another of the speaker's verbs. */
  #joinsVerbs(at: number): boolean {
    if (/^(?:and|but|or)$/.test(this.#word(at))) return true;
    if (this.#word(at + 1) !== ", ") return false;
    return this.#plain.some(
      (word, later) => later > at + 2 && word === "and" && isBaseVerb(this.#word(this.#verbAfter(later))),
    );
  }

  #pronoun(at: number): void {
    const word = this.#word(at);
    if (word === "my") this.#parts[at] = this.#isTopic ? "their" : `${this.name}'s`;
    else if (word === "me") this.#parts[at] = this.#isTopic ? "them" : this.name;
    else if (word === "myself") this.#parts[at] = this.#isTopic || this.#ownsClause ? "themselves" : this.name;
    else if (!/^(?:an?|the|coal|gold)$/.test(this.#word(at - 2))) this.#parts[at] = `${this.name}'s`;
    // After "Ana's keys", "they" would be the keys.
    const ownsPlural =
      word === "my" &&
      [2, 4].some((step) => /[^s]s$/.test(this.#word(at + step)) && !isFiniteVerb(this.#word(at + step)));
    this.#isTopic ||= !this.#hasOwnThey && !ownsPlural;
  }

  #opensInfinitive(at: number): boolean {
    const word = this.#word(at);
    if (word === "to") return /^(?!(?:the|an?|my)$)[a-z]+$/.test(this.#parts[at + 2] ?? "");
    if (/^(?:me|makes?|let|helps?)$/.test(word)) return this.#word(at - 2) !== "i";
    return MODALS.has(word) || /^(?:don't|did|didn't|wanna)$/.test(word);
  }

  /** Gives false where a word may be a noun or one more of the speaker's verbs. */
  #otherWord(at: number): boolean {
    const word = this.#word(at);
    if (word === "my" || word === "me" || word === "mine" || word === "myself") this.#pronoun(at);
    else if (word === "gonna") this.#parts[at] = "going to";
    else if (GROUPS.has(word) || PERSONS.has(word)) this.#isTopic = false;
    if (!this.#ownsClause) return true;
    this.#inInfinitive ||= this.#opensInfinitive(at);
    const isVerb = this.#joinsVerbs(at) && this.#isFurtherVerb(this.#verbAfter(at));
    if (isVerb) this.#conjugate(this.#verbAfter(at));
    const mayOpenClause = word === "and" || word === "but" || this.#word(at + 1) === ", ";
    const opensClause = mayOpenClause && /^(?:it|the|my|s?he|they|that|there|this)\b/.test(this.#word(at + 2));
    if (opensClause || SUBORDINATORS.has(word)) this.#ownsClause = false;
    return isVerb !== "unsure";
  }
}

/**
 * "I love my job" as "Ana loves their job". Nothing is assumed about the speaker's gender.
 * Gives `undefined` where a rewrite could be ungrammatical or change the meaning.
 */
export function inThirdPerson(sentence: string, name: string): string | undefined {
  const own = sentence.replace(OUR_RELATIVE, "my");
  if (
    UNSAFE_WORDS.test(own) ||
    STRAY_THEY.test(own) ||
    QUOTED_SELF.test(own.replace(CLOSED_QUOTATION, "").replace(/\d:\d/g, ""))
  )
    return undefined;
  return /\b(?:I|my|me|mine|myself|gonna)\b/i.test(own) ? new Rewriter(own, name).rewrite() : own;
}
