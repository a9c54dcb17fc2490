export { aiSdkModel, type AiSdkModelSettings } from "./model";
export { aiSdkTools, type AiSdkToolsOptions } from "./tools";
export { askUserTool } from "./ask-user-tool";
