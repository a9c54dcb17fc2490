import { mergeConfig } from "vite";
import { sourceAliases } from "../../scripts/source-aliases.js";
import { apiPlugin } from "./read-api.js";

export default {
  framework: "@storybook/react-vite",
  stories: ["../src/**/*.mdx", "../src/**/*.stories.tsx"],
  addons: ["@storybook/addon-docs", "@storybook/addon-a11y", "@storybook/addon-vitest"],
  core: { disableTelemetry: true, disableWhatsNewNotifications: true },
  // read-api.js reads the props, and the hooks too.
  typescript: { reactDocgen: false },
  viteFinal: (config) =>
    mergeConfig(config, {
      plugins: [apiPlugin()],
      resolve: { alias: sourceAliases },
      oxc: { jsx: { runtime: "automatic" } },
      // Found late, a dependency makes Vite reload the page in the middle of a test.
      optimizeDeps: {
        include: [
          "diff",
          "eventsource-parser",
          "marked",
          "zod",
          "zustand/vanilla",
          "react-dom",
          "react/jsx-dev-runtime",
          "@storybook/addon-a11y/preview",
          "@storybook/addon-docs/blocks",
          "storybook/theming",
        ],
      },
    }),
};
