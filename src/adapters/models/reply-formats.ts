import type { LlmPurpose } from "../../ports/llm.js";

const TEXT = { type: "string" };
const TEXT_OR_NULL = { type: ["string", "null"] };
const NUMBER = { type: "number" };

/** In the order of prompts/entry-format.md, because a server that enforces a schema enforces its order too. */
const ENTRY = {
  type: "object",
  properties: {
    kind: { type: "string", enum: ["fact", "relation"] },
    text: TEXT,
    turns: { type: "array", items: { type: "integer" }, minItems: 1 },
    subject: TEXT_OR_NULL,
    when: TEXT_OR_NULL,
    topic: TEXT_OR_NULL,
    slot: TEXT_OR_NULL,
    value: TEXT_OR_NULL,
    abstraction: NUMBER,
    importance: NUMBER,
  },
  required: ["kind", "text", "turns"],
};

export const ANY_JSON = { type: "json_object" };

function objectWith(name: string, value: object): object {
  const schema = { type: "object", properties: { [name]: value }, required: [name] };
  return { type: "json_schema", json_schema: { name, schema } };
}

/** The `response_format` for each purpose. Small models keep to our reply format only when held to a schema. */
export const REPLY_FORMATS: Record<LlmPurpose, object | undefined> = {
  extract: objectWith("entries", { type: "array", items: ENTRY }),
  summarize: objectWith("summary", TEXT),
  curate: ANY_JSON,
  judge: ANY_JSON,
  answer: undefined,
};
