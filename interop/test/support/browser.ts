import { once } from "node:events";
import { createServer } from "node:http";
import { resolve } from "node:path";
import { build } from "esbuild";
import { chromium } from "playwright";
import { launchOptions } from "../../../scripts/chromium.js";

const root = resolve(import.meta.dirname, "../../..");
const HTML = `<!doctype html><html lang="en"><title>Shop</title><link rel="stylesheet" href="/page.css">
<button id="buy" onclick="this.textContent = 'Bought'">Buy now</button><main></main>
<script type="module" src="/page.js"></script>`;

/** Serves one of test/pages to Chromium. `api` gets the requests under /api. */
export async function startBrowser(name: string, api?) {
  const { outputFiles } = await build({
    entryPoints: { page: resolve(import.meta.dirname, "../pages", name) },
    absWorkingDir: root,
    alias: {
      "askback/styles.css": resolve(root, "packages/react/src/styles/index.css"),
      // This folder has a React of its own, as a peer. An alias is looked up from the root, so the page gets one copy.
      react: "react",
    },
    tsconfig: resolve(root, "tsconfig.json"),
    bundle: true,
    format: "esm",
    outdir: "/",
    write: false,
  });
  const server = createServer((request, response) => {
    if (request.url.startsWith("/api")) return api(request, response);
    const file = outputFiles.find(({ path }) => request.url !== "/" && path.endsWith(request.url.slice(1)));
    const type = !file ? "html" : file.path.endsWith(".js") ? "javascript" : "css";
    response.writeHead(200, { "content-type": `text/${type}; charset=utf-8` }).end(file?.text ?? HTML);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const browser = await chromium.launch(launchOptions());
  const origin = `http://127.0.0.1:${server.address().port}`;
  return {
    origin,
    async open(path = "/") {
      const page = await browser.newPage({ viewport: { width: 640, height: 480 } });
      page.setDefaultTimeout(60_000);
      await page.goto(origin + path);
      return page;
    },
    async close() {
      await browser.close();
      server.closeAllConnections();
      server.close();
    },
  };
}
