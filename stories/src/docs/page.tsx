import * as kit from "askback/react";
import api from "virtual:api";

interface Member {
  name: string;
  required: boolean;
  type: { summary: string; detail?: string };
  description: string;
  defaultValue?: string;
}

/** A control's type, or its whole entry in `argTypes`. */
type Control = string | { control: unknown; options?: unknown[] };

/** The name under which `askback/react` exports it. */
export const nameOf = (exported: unknown) => Object.keys(kit).find((name) => kit[name] === exported);

/** Storybook's rows for these members. Only those named in `controls` can be edited. */
export const rowsOf = (members: Member[], controls: Record<string, Control> = {}) =>
  Object.fromEntries(
    members.map(({ name, required, type, description, defaultValue }) => {
      const control = controls[name] ?? false;
      const row = {
        name,
        description,
        type: { name: "other", value: type.summary, required },
        table: { type, defaultValue: defaultValue && { summary: defaultValue } },
        ...(typeof control === "object" ? control : { control }),
      };
      return [name, row];
    }),
  );

interface PageOptions {
  controls: Record<string, Control>;
  /** Writes "Show code" from a story's args, which are the component's props. */
  snippet(args, parameters): string;
}

// Not kept in a meta's `parameters`: Storybook replaces spread ones when the meta has a doc comment.
const snippets = new Map<unknown, PageOptions["snippet"]>();

/** Spread into a meta, it makes the file the page of this component. */
export function page(component: unknown, { controls, snippet }: PageOptions) {
  snippets.set(component, snippet);
  return { component, argTypes: rowsOf(api[nameOf(component)].inputs, controls) };
}

/** Spread into a meta, it makes the file the page of this hook. */
export const hookPage = (hook: unknown) => ({ component: hook });

/** "Show code" for a story on a component's page. */
export const snippetOf = ({ component, args, parameters }) => snippets.get(component)?.(args, parameters);

/** For a story that takes no args, such as one that draws a file in `examples/` and shows that file's text. */
export const withCode = (code: string) => ({
  parameters: { controls: { disable: true }, docs: { source: { code } } },
});
