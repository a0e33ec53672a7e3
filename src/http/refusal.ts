import type { ContentfulStatusCode } from "hono/utils/http-status";
import { asMemoryError, type MemoryErrorCode } from "../domain/memory-error.js";

type HttpCode = "UNAUTHORIZED" | "FORBIDDEN" | "NOT_FOUND" | "METHOD_NOT_ALLOWED";

export const STATUS_OF: Record<MemoryErrorCode | HttpCode, ContentfulStatusCode> = {
  INVALID_INPUT: 400,
  UNAUTHORIZED: 401,
  FORBIDDEN: 403,
  NOT_FOUND: 404,
  METHOD_NOT_ALLOWED: 405,
  LLM_REQUIRED: 409,
  EMBEDDER_MISMATCH: 409,
  TOKEN_CAP_REACHED: 429,
  INTERNAL: 500,
  STORE_UNREADABLE: 500,
  SCHEMA_TOO_NEW: 500,
  PROVIDER_REFUSED: 502,
  UNUSABLE_REPLY: 502,
  WORK_FAILED: 502,
  CLOSED: 503,
  STORE_UNAVAILABLE: 503,
  INDEX_UNAVAILABLE: 503,
  LOCAL_MODEL_UNAVAILABLE: 503,
  PROVIDER_UNAVAILABLE: 503,
  PROVIDER_TIMEOUT: 504,
  WORK_STALLED: 504,
};

interface Details {
  status?: ContentfulStatusCode;
  headers?: Record<string, string>;
  retryable?: boolean;
}

/** A request that gets an error for an answer. */
export class Refusal extends Error {
  readonly status: ContentfulStatusCode;

  constructor(
    readonly code: keyof typeof STATUS_OF,
    message: string,
    private readonly details: Details = {},
  ) {
    super(message);
    this.status = details.status ?? STATUS_OF[code];
  }

  static from(error: unknown): Refusal {
    if (error instanceof Refusal) return error;
    const { code, message, retryable, retryAfterMs } = asMemoryError(error);
    const headers = retryAfterMs === undefined ? undefined : { "Retry-After": String(Math.ceil(retryAfterMs / 1000)) };
    return new Refusal(code, message, { retryable, headers });
  }

  toResponse(): Response {
    const { code, message, status } = this;
    const { headers, retryable = false } = this.details;
    return Response.json({ code, message, retryable }, { status, headers });
  }
}
