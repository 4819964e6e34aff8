export const policyEntries = {};
