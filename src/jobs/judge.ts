import { randomUUID } from "node:crypto";
import { hashOf } from "../domain/hash.js";
import { giveWay } from "../domain/pace.js";
import { isShipped, readShipped } from "../domain/package-file.js";
import { DAY_MS } from "../domain/time.js";
import type { PackedVector } from "../domain/vector.js";
import { fitPair } from "../language/sense/fit.js";
import { MESSAGE_COLUMNS, type Need, SENTENCE_COLUMNS } from "../language/sense/labels.js";
import type { Readers } from "../language/sense/readers.js";
import { byWords, readersOf, shippedFile } from "../language/sense/readers.js";
import type { Judged } from "../language/sense/verdict.js";
import type { Embedder } from "../ports/embedder.js";
import type { Engine } from "./engine.js";

type Parts = Pick<Engine, "store" | "vectors">;

/** Fitting embeds some 20,000 short examples, which a store with fewer turns than this is spared. */
const TURNS_TO_FIT = 500;
const EXAMPLES_PER_CALL = 64;

/** A recall may search by meaning and still judge by words, while its embedder has no classifiers. */
export type JudgedNeed = Need & { isByWords?: boolean };

interface Source {
  file?: string;
  setting: string;
}

const sources = new WeakMap<Embedder, Source>();
const loaded = new WeakMap<Embedder, Readers>();

/** Weights are laid out by label, so a release with other labels must not read them. */
function settingOf({ fingerprint }: Embedder): string {
  return `classifiers ${hashOf(SENTENCE_COLUMNS, MESSAGE_COLUMNS)} for ${fingerprint}`;
}

/** Worked out once, because a recall asks each time until the classifiers are fitted. */
function sourceOf(embedder: Embedder): Source {
  const file = sources.has(embedder) ? undefined : shippedFile(embedder.fingerprint);
  if (file) sources.set(embedder, { file: isShipped(file) ? file : undefined, setting: settingOf(embedder) });
  return sources.get(embedder) as Source;
}

/** The classifiers for the embedder in use, if the package ships them or the store has had them fitted. */
async function fittedReaders({ store, vectors: { embedder } }: Parts): Promise<Readers | undefined> {
  if (!embedder || loaded.has(embedder)) return embedder && loaded.get(embedder);
  const { file, setting } = sourceOf(embedder);
  const json = file ? readShipped(file).toString() : await store.ledger.setting(setting);
  if (json) loaded.set(embedder, readersOf(json));
  return loaded.get(embedder);
}

/** Reads sentences by meaning where it can. Without the embedder it goes by words, so that extraction never waits. */
export async function judgeSentences(engine: Parts, texts: string[], signal: AbortSignal): Promise<Judged[]> {
  const readers = texts.length > 0 ? await fittedReaders(engine) : undefined;
  const { value: vectors } = readers ? await engine.vectors.embedUnstored(texts, signal) : {};
  signal.throwIfAborted();
  const { sentences } = readers && vectors?.[0]?.values.length === readers.dimensions ? readers : byWords();
  return texts.map((text, at) => ({ sense: sentences.read(text, vectors?.[at]), vector: vectors?.[at] }));
}

/** Reads what a message wants of the memory, by the vector that recall has made of it anyway. */
export async function judgeMessage(engine: Parts, text: string, vector?: PackedVector): Promise<JudgedNeed> {
  const readers = vector && (await fittedReaders(engine));
  if (readers && readers.dimensions === vector.values.length) return readers.messages.read(text, vector);
  return { ...byWords().messages.read(text), isByWords: true };
}

export function attemptSetting({ fingerprint }: Pick<Embedder, "fingerprint">, now: number): string {
  return `classifiers tried on day ${Math.floor(now / DAY_MS)} for ${fingerprint}`;
}

/** Fits the classifiers for an embedder that has none, once for the store. One try a day bounds what failing costs. */
export async function fitClassifiers(engine: Parts & Pick<Engine, "clock">, signal: AbortSignal): Promise<void> {
  const { store, vectors } = engine;
  const { embedder } = vectors;
  if (!embedder || (await fittedReaders(engine)) || ((await store.ledger.counts()).turn ?? 0) < TURNS_TO_FIT) return;
  // Every user's upkeep comes here, in every process, and only the first to write its name may go on.
  const claim = randomUUID();
  if ((await store.ledger.putSetting(attemptSetting(embedder, engine.clock.now()), claim)) !== claim) return;
  const fitted = await fitPair(async (texts, purpose) => {
    const made: PackedVector[] = [];
    for (let start = 0; start < texts.length; start += EXAMPLES_PER_CALL) {
      const { value } = await vectors.embedUnstored(texts.slice(start, start + EXAMPLES_PER_CALL), signal, purpose);
      if (!value) return undefined;
      made.push(...value);
      await giveWay();
    }
    return made;
  }, signal);
  if (fitted) await store.ledger.putSetting(settingOf(embedder), JSON.stringify(fitted));
}
