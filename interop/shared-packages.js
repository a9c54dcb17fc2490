/**
 * Packages that the root installs too, for askback's types. In an app there is one copy of each, so here askback's
 * source must get the tests' copy: two would not know each other's classes. For `ai`, that is also version 7.
 */
export const SHARED_PACKAGES = /^(ai$|@langchain\/|@openai\/agents)/;
