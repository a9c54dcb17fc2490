import type { Labels } from "../../labels/types";
import { approval } from "./approval";
import { attention } from "./attention";
import { cards } from "./cards";
import { inbox } from "./inbox";
import { modal } from "./modal";
import { panel } from "./panel";
import { review } from "./review";

/** Every label in Arabic, for `<AskbackProvider labels={ar} locale="ar">`. Set `dir="rtl"` on the page. */
export const ar: Required<Labels> = {
  ...cards,
  ...approval,
  ...review,
  ...modal,
  ...attention,
  ...inbox,
  ...panel,
};
