import type { Schemas } from "@qdrant/js-client-rest";
import { MemoryError } from "../../domain/memory-error.js";
import { isMissing, type QdrantConnection, QdrantRefusal } from "./qdrant-connection.js";

type Filter = Schemas["Filter"];
type Info = Schemas["CollectionInfo"];

/** Strict mode refuses a filter on any other field. Only the tenant's gets a graph, as every search names a tenant. */
const PAYLOAD_INDEXES: Record<string, Schemas["KeywordIndexParams"]> = {
  tenant: { type: "keyword", is_tenant: true },
  store: { type: "keyword", enable_hnsw: false },
  embedder: { type: "keyword", enable_hnsw: false },
  record: { type: "keyword", enable_hnsw: false, on_disk: true },
};

/** What one request may hold. 128 points of 4,096 dimensions are 2 MB, against the server's limit of 32. */
const MOST = { points: 128, hits: 1000, values: 1000 };

function limitsOf({ config }: Info): typeof MOST {
  const strict: Schemas["StrictModeConfigOutput"] = config.strict_mode_config ?? {};
  const within = (most: number, limit?: number | null): number => Math.min(most, (strict.enabled && limit) || most);
  return {
    points: within(MOST.points, strict.upsert_max_batchsize),
    hits: within(MOST.hits, strict.max_query_limit),
    values: within(MOST.values, strict.condition_max_size),
  };
}

function takes({ config }: Info, dimensions: number): boolean {
  const { size, distance } = config.params.vectors ?? {};
  return size === dimensions && distance === "Cosine";
}

export function partsOf<Item>(items: readonly Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, i) => items.slice(i * size, (i + 1) * size));
}

/** One collection, which other stores may share. */
export class QdrantCollection {
  /** Lowered to the collection's own limits in strict mode. */
  most = MOST;
  preparedFor: number | undefined;
  /** Stays set through a `prepare` that fails halfway, until the index has told of it. */
  wasMissing = false;
  readonly #path: { collection_name: string };

  constructor(
    private readonly connection: QdrantConnection,
    private readonly name: string,
  ) {
    this.#path = { collection_name: name };
  }

  async prepare(dimensions: number, signal?: AbortSignal): Promise<void> {
    const found = await this.#info(signal);
    this.wasMissing ||= !found;
    const info = found ?? (await this.#create(dimensions, signal));
    if (!takes(info, dimensions)) throw this.#mismatch(info, dimensions);
    for (const [field_name, field_schema] of Object.entries(PAYLOAD_INDEXES)) {
      if (info.payload_schema[field_name]) continue;
      const index = { ...this.#path, wait: true, field_name, field_schema };
      await this.connection.call((api, init) => api.createFieldIndex(index, init), signal);
    }
    this.most = limitsOf(info);
    this.preparedFor = dimensions;
  }

  async upsert(points: Schemas["PointStruct"][], signal?: AbortSignal): Promise<void> {
    for (const part of partsOf(points, this.most.points)) {
      await this.#use((api, init) => api.upsertPoints({ ...this.#path, wait: true, points: part }, init), signal);
    }
  }

  /** A collection that does not exist has nothing to delete. */
  async delete(filter: Filter, signal?: AbortSignal): Promise<void> {
    await orMissing(this.#use((api, init) => api.deletePoints({ ...this.#path, wait: true, filter }, init), signal));
  }

  async query(request: Schemas["QueryRequest"], signal?: AbortSignal): Promise<Schemas["ScoredPoint"][]> {
    return (await this.#use((api, init) => api.queryPoints({ ...this.#path, ...request }, init), signal)).points;
  }

  async count(filter: Filter): Promise<number> {
    const request = { ...this.#path, filter, exact: true };
    return (await orMissing(this.#use((api, init) => api.countPoints(request, init))))?.count ?? 0;
  }

  async holds(filter: Filter | undefined, signal?: AbortSignal): Promise<boolean> {
    const request = { ...this.#path, filter, limit: 1, with_payload: false };
    return (await this.#use((api, init) => api.scrollPoints(request, init), signal)).points.length > 0;
  }

  /** A collection of another size may be made anew only if it holds no one else's points. */
  async checkRoom(dimensions: number, ours: Filter): Promise<void> {
    const info = await this.#info();
    if (!info || takes(info, dimensions)) return;
    if (await this.holds(info.payload_schema.store ? { must_not: ours.must } : undefined)) {
      throw this.#mismatch(info, dimensions);
    }
  }

  async clear(ours: Filter, dimensions?: number): Promise<void> {
    this.preparedFor = undefined;
    const info = await this.#info();
    if (info?.payload_schema.store) await this.delete(ours);
    if (!info || dimensions === undefined || takes(info, dimensions) || (await this.holds(undefined))) return;
    await this.connection.call((api, init) => api.deleteCollection(this.#path, init));
  }

  #use: QdrantConnection["call"] = (request, signal) =>
    this.connection.call(request, signal).catch((error) => {
      // The collection is gone, or its indexes or limits are no longer those that `prepare` found.
      if (error instanceof QdrantRefusal && [400, 404].includes(error.status)) this.preparedFor = undefined;
      throw error;
    });

  #info(signal?: AbortSignal): Promise<Info | undefined> {
    return orMissing(this.#use((api, init) => api.getCollection(this.#path, init), signal));
  }

  async #create(size: number, signal?: AbortSignal): Promise<Info> {
    const settings: Schemas["CreateCollection"] = {
      vectors: { size, distance: "Cosine", datatype: "float16", on_disk: true },
      // Qdrant's advice for many tenants: a graph for each, and none across them.
      hnsw_config: { m: 0, payload_m: 16 },
    };
    try {
      await this.connection.call((api, init) => api.createCollection({ ...this.#path, ...settings }, init), signal);
    } catch (error) {
      // Another process was first. Servers say so with 409 or with 400.
      if (!(error instanceof QdrantRefusal && /already exists/i.test(error.message))) throw error;
    }
    return this.connection.call((api, init) => api.getCollection(this.#path, init), signal);
  }

  #mismatch({ config }: Info, dimensions: number): MemoryError {
    const { size, distance } = config.params.vectors ?? {};
    const held = typeof size === "number" ? `${size} dimensions by ${distance}` : "named vectors";
    return new MemoryError({
      code: "EMBEDDER_MISMATCH",
      problem: `The Qdrant collection "${this.name}" holds ${held}, and the embedder needs ${dimensions} by Cosine.`,
      remedy:
        "Name others in qdrant.entryCollection and qdrant.summaryCollection. If only this store uses it, run reindex.",
    });
  }
}

function orMissing<Result>(call: Promise<Result>): Promise<Result | undefined> {
  return call.catch((error) => (isMissing(error) ? undefined : Promise.reject(error)));
}
