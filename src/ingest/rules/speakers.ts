import type { Turn } from "../../domain/records.js";

/** An assistant with a name of its own may be a character with a life, and is read as a person is. */
export function isPlainAssistant({ role, speaker }: Turn): boolean {
  return role === "assistant" && speaker === "assistant";
}

/** What a sentence calls the speaker. */
export function nameOf({ speaker }: Turn): string {
  return speaker === "user" || speaker === "assistant" ? `the ${speaker}` : speaker;
}

/** "the user" takes a capital at the start of a sentence. A name is never changed. */
export function asOpening(text: string): string {
  return text.replace(/^the /, "The ");
}

/** Whether a word is the first name of one of the speakers, or a short form of it such as "Sam". */
export function namesSpeaker(word: string, speakers: readonly string[]): boolean {
  const start = word.toLowerCase();
  return speakers.some((speaker) => {
    const name = speaker.toLowerCase();
    return name === start || (/^\p{Lu}./u.test(word) && name.startsWith(start) && !/^(?:user|assistant)$/.test(name));
  });
}
