export { aiSdkModel, type AiSdkModelSettings } from "./model";
export { aiSdkTools, type AiSdkToolsOptions } from "./tools";
