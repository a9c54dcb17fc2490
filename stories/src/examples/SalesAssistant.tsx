"use client";
import { createChat, defineAgent, tool, type ToolItem } from "askback";
import { Composer, Transcript, useAgent, type ToolItemOf } from "askback/react";
import { scriptedModel } from "askback/testing";
import { useEffect } from "react";
import * as z from "zod";

export function SalesAssistant() {
  const chat = useAgent({ chat: localChat });
  const { send } = chat;
  // With an id, the message is sent once however often this runs.
  useEffect(() => void send("How are sales?", { id: "opening" }), [send]);

  return (
    <section className="shop" aria-label="Sales assistant">
      <style>{css}</style>
      <div className="shop-header">
        Sales assistant <small>Scripted model</small>
      </div>
      <Transcript chat={chat} renderTool={renderTool} />
      <Composer chat={chat} placeholder="Ask about sales" />
    </section>
  );
}

function renderTool(item: ToolItem) {
  if (item.name === "weekly_sales") {
    const call = item as ToolItemOf<typeof weeklySales>;
    if (call.status === "done") return <SalesChart weeks={call.output} />;
  }
  if (item.name === "late_orders") {
    const call = item as ToolItemOf<typeof lateOrders>;
    if (call.status === "done") return <OrderTable orders={call.output} />;
  }
  // A call that still runs, or that failed, keeps the standard line.
  return undefined;
}

function SalesChart({ weeks }: { weeks: { week: string; orders: number }[] }) {
  const most = Math.max(1, ...weeks.map(({ orders }) => orders));
  return (
    <figure className="shop-card">
      <figcaption>Orders a week</figcaption>
      <ol className="shop-chart">
        {weeks.map(({ week, orders }) => (
          <li key={week}>
            <b>{orders}</b>
            <span style={{ height: (orders / most) * 72 }} />
            {week}
          </li>
        ))}
      </ol>
    </figure>
  );
}

function OrderTable({ orders }: { orders: { id: string; customer: string; days: number }[] }) {
  return (
    <div className="shop-card">
      <table>
        <caption>Late orders</caption>
        <thead>
          <tr>
            <th>Order</th>
            <th>Customer</th>
            <th>Days late</th>
          </tr>
        </thead>
        <tbody>
          {orders.map(({ id, customer, days }) => (
            <tr key={id}>
              <td>{id}</td>
              <td>{customer}</td>
              <td>{days}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

// The app's design system. askback's parts follow it through the tokens in the first rule.
const css = `
.shop {
  --brand: color-mix(in srgb, #0d9488 72%, CanvasText);
  --askback-accent: var(--brand);
  --askback-subtle: color-mix(in srgb, #0d9488 9%, Canvas);
  --askback-border: color-mix(in srgb, #0d9488 28%, Canvas);
  --askback-radius: 6px;
  --askback-radius-inner: 4px;
  --askback-shadow: none;
  display: flex; flex-direction: column; max-width: 34rem; height: 42rem; overflow: hidden;
  border: 1px solid var(--askback-border); border-radius: 6px;
}
.shop-header { display: flex; justify-content: space-between; align-items: baseline; padding: 14px 16px;
  font: 1.15rem Georgia, serif; color: Canvas; background: var(--brand) }
.shop-header small { font: 12px system-ui }
.shop-card { margin: 0; padding: 12px 14px; border: 1px solid var(--askback-border); border-radius: 6px }
.shop-card :is(caption, figcaption) { padding-bottom: 8px; font: 1rem Georgia, serif; text-align: start }
.shop-card table { width: 100%; border-collapse: collapse; font-size: 14px }
.shop-card :is(th, td) { padding: 6px 0; text-align: start; border-top: 1px solid var(--askback-border) }
.shop-card :is(th, td):last-child { text-align: end }
.shop-chart { display: flex; gap: 10px; align-items: end; margin: 0; padding: 0; font-size: 12px }
.shop-chart li { display: grid; flex: 1; gap: 4px; text-align: center }
.shop-chart span { background: var(--brand); border-radius: 3px 3px 0 0 }
`;

// In an app the rest is on the server: import the tools with `import type`, and give `useAgent` your `api`.
const weeklySales = tool({
  title: "Count the orders",
  description: "Counts the orders of each recent week.",
  input: z.object({}),
  execute: () => [42, 55, 48, 67, 74, 91].map((orders, index) => ({ week: `Week ${index + 1}`, orders })),
});

const lateOrders = tool({
  title: "Find late orders",
  description: "Lists the orders that are late.",
  input: z.object({}),
  execute: () => [
    { id: "A-1042", customer: "Harbour Books", days: 3 },
    { id: "A-1057", customer: "Meadow Coffee", days: 1 },
  ],
});

const model = scriptedModel(({ messages }) => {
  if (messages.length === 1) return { toolCalls: [{ name: "weekly_sales" }, { name: "late_orders" }] };
  if (messages.at(-1)?.role === "tool")
    return { text: "Orders have **doubled** in six weeks. Two are late." };
  return { text: "I am a scripted model, and know only the first question." };
});

const localChat = createChat({
  agent: defineAgent({
    name: "sales",
    title: "Sales assistant",
    instructions: "Answer questions about sales.",
    model,
    tools: { weekly_sales: weeklySales, late_orders: lateOrders },
  }),
});
