"use client";
import { useMemo, type ReactNode } from "react";
import { useLiveRegion } from "../lib/announce";
import { DraftScope } from "../lib/drafts";
import { SettingsContext, useSettings, withoutUndefined, type Settings } from "../lib/settings";

export interface AskbackProviderProps extends Settings {
  /** The part of the app that the settings hold for. */
  children?: ReactNode;
}

/** Optional. Sets the language of everything inside it, and keeps drafts for as long as it is mounted. */
export function AskbackProvider({
  labels,
  locale,
  dir,
  inputGuardMs,
  batches,
  children,
}: AskbackProviderProps) {
  const outer = useSettings();
  const settings = useMemo(
    () => ({
      ...outer,
      ...withoutUndefined({ locale: locale && checked(locale), dir, inputGuardMs, batches }),
      labels: { ...outer.labels, ...withoutUndefined(labels) },
    }),
    [outer, labels, locale, dir, inputGuardMs, batches],
  );
  useLiveRegion();
  return (
    <SettingsContext.Provider value={settings}>
      <DraftScope>{children}</DraftScope>
    </SettingsContext.Provider>
  );
}

/** Fails where the mistake is, rather than later in whichever card first formats a number. */
function checked(locale: string): string | undefined {
  try {
    return Intl.getCanonicalLocales(locale.replaceAll("_", "-"))[0];
  } catch {
    throw new RangeError(
      `askback: "${locale}" is not a locale, so dates and numbers cannot be formatted. Pass a tag such as "de" or "pt-BR".`,
    );
  }
}
