// bpmn-js and diagram-js ship ES modules without saying so in package.json. TypeScript, under Node's rules, takes them for
// CommonJS, and so takes a default import for the whole module. Each is stated here as the bundler sees it.

declare module 'bpmn-js/lib/Modeler.js' {
  export { default } from 'bpmn-js/lib/Modeler';
}
declare module 'diagram-js-direct-editing/lib/DirectEditing.js' {
  export { default } from 'diagram-js-direct-editing/lib/DirectEditing';
}
declare module 'diagram-js/lib/Diagram.js' {
  export { default } from 'diagram-js/lib/Diagram';
}
declare module 'diagram-js/lib/command/CommandStack.js' {
  export { default } from 'diagram-js/lib/command/CommandStack';
}
declare module 'diagram-js/lib/core/Canvas.js' {
  export { default } from 'diagram-js/lib/core/Canvas';
}
declare module 'diagram-js/lib/core/ElementFactory.js' {
  export { default } from 'diagram-js/lib/core/ElementFactory';
}
declare module 'diagram-js/lib/core/ElementRegistry.js' {
  export { default } from 'diagram-js/lib/core/ElementRegistry';
}
declare module 'diagram-js/lib/core/EventBus.js' {
  export { default } from 'diagram-js/lib/core/EventBus';
}
declare module 'diagram-js/lib/draw/BaseRenderer.js' {
  export { default } from 'diagram-js/lib/draw/BaseRenderer';
}
declare module 'diagram-js/lib/features/connect/Connect.js' {
  export { default } from 'diagram-js/lib/features/connect/Connect';
}
declare module 'diagram-js/lib/features/context-pad/ContextPad.js' {
  export { default } from 'diagram-js/lib/features/context-pad/ContextPad';
}
declare module 'diagram-js/lib/features/create/Create.js' {
  export { default } from 'diagram-js/lib/features/create/Create';
}
declare module 'diagram-js/lib/features/lasso-tool/LassoTool.js' {
  export { default } from 'diagram-js/lib/features/lasso-tool/LassoTool';
}
declare module 'diagram-js/lib/features/modeling/Modeling.js' {
  export { default } from 'diagram-js/lib/features/modeling/Modeling';
}
declare module 'diagram-js/lib/features/palette/Palette.js' {
  export { default } from 'diagram-js/lib/features/palette/Palette';
}
declare module 'diagram-js/lib/features/rules/RuleProvider.js' {
  export { default } from 'diagram-js/lib/features/rules/RuleProvider';
}
declare module 'diagram-js/lib/features/selection/Selection.js' {
  export { default } from 'diagram-js/lib/features/selection/Selection';
}
declare module 'diagram-js/lib/layout/BaseLayouter.js' {
  export { default } from 'diagram-js/lib/layout/BaseLayouter';
}
