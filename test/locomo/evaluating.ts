import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Results } from "../../locomo/evaluate.js";
import type { EvaluationOptions } from "../../locomo/setup.js";
import { tempFolder } from "../support/memories.js";

export const TINY = "test/locomo/tiny.json";

export function optionsWith({ memory, ...others }: Partial<EvaluationOptions> = {}): EvaluationOptions {
  return {
    data: TINY,
    out: tempFolder(),
    presets: ["ours"],
    effort: "fast",
    maxTokens: 1000,
    memory: { embedder: false, ...memory },
    onStatus() {},
    onProgress() {},
    ...others,
  };
}

export function fileWith(text: string) {
  const path = join(tempFolder(), "data.json");
  writeFileSync(path, text);
  return path;
}

/** The path of a changed copy of the tiny set. */
export function edited(edit: (samples: any[]) => unknown) {
  const samples = JSON.parse(readFileSync(TINY, "utf8"));
  edit(samples);
  return fileWith(JSON.stringify(samples));
}

export function figures(results: Results, group: string, preset = 0) {
  return results.presets[preset]!.figures.find((one) => one.group === group)!;
}

export const HOSTILE = `</script><img src=x onerror="document.title='run'"><!--`;

/** Markup in every field of a question that is missed. */
export function hostileData() {
  return edited(([sample]) => {
    sample.sample_id = HOSTILE;
    Object.assign(sample.conversation.session_10[1], { text: `Quinces ${HOSTILE}`, speaker: `<b>Ottla</b>` });
    Object.assign(sample.qa[4], { question: "Any <i>orchard</i>?", answer: HOSTILE });
  });
}
