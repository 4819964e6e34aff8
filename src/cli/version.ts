declare const HUSHFLOW_VERSION: string;

export const VERSION = HUSHFLOW_VERSION;
