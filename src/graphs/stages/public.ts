export { runPipeline } from './run-pipeline.js';
export { StageError } from './stage-error.js';
export type {
  AgentExecution,
  FileChange,
  PartialRunResult,
  PipelineOptions,
  RunAgentOptions,
  RunResult,
  StageSettings,
  TimelineEvent,
  ToolCall,
  WorkflowContext,
  WorkflowFileAccessor,
  WorkflowTimelineAccessor,
  WorkflowToolAccessor,
} from './types.js';
