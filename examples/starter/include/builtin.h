#pragma once

// clcforge defines BUILTIN_INLINING as the attributes of the target's inlining policy.
#define BUILTIN __attribute__((overloadable)) BUILTIN_INLINING
