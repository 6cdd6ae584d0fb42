export const defaults = { outputDir: "build", memoryLimit: 8 * 2 ** 30, timeLimit: 1800 } as const;
