// Memory for the Vercel AI SDK. Needs OPENAI_API_KEY, or OPENAI_BASE_URL and MODEL for another server.
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { generateText, streamText } from "ai";
import { openMemory } from "eventmem";
import { withMemory } from "eventmem/ai-sdk";

const { OPENAI_BASE_URL = "https://api.openai.com/v1", OPENAI_API_KEY, MODEL = "gpt-4o-mini" } = process.env;
const provider = createOpenAICompatible({ name: "openai", baseURL: OPENAI_BASE_URL, apiKey: OPENAI_API_KEY });

const memory = await openMemory({ store: ":memory:", embedder: false });
const model = withMemory(provider(MODEL), memory, { userId: "ana" });

await generateText({ model, prompt: "My greyhound is called Juno." });

// No history is sent: the answer has to come from the memory.
const { textStream } = streamText({ model, prompt: "What is my greyhound called?" });
for await (const text of textStream) process.stdout.write(text);
console.log();
await memory.close();
