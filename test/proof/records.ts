import { newLog, record } from '../../src/browser/proof/log.js';

const asText = (data) => (data === undefined || typeof data === 'string' ? data : JSON.stringify(data));

/** A POST to the console that was answered with 200. */
export function exchange(facts = {}) {
  const given = { method: 'POST', origin: 'https://c.test', path: '/api', search: '', body: '', status: 200, ...facts };
  return { toConsole: true, isOver: true, ...given, body: asText(given.body), reply: asText(given.reply) };
}

/** Builds a log from events such as `press('save')` and `write({ status: 409 })`, in the order given. */
export function logOf(...events) {
  const log = newLog();
  for (const event of events) event(log);
  return log;
}

export const press = (stepId, rest) => (log) => record(log, log.causes, { stepId, kind: 'press', ...rest });
export const navigate = (stepId) => (log) => record(log, log.causes, { stepId, kind: 'navigation' });
export const check = (rest) => (log) => record(log, log.checks, { isNew: true, ...rest });

export const type =
  (stepId, after, before = '') =>
  (log) => {
    record(log, log.edits, { stepId, field: stepId, before, after });
    record(log, log.causes, { stepId, kind: 'typing', text: after });
  };

export const write = (facts) => (log) => {
  const entry = exchange({ cause: log.causes.at(-1), ...facts });
  log.writes.push({ ...entry, answerOrder: entry.isOver ? ++log.clock : undefined });
};
