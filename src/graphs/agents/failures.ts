import { SurroundingsError, ToolError } from '../../core/errors.js';

const REFUSED = /\b401\b|unauthori[sz]ed|not logged in|authentication (failed|required)|invalid api key/i;
const UNREACHABLE = /ECONNREFUSED|ENOTFOUND|connection (refused|failed|error)|unable to connect|error sending request/i;

/** The error for what an agent reported. A missing login or an unreachable model is no fault of the graph. */
export function agentFailure(agent: string, report: string, keyVariable: string): ToolError {
  const said = report.trim().replace(/\.$/, '');
  if (REFUSED.test(said)) {
    const advice = `Log in to ${agent}, or set ${keyVariable}.`;
    return new SurroundingsError('agent_unavailable', `${agent} is not logged in: ${said}. ${advice}`);
  }
  if (UNREACHABLE.test(said)) {
    return new SurroundingsError('agent_unavailable', `${agent} cannot reach its model: ${said}.`);
  }
  return new ToolError('agent_failed', `${agent} failed: ${said}.`);
}

export function tooManyTurns(agent: string, maxTurns: number | undefined): ToolError {
  return new ToolError('agent_max_turns', `${agent} had not finished after ${maxTurns} turns. Raise maxTurns.`);
}
