import { SANDBOX_VARIABLE } from '../nesting.ts';
import { HOME } from '../types.ts';

/** Variables that name a folder with a toolchain in it. */
export const TOOLCHAIN_VARIABLES = [
  ...['NVM_DIR', 'FNM_DIR', 'VOLTA_HOME', 'PNPM_HOME', 'BUN_INSTALL', 'ASDF_DIR', 'ASDF_DATA_DIR', 'MISE_DATA_DIR'],
  ...['PYENV_ROOT', 'VIRTUAL_ENV', 'CONDA_PREFIX', 'UV_PYTHON_INSTALL_DIR', 'UV_TOOL_DIR'],
  ...['RBENV_ROOT', 'RUSTUP_HOME', 'GOROOT', 'JAVA_HOME'],
];

/** Variables that name a cache, which its tool must be able to write. */
export const CACHE_VARIABLES = ['UV_CACHE_DIR', 'DENO_DIR'];

/** All that a hook learns of the user's environment. */
export const PASSED_VARIABLES = [
  ...['PATH', 'PYENV_VERSION', 'RBENV_VERSION', 'LD_LIBRARY_PATH', 'GEM_HOME'],
  ...TOOLCHAIN_VARIABLES,
  ...CACHE_VARIABLES,
];

export function cleanEnvironment(): Record<string, string> {
  const passed = PASSED_VARIABLES.flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : []));
  return {
    PATH: '/usr/local/bin:/usr/bin:/bin',
    ...Object.fromEntries(passed),
    USER: 'user',
    LOGNAME: 'user',
    SHELL: '/bin/bash',
    LANG: process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8',
    // zsh keeps here-documents there, and not in TMPDIR.
    TMPPREFIX: `${HOME}/.zsh`,
    // Bytecode would count as something that the hook wrote.
    PYTHONDONTWRITEBYTECODE: '1',
    // Package managers use their caches, and fail at once instead of retrying a network that is not there.
    UV_OFFLINE: '1',
    UV_LINK_MODE: 'copy',
    PIP_RETRIES: '0',
    npm_config_offline: 'true',
    npm_config_update_notifier: 'false',
    [SANDBOX_VARIABLE]: '1',
  };
}
