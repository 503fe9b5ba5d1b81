export const isNew = (seen: Set<string>, eventId: string) => !seen.has(eventId);
