import { join } from "node:path";
import { Command, InvalidArgumentError, Option } from "commander";
import { PRESETS, type PresetName } from "../../../locomo/presets.js";
import type { EvaluationOptions, Model } from "../../../locomo/setup.js";
import type { MemoryOptions } from "../../index.js";
import { duration, positiveNumber } from "../flags.js";
import { note, plural, printResult } from "../output.js";
import { ProgressBars } from "../progress-bars.js";
import { type CommonFlags, memoryOptionsFrom } from "../settings.js";

interface LocomoFlags
  extends CommonFlags,
    Pick<EvaluationOptions, "data" | "out" | "effort" | "maxTokens" | "conversations" | "questions" | "rules"> {
  preset?: PresetName[];
  judgeModel?: string;
  judgeBaseUrl?: string;
  concurrency?: number;
  requestsPerMinute?: number;
  timeout?: number;
  dryRun?: boolean;
}

const PRESET_NAMES = Object.keys(PRESETS) as PresetName[];

function presetList(value: string, earlier: PresetName[] = []): PresetName[] {
  const names = value === "all" ? PRESET_NAMES : (value.split(",").map((name) => name.trim()) as PresetName[]);
  if (names.every((name) => PRESET_NAMES.includes(name))) return [...new Set([...earlier, ...names])];
  throw new InvalidArgumentError(`Give "all", or some of ${PRESET_NAMES.join(", ")}.`);
}

/** The answering model's key follows only to its own server. */
function judgeFrom({ judgeModel, judgeBaseUrl }: LocomoFlags, llm: MemoryOptions["llm"]): Model | undefined {
  if (!judgeModel && !judgeBaseUrl) return undefined;
  const { model = "", baseURL = undefined, apiKey = undefined } = llm && "model" in llm ? llm : {};
  const isSameServer = !judgeBaseUrl || judgeBaseUrl === baseURL;
  return {
    model: judgeModel || model,
    baseURL: judgeBaseUrl || baseURL,
    apiKey: process.env.EVENTMEM_JUDGE_API_KEY || (isSameServer ? apiKey : undefined),
  };
}

function optionsFrom(flags: LocomoFlags, bars: ProgressBars): EvaluationOptions {
  const { store: _store, limits, ...memory } = memoryOptionsFrom(flags);
  const { data, out, effort, maxTokens, conversations, questions, rules, preset: presets = ["ours"] } = flags;
  return {
    ...{ data, out, effort, maxTokens, conversations, questions, rules, presets },
    memory: {
      ...memory,
      limits: {
        concurrency: flags.concurrency ?? limits?.concurrency,
        requestsPerMinute: flags.requestsPerMinute ?? limits?.requestsPerMinute,
        timeoutMs: flags.timeout ?? limits?.timeoutMs,
      },
    },
    judge: judgeFrom(flags, memory.llm),
    onProgress: (progress) => progress.stage === "download" && bars.update(progress),
    onStatus: (line) => {
      bars.stop();
      note(line);
    },
  };
}

/** The evaluation is loaded only here, so that other commands do not wait for it. */
async function runLocomo(flags: LocomoFlags, options: EvaluationOptions): Promise<void> {
  const { forecastText, resultsText } = await import("../../../locomo/report/markdown.js");
  if (flags.dryRun) {
    const { dryRun } = await import("../../../locomo/dry-run.js");
    return printResult(flags, await dryRun(options), forecastText);
  }
  const { evaluate, REPORT_FILE, RESULTS_FILE } = await import("../../../locomo/evaluate.js");
  const results = await evaluate(options);
  printResult(flags, results, resultsText);
  note(`Wrote ${join(flags.out, RESULTS_FILE)} and ${join(flags.out, REPORT_FILE)}`);
  if (results.failures === 0) return;
  note(`The figures include ${plural(results.failures, "failure")}. The same command tries the failed calls again.`);
  process.exitCode = 1;
}

const presetHelp = PRESET_NAMES.map((name) => `  ${name.padEnd(17)}${PRESETS[name].about}`);

export const locomoCommand = new Command("locomo")
  .description("measure recall on the LoCoMo benchmark, and with --model answers too; never touches your store")
  .option("--data <file>", "a file in LoCoMo's format (default: download the published set)")
  .option("--out <folder>", "for the results, and for what a later run resumes from", "locomo-results")
  .option("--preset <names>", 'presets, separated by commas, or "all" (default: ours)', presetList)
  .addOption(new Option("--effort <effort>", '"deep" adds a reranker').choices(["fast", "deep"]).default("fast"))
  .option("--max-tokens <count>", "the budget of the context that is timed and answered from", positiveNumber, 1000)
  .option("--conversations <count>", "only the first so many conversations", positiveNumber)
  .option("--questions <count>", "only so many questions of each conversation, evenly spaced", positiveNumber)
  .option("--rules", "build memory by rule, so that --model only answers")
  .addOption(new Option("--judge-model <name>", "grades the answers (default: --model)").env("EVENTMEM_JUDGE_MODEL"))
  .addOption(
    new Option("--judge-base-url <url>", "its server (default: --base-url); key in EVENTMEM_JUDGE_API_KEY").env(
      "EVENTMEM_JUDGE_BASE_URL",
    ),
  )
  .option("--concurrency <count>", "calls at one time (default: 4)", positiveNumber)
  .option("--requests-per-minute <count>", "the most calls to start in a minute", positiveNumber)
  .option("--timeout <time>", "how long one call may take (default: 45s)", duration)
  .option("--dry-run", "show the LLM calls and tokens that the run would cost, and make none")
  .addHelpText("after", `\nPresets:\n${presetHelp.join("\n")}`)
  .action((flags: LocomoFlags) => {
    const bars = new ProgressBars();
    return runLocomo(flags, optionsFrom(flags, bars)).finally(() => bars.stop());
  });
