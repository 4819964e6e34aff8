export const opacityEntries = {};
