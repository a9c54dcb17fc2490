import { tool, type Json, type ToolItem } from "askback";
import type { ToolItemOf } from "askback/react";
import { expectTypeOf } from "vitest";
import * as z from "zod";

export const listOrders = tool({
  description: "",
  input: z.object({ limit: z.number().default(10) }),
  execute: async ({ limit }) => [{ id: limit, due: new Date(0) }],
});

// A tool's item has its input and output as they are in JSON, and only in the states that have them.
declare const item: ToolItem;
const call = item as ToolItemOf<typeof listOrders>;
if (call.status === "done") expectTypeOf(call.output).toEqualTypeOf<{ id: number; due: string }[]>();
if (call.status === "running") expectTypeOf(call.input).toEqualTypeOf<{ limit: number }>();
if (call.status === "failed") expectTypeOf(call.output).toEqualTypeOf<undefined>();
if (call.status === "skipped") expectTypeOf(call.input).toExtend<Json>();
