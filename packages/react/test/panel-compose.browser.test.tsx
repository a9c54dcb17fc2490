import { screen } from "@testing-library/react";
import { AgentPanel, Composer, Markdown, Transcript } from "askback/react";
import { createRef, useState } from "react";
import { describe, expect, test } from "vitest";
import { userEvent } from "vitest/browser";
import { call, chatOf, parts, reply, working } from "./support/fixed-chat";
import { show } from "./support/panel";

describe("an app's own drawing", () => {
  test("renderTool draws a call outside the fold, hides it, or leaves it", () => {
    const items = ["a", "hidden", "b", "table", "c"].map((id) => call(id));
    const own = { table: <table aria-label="Orders" />, hidden: null };
    show(<AgentPanel chat={chatOf(items)} renderTool={({ id }) => own[id]} />);
    const rows = [...parts("panel-block")[0].children];
    expect(rows.map((row) => row.dataset.askback ?? row.ariaLabel)).toEqual([
      "panel-tools",
      "Orders",
      "panel-tool",
    ]);
    expect(rows[0]).toHaveTextContent("2 steps");
  });

  test("renderMessage wraps the standard message, and renderCode replaces a block", async () => {
    const text = "```ts title\nlet a;\n```\n\n```\nplain\n```";
    show(
      <AgentPanel
        chat={chatOf([reply("1", text)])}
        renderMessage={(item, standard) => <section aria-label={item.id}>{standard}</section>}
        renderCode={({ code, language }) => (language === "ts" ? <mark>{code}</mark> : undefined)}
      />,
    );
    expect((await screen.findByText("let a;")).matches("section [data-askback=message] mark")).toBe(true);
    expect(parts("code").map((block) => block.textContent)).toEqual(["plain"]);
  });

  test("a delta calls inline functions only for what changed", async () => {
    const history = Array.from({ length: 200 }, (_, n) => [
      call(`t${n}`),
      reply(`m${n}`, "```\nold\n```"),
    ]).flat();
    const run = Array.from({ length: 100 }, (_, n) => call(`run${n}`));
    const seen = new Set();
    const panel = (items) => (
      <AgentPanel
        chat={chatOf([...history, ...run, ...items], working)}
        renderTool={({ id }) => void seen.add(id)}
        renderMessage={({ id }) => void seen.add(id)}
        renderCode={({ code }) => void seen.add(code)}
      />
    );
    const live = (tail) =>
      reply("live", `\`\`\`\nfinished\n\`\`\`\n\nOne\n\nTwo\n\n${tail}`, { state: "streaming" });
    const view = show(panel([]));
    await screen.findAllByText("old");
    const next = call("next");
    seen.clear();
    view.rerender(panel([next, live("a")]));
    expect([...seen]).toEqual(["next", "live", "finished"]);
    seen.clear();
    view.rerender(panel([next, live("a b")]));
    expect([...seen]).toEqual(["live"]);
  });

  test("an inline function sees the app's state change, also while the agent works", async () => {
    const chat = chatOf([call("a")], working);
    function App() {
      const [count, setCount] = useState(0);
      return (
        <AgentPanel
          chat={chat}
          renderTool={() => <button onClick={() => setCount(count + 1)}>{count}</button>}
        />
      );
    }
    show(<App />);
    await userEvent.click(screen.getByRole("button", { name: "0" }));
    await userEvent.click(await screen.findByRole("button", { name: "1" }));
    await screen.findByRole("button", { name: "2" });
  });

  test.each([
    ["Transcript", Transcript, { chat: chatOf([]) }],
    ["Composer", Composer, { chat: chatOf([]) }],
    ["Markdown", Markdown, { text: "Hi" }],
  ])("%s behaves like an element", (_name, Part, props) => {
    const ref = createRef();
    show(<Part {...props} ref={ref} className="mine" data-testid="root" />);
    expect(ref.current).toBe(screen.getByTestId("root"));
    expect(ref.current.className).toBe("mine");
  });
});
