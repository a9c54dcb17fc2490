import {
  Canvas,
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
import { nameOf, rowsOf } from "./page";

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
  const exportName = nameOf(useOf("meta", ["meta"]).preparedMeta.component);
  const entry = api[exportName];
  const isHook = exportName?.startsWith("use");
  return (
    <>
      <Title />
      {entry && <Markdown>{entry.description}</Markdown>}
      <Description />
      <Description of="story" />
      {isHook ? <Canvas sourceState="shown" /> : <Primary />}
      {isHook && <Table title="Options" members={entry.inputs} />}
      {isHook && (
        <Table title="Result" members={entry.result.map((member) => ({ ...member, required: false }))} />
      )}
      {entry && !isHook && <Heading>Props</Heading>}
      {!isHook && <Controls />}
      {entry?.takesElementProps && (
        <Markdown>Its `ref`, `className` and any other props go to its root element.</Markdown>
      )}
      <Stories includePrimary={false} />
    </>
  );
}
