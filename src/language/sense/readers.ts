import { hashOf } from "../../domain/hash.js";
import { readShipped } from "../../domain/package-file.js";
import type { Fitted } from "./classifier.js";
import { Classifier } from "./classifier.js";
import { MESSAGE_COLUMNS, SENTENCE_COLUMNS } from "./labels.js";

/** The two classifiers, fitted for one embedder or for words alone. */
export interface FittedPair {
  sentences: Fitted;
  messages: Fitted;
}

export interface Readers {
  dimensions: number;
  sentences: Classifier<typeof SENTENCE_COLUMNS>;
  messages: Classifier<typeof MESSAGE_COLUMNS>;
}

export function readersOf(json: string): Readers {
  const { sentences, messages } = JSON.parse(json) as FittedPair;
  return {
    dimensions: sentences.dimensions,
    sentences: new Classifier(SENTENCE_COLUMNS, sentences),
    messages: new Classifier(MESSAGE_COLUMNS, messages),
  };
}

/** Where the package keeps the pair for an embedder, if it ships one. */
export function shippedFile(fingerprint?: string): string {
  return `data/fitted/${fingerprint === undefined ? "words" : hashOf(fingerprint)}.json`;
}

let wordReaders: Readers | undefined;

/** For when there is no embedder, or no time to ask it. */
export function byWords(): Readers {
  wordReaders ??= readersOf(readShipped(shippedFile()).toString());
  return wordReaders;
}
