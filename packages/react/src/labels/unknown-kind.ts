export const unknownKindLabels = {
  unknownKind: "This page cannot show this kind of question. Reload it, or ask for the app to be updated.",
};

export type UnknownKindLabels = typeof unknownKindLabels;
