import { expect, test } from "@jest/globals";
import fc from "fast-check";
import type { Entry, MemoryRecord, Turn } from "../../src/domain/records.js";
import { BLOCK_SEQS } from "../../src/ports/block-store.js";
import { Block } from "../../src/user-index/block.js";
import { BY_ID, BY_KIND } from "../../src/user-index/listing.js";
import { Timeline, timelineOf } from "../../src/user-index/timeline.js";
import { UserView } from "../../src/user-index/user-view.js";
import { ENTRIES_BY_TERM, WordIndex } from "../../src/user-index/word-index.js";

const LISTINGS = [BY_ID, BY_KIND, ...Timeline.listings, ...WordIndex.listings, ENTRIES_BY_TERM];
const WORDS = ["mentor", "mentorship", "kite", "porto", "greyhound", "cello", "zanzibar", "harbour", "lantern"];
const HOUR = 3_600_000;

const said = fc.record({
  words: fc.subarray(WORDS, { maxLength: 3 }),
  speaker: fc.constantFrom("Marit", "Marit", "Idris", "Quillon"),
  conversationId: fc.constantFrom("a", "a", "a", "b"),
  saidAt: fc.option(
    fc.constantFrom(0, 1, 2, 3, 9, 10, 60).map((hours) => hours * HOUR),
    { nil: undefined },
  ),
  tokens: fc.constantFrom(5, 60, 60, 60),
});

function turnAt(seq: number, { words, ...rest }: any): Turn {
  return { kind: "turn", id: `t${seq}`, turnId: `${seq}`, seq, text: `${words.join(" ")} only${seq}x`, ...rest };
}

function factAt(seq: number, turnSeq: number) {
  return { kind: "fact", id: `f${seq}`, seq, text: `kite only${seq}x`, cites: [`t${turnSeq}`], tokens: 3 } as Entry;
}

const run = fc.array(
  fc.record({
    added: fc.array(said, { maxLength: 60, size: "max" }),
    removed: fc.array(fc.nat(999), { maxLength: 8 }),
    reworded: fc.array(fc.tuple(fc.nat(999), said), { maxLength: 2 }),
    cited: fc.array(fc.nat(999), { maxLength: 6 }),
    fillsBlock: fc.boolean(),
    reader: fc.constantFrom("new", "new", "waiting", "none"),
  }),
  { minLength: 9, maxLength: 9 },
);

/** All that recall reads of a view, by id, since a removal leaves a gap in one view and none in another. */
function reading(view: UserView, terms: string[], timeline = timelineOf(view)) {
  const index = view.project(WordIndex);
  const idAt = (doc?: number) => view.at(doc ?? -1)?.id;
  const turns = view.docsOfKind("turn").map((doc) => {
    const { turn, speaker, before, after, sitting, tokensSincePause } = timeline.placeAt(doc)!;
    return [turn, speaker, idAt(before?.doc), idAt(after?.doc), idAt(sitting), tokensSincePause, index.newTermsOf(doc)];
  });
  const derived = view.docsOfKind("turn").map((doc) => timeline.placeAt(doc)!.derived.map(idAt));
  const cited = view.docsOfKind("fact").map((doc) => timeline.citedBy(doc).map(idAt));
  const matches = terms.map((term) => [index.postings(term).map((one) => idAt(one >>> 5)), index.variants(term)]);
  return { turns, derived, cited, matches, days: timeline.days(), names: [...timeline.nameParts.keys()] };
}

/** What another process would load from the blocks that this view would store. */
async function fromCopies(view: UserView) {
  const copy = new UserView("ana", undefined, LISTINGS);
  for (const { bytes } of view.table.blocks) copy.table.pushBlock(new Block(bytes.slice(), LISTINGS));
  const tail = view.all().filter(({ id }) => view.docOf(id)! >= view.table.tailStart);
  await copy.apply({ records: tail, vectors: [] });
  return copy;
}

test("blocks that have been amended read as their records do, and keep no word or name of what has gone", async () => {
  const property = fc.asyncProperty(run, async (steps) => {
    const view = new UserView("ana", undefined, LISTINGS);
    const held = new Map<number, MemoryRecord>();
    const terms = [...WORDS];
    const timeline = timelineOf(view);
    let revision = 0;
    for (const step of steps) {
      const seqs = [...held.keys()];
      const pick = (at: number) => seqs.splice(at % seqs.length, 1);
      const isTurn = (seq: number) => held.get(seq)?.kind === "turn";
      const removed = step.removed.flatMap(pick);
      const replaced = step.reworded.flatMap(([at, next]) =>
        pick(at)
          .filter(isTurn)
          .map((seq) => turnAt(seq, next)),
      );
      const records = [
        ...step.added.map((one) => turnAt(++revision, one)),
        ...step.cited
          .flatMap(pick)
          .filter(isTurn)
          .map((seq) => factAt(++revision, seq)),
      ];
      if (step.fillsBlock) revision += BLOCK_SEQS - (revision % BLOCK_SEQS);
      for (const seq of removed) held.delete(seq);
      for (const record of [...replaced, ...records]) held.set(record.seq, record);
      terms.push(...removed.map((seq) => `only${seq}x`));

      const leaving = removed.flatMap((seq) => timeline.placeOf(`t${seq}`) ?? []);
      await view.apply({ removed, replaced, records, vectors: [], version: { epoch: "one", revision } });
      // A call that has waited for a model goes on with the timeline that it had, which has not caught up.
      if (step.reader === "waiting") {
        for (const place of leaving) void place.sitting;
        reading(view, terms, timeline);
      }
      if (step.reader !== "new") continue;
      const expected = reading(await UserView.of("ana", [...held.values()]), terms);
      expect(reading(view, terms)).toEqual(expected);
      expect(reading(await fromCopies(view), terms)).toEqual(expected);

      for (const [number, { bytes }] of view.table.blocks.entries()) {
        const own = [...held.values()].filter(({ seq }) => Math.floor(seq / BLOCK_SEQS) === number);
        const [stored, standing] = [Buffer.from(bytes).toString().toLowerCase(), JSON.stringify(own).toLowerCase()];
        expect([...terms, "quillon"].filter((term) => stored.includes(term) && !standing.includes(term))).toEqual([]);
      }
    }
  });
  await fc.assert(property, { seed: 11, numRuns: 40, unbiased: true, endOnFailure: true });
});

test("a conversation that changes in hundreds of places at once is in order afterwards", async () => {
  const at = (seq: number, hours: number) =>
    turnAt(seq, { words: [], speaker: "Marit", conversationId: "a", saidAt: hours * HOUR, tokens: 60 });
  const turns = Array.from({ length: 600 }, (_, place) => at(place + 1, place));
  const view = await UserView.of("ana", turns);
  reading(view, []);

  const late = turns.map(({ seq }) => at(600 + seq, 600.5 - seq));
  const removed = turns.filter(({ seq }) => seq % 2 === 0).map(({ seq }) => seq);
  for (const delta of [{ removed, records: [] }, { records: late }]) {
    await view.apply({ ...delta, vectors: [] });
    expect(reading(view, [])).toEqual(reading(await UserView.of("ana", view.all()), []));
  }
});
