import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { open, tempFolder } from "../support/memories.js";
import { checkExcerpts } from "./excerpts.js";

test("get and list answer from a part of the user as they do from the whole", async () => {
  await checkExcerpts(join(tempFolder(), "memory.db"));
});

test("a first get knows the owner of a chat whose first turn there was forwarded", async () => {
  const [store, ana] = [join(tempFolder(), "memory.db"), { userId: "chats" }];
  const warm = await open({ store });
  await warm.add({ speaker: "Ana", content: "Hello." }, { ...ana, metadata: { forwardedBy: "Ben" } });
  await warm.add({ speaker: "Ana", content: "Hello again." }, ana);
  const slot = { ...ana, topic: "life/car", slot: "car" };
  const first = await warm.remember("The car is red.", { ...slot, at: "2025-02-01" });
  const second = await warm.remember("The car is blue.", { ...slot, subject: "Ana", at: "2025-03-01" });

  const cold = await open({ store });
  expect((await cold.get(first.id, ana))?.supersededBy).toBe(second.id);
});
