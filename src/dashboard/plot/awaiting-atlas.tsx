import type { ComponentChildren, VNode } from "preact";
import { ItemRow } from "../parts/items.js";
import { Loaded, Loading } from "../parts/states.js";
import { call } from "../state/api.js";
import { type Load, useLoad } from "../state/use-load.js";

const LATEST = 12;

function Meanwhile({ userId, label }: { userId: string; label: string }): VNode {
  const latest = useLoad(() => call("list", { userId, kind: "fact", order: "newest", limit: LATEST }), [userId]);
  return (
    <div class="atlas">
      <section class="card groups meanwhile" aria-label="Latest facts">
        <header>
          <h2>Latest facts</h2>
        </header>
        <div class="groups-scroller">
          {latest.data?.results.map((item) => (
            <ItemRow key={item.id} item={item} />
          ))}
        </div>
      </section>
      <div class="card stage">
        <Loading label={label} />
      </div>
    </div>
  );
}

interface Props<Data> {
  userId: string;
  load: Load<Data>;
  label: string;
  children(data: Data): ComponentChildren;
}

/** A large memory's first drawing takes a while, so its latest facts are there to read in the meantime. */
export function AwaitingAtlas<Data>({ userId, load, label, children }: Props<Data>): VNode {
  if (load.data === undefined && load.isLoading) return <Meanwhile userId={userId} label={label} />;
  return (
    <Loaded load={load} label={label}>
      {children}
    </Loaded>
  );
}
