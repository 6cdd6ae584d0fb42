// A list in a description is given whole, or as an edit of the list that it inherits.
import * as z from "zod";

export interface ListEdit<T> {
  prepend?: T[];
  add?: T[];
  remove?: T[];
}

export function editable<T>(item: z.ZodType<T>): z.ZodType<T[] | ListEdit<T>> {
  const items = z.array(item);
  const edit = z
    .strictObject({ prepend: items, add: items, remove: items })
    .partial()
    .refine((given) => Object.keys(given).length > 0, "expected a list, or one of prepend, add and remove");
  return z.union([items, edit]);
}

export function isListEdit(value: object): value is ListEdit<unknown> {
  const entries = Object.entries(value);
  return (
    entries.length > 0 && entries.every(([key, items]) => /^(prepend|add|remove)$/.test(key) && Array.isArray(items))
  );
}
