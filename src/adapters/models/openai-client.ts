import { unescape as percentDecode } from "node:querystring";
import type OpenAI from "openai";
import { invalidInput } from "../../domain/memory-error.js";
import { refused } from "./provider-errors.js";

export interface ServerOptions {
  model: string;
  baseURL?: string;
  apiKey?: string;
}

const OPENAI_URL = "https://api.openai.com/v1";

export function serverUrl({ baseURL }: ServerOptions): URL {
  const text = baseURL ?? (process.env.OPENAI_BASE_URL || OPENAI_URL);
  if (URL.canParse(text) && /^https?:$/.test(new URL(text).protocol)) return new URL(text);
  throw invalidInput(
    `${baseURL === undefined ? "OPENAI_BASE_URL" : "baseURL"} is not an http or https address.`,
    "Give the API's root, such as http://localhost:11434/v1.",
  );
}

/** The environment's key and account belong to one server, and no other may see them. */
function ownsEnvironment(url: URL): boolean {
  const owner = process.env.OPENAI_BASE_URL || OPENAI_URL;
  return URL.canParse(owner) && new URL(owner).origin === url.origin;
}

function authorization(url: URL, apiKey: string | undefined): string | null {
  if (apiKey) return `Bearer ${apiKey}`;
  if (!url.username && !url.password) return null;
  return `Basic ${Buffer.from(percentDecode(`${url.username}:${url.password}`)).toString("base64")}`;
}

/** Imports the client only now, as most processes never call a remote model. */
export async function openClient(url: URL, options: ServerOptions): Promise<OpenAI> {
  const trusted = ownsEnvironment(url);
  const apiKey = (options.apiKey ?? (trusted ? process.env.OPENAI_API_KEY : undefined))?.trim();
  if (!apiKey && url.origin === new URL(OPENAI_URL).origin) {
    throw refused("OpenAI needs a key, and none was given.", "Set apiKey or OPENAI_API_KEY, or give a baseURL.");
  }
  if (/[^ -~]/.test(apiKey ?? "")) throw refused("apiKey holds a character that no key has.", "Copy it again.");
  const { default: Client } = await import("openai");
  return new Client({
    baseURL: url.origin + url.pathname,
    defaultQuery: Object.fromEntries(url.searchParams),
    // The client insists on a key, but sends the header below in its place.
    apiKey: "unused",
    defaultHeaders: { Authorization: authorization(url, apiKey) },
    ...(trusted ? {} : { organization: null, project: null }),
    maxRetries: 0,
    // OPENAI_LOG would print conversations.
    logLevel: "off",
  });
}
