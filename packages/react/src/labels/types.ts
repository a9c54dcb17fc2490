import type { ApprovalLabels } from "./approval";
import type { AttentionLabels } from "./attention";
import type { BatchLabels } from "./batch";
import type { CardLabels } from "./cards";
import type { ChoiceLabels } from "./choices";
import type { DiffLabels } from "./diff";
import type { FormLabels } from "./forms";
import type { InboxLabels } from "./inbox";
import type { ModalLabels } from "./modal";
import type { PanelLabels } from "./panel";
import type { PeopleLabels } from "./people";
import type { ReviewLabels } from "./review";
import type { UnknownKindLabels } from "./unknown-kind";

/**
 * Every displayed string. Each is optional, so a translation still compiles when a release adds one.
 * The defaults are split by file, so a bundle carries only those that it shows.
 */
export type Labels = Partial<
  CardLabels &
    FormLabels &
    ChoiceLabels &
    DiffLabels &
    UnknownKindLabels &
    BatchLabels &
    ApprovalLabels &
    PeopleLabels &
    ReviewLabels &
    ModalLabels &
    PanelLabels &
    InboxLabels &
    AttentionLabels
>;
