import * as demo from './commands/demo.js';
import * as graph from './commands/graph.js';
import * as importing from './commands/import.js';
import * as init from './commands/init.js';
import * as inspect from './commands/inspect.js';
import * as list from './commands/list.js';
import * as login from './commands/login.js';
import * as mcp from './commands/mcp.js';
import * as record from './commands/record.js';
import * as repair from './commands/repair.js';
import * as run from './commands/run.js';
import * as show from './commands/show.js';
import * as suite from './commands/suite.js';
import * as sweep from './commands/sweep.js';
import * as test from './commands/test.js';
import * as validate from './commands/validate.js';
import * as worker from './commands/worker.js';

/** In the order of `--help`. A command's file only declares it; what it does is imported when it runs. */
export const COMMANDS = [
  run,
  validate,
  list,
  show,
  demo,
  record,
  importing,
  inspect,
  repair,
  login,
  suite,
  sweep,
  worker,
  graph,
  test,
  init,
  mcp,
];
