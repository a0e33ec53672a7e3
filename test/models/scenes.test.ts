import { expect, test } from "@jest/globals";
import { open, sampleMessages } from "../support/memories.js";

test("with the local embedder, the sample's scenes are about things", async () => {
  const userId = "marit";
  const memory = await open({ embedder: undefined });
  await memory.add(sampleMessages(), { userId });
  await memory.flush();

  const { results, unclustered } = await memory.scenes({ userId });
  const { total } = await memory.atlas({ userId, limit: 1 });
  expect(unclustered).toBeLessThan(total / 3);
  expect(results[0]?.size).toBeLessThan(total / 4);
  const mixed = results.filter(({ spectrum }) => Object.values(spectrum).filter(Boolean).length > 1);
  expect(mixed.length).toBeGreaterThan(results.length / 2);

  for (const [query, inside, outside] of [
    ["the cat", "Pilot", "mortgage"],
    ["the new job", "Brightwater", "swim"],
    ["sea swimming", "Okonedo", "Brightwater"],
  ] as const) {
    const { context } = await memory.scene(query, { userId });
    expect(context).toContain(inside);
    expect(context).not.toContain(outside);
  }
}, 180_000);
