import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as delay } from "node:timers/promises";
import { getRequestListener } from "@hono/node-server";
import { invalidInput, messageOf } from "../domain/memory-error.js";
import { type AppOptions, buildApp } from "./app.js";
import { Refusal } from "./refusal.js";
import { hostnameOf } from "./site-check.js";

/** Both together stay under the ten seconds that Docker allows. */
const FINISH_REQUESTS_MS = 5000;
const SEND_REFUSALS_MS = 1000;

export interface RunningServer {
  url: string;
  /** Lets the requests in flight finish, for a few seconds, and closes the memory. */
  stop(): Promise<void>;
}

function unreadableRequest(): Response {
  return new Refusal("INVALID_INPUT", "The request's URL or Host header cannot be read. Correct it.").toResponse();
}

export async function startServer(options: AppOptions & { port: number }): Promise<RunningServer> {
  const { host, port, memory } = options;
  const listenerOptions = {
    // The model clients in this process need the real Request and Response.
    overrideGlobalObjects: false,
    // It would cut off a refused client that is still sending.
    autoCleanupIncoming: false,
    errorHandler: unreadableRequest,
  };
  const server = createServer(getRequestListener(buildApp(options).fetch, listenerOptions));
  // While stopping, a connection that is kept alive would otherwise hold the server open.
  server.on("request", (_, response) => response.on("close", () => server.listening || server.closeIdleConnections()));
  await once(server.listen(port, host), "listening").catch((error) => {
    throw invalidInput(`The server cannot start: ${messageOf(error)}.`, "Give another --port or --host.");
  });
  const bound = server.address() as AddressInfo;
  return {
    url: `http://${hostnameOf(bound.address)}:${bound.port}`,
    async stop(): Promise<void> {
      const closed = once(server.close(), "close");
      const closedWithin = (ms: number): Promise<unknown> => Promise.race([closed, delay(ms, null, { ref: false })]);
      await closedWithin(FINISH_REQUESTS_MS);
      await memory.close();
      await closedWithin(SEND_REFUSALS_MS);
      server.closeAllConnections();
    },
  };
}
