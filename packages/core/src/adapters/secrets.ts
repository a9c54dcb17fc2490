import { isRecord } from "../json";

/**
 * Why a form may not be shown, if it asks for a secret. A secret reaches only the app's own code, and the answer
 * to an adapter's question goes to someone else's server or model.
 */
export function secretRefusal(formSchema: unknown): string | undefined {
  if (!isRecord(formSchema) || !isRecord(formSchema.properties)) return undefined;
  const name = Object.entries(formSchema.properties).find(([, field]) => isPassword(field))?.[0];
  if (name === undefined) return undefined;
  return (
    `The form was not shown, because its field ${JSON.stringify(name)} asks for a password or another secret. ` +
    "Send the user to a page where they can enter it instead."
  );
}

function isPassword(field: unknown): boolean {
  if (!isRecord(field)) return false;
  // A field that may be null is often written as a choice between two schemas.
  const alternatives = [field.anyOf, field.oneOf].flat();
  return field.format === "password" || alternatives.some(isPassword);
}
