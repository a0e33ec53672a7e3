import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import type { Item } from "../../domain/item.js";
import { PageLink } from "../parts/controls.js";
import { clip, formatDates, formatMoment, formatSpan } from "../parts/format.js";
import { Icon } from "../parts/icon.js";
import { ItemSection, KindTag, OutdatedTag, Selectable } from "../parts/items.js";
import { Empty, Loaded } from "../parts/states.js";
import { idOfTopic } from "../state/selection.js";
import { useLoad } from "../state/use-load.js";
import { CorrectForm } from "./correct-form.js";
import { ForgetDialog } from "./forget-dialog.js";
import { type Detail, loadDetail } from "./load-detail.js";
import { Properties } from "./properties.js";

const FIRST_CHARS = 2000;
const HEADLINE_CHARS = 220;

function propertiesOf(item: Item): Record<string, ComponentChildren> {
  const { saidAt, span, topic } = item;
  return {
    Speaker: item.speaker,
    About: item.subject !== item.speaker && item.subject,
    People: item.participants?.join(", "),
    [item.kind === "summary" ? "Window" : "Said"]: span ? formatSpan(span) : saidAt ? formatMoment(saidAt) : "Undated",
    Happened: item.occurredAt && formatDates(item.occurredAt),
    Topic: topic && (
      <Selectable id={idOfTopic(topic)} class="text-button">
        {topic}
      </Selectable>
    ),
    Slot: item.slot,
    Abstraction: item.abstraction?.toFixed(2),
    Importance: item.importance?.toFixed(2),
    "Made by": item.madeBy,
    Conversation: item.sources[0]?.conversationId,
    Metadata: item.kind === "turn" && item.metadata && clip(JSON.stringify(item.metadata), FIRST_CHARS),
  };
}

function FullText({ text }: { text: string }): VNode {
  const [chars, setChars] = useState(FIRST_CHARS);
  return (
    <p class="detail-text" data-long={text.length > HEADLINE_CHARS} dir="auto">
      {clip(text, chars)}
      {text.length > chars && (
        <button type="button" class="text-button" onClick={() => setChars(chars * 4)}>
          Read on
        </button>
      )}
    </p>
  );
}

function Found({ userId, item, sections }: Detail & { userId: string }): VNode {
  const [step, setStep] = useState<"correct" | "forget">();
  const event = item.kind === "event" ? item : sections.Event?.[0];
  const settings = { user: userId, to: event?.saidAt, open: event?.id, item: item.id };
  const cancel = (): void => setStep(undefined);
  return (
    <>
      <h2 class="meta">
        <KindTag kind={item.kind} />
        <OutdatedTag item={item} />
      </h2>
      <FullText text={item.text} />
      {step === "correct" ? (
        <CorrectForm userId={userId} item={item} onCancel={cancel} />
      ) : (
        <div class="actions">
          {(item.kind === "fact" || item.kind === "relation") && (
            <button type="button" class="button" onClick={() => setStep("correct")}>
              <Icon name="edit" /> Correct
            </button>
          )}
          <button type="button" class="button" onClick={() => setStep("forget")}>
            <Icon name="erase" /> Forget
          </button>
          {event && (
            <PageLink class="button" to={{ path: "/timeline", settings }}>
              <Icon name="timeline" /> In context
            </PageLink>
          )}
        </div>
      )}
      {step === "forget" && <ForgetDialog userId={userId} item={item} onCancel={cancel} />}
      <Properties of={propertiesOf(item)} />
      {Object.entries(sections).map(([title, items]) => (
        <ItemSection key={title} title={title} items={items} />
      ))}
    </>
  );
}

export function ItemDetail({ userId, id }: { userId: string; id: string }): VNode {
  const load = useLoad(() => loadDetail(userId, id), [userId, id]);
  return (
    <Loaded load={load} label="Loading…">
      {(detail) =>
        detail ? (
          <Found userId={userId} {...detail} />
        ) : (
          <Empty icon="erase" title="Not in this memory">
            <p>It has been forgotten or derived again, or it belongs to another user.</p>
          </Empty>
        )
      }
    </Loaded>
  );
}
