// The work-items of a group share a copy out, and each does its part at once. The event is only handed back.
//
// Mesa asks for the strided copy alone, with no signed integers and with 4-vectors in place of 3-vectors.
#if IS_GPU || (!IS_SIGNED_INTEGER(ELEMENT) && WIDTH != 3)

BUILTIN event_t async_work_group_strided_copy(__local gentype *to, const __global gentype *from, size_t count,
                                              size_t stride, event_t event) {
  for (size_t i = place_in_group(); i < count; i += size_of_group()) to[i] = from[i * stride];
  return event;
}

BUILTIN event_t async_work_group_strided_copy(__global gentype *to, const __local gentype *from, size_t count,
                                              size_t stride, event_t event) {
  for (size_t i = place_in_group(); i < count; i += size_of_group()) to[i * stride] = from[i];
  return event;
}

#endif
#if IS_GPU

BUILTIN event_t async_work_group_copy(__local gentype *to, const __global gentype *from, size_t count, event_t event) {
  return async_work_group_strided_copy(to, from, count, 1, event);
}

BUILTIN event_t async_work_group_copy(__global gentype *to, const __local gentype *from, size_t count, event_t event) {
  return async_work_group_strided_copy(to, from, count, 1, event);
}

#endif
