// The one work-item that the host pretends to be, and what the work-item functions must say of it. Every figure differs
// from the others, so that an answer from the wrong axis or the wrong register shows.

type Axes = readonly number[];

const localSize = [4, 3, 2];
const groups = [11, 9, 7];
const groupId = [10, 6, 5];
/** The work-item is the last of its group. */
const localId = localSize.map((size) => size - 1);
const globalSize = groups.map((count, axis) => count * localSize[axis]!);
const groupStart = groupId.map((id, axis) => id * localSize[axis]!);

const linear = ([x, y, z]: Axes, [width, height]: Axes): number => x! + width! * (y! + height! * z!);

export const workItem = { localSize, globalSize, groups, items: linear(localId, localSize) + 1 };

export interface AxisAnswer {
  /** For the three axes, and for any other. */
  readonly axes: Axes;
  readonly beyond: number;
  /** Whether the work-item's place in its group is to be added. */
  readonly addsLocalId?: true;
}

export const axisAnswers: Readonly<Record<string, AxisAnswer>> = {
  get_global_size: { axes: globalSize, beyond: 1 },
  get_global_id: { axes: groupStart, beyond: 0, addsLocalId: true },
  get_global_offset: { axes: [0, 0, 0], beyond: 0 },
  get_local_size: { axes: localSize, beyond: 1 },
  get_enqueued_local_size: { axes: localSize, beyond: 1 },
  get_local_id: { axes: [0, 0, 0], beyond: 0, addsLocalId: true },
  get_num_groups: { axes: groups, beyond: 1 },
  get_group_id: { axes: groupId, beyond: 0 },
};

const withLocalId = (axes: Axes): Axes => axes.map((start, axis) => start + localId[axis]!);

export const plainAnswers: Readonly<Record<string, number>> = {
  get_work_dim: 3,
  get_local_linear_id: linear(localId, localSize),
  get_global_linear_id: linear(withLocalId(groupStart), globalSize),
};

function referenceOf({ axes, beyond, addsLocalId }: AxisAnswer): string {
  return `${(addsLocalId ? withLocalId(axes) : axes).map((value, axis) => `x == ${axis} ? ${value} : `).join("")}${beyond}`;
}

const references = [
  ...Object.entries(axisAnswers).map(([family, answer]) => [family, referenceOf(answer)] as const),
  ...Object.entries(plainAnswers).map(([family, value]) => [family, String(value)] as const),
];

export const workItemRules = Object.fromEntries(
  references.map(([family, reference]) => [
    family,
    { shape: "workItem", for: "integers", returns: family === "get_work_dim" ? "uint" : "size", reference } as const,
  ]),
);
