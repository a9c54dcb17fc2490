import { secretFieldsOf } from "../question/secrets";
import type { FormSchema } from "../question/types";

/**
 * Why a form may not be shown, if it asks for a secret. A secret reaches only the app's own code, and the answer
 * to an adapter's question goes to someone else's server or model.
 */
export function secretRefusal(schema: FormSchema): string | undefined {
  const [name] = secretFieldsOf({ kind: "form", text: "", schema });
  if (name === undefined) return undefined;
  return (
    `The form was not shown, because its field ${JSON.stringify(name)} asks for a password or another secret. ` +
    "Send the user to a page where they can enter it instead."
  );
}
