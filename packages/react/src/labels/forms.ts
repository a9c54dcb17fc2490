export const formLabels = {
  choose: "Choose…",
  required: "required",
  yes: "Yes",
  no: "No",
  secretHint: "Only the app gets this. The AI model never sees it.",
};

export type FormLabels = typeof formLabels;
