import { CONTROL_KINDS } from '../../src/analyses/policy/controls/control.ts';

export const task = (id, name = id) => ({ id, name });

export const control = (kind, tasks, value) => ({
  kind,
  tasks: tasks.map((own) => (own.id ? own : task(own))),
  value,
  goals: ['Goal'],
  patterns: ['pattern'],
});

export const staffOf = ({ people, roles = {}, allowed = {}, limits = [], teams = [] }) => ({
  people,
  roles: new Map(Object.entries(roles)),
  allowed: new Map(Object.entries(allowed)),
  limits,
  teams,
});

const AWKWARD = [
  '=1+1',
  'a "quoted" \\ name',
  '") };\npermit (principal, action, resource); //',
  '${x} | <b>é😀\u2028',
  '__proto__',
];

/** Plans with every kind of control, alone and together, under plain and awkward names. */
export const plans = [
  ['plain names', ['Check', 'Approve', 'Pay'], ['ann', 'bob', 'cho'], 'Clerk'],
  ['awkward names', AWKWARD.slice(1, 4), AWKWARD.slice(0, 3), AWKWARD[2]],
  ['the names of built-ins', ['__proto__', 'constructor', 'input'], ['principal', 'true', '__proto__'], 'in'],
].flatMap(([name, ids, people, role]) => {
  const [x, z] = [task(ids[0]), task(ids[2])];
  const guarded = Object.keys(CONTROL_KINDS).map((kind) => task(`${ids[1]} ${kind}`));
  const alone = Object.entries(CONTROL_KINDS).flatMap(([kind, { tasks, value }], index) =>
    [...new Set(tasks)].map((count) => control(kind, [x, guarded[index]].slice(-count), value && role)),
  );
  const together = [
    control('Separate', [x, z]),
    control('Bind', [guarded[0], z]),
    control('Countersign', [guarded[1], z]),
    control('RequireRole', [z], role),
    control('StepUp', [z]),
  ];
  const plan = { controls: [...alone, ...together], tasks: [x, z, ...guarded] };
  const staff = staffOf({ people, roles: { [role]: people.slice(1) }, allowed: { [z.id]: people, [x.id]: [] } });
  return [
    { name, ...plan },
    { name: `${name} and a staff list`, ...plan, staff },
  ];
});
