import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { expect } from 'vitest';
import { ROOT } from '../support/cli.js';

export function schemaNamed(name) {
  return JSON.parse(readFileSync(join(ROOT, `schemas/${name}.schema.json`), 'utf8'));
}

/** The schemas are open, so that old copies accept new output. Ours must describe every field and value. */
function closed(schema) {
  if (typeof schema !== 'object' || schema === null) return schema;
  if (Array.isArray(schema)) return schema.map(closed);
  return {
    ...Object.fromEntries(Object.entries(schema).map(([key, value]) => [key, closed(value)])),
    ...(schema.properties && { additionalProperties: false }),
    ...(schema.examples && { enum: [...schema.examples, null] }),
  };
}

const validators = new Map();

export function schemaErrors(name, json) {
  if (!validators.has(name)) {
    validators.set(name, new Ajv({ allowUnionTypes: true, allErrors: true }).compile(closed(schemaNamed(name))));
  }
  const validate = validators.get(name);
  return validate(JSON.parse(json))
    ? []
    : validate.errors.map(
        ({ instancePath, message, params }) => `${instancePath} ${message} ${JSON.stringify(params)}`,
      );
}

/** Parses output that its schema describes in full. */
export function described(name, json) {
  expect(schemaErrors(name, json)).toEqual([]);
  return JSON.parse(json);
}
