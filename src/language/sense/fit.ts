import { hashOf } from "../../domain/hash.js";
import { giveWay, pacedMap } from "../../domain/pace.js";
import { readShipped } from "../../domain/package-file.js";
import type { PackedVector } from "../../domain/vector.js";
import { type Fitted, type Input, inputOf, predict, rowsOf, widthOf } from "./classifier.js";
import { featuresOf } from "./features.js";
import type { Columns } from "./labels.js";
import { MESSAGE_COLUMNS, SENTENCE_COLUMNS } from "./labels.js";
import type { FittedPair } from "./readers.js";

const EPOCHS = 8;
/** It falls to nothing over the passes. A vector makes each step count for more. */
const FIRST_RATE = { wordsAlone: 0.2, withVectors: 0.05 };

export interface Example {
  text: string;
  /** By column. */
  labels: string[][];
  vector?: PackedVector;
}

/** The rows of a file in data/, in an order that is mixed but always the same. */
export async function readExamples(name: "sentences" | "messages"): Promise<Example[]> {
  const [, ...rows] = readShipped(`data/${name}.tsv`).toString().trim().split("\n");
  const mixed = await pacedMap(rows, (row) => `${hashOf(row)}\t${row}`);
  return pacedMap(mixed.sort(), (row) => {
    const [, ...cells] = row.split("\t");
    return { text: cells.pop() as string, labels: cells.map((cell) => cell.split(",")) };
  });
}

/** A pair of words that few examples hold is only noise. */
async function vocabularyOf(examples: readonly Example[]): Promise<string[]> {
  const counts = new Map<string, number>();
  await pacedMap(examples, ({ text }) => {
    for (const feature of featuresOf(text)) counts.set(feature, (counts.get(feature) ?? 0) + 1);
  });
  return [...counts].flatMap(([feature, count]) => (count >= (feature.includes(" ") ? 3 : 1) ? feature : []));
}

function descend(weights: Float32Array, { rows, values }: Input, errors: Float32Array, rate: number): void {
  const width = errors.length;
  for (let at = 0; at < rows.length; at++) {
    const start = (rows[at] as number) * width;
    const step = rate * (values[at] as number);
    for (let label = 0; label < width; label++) (weights[start + label] as number) -= step * (errors[label] as number);
  }
}

/** Stochastic gradient descent. Stopping after a few passes is what keeps it from learning the examples by heart. */
export async function fit(columns: Columns, examples: readonly Example[], signal?: AbortSignal): Promise<Fitted> {
  const shape = { dimensions: examples[0]?.vector?.values.length ?? 0, features: await vocabularyOf(examples) };
  const rowOf = rowsOf(shape);
  const errors = new Float32Array(widthOf(columns));
  const weights = new Float32Array((1 + shape.dimensions + rowOf.size) * errors.length);
  const steps = EPOCHS * examples.length;
  for (let step = 0; step < steps; step++) {
    const { text, labels, vector } = examples[step % examples.length] as Example;
    const input = inputOf(text, vector, rowOf);
    predict(columns, { weights, scale: 1 }, input, errors);
    const wanted = Object.values(columns).flatMap((column, at) =>
      column.labels.map((label) => labels[at]?.includes(label)),
    );
    for (const [at, isWanted] of wanted.entries()) (errors[at] as number) -= Number(isWanted);
    descend(weights, input, errors, FIRST_RATE[vector ? "withVectors" : "wordsAlone"] * (1 - step / steps));
    await giveWay();
    signal?.throwIfAborted();
  }
  let largest = 0;
  for (let at = 0; at < weights.length; at++) largest = Math.max(largest, Math.abs(weights[at] as number));
  const scale = largest / 127;
  const bytes = new Int8Array(weights.length);
  for (let at = 0; at < weights.length; at++) bytes[at] = Math.round((weights[at] as number) / scale);
  return { ...shape, scale, weights: Buffer.from(bytes.buffer).toString("base64") };
}

type Embed = (texts: string[], purpose: "document" | "query") => Promise<PackedVector[] | undefined>;

/** Fits both classifiers on the package's examples. It gives up if `embed` does. */
export async function fitPair(embed: Embed, signal?: AbortSignal): Promise<FittedPair | undefined> {
  const fitOne = async (name: keyof FittedPair, columns: Columns): Promise<Fitted | undefined> => {
    const examples = await readExamples(name);
    const vectors = await embed(
      examples.map(({ text }) => text),
      name === "messages" ? "query" : "document",
    );
    return (
      vectors &&
      fit(
        columns,
        examples.map((example, at) => ({ ...example, vector: vectors[at] })),
        signal,
      )
    );
  };
  const sentences = await fitOne("sentences", SENTENCE_COLUMNS);
  const messages = sentences && (await fitOne("messages", MESSAGE_COLUMNS));
  return sentences && messages && { sentences, messages };
}
