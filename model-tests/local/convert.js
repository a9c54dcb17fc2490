import { execFile } from "node:child_process";
import { rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { freePort, startServer } from "./programs.js";

/**
 * Turns a folder of safetensors into an 8-bit GGUF file, with an Ollama of its own that leaves yours alone.
 * Ollama only converts, because it ignores `tool_choice`; llama.cpp's converter would need Python.
 */
export async function convertToGguf(folder, destination) {
  console.log("Converting it with Ollama.");
  const host = `127.0.0.1:${await freePort()}`;
  const env = { ...process.env, HOME: folder, OLLAMA_HOST: host, OLLAMA_MODELS: join(folder, "ollama") };
  const ollama = (...args) => promisify(execFile)("ollama", args, { cwd: folder, env });

  await writeFile(join(folder, "Modelfile"), "FROM .\n");
  const stop = await startServer("ollama", ["serve"], { readyUrl: `http://${host}`, env });
  try {
    await ollama("create", "converted", "--quantize", "q8_0");
    const { stdout } = await ollama("show", "converted", "--modelfile");
    const [, weights] = /^FROM (.+)$/m.exec(stdout);
    await rename(weights, destination);
  } finally {
    stop();
  }
}
