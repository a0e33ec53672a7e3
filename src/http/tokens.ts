import { createHash, timingSafeEqual } from "node:crypto";
import { Refusal } from "./refusal.js";

export interface Grant {
  token: string;
  /** The only user whom the token reaches. Without one, it reaches all. */
  userId?: string;
}

function digestOf(token: string): Buffer {
  return createHash("sha256").update(token).digest();
}

/** Finds the grant for an Authorization header. Digests are compared, all of them, so the time taken tells nothing. */
export function tokenChecker(grants: readonly Grant[]): (authorization: string | undefined) => Grant {
  const known = grants.map((grant) => ({ grant, digest: digestOf(grant.token) }));
  return (authorization) => {
    const [, token = ""] = /^Bearer +(\S+)$/i.exec(authorization ?? "") ?? [];
    const offered = digestOf(token);
    const [match] = known.filter(({ digest }) => timingSafeEqual(digest, offered));
    if (token && match) return match.grant;
    throw new Refusal("UNAUTHORIZED", 'The token is missing or wrong. Send it as "Authorization: Bearer <token>".', {
      headers: { "WWW-Authenticate": "Bearer" },
    });
  };
}
