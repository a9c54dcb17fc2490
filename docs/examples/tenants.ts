import * as z from "zod";
import { tool, type User } from "askback";

/** Who is signed in, as your app knows them. */
export interface Member {
  tenantId: string;
  userId: string;
  name: string;
  roles: string[];
}

/** Encoded, so that the tenant "a/b" with "c" is not the tenant "a" with "b/c". */
export const inTenant = (tenantId: string, name: string) => `${encodeURIComponent(tenantId)}/${name}`;

/** What `authorize` returns. */
export function toUser({ tenantId, userId, name, roles }: Member): User {
  return {
    id: inTenant(tenantId, userId),
    name,
    groups: roles.map((role) => inTenant(tenantId, role)),
    context: { tenantId },
  };
}

const Context = z.object({ tenantId: z.string() });

export function refundTool(pay: (tenantId: string, amount: number) => string) {
  return tool({
    description: "Refund an order",
    input: z.object({ amount: z.number() }),
    // The tenant comes from `authorize`, never from the model. Without one the rule throws, which refuses the call.
    needsApproval: (_input, { context }) => ({
      assignee: { group: inTenant(Context.parse(context).tenantId, "managers") },
      selfApproval: false,
    }),
    execute: ({ amount }, { context }) => pay(Context.parse(context).tenantId, amount),
  });
}
