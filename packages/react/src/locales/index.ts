// A model wrote these translations, and no native speaker has checked them.
export { ar } from "./ar";
export { de } from "./de";
