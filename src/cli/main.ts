import { assistSearch } from '../index.ts';
import { isMainThread, workerThreads } from './worker-threads.ts';

// Threads start from the same file as the command, and so from its compiled code.
if (isMainThread) void import('./program.ts');
else if (workerThreads().workerData.search) void assistSearch(workerThreads().workerData.search);
else void import('./jobs/thread-main.ts');
