// Runs before each test file. Files share a process, so this undoes what the one before may have left.
import { vi } from "vitest";

vi.useRealTimers();
vi.restoreAllMocks();
vi.unstubAllEnvs();
vi.unstubAllGlobals();
// Our own modules start afresh. Those in node_modules stay loaded.
vi.resetModules();
