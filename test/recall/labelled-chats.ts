import type { Memory } from "../../src/index.js";
import { fixture, padded } from "./padding.js";

const MINUTE = 60_000;

/** Reads one of test/fixtures/recall/, whose README gives the format. */
export function readChat(name: string) {
  const text = padded(fixture(name));
  const messages = [];
  const questions = [];
  let at = 0;
  for (const block of text.trim().split(/\n(?=[@=?])/)) {
    const [, speaker, label, content] = /^@([^:]+?)(?: ([a-z][a-z0-9]*))?: ([\s\S]*)/.exec(block) ?? [];
    const [question, labels] = block.slice(2).split(" => ");
    if (block.startsWith("=")) at = Date.parse(block.slice(2));
    else if (block.startsWith("?")) questions.push({ question: question!, evidence: labels!.split(" ") });
    else {
      const who = speaker === "user" || speaker === "assistant" ? { role: speaker } : { speaker };
      messages.push({ ...who, id: label ?? `#${messages.length}`, content: content!, at: new Date(at) });
      at += MINUTE;
    }
  }
  return { messages, questions, now: new Date(at + 24 * 60 * MINUTE) };
}

/** The mean share of each question's evidence that its context quotes, in part or `whole`, and the questions that missed some. */
export async function evidenceRecall(memory: Memory, name: string, options: object, whole = false) {
  const { messages, questions, now } = readChat(name);
  await memory.add(messages, { userId: name });
  await memory.flush({ userId: name });
  const missed = [];
  let sum = 0;
  for (const { question, evidence } of questions) {
    const { items } = await memory.recall(question, { userId: name, now, ...options });
    const quoted = items
      .filter(({ kind, excerpt }) => kind === "turn" && (!whole || excerpt === undefined))
      .map(({ sources }) => sources[0]!.turnId);
    const share = evidence.filter((id) => quoted.includes(id)).length / evidence.length;
    if (share < 1) missed.push(question);
    sum += share;
  }
  return { recall: sum / questions.length, missed };
}
