import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { counted } from "../parts/format.js";
import { ItemRow, Rows } from "../parts/items.js";
import { Loaded, Loading, Problem, Warnings } from "../parts/states.js";
import { call } from "../state/api.js";
import type { Plan, Proposal } from "../state/results.js";
import { useAction } from "../state/use-action.js";
import { refresh, useLoad } from "../state/use-load.js";

interface Target {
  userId: string;
  sceneId: string;
}

/** Rules cost nothing, so their plan is fetched at once. An LLM's is only estimated until it is asked for. */
async function freePlan(target: Target): Promise<Plan> {
  const estimated = await call("curate", { ...target, dryRun: true });
  return estimated.estimate?.calls ? estimated : call("curate", target);
}

function ProposalCard({ userId, proposal }: { userId: string; proposal: Proposal }): VNode {
  const { action, entries, text, reason } = proposal;
  const { run, isBusy, error } = useAction();
  const [isApplied, setApplied] = useState(false);
  async function apply(): Promise<void> {
    await call("curate", { userId, apply: true, proposals: [proposal] });
    setApplied(true);
    refresh();
  }
  return (
    <article class="proposal">
      <p class="meta">
        <span class="tag">{action}</span>
        {counted(entries.length, "entry", "entries")}
      </p>
      {text && <p dir="auto">{text}</p>}
      {reason && <p class="hint">{reason}</p>}
      <Rows of={entries} first={3}>
        {(entry) => <ItemRow key={entry.id} item={entry} />}
      </Rows>
      <Problem error={error} />
      <button type="button" class="button" disabled={isBusy || isApplied} onClick={() => run(apply)}>
        {isApplied ? "Applied" : "Apply"}
      </button>
    </article>
  );
}

function PlanList({ userId, plan }: { userId: string; plan: Plan }): VNode {
  return (
    <>
      <Warnings warnings={plan.warnings} />
      {plan.proposals.length === 0 && <p class="hint">Nothing here needs merging, abstracting or retiring.</p>}
      <Rows of={plan.proposals}>{(one) => <ProposalCard key={one.id} userId={userId} proposal={one} />}</Rows>
    </>
  );
}

function PaidPlan({ target, calls, inputTokens }: { target: Target; calls: number; inputTokens: number }): VNode {
  const [plan, setPlan] = useState<Plan>();
  const { run, isBusy, error } = useAction();
  if (plan) return <PlanList userId={target.userId} plan={plan} />;
  if (isBusy) return <Loading label="The curator is reading…" />;
  return (
    <>
      <p class="hint">
        A review takes {counted(calls, "call")} to your LLM, with about {counted(inputTokens, "input token")}.
      </p>
      <Problem error={error} />
      <button type="button" class="button" onClick={() => run(() => call("curate", target).then(setPlan))}>
        Ask the curator
      </button>
    </>
  );
}

export function Proposals({ userId, sceneId }: Target): VNode {
  const target = { userId, sceneId };
  return (
    <section class="section" aria-label="Curator's proposals">
      <h3>Curator's proposals</h3>
      <Loaded load={useLoad(() => freePlan(target), [target])} label="Reviewing…">
        {(plan) =>
          plan.estimate ? <PaidPlan target={target} {...plan.estimate} /> : <PlanList userId={userId} plan={plan} />
        }
      </Loaded>
    </section>
  );
}
