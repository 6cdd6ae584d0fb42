// The input that clcforge names when it asks `clang -###` what a set of flags means. It is never compiled.
