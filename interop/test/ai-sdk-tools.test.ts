// The unit tests run these with AI SDK 6. Here, "ai" is version 7.
import "../../packages/core/test/models/ai-sdk-tools.test";
