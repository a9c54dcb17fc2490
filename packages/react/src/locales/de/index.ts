import type { Labels } from "../../labels/types";
import { approval } from "./approval";
import { attention } from "./attention";
import { cards } from "./cards";
import { inbox } from "./inbox";
import { modal } from "./modal";
import { panel } from "./panel";
import { review } from "./review";

/** Every label in German, for `<AskbackProvider labels={de} locale="de">`. */
export const de: Required<Labels> = {
  ...cards,
  ...approval,
  ...review,
  ...modal,
  ...attention,
  ...inbox,
  ...panel,
};
