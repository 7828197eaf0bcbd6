import type { Check } from '../../check.js';
import { ephemeralLabelInSelector } from './ephemeral-label-in-selector.js';
import { invalidAnalysis } from './invalid-analysis.js';
import { invalidSpec } from './invalid-spec.js';
import { referenceMissing } from './reference-missing.js';
import { serviceAlreadyManaged } from './service-already-managed.js';
import { serviceSelectorMismatch } from './service-selector-mismatch.js';

export const SPEC_CHECKS: Check[] = [
  invalidSpec,
  referenceMissing,
  serviceSelectorMismatch,
  serviceAlreadyManaged,
  invalidAnalysis,
  ephemeralLabelInSelector,
];
