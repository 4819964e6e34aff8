import { join } from 'node:path';
import type { Command } from 'commander';

interface Help {
  /** Commands that work in the folder `examples`. */
  examples: readonly string[];
  /** Its page of the manual. */
  page: string;
  /** Common flags that it accepts, so that scripts can pass them to any command, but has no use for. */
  idle?: readonly string[];
}

const VERDICTS = '0 everything holds, 1 something is violated, 2 bad input or usage, 3 something is unknown';

const HELP: Readonly<Record<string, Help>> = {
  check: {
    examples: [
      'loan.bpmn --secret "Flag for fraud" --observer lane:Courier',
      'csp/philosophers.csp --set N=4',
      'workflows --agents 1',
      '. --output report.html',
    ],
    page: 'analyses',
  },
  exposure: { examples: ['loan.bpmn', 'tender.bpmn --observer pool:Bidder'], page: 'exposure', idle: ['--verbose'] },
  label: {
    examples: ['nets/printer.lola', 'loan-mended.bpmn --why "Grant loan"'],
    page: 'labelling',
    idle: ['--verbose'],
  },
  refine: {
    examples: ['policy/loan.bpmn --threats', 'policy/loan.bpmn --export policies'],
    page: 'policy',
    idle: ['--jobs'],
  },
  audit: { examples: ['policy/loan.bpmn audit/loans.csv'], page: 'audit', idle: ['--jobs'] },
  mutate: { examples: ['csp/door.csp --min-score 80', 'loan-mended.bpmn --list'], page: 'mutation' },
  explore: { examples: ['loan.bpmn', 'nets --format json'], page: 'soundness', idle: ['--verbose'] },
  convert: {
    examples: ['loan.bpmn loan.pnml', 'nets/audit.pnml audit.svg'],
    page: 'nets',
    idle: ['--jobs', '--verbose'],
  },
  init: { examples: ['nets/printer.lola'], page: 'spec' },
  studio: { examples: ['loan.bpmn', '. --port 8080 --no-open'], page: 'studio' },
  worker: { examples: ['--queue redis://127.0.0.1:6379'], page: 'scale' },
};

/** Call once all commands are added. */
export function addHelp(program: Command): void {
  const start = [
    'hushflow exposure loan.bpmn   see what each lane can deduce',
    'hushflow init loan.bpmn       write down what must hold',
    'hushflow check loan.bpmn      prove it, or see the run that breaks it',
  ];
  program.addHelpText('after', () => footer('To start', start, `Exit status: ${VERDICTS}.\n`, 'tutorial'));
  for (const command of program.commands) {
    const { examples, page, idle = [] } = HELP[command.name()];
    for (const option of command.options) if (idle.includes(option.long!)) option.hideHelp();
    const lines = examples.map((example) => `hushflow ${command.name()} ${example}`);
    command.addHelpText('after', () => footer('Examples', lines, '', page));
  }
}

function footer(heading: string, lines: readonly string[], remark: string, page: string): string {
  return `\n${heading}:\n  ${lines.join('\n  ')}\n\n${remark}Manual: ${join(__dirname, '..', 'docs', `${page}.md`)}`;
}
