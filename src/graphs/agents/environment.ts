import { existsSync } from 'node:fs';
import { delimiter, isAbsolute } from 'node:path';
import { isSecretVariable, Secrets } from '../../core/secrets.js';

type Environment = Record<string, string | undefined>;

/** Shorter values would match ordinary words in a message. */
const SHORTEST_MASKED_VALUE = 6;

function holdsSecret(name: string, value = ''): boolean {
  // A path is no secret, and without KUBECONFIG a deployment would quietly go to the default cluster.
  const isPath = () => value.split(delimiter).some((path) => isAbsolute(path) && existsSync(path));
  return isSecretVariable(name) && !isPath();
}

/** This process's environment without its secrets, except those that `keep` matches, and with `extra` on top. */
export function childEnvironment(extra: Environment = {}, keep?: RegExp): Record<string, string> {
  const inherited = Object.entries(process.env).filter(
    ([name, value]) => !holdsSecret(name, value) || keep?.test(name),
  );
  const entries = Object.entries({ ...Object.fromEntries(inherited), ...extra });
  return Object.fromEntries(entries.filter((entry): entry is [string, string] => entry[1] !== undefined));
}

export function secretsIn(environments: Environment[]): Secrets {
  const secrets = new Secrets();
  for (const [name, value = ''] of environments.flatMap((env) => Object.entries(env))) {
    if (holdsSecret(name, value) && value.length >= SHORTEST_MASKED_VALUE) secrets.add(value);
  }
  return secrets;
}
