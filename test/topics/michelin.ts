import type { Memory } from "../../src/index.js";

export const userId = "ana";
export const TYRES = "garage/tyres";
export const DINING = "dining/guide";

/** Two topics that share a name, and one that does not. */
export async function rememberMichelin(memory: Memory) {
  await memory.describeTopic(TYRES, { userId, aliases: ["michelin", "wheels"] });
  await memory.describeTopic(DINING, { userId, aliases: ["michelin", "restaurants"] });
  await memory.remember("Michelin costs 120 a corner.", { userId, topic: TYRES, slot: "price" });
  await memory.remember("Michelin grips well in the wet.", { userId, topic: TYRES, slot: "verdict" });
  await memory.remember("Michelin costs 140 a corner.", { userId, topic: TYRES, slot: "price" });
  await memory.remember("A Michelin tasting menu costs 200.", { userId, topic: DINING, slot: "price" });
  await memory.remember("Michelin gave Noma three stars.", { userId, topic: DINING, slot: "verdict" });
  await memory.remember("The passport is in the blue folder.", { userId, topic: "papers" });
}
