import { cached } from '../../model/collections.js';
import { defineKind, type ObjectOf } from '../../model/kind.js';
import { knownAll, type Read } from '../../model/read.js';
import { listOf, record, text, texts } from '../../model/shape.js';
import type { Snapshot } from '../../model/snapshot.js';

const RBAC = { group: 'rbac.authorization.k8s.io', version: 'v1' };
const ruleFields = { rules: listOf(record({ apiGroups: texts, resources: texts, verbs: texts })) };
const bindingFields = {
  subjects: listOf(record({ kind: text, name: text, namespace: text })),
  roleRef: record({ kind: text, name: text }),
};
const ROLES = defineKind({ ...RBAC, kind: 'Role', plural: 'roles' }, ruleFields);
const CLUSTER_ROLES = defineKind(
  { ...RBAC, kind: 'ClusterRole', plural: 'clusterroles', clusterScoped: true },
  ruleFields,
);
const BINDINGS = defineKind({ ...RBAC, kind: 'RoleBinding', plural: 'rolebindings' }, bindingFields);
const CLUSTER_BINDINGS = defineKind(
  { ...RBAC, kind: 'ClusterRoleBinding', plural: 'clusterrolebindings', clusterScoped: true },
  bindingFields,
);
export type Role = ObjectOf<typeof ROLES>;
type Binding = ObjectOf<typeof BINDINGS>;

export interface Permission {
  verb: string;
  group: string;
  /** The plural, with any subresource: `rollouts/status`. */
  resource: string;
  /** Empty for the whole cluster. */
  namespace: string;
}

export interface Grants {
  roles: Role[];
  /** False if a binding or role could not be read, so that the account may hold more. */
  complete: boolean;
}

function bindingsByHolder(
  snapshot: Snapshot,
  namespace: string,
): { read: Read<Binding[]>; index: Map<string, Binding[]> } {
  const read = snapshot.list(namespace ? BINDINGS : CLUSTER_BINDINGS, namespace);
  const index = new Map<string, Binding[]>();
  for (const binding of knownAll(read)) {
    for (const { kind, name = '', namespace: home = namespace } of binding.subjects ?? []) {
      const holder = kind === 'ServiceAccount' ? `system:serviceaccount:${home}:${name}` : name;
      cached(index, holder, (): Binding[] => []).push(binding);
    }
  }
  return { read, index };
}

/** The roles that bind `user`, a ServiceAccount, in a namespace. */
export function grantsOf(snapshot: Snapshot, user: string, namespace: string): Grants {
  const groups = [`system:serviceaccounts:${user.split(':')[2]}`, 'system:serviceaccounts', 'system:authenticated'];
  const scopes = [...new Set(['', namespace])].map((scope) => snapshot.memo(bindingsByHolder, scope));
  const roles = scopes
    .flatMap(({ index }) => [user, ...groups].flatMap((holder) => index.get(holder) ?? []))
    .map(({ roleRef }) =>
      snapshot.get(roleRef?.kind === 'Role' ? ROLES : CLUSTER_ROLES, namespace, roleRef?.name ?? ''),
    );
  return {
    roles: roles.flatMap((role) => (role.state === 'found' ? [role.value] : [])),
    complete: [...scopes.map(({ read }) => read), ...roles].every(({ state }) => state !== 'unread'),
  };
}

function admits(listed: string[] | undefined, wanted: string): boolean {
  return (listed ?? []).some((each) => each === wanted || each === '*' || each === wanted.replace(/^[^/]+\//, '*/'));
}

/** The verbs that a role gives on the permission's resource, whatever its verb. */
export function verbsIn({ rules = [] }: Role, { group, resource }: Permission): string[] {
  const relevant = rules.filter((rule) => admits(rule.apiGroups, group) && admits(rule.resources, resource));
  return [...new Set(relevant.flatMap(({ verbs = [] }) => verbs))];
}

export function allows({ roles }: Grants, permission: Permission): boolean {
  return roles.some((role) => admits(verbsIn(role, permission), permission.verb));
}
