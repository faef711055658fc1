import { type Command, readWholeNumber } from '../command.ts';
import { runDemo } from '../demo.ts';

export const demo: Command = {
  usage: '[--region CODE] [--cylinders N] [--fillings N]',
  summary: 'Fills an empty database with the demo city.',
  values: ['region', 'cylinders', 'fillings'],
  run: (invocation) =>
    runDemo(invocation, {
      cylinders: readWholeNumber(invocation, 'cylinders', 1e7),
      fillings: readWholeNumber(invocation, 'fillings', 1e8),
    }),
};
