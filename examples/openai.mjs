// Memory for an openai client. Needs OPENAI_API_KEY; set OPENAI_BASE_URL and MODEL for another server.
import { openMemory } from "eventmem";
import { withMemory } from "eventmem/openai";
import OpenAI from "openai";

const memory = await openMemory({ store: ":memory:", embedder: false });
const openai = withMemory(new OpenAI(), memory, { userId: "ana" });

async function say(content) {
  const model = process.env.MODEL ?? "gpt-4o-mini";
  const { choices } = await openai.chat.completions.create({ model, messages: [{ role: "user", content }] });
  return choices[0].message.content;
}

await say("My greyhound is called Juno.");

// No history is sent: the answer has to come from the memory.
console.log(await say("What is my greyhound called?"));
await memory.close();
