// What most questions never need: forms, long or previewed choices, diffs, batches and other people. They are one
// download, since each further one splits the code that they share with the cards, and makes the first load larger.
export { BatchCard } from "./batch/BatchCard";
export { readEdit } from "./cards/approval-edit";
export { ApprovalEditor } from "./cards/ApprovalEditor";
export { DiffView } from "./cards/DiffView";
export { formParts } from "./cards/form-parts";
export { RichChoices } from "./cards/RichChoices";
export { decidersOf } from "./people/names";
export { Requester } from "./people/Requester";
export { Standing, StandingNews } from "./people/Standing";
