/** A refused connection to a host with several addresses has a code and no message. */
function reasonOf(error: unknown) {
  if (!(error instanceof Error)) return String(error);
  return error.message || ("code" in error ? String(error.code) : error.name);
}

export const missingPeer = (store: string, name: string, cause: unknown) =>
  new Error(
    `${store} needs the "${name}" package and could not load it, so no chat can be read or saved. ` +
      `Run: npm install ${name} (${reasonOf(cause).split("\n")[0]})`,
    { cause },
  );

export const cannotOpen = (place: string, remedy: string, cause: unknown) =>
  new Error(`${place} could not be opened, so no chat can be read or saved. ${remedy} (${reasonOf(cause)})`, {
    cause,
  });

/** The code of a database driver's error, or "". */
export const codeOf = (error: unknown) =>
  error instanceof Error && "code" in error ? String(error.code) : "";

/** For a write that fails because of what it holds, so that trying it again is of no use. */
export const unstorable = (cause: unknown) =>
  Object.assign(new Error(`This cannot be stored: ${reasonOf(cause)}`, { cause }), { permanent: true });

/** For a read that met an event which is not as it was written. */
export const damagedLog = () =>
  Object.assign(
    new Error("An event in this chat's log is damaged. Restore the chat from a backup, or delete it."),
    { damaged: true },
  );

/** Also true for an error that has a `damagedLog` as its cause. */
export const isDamagedLog = (error: unknown): boolean =>
  error instanceof Error && ("damaged" in error || isDamagedLog(error.cause));
