const DAY = /^\d{4}-\d\d-\d\d$/;
const DATE_TIME = /^\d{4}-\d\d-\d\dT([01]\d|2[0-3])(:[0-5]\d){2}(\.\d+)?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$/;

/** A day of the calendar, written like `2027-04-03`. */
export function isDay(text: string): boolean {
  // `Date` rolls 30 February over into March, so the day must come back as it went in.
  return DAY.test(text) && new Date(text).getUTCDate() === Number(text.slice(8));
}

/** A moment with its offset, written like `2027-04-03T09:00:00Z`. */
export function isDateTime(text: string): boolean {
  return DATE_TIME.test(text) && isDay(text.slice(0, 10));
}

/** Whether this runtime knows the name as a time zone. */
export function isTimeZone(name: unknown): name is string {
  if (typeof name !== "string") return false;
  try {
    new Intl.DateTimeFormat("en", { timeZone: name });
    return true;
  } catch {
    return false;
  }
}

/** What a clock in that zone shows at that moment, like `2027-04-03 00:30:00`. */
export function localTime(dateTime: string, timeZone: string): string {
  // Swedish writes dates in the order of ISO 8601.
  return new Date(dateTime).toLocaleString("sv-SE", { timeZone });
}

/** Negative before the bound, positive after it. A bound that is a day covers all of that day in `timeZone`. */
export function compareDates(value: string, bound: string, timeZone?: string): number {
  if (!isDay(bound)) return Date.parse(value) - Date.parse(bound);
  const local = timeZone && !isDay(value) ? localTime(value, timeZone) : value;
  return Date.parse(local.slice(0, 10)) - Date.parse(bound);
}
