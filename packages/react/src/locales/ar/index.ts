import type { Labels } from "../../labels/types";
import { approval } from "./approval";
import { attention } from "./attention";
import { batch } from "./batch";
import { cards } from "./cards";
import { choices } from "./choices";
import { diff } from "./diff";
import { forms } from "./forms";
import { inbox } from "./inbox";
import { modal } from "./modal";
import { panel } from "./panel";
import { people } from "./people";
import { review } from "./review";
import { unknownKind } from "./unknown-kind";

/** Every label in Arabic, for `<AskbackProvider labels={ar} locale="ar">`. Set `dir="rtl"` on the page. */
export const ar: Required<Labels> = {
  ...cards,
  ...forms,
  ...choices,
  ...diff,
  ...unknownKind,
  ...batch,
  ...approval,
  ...people,
  ...review,
  ...modal,
  ...attention,
  ...inbox,
  ...panel,
};
