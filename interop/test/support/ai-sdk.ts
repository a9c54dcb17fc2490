import { createAnthropic } from "@ai-sdk/anthropic";
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { createOpenAI } from "@ai-sdk/openai";
import * as ai7 from "ai";
import * as ai6 from "ai6";
import { createAnthropic as createAnthropic3 } from "anthropic3";
import { createGoogleGenerativeAI as createGoogle3 } from "google3";
import { createOpenAI as createOpenAI3 } from "openai3";
import { onTestFinished } from "vitest";
import { fakeProvider } from "../../../packages/core/test/support/fake-provider";

/** It has no known prefix, and no run so long that its look alone would hide it. */
export const API_KEY = "Zq7xW2mK9vB4/nR8tL3p+D6hJ1";

function providersOf(version, ai, anthropic, google, openai) {
  const row = (api, create, pick) => ({
    version,
    ai,
    api,
    create: (url, options = {}) => create({ baseURL: url, apiKey: API_KEY, ...options }),
    /** The real provider's model, pointed at a fake provider's `url`. */
    model(url, options = {}) {
      return pick(this.create(url, options));
    },
  });
  return [
    row("anthropic", anthropic, (provider) => provider("claude-sonnet-4-5")),
    row("google", google, (provider) => provider("gemini-3-pro-preview")),
    row("responses", openai, (provider) => provider.responses("gpt-5")),
    row("chat", openai, (provider) => provider.chat("gpt-4o")),
  ];
}

/** Each real provider package, for each version of the AI SDK. */
export const PROVIDERS = [
  ...providersOf(6, ai6, createAnthropic3, createGoogle3, createOpenAI3),
  ...providersOf(7, ai7, createAnthropic, createGoogleGenerativeAI, createOpenAI),
];

/** A fake provider that closes with the test. */
export async function serve(script) {
  const provider = await fakeProvider(script, { bareItems: true });
  onTestFinished(provider.close);
  return provider;
}
