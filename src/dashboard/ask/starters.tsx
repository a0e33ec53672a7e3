import type { VNode } from "preact";
import { labelOf } from "../../domain/topic-path.js";
import { counted } from "../parts/format.js";
import { Empty, Loaded } from "../parts/states.js";
import { call } from "../state/api.js";
import { visit } from "../state/link.js";
import { useLoad } from "../state/use-load.js";

const STARTERS = 6;

async function loadStarters(userId: string): Promise<{ turns: number; questions: string[] }> {
  const [{ turns }, topics] = await Promise.all([call("status", { userId }), call("topics", { userId })]);
  const busiest = topics.results.filter(({ count, parents }) => count > 0 && parents.length > 0);
  const labels = new Set(busiest.sort((a, b) => b.count - a.count).map(({ topic }) => labelOf(topic)));
  return { turns, questions: [...labels].slice(0, STARTERS).map((label) => `What was said about ${label}?`) };
}

/** Something to press before the first question, from the user's busiest topics. */
export function Starters({ userId }: { userId: string }): VNode {
  const load = useLoad(() => loadStarters(userId), [userId]);
  return (
    <Loaded load={load} label="Opening this memory…">
      {({ turns, questions }) => (
        <Empty icon="ask" title={`${counted(turns, "turn")} to draw on`}>
          <p>A question brings back dated, word-for-word evidence that fits the budget. No LLM is called.</p>
          <div class="starters">
            {questions.map((q) => (
              <button key={q} type="button" class="button" onClick={() => visit({ q })}>
                {q}
              </button>
            ))}
          </div>
        </Empty>
      )}
    </Loaded>
  );
}
