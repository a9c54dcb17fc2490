import { createRequire } from "node:module";

const require = createRequire(import.meta.url);

/** The first release's own code. See README.md. */
export const firstRelease = {
  ...require("./fixtures/client.bundle"),
  ...require("./fixtures/stores.bundle"),
};
