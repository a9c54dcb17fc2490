const warned = new Set<string>();

/** Models and tools may be made anew for each run, and should not fill the log. */
export function warnOnce(message: string): void {
  if (warned.has(message)) return;
  warned.add(message);
  console.warn(`askback: ${message}`);
}
