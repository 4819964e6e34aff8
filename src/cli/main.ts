import { isMainThread, workerData } from 'node:worker_threads';
import { assistSearch } from '../index.ts';

// Threads start from the same file as the command, and so from its compiled code.
if (isMainThread) void import('./program.ts');
else if (workerData.search) void assistSearch(workerData.search);
else void import('./jobs/thread-main.ts');
