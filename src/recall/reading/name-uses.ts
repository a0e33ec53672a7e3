/** Stands for the name in the patterns, so that none has to be compiled for each query. */
const NAME = "\ufffc";
const GREETING = "(?:hey+|hi+|hiya|hello|morning|evening|night|bye|thanks|thank you|dear|hola|hallo|salut|ciao)";

const LETTER = /\p{L}/u;
const SPOKEN_OF = new RegExp(`${NAME}(?:['’]s)? \\p{L}`, "u");
const ADDRESSED = new RegExp(`(?:\\b${GREETING}[ ,]+|@)${NAME}(?!['’])|, ${NAME}[!?]|^${NAME}[,!]`, "u");
/** Stricter, because a mistake here would make a speaker of "Paris!" or "last night Tom". */
const GREETED = new RegExp(
  `(?:^|[.!?]\\s)(?:oh |good )?(?:${GREETING},? ${NAME}\\s*(?:[^\\p{L}\\s'’]|$)|(?:hey|hi|hello) ${NAME} (?:how|i)\\b)`,
  "u",
);
const INTRODUCED = new RegExp(`\\b(?:my name(?: is|['’]s)|call me|${GREETING}\\W+i(?:['’]m| am)) ${NAME}(?!\\d)`, "u");

/** The text in lower case with the name marked, or nothing where it does not hold the name. */
function marked(text: string, name: string): string {
  const [lower, sought] = [text.toLowerCase(), name.toLowerCase()];
  if (!lower.includes(sought)) return "";
  const isWholeWord = (at: number): boolean => !LETTER.test(lower.charAt(at - 1) + lower.charAt(at + sought.length));
  return lower.replaceAll(NAME, " ").replaceAll(sought, (word, at: number) => (isWholeWord(at) ? NAME : word));
}

/** "Kate moved house", but not "Hi Kate" or "really, Kate?" */
export function speaksOf(text: string, name: string): boolean {
  const uses = marked(text, name);
  return SPOKEN_OF.test(uses) && !ADDRESSED.test(uses);
}

export function greets(text: string, name: string): boolean {
  return GREETED.test(marked(text, name));
}

/** Whether the speaker gives this as their own name. */
export function introduces(text: string, name: string): boolean {
  return INTRODUCED.test(marked(text, name));
}
