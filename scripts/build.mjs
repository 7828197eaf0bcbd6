// Bundles src/ into dist/. Each command, and Ink, is a chunk that loads only when it is used.
import { rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const root = fileURLToPath(new URL('..', import.meta.url));

/** Parts of libraries that are never run here, and what stands in for each. They would slow start-up. */
const LEFT_OUT = [
  { importer: /[\\/]ink[\\/]build[\\/]/, path: /^\.\/devtools\.js$/, contents: '' },
  // client-node's KubeConfig, less its generated API client, and less the logins and proxies that src/kube does itself.
  {
    importer: /client-node/,
    path: /^(node-fetch|node:child_process|hpagent|socks-proxy-agent|\.\/gen\/index\.js|\.\/\w+_auth\.js)$/,
    contents: `
      export let Headers, HttpProxyAgent, HttpsProxyAgent, SocksProxyAgent, createConfiguration, ServerConfiguration;
      export default undefined;
      class Unused { isAuthProvider() { return false; } }
      export { Unused as AzureAuth, Unused as ExecAuth, Unused as FileAuth };
      export { Unused as GoogleCloudPlatformAuth, Unused as OpenIDConnectAuth };`,
  },
];

const leaveOut = {
  name: 'leave-out',
  setup(bundler) {
    for (const { importer, path, contents } of LEFT_OUT) {
      bundler.onResolve({ filter: path }, (request) =>
        importer.test(request.importer) ? { path: request.path, namespace: 'left-out', pluginData: contents } : null,
      );
    }
    bundler.onLoad({ filter: /./, namespace: 'left-out' }, ({ pluginData }) => ({ contents: pluginData }));
  },
};

rmSync(new URL('../dist', import.meta.url), { recursive: true, force: true });
await build({
  absWorkingDir: root,
  entryPoints: ['src/commands/main.ts'],
  outdir: 'dist',
  bundle: true,
  splitting: true,
  minify: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  define: { 'process.env.NODE_ENV': '"production"' },
  // Bundled CommonJS libraries call require() for Node's own modules.
  banner: {
    js: "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);",
  },
  plugins: [leaveOut],
  logLevel: 'warning',
});
