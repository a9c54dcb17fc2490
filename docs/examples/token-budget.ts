import type { Model } from "askback";

/** Your own table of tokens by user and day, shared by all your servers. */
export interface TokenCounts {
  get(userId: string, day: string): Promise<number>;
  /** Add in one statement, such as `SET tokens = tokens + $1`, since a user's chats run side by side. */
  add(userId: string, day: string, tokens: number): Promise<void>;
}

export function withTokenBudget(model: Model, counts: TokenCounts, tokensPerDay: number): Model {
  return {
    async generate(request, stream) {
      const userId = stream.run?.userId ?? "";
      const day = new Date().toISOString().slice(0, 10);
      if ((await counts.get(userId, day)) >= tokensPerDay) {
        const message = "You have used today's allowance. It starts again at midnight UTC.";
        throw Object.assign(new Error(message), { code: "over_budget" });
      }

      // Charged in advance, or a user who cancels each reply would never pay.
      const estimate = Math.ceil(JSON.stringify(request).length / 4);
      await counts.add(userId, day, estimate);
      const reply = await model.generate(request, stream);
      if (reply.usage) {
        await counts.add(userId, day, reply.usage.inputTokens + reply.usage.outputTokens - estimate);
      }
      return reply;
    },
  };
}
