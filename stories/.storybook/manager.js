import { GLOBALS_UPDATED } from "storybook/internal/core-events";
import { addons } from "storybook/manager-api";
import { create } from "storybook/theming";

const themeOf = (base) => create({ base, brandTitle: "askback" });

addons.setConfig({ theme: themeOf("light") });

// Storybook's own frame follows the toolbar's switch, as the stories do.
addons.register("askback/theme", (api) => {
  api.on(GLOBALS_UPDATED, ({ globals }) => api.setOptions({ theme: themeOf(globals.theme) }));
});
