import {
  Controls,
  Description,
  Heading,
  Markdown,
  Primary,
  PureArgsTable,
  Stories,
  Title,
  useOf,
} from "@storybook/addon-docs/blocks";
import api from "virtual:api";
import { rowsOf } from "./page";

function Table({ title, members }) {
  if (members.length === 0) return null;
  return (
    <>
      <Heading>{title}</Heading>
      <PureArgsTable rows={rowsOf(members)} />
    </>
  );
}

/** A component's page has its props with controls, and a hook's has its options and its result. */
export function DocsPage() {
  const { parameters, argTypes } = useOf("meta", ["meta"]).preparedMeta;
  const { exportName } = parameters;
  const entry = api[exportName];
  const isHook = exportName?.startsWith("use");
  return (
    <>
      <Title />
      {entry && <Markdown>{entry.description}</Markdown>}
      <Description />
      <Description of="story" />
      <Primary />
      {isHook && <Table title="Options" members={entry.inputs} />}
      {isHook && (
        <Table title="Result" members={entry.result.map((member) => ({ ...member, required: false }))} />
      )}
      {entry && !isHook && <Heading>Props</Heading>}
      {Object.keys(argTypes).length > 0 && <Controls />}
      {entry?.takesElementProps && (
        <Markdown>Its `ref`, `className` and any other props go to its root element.</Markdown>
      )}
      <Stories includePrimary={false} />
    </>
  );
}
