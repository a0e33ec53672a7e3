import { frameContext } from "../domain/context-frame.js";
import { byTime, type Recallable } from "../domain/records.js";
import { countTokens } from "../language/tokens.js";
import { headingOf, lineOf, type Quote } from "./lines.js";

/** Every date splits into the same number of tokens. */
const DATED_HEADING_TOKENS = countTokens("# 2000-01-01\n");
const UNDATED_HEADING_TOKENS = countTokens("# undated\n");
const FRAME_TOKENS = countTokens(frameContext("a")) - countTokens("a\n");

interface Line extends Quote {
  heading: string;
  text: string;
}

/** What the heading above `line` costs when it comes straight after `above`. */
function headingTokens(above: Line | undefined, line: Line | undefined): number {
  if (!line || line.heading === above?.heading) return 0;
  return line.record.saidAt === undefined ? UNDATED_HEADING_TOKENS : DATED_HEADING_TOKENS;
}

/**
 * A context under construction, in time order. In o200k no token runs on past a line break into one of our lines,
 * so the cost of the whole is the sum of its lines' costs and nothing is counted twice.
 */
export class Context {
  readonly #lines: Line[] = [];
  readonly #ids = new Set<string>();
  #tokens = FRAME_TOKENS;

  constructor(private readonly speakers: ReadonlySet<string>) {}

  /** With the frame, even while there is nothing in it. */
  get tokens(): number {
    return this.#tokens;
  }

  get quotes(): readonly Quote[] {
    return this.#lines;
  }

  has(record: Recallable): boolean {
    return this.#ids.has(record.id);
  }

  /** Adds a quote unless that would take the context over `maxTokens`, and says whether it did. */
  add(quote: Quote, maxTokens: number): boolean {
    const line = { ...quote, heading: headingOf(quote.record), text: lineOf(quote, this.speakers) };
    const at = this.#lines.findLastIndex(({ record }) => byTime(record, quote.record) < 0) + 1;
    const [above, below] = [this.#lines[at - 1], this.#lines[at]];
    const headings = headingTokens(above, line) + headingTokens(line, below) - headingTokens(above, below);
    const tokens = this.#tokens + headings + countTokens(`${line.text}\n`);
    if (tokens > maxTokens) return false;
    this.#lines.splice(at, 0, line);
    this.#ids.add(quote.record.id);
    this.#tokens = tokens;
    return true;
  }

  render(): { context: string; tokens: number } {
    if (this.#lines.length === 0) return { context: "", tokens: 0 };
    const body = this.#lines.map(({ heading, text }, i) =>
      heading === this.#lines[i - 1]?.heading ? text : `${heading}\n${text}`,
    );
    return { context: frameContext(body.join("\n")), tokens: this.#tokens };
  }
}
