// What the translations in locales/ have in common.

/** Whether askback wrote it, and not the app. */
export const isOwnCheckpointText = (text: string) => /^The agent has .+\. Continue\?$/.test(text);

/** A day, or a moment as the device's clock shows it. */
export function dateText(iso: string, locale: string): string {
  const time = iso.includes("T") ? ({ timeStyle: "short" } as const) : { timeZone: "UTC" };
  return new Date(iso).toLocaleString(locale, { dateStyle: "medium", ...time });
}
