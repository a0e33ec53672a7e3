import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { afterEach } from "@jest/globals";

type Verdict = "pass" | "swallow" | "cut" | "cut the reply" | Promise<unknown>;

const closers: (() => void)[] = [];

afterEach(() => {
  for (const close of closers.splice(0)) close();
});

/** Stands on loopback between the product and a test server, and fails as a network does. A promise delays. */
export async function relayTo(serverUrl: string) {
  const target = new URL(serverUrl);
  const sockets = new Set<Socket>();
  const relay = {
    url: "",
    onRequest: (_request: string): Verdict => "pass",
    cutAll() {
      for (const socket of sockets) socket.destroy();
    },
  };
  const server = createServer({ noDelay: true }, (client) => {
    const upstream = connect({ host: target.hostname, port: Number(target.port), noDelay: true });
    const cut = () => void [client.destroy(), upstream.destroy()];
    let cutsReply = false;
    let sent: Promise<unknown> = Promise.resolve();
    for (const socket of [client, upstream]) sockets.add(socket.on("error", cut).on("close", cut));
    upstream.on("data", (reply) => (cutsReply ? cut() : client.write(reply)));
    client.on("data", (request) => {
      const verdict = relay.onRequest(request.toString("latin1"));
      cutsReply ||= verdict === "cut the reply";
      if (verdict === "cut") cut();
      else if (verdict !== "swallow") sent = Promise.all([sent, verdict]).then(() => upstream.write(request));
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  closers.push(() => void [server.close(), relay.cutAll()]);
  relay.url = Object.assign(new URL(serverUrl), { port: (server.address() as AddressInfo).port }).href;
  return relay;
}
