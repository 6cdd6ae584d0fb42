/** Whether CMake itself reads this variable of the environment, for its compilers or for where to search. */
export function isReadByCMake(name: string): boolean {
  return /^(CMAKE_(?!BUILD_PARALLEL)\w+|CC|CXX|(C|CXX|CPP|LD)FLAGS|PATH|\w+_ROOT)$/.test(name);
}
