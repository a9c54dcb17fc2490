import { DocsContainer, type DocsContainerProps } from "@storybook/addon-docs/blocks";
import { useEffect, useSyncExternalStore, type PropsWithChildren } from "react";
import { GLOBALS_UPDATED, SET_GLOBALS } from "storybook/internal/core-events";
import { addons } from "storybook/preview-api";
import { themes } from "storybook/theming";

function watchGlobals(listener: () => void) {
  addons.getChannel().on(GLOBALS_UPDATED, listener);
  return () => addons.getChannel().off(GLOBALS_UPDATED, listener);
}

function chosenTheme(): "light" | "dark" {
  const channel = addons.getChannel();
  const [event] = channel.last(GLOBALS_UPDATED) ?? channel.last(SET_GLOBALS) ?? [];
  return event?.globals.theme === "dark" ? "dark" : "light";
}

/** Makes the text and tables of a docs page follow the toolbar's switch, as its stories do. */
export function ThemedContainer(props: PropsWithChildren<DocsContainerProps>) {
  const theme = useSyncExternalStore(watchGlobals, chosenTheme);
  useEffect(() => {
    document.documentElement.dataset.theme = theme;
  }, [theme]);
  return <DocsContainer {...props} theme={themes[theme]} />;
}
