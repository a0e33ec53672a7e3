import { once } from "node:events";
import { createWriteStream } from "node:fs";
import { finished } from "node:stream/promises";

const WORDS =
  "the a harbour roof mortgage ferry swim naïve 東京 kiln glaze sister moved yesterday because costs plan when how we I you should\n".split(
    " ",
  );
const EXCHANGES = 10;

/** A small seeded generator, so that every run reads the same bytes. */
function randomFrom(seed: number): () => number {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return state / 2 ** 32;
  };
}

function conversation(index: number, random: () => number): object {
  const id = `00000000-0000-4000-8000-${String(index).padStart(12, "0")}`;
  const mapping: Record<string, object> = { [`${id}-0`]: { message: null, parent: null } };
  for (let step = 1; step <= EXCHANGES * 2; step++) {
    const role = step % 2 === 1 ? "user" : "assistant";
    const length = Math.ceil(random() * (role === "user" ? 60 : 400));
    const text = Array.from({ length }, () => WORDS[Math.floor(random() * WORDS.length)]).join(" ");
    const message = {
      id: `${id}-${step}`,
      author: { role, name: null, metadata: {} },
      create_time: 1_680_000_000 + index * 3600 + step * 30.5,
      content: { content_type: "text", parts: [text] },
      status: "finished_successfully",
      metadata: { model_slug: "a-model", citations: [], finish_details: { type: "stop" } },
      recipient: "all",
    };
    mapping[message.id] = { id: message.id, message, parent: `${id}-${step - 1}`, children: [`${id}-${step + 1}`] };
  }
  return { conversation_id: id, title: `Chat ${index}`, mapping, current_node: `${id}-${EXCHANGES * 2}` };
}

/** Writes a ChatGPT export on one line, as the real one is, and resolves to the number of turns in it. */
export async function writeExport(path: string, bytes: number): Promise<number> {
  const file = createWriteStream(path);
  const random = randomFrom(1);
  let conversations = 0;
  for (let written = 0; written < bytes; conversations++) {
    const json = (conversations === 0 ? "[" : ",") + JSON.stringify(conversation(conversations, random));
    written += Buffer.byteLength(json);
    if (!file.write(json)) await once(file, "drain");
  }
  await finished(file.end("]"));
  return conversations * EXCHANGES * 2;
}
