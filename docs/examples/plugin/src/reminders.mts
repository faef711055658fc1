import {
  countRows,
  createRow,
  deleteRow,
  type Effect,
  findRow,
  findRows,
  type Hooks,
  type Job,
  withoutScope,
} from 'qiping/plugin';

export const hooks: Hooks = {
  reminder: {
    async beforeSave({ row, reject }, context) {
      if (!row.sendOn) return;
      const cylinder = await findRow(context, 'cylinder', row.cylinderId);
      const month = String(cylinder?.nextInspectionDate);
      if (String(row.sendOn).slice(0, 7) > month) reject('sendOn', '不能晚于到期的 {month}', { month });
    },
  },
  // The platform's own entity. An inspection moves the date, and the reminder has then done its work.
  cylinder: {
    async afterSave({ row, before, changed }, context) {
      if (!before || !changed('nextInspectionDate')) return;
      const unscoped = withoutScope(context, "an inspector's write ends the station's reminder");
      for (const { id } of await findRows(unscoped, 'reminder', { where: { cylinderId: row.id } }))
        await deleteRow(unscoped, 'reminder', id);
    },
  },
};

/** The effect of the board's action "remind". */
export const remind: Effect = async (cylinders, context) => {
  for (const { id: cylinderId } of cylinders)
    if ((await countRows(context, 'reminder', { where: { cylinderId } })) === 0)
      await createRow(context, 'reminder', { cylinderId });
};

export const remindOfDue: Job = {
  title: '检验提醒',
  schedule: '0 6 * * *',
  async run(context) {
    const where = {
      category: 1,
      nextInspectionDate: { gte: 'today', lte: { months: 3 } },
      not: { exists: { reminders: {} } },
    };
    const cylinders = await findRows(context, 'cylinder', { where, fields: ['barcode'], limit: 1000 });
    for (const { id } of cylinders) await createRow(context, 'reminder', { cylinderId: id });
    return context.t('新增了 {count} 条检验提醒', { count: cylinders.length });
  },
};
