#include "gain.h"

__attribute__((overloadable)) float amplify(float x) { return GAIN * x; }
