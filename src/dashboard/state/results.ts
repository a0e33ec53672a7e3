import type { Result } from "./api.js";

/** Names for the parts of the API's answers. */

export type Status = Result<"status">;
export type Trace = NonNullable<Result<"recall">["trace"]>;
export type TracedItem = Trace["items"][number];
export type Branch = Result<"topics">["results"][number];
export type Atlas = Result<"atlas">;
export type Position = Atlas["points"][number]["position"];
export type Scene = Atlas["scenes"][number];
export type Plan = Result<"curate">;
export type Proposal = Plan["proposals"][number];
