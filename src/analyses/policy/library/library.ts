import type { ShortForm } from '../../../models/ontology/short-form.ts';
import type { PatternData } from '../pattern.ts';
import { FINANCE } from './finance.ts';
import { GENERAL } from './general.ts';
import { PRIVACY } from './privacy.ts';
import { PUBLIC_SERVICES } from './public.ts';

export const LIBRARY: readonly PatternData[] = [...FINANCE, ...PRIVACY, ...PUBLIC_SERVICES, ...GENERAL];

/** The problems that take no arguments. */
export const LIBRARY_GOALS = [...new Set(LIBRARY.map(({ problem }) => problem))].filter((goal) => !goal.includes('('));

export const LIBRARY_ONTOLOGY: ShortForm = {
  kinds: {
    Grant: ['Approval'],
    PersonalData: ['SensitivePersonalData'],
    SensitivePersonalData: ['SpecialCategoryPersonalData'],
    SecondaryUse: ['Marketing', 'Profiling', 'ResearchAndDevelopment'],
    ThirdParty: ['DataProcessor'],
  },
};
