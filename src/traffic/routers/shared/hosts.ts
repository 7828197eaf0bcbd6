import type { ServiceId } from '../../route.js';

/** The Service that a DNS name stands for: `shop`, `shop.prod`, `shop.prod.svc.cluster.local`. */
export function serviceOfHost(host: string, defaultNamespace: string): ServiceId | undefined {
  const [name = '', namespace = defaultNamespace, third = 'svc'] = host.split('.');
  return name && third === 'svc' ? { namespace, name } : undefined;
}

export function hostOfService({ namespace, name }: ServiceId): string {
  return `${name}.${namespace}.svc.cluster.local`;
}
