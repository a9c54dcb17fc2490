import type { NextConfig } from "next";

export default {
  // Without these two, `next dev` writes a file of its own into the tree.
  agentRules: false,
  experimental: {
    agentUpgrade: false,
    // Turbo already keeps a build that is up to date.
    turbopackFileSystemCacheForBuild: false,
    // Most of a build's maps would be of libraries, and they are slow to write.
    turbopackSourceMaps: process.env.NODE_ENV === "development",
  },
  devIndicators: false,
  reactStrictMode: true,
  allowedDevOrigins: ["127.0.0.1"],
  serverExternalPackages: ["libsql", "@openai/agents"],
} satisfies NextConfig;
