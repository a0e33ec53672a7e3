import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { afterEach } from "@jest/globals";

interface Call {
  url: string;
  headers: IncomingHttpHeaders;
  body: any;
}

export interface Answer {
  status?: number;
  headers?: Record<string, string>;
  /** Sent as it is if text, and otherwise as JSON. */
  body: unknown;
}

const cleanUps: (() => void)[] = [];
afterEach(() => {
  for (const cleanUp of cleanUps.splice(0)) cleanUp();
});

/** Sets an environment variable until the test ends. */
export function setEnv(name: string, value: string | undefined) {
  const assign = (to: string | undefined) => {
    if (to === undefined) delete process.env[name];
    else process.env[name] = to;
  };
  const before = process.env[name];
  cleanUps.unshift(() => assign(before));
  assign(value);
}

/** A loopback server that lasts for one test. A handler that returns nothing has taken charge of the response. */
export async function mockServer(handle: (call: Call, response: ServerResponse) => Answer | undefined) {
  const calls: Call[] = [];
  const server = createServer(async (request, response) => {
    const call = { url: request.url!, headers: request.headers, body: JSON.parse((await text(request)) || "null") };
    calls.push(call);
    const answer = handle(call, response);
    if (!answer) return;
    response.writeHead(answer.status ?? 200, { "content-type": "application/json", ...answer.headers });
    response.end(typeof answer.body === "string" ? answer.body : JSON.stringify(answer.body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  cleanUps.push(() => server.close().closeAllConnections());
  return { calls, baseURL: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1` };
}

export function failure(status: number, message: string, fields = {}): Answer {
  return { status, body: { error: { message, ...fields } } };
}
