import { fileOf, prepareModel } from "./models.js";
import { freePort, requireProgram, startServer } from "./programs.js";

/** Serves a small model on loopback until this process ends. Gives the variables that name it. */
export async function serveLocalModel({ contextTokens = 8192 } = {}) {
  requireProgram("llama-server", "to serve a model");
  const model = await prepareModel();
  const port = await freePort();
  const origin = `http://127.0.0.1:${port}`;
  const args = [
    ...["--model", fileOf(model), "--alias", model.name],
    ...["--host", "127.0.0.1", "--port", String(port)],
    ...["--jinja", "--ctx-size", String(contextTokens), "--parallel", "1", "--temp", "0"],
    ...model.serverOptions,
  ];
  await startServer("llama-server", args, { readyUrl: `${origin}/health` });
  return { OPENAI_BASE_URL: `${origin}/v1`, OPENAI_MODEL: model.name, OPENAI_API_KEY: "none" };
}
