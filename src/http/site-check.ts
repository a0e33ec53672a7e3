import { isIP } from "node:net";
import type { MiddlewareHandler } from "hono";
import { Refusal } from "./refusal.js";

const LOOPBACK = ["localhost", "127.0.0.1", "[::1]"];
const EVERY_ADDRESS = ["0.0.0.0", "[::]"];

function siteOf(text: string): URL | undefined {
  const url = text.includes("://") ? text : `http://${isIP(text) === 6 ? `[${text}]` : text}`;
  return URL.canParse(url) ? new URL(url) : undefined;
}

/** The name in an address, a `host:port` or a URL, as a URL spells it. */
export function hostnameOf(text: string): string | undefined {
  return siteOf(text)?.hostname;
}

/** Keeps out other sites' pages: by Host where their name was pointed at this machine, and by Origin otherwise. */
export function siteCheck(listensOn: string, allowedHosts: readonly string[]): MiddlewareHandler {
  const proxies = allowedHosts.map(hostnameOf);
  const own = [...LOOPBACK, hostnameOf(listensOn), ...proxies];
  // An address cannot be pointed elsewhere, as a name can.
  const takesAnyAddress = EVERY_ADDRESS.includes(hostnameOf(listensOn) ?? "");
  const isOwn = ({ hostname }: URL): boolean =>
    own.includes(hostname) || (takesAnyAddress && isIP(hostname.replace(/^\[|\]$/g, "")) > 0);

  return (c, next) => {
    const host = siteOf(c.req.header("Host") ?? "");
    if (!host || !isOwn(host)) {
      throw new Refusal("FORBIDDEN", "The Host header names another server. To use that name, pass --allow-host.");
    }
    const origin = c.req.header("Origin");
    if (origin === undefined) return next();
    const page = siteOf(origin);
    if (page && (page.host === host.host || proxies.includes(page.hostname))) return next();
    throw new Refusal("FORBIDDEN", "The Origin header names another site. Call the API from your own server instead.");
  };
}
