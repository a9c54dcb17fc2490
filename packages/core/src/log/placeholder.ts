import { SECRET_MASK } from "../question/secrets";

// In a step's stored outcome, a placeholder stands where a secret was. The app's code gets the secret back, so that a
// password such as "large" cannot change what the code decides. Everyone else reads a mask.

/** Characters for private use, which JSON leaves as they are. */
export const PLACEHOLDER = /\uE000[^\uE000\uE001]*\uE001/g;

export const placeholderFor = (name: string) => `\uE000${name}\uE001`;

export const withMasks = (text: string) => text.replace(PLACEHOLDER, SECRET_MASK);
