import { type Entry, isEntry, type MemoryRecord, type TopicDescription } from "../../domain/records.js";
import { labelOf, parentOf } from "../../domain/topic-path.js";
import { terms } from "../../language/terms.js";
import type { Listing } from "../../user-index/listing.js";
import type { Projection, UserView } from "../../user-index/user-view.js";
import { BUILT_IN } from "./areas.js";

const NODE_BYTES = 800;
const NAME_LIKE = /[\p{Lu}\p{N}]\S*|\S*\p{N}\S*/gu;
/** Labels are grown from the opening of a text, and a model takes them from one sentence. */
export const READ_CHARS = 1000;

export interface TopicNode {
  readonly topic: string;
  /** The parent that its path names comes first. */
  readonly parents: TopicNode[];
  readonly children: TopicNode[];
  /** Those filed right here, in order of arrival. */
  readonly entries: Entry[];
  /** How many those are, which is known without decoding them. */
  readonly size: number;
  readonly slots: Set<string>;
  readonly labelTerms: string[];
  /** How many of its entries the rules placed by similarity, which is often wrong. */
  readonly guessed: number;
  aliases: string[];
  aliasTerms: string[];
  /** The terms of its path that stand in the text of the entry that began it, and so may have come from there. */
  borrowed: string[];
  /** Those of them that are written there as names. */
  borrowedNames: string[];
}

/**
 * Whether an entry with these terms may be filed in a branch. It must hold the borrowed words itself, or they would
 * stay in the store after the entry that they came from is forgotten.
 */
export function isOpenTo({ borrowed }: TopicNode, held: ReadonlySet<string>): boolean {
  return borrowed.every((term) => held.has(term));
}

function borrowing(topic: string, text: string, parent?: TopicNode): Pick<TopicNode, "borrowed" | "borrowedNames"> {
  const label = BUILT_IN.has(topic) ? [] : terms(labelOf(topic));
  const heldBy = (part: string): string[] => label.filter((term) => terms(part).includes(term));
  return {
    borrowed: [...(parent?.borrowed ?? []), ...heldBy(text)],
    borrowedNames: [...(parent?.borrowedNames ?? []), ...heldBy(text.match(NAME_LIKE)?.join(" ") ?? "")],
  };
}

function reach(start: TopicNode, step: (node: TopicNode) => TopicNode[]): Set<TopicNode> {
  const reached = new Set([start]);
  for (const node of reached) for (const next of step(node)) reached.add(next);
  return reached;
}

/** A node and all beneath it, by path or by further parents. */
export function subtree(node: TopicNode): Set<TopicNode> {
  return reach(node, ({ children }) => children);
}

const BY_TOPIC: Listing = {
  name: "topic",
  keysOf: (record) => (isEntry(record) && record.topic !== undefined ? [record.topic] : []),
};

const GUESSED: Listing = {
  name: "guessed topic",
  keysOf: (record) =>
    isEntry(record) && record.slot === undefined && record.madeBy === "rules" ? BY_TOPIC.keysOf(record) : [],
};

/** Records that share a key here do the same to the tree, so the first of them is enough to build it from. */
const BY_EFFECT: Listing = {
  name: "effect on the tree",
  keysOf(record: MemoryRecord): string[] {
    if (record.kind === "topic") return [record.id];
    return isEntry(record) ? [JSON.stringify([record.topic, record.slot, record.madeBy === "rules"])] : [];
  },
};

/** A user's topics: those that entries are filed under, those that are described, and all their ancestors. */
export class TopicTree implements Projection {
  static readonly listings = [BY_TOPIC, GUESSED, BY_EFFECT];
  readonly nodes = new Map<string, TopicNode>();
  /** By each term of their label and aliases. */
  readonly byName = new Map<string, Set<TopicNode>>();
  bytes = 0;
  /** Whether a person or a model has filed anything. */
  hasChosenTopics = false;

  constructor(private readonly view: UserView) {
    for (const doc of view.lists(BY_EFFECT).firsts().values()) this.add(view.at(doc) as MemoryRecord);
  }

  add(record: MemoryRecord): void {
    if (record.kind === "topic") this.#describe(record);
    if (!isEntry(record) || record.topic === undefined) return;
    const node = this.#node(record.topic, record.text);
    this.hasChosenTopics ||= record.madeBy !== "rules";
    if (record.slot !== undefined) node.slots.add(record.slot);
  }

  #describe({ topic, aliases, parents }: TopicDescription): void {
    const node = this.#node(topic);
    node.aliases = aliases;
    node.aliasTerms = [...new Set(aliases.flatMap(terms))];
    // The description keeps the path in the store whatever is forgotten.
    node.borrowed = [];
    node.borrowedNames = [];
    this.#name(node, node.aliasTerms);
    for (const parent of parents) this.#link(this.#node(parent), node);
  }

  #node(topic: string, foundingText = ""): TopicNode {
    const known = this.nodes.get(topic);
    if (known) return known;
    const above = parentOf(topic);
    const parent = above === undefined ? undefined : this.#node(above, foundingText);
    const { view } = this;
    const node: TopicNode = {
      topic,
      parents: [],
      children: [],
      get entries(): Entry[] {
        return view.lists<Entry>(BY_TOPIC).get(topic);
      },
      get size(): number {
        return view.lists(BY_TOPIC).postings(topic).length;
      },
      get guessed(): number {
        return view.lists(GUESSED).postings(topic).length;
      },
      slots: new Set(),
      labelTerms: terms(labelOf(topic)),
      aliases: [],
      aliasTerms: [],
      ...borrowing(topic, foundingText.slice(0, READ_CHARS), parent),
    };
    this.nodes.set(topic, node);
    this.bytes += NODE_BYTES;
    this.#name(node, node.labelTerms);
    if (parent) this.#link(parent, node);
    return node;
  }

  #name(node: TopicNode, names: readonly string[]): void {
    for (const term of names) this.byName.set(term, (this.byName.get(term) ?? new Set()).add(node));
  }

  #link(parent: TopicNode, child: TopicNode): void {
    if (child.parents.includes(parent)) return;
    child.parents.push(parent);
    parent.children.push(child);
  }
}
