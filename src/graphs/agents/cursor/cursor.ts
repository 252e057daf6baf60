import { spawn } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { isRecord, parseJson } from '../../../core/data-path.js';
import { SurroundingsError, type ToolError } from '../../../core/errors.js';
import { agentFailure } from '../failures.js';
import { findExecutable } from '../installation.js';
import { extractJson } from '../json.js';
import { OutputTail } from '../output-tail.js';
import type { AgentCall, Provider } from '../provider.js';
import { TurnCounter } from '../turn-counter.js';
import { cursorConfig } from './config.js';
import { borrowConfig } from './config-loan.js';
import { eventOf, usageOf } from './events.js';

const FLAGS = ['-p', '--output-format', 'stream-json', '--trust', '--force', '--approve-mcps'];

export const cursor: Provider = {
  credentials: () => /^CURSOR_/,

  async run(call) {
    const executable = findExecutable(call.settings);
    if (executable === undefined) throw notInstalled(call.settings.executable);
    if (call.access !== 'write') call.emit({ type: 'warning', message: ACCESS_WARNINGS[call.access] });

    const emptyFolder = call.access === 'none' ? mkdtempSync(join(tmpdir(), 'catwalk-cursor-')) : undefined;
    const workspace = realpathSync(emptyFolder ?? call.workspace);
    let giveBack = () => {};
    try {
      giveBack = await borrowConfig(workspace, () => cursorConfig(call, workspace), call.signal);
      const text = await runCommand(executable, workspace, call);
      const answer = call.schema && extractJson(text);
      return answer === undefined ? text : answer;
    } finally {
      giveBack();
      if (emptyFolder) rmSync(emptyFolder, { recursive: true, force: true, maxRetries: 3 });
    }
  },
};

const ACCESS_WARNINGS = {
  none: 'Cursor cannot enforce access "none": it works in an empty folder, and is only asked to deny its own tools.',
  read: 'Cursor cannot enforce access "read": it is only asked to deny writes and shell commands.',
};

async function runCommand(executable: string, workspace: string, call: AgentCall): Promise<string> {
  call.signal.throwIfAborted();
  const args = [...FLAGS, '--workspace', workspace, '--model', call.model ?? 'auto'];
  const child = spawn(executable, args, { cwd: workspace, env: call.env });
  // It can outlive its result, and so can its helpers, which would hold its output open.
  child.on('exit', call.killProcesses);
  const ended = new Promise<string>((resolve) => {
    child.on('error', (error) => resolve(error.message));
    child.on('close', (code, signal) => resolve(`it ended with ${signal ?? `exit code ${code}`} and no answer`));
  });
  const stderr = new OutputTail();
  stderr.follow(child.stderr);
  // A command that fails at once never reads its prompt.
  child.stdin.on('error', () => {}).end(promptOf(call));
  try {
    const answer = await follow(createInterface({ input: child.stdout, signal: call.signal }), call);
    call.signal.throwIfAborted();
    if (answer === undefined) throw failure(`${await ended}\n${stderr}`);
    return answer;
  } finally {
    child.off('exit', call.killProcesses);
    call.killProcesses();
    child.kill('SIGKILL');
    child.stdout.destroy();
    child.stderr.destroy();
  }
}

/** Resolves with the last message once the result has come. The result's own text is all messages glued together. */
async function follow(lines: AsyncIterable<string>, call: AgentCall): Promise<string | undefined> {
  const counter = new TurnCounter('Cursor', call.maxTurns);
  let lastMessage: string | undefined;
  for await (const text of lines) {
    const line = parseJson(text);
    if (!isRecord(line)) continue;
    if (line.type === 'result') {
      call.emit({ type: 'usage', usage: usageOf(line, counter.turns) });
      if (line.is_error) throw failure(String(line.result ?? line.subtype));
      return lastMessage ?? String(line.result ?? '');
    }
    const event = eventOf(line);
    if (event === undefined) continue;
    counter.count(event);
    if (event.type === 'text' && event.text.trim() !== '') lastMessage = event.text;
    call.emit(event);
  }
  return undefined;
}

function promptOf({ prompt, schema }: AgentCall): string {
  if (schema === undefined) return prompt;
  return `${prompt}\n\nYour last message must be only one JSON value that fits this JSON Schema:\n${JSON.stringify(schema)}`;
}

function failure(report: string): ToolError {
  return agentFailure('Cursor', report, 'CURSOR_API_KEY');
}

function notInstalled(executable = 'cursor-agent'): ToolError {
  return new SurroundingsError(
    'agent_unavailable',
    `The cursor agent needs the command ${executable}, which was not found. Install it with: ` +
      'curl https://cursor.com/install -fsS | bash (the npm package of that name is not Cursor’s).',
  );
}
