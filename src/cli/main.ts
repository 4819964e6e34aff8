import { isMainThread } from 'node:worker_threads';

// Threads start from the same file as the command, and so from its compiled code.
void (isMainThread ? import('./program.ts') : import('./jobs/thread-main.ts'));
