#include <builtin.h>

BUILTIN float lerp(float from, float to, float amount) { return from + (to - from) * amount; }
