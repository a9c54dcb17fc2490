import { afterEach as checkAccessibility } from "@storybook/addon-a11y/preview";
import type { Preview } from "@storybook/react-vite";
import "askback/styles.css";
import { expect, waitFor } from "storybook/test";
import { SettingsContext } from "../../packages/react/src/lib/settings";
import { BadValueNotice } from "../src/docs/BadValueNotice";
import { DocsPage } from "../src/docs/DocsPage";
import { snippetOf } from "../src/docs/page";
import { ThemedContainer } from "../src/docs/ThemedContainer";
import "./preview.css";

const underTest = import.meta.env.MODE === "test";

/**
 * Saves half a second a story; the cards' own tests cover the guard. `AskbackProvider` would also make a
 * story's cards share their drafts, so its context is set directly.
 */
const NO_INPUT_GUARD = { inputGuardMs: 0 };

/** A test has no use for the details of what passes, which take axe longer than its checks. */
const AXE_OPTIONS = underTest ? { resultTypes: ["violations"] } : {};

/** A theme changes only colours, so these are all the rules that can come out differently in the other one. */
const COLOUR_RULES = ["color-contrast", "link-in-text-block"];

const setTheme = (theme: string) => (document.documentElement.dataset.theme = theme);

export default {
  tags: ["autodocs"],
  parameters: {
    a11y: { test: "error", options: AXE_OPTIONS },
    backgrounds: { disable: true },
    controls: { expanded: true, disableSaveFromUI: true },
    docs: {
      container: ThemedContainer,
      page: DocsPage,
      source: { language: "tsx", transform: (code, story) => snippetOf(story) ?? code },
    },
    options: {
      storySort: {
        order: ["Introduction", "Panel", "Cards", "Modal", "AskbackProvider", "Hooks", "Recipes", "Theming"],
      },
    },
  },
  globalTypes: {
    theme: { toolbar: { icon: "mirror", items: ["light", "dark"], dynamicTitle: true } },
  },
  initialGlobals: { theme: "light" },
  decorators: [
    (Story, { globals, args }) => {
      setTheme(globals.theme);
      // Under test, an error must fail the story, so nothing catches it.
      if (underTest)
        return (
          <SettingsContext value={NO_INPUT_GUARD}>
            <Story />
          </SettingsContext>
        );
      return (
        <BadValueNotice args={args}>
          <Story />
        </BadValueNotice>
      );
    },
  ],
  // The addon checks each story in its own theme after this. Under test, the other theme is checked first.
  async afterEach(context) {
    if (!underTest) return;
    // axe skips the contrast of anything disabled or still fading in.
    await waitFor(() => expect(document.querySelector("fieldset[aria-disabled]")).toBeNull(), {
      timeout: 30_000,
    });
    for (const animation of document.getAnimations()) {
      if (animation.effect?.getTiming().iterations !== Infinity) animation.finish();
    }
    setTheme(context.globals.theme === "dark" ? "light" : "dark");
    const a11y = { ...context.parameters.a11y, options: { ...AXE_OPTIONS, runOnly: COLOUR_RULES } };
    try {
      await checkAccessibility({ ...context, parameters: { ...context.parameters, a11y } });
    } finally {
      setTheme(context.globals.theme);
    }
  },
} satisfies Preview;
