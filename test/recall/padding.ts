import { readFileSync } from "node:fs";

export const fixture = (name: string) =>
  readFileSync(new URL(`../fixtures/recall/${name}.txt`, import.meta.url), "utf8").trim();

const POOLS = new Map(
  fixture("padding")
    .split(/\n(?=\+)/)
    .map((pool) => pool.slice(2).split("\n"))
    .map(([name, ...lines]) => [name!, lines]),
);
const SUBJECTS = [...POOLS.keys()].filter((name) => !/^any|chatter/.test(name));

/** Draws from the pools, the same way on every run. */
class Padding {
  #seed = 1;

  below(limit: number) {
    this.#seed = (this.#seed * 48_271) % 2_147_483_647;
    return this.#seed % limit;
  }

  some(pool: string, count: number) {
    const left = [...POOLS.get(pool)!];
    return Array.from({ length: count }, () => left.splice(this.below(left.length), 1)).flat();
  }

  /** A list on the subject that strays into others, with what is `written` somewhere inside. */
  reply(subject: string, written = "@assistant: ") {
    const [, label, point] = /^(.+?: )(.*)/.exec(written)!;
    const points = [...this.some(subject, 4), ...this.some("any", 6 + this.below(7))];
    for (let more = this.below(14); more > 0; more--)
      points.push(...this.some(SUBJECTS[this.below(SUBJECTS.length)]!, 1));
    if (point) points.splice(this.below(5), 0, point);
    return `${label}Here is what I would suggest.\n\n${points.map((one, i) => `${i + 1}. ${one}`).join("\n\n")}`;
  }

  withReplies(subject: string, turns: string[]) {
    const all = [...turns, ...this.some("any?", 2).map((text) => `@user: ${text}`)];
    return all.flatMap((turn, i) => {
      if (turn.startsWith("@assistant")) return this.reply(subject, turn);
      return all[i + 1]?.startsWith("@assistant") ? turn : [turn, this.reply(subject)];
    });
  }

  withChatter(turns: string[], speakers: string[]) {
    const chatter = () =>
      this.some("chatter", 6).flatMap((exchange) => {
        const first = this.below(2);
        return exchange.split(" / ").map((text, i) => `@${speakers[(first + i) % 2]}: ${text}`);
      });
    return [...chatter(), ...turns, ...chatter()];
  }
}

/** Fills out each sitting that names a pool of padding.txt. */
export function padded(chat: string) {
  const padding = new Padding();
  const speakers = [...new Set(chat.match(/(?<=^@)\w+/gm))];
  return chat.replace(/^(= \S+) (\w+)((?:\n@.*)+)/gm, (_, start, pool, lines) => {
    const turns = lines.trim().split("\n");
    const all = pool === "chatter" ? padding.withChatter(turns, speakers) : padding.withReplies(pool, turns);
    return [start, ...all].join("\n");
  });
}
