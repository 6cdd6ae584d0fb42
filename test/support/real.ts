// Outside trees, toolchains and packages for test/real, named by environment variables (docs/contributing/testing.md).

export function required(name: string) {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set; docs/contributing/testing.md says what it names`);
  return value;
}

const suffix = (name: string) => name.toUpperCase().replaceAll("-", "_");

/** `tree("libclc-19")` is CLCFORGE_TREE_LIBCLC_19. Trees are shared: copy one before editing it. */
export const tree = (name: string) => required(`CLCFORGE_TREE_${suffix(name)}`);
export const llvm = (major: number) => required(`CLCFORGE_LLVM_${major}`);
export const llvmSpirv = (major: number) => required(`CLCFORGE_TRANSLATOR_${major}`);
export const debianPackage = (name: string) => required(`CLCFORGE_PACKAGE_${suffix(name)}`);

/** One cache for a whole run, so that tests of the same target share its compiles. */
export const realCache = () => ["--cache-dir", required("CLCFORGE_TEST_CACHE")];
