import type { ChildProcess } from 'node:child_process';
import { dirname } from 'node:path';
import type { StopCause } from '../types.ts';

/** The folder of the agent's own program, and of the tracers and servers beside it. */
export const PROGRAMS = dirname(process.argv[1] ?? '');

/** Where the project lies in the scene that gives its path a space. */
export const SPACED_FOLDER = '/home/My Projects';

/** A folder that hooks can write, and that can be put back as it was. */
export interface Area {
  /** Where hooks see it. */
  path: string;
  /** Where its changes show: the folder itself, or an overlay's upper layer. */
  watched: string;
  /** Paths below `watched` that are neither looked at nor put back. */
  kept?: (path: string) => boolean;
  /** A quicker way to a snapshot, given the paths below `watched` that the agent has just written. */
  look?(touched: string[]): Map<string, string>;
  reset(layers: string[]): void;
}

/** The processes that hooks start. `leader` is the hook's own. */
export interface Processes {
  /** What goes in front of a hook's command. */
  prefix: string[];
  anyLeft(leader: number | undefined): boolean;
  killAll(leader: number | undefined): void;
  /** Those that run now do not count as left behind. */
  spareAll(): void;
  /** Nor does this one of the agent's own. */
  spare(child: ChildProcess): void;
  /** A limit that they have passed. */
  excess(leader: number | undefined): StopCause | undefined;
}

/** What hooks live in. Paths are as hooks see them, but for `own`. */
export interface World {
  home: string;
  tmp: string;
  /** Where stand-ins leave their records. */
  calls: string;
  /** The folder for stand-ins and the like: as hooks see it, and as the agent writes it. */
  tools: { path: string; own: string };
  /** The working tree, at its plain path or at one with a space in it. */
  tree(spaced: boolean): Area;
  /** Every other area. */
  areas: Area[];
  /** Folders of the machine that are elsewhere here, beside the working tree: from where, to where. */
  moves: [string, string][];
  processes: Processes;
  diskIsFull(): boolean;
}
