import { Command, InvalidArgumentError, Option } from "commander";
import { wholeNumber } from "../flags.js";
import type { ServeFlags } from "../serve-http.js";

const LAST_PORT = 65_535;

function portNumber(value: string): number {
  if (wholeNumber(value) > LAST_PORT) throw new InvalidArgumentError(`Give a port from 0 to ${LAST_PORT}.`);
  return Number(value);
}

/** For a flag that may be repeated, and whose variable holds a list with commas. */
function listed(value: string, earlier: string[] = []): string[] {
  return [...earlier, ...value.split(",").flatMap((part) => part.trim() || [])];
}

const serveCommand = new Command("serve")
  .description("run the HTTP API, the dashboard, the worker and the schedule, with JSON logs on standard error")
  .addOption(
    new Option("--port <number>", "0 takes any free port").argParser(portNumber).default(7411).env("EVENTMEM_PORT"),
  )
  .addOption(new Option("--host <address>", "where to listen").default("127.0.0.1").env("EVENTMEM_HOST"))
  .addOption(
    new Option("--token <token>", "a token for all users (default: a new one, printed in the dashboard's link)").env(
      "EVENTMEM_TOKEN",
    ),
  )
  .addOption(
    new Option("--user-token <user=token>", "a token that is bound to one user; may be repeated")
      .argParser(listed)
      .env("EVENTMEM_USER_TOKEN"),
  )
  .addOption(
    new Option("--allow-host <name>", "another name for this server, such as a reverse proxy's; may be repeated")
      .argParser(listed)
      .env("EVENTMEM_ALLOW_HOST"),
  )
  .addOption(
    new Option("--log-level <level>", '"info" has a line for each request, and "debug" adds one for each job')
      .choices(["debug", "info", "warn", "silent"])
      .default("info")
      .env("EVENTMEM_LOG_LEVEL"),
  )
  .action(async (flags: ServeFlags, command: Command) => (await import("../serve-http.js")).serveHttp(flags, command));

export const serveCommands: Command[] = [serveCommand];
