import { z } from "zod";
import { filter, identifier, time, userId } from "../../domain/input.js";
import type { Count, Item } from "../../domain/item.js";
import { DAY_MS } from "../../domain/time.js";
import { Lasting } from "../../facts/lasting.js";
import { Subjects } from "../../facts/subjects.js";
import type { Engine } from "../../jobs/engine.js";
import type { Projection } from "../../user-index/user-view.js";
import { consult, itemOf, type Memories } from "../consulted.js";
import { also, PROFILE_TOKENS } from "../inputs.js";
import { Context } from "../packing/context.js";
import { askedAt } from "../reading/now.js";
import type { Profile, ProfileRequest } from "./select.js";
import { selectProfile } from "./select.js";

export const profileInput = z.strictObject({
  userId,
  also,
  subject: identifier.optional().describe("Whose profile. Default: the user's."),
  maxTokens: z.int().min(1).default(PROFILE_TOKENS).describe("The most that the context may hold, in o200k tokens."),
  asOf: time.optional().describe("The profile as it stood at this time."),
  conversationId: identifier.optional().describe("Keeps to one conversation."),
  filter: filter.optional(),
});

export interface ProfileResult {
  /** Ready for a prompt. Empty when nothing is known. */
  context: string;
  /** Of `context`, in o200k. */
  tokens: Count;
  /** The entries that `context` holds, in its order. */
  items: Item[];
}

/** The last profile that was made of a user, for as long as nothing has happened that could change it. */
class LastProfile implements Projection {
  readonly bytes = 0;
  key = "";
  profile: Profile | undefined;

  add(): void {}
}

export function profileOf(memories: Memories, request: ProfileRequest): Profile {
  // Kept with one user's view, another's words would outlive their erasure.
  if (memories.length > 1) return selectProfile(memories, request);
  const [{ view, scope }] = memories;
  const last = view.project(LastProfile);
  const { subject, maxTokens, now } = request;
  const person = view.project(Subjects).key(subject);
  const key = JSON.stringify([
    view.project(Lasting).stamp,
    subject,
    person,
    maxTokens,
    scope,
    Math.floor(now / DAY_MS),
  ]);
  const profile = (last.key === key && last.profile) || selectProfile(memories, request);
  return Object.assign(last, { key, profile }).profile;
}

export async function profile(
  engine: Pick<Engine, "settings" | "views" | "clock">,
  input: z.output<typeof profileInput>,
): Promise<ProfileResult> {
  const memories = await consult(engine, input);
  const selected = profileOf(memories, { ...input, now: askedAt(engine, input).at });
  const items = selected.entries.map((entry) => itemOf(memories, entry));
  return { ...new Context(new Set(), selected).render(), items };
}
