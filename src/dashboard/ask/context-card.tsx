import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { formatNumber } from "../parts/format.js";
import { Icon } from "../parts/icon.js";
import { Problem } from "../parts/states.js";
import { useAction } from "../state/use-action.js";

const FRAME_LINE = /^<\/?memory\b/;

function classOf(line: string): string | undefined {
  if (line.startsWith("# ")) return "context-date";
  return FRAME_LINE.test(line) ? "context-frame" : undefined;
}

/** The context to the character. Only its colours are ours. */
export function ContextCard(props: { context: string; tokens: number; maxTokens: number }): VNode {
  const { context, tokens, maxTokens } = props;
  const [copied, setCopied] = useState<string>();
  const { run, error } = useAction();
  async function copy(): Promise<void> {
    await navigator.clipboard.writeText(context);
    setCopied(context);
  }
  return (
    <section class="card context" aria-label="What the model sees">
      <header>
        <h2>What the model sees</h2>
        <p class="hint" role="status">
          <strong>{formatNumber(tokens)}</strong> of {formatNumber(maxTokens)} tokens
        </p>
        {isSecureContext && (
          <button type="button" class="button" onClick={() => run(copy)}>
            <Icon name={copied === context ? "check" : "copy"} /> {copied === context ? "Copied" : "Copy"}
          </button>
        )}
      </header>
      <div class="budget-used" style={{ width: `${Math.min(100, (100 * tokens) / maxTokens)}%` }} />
      <Problem error={error} />
      <pre>
        {context.split(/(?<=\n)/).map((line) => (
          <span class={classOf(line)}>{line}</span>
        ))}
      </pre>
    </section>
  );
}
