import { createWriteStream, existsSync } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { convertToGguf } from "./convert.js";
import { requireProgram } from "./programs.js";

const HUB = process.env.HF_ENDPOINT || "https://huggingface.co";
const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "askback");

/** Qwen3 would think for minutes on a CPU before each reply. */
const QWEN_OPTIONS = ["--n-predict", "1024", "--chat-template-kwargs", '{"enable_thinking":false}'];

const SMOLLM_OPTIONS = [
  // Without a penalty the smallest repeats one choice until the limit cuts it off.
  ...["--n-predict", "400", "--repeat-penalty", "1.1"],
  ...["--chat-template-file", join(import.meta.dirname, "chatml-with-tools.jinja")],
  // Ollama's import does not record how this model splits text into words.
  ...["--override-kv", "tokenizer.ggml.pre=str:smollm"],
  // Twice as fast on builds of llama.cpp that have no 16-bit instructions, such as conda-forge's.
  ...["--cache-type-k", "f32", "--cache-type-v", "f32", "--flash-attn", "off"],
];

/** The best comes first. Qwen publishes GGUF files, which llama.cpp reads. SmolLM2 has to be converted. */
export const MODELS = [
  { name: "Qwen/Qwen3-1.7B", gguf: "Qwen3-1.7B-Q8_0.gguf", serverOptions: QWEN_OPTIONS },
  { name: "Qwen/Qwen3-0.6B", gguf: "Qwen3-0.6B-Q8_0.gguf", serverOptions: QWEN_OPTIONS },
  {
    name: "Qwen/Qwen2.5-0.5B-Instruct",
    gguf: "qwen2.5-0.5b-instruct-q8_0.gguf",
    serverOptions: QWEN_OPTIONS,
  },
  { name: "HuggingFaceTB/SmolLM2-1.7B-Instruct", serverOptions: SMOLLM_OPTIONS },
  { name: "HuggingFaceTB/SmolLM2-135M-Instruct", serverOptions: SMOLLM_OPTIONS },
];

const SOURCE_FILES = [
  "config.json",
  "generation_config.json",
  "special_tokens_map.json",
  "tokenizer.json",
  "tokenizer_config.json",
  "model.safetensors",
];

class Refused extends Error {}

export const fileOf = (model) => join(CACHE, `${model.name.replace("/", "--")}.gguf`);

/** Gives the best model in the cache or, if that is empty, the first that can be downloaded. */
export async function prepareModel(models = MODELS) {
  const cached = models.find((model) => existsSync(fileOf(model)));
  if (cached) return cached;

  for (const model of models) {
    try {
      await fetchModel(model);
      return model;
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      console.log(`${model.name} is not available: ${error.message}`);
    }
  }
  throw new Error(
    "No model could be downloaded. Set OPENAI_BASE_URL and OPENAI_MODEL to use a server of yours.",
  );
}

/** Works in a folder of its own, so that half a file is never taken for a model. */
async function fetchModel(model) {
  const folder = `${fileOf(model)}.${process.pid}.partial`;
  const result = join(folder, "model.gguf");
  await mkdir(folder, { recursive: true });
  try {
    if (model.gguf) {
      await download(`${model.name}-GGUF`, model.gguf, result);
    } else {
      requireProgram("ollama", `to convert ${model.name}`);
      for (const file of SOURCE_FILES) await download(model.name, file, join(folder, file));
      await convertToGguf(folder, result);
    }
    await rename(result, fileOf(model));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function download(repository, file, destination) {
  const response = await fetch(`${HUB}/${repository}/resolve/main/${file}`).catch((cause) => {
    throw new Error(
      `${HUB} cannot be reached. Set OPENAI_BASE_URL and OPENAI_MODEL to use a server of yours.`,
      { cause },
    );
  });
  const answer = `${HUB} answered ${response.status} for ${file}.`;
  if ([401, 403, 404].includes(response.status)) throw new Refused(answer);
  if (!response.ok) throw new Error(`${answer} Try again later.`);
  console.log(`Downloading ${repository}/${file} to ${CACHE}`);
  await pipeline(response.body, createWriteStream(destination)).catch((cause) => {
    throw new Error(`The download of ${file} broke off (${cause.message}). Try again.`, { cause });
  });
}
