export const total = (lineCents: number[]) => lineCents.reduce((sum, cents) => sum + cents, 0);
