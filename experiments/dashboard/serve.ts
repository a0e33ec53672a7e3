import { pino } from "pino";
import { startServer } from "../../src/http/server.js";
import { openStore } from "./store.js";

// A process of its own, so that a cold start is really cold.
const [store = "", token = ""] = process.argv.slice(2);
const { url } = await startServer({
  memory: await openStore(store),
  host: "127.0.0.1",
  port: 0,
  allowedHosts: [],
  grants: [{ token }],
  logger: pino({ level: "silent" }),
});
process.send?.(url);
