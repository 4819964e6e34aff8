import { check } from '../../src/api/library.ts';

export const C7 = 'http://camunda.org/schema/1.0/bpmn';
export const C8 = 'http://camunda.org/schema/zeebe/1.0';
export const FLOWABLE = 'http://flowable.org/bpmn';
export const RATING = 'opacity: [{ observer: "group:mail", data: rating }]';

export const extended = (...parts) => `<extensionElements>${parts.join('')}</extensionElements>`;
export const rates = ['serviceTask', 'e:resultVariable="rating"'];
export const showing = (name) => ['userTask', `name="Tell \${${name}}" e:candidateGroups="mail"`];

/** The prefix `e` stands for the engine's namespace. */
export async function verdict(content, namespace, spec) {
  const file = { name: 'a.bpmn', content: content.replace('<definitions ', `<definitions xmlns:e="${namespace}" `) };
  const { checks, error } = await check({ model: file, spec: { name: 'a.yaml', content: spec } });
  return error?.message ?? checks[0].verdict;
}
