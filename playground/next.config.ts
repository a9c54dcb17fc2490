import type { NextConfig } from "next";

export default {
  // Without these two, `next dev` writes a file of its own into the tree.
  agentRules: false,
  experimental: { agentUpgrade: false },
  devIndicators: false,
  reactStrictMode: true,
  allowedDevOrigins: ["127.0.0.1"],
  serverExternalPackages: ["libsql", "@openai/agents"],
} satisfies NextConfig;
