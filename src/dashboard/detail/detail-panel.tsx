import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "../parts/icon.js";
import { select, topicOfId } from "../state/selection.js";
import { ItemDetail } from "./item-detail.js";
import { TopicDetail } from "./topic-detail.js";

export function DetailPanel({ userId, id }: { userId: string; id: string }): VNode {
  const panel = useRef<HTMLElement>(null);
  const opener = useRef<HTMLElement>(null);
  const topic = topicOfId(id);

  // The panel comes last in the tab order, so focus follows a choice to it. A drawing keeps its own, to step on.
  useLayoutEffect(() => {
    const focused = document.activeElement as HTMLElement;
    if (!id || focused.closest("[role=tree], canvas")) return;
    if (focused.closest("main")) opener.current = focused;
    panel.current?.focus();
  }, [id]);

  useEffect(() => {
    const closeOnEscape = ({ key }: KeyboardEvent): void => {
      if (key === "Escape" && !document.querySelector("dialog[open], .detail form")) select(undefined);
    };
    addEventListener("keydown", closeOnEscape);
    return () => {
      removeEventListener("keydown", closeOnEscape);
      if (document.activeElement === document.body) opener.current?.focus();
    };
  }, []);

  return (
    <aside class="detail" aria-label="Details" tabIndex={-1} ref={panel}>
      <IconButton name="close" label="Close details" onClick={() => select(undefined)} />
      <div class="detail-body" key={id}>
        {topic === undefined ? <ItemDetail userId={userId} id={id} /> : <TopicDetail userId={userId} topic={topic} />}
      </div>
    </aside>
  );
}
