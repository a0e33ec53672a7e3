import PQueue from "p-queue";
import { hashOf } from "../domain/hash.js";
import { asMemoryError } from "../domain/memory-error.js";
import { giveWay } from "../domain/pace.js";
import { type BlockKey, type BlockStore, fullBlocks } from "../ports/block-store.js";
import type { Reporter } from "../ports/reporter.js";
import type { Version } from "../ports/store.js";
import { Block } from "./block.js";
import { indexVersion } from "./index-version.js";
import { BY_ID, BY_KIND, type Listing } from "./listing.js";
import { Timeline } from "./timeline.js";
import { collectionOf, UserView } from "./user-view.js";
import { ENTRIES_BY_TERM, WordIndex } from "./word-index.js";

const EMBEDDED = new Set(["turn", "fact", "relation", "summary"]);

/** A copy of the vectors is worth making once no more of them are to come. */
function isEmbedded({ table, vectors }: UserView, number: number): boolean {
  for (let doc = (table.firstDocs[number + 1] as number) - 1; doc >= (table.firstDocs[number] as number); doc--) {
    const outline = table.outlineAt(doc);
    if (outline && EMBEDDED.has(outline.kind) && !vectors[collectionOf(outline)].has(doc)) return false;
  }
  return true;
}

/** Loads views from the store's copies of their blocks, and stores the blocks that it has had to pack. */
export class StoredIndex {
  readonly #listings: readonly Listing[];
  /** Copies are written behind the reader's back, so that a read never waits for another process's write. */
  readonly #writing = new PQueue({ concurrency: 1 });

  constructor(
    private readonly store: BlockStore,
    private readonly reporter: Pick<Reporter, "problem">,
    /** Those of the layers above. */
    listings: readonly Listing[],
  ) {
    this.#listings = [BY_ID, BY_KIND, ...Timeline.listings, ...WordIndex.listings, ENTRIES_BY_TERM, ...listings];
  }

  /**
   * It takes no snapshot, which would hold up an erasure for as long as it lasted. So a block may be newer than the
   * view's version, and the view is exact once it has been given the changes since then.
   */
  async load(userId: string, fingerprint: string | undefined): Promise<UserView | undefined> {
    const version = await this.store.version(userId);
    if (!version) return undefined;
    const view = new UserView(userId, fingerprint, this.#listings);
    const count = fullBlocks(version);
    for (let number = 0; number < count; number++) {
      view.table.pushBlock(await this.#loadBlock({ userId, number }, version));
      await giveWay();
    }
    await view.apply({ records: await this.store.records({ userId, number: count }, version), vectors: [], version });
    for (let number = 0; fingerprint !== undefined && number <= count; number++) {
      const { isCopy, ...rows } = await this.store.vectors({ userId, number }, fingerprint);
      view.adoptVectors(number, rows);
      await giveWay();
      if (!isCopy) view.uncopied.vectors.add(number);
    }
    return view;
  }

  /** Starts on the copies that the store lacks. The view must be exact, and not in the middle of a change. */
  save(view: UserView): void {
    const { userId, table, uncopied } = view;
    for (const number of uncopied.records) {
      const key = { userId, number };
      const copy = {
        madeBy: this.#madeBy(),
        bytes: (table.blocks[number] as Block).bytes,
        readAt: view.version as Version,
      };
      const withVectors = uncopied.vectors.delete(number);
      this.#write(userId, async () => {
        // Every process that follows a change has the same block to offer, and only the first need take the lock.
        if (await this.store.hasCopy(key, copy.madeBy)) return;
        await this.store.putCopy(key, copy);
        if (withVectors) await this.#copyVectors(view, number);
      });
    }
    uncopied.records.clear();
    for (const number of uncopied.vectors) {
      if (number >= table.blocks.length) continue;
      uncopied.vectors.delete(number);
      this.#write(userId, () => this.#copyVectors(view, number));
    }
  }

  /** Resolves when every copy that has been started is written. */
  written(): Promise<void> {
    return this.#writing.onIdle();
  }

  /** One that has to be packed is stored at once, so that a long first load which is cut off is not wasted. */
  async #loadBlock(key: BlockKey, version: Version): Promise<Block> {
    const copy = await this.store.copy(key, this.#madeBy());
    if (copy) return new Block(copy, this.#listings);
    const block = await Block.pack(await this.store.records(key, version), this.#listings);
    this.#write(key.userId, () =>
      this.store.putCopy(key, { madeBy: this.#madeBy(), bytes: block.bytes, readAt: version }),
    );
    return block;
  }

  async #copyVectors(view: UserView, number: number): Promise<void> {
    const { userId, fingerprint } = view;
    if (fingerprint !== undefined && isEmbedded(view, number))
      await this.store.copyVectors({ userId, number }, fingerprint);
  }

  #madeBy(): string {
    return `${indexVersion()} ${hashOf(this.#listings.map(({ name }) => name))}`;
  }

  /** A failure costs only time, at the next load. The other copies would fail likewise, and are left for then. */
  #write(userId: string, write: () => Promise<void>): void {
    void this.#writing.add(async () => {
      await giveWay();
      await write().catch((error) => {
        this.#writing.clear();
        this.reporter.problem(asMemoryError(error), { userId });
      });
    });
  }
}
