import type { ExistenceOptions } from '../catalog/lookup.js';
import type { Secrets } from '../core/secrets.js';
import type { Environment } from '../workflow/params.js';
import type { Offer } from './offer.js';
import type { Recording } from './recording.js';
import type { SharedPage } from './shared-page.js';

/** What the tools of one agent share. The operator sets all of it. */
export interface Workbench {
  offer: Offer;
  page: SharedPage;
  recording: Recording;
  secrets: Secrets;
  baseUrl?: string;
  /** Where a workflow's parameters are looked up. */
  env: Environment;
  /** The config's parameters. */
  defaults?: Readonly<Record<string, unknown>>;
  /** An unknown key in a workflow's step is an error. */
  strict?: boolean;
  /** The operator's `ifExists` and `ifMissing`. A call may give its own. */
  existence: ExistenceOptions;
  /** The variables that a step may use, with their values. */
  variables: Readonly<Record<string, string>>;
}
