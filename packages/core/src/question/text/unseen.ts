/** A class for a `u` pattern: characters that draw nothing or reorder their neighbours, so that an input could read as another. */
export const UNSEEN = String.raw`[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}\u2800]`;
