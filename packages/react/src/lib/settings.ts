import { createContext, useContext, useMemo } from "react";
import type { Labels } from "../labels/types";
import { useHydrated } from "./hydrated";

export interface Settings {
  /** Replaces any of the English strings. `askback/locales` has whole sets. @default English */
  labels?: Labels;
  /** Formats dates and numbers, and reads typed numbers. @default the browser's */
  locale?: string;
  /** Set it when it differs from the page's, so that the modal follows too. @default inherited */
  dir?: "ltr" | "rtl";
  /** How long a card ignores input after it appears or moves under the pointer. @default 500 */
  inputGuardMs?: number;
  /** Whether the questions of one step share a card. With `false`, each has its own. @default true */
  batches?: boolean;
}

export const SettingsContext = createContext<Settings>({});

/** True around the cards of a paused chat, whose deadlines run all the same. */
export const ChatPaused = createContext(false);

export const useSettings = () => useContext(SettingsContext);

/** The given defaults, with the app's strings laid over them. */
export function useLabels<T extends object>(defaults: T): T {
  const { labels } = useSettings();
  return useMemo(() => ({ ...defaults, ...withoutUndefined(labels) }), [defaults, labels]);
}

/** A server does not know the browser's locale, so both use English until the page is hydrated. */
export function useLocale(): string | undefined {
  const hydrated = useHydrated();
  return useSettings().locale ?? (hydrated ? undefined : "en");
}

/** What every root and portal carries. Page-driving agents must not see, or click, their own questions. */
export function useRootProps() {
  return { dir: useSettings().dir, "data-page-agent-ignore": "true" };
}

export function withoutUndefined<T extends object>(value: T | undefined): Partial<T> {
  return Object.fromEntries(Object.entries(value ?? {}).filter(([, v]) => v !== undefined)) as Partial<T>;
}
