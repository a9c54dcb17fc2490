import * as z from "zod";
import type { JsonObject } from "../json";
import type { Schema } from "./schema";

/** A module of its own, so that zod is loaded only when an edit has to be checked this way. */
export function fromJsonSchema(schema: JsonObject): Schema | undefined {
  try {
    return z.fromJSONSchema(schema, { defaultTarget: "draft-7" });
  } catch {
    // The tool's own schema still checks the edit before the call starts.
    return undefined;
  }
}
