import type { Backend, Execution, Launch } from './types.ts';

/**
 * A folder or file of the machine that hooks see. What they write to a `cache` lasts until the sandbox ends, and to a
 * `write` folder until the next launch.
 */
export interface Shown {
  source: string;
  target: string;
  access: 'read' | 'cache' | 'write';
}

/** All that an agent needs to build the world that hooks run in. Paths are the machine's. */
export interface Plan {
  backend: Backend;
  /** `overlay` needs namespaces of its own; `copy` works anywhere. */
  method: 'overlay' | 'copy';
  /** The agent's own folder. */
  folder: string;
  /** The folder with the git layers. */
  layers: string;
  root: string;
  /** The working tree around the project, and where its files are taken from. */
  tree: string;
  treeSource: string;
  /** For `copy`: large folders that are linked instead, with their targets. */
  linked: Record<string, string>;
  /** Links that must lead to their targets wherever the sandbox puts either. */
  links: Record<string, string>;
  /** For `copy`: scripts that name a path which is elsewhere in the sandbox, and the names in `/tmp` that hooks use. */
  moved: { scripts: string[]; inTmp: string[] };
  shown: Shown[];
  /** What hooks must not read, though it may lie in a folder that they can. */
  hidden: string[];
  /** Links in the scratch HOME, by path relative to it. */
  homeLinks: Record<string, string>;
  /** Real programs that a stand-in must cover, even when called by their full path. */
  covered: Record<string, string>;
  env: Record<string, string>;
  userHome: string;
  uid: number;
  gid: number;
  /** The machine's process namespace, so that an agent can tell that it is in another. */
  pidNamespace?: string;
}

export interface RunRequest {
  /** More than one only if all are warm runs of one hook in one scene. */
  launches: Launch[];
  /** Names of git layers, the uppermost first. */
  layers: string[];
  /** Keep what the previous launch wrote. */
  keep: boolean;
}

export type Request = { plan: Plan } | RunRequest;

export type Reply = { ready: true } | { executions: Execution[] } | { failure: string };
