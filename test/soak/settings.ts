/** A whole number from the environment. */
export const setting = (name: string, otherwise: number) => Number(process.env[`CLCFORGE_SOAK_${name}`] ?? otherwise);

export const seed = setting("SEED", 1);
