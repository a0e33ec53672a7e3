import { readShipped } from "../domain/package-file.js";

/** The instructions in `prompts/`, unless the caller has given their own. */
export class Prompts {
  readonly #texts: Record<string, string | undefined>;

  constructor(replacements: Record<string, string | undefined> = {}) {
    this.#texts = { ...replacements };
  }

  get(name: string): string {
    this.#texts[name] ??= readShipped(`prompts/${name}.md`).toString().trim();
    return this.#texts[name];
  }
}
