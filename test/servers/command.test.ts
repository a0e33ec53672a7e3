import { readFileSync } from "node:fs";
import { expect, test } from "@jest/globals";
import { mockServer } from "../adapters/mock-server.js";
import { eventmem } from "../support/command.js";
import { newPostgres, serverUrl } from "./places.js";

test("config/postgres-qdrant.json works, with the secrets in the variables that the compose file uses", async () => {
  const store = new URL(await newPostgres());
  const { baseURL } = await mockServer(({ body }) => ({
    body: { data: body.input.map((_: string, index: number) => ({ index, embedding: [1, 2, 3] })) },
  }));
  const env = {
    PGPASSWORD: store.password,
    EVENTMEM_STORE: Object.assign(store, { password: "" }).href,
    EVENTMEM_QDRANT_URL: serverUrl("QDRANT_URL"),
    EVENTMEM_QDRANT_API_KEY: "key",
    EVENTMEM_EMBEDDER: "m",
    EVENTMEM_EMBEDDER_BASE_URL: baseURL,
  };
  const run = (...args: string[]) => eventmem([...args, "--config", "config/postgres-qdrant.json"], env);
  expect(await run("add", "I keep bees.")).toMatchObject({ status: 0 });
  expect((await run("reindex")).stdout).toMatch(/^Embedded 1 record.*uses Qdrant/);
  expect((await run("doctor")).stdout).toMatch(/ok +index +Qdrant at \S+ holds [1-9]/);
  expect((await run("reindex", "--embedded")).stdout).toContain("uses the embedded index");
  expect(readFileSync("config/compose.yaml", "utf8")).toMatch(/\{PGPASSWORD:.*\{EVENTMEM_QDRANT_API_KEY:/s);
});
