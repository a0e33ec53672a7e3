import { expect, test } from "@jest/globals";
import fc from "fast-check";
import type { Turn } from "../../src/domain/records.js";
import { type PendingTurn, segment } from "../../src/ingest/segment.js";
import { chat, learn, texts } from "./remembering.js";

const BAKING = [
  "Ana: I baked a sourdough loaf with rye flour yesterday.",
  "Ben: How long did you let the dough rise?",
  "Ana: The dough rose overnight in a cast iron pot.",
  "Ben: Rye flour makes a dense loaf, but the crust is crisp.",
];
const CAR = [
  "Ana: My car failed its inspection, and the brakes are worn out.",
  "Ben: Did the garage quote you for new brakes?",
  "Ana: The garage wants 400 euros for pads and discs.",
  "Ben: My mechanic would fit the pads for half that.",
];

async function eventSizes(messages: Parameters<typeof learn>[0]) {
  return (await learn(messages)).events.map(({ sources }) => sources.length);
}

test("a change of subject within a sitting starts an event, and each is titled by its news", async () => {
  const { events } = await learn(chat([...BAKING, ...CAR]));
  expect(events.map(({ sources }) => sources.length)).toEqual([4, 4]);
  expect(texts(events)).toEqual(["Ana baked a sourdough loaf with rye flour", "Ana's car failed its inspection"]);
});

test("few words are enough where each subject repeats its own, and a follow-up question goes with its news", async () => {
  const puppy = ["Ana: I adopted a puppy.", "Ben: What breed is the puppy?", "Ana: A beagle.", "Ben: Beagles howl."];
  const laptop = [
    "Ana: My laptop crashed.",
    "Ben: Was it the fan?",
    "Ana: The fan is dusty.",
    "Ben: Clean the laptop.",
  ];
  expect(await eventSizes(chat([...puppy, ...laptop]))).toEqual([4, 4]);
});

test("a follow-up with new words stays with its subject", async () => {
  const lines = [
    "user: What temperature should I roast a chicken at?",
    "assistant: Roast the chicken at 220°C for about an hour, until the juices run clear.",
    "user: Should I brine it first?",
    "assistant: A dry brine with salt overnight makes the skin crisp.",
    "user: I need to file my taxes. Which form do freelancers use?",
    "assistant: Freelancers report income on Schedule C and pay self-employment tax.",
  ];
  expect(await eventSizes(chat(lines))).toEqual([4, 2]);
});

test.each([
  ["12:29", [8]],
  ["12:31", [4, 4]],
  ["11:29", [4, 4]],
])("the same subject again at %s after noon", async (time, sizes) => {
  expect(await eventSizes([...chat(BAKING), ...chat(BAKING, `2024-03-13T${time}:00Z`)])).toEqual(sizes);
});

test("a burst of tiny messages stays whole, up to 40 turns", async () => {
  const burst = ["Kai: yo", "Kai: got the flat", "Lena: omg", "Lena: where", "Kai: near the park", "Lena: lol"];
  expect(await eventSizes(chat([...burst, ...burst, ...burst]))).toEqual([18]);
  expect(await eventSizes(chat(Array(12).fill(burst).flat()))).toEqual([40, 32]);
});

test("a question stays with a reply that is over the size of an event", async () => {
  const reply = `assistant: ${"Tides follow the pull of the moon on the oceans. ".repeat(90)}`;
  expect(await eventSizes(chat(["user: Explain tides.", reply, "user: And neap tides?", reply]))).toEqual([2, 2]);
});

const pendingTurns = fc
  .array(
    fc.record({
      line: fc.constantFrom(
        ...BAKING,
        ...CAR,
        "user: ok",
        "user: By the way, my violin teacher retired.",
        "assistant: Yes",
      ),
      tokens: fc.oneof({ arbitrary: fc.integer({ min: 1, max: 40 }), weight: 12 }, fc.integer({ min: 100, max: 900 })),
      minutes: fc.oneof({ arbitrary: fc.constant(1), weight: 40 }, fc.constantFrom(31, -90)),
      closes: fc.oneof({ arbitrary: fc.constant(false), weight: 50 }, fc.constant(true)),
    }),
    { maxLength: 120, size: "max" },
  )
  .map((drawn) => {
    let saidAt = 0;
    return drawn.map(({ line, tokens, minutes, closes }, id): PendingTurn => {
      const [speaker, text] = line.split(": ");
      saidAt += minutes * 60_000;
      const role = speaker === "assistant" ? speaker : "user";
      return { turn: { id: String(id), speaker, role, text, tokens, saidAt } as Turn, closes };
    });
  });

test("events do not depend on how turns were batched, and hold every turn once", () => {
  fc.assert(
    fc.property(pendingTurns, fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1 }), (all, batchSizes) => {
      const events: Turn[][] = [];
      for (let arrived = 0, call = 0; arrived < all.length; call++) {
        arrived += batchSizes[call % batchSizes.length]!;
        events.push(...segment(all.slice(events.flat().length, arrived)).events);
      }
      const atOnce = segment(all);
      expect(events).toEqual(atOnce.events);
      expect([...events.flat(), ...atOnce.open]).toEqual(all.map(({ turn }) => turn));
      expect(events.every(({ length }) => length > 0 && length <= 40)).toBe(true);
    }),
    { seed: 7, numRuns: 150 },
  );
});
