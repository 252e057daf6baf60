export type { Access, AgentEvent, AgentToolServer, AgentUsage, InvokeOptions } from './strategy.js';
export { AgentStrategy } from './strategy.js';
