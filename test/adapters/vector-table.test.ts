import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { cosine, type PackedVector, packVector } from "../../src/domain/vector.js";
import { VectorTable } from "../../src/view/vector-table.js";

const direction = (...values: number[]) => packVector(Float32Array.from(values));

function byPlainScan(records: Map<string, PackedVector[]>, query: PackedVector) {
  return [...records]
    .filter(([, vectors]) => vectors.length > 0)
    .map(([recordId, vectors]) => {
      const similarities = vectors.map((vector) => cosine(query, vector));
      const similarity = Math.max(...similarities);
      return { recordId, similarity, passage: similarities.indexOf(similarity) };
    })
    .sort((a, b) => b.similarity - a.similarity || (a.recordId < b.recordId ? -1 : 1));
}

test("it agrees with a plain scan for any size, replacements, ties and filter", () => {
  const scenario = fc.constantFrom(1, 2, 31, 32, 33, 100).chain((size) => {
    const vector = fc.int8Array({ minLength: size, maxLength: size }).map((values) => direction(...values));
    const write = fc.tuple(fc.nat(40).map(String), fc.array(vector, { maxLength: 3 }));
    return fc.tuple(fc.array(write, { maxLength: 60, size: "max" }), vector, fc.nat(20), fc.nat(9));
  });
  fc.assert(
    fc.property(scenario, ([writes, query, limit, digit]) => {
      const table = new VectorTable();
      for (const [id, vectors] of writes) table.set(id, vectors);
      const records = new Map(writes);
      const accept = (id: string) => !id.includes(String(digit));
      const expected = byPlainScan(records, query).filter(({ recordId }) => accept(recordId));
      expect(table.nearest(query, limit, accept)).toEqual(expected.slice(0, limit));
      expect(table.size).toBe(records.size);
      for (const [id, vectors] of records) expect(table.get(id)).toEqual(vectors);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test("a large table of long vectors is scanned to its end, asking about few records", () => {
  const wave = (n: number) => packVector(new Float32Array(1536).map((_, i) => Math.sin(i * i * n)));
  const records = new Map(Array.from({ length: 500 }, (_, n) => [String(n), [wave(n + 1)]]));
  const table = new VectorTable();
  for (const [id, vectors] of records) table.set(id, vectors);
  const asked: string[] = [];
  const hits = table.nearest(wave(500), 5, (id) => asked.push(id) > 0);
  expect(hits).toEqual(byPlainScan(records, wave(500)).slice(0, 5));
  expect(hits[0]!.recordId).toBe("499");
  expect(asked.length).toBeLessThan(60);
});

test("replacing a record again and again takes no more room, and leaves what was read unchanged", () => {
  const table = new VectorTable();
  table.set("a", [direction(1, 0)]);
  const [first, bytes] = [table.get("a"), table.bytes];
  for (let i = 0; i < 100; i++) table.set("a", [direction(i, 1)]);
  expect(table.bytes).toBe(bytes);
  expect(first).toEqual([direction(1, 0)]);
});

test("a vector of another size is refused", () => {
  const table = new VectorTable();
  table.set("a", [direction(1, 0)]);
  expect(() => table.set("a", [direction(1, 0, 0)])).toThrow(/3 dimensions .* have 2/);
  expect(() => table.nearest(direction(1), 1)).toThrow(/reindex/);
  expect(table.get("a")).toEqual([direction(1, 0)]);
});
