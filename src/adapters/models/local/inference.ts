import { type ChildProcess, fork } from "node:child_process";
import { packageFile } from "../../../domain/package-file.js";
import type { LocalModel } from "./catalog.js";

export interface InferenceJob {
  model: LocalModel;
  folder: string;
  texts: string[];
  /** What a reranker scores the texts against. */
  query?: string;
  urgent: boolean;
}

/** A request with no job cancels the job of that id. */
export interface InferenceRequest {
  id: number;
  job?: InferenceJob;
}

export type InferenceReply = { id: number; outputs: Float32Array[] } | { id: number; failure: string };

/** The process ended before it had answered. */
export class InferenceCrash extends Error {}

interface Waiter {
  resolve(outputs: Float32Array[]): void;
  reject(reason: unknown): void;
}

/**
 * A child process that runs models. As a thread, ONNX Runtime would take the application down when it crashed,
 * and would clash with any other copy of itself that the application loads.
 */
export class Inference {
  readonly #child: ChildProcess;
  readonly #waiting = new Map<number, Waiter>();
  #nextId = 0;
  ended = false;

  constructor() {
    this.#child = fork(packageFile("dist/src/adapters/models/local/inference-process.js"), {
      serialization: "advanced",
      stdio: ["ignore", "ignore", "ignore", "ipc"],
      // The application's loaders and debugger are not for this process.
      execArgv: [],
      env: { ...process.env, NODE_OPTIONS: "" },
    });
    this.#child.on("message", (reply: InferenceReply) => {
      const waiter = this.#take(reply.id);
      // Copied, so that each has a buffer of its own and not a view of the whole message.
      if ("outputs" in reply) waiter?.resolve(reply.outputs.map((output) => new Float32Array(output)));
      else waiter?.reject(new Error(reply.failure));
    });
    this.#child.on("error", (error) => this.#end(error.message));
    this.#child.on("exit", (code, signal) => this.#end(`its process ended with ${signal ?? `status ${code}`}`));
  }

  async run(job: InferenceJob, signal?: AbortSignal): Promise<Float32Array[]> {
    signal?.throwIfAborted();
    const id = this.#nextId++;
    const cancel = (): void => {
      this.#take(id)?.reject(signal?.reason);
      this.#child.send({ id } satisfies InferenceRequest);
    };
    signal?.addEventListener("abort", cancel);
    try {
      return await new Promise((resolve, reject) => {
        this.#waiting.set(id, { resolve, reject });
        this.#keepAliveWhileBusy();
        this.#child.send({ id, job } satisfies InferenceRequest);
      });
    } finally {
      signal?.removeEventListener("abort", cancel);
    }
  }

  stop(): void {
    this.#end("it was stopped");
  }

  #take(id: number): Waiter | undefined {
    const waiter = this.#waiting.get(id);
    this.#waiting.delete(id);
    this.#keepAliveWhileBusy();
    return waiter;
  }

  #keepAliveWhileBusy(): void {
    const method = this.#waiting.size > 0 ? "ref" : "unref";
    this.#child[method]();
    this.#child.channel?.[method]();
  }

  #end(why: string): void {
    this.ended = true;
    this.#child.kill("SIGKILL");
    for (const id of this.#waiting.keys()) this.#take(id)?.reject(new InferenceCrash(why));
  }
}
