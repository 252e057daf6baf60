import type { SourceLocation } from '../core/location.js';
import type { Secrets } from '../core/secrets.js';
import type { ColumnText, LiteralText } from '../selectors/types.js';
import type { RunOptions } from '../settings/options.js';
import type { BoundStep, PageCondition } from '../workflow/bound-step.js';
import type { Claim } from '../workflow/conditions.js';
import type { WorkflowDefinition, WorkflowStep } from '../workflow/definition.js';
import type { SetOption } from '../workflow/field-values.js';
import type { Environment } from '../workflow/params.js';
import type { SiteProfile } from '../workflow/site-profile.js';
import type { Catalog } from './catalog.js';

export interface PlanOptions extends Pick<RunOptions, 'ifExists' | 'ifMissing'> {
  params?: Readonly<Record<string, unknown>>;
  /** The config's values. They rank below variables and above a `default`, and may have names that are not used. */
  defaults?: Readonly<Record<string, unknown>>;
  /** Where variables are looked up. Without it there are none. */
  env?: Environment;
  /** For children and the site profile. Without it, the catalog that the workflow came from. */
  catalog?: Catalog;
  /** Else `CATWALK_BASE_URL`, `F5XC_API_URL` or `XCSH_API_URL` of `env`. */
  baseUrl?: string;
  /** For a plan that is only shown: with no base URL, relative URLs stay relative. */
  baseUrlOptional?: boolean;
  /** What becomes of a name in `params` that no workflow of the plan declares or uses. The default is `warn`. */
  unknownParams?: 'error' | 'warn' | 'ignore';
  /** For a plan that another machine will make again and run: a secret or an upload file may be missing here. */
  deferSecrets?: boolean;
  /** An unknown key in a step is an error, since a misspelt `condition` would let its step run. */
  strict?: boolean;
  /** Values by label, to set just before the workflow's save. */
  set?: SetOption;
  /** For an agent: no child workflow or upload file may lie outside the catalog. */
  confined?: boolean;
}

/** What `extract` steps have stored so far, by their `as`. */
export type Extracted = Readonly<Record<string, string>>;

/** A workflow with its parameters checked and its children expanded: all that can be known with no browser. */
export interface RunPlan extends PlannedWorkflow {
  /** Absolute, with no final slash. Absent where every URL is absolute. */
  baseUrl?: string;
  profile: SiteProfile;
  params: ResolvedParam[];
  secrets: Secrets;
  warnings: string[];
  /** The profile's `login_workflow`. Absent if there is none, or if this plan logs in by itself. */
  login?: RunPlan;
  /** Why the profile's `login_workflow` cannot run, such as a missing password. It matters only once a login is due. */
  loginProblem?: string;
}

export interface PlannedWorkflow {
  workflow: WorkflowDefinition;
  /** The workflow's file, if it came from one. */
  location: SourceLocation;
  preconditions: PlannedCondition[];
  steps: PlannedStep[];
  postconditions: PlannedCondition[];
  /** Set under `if_exists` or `if_missing`, where its own steps make or remove an object. */
  lookup?: PlannedLookup;
}

/** A plan's steps may be copied after planning, so compare these by their ids. */
export interface PlannedLookup {
  kind: 'create' | 'delete';
  /** What to do if a create's object is there, or a delete's is not. */
  action: 'skip' | 'recreate';
  /** The postcondition that names the object. */
  condition: PlannedCondition;
  /** The step that opens the list. */
  list: PlannedStep;
  /** The first two sub-steps of `list`. They run only if the object is there. */
  recreate?: { remove: PlannedStep; reopen: PlannedStep };
}

export interface PlannedStep {
  /** A child workflow's steps are `parent-id/child-id`; sub-steps keep their own id. */
  id: string;
  /** The step as written. */
  definition: WorkflowStep;
  /** With the values of its parameters in it, where it has placeholders. Not yet masked. */
  description?: string;
  location: SourceLocation;
  /** Its `wait_timeout_ms`. */
  timeoutMs?: number;
  /** Its condition, or that of a step above it, is false. It cannot be bound, and has no `child`. */
  skipped: boolean;
  /** For showing a plan: the step with `{name}` for each value that is yet to be extracted, where it can be bound so. */
  preview?: BoundStep;
  /** Called when the step runs, because a value may come from an earlier `extract`. Throws if one does not fit. */
  bind(extracted: Extracted): BoundStep;
  /** Its `when`, which the page decides once the run has got here. */
  when?(extracted: Extracted): PageCondition;
  /** The profile's `row_match` for the address that the workflow last opened. Absent before it has opened one. */
  rowMatch?(extracted: Extracted): ColumnText[];
  /** The workflow that a `run-workflow` step runs. */
  child?: PlannedWorkflow;
  /** For the step that the option `set` adds: the id of the save. A run that starts at the save starts here. */
  leadsTo?: string;
  /** Its `then`. */
  subSteps: PlannedStep[];
}

export interface PlannedCondition {
  /** The bare name, such as `resource_name_in_list`. */
  name: string;
  /** What the runner checks. Absent for a condition that is reported as unchecked. */
  claim?: Claim;
  location: SourceLocation;
  /** The name of the object that it is about. Undefined if it is about none, or the name has no value. */
  subject(extracted: Extracted): LiteralText | undefined;
}

export interface ResolvedParam {
  /** `step-id/name` for a parameter of a child that no `with` sets. */
  name: string;
  /** Masked for a secret. */
  value: string | number | boolean | string[];
  /** `explicit`, `config`, `default` or the variable's name. */
  source: string;
  secret: boolean;
}
