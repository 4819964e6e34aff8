import { testTranscripts } from '../support/transcripts.ts';

testTranscripts('console tools');
