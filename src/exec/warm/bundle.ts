import { readFileSync } from 'node:fs';
import { dirname, extname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build, type Loader, type Plugin, transform } from 'esbuild';

/**
 * A hook and the files that it imports as the body of one function, so that running it again starts every module
 * afresh. Packages stay outside, and are loaded once through `__requireAt`. `sources` stand in for files.
 */
export async function bundleOf(script: string, sources: Record<string, string>): Promise<string | undefined> {
  try {
    const { outputFiles } = await build({
      stdin: { contents: `import ${JSON.stringify(script)};`, resolveDir: dirname(script) },
      bundle: true,
      write: false,
      platform: 'node',
      format: 'esm',
      target: 'node20',
      logLevel: 'silent',
      ignoreAnnotations: true,
      banner: { js: `const require = __requireAt(${JSON.stringify(script)});` },
      plugins: [packagesOutside, ownPaths(script, sources)],
    });
    const text = outputFiles[0]?.text;
    // What is imported by a computed name is not in the bundle, and could not be started afresh.
    return text && !/\bimport\(/.test(text) ? text : undefined;
  } catch {
    return undefined;
  }
}

const packagesOutside: Plugin = {
  name: 'packages outside',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^[^./]/ }, ({ path, importer, namespace }) =>
      namespace === 'file' ? { path, namespace: 'package', pluginData: importer } : undefined,
    );
    onLoad({ filter: /./, namespace: 'package' }, ({ path, pluginData: importer }) => ({
      contents: `module.exports = __requireAt(${JSON.stringify(importer)})(${JSON.stringify(path)});`,
    }));
  },
};

/** Each file still knows where it lies, and whether it is the one that was started. */
function ownPaths(script: string, sources: Record<string, string>): Plugin {
  return {
    name: 'own paths',
    setup({ onLoad }) {
      onLoad({ filter: /./, namespace: 'file' }, async ({ path }) => {
        if (extname(path) === '.json') return undefined;
        const [file, folder] = [JSON.stringify(path), JSON.stringify(dirname(path))];
        const define = {
          __filename: file,
          __dirname: folder,
          'import.meta.url': JSON.stringify(pathToFileURL(path).href),
          'import.meta.filename': file,
          'import.meta.dirname': folder,
          'require.main': path === script ? 'module' : 'undefined',
        };
        const loader: Loader = /\.[cm]?js$/.test(path) ? 'js' : 'ts';
        const { code } = await transform((sources[path] ?? readFileSync(path, 'utf8')).replace(/^#!.*/, ''), {
          loader,
          define,
        });
        return { contents: code, loader: 'js' };
      });
    },
  };
}
