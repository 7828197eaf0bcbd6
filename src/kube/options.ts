/** kubectl's connection flags, under the names that the command line parser gives them. */
export interface ConnectionFlags {
  kubeconfig?: string;
  context?: string;
  namespace?: string;
  cluster?: string;
  user?: string;
  server?: string;
  token?: string;
  as?: string;
  asGroup?: string[];
  asUid?: string;
  certificateAuthority?: string;
  clientCertificate?: string;
  clientKey?: string;
  insecureSkipTlsVerify?: boolean;
  tlsServerName?: string;
  /** In milliseconds; 0 means no limit. */
  requestTimeout?: number;
  disableCompression?: boolean;
}

export interface ConnectionOptions {
  flags: ConnectionFlags;
  env: NodeJS.ProcessEnv;
  /** Whether a credential plugin may prompt. */
  interactive: () => boolean;
  /** Receives a line for each request under `-v`. */
  trace?: (line: string) => void;
  /** Receives the server's warnings. */
  warn?: (line: string) => void;
}
